"""Which format a file is in, and reading any that opens as a scene."""

import importlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, is_file, noting_guesses, read_text
from visualizer.core.samples import located
from visualizer.core.settings import read_one
from visualizer.platformer.scenes.level import USES, LevelOptions, a_tile_size

if TYPE_CHECKING:
    from visualizer.platformer.scenes.scene import Scene

FIND_SUFFIX = ".find.json"
_FIND_READER = "hunts.game.find_file"
_FIND = re.compile(r"\.find[^.]*\.json$", re.IGNORECASE)


class SceneFormat(NamedTuple):
    reader: str
    """A module with `read(path, options)`, which is imported only when it is needed."""
    options: tuple[str, ...] = ()
    """The names of those that can apply to it."""


_CHOICES = ("layers", *USES, "top_down")
SCENE = SceneFormat("scene_reader")
TRACE = SceneFormat("traces.reader")
SUPERTUX = SceneFormat("levels.supertux.level", ("sector", "tileset"))
TILED = SceneFormat("levels.tiled.level", _CHOICES)
LDTK_PROJECT = SceneFormat("levels.ldtk.level", ("level", *_CHOICES))
LDTK_LEVEL = SceneFormat("levels.ldtk.level", _CHOICES)
TEXT = SceneFormat("levels.text.level", ("level", "tile_size", *_CHOICES))
SCENE_FORMATS = {
    ".toml": SCENE,
    ".stl": SUPERTUX,
    **dict.fromkeys((".tmx", ".tmj", ".json"), TILED),
    ".ldtk": LDTK_PROJECT,
    ".ldtkl": LDTK_LEVEL,
    **dict.fromkeys((".csv", ".tsv", ".txt", ".map", ".lvl", ".level", ".dat"), TEXT),
    **dict.fromkeys((".py", ".lua", ".js"), TEXT),
    **dict.fromkeys((".jsonl", ".ndjson"), TRACE),
}
_VERSION = re.compile(r"""^[ \t]*["']?version["']?[ \t]*=""", re.IGNORECASE | re.MULTILINE)


def format_of(path: PathLike) -> SceneFormat:
    """By its suffix, or by its text where formats share one. Its reader reports a bad file."""
    suffix = Path(path).suffix.lower()
    usual = SCENE_FORMATS.get(suffix, SCENE)
    if (suffix == ".json" or usual == TEXT) and is_file(Path(path)):
        with suppress(InputError, msgspec.DecodeError, RecursionError):
            text = read_text(path)
            if suffix == ".json":
                return _json_format(text)
            return SCENE if "=" in text and _VERSION.search(text) else TEXT
    return usual


def _json_format(text: str) -> SceneFormat:
    if text.lstrip().startswith("["):
        return TEXT
    keys = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    if "defs" in keys:
        return LDTK_PROJECT
    return LDTK_LEVEL if "layerInstances" in keys else TILED


def is_scene_file(path: PathLike) -> bool:
    return Path(path).suffix.lower() in SCENE_FORMATS


def is_trace_file(path: PathLike) -> bool:
    return SCENE_FORMATS.get(Path(path).suffix.lower()) == TRACE or is_find_file(path)


def is_find_file(path: PathLike) -> bool:
    """A browser that saves one twice puts a number before its last suffix."""
    return _FIND.search(Path(path).name) is not None


def read_scene(path: PathLike, options: LevelOptions) -> "Scene":
    module = _FIND_READER if is_find_file(path) else f"platformer.{format_of(path).reader}"
    with blame(path), noting_guesses() as guesses:
        scene: Scene = importlib.import_module(f"visualizer.{module}").read(Path(path), options)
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
    size = None if tile_size is None else read_one(a_tile_size, "tile_size", tile_size)
    return LevelOptions(sector, file, named, level, *lists, top_down, size)


def load_scene(path: PathLike, **choices: Any) -> "Scene":
    """Read a scene file or a level. The options are those of `run`, such as `walls` and `level`."""
    return read_scene(located(path), level_options(**choices))
