"""Reading a trace's scenery, terrain and inset, from its heading or from a later line."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from visualizer.core.errors import InputError, warning
from visualizer.core.geometry import Box, Vec
from visualizer.core.samples import referred_to
from visualizer.formats.mask_files import masked
from visualizer.formats.open_options import OpenOptions
from visualizer.formats.scene_files import is_scene_file, is_trace_file, read_scene
from visualizer.masks.decode import read_picture
from visualizer.runs.logged.lines import Four, Number, is_number, upright
from visualizer.runs.logged.scenery import Scenery
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.terrain import Terrain

KEYS = ("scenery", "terrain", "inset")
_Polygon = Annotated[list[tuple[Number, Number]], Meta(min_length=3, max_length=2000)]


class SceneryReader:
    def __init__(self, folder: Path, options: OpenOptions) -> None:
        self._folder, self._options = folder, options
        self._last: dict[str, Any] = {}
        self.notes: list[str] = []
        self.lost: set[str] = set()
        """The solids that could not be read."""

    def changed(self, scenery: Scenery, given: Mapping[str, Any]) -> Scenery:
        """A game may use one of these keys for something of its own, such as `"terrain": "ice"`."""
        fresh = {
            key: given[key] for key in KEYS if key in given and given[key] != self._last.get(key)
        }
        self._last |= fresh
        if isinstance(listed := fresh.get("scenery"), dict | list):
            scenery = self._with_shapes(scenery, listed)
        if isinstance(file := fresh.get("terrain"), str) and Path(file).suffix[1:2].isalpha():
            scenery = replace(scenery, terrain=self._terrain(file))
        if is_number(inset := fresh.get("inset", "")) and inset >= 0:
            scenery = replace(scenery, inset=Vec(inset, inset))
        return scenery

    def _with_shapes(self, scenery: Scenery, listed: dict[str, Any] | list[Any]) -> Scenery:
        boxes, polygons = dict[str, Box](), dict[str, tuple[Vec, ...]]()
        numbered = ((f"scenery {serial}", shape) for serial, shape in enumerate(listed, 1))
        for name, shape in listed.items() if isinstance(listed, dict) else numbered:
            try:
                if isinstance(shape, list) and shape and isinstance(shape[0], list):
                    points = msgspec.convert(shape, _Polygon, strict=False)
                    polygons[name] = tuple(Vec(*point) for point in points)
                elif shape:
                    boxes[name] = upright(msgspec.convert(shape, Four, strict=False))
            except msgspec.ValidationError as error:
                self._lose(name, f"the scenery's {name} is left out: {error}.")
        return replace(scenery, boxes=boxes, polygons=polygons)

    def _terrain(self, reference: str) -> Scene | None:
        options = self._options
        try:
            path = referred_to(reference, self._folder).absolute()
            if is_trace_file(path):
                raise InputError("it is a trace, not an image or a level")
            if is_scene_file(path):
                return self._standing_in(read_scene(path, options.level))
            picture, _, mask = masked(read_picture(path), options)
        except InputError as error:
            self._lose(reference, f"the terrain is left out. {error.brief}.")
            return None
        self.notes += [*mask.notes, *([warning(doubt)] if (doubt := mask.warning()) else [])]
        return Scene(terrains=(Terrain(path, picture, mask, options.invert),))

    def _standing_in(self, level: Scene) -> Scene:
        """Only the game knows where the level's moving solids are."""
        self.notes += level.notes
        bodies = (
            b for b in level.bodies if b.group == "static" and not (b.route or any(b.velocity))
        )
        tilemaps = (t for t in level.tilemaps if not (t.route or any(t.velocity)))
        return replace(level, bodies=tuple(bodies), tilemaps=tuple(tilemaps))

    def _lose(self, name: str, words: str) -> None:
        if name not in self.lost:
            self.lost.add(name)
            self.notes.append(warning(words))
