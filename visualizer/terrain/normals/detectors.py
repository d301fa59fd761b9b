"""The article's method: two detectors turn round a circle until each meets the surface."""

import math
from collections.abc import Callable, Iterable, Iterator

from visualizer.core.geometry import ZERO, Vec, direction, turn_between, wrap
from visualizer.terrain.normals.steps import (
    Aimed,
    Chord,
    DetectorSide,
    DetectorStage,
    Estimate,
    Look,
    RingSample,
    Search,
    Stopped,
)

SWEEP_DEG = 180.0
ROUNDING = 1e-7
NUDGE = 1e-9
"""Added before rounding down, so that a sine's last bit never picks the pixel on an exact edge."""
_NUDGE = Vec(NUDGE, NUDGE)

Bracket = tuple[float, float]
"""Two offsets from a detector's start: the surface lies after the first and before the second."""


class Detector:
    """Tests its start, then turns: out of solid towards the normal, or out of air away from it."""

    def __init__(self, search: Search, side: DetectorSide, normal_deg: float) -> None:
        self.search = search
        self._side = side
        towards_normal = 1 if side == "left" else -1
        self._start_deg = normal_deg - 90 * towards_normal
        self._began_solid = self._look(self._start_deg, "start")
        self._turning = towards_normal if self._began_solid else -towards_normal

    def is_across(self, offset: float, stage: DetectorStage = "turn") -> bool:
        """Whether the pixel this far round lies across the surface from the start."""
        return self._look(self._start_deg + self._turning * offset, stage) != self._began_solid

    def stop(self, bracket: Bracket | None) -> float | None:
        """The angle at the free end of the bracket."""
        degrees = None
        if bracket is not None:
            near, far = bracket
            degrees = self._start_deg + self._turning * (far if self._began_solid else near)
        self.search.steps.append(Stopped(self._side, degrees))
        return degrees

    def _look(self, degrees: float, stage: DetectorStage) -> bool:
        return self.search.test(Look(self._side, stage, degrees, ring_pixel(self.search, degrees)))


def linear(detector: Detector) -> Bracket | None:
    return _first_crossing(detector, fixed_offsets(detector.search.step))


def growing(detector: Detector) -> Bracket | None:
    return _first_crossing(detector, doubling_offsets(detector.search.step))


def bisect(detector: Detector) -> Bracket | None:
    # A guessed aim is so good that both ends of the half circle often lie on one side of the
    # surface. Its middle, which the ring samples vouch for, does not.
    guessed = detector.search.previous_deg is None
    offsets = [SWEEP_DEG / 2, SWEEP_DEG] if guessed else [SWEEP_DEG]
    return _halved(detector, _first_crossing(detector, offsets))


def gallop(detector: Detector) -> Bracket | None:
    return _halved(detector, growing(detector))


def _first_crossing(detector: Detector, offsets: Iterable[float]) -> Bracket | None:
    near = 0.0
    for offset in offsets:
        if detector.is_across(offset):
            return near, offset
        near = offset
    return None


def fixed_offsets(step: float) -> Iterator[float]:
    return (turn * step for turn in range(1, math.floor(SWEEP_DEG / step + ROUNDING) + 1))


def doubling_offsets(step: float) -> Iterator[float]:
    offset = step
    while offset < SWEEP_DEG:
        yield offset
        offset = 2 * offset + step
    yield SWEEP_DEG


def _halved(detector: Detector, bracket: Bracket | None) -> Bracket | None:
    if bracket is None:
        return None
    near, far = bracket
    while far - near > detector.search.tolerance:
        middle = (near + far) / 2
        near, far = (near, middle) if detector.is_across(middle, "halve") else (middle, far)
    return near, far


def estimate(find_surface: Callable[[Detector], Bracket | None], search: Search) -> Estimate:
    """Run both detectors with one of the searches above, and turn their chord into a normal."""
    aim_deg = aim(search)

    def run(side: DetectorSide) -> float | None:
        detector = Detector(search, side, aim_deg)
        return detector.stop(find_surface(detector))

    left, right = run("left"), run("right")
    left_deg, right_deg = (None if degrees is None else wrap(degrees) for degrees in (left, right))
    if left is None or right is None:
        return Estimate(None, left_deg, right_deg, "exhausted")
    if abs(turn_between(left, right)) < ROUNDING:
        return Estimate(None, left_deg, right_deg, "met")
    search.steps.append(Chord(left, right))
    # A chord is square to the bisector of its ends. Crossed detectors reverse the chord.
    crossed = not 0 < right - left < 360
    normal_deg = wrap((left + right) / 2 + (180 if crossed else 0))
    return Estimate(normal_deg, left_deg, right_deg, "crossed" if crossed else None)


def aim(search: Search) -> float:
    """The direction to start either side of."""
    degrees = guess_normal(search) if search.previous_deg is None else search.previous_deg
    search.steps.append(Aimed(degrees, guessed=search.previous_deg is None))
    return degrees


def guess_normal(search: Search) -> float:
    """The mean free direction of eight samples on the circle."""
    samples = (RingSample(degrees, ring_pixel(search, degrees)) for degrees in range(0, 360, 45))
    free = [sample.degrees for sample in samples if not search.test(sample)]
    mean: Vec = sum(map(direction, free), ZERO)
    if mean.length > ROUNDING:
        return wrap(round(mean.degrees, 9))
    # The samples cancel out, as they do across a thin wall. Any free side will do; up is likeliest.
    return min(free, key=lambda degrees: abs(turn_between(90, degrees)), default=90)


def ring_pixel(search: Search, degrees: float) -> tuple[int, int]:
    return (search.point + direction(degrees) * search.radius + _NUDGE).pixel
