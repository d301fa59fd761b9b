"""Naming a slip that spoils all of a function's answers in the same way."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from visualizer.masks.picture import Floats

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
_IN_DEGREES = (
    Mistake(
        "mirrored y",
        "Its angles turn the other way: y runs down here, so use atan2(-dy, dx). If your engine's "
        "do turn clockwise, choose the convention pygame.",
        lambda a: -a,
    ),
    Mistake(
        "turned by 180 degrees", "It points into the solid: negate the vector.", lambda a: a + 180
    ),
    Mistake("turned by 90 degrees", f"{_TANGENT} Add 90.", lambda a: a + 90),
    Mistake("turned by 90 degrees", f"{_TANGENT} Subtract 90.", lambda a: a - 90),
    Mistake("mirrored x", "Left and right are swapped: negate dx.", lambda a: 180 - a),
    Mistake("swapped x and y", "Use atan2(-dy, dx), with y first.", lambda a: 90 - a),
    Mistake("swapped x and y", "Use atan2(-dy, dx), with y first and negated.", lambda a: -90 - a),
)


def _in_radians(other: Mistake) -> Mistake:
    advice = f"Convert it to degrees. {other.advice}".replace("pygame", "godot")
    return Mistake(f"radians, {other.name}", advice, lambda a: other.undo(_from_radians(a)))


_IN_RADIANS = (
    Mistake("radians", "It returns radians: convert them with math.degrees.", _from_radians),
    *map(_in_radians, _IN_DEGREES),
)


def find_mistake(normal_deg: Floats, reference_deg: Floats) -> tuple[str, str] | None:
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
    tried = [(off(m.undo(given)), m) for m in (_IN_RADIANS if is_small else ()) + _IN_DEGREES]
    least = min(left for left, _ in tried)
    if least > _CURED_WITHIN_DEG or off(given) < max(3 * least, 2 * _CURED_WITHIN_DEG):
        return None
    best, *others = (mistake for left, mistake in tried if left <= 1.25 * least + 0.5)
    if rivals := " or ".join(dict.fromkeys(m.name for m in others if m.name != best.name)):
        doubt = f"It could as well be {rivals}: a mask with more kinds of slope would tell."
        return best.name, f"{best.advice} {doubt}"
    return best.name, best.advice
