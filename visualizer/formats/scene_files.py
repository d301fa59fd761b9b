"""Reading any file that opens as a scene."""

import importlib
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from visualizer.core.encodings import noting_guesses
from visualizer.core.errors import blame
from visualizer.core.files import PathLike
from visualizer.core.tables import Table
from visualizer.formats.scene_formats import SCENE_FORMATS, TRACE, format_of
from visualizer.scenes.model.level import LevelOptions, a_tile_size

if TYPE_CHECKING:
    from visualizer.scenes.model.scene import Scene

FIND_SUFFIX = ".find.json"
_FIND = re.compile(r"\.find[^.]*\.json$", re.IGNORECASE)


def is_scene_file(path: PathLike) -> bool:
    return Path(path).suffix.lower() in SCENE_FORMATS


def is_trace_file(path: PathLike) -> bool:
    return SCENE_FORMATS.get(Path(path).suffix.lower()) == TRACE or is_find_file(path)


def is_find_file(path: PathLike) -> bool:
    """A browser that saves one twice puts a number before its last suffix."""
    return _FIND.search(Path(path).name) is not None


def read_scene(path: PathLike, options: LevelOptions) -> "Scene":
    module = (TRACE if is_find_file(path) else format_of(path)).reader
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
    tile_size: float | Sequence[float] | None = None,
) -> LevelOptions:
    def listed(names: Sequence[str]) -> tuple[str, ...]:
        return (names,) if isinstance(names, str) else tuple(names)

    file = None if tileset is None else Path(tileset)
    named = None if layers is None else listed(layers)
    lists = listed(walls), listed(one_way), listed(hurts), listed(free)
    given = Table({"tile_size": tile_size}, ["tile_size"])
    size = None if tile_size is None else a_tile_size(given, "tile_size")
    return LevelOptions(sector, file, named, level, *lists, top_down, size)


def load_scene(path: PathLike, **choices: Any) -> "Scene":
    """Read a scene file or a level. The options are those of `run`, such as `walls` and `level`."""
    return read_scene(path, level_options(**choices))
