"""How the program that opened the window hears from it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from visualizer.terrain.normals.probing import Probe
from visualizer.workspace.preferences import Preferences


@dataclass(frozen=True)
class Hooks:
    shots_folder: Path
    probe_finished: Callable[[Probe], None] = lambda probe: None
    tell: Callable[[str], None] = lambda message: None
    save_preferences: Callable[[Preferences], None] = lambda preferences: None
    unsaved_folder: Path | None = None
    """Where copies of unsaved work go."""
    is_shots_folder_given: bool = False
    """By a flag, which then counts for more than the folder that was last chosen."""
