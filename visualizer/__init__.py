"""A visual debugger and teaching tool for 2D collision. `__all__` is the public API."""

from visualizer.core.errors import InputError
from visualizer.masks.mask import Mask, load_mask
from visualizer.normals.probing import Probe, probe

__all__ = ["InputError", "Mask", "Probe", "load_mask", "probe"]
