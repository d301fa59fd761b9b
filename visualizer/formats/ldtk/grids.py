"""The IntGrid values and tiles of an LDtk level, and those of its whole project."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.formats.importing import Cells, tally
from visualizer.formats.ldtk import model
from visualizer.scenes.model.parts import GAPLESS_FROM, CellLayer, LevelProject, PartType

_Sorts = dict[int, tuple[PartType, ...]]


def grid_of(layer: model.LdtkLayer, definitions: model.LdtkDefinitions) -> CellLayer:
    cells, sorts = (_int_grid if layer.kind == "IntGrid" else _tiles)(layer, definitions)
    offset = Vec(layer.offset_x, layer.offset_y)
    return CellLayer(layer.name, cells, sorts, Vec(layer.grid, layer.grid), offset)


def _int_grid(layer: model.LdtkLayer, definitions: model.LdtkDefinitions) -> tuple[Cells, _Sorts]:
    if layer.int_grid_csv is None:
        raise InputError("it has no intGridCsv; save the project again in LDtk 1.0 or later")
    if (given := len(layer.int_grid_csv)) != (needed := layer.columns * layer.rows):
        raise InputError(
            f"it has {given:,} values, but {layer.columns} by {layer.rows} needs {needed:,}"
        )
    cells = np.array(layer.int_grid_csv, np.uint32).reshape(layer.rows, layer.columns)
    sorts = _values(layer.name, layer.layer_def_uid, tally(cells), definitions)
    return cells, {value: (sort,) for value, sort in sorts.items()}


def _values(
    layer: str, uid: int, values: Iterable[int], definitions: model.LdtkDefinitions
) -> dict[int, PartType]:
    """A value's group is its class."""
    own = next((each for each in definitions.layers if each.uid == uid), model.LayerDefinition(uid))
    groups = {
        group.uid: (group.identifier,) for group in own.int_grid_values_groups if group.identifier
    }
    named = {
        each.value: (each.identifier or "", groups.get(each.group_uid or 0, ()))
        for each in own.int_grid_values
    }
    return {
        value: PartType(layer, "cell", *named.get(value, ("", ())), id=value) for value in values
    }


def _tags(uid: int | None, definitions: model.LdtkDefinitions) -> dict[int, tuple[str, ...]]:
    tags = defaultdict[int, tuple[str, ...]](tuple)
    for tileset in definitions.tilesets:
        for tag in tileset.enum_tags if tileset.uid == uid else ():
            for tile in tag.tile_ids:
                tags[tile] += (tag.enum_value_id,) if tag.enum_value_id else ()
    return dict(tags)


def _tiles(layer: model.LdtkLayer, definitions: model.LdtkDefinitions) -> tuple[Cells, _Sorts]:
    """A tile's enum tags are its classes. It has no id, so `id:` means IntGrid values alone."""
    tags = _tags(layer.tileset_uid, definitions)
    sort_with = cache(lambda classes: PartType(layer.name, "tile", classes=classes))
    stacks: dict[tuple[int, int], tuple[PartType, ...]] = {}
    for tile in (*layer.auto_layer_tiles, *layer.grid_tiles):
        column, row = tile.px[0] // layer.grid, tile.px[1] // layer.grid
        if 0 <= column < layer.columns and 0 <= row < layer.rows:
            sort, beneath = sort_with(tags.get(tile.t, ())), stacks.get((row, column), ())
            stacks[row, column] = beneath if sort in beneath else (sort, *beneath)
    numbers = {stack: n for n, stack in enumerate(dict.fromkeys(stacks.values()), 1)}
    cells = np.zeros((layer.rows, layer.columns), np.uint32)
    for place, stack in stacks.items():
        cells[place] = numbers[stack]
    return cells, {number: stack for stack, number in numbers.items()}


def project_of(
    levels: Sequence[model.LdtkLevel], definitions: model.LdtkDefinitions
) -> LevelProject:
    """Levels in files of their own are not read: all that is defined counts as used in them."""
    if not levels or any(level.layer_instances is None for level in levels):
        return LevelProject(
            [sort for own in definitions.layers[::-1] for sort in _defined(own, definitions)]
        )
    by_name = defaultdict[str, list[model.LdtkLayer]](list)
    for level in levels:
        for layer in (level.layer_instances or [])[::-1]:
            by_name[layer.name].append(layer)
    sorts, gapless = list[PartType](), set[str]()
    for name, layers in by_name.items():
        own, filled = _used(layers, definitions)
        sorts += own
        gapless |= {name} if filled >= GAPLESS_FROM else set()
    return LevelProject(sorts, gapless)


def _used(
    layers: list[model.LdtkLayer], definitions: model.LdtkDefinitions
) -> tuple[list[PartType], float]:
    """What one layer holds in all the levels, and the share of its cells that are filled."""
    values, tagged, filled, cells = set[int](), set[tuple[str, ...]](), 0, 0
    for layer in layers:
        if layer.kind == "IntGrid":
            numbers = layer.int_grid_csv or []
            values.update(numbers)
            amount = len(numbers) - numbers.count(0)
        else:
            tiles = (*layer.auto_layer_tiles, *layer.grid_tiles)
            tags = _tags(layer.tileset_uid, definitions)
            tagged.update(tags.get(tile.t, ()) for tile in tiles)
            amount = len({tile.px for tile in tiles})
        filled, cells = filled + amount, cells + layer.columns * layer.rows * bool(amount)
    name, uid = layers[0].name, layers[0].layer_def_uid
    sorts = list(_values(name, uid, sorted(values - {0}), definitions).values())
    sorts += [PartType(name, "tile", classes=classes) for classes in sorted(tagged)]
    return sorts, filled / max(cells, 1)


def _defined(layer: model.LayerDefinition, definitions: model.LdtkDefinitions) -> list[PartType]:
    if values := [each.value for each in layer.int_grid_values]:
        return list(_values(layer.identifier, layer.uid, values, definitions).values())
    tagged = set(_tags(layer.tileset_def_uid, definitions).values())
    return [PartType(layer.identifier, "tile", classes=classes) for classes in sorted(tagged)]
