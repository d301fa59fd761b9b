"""From a global tile id to the tile's properties, shapes and image."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from PIL import Image

from visualizer.core.errors import blame
from visualizer.core.files import find_file
from visualizer.core.geometry import Box, Vec
from visualizer.platformer.levels.importing import Images
from visualizer.platformer.levels.tiled import model
from visualizer.platformer.levels.tiled.documents import Raw, read_document

ID_BITS = (1 << 28) - 1
_BUILT_IN = (":/", "qrc:")
# In the order in which they apply.
_FLIPS = {
    1 << 29: Image.Transpose.TRANSPOSE,
    1 << 31: Image.Transpose.FLIP_LEFT_RIGHT,
    1 << 30: Image.Transpose.FLIP_TOP_BOTTOM,
}


@dataclass(frozen=True, eq=False)
class Tileset:
    fields: model.TilesetFields
    folder: Path
    images: Images
    is_built_in: bool = False
    """Tiled's own, whose tiles are instructions for automapping and no part of a level."""

    @staticmethod
    def read(raw: Raw, folder: Path, images: Images) -> "Tileset":
        link, path = model.convert(raw, model.TilesetLink), None
        if link.source.startswith(_BUILT_IN):
            return Tileset(model.TilesetFields(), folder, images, is_built_in=True)
        if link.source:
            path = find_file(folder, link.source)
        with blame(f"tileset {path or raw.get('name', '')}"):
            fields = model.convert(read_document(path) if path else raw, model.TilesetFields)
        return Tileset(fields, path.parent if path else folder, images)

    @cached_property
    def entries(self) -> dict[int, model.TileEntry]:
        tiles = self.fields.tiles
        entries = tiles if isinstance(tiles, dict) else {entry.id: entry for entry in tiles}
        for local_id, properties in self.fields.tileproperties.items():
            entries.setdefault(local_id, model.TileEntry()).properties = properties
        return entries

    def holds(self, local_id: int) -> bool:
        """A collection of images may have gaps in its ids, and an old file gives no count."""
        return local_id in self.entries or local_id < (self.fields.tilecount or ID_BITS)

    def image_of(self, local_id: int) -> Image.Image | None:
        fields, entry = self.fields, self.entries.get(local_id)
        owner = entry if entry and entry.image else fields
        sheet = owner.image and self.images.get(self.folder, owner.image, owner.transparentcolor)
        if not sheet:
            return None
        if isinstance(owner, model.TileEntry):
            left, top = owner.x, owner.y
            width, height = owner.width or sheet.width, owner.height or sheet.height
        else:
            width, height, gap = fields.tilewidth, fields.tileheight, fields.spacing
            columns = fields.columns or (sheet.width - fields.margin + gap) // max(width + gap, 1)
            row, column = divmod(local_id, max(columns, 1))
            left, top = fields.margin + column * (width + gap), fields.margin + row * (height + gap)
        right, bottom = min(left + width, sheet.width), min(top + height, sheet.height)
        return sheet.crop((left, top, right, bottom)) if left < right and top < bottom else None


@dataclass(frozen=True, eq=False)
class MapTile:
    """A tile with the flips that a map gives it."""

    tileset: Tileset
    local_id: int
    flips: tuple[Image.Transpose, ...]

    @cached_property
    def entry(self) -> model.TileEntry:
        return self.tileset.entries.get(self.local_id) or model.TileEntry()

    @property
    def shapes(self) -> list[model.Object]:
        objects = self.entry.objectgroup.objects if self.entry.objectgroup else []
        return [shape for shape in objects if shape.shape not in ("point", "text", "tile")]

    @cached_property
    def image(self) -> Image.Image | None:
        image = self.tileset.image_of(self.local_id)
        for flip in self.flips:
            image = image and image.transpose(flip)
        return image

    @cached_property
    def unflipped_size(self) -> Vec:
        fields, entry = self.tileset.fields, self.entry
        declared = Vec(entry.width or entry.imagewidth, entry.height or entry.imageheight)
        if entry.image and all(declared):
            return declared
        if entry.image and self.image:
            return self._swapped(Vec(*self.image.size))
        return Vec(fields.tilewidth or 1, fields.tileheight or 1)

    def flipped(self, share: Vec) -> Vec:
        """A point in shares of the tile's size."""
        across, down = self._swapped(share)
        return Vec(
            1 - across if Image.Transpose.FLIP_LEFT_RIGHT in self.flips else across,
            1 - down if Image.Transpose.FLIP_TOP_BOTTOM in self.flips else down,
        )

    def share_of(self, point: Vec) -> Vec:
        """Where a point of the unflipped tile ends up, in shares of the tile's size."""
        width, height = self.unflipped_size
        return self.flipped(Vec(point.x / width, point.y / height))

    def drawn_in(self, frame: Box) -> Box:
        """Where Tiled draws it, given the box that it would fill with no offset and no flip."""
        fields, own = self.tileset.fields, self.unflipped_size
        scale = Vec(frame.width / own.x, frame.height / own.y)
        if fields.fillmode == "preserve-aspect-fit":
            scale = Vec(min(scale), min(scale))
        size = self._swapped(Vec(own.x * scale.x, own.y * scale.y))
        # A diagonal flip turns the frame too, and keeps its bottom left corner.
        turned = self._swapped(frame.size)
        centre = Vec(frame.left + turned.x / 2, frame.bottom - turned.y / 2)
        shift = Vec(fields.tileoffset.x * scale.x, fields.tileoffset.y * scale.y)
        return Box(*centre + shift - size * 0.5, *size)

    def _swapped(self, vector: Vec) -> Vec:
        return Vec(vector.y, vector.x) if Image.Transpose.TRANSPOSE in self.flips else vector


class Tilesets:
    """Each is read when a tile of it is first wanted, so one that is not used may be missing."""

    def __init__(self, raws: list[Raw], folder: Path, images: Images) -> None:
        self._raws = {model.convert(raw, model.TilesetLink).firstgid: raw for raw in raws[::-1]}
        self._read = cache(lambda first: Tileset.read(self._raws[first], folder, images))
        self.tile = cache(self._tile)

    def _tile(self, gid: int) -> MapTile | None:
        """None for an id that no tileset holds."""
        tile_id, flips = gid & ID_BITS, tuple(flip for bit, flip in _FLIPS.items() if gid & bit)
        first = max((first for first in self._raws if first <= tile_id), default=None)
        if not tile_id or first is None or not self._read(first).holds(tile_id - first):
            return None
        return MapTile(self._read(first), tile_id - first, flips)
