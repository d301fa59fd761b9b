"""Probes along the reference: every method at one point, and test vectors for exported code."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec, turn_between
from visualizer.terrain.audit.reference import reference_at, reference_of
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.outline import edge_at, nearest_outline_point
from visualizer.terrain.normals.methods import METHODS
from visualizer.terrain.normals.probing import Probe, SearchSettings, run_probe

_COUNT = 24


class Comparison(NamedTuple):
    probes: dict[str, Probe]
    reference_deg: float | None
    """At the nearest point of the outline, if that is within the circle."""

    def deviation_deg(self, method: str) -> float | None:
        normal_deg = self.probes[method].normal_deg
        if normal_deg is None or self.reference_deg is None:
            return None
        return abs(turn_between(normal_deg, self.reference_deg))


def compare_methods(mask: Mask, probe: Probe) -> Comparison:
    probes = {
        name: run_probe(mask, probe.point, replace(probe.settings, method=name), probe.previous_deg)
        for name in METHODS
    }
    return Comparison(probes, reference_for(mask, probe))


def reference_for(mask: Mask, probe: Probe) -> float | None:
    nearest = nearest_outline_point(mask, probe.point) if probe.crossings else None
    if nearest is None:
        return None
    edge = edge_at(mask, nearest)
    return reference_at(mask, edge.middle, Vec(edge.out_x, edge.out_y))


def checks_from(mask: Mask, settings: SearchSettings) -> list[Probe]:
    """Spread along the outline; every fourth has no previous normal."""
    outline = reference_of(mask)
    if not len(outline.points):
        raise InputError("the mask has no outline to take test vectors from")
    previous = outline.previous_deg
    chosen = np.unique(np.linspace(0, len(outline.points) - 1, _COUNT).astype(int)).tolist()
    aims = {index: float(previous[index]) if n % 4 else None for n, index in enumerate(chosen)}
    return [run_probe(mask, outline.point(index), settings, aim) for index, aim in aims.items()]
