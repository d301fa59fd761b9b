"""Naming a slip that spoils all of a function's answers in the same way."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from visualizer.core.conventions import CONVENTIONS, Convention
from visualizer.masks.picture import Floats
from visualizer.normals.methods import Answers

_SAMPLE = 4000
_FEWEST_POINTS = 8
_CURED_WITHIN_DEG = 15
_MOST_RADIANS = 2 * math.pi + 0.01


class Mistake(NamedTuple):
    name: str
    advice: str
    undo: Callable[[Floats], Floats]


def _from_radians(degrees: Floats) -> Floats:
    return np.degrees(_signed(degrees))


def _signed(degrees: Floats) -> Floats:
    return (degrees + 180) % 360 - 180


_TANGENT = "That is the surface's direction, not its normal."


def _in_degrees(convention: Convention) -> list[Mistake]:
    """The cures are for the function as it is written, so they depend on its convention."""
    angle = "atan2(dy, dx)" if convention.clockwise else "atan2(-dy, dx)"
    more, less = ("Subtract", "Add") if convention.clockwise else ("Add", "Subtract")
    quarter = "pi / 2" if convention.radians else "90"
    mirrored = f"Its angles turn the other way: with y running down, use {angle}."
    mirrored += _or_choose(replace(convention, clockwise=not convention.clockwise))
    swapped = f"Use {angle}, with y first."
    inward = "It points into the solid: negate the vector."
    return [
        Mistake("mirrored y", mirrored, lambda a: -a),
        Mistake("turned by 180 degrees", inward, lambda a: a + 180),
        Mistake("turned by 90 degrees", f"{_TANGENT} {more} {quarter}.", lambda a: a + 90),
        Mistake("turned by 90 degrees", f"{_TANGENT} {less} {quarter}.", lambda a: a - 90),
        Mistake("mirrored x", "Left and right are swapped: negate dx.", lambda a: 180 - a),
        Mistake("swapped x and y", swapped, lambda a: 90 - a),
        Mistake("swapped x and y", swapped, lambda a: -90 - a),
    ]


def _or_choose(wanted: Convention) -> str:
    fitting = (
        name
        for name, other in CONVENTIONS.items()
        if (other.clockwise, other.radians) == (wanted.clockwise, wanted.radians)
    )
    name = next(fitting, None)
    return f" Or, if your engine wants it as it is, choose the convention {name}." if name else ""


def _in_radians(convention: Convention) -> list[Mistake]:
    def both(other: Mistake) -> Mistake:
        advice = f"Convert it to degrees. {other.advice.partition(' Or, ')[0]}"
        return Mistake(f"radians, {other.name}", advice, lambda a: other.undo(_from_radians(a)))

    advice = "It returns radians: convert them with math.degrees."
    advice += _or_choose(replace(convention, radians=True))
    return [Mistake("radians", advice, _from_radians), *map(both, _in_degrees(convention))]


def find_mistake(
    normal_deg: Floats, reference_deg: Floats, answers: Answers
) -> tuple[str, str] | None:
    """The name of the slip whose undoing brings most answers to the reference, and its cure."""
    answered = np.flatnonzero(~np.isnan(normal_deg))
    if len(answered) < _FEWEST_POINTS:
        return None
    sample = np.random.default_rng(0).permutation(answered)[:_SAMPLE]
    given, wanted = normal_deg[sample], reference_deg[sample]

    def off(degrees: Floats) -> float:
        """Corners spoil some answers of any method, so the worst quarter does not count."""
        return float(np.quantile(np.abs(_signed(degrees - wanted)), 0.75))

    is_small = np.abs(_signed(given)).max() <= _MOST_RADIANS
    convention, is_wrong = answers.convention, off(given) >= 2 * _CURED_WITHIN_DEG
    if is_wrong and convention.radians and answers.largest > 2 * _MOST_RADIANS:
        advice = "It returns degrees: convert them with math.radians."
        return "degrees", advice + _or_choose(replace(convention, radians=False))
    if is_wrong and not np.ptp(given) and (np.ptp(wanted) > 1 or not given[0]):
        always = convention.angle_text(float(given[0]))
        return "always the same", f"It answered {always} everywhere. Step through it at any spot."
    slips = [*(_in_radians(convention) if is_small else ()), *_in_degrees(convention)]
    tried = [(off(slip.undo(given)), slip) for slip in slips]
    least = min(left for left, _ in tried)
    if least > _CURED_WITHIN_DEG or off(given) < max(3 * least, 2 * _CURED_WITHIN_DEG):
        return None
    best, *others = (mistake for left, mistake in tried if left <= 1.25 * least + 0.5)
    if rival := next((m.name for m in others if m.name != best.name), None):
        doubt = f"It could as well be {rival}: a mask with more kinds of slope would tell."
        return best.name, f"{best.advice} {doubt}"
    return best.name, best.advice
