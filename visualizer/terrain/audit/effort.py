"""How long each part of the work takes, so that a progress bar keeps pace with the clock.

The costs are rough microseconds for one point. Only their ratios matter.
"""

from visualizer.terrain.normals.methods import CUSTOM
from visualizer.terrain.normals.probing import SearchSettings

REFERENCE_COST = 20.0


def probe_cost(settings: SearchSettings) -> float:
    if settings.method in ("refined", CUSTOM):
        # These probe one point at a time; the others probe whole arrays.
        return 100 + 25 * settings.radius
    if settings.method == "disc":
        return 1 + settings.radius**2 / 16
    return 1 + 2 / settings.step if settings.method == "linear" else 1


def ring_cost(radius: float) -> float:
    return radius / 6


def audit_cost(settings: SearchSettings) -> float:
    return probe_cost(settings) + ring_cost(settings.radius)
