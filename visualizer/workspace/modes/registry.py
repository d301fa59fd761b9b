"""The modes, in the order of their tabs and keys."""

from visualizer.figures.draw.style import COMMON_OVERLAYS
from visualizer.workspace.modes.audit import AuditMode
from visualizer.workspace.modes.ball import BallMode
from visualizer.workspace.modes.mode import AnyMode
from visualizer.workspace.modes.probe import ProbeMode
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.modes.trace import TraceMode
from visualizer.workspace.modes.walk import WalkMode

MODES: tuple[type[AnyMode], ...] = (ProbeMode, BallMode, WalkMode, AuditMode, SceneMode, TraceMode)
OVERLAYS = {name: tip for mode in MODES for name, tip in mode.overlays.items()} | COMMON_OVERLAYS


def mode_of(settings: object) -> type[AnyMode]:
    return next(mode for mode in MODES if type(mode.first_settings) is type(settings))


PLACES = {
    place: [mode for mode in MODES if mode.place_name == place]
    for place in dict.fromkeys(mode.place_name for mode in MODES)
}
