"""Ball mode's panels."""

from collections.abc import Iterator
from functools import partial

from visualizer.core.limits import Range
from visualizer.core.text import count, pair
from visualizer.terrain.motion.ball import MOTIONS
from visualizer.window.panels import common
from visualizer.window.panels.code import export_section
from visualizer.window.panels.mask import mask_sections
from visualizer.window.panels.search import method_section, shape_picker
from visualizer.window.panels.tuning import search_section, tuning_section
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace.modes.ball import BallMode


def sections(ui: Ui, mode: BallMode) -> Iterator[Section]:
    names = ("Shape", "Swept", "Discrete", "Ball size", "Gravity", "Bounce", "Friction")
    yield Section("", partial(_physics, ui, mode), names, "plain")
    yield Section("Flight", partial(_flight, ui, mode), look="result")
    yield search_section(ui, "folded")
    if ui.workspace.audit.tuning:
        yield tuning_section(ui)
    yield method_section(ui, mode)
    more = ("Start", "Velocity", "Ticks", "Spray", "Crater")
    yield Section("More settings", partial(_more, ui, mode), more, matters=mode.settings.spray > 0)
    yield from mask_sections(ui)
    yield export_section(ui)


def _physics(ui: Ui, mode: BallMode) -> None:
    ball = mode.settings
    shape_picker(ui, "A ball")
    if not ball.shape:
        tip, usual = "The ball's radius, in pixels", Range(0.5, 32)
        ui.slider("Ball size", ball.radius, usual, mode.setter("radius"), tip, 1, True, " px")
    tip = "Pixels a tick, added each tick"
    ui.slider("Gravity", ball.gravity, Range(0, 1), mode.setter("gravity"), tip)
    tip = "Restitution: the share of speed into a surface that comes back"
    ui.slider("Bounce", ball.restitution, Range(0, 1), mode.setter("restitution"), tip)
    tip = "Speed lost along a surface, for each unit of push from it"
    ui.slider("Friction", ball.friction, Range(0, 1), mode.setter("friction"), tip)
    ui.label("Motion")
    ui.segments(ball.motion, MOTIONS, mode.setter("motion"))


def _more(ui: Ui, mode: BallMode) -> None:
    ball = mode.settings
    ui.pair_field("Start", ball.start, mode.setter("start"), "The centre")
    ui.pair_field("Velocity", ball.velocity, mode.setter("velocity"), "Pixels a tick, y down")
    tip, usual = "How long it flies", Range(10, 2000)
    ui.slider("Ticks", mode.duration, usual, mode.setter("duration"), tip, 0, True)
    tip = "Fire this many shots with slightly different starts, and pick out those that fail"
    ui.slider("Spray", ball.spray, Range(0, 100), mode.setter("spray"), tip, 0)
    tip = "Blast a hole of this radius where it first lands. Ctrl+Z fills it again."
    ui.slider("Crater", ball.crater, Range(0, 40), mode.setter("crater"), tip, 0, unit=" px")


def _flight(ui: Ui, mode: BallMode) -> None:
    now = mode.run.now
    if now is None:
        invitation = "Drag in the picture, from where it starts towards where it should fly."
        ui.note(mode.problem or invitation, ui.theme.failure if mode.problem else None)
        return
    ui.fact("At", pair(now.at))
    ui.fact("Velocity", pair(now.velocity))
    ui.fact("It is", "outside the image" if now.status == "outside" else now.status)
    if mode.sprayed:
        _failures(ui, mode)
        return
    faults = [(at.tick, at.fault.kind.replace("-", " ")) for at in mode.run.items if at.fault]
    common.tick_list(ui, "Faults", faults, lambda i: mode.playhead.seek_tick(faults[i][0]), most=3)
    _bounces(ui, mode)
    if (story := mode.story) and (off := story.deviation_deg) is not None:
        angle = ui.workspace.preferences.style.convention.angle_text
        estimate = f"{angle(story.probe.normal_deg or 0)}, {off:.1f}° off"
        ui.fact("Estimate", estimate if mode.is_answered else "...")
        tip = "The normal of the smoothed outline. Audit checks every point against it."
        ui.fact("Reference", angle(story.reference_deg or 0), tip)


def _failures(ui: Ui, mode: BallMode) -> None:
    failures = mode.failures
    ui.heading(f"{len(failures)} of {count(len(mode.sprayed), 'shot')} failed")
    is_swept = mode.settings.motion == "swept"
    hint = "Swept motion does not fail. Try discrete." if is_swept else "None so far."
    ui.note("Click one to fly it alone." if failures else hint)

    def row(index: int) -> str:
        shot, tick = failures[index]
        return f"from {pair(mode.sprayed[shot][0].start)}: {tick.fault.kind if tick.fault else ''}"

    ui.rows("Failures", len(failures), -1, row, lambda index: mode.adopt(failures[index][0]))


def _bounces(ui: Ui, mode: BallMode) -> None:
    bounces = mode.bounces

    def row(index: int) -> str:
        bounce = bounces[index][1]
        remark = ", doubtful" if bounce.probe.status == "doubtful" else ""
        normal = f"normal {mode.convention.angle_text(bounce.normal_deg)}{remark}"
        return f"bounce {index + 1}: {'its normal was not used' if bounce.fallback else normal}"

    ticks = [tick.tick for tick, _ in bounces]
    common.moment_list(ui, "Bounces", ticks, row, mode.choose_bounce, most=5)
