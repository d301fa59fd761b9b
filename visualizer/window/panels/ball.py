"""Ball mode's panels."""

from visualizer.core.limits import Range
from visualizer.core.text import count, number, pair
from visualizer.figures.mask.probe_story import ProbeStory
from visualizer.motion.ball import MOTIONS, Bounce
from visualizer.window import widgets
from visualizer.window.panels import common
from visualizer.window.panels.mask import mask_settings
from visualizer.window.panels.search import code_and_steps
from visualizer.window.ui import Ui
from visualizer.workspace.modes.ball.mode import BallMode

_SLIDERS = {
    "radius": ("Ball size", "The ball's radius, in pixels"),
    "gravity": ("Gravity", "Pixels a tick, added each tick"),
    "restitution": ("Bounce", "Restitution: the share of speed into a surface that comes back"),
    "friction": ("Friction", "Speed lost along a surface, for each unit of push from it"),
}


def settings(ui: Ui, mode: BallMode) -> None:
    ball = mode.settings
    widgets.heading(ui, "Ball")
    widgets.segments(ui, ball.motion, MOTIONS, mode.setter("motion"))
    widgets.pair_field(ui, "Start", ball.start, mode.setter("start"), "The centre")
    widgets.pair_field(
        ui, "Velocity", ball.velocity, mode.setter("velocity"), "Pixels a tick, y down"
    )
    for name, (title, tip) in _SLIDERS.items():
        usual, decimals = (Range(0.5, 32), 1) if name == "radius" else (Range(0, 1), 2)
        widgets.slider(ui, title, getattr(ball, name), usual, mode.setter(name), tip, decimals)
    tip, usual = "How long it flies", Range(10, 2000)
    widgets.slider(ui, "Ticks", mode.duration, usual, mode.setter("duration"), tip, 0, True)
    tip = "Fire this many shots with slightly different starts, and pick out those that fail"
    widgets.slider(ui, "Spray", ball.spray, Range(0, 100), mode.setter("spray"), tip, 0)
    tip = "Blast a hole of this radius where the ball first lands. Ctrl+Z fills it again."
    widgets.slider(ui, "Crater", ball.crater, Range(0, 40), mode.setter("crater"), tip, 0)
    widgets.heading(ui, "Search")
    common.method_settings(ui)
    mask_settings(ui, opened=False)
    common.overlay_switches(ui)


def results(ui: Ui, mode: BallMode) -> None:
    now = mode.run.now
    widgets.heading(ui, "Flight")
    if now is None:
        widgets.note(
            ui,
            mode.problem or "Drag on the canvas to aim.",
            ui.theme.failure if mode.problem else None,
        )
        return
    widgets.fact(ui, "At", pair(now.at))
    widgets.fact(ui, "Velocity", pair(now.velocity))
    widgets.fact(ui, "Speed", f"{number(now.velocity.length)}, {now.status}")
    if mode.sprayed:
        _failures(ui, mode)
        return
    _faults(ui, mode)
    _bounces(ui, mode)
    if story := mode.story:
        _verdict(ui, story, mode.is_answered)
        code_and_steps(ui, mode)


def _verdict(ui: Ui, story: ProbeStory, is_answered: bool) -> None:
    if (off := story.deviation_deg) is not None:
        angle = ui.workspace.preferences.style.convention.angle_text
        estimate = f"{angle(story.probe.normal_deg or 0)}, {number(off, 1)}° off"
        widgets.fact(ui, "Estimate", estimate if is_answered else "...")
        tip = "The normal of the smoothed outline. The Audit tab checks every point against it."
        widgets.fact(ui, "Reference", angle(story.reference_deg or 0), tip)


def _failures(ui: Ui, mode: BallMode) -> None:
    failures = mode.failures
    widgets.heading(ui, f"{len(failures)} of {count(len(mode.sprayed), 'shot')} failed")
    hint = (
        "Swept motion does not fail. Try discrete."
        if mode.settings.motion == "swept"
        else "None so far."
    )
    widgets.note(ui, "Click one to fly it alone." if failures else hint)

    def row(index: int) -> str:
        shot, tick = failures[index]
        return f"from {pair(mode.sprayed[shot][0].start)}: {tick.fault.kind if tick.fault else ''}"

    widgets.rows(
        ui, "Failures", len(failures), -1, row, lambda index: mode.adopt(failures[index][0])
    )


def _faults(ui: Ui, mode: BallMode) -> None:
    faults = [
        (tick.tick, tick.fault.kind.replace("-", " ")) for tick in mode.run.items if tick.fault
    ]
    common.tick_list(
        ui, "Faults", faults, lambda index: mode.playhead.seek_tick(faults[index][0]), most=3
    )


def _bounces(ui: Ui, mode: BallMode) -> None:
    convention = ui.workspace.preferences.style.convention

    def row(bounce: Bounce) -> str:
        doubt = ", doubtful" if bounce.probe.status == "doubtful" else ""
        return f"normal {convention.angle_text(bounce.normal_deg)}" + (
            ", fell back" if bounce.fallback else doubt
        )

    entries = [(tick.tick, row(bounce)) for tick, bounce in mode.bounces]
    common.tick_list(ui, "Bounces", entries, mode.choose_bounce, most=7)
