"""A map with its groups flattened, its tiles decoded and its templates filled in."""

import base64
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import find_file
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.levels.importing import Cells, Images, check_tile_count, id_counts
from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.levels.tiled import model
from visualizer.platformer.levels.tiled.documents import Classes, Raw, read_document
from visualizer.platformer.levels.tiled.model import Chunk, LayerFields
from visualizer.platformer.levels.tiled.tilesets import MapTile, Tilesets
from visualizer.platformer.scenes.art import turned

_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
_KINDS = ("tilelayer", "objectgroup", "imagelayer", "group")
_ALTERNATIVES = (model.SHAPES, ("type", "class"))


def chunks_of(layer: LayerFields, is_infinite: bool) -> list[Chunk]:
    is_empty = isinstance(layer.data, str) and not layer.data.strip()
    if layer.chunks is not None or (is_infinite and is_empty):
        return layer.chunks or []
    return [Chunk(0, 0, layer.width, layer.height, layer.data)]


def extent_of(chunks: list[Chunk]) -> Box:
    """In cells."""
    boxes = [Box(chunk.x, chunk.y, chunk.width, chunk.height) for chunk in chunks]
    extent = Box.covering(boxes) if boxes else Box(0, 0, 0, 0)
    limits.check_cells(int(max(extent.width, 1) * extent.height))
    return extent


def cells_of(layer: LayerFields, chunks: list[Chunk], extent: Box) -> Cells:
    left, top, width, height = map(int, extent)
    cells = np.zeros((height, width), np.uint32)
    for chunk in chunks:
        if not layer.encoding and isinstance(chunk.data, str) and not chunk.data.strip():
            continue
        ids = _decode(chunk.data, layer, chunk.width * chunk.height)
        check_tile_count(ids.size, "tiles", chunk.width, chunk.height)
        place = cells[chunk.y - top :, chunk.x - left :][: chunk.height, : chunk.width]
        place[:] = ids.reshape(place.shape)
    return cells


def _decode(data: str | list[int], layer: LayerFields, wanted: int) -> Cells:
    if isinstance(data, list):
        return np.array(data, np.uint32)
    if layer.encoding not in ("", "csv", "base64"):
        raise InputError(f"the encoding '{layer.encoding}' is not csv or base64")
    try:
        if layer.encoding != "base64":
            return np.array(list(map(int, data.replace(",", " ").split())), np.uint32)
        packed = base64.b64decode(data)
    except (ValueError, OverflowError):
        raise InputError(f"its tiles are not valid {layer.encoding or 'csv'}") from None
    raw = _inflate(packed, layer.compression, 4 * wanted)
    if len(raw) % 4:
        raise InputError("its tiles are cut off")
    return np.frombuffer(raw, "<u4")


def _inflate(packed: bytes, compression: str, size: int) -> bytes:
    """Stops just past the size that the layer declares."""
    if not compression:
        return packed
    if compression not in ("zlib", "gzip", "zstd"):
        raise InputError(f"the compression '{compression}' is not zlib, gzip or zstd")
    import zstandard  # Here, because few maps need it.

    try:
        if compression == "zstd":
            raw = zstandard.ZstdDecompressor().stream_reader(io.BytesIO(packed)).read(size + 1)
        else:
            raw = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, size + 1)
    except (zlib.error, zstandard.ZstdError) as error:
        raise InputError(f"its {compression} data is damaged ({error})") from None
    if len(raw) > size:
        raise InputError(f"it inflates past the limit that its size sets, {size // 4:,} tiles")
    return raw


class MapObject(NamedTuple):
    """An object at its place in the world."""

    fields: model.Object
    tile: MapTile | None
    properties: model.Properties
    box: Box
    """Before it is turned about its top left corner."""

    @property
    def kind(self) -> str:
        return self.fields.kind or (self.tile.entry.kind if self.tile else "")

    @property
    def degrees(self) -> float:
        return -self.fields.rotation


@dataclass(eq=False)
class MapLayer:
    name: str
    """With those of its groups, as in `level/ground`."""
    fields: model.LayerFields
    offset: Vec = ZERO
    opacity: float = 1
    """Zero when it is hidden."""
    properties: model.Properties = field(default_factory=dict)
    cells: Cells = field(default_factory=lambda: np.zeros((0, 0), np.uint32))
    things: list[MapObject] = field(default_factory=list)

    @cached_property
    def gids(self) -> list[int]:
        """Those that its cells use."""
        return list(id_counts(self.cells))


