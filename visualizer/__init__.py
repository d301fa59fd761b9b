"""A visual debugger and teaching tool for 2D collision. `__all__` is the public API."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from visualizer.audit.auditing import audit_mask
    from visualizer.audit.tuning import tune_mask
    from visualizer.cli.hunt_api import Find, hunt
    from visualizer.core.errors import InputError
    from visualizer.formats.mask_files import load_mask
    from visualizer.formats.scene_files import load_scene
    from visualizer.masks.mask import Mask
    from visualizer.motion.flight import bounce
    from visualizer.motion.walker import walk
    from visualizer.normals.placing import probe
    from visualizer.normals.probing import Probe
    from visualizer.scenes.model.scene import Scene
    from visualizer.scenes.result import Tick
    from visualizer.scenes.running import run_scene
    from visualizer.tutorials.recording import record

__all__ = [
    "Find",
    "InputError",
    "Mask",
    "Probe",
    "Scene",
    "Tick",
    "audit_mask",
    "bounce",
    "hunt",
    "load_mask",
    "load_scene",
    "probe",
    "record",
    "run_scene",
    "tune_mask",
    "walk",
]

# Each name is imported when first used, so that a command pays only for what it needs.
_HOMES = {
    "cli.hunt_api": ("Find", "hunt"),
    "core.errors": ("InputError",),
    "masks.mask": ("Mask",),
    "formats.mask_files": ("load_mask",),
    "normals.probing": ("Probe",),
    "normals.placing": ("probe",),
    "audit.auditing": ("audit_mask",),
    "audit.tuning": ("tune_mask",),
    "motion.flight": ("bounce",),
    "motion.walker": ("walk",),
    "formats.scene_files": ("load_scene",),
    "scenes.model.scene": ("Scene",),
    "scenes.result": ("Tick",),
    "scenes.running": ("run_scene",),
    "tutorials.recording": ("record",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
