"""The registry of files that open as scenes."""

from collections.abc import Callable
from pathlib import Path

from visualizer.core.files import PathLike
from visualizer.formats.scene_reader import read_scene
from visualizer.scenes.scene import Scene

SCENE_READERS: dict[str, Callable[[PathLike], Scene]] = {".toml": read_scene}


def is_scene_file(path: PathLike) -> bool:
    return Path(path).suffix.lower() in SCENE_READERS


def load_scene(path: PathLike) -> Scene:
    """Read a scene file."""
    return SCENE_READERS.get(Path(path).suffix.lower(), read_scene)(path)
