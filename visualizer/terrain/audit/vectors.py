"""Probes from the user's own mask, for exported code to test itself against."""

import numpy as np

from visualizer.core.errors import InputError
from visualizer.terrain.audit.reference import reference_of
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.normals.probing import Probe, SearchSettings, run_probe

_COUNT = 24


def checks_from(mask: Mask, settings: SearchSettings) -> list[Probe]:
    """Spread along the outline; every fourth has no previous normal."""
    outline = reference_of(mask)
    if not len(outline.points):
        raise InputError("the mask has no outline to take test vectors from")
    previous = outline.previous_deg
    chosen = np.unique(np.linspace(0, len(outline.points) - 1, _COUNT).astype(int)).tolist()
    aims = {index: float(previous[index]) if n % 4 else None for n, index in enumerate(chosen)}
    return [run_probe(mask, outline.point(index), settings, aim) for index, aim in aims.items()]
