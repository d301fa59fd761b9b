"""The fields of Tiled's files that we use. Older files omit many, so nearly all have defaults."""

from __future__ import annotations

from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from visualizer.core.errors import InputError
from visualizer.platformer.levels.importing import Count, Whole

T = TypeVar("T")
_Number = Annotated[float, Meta(ge=-1e8, le=1e8)]
TileSide = Annotated[int, Meta(ge=1, le=65536)]
Gid = Annotated[int, Meta(ge=0, lt=1 << 32)]
Properties = dict[str, str]
"""By `plain` name, with values in lower case."""
SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline", "text")


def convert(raw: object, kind: type[T]) -> T:
    """Not strict, because XML holds its numbers as text."""
    try:
        return msgspec.convert(raw, kind, strict=False)
    except (msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"a field is not as Tiled writes it: {error}") from None


class Property(Struct):
    name: str = ""
    value: Any = ""
    type: str = ""
    propertytype: str = ""
    property_type: str = field(default="", name="propertyType")
    """As a project spells it."""


class Described(Struct):
    name: str = ""
    type: str = ""
    class_: str = field(default="", name="class")
    properties: list[Property] | dict[str, Any] | None = None

    @property
    def kind(self) -> str:
        """Tiled 1.9 alone calls an object's type its class."""
        return self.class_ or self.type


class TiledPoint(Struct):
    x: _Number = 0
    y: _Number = 0


class Object(Described):
    x: _Number = 0
    y: _Number = 0
    width: _Number = 0
    height: _Number = 0
    rotation: _Number = 0
    """Clockwise, about (x, y)."""
    gid: Gid = 0
    visible: bool = True
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[TiledPoint] | None = None
    polyline: list[TiledPoint] | None = None
    text: Any = None

    @property
    def shape(self) -> str:
        plain = "rectangle" if min(self.width, self.height) > 0 else "point"
        usual = "tile" if self.gid else plain
        return next((name for name in SHAPES if getattr(self, name) not in (None, False)), usual)


class Chunk(Struct):
    x: Whole = 0
    y: Whole = 0
    width: Count = 0
    height: Count = 0
    data: str | list[Gid] = ""


class LayerFields(Described):
    width: Count = 0
    height: Count = 0
    data: str | list[Gid] = ""
    chunks: list[Chunk] | None = None
    encoding: str = ""
    compression: str = ""
    offsetx: _Number = 0
    offsety: _Number = 0
    parallaxx: _Number = 1
    parallaxy: _Number = 1
    opacity: _Number = 1
    visible: bool = True
    tintcolor: str = ""
    repeatx: bool = False
    repeaty: bool = False
    image: str = ""
    transparentcolor: str = ""
    objects: list[dict[str, Any]] = []
    """Still raw, because a template fills in the fields that an object omits."""
    layers: list[LayerFields] = []


class Shapes(Struct):
    objects: list[Object] = []


class TileEntry(Described):
    id: Count = 0
    image: str = ""
    transparentcolor: str = ""
    x: Count = 0
    y: Count = 0
    width: Count = 0
    height: Count = 0
    imagewidth: Count = 0
    imageheight: Count = 0
    objectgroup: Shapes | None = None


class TilesetFields(Described):
    tilewidth: Count = 0
    tileheight: Count = 0
    spacing: Count = 0
    margin: Count = 0
    columns: Count = 0
    tilecount: Count = 0
    image: str = ""
    transparentcolor: str = ""
    objectalignment: str = ""
    tilerendersize: str = ""
    fillmode: str = ""
    tileoffset: TiledPoint = field(default_factory=TiledPoint)
    tiles: list[TileEntry] | dict[int, TileEntry] = []
    tileproperties: dict[int, dict[str, Any]] = {}
    """Where JSON kept them before Tiled 1.2."""


class TilesetLink(Struct):
    firstgid: Gid = 1
    source: str = ""


class Template(Struct):
    object: dict[str, Any]
    tileset: dict[str, Any] | None = None


class Map(Described, kw_only=True):
    tilewidth: TileSide
    tileheight: TileSide
    width: Count = 0
    height: Count = 0
    infinite: bool = False
    layers: list[LayerFields] = []
    tilesets: list[dict[str, Any]] = []
