"""The registry of files that open as scenes."""

import importlib
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from visualizer.core.encodings import noting_guesses
from visualizer.core.errors import blame
from visualizer.core.files import PathLike
from visualizer.scenes.model.level import LevelOptions

if TYPE_CHECKING:
    from visualizer.scenes.model.scene import Scene

TRACE_SUFFIXES = (".jsonl", ".ndjson")
FIND_SUFFIX = ".find.json"
_FIND = re.compile(r"\.find[^.]*\.json$", re.IGNORECASE)
TILED_SUFFIXES = (".tmx", ".tmj", ".json")
LDTK_SUFFIXES = (".ldtk", ".ldtkl")
SCENE_READERS = {
    ".toml": "scene_reader",
    ".stl": "supertux.level",
    **dict.fromkeys(TILED_SUFFIXES, "tiled.level"),
    **dict.fromkeys(LDTK_SUFFIXES, "ldtk.level"),
    **dict.fromkeys(TRACE_SUFFIXES, "traces.trace"),
}
"""Each module has `read(path, options)`, and is imported only when it is needed."""


def is_scene_file(path: PathLike) -> bool:
    return Path(path).suffix.lower() in SCENE_READERS


def is_trace_file(path: PathLike) -> bool:
    return Path(path).suffix.lower() in TRACE_SUFFIXES or is_find_file(path)


def is_find_file(path: PathLike) -> bool:
    """A browser that saves one twice puts a number before its last suffix."""
    return _FIND.search(Path(path).name) is not None


def read_scene(path: PathLike, options: LevelOptions) -> "Scene":
    module = SCENE_READERS.get(Path(path).suffix.lower(), "scene_reader")
    module = "traces.trace" if is_find_file(path) else module
    with blame(path), noting_guesses() as guesses:
        scene: Scene = importlib.import_module(f"{__package__}.{module}").read(Path(path), options)
    return replace(scene, notes=tuple(dict.fromkeys((*guesses, *scene.notes))))


def level_options(
    sector: str | None = None,
    tileset: PathLike | None = None,
    layers: Sequence[str] | None = None,
    level: str | None = None,
    walls: Sequence[str] = (),
    one_way: Sequence[str] = (),
    hurts: Sequence[str] = (),
    free: Sequence[str] = (),
    top_down: bool | None = None,
) -> LevelOptions:
    def listed(names: Sequence[str]) -> tuple[str, ...]:
        return (names,) if isinstance(names, str) else tuple(names)

    file = None if tileset is None else Path(tileset)
    named = None if layers is None else listed(layers)
    lists = listed(walls), listed(one_way), listed(hurts), listed(free)
    return LevelOptions(sector, file, named, level, *lists, top_down)


def load_scene(path: PathLike, **choices: Any) -> "Scene":
    """Read a scene file or a level. The options are those of `run`, such as `walls` and `level`."""
    return read_scene(path, level_options(**choices))
