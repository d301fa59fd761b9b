"""The error of each method, and of the audit's reference, on shapes made from formulas."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from visualizer import Mask, probe, tune_mask
from visualizer.core.geometry import direction, turn_between
from visualizer.terrain.audit.auditing import deviations
from visualizer.terrain.audit.reference import reference_of
from visualizer.terrain.masks.picture import Bits, Floats
from visualizer.terrain.normals.batch import Points, estimate_all
from visualizer.terrain.normals.methods import BUILT_IN

# Each takes a pixel's height above the point and its distance along the surface.
PROFILES: dict[str, Callable[[Floats, Floats], Bits]] = {
    "edge": lambda up, along: up < 0,
    "disc of 20": lambda up, along: np.hypot(up + 20, along) < 20,
    "2 px wall": lambda up, along: (up < 0) & (up >= -2),
    "1 px wall": lambda up, along: (up < 0) & (up >= -1),
}
_Y, _X = np.mgrid[:400, :400] + 0.5


def _trials(method: str, profile: Callable[[Floats, Floats], Bits]) -> str:
    chance, errors, tests = np.random.default_rng(1), [], []
    for _ in range(2000):
        normal, at = chance.uniform(0, 360), 16 + chance.random(2)
        x, y, (right, down) = _X[:32, :32] - at[0], _Y[:32, :32] - at[1], direction(normal)
        mask = Mask(profile(x * right + y * down, x * down - y * right))
        result = probe(mask, at, method=method, previous=normal + chance.uniform(-20, 20))
        errors.append(
            np.nan if result.normal_deg is None else abs(turn_between(result.normal_deg, normal))
        )
        tests.append(result.tests)
    wrong = 1 - np.mean(np.array(errors) <= 20)
    return f"{np.nanmean(errors):6.2f} deg {np.mean(tests):5.1f} tests {wrong:4.0%} wrong"


def _waves(period: float, height: float) -> tuple[Bits, Callable[[Points], Floats]]:
    return (
        200 + height * np.sin(_X / period) < _Y,
        lambda at: 90 - np.degrees(np.arctan(height / period * np.cos(at.real / period))),
    )


def _disc(radius: float) -> tuple[Bits, Callable[[Points], Floats]]:
    return np.hypot(
        _X - 200.3, _Y - 199.8
    ) < radius, lambda at: -np.angle(at - (200.3 + 199.8j), deg=True)


def run(scratch: Path) -> None:
    print(f"{'':9}", *(f"{name:35}" for name in PROFILES))
    for method in BUILT_IN:
        print(f"{method:9}", *(f"{_trials(method, profile):35}" for profile in PROFILES.values()))
    shapes = {
        "disc of 20": _disc(20),
        "disc of 150": _disc(150),
        "hill": _waves(40, 30),
        "ripples": _waves(6, 5),
    }
    for name, (solid, truth) in shapes.items():
        outline, tuning = reference_of(Mask(solid)), tune_mask(Mask(solid), max_tests=30, slack=0)
        clear = outline.clear_of_frame(24)
        points, previous = outline.points[clear], outline.previous_deg[clear]
        errors = {
            trial: deviations(
                estimate_all(outline.mask, points, previous, trial.settings).normal_deg,
                truth(points),
            ).mean()
            for trial in tuning.trials
            if trial.mean_tests <= 30
        }
        assert tuning.best is not None
        reference = deviations(outline.normal_deg[clear], truth(points)).mean()
        print(
            f"{name:12} reference {reference:.2f} deg; tune picks {tuning.best.name}: "
            f"{errors[tuning.best]:.2f} deg, the best being {min(errors.values()):.2f}"
        )
