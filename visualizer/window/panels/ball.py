"""Ball mode's panels."""

from functools import partial

from visualizer.core.limits import Range
from visualizer.core.text import count, pair
from visualizer.figures.terrain.probe_words import ProbeStory
from visualizer.terrain.motion.ball import MOTIONS, Bounce
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.panels import common
from visualizer.window.panels.mask import mask_sections
from visualizer.window.panels.search import method_section, shape_picker
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace.modes.ball import BallMode

_SLIDERS = {
    "radius": ("Ball size", "The ball's radius, in pixels"),
    "gravity": ("Gravity", "Pixels a tick, added each tick"),
    "restitution": ("Bounce", "Restitution: the share of speed into a surface that comes back"),
    "friction": ("Friction", "Speed lost along a surface, for each unit of push from it"),
}


def sections(ui: Ui, mode: BallMode) -> list[Section | None]:
    names = ("Shape", "Swept", "Discrete", *(title for title, _ in _SLIDERS.values()))
    more = ("Start", "Velocity", "Ticks", "Spray", "Crater")
    export = partial(COMMANDS["export code"].run, ui)
    return [
        Section("", partial(_physics, ui, mode), names, "plain"),
        Section("Flight", partial(_flight, ui, mode), look="result"),
        common.search_section(ui, "folded"),
        method_section(ui, mode),
        Section("More settings", partial(_more, ui, mode), more, matters=mode.settings.spray > 0),
        *mask_sections(ui),
        common.overlay_section(ui),
        Section(
            "",
            partial(widgets.wide_button, ui, "Export code for my game", export),
            ("Export",),
            "plain",
        ),
    ]


def _physics(ui: Ui, mode: BallMode) -> None:
    ball = mode.settings
    shape_picker(ui, "A ball")
    for name, (title, tip) in _SLIDERS.items():
        value, change = getattr(ball, name), mode.setter(name)
        if name != "radius":
            widgets.slider(ui, title, value, Range(0, 1), change, tip)
        elif not ball.shape:
            widgets.slider(ui, title, value, Range(0.5, 32), change, tip, 1, True, " px")
    widgets.label(ui, "Motion")
    widgets.segments(ui, ball.motion, MOTIONS, mode.setter("motion"))


def _more(ui: Ui, mode: BallMode) -> None:
    ball = mode.settings
    widgets.pair_field(ui, "Start", ball.start, mode.setter("start"), "The centre")
    widgets.pair_field(
        ui, "Velocity", ball.velocity, mode.setter("velocity"), "Pixels a tick, y down"
    )
    tip, usual = "How long it flies", Range(10, 2000)
    widgets.slider(ui, "Ticks", mode.duration, usual, mode.setter("duration"), tip, 0, True)
    tip = "Fire this many shots with slightly different starts, and pick out those that fail"
    widgets.slider(ui, "Spray", ball.spray, Range(0, 100), mode.setter("spray"), tip, 0)
    tip = "Blast a hole of this radius where it first lands. Ctrl+Z fills it again."
    widgets.slider(
        ui, "Crater", ball.crater, Range(0, 40), mode.setter("crater"), tip, 0, unit=" px"
    )


def _flight(ui: Ui, mode: BallMode) -> None:
    now = mode.run.now
    if now is None:
        widgets.note(
            ui,
            mode.problem
            or "Drag in the picture, from where it starts towards where it should fly.",
            ui.theme.failure if mode.problem else None,
        )
        return
    widgets.fact(ui, "At", pair(now.at))
    widgets.fact(ui, "Velocity", pair(now.velocity))
    widgets.fact(ui, "It is", "outside the image" if now.status == "outside" else now.status)
    if mode.sprayed:
        _failures(ui, mode)
        return
    _faults(ui, mode)
    _bounces(ui, mode)
    if story := mode.story:
        _verdict(ui, story, mode.is_answered)


def _verdict(ui: Ui, story: ProbeStory, is_answered: bool) -> None:
    if (off := story.deviation_deg) is not None:
        angle = ui.workspace.preferences.style.convention.angle_text
        estimate = f"{angle(story.probe.normal_deg or 0)}, {off:.1f}° off"
        widgets.fact(ui, "Estimate", estimate if is_answered else "...")
        tip = "The normal of the smoothed outline. Audit checks every point against it."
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
            ", not the estimate" if bounce.fallback else doubt
        )

    entries = [(tick.tick, row(bounce)) for tick, bounce in mode.bounces]
    common.tick_list(ui, "Bounces", entries, mode.choose_bounce, most=5)
