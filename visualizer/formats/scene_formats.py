"""Which format a file that opens as a scene is in."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from visualizer.core.errors import InputError
from visualizer.core.files import PathLike, is_file, read_text
from visualizer.scenes.model.parts import USES


class SceneFormat(NamedTuple):
    reader: str
    """A module with `read(path, options)`, which is imported only when it is needed."""
    options: tuple[str, ...] = ()
    """The names of those that can apply to it."""


_CHOICES = ("layers", *USES, "top_down")
SCENE = SceneFormat("scene_reader")
TRACE = SceneFormat("traces.trace")
SUPERTUX = SceneFormat("supertux.level", ("sector", "tileset"))
TILED = SceneFormat("tiled.level", _CHOICES)
LDTK_PROJECT = SceneFormat("ldtk.level", ("level", *_CHOICES))
LDTK_LEVEL = SceneFormat("ldtk.level", _CHOICES)
TEXT = SceneFormat("text.level", ("level", "tile_size", *_CHOICES))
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
