"""The fields of LDtk's files that we use, as its JSON schema for version 1 gives them."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from visualizer.core.errors import InputError
from visualizer.core.files import read_text
from visualizer.platformer.levels.importing import Count, Whole

_Length = Annotated[int, Meta(ge=1, le=65536)]
Share = Annotated[float, Meta(ge=-1e4, le=1e4)]
T = TypeVar("T")


class LdtkField(Struct):
    name: str = field(name="__identifier")
    value: Any = field(default=None, name="__value")


class LdtkEntity(Struct, rename="camel", kw_only=True):
    name: str = field(name="__identifier")
    pivot: tuple[Share, Share] = field(default=(0, 0), name="__pivot")
    tags: list[str] = field(default_factory=list, name="__tags")
    px: tuple[Whole, Whole]
    width: Count = 0
    height: Count = 0
    field_instances: list[LdtkField] = []


class PlacedTile(Struct, gc=False):
    px: tuple[Whole, Whole]
    src: tuple[Whole, Whole] = (0, 0)
    """Negative once its tileset is deleted."""
    f: int = 0
    """Bit 0 mirrors left and right, and bit 1 top and bottom."""
    t: Whole = 0
    a: Share = 1


class LdtkLayer(Struct, rename="camel", kw_only=True):
    name: str = field(name="__identifier")
    kind: str = field(name="__type")
    columns: Count = field(name="__cWid")
    rows: Count = field(name="__cHei")
    grid: _Length = field(name="__gridSize")
    opacity: Share = field(default=1, name="__opacity")
    offset_x: Whole = field(default=0, name="__pxTotalOffsetX")
    offset_y: Whole = field(default=0, name="__pxTotalOffsetY")
    tileset_uid: int | None = field(default=None, name="__tilesetDefUid")
    tileset_path: str | None = field(default=None, name="__tilesetRelPath")
    layer_def_uid: int = -1
    visible: bool = True
    int_grid_csv: list[Count] | None = None
    grid_tiles: list[PlacedTile] = []
    auto_layer_tiles: list[PlacedTile] = []
    entity_instances: list[LdtkEntity] = []

    @property
    def tiles(self) -> list[PlacedTile]:
        return self.auto_layer_tiles + self.grid_tiles


class LdtkBackdrop(Struct, rename="camel"):
    crop_rect: tuple[float, float, float, float]
    scale: tuple[Share, Share]
    top_left_px: tuple[float, float]


class LdtkLevel(Struct, rename="camel", kw_only=True):
    identifier: str
    px_wid: Count = 0
    px_hei: Count = 0
    external_rel_path: str | None = None
    bg_rel_path: str | None = None
    backdrop: LdtkBackdrop | None = field(default=None, name="__bgPos")
    layer_instances: list[LdtkLayer] | None = None

    @property
    def layers(self) -> list[LdtkLayer]:
        """From the back."""
        return (self.layer_instances or [])[::-1]


class LdtkWorld(Struct):
    identifier: str = ""
    levels: list[LdtkLevel] = []


class Value(Struct, rename="camel"):
    value: int
    identifier: str | None = None
    group_uid: int | None = None


class ValueGroup(Struct):
    uid: int
    identifier: str | None = None


class LayerDefinition(Struct, rename="camel"):
    uid: int
    identifier: str = ""
    int_grid_values: list[Value] = []
    int_grid_values_groups: list[ValueGroup] = []
    tileset_def_uid: int | None = None


class EnumTag(Struct, rename="camel"):
    enum_value_id: str | None = None
    tile_ids: list[int] = []


class LdtkTileset(Struct, rename="camel"):
    uid: int
    tile_grid_size: _Length = 16
    enum_tags: list[EnumTag] = []


class LdtkDefinitions(Struct):
    layers: list[LayerDefinition] = []
    tilesets: list[LdtkTileset] = []


class LdtkProject(Struct):
    defs: LdtkDefinitions
    levels: list[LdtkLevel] = []
    worlds: list[LdtkWorld] = []


def read_file(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(read_text(path), type=kind)
    except msgspec.ValidationError as error:
        raise InputError(f"a field is not as LDtk writes it: {error}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"this is not valid JSON ({error}); it may be cut off") from None
