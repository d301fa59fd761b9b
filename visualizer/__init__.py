"""A visual debugger and teaching tool for 2D collision. `__all__` is the public API."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from visualizer.cli.hunt_api import hunt
    from visualizer.core.errors import InputError
    from visualizer.hunts.finds import Find
    from visualizer.platformer.as_mask import load_mask
    from visualizer.platformer.files import load_scene
    from visualizer.platformer.pipeline.result import Tick
    from visualizer.platformer.pipeline.tick import run_scene
    from visualizer.platformer.scenes.scene import Scene
    from visualizer.terrain.audit.auditing import audit_mask
    from visualizer.terrain.audit.tuning import tune_mask
    from visualizer.terrain.masks.mask import Mask
    from visualizer.terrain.motion.flight import bounce
    from visualizer.terrain.motion.walker import walk
    from visualizer.terrain.normals.probing import Probe, probe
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
    "cli.hunt_api": ("hunt",),
    "hunts.finds": ("Find",),
    "core.errors": ("InputError",),
    "terrain.masks.mask": ("Mask",),
    "platformer.as_mask": ("load_mask",),
    "terrain.normals.probing": ("Probe", "probe"),
    "terrain.audit.auditing": ("audit_mask",),
    "terrain.audit.tuning": ("tune_mask",),
    "terrain.motion.flight": ("bounce",),
    "terrain.motion.walker": ("walk",),
    "platformer.files": ("load_scene",),
    "platformer.scenes.scene": ("Scene",),
    "platformer.pipeline.result": ("Tick",),
    "platformer.pipeline.tick": ("run_scene",),
    "tutorials.recording": ("record",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