class TiledMap:
    def __init__(self, path: Path) -> None:
        self.path, self.notes = path, Notes()
        raw = read_document(path)
        if (kind := raw.get("type", "map")) in ("tileset", "template", "world"):
            raise InputError(f"this is a Tiled {kind}, not a map")
        if kind != "map" or "tilewidth" not in raw:
            raise InputError("this is not a Tiled map")
        if (orientation := raw.get("orientation", "orthogonal")) != "orthogonal":
            raise InputError(f"this map is {orientation}; only orthogonal maps can be opened")
        self._fields = fields = model.convert(raw, model.Map)
        self.tile_size = Vec(fields.tilewidth, fields.tileheight)
        size = Vec(fields.width * fields.tilewidth, fields.height * fields.tileheight)
        is_known = min(size) > 0 and not fields.infinite
        self.extent = Box(0, 0, *limits.vector("the map's size", size)) if is_known else None
        self.classes = Classes(path, self.notes)
        self.images = Images(self.notes)
        self.tilesets = Tilesets(fields.tilesets, path.parent, self.images)
        self._template = cache(self._read_template)
        self._cells = 0
        self.layers = list(self._flatten(fields.layers, MapLayer("", model.LayerFields()), 1))

    def cell_place(self, tile: MapTile) -> Box:
        """Relative to its cell. A larger tile reaches up and to the right."""
        is_stretched = tile.tileset.fields.tilerendersize == "grid"
        size = self.tile_size if is_stretched else tile.unflipped_size
        return tile.drawn_in(Box(0, self.tile_size.y - size.y, *size))

    def _flatten(
        self, layers: list[model.LayerFields], group: MapLayer, depth: int
    ) -> Iterator[MapLayer]:
        if depth > limits.NESTING:
            raise InputError(f"groups are nested deeper than the limit of {limits.NESTING}")
        for fields in layers:
            layer = MapLayer(
                "/".join(filter(None, (group.name, fields.name or "unnamed"))),
                fields,
                group.offset + Vec(fields.offsetx, fields.offsety),
                group.opacity * fields.opacity * fields.visible,
                group.properties
                | self.classes.defaults_of(fields.class_)
                | self.classes.own_properties(fields),
            )
            with blame(f"layer '{layer.name}'"):
                self._fill(layer)
            if fields.type == "group":
                yield from self._flatten(fields.layers, layer, depth + 1)
            else:
                yield layer

    def _fill(self, layer: MapLayer) -> None:
        fields = layer.fields
        if fields.type not in _KINDS:
            raise InputError(f"its type '{fields.type}' is none of {', '.join(_KINDS)}")
        if fields.type == "tilelayer":
            chunks = chunks_of(fields, self._fields.infinite)
            extent = extent_of(chunks)
            in_chunks = sum(chunk.width * chunk.height for chunk in chunks)
            self._cells += int(max(extent.width * extent.height, in_chunks))
            limits.check_cells(self._cells, limits.LEVEL_CELLS)
            layer.cells = cells_of(fields, chunks, extent)
            layer.offset += Vec(extent.left * self.tile_size.x, extent.top * self.tile_size.y)
        layer.things = [self._thing(raw, layer.offset) for raw in fields.objects]

    def _thing(self, raw: Raw, offset: Vec) -> MapObject:
        base, tilesets = self._template(str(raw["template"])) if "template" in raw else ({}, None)
        fields = model.convert(_filled_in(raw, base), model.Object)
        tile = (tilesets if tilesets and "gid" not in raw else self.tilesets).tile(fields.gid)
        properties = self.classes.defaults_of(fields.kind or (tile.entry.kind if tile else ""))
        for owner in (*([tile.entry] if tile else []), model.convert(base, model.Object), fields):
            properties |= self.classes.own_properties(owner)
        size, anchor = Vec(fields.width, fields.height), ZERO
        if tile:
            size = size if min(size) > 0 else tile.unflipped_size
            anchor = _anchor(tile, size)
        corner = offset + Vec(fields.x, fields.y) - turned(anchor, -fields.rotation)
        local = tile.drawn_in(Box(0, 0, *size)) if tile else Box(0, 0, *size)
        box = Box(*corner + turned(local.origin, -fields.rotation), *local.size)
        return MapObject(fields, tile, properties, box)

    def _read_template(self, reference: str) -> tuple[Raw, Tilesets]:
        path = find_file(self.path.parent, reference)
        with blame(f"template {path}"):
            template = model.convert(read_document(path), model.Template)
            links = [template.tileset] if template.tileset else []
            return template.object, Tilesets(links, path.parent, self.images)


def _filled_in(instance: Raw, template: Raw) -> Raw:
    """An instance's own shape or class takes the place of the template's, under any key."""
    own = {key: value for key, value in instance.items() if value not in ("", None)}
    replaced = [keys for keys in _ALTERNATIVES if any(own.get(key) for key in keys)]
    return {k: v for k, v in template.items() if not any(k in keys for keys in replaced)} | own


def _anchor(tile: MapTile, size: Vec) -> Vec:
    """The point of a tile object that its x and y give."""
    fields = tile.tileset.fields
    word = "bottomleft" if fields.objectalignment in ("", "unspecified") else fields.objectalignment
    across = 0.5 + ("right" in word) / 2 - ("left" in word) / 2
    down = 0.5 + ("bottom" in word) / 2 - ("top" in word) / 2
    return Vec(across * size.x, down * size.y)
