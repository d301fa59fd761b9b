"""The registry of estimators, and the per-pixel ones. A new one needs a function and an entry."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from visualizer.core.conventions import Convention
from visualizer.core.geometry import ZERO, Vec
from visualizer.core.text import Listing
from visualizer.terrain.masks.picture import Bits
from visualizer.terrain.normals import detectors
from visualizer.terrain.normals.refined import refined
from visualizer.terrain.normals.steps import Estimate, RowSummed, Search


def disc(search: Search) -> Estimate:
    def offsets(down: int, solid: Bits) -> Vec:
        across = np.flatnonzero(solid) - solid.size // 2
        return Vec(int(across.sum()), down * across.size)

    rows = range(-math.floor(search.radius), math.floor(search.radius) + 1)
    halves = {down: math.floor(math.sqrt(search.radius**2 - down**2)) for down in rows}
    return _summed(search, halves, offsets)


def sobel(search: Search) -> Estimate:
    def weighted(down: int, solid: Bits) -> Vec:
        left, middle, right = solid.tolist()
        return Vec((right - left) * (1 if down else 2), down * (left + 2 * middle + right))

    return _summed(search, {-1: 1, 0: 1, 1: 1}, weighted)


def _summed(search: Search, halves: dict[int, int], sum_of: Callable[[int, Bits], Vec]) -> Estimate:
    """`halves` says how far each row is read to both sides, by how far down it is."""
    (column, row), total = search.point.pixel, ZERO
    for down, half in halves.items():
        left, top = column - half, row + down
        solid = search.mask.region((left, top, column + half + 1, top + 1))[0, :]
        total -= sum_of(down, solid)
        search.tests += solid.size
        search.steps.append(RowSummed((left, top), solid.tobytes(), total))
    return Estimate(total.degrees) if total.length else Estimate(None, trouble="balanced")


@dataclass
class OwnAngles:
    """How the user's function spells its angles, which is lost once they are ours."""

    convention: Convention
    largest: float = 0


@dataclass(frozen=True)
class Method:
    summary: str
    estimate: Callable[[Search], Estimate]
    uses: tuple[str, ...]
    """Which of radius, step, tolerance and previous change its answer."""
    listing: Listing
    miss: str = (
        "turned half a circle without finding the surface: it stepped over something thin, "
        "or the previous normal was too far off."
    )
    """What to say of a detector that finds nothing, though the circle meets the outline."""
    answers: OwnAngles | None = None
    purpose: str = "your own function"


def _circle_listing(search: str) -> Listing:
    return Listing.parse(f"""
        put a circle round the point       | begin
        aim = previous normal, or a guess  | aim
        for detectors at aim -90°, +90°:
          test the pixel there             | start
          way = to aim if solid, else away {search}
          stop on the free side            | stop
        chord = line between the two       | chord
        normal = chord turned by 90°       | normal
        out = in - 2 (in · normal) normal  | reflect
    """)


def _sum_listing(area: str, weight: str) -> Listing:
    return Listing.parse(f"""
        sum = (0, 0)                       | begin
        for each row of the {area}:
          for each solid pixel in it:
            sum -= {weight}                | row
        normal = direction of sum          | normal
        out = in - 2 (in · normal) normal  | reflect
    """)


_FIXED = """
          until it flips, or for 180°:
            turn that way by step; test      | turn"""
_DOUBLING = """
          until it flips, or for 180°:
            turn; test; double the step    | turn"""
_OPPOSITE = """
          turn 180° that way; test          | turn"""
_HALVING = """
          while the gap > tolerance:
            test its middle, keep a half   | halve"""

METHODS = {
    "linear": Method(
        "Each detector turns by a fixed step.",
        partial(detectors.estimate, detectors.linear),
        ("radius", "step", "previous"),
        _circle_listing(_FIXED),
        purpose="the simplest, to learn from",
    ),
    "growing": Method(
        "The step doubles each turn: quick at a cliff, but coarse.",
        partial(detectors.estimate, detectors.growing),
        ("radius", "step", "previous"),
        _circle_listing(_DOUBLING),
        purpose="the fewest tests, but coarse",
    ),
    "bisect": Method(
        "Binary search over the half circle: the same cost everywhere.",
        partial(detectors.estimate, detectors.bisect),
        ("radius", "tolerance", "previous"),
        _circle_listing(_OPPOSITE + _HALVING),
        "found the same at both ends of its half circle, so binary search has nothing to close "
        "in on. That can happen even on flat ground; gallop avoids it.",
        purpose="for a surface that is far from the guess",
    ),
    "gallop": Method(
        "Doubling steps to find the surface, then binary search.",
        partial(detectors.estimate, detectors.gallop),
        ("radius", "step", "tolerance", "previous"),
        _circle_listing(_DOUBLING + _HALVING),
        purpose="a good choice for a game",
    ),
    "disc": Method(
        "Sums every pixel in the circle: accurate, and dear.",
        disc,
        ("radius",),
        _sum_listing("circle", "its offset"),
        purpose="for rough ground, at many tests",
    ),
    "sobel": Method(
        "The gradient of 3x3 pixels: cheap, and rough.",
        sobel,
        (),
        _sum_listing("3x3 block", "its weighted offset"),
        purpose="for comparison: what many games do",
    ),
    "refined": Method(
        "Ours: as accurate as the pixels allow, and seldom fooled by thin walls.",
        refined,
        ("radius", "previous"),
        Listing.parse("""
            put a circle round the point       | begin
            aim = previous normal, or a guess  | aim
            for left, right at aim -66°, +66°:
              test the pixel there             | start
              way = to aim if solid, else away
              until it flips, or for 180°:
                go one pixel that way; test    | turn
              stop on the free side            | stop
            chord = line between the two       | chord
            follow the surface inwards         | read
            fit a line, or else a circle       | fit
            normal = square to the fit         | normal
            out = in - 2 (in · normal) normal  | reflect
        """),
        purpose="the most exact, and good at thin walls",
    ),
}
BUILT_IN = tuple(METHODS)
CUSTOM = "custom"
"""The name that the user's own function has, once `use_function` has loaded one."""
