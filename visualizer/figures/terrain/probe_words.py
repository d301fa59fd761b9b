"""A probe's steps in words, and in the beats that the playhead shows."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import assert_never

from visualizer.core.conventions import Convention
from visualizer.core.geometry import turn_between
from visualizer.core.text import count, number, pair
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.probe import ProbeFigure, detector_names
from visualizer.terrain.audit.comparing import reference_for
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.overlap import Overlap, furthest_way_out
from visualizer.terrain.normals import steps
from visualizer.terrain.normals.probing import Probe
from visualizer.terrain.normals.steps import SpriteStage
from visualizer.usercode.protocol import SourceLine

NO_PROBE_VALUES: dict[str, str | float | None] = dict.fromkeys(
    ("normal", "normal_deg", "tests", "status", "explanation", "reflection")
)
"""For a tick of a path that made no probe."""
_STARTS = {
    frozenset({True}): "Both start in solid, so they will climb out.",
    frozenset({False}): "Both start in the air, so they will turn down.",
    frozenset({True, False}): "One starts in solid, and the other in the air.",
}
_STAGES = {
    "turn": "Each detector turns until it crosses the surface.",
    "halve": "They close in on it, by halving the gap.",
    "stop": "Both detectors stop on the free side.",
}


def tell_sprite_stage(probe: Probe, stage: SpriteStage, convention: Convention) -> StepText:
    assert probe.overlap is not None
    overlap = probe.overlap
    if stage.name == "overlap":
        brief = f"{count(overlap.count, 'pixel')} of overlap"
        sentence = f"At {pair(overlap.centre)}, the sprite and the terrain have {brief}."
    elif stage.name == "contact":
        brief, sentence = count(len(overlap.contacts), "contact"), _contacts(overlap)
    elif stage.name == "usual":
        brief, sentence = "the usual answers", _usual(probe, overlap, convention)
    elif (out := overlap.way_out) is None:
        brief = "no way out"
        sentence = f"No place within {furthest_way_out(overlap.sprite)} px has room for the sprite."
    else:
        brief = f"way out {convention.vector_text(out, 2)}"
        sentence = (
            f"The shortest way out is {convention.vector_text(out, 2)}, or {number(out.length, 1)} "
            "px. Move the sprite by that, and it overlaps nothing."
        )
    return StepText(stage.name, brief, sentence)


def sprite_values(overlap: Overlap) -> dict[str, str | float | None]:
    return {
        "overlap_pixels": overlap.count,
        "contact": pair(overlap.contacts[0].point) if overlap.contacts else None,
        "way_out": overlap.way_out and pair(overlap.way_out),
    }


def _contacts(overlap: Overlap) -> str:
    first, *others = overlap.contacts
    if not any(first.facing):
        return (
            "The sprite is so deep that it covers none of the outline, so there is no true contact."
        )
    if others:
        return (
            f"It touches in {len(overlap.contacts)} places, and each has its own normal. "
            f"The search goes to the largest, at {pair(first.point)}."
        )
    return (
        f"The contact is {pair(first.point)}, the point of the outline nearest to the overlap's "
        "middle."
    )


def _usual(probe: Probe, overlap: Overlap, convention: Convention) -> str:
    away = ((overlap.first_pixel or probe.point) - probe.point).length
    first = (
        f"Games often take the first overlapping pixel, which is {number(away, 0)} px from the "
        "contact."
    )
    second = "Or they shift by a pixel and compare overlaps"
    if not any(overlap.gradient):
        return f"{first} {second}, which here gives no direction."
    degrees = overlap.gradient.degrees
    gives = convention.angle_text(degrees)
    if probe.normal_deg is not None:
        gives += f", {abs(turn_between(degrees, probe.normal_deg)):.0f}° from the normal"
    return f"{first} {second}, which gives {gives}."


def tell_probe_step(probe: Probe, index: int, convention: Convention) -> StepText:
    step, angle, names = probe.steps[index], convention.angle_text, detector_names(probe)
    match step:
        case steps.Begun():
            where = pair(probe.point)
            sentence = f"Which way does the surface face at {where}?"
            return StepText("begin", f"begin at {where}", sentence)
        case steps.SpriteStage():
            return tell_sprite_stage(probe, step, convention)
        case steps.RingSample():
            at, purpose = angle(step.degrees), "Eight samples on the circle find the open side"
            sentence = f"{purpose}. At {at}, {_found(step)}."
            return StepText("aim", f"sample {at}: {_state(step.solid)}", sentence)
        case steps.Aimed():
            has_detectors = any(isinstance(other, steps.Look) for other in probe.steps)
            sides = f" Detectors start {names['right'][1:]} to each side." if has_detectors else ""
            source = "A rough guess" if step.guessed or probe.is_aim_ours else "The previous normal"
            at = angle(step.degrees)
            return StepText("aim", f"aim at {at}", f"{source} is {at}.{sides}")
        case steps.Look():
            brief = f"{names[step.side]} {angle(step.degrees)}: {_state(step.solid)}"
            return StepText(step.stage, brief, _look_sentence(probe, index, step, convention))
        case steps.Stopped(side=side, degrees=None):
            sentence = f"The {names[side]} detector has turned half a circle, and met no surface."
            return StepText("stop", f"{names[side]} gives up", sentence)
        case steps.Stopped():
            at = angle(step.degrees or 0)
            sentence = f"The {names[step.side]} detector stops at {at}, on the free side."
            return StepText("stop", f"{names[step.side]} stops at {at}", sentence)
        case steps.Chord():
            sentence = "The chord between them follows the surface."
            return StepText("chord", "chord", sentence)
        case steps.Read():
            if step.side:
                who = f"The {names[step.side]} detector follows the surface inwards"
            else:
                who = f"Line {step.source.number} of your code asks" if step.source else "It asks"
            brief = f"pixel {pair(step.pixel)}: {_state(step.solid)}"
            return StepText("read", brief, f"{who}: {_found(step)}.")
        case steps.Fitted():
            sentence = (
                f"A line through these {len(step.points)} pixel edges gives the slope; where none "
                "fits, a circle does."
            )
            return StepText("fit", "fit", sentence)
        case steps.RowSummed():
            row, solid = step.first[1], f"{sum(step.solid)} of {len(step.solid)}"
            return StepText(
                "row",
                f"row {row}: {solid} solid",
                f"In row {row}, {solid} pixels are solid. Each pushes the sum away from itself, "
                f"which makes it {convention.vector_text(step.total)}.",
            )
        case steps.Concluded(normal_deg=None):
            return StepText("normal", "no surface", f"No surface. {probe.explanation}")
        case steps.Concluded():
            at = angle(step.normal_deg or 0)
            sentence = f"The normal is {at}, found in {count(probe.tests, 'test')}."
            doubt = "" if probe.status == "ok" else f" {probe.explanation}"
            return StepText("normal", f"normal {at}", sentence + doubt)
        case steps.Reflected():
            return StepText("reflect", "reflect", _reflection_sentence(probe, step, convention))
        case _:
            assert_never(step)


def tell_both_detectors(probe: Probe, indices: Sequence[int], convention: Convention) -> StepText:
    """One sentence lasts for all of a stage, so that it can be read while they move."""
    told = [tell_probe_step(probe, index, convention) for index in indices]
    own = [probe.steps[index] for index in indices]
    line = next((each.line for each in told if each.line != "stop"), "stop")
    if any(isinstance(step, steps.Stopped) and step.degrees is None for step in own):
        sentence = " ".join(each.sentence for each in told if each.line == "stop")
    elif line == "start":
        sentence = _STARTS[frozenset(step.solid for step in own if isinstance(step, steps.Look))]
    else:
        sentence = _STAGES[line]
    return StepText(line, ", ".join(each.brief for each in told), sentence)


def probe_values(probe: Probe, convention: Convention) -> dict[str, str | float | None]:
    angles = {
        "normal": probe.normal_deg,
        "left": probe.left_deg,
        "right": probe.right_deg,
        "previous": probe.previous_deg,
        "exact": probe.exact_deg,
    }
    return {
        **{name: None if at is None else convention.angle_text(at) for name, at in angles.items()},
        **{f"{name}_deg": degrees for name, degrees in angles.items()},
        **{name: getattr(probe, name) for name in ("x", "y", "tests", "status", "explanation")},
        **vars(probe.settings),
        **(sprite_values(probe.overlap) if probe.overlap else {}),
        "reflection": probe.reflection and convention.vector_text(probe.reflection, 2),
    }


def _found(test: steps.RingSample | steps.Look | steps.Read) -> str:
    return f"pixel {pair(test.pixel)} is {_state(test.solid)}"


def _state(solid: bool) -> str:
    return "solid" if solid else "free"


def _look_sentence(probe: Probe, index: int, look: steps.Look, convention: Convention) -> str:
    who, at = (
        f"The {detector_names(probe)[look.side]} detector",
        convention.angle_text(look.degrees),
    )
    found, before = _found(look), probe.steps[index - 1]
    if look.stage == "start" or not isinstance(before, steps.Look):
        plan = "towards the normal until it is free" if look.solid else "away until it meets solid"
        return f"{who} starts at {at}: {found}, so it will turn {plan}."
    if look.stage == "halve":
        return f"{who} tests the middle of the gap, {at}: {found}, which halves the gap."
    turned = number(abs(look.degrees - before.degrees))
    outcome = "as before" if look.solid == before.solid else "so it has crossed the surface"
    return f"{who} turns {turned}° to {at}: {found}, {outcome}."


def _reflection_sentence(probe: Probe, step: steps.Reflected, convention: Convention) -> str:
    incoming, outgoing = (convention.vector_text(v, 2) for v in (step.incoming, step.outgoing))
    if not probe.approaching:
        return (
            f"{incoming} is not heading into the surface, so a game should not bounce it: "
            f"the formula would give {outgoing}."
        )
    lean = number(abs(turn_between(probe.normal_deg or 0, step.outgoing.degrees)), 0)
    doubt = "" if probe.status == "ok" else f" Doubtful: {probe.explanation}"
    if probe.is_example:
        return (
            f"A {'sprite' if probe.overlap else 'ball'} that comes in {lean}° from the normal "
            f"leaves {lean}° the other side.{doubt}"
        )
    mirrored = f"comes in {lean}° from the normal and leaves as {outgoing}, {lean}° the other side"
    return f"{incoming} {mirrored}.{doubt}"


class ProbeStory:
    """A probe as the playhead sees it: in beats, each one step or one step of each detector."""

    def __init__(self, probe: Probe, mask: Mask, together: bool) -> None:
        self.probe, self.together, self._mask = probe, together, mask
        self._beats = _paired(probe) if together else [(i,) for i in range(len(probe.steps))]
        self._ends = list(itertools.accumulate(map(len, self._beats)))
        self._told = replace(probe, steps=tuple(probe.steps[i] for b in self._beats for i in b))
        self.last = len(self._beats) - 1
        ends = (probe.steps[beat[-1]] for beat in self._beats)
        self.concluded = next(i for i, end in enumerate(ends) if isinstance(end, steps.Concluded))
        """The beat that gives the answer."""

    @cached_property
    def reference_deg(self) -> float | None:
        return reference_for(self._mask, self.probe)

    @property
    def deviation_deg(self) -> float | None:
        if self.probe.normal_deg is None or self.reference_deg is None:
            return None
        return abs(turn_between(self.probe.normal_deg, self.reference_deg))

    def source(self, beat: int) -> SourceLine | None:
        """Where the user's function is. Once it has returned, it stays there."""
        step = self.probe.steps[self._beats[min(beat, self.concluded)][-1]]
        return step.source if isinstance(step, steps.Read | steps.Concluded) else None

    def figure(
        self, beat: int, progress: float, camera: Camera, style: Style, with_handles: bool = False
    ) -> ProbeFigure:
        index, moving = self._ends[beat] - 1, len(self._beats[beat])
        reference = self.reference_deg if style.shows("reference") else None
        moment = self._told, index, progress
        return ProbeFigure(*moment, camera, style, with_handles, moving, reference)

    def tell(self, beat: int, convention: Convention) -> StepText:
        indices = self._beats[beat]
        is_a_detectors = isinstance(self.probe.steps[indices[0]], steps.Look | steps.Stopped)
        if not (self.together and is_a_detectors):
            return tell_probe_step(self.probe, indices[0], convention)
        return tell_both_detectors(self.probe, indices, convention)


def _paired(probe: Probe) -> list[tuple[int, ...]]:
    """Neither detector waits for the other, so this changes only the order of telling."""
    sides = [s.side if isinstance(s, steps.Look | steps.Stopped) else None for s in probe.steps]
    left, right = ([i for i, own in enumerate(sides) if own == s] for s in ("left", "right"))
    alone = [(index,) for index, side in enumerate(sides) if side is None]
    pairs = [tuple(filter(None, pair)) for pair in itertools.zip_longest(left, right)]
    first = min(left + right, default=0)
    return [*alone[:first], *pairs, *alone[first:]]
