"""One level of an LDtk project as a scene. Its top left corner is (0, 0)."""

from collections import Counter
from pathlib import Path

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, warning
from visualizer.core.files import find_file, is_file, normalised
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import first_few
from visualizer.formats.importing import Cells, Notes, tally
from visualizer.formats.ldtk import model
from visualizer.formats.ldtk.art import level_art
from visualizer.formats.levels.level_scene import LevelFile, level_scene
from visualizer.formats.levels.meanings import plain
from visualizer.scenes.model.level import Art, LevelOptions
from visualizer.scenes.model.outlines import Outline
from visualizer.scenes.model.parts import CellLayer, Item, Parts, Sort
from visualizer.scenes.model.scene import Scene


def read(path: Path, options: LevelOptions) -> Scene:
    return level_scene(path, read_level_file(path, options.name), options)


def read_level_file(path: Path, wanted: str | None) -> LevelFile:
    notes, is_alone = Notes(), path.suffix.lower() == ".ldtkl"
    project_path = _project_of(path) if is_alone else path
    with blame(project_path if is_alone else ""):
        project = model.read_file(project_path, model.Project) if project_path else None
    if project is None:
        notes.say(
            warning("its .ldtk project is in no folder above it, so its values have no names.")
        )
    levels = _levels_of(project) if project and not is_alone else {}
    name = "" if is_alone else _level_name(wanted, list(levels))
    level = model.read_file(path, model.Level) if is_alone else _whole(levels[name], path.parent)
    if others := [other for other in levels if other != name]:
        listed = first_few(others, 12)
        notes.say(f"This is the level {name}. --level chooses among the others: {listed}.")
    definitions = project.defs if project else model.Definitions()
    with blame(f"level {level.identifier}"):
        parts = _parts(level, definitions)
    stamps = level_art(level, definitions, (project_path or path.parent).parent, notes)
    art = Art(path.absolute(), stamps, name or None) if stamps else None
    return LevelFile(parts, art, notes, tuple(levels), name)


def _project_of(level: Path) -> Path | None:
    """LDtk keeps a project's levels in a folder of the project's name, beside it."""
    folder = normalised(level).parent
    own = find_file(folder.parent, f"{folder.name}.ldtk")
    return (
        own
        if is_file(own)
        else next(iter(sorted([*folder.glob("*.ldtk"), *folder.parent.glob("*.ldtk")])), None)
    )


def _levels_of(project: model.Project) -> dict[str, model.Level]:
    """A name that two worlds share is led by its world's."""
    found = [("", level) for level in project.levels]
    found += [(world.identifier, level) for world in project.worlds for level in world.levels]
    uses = Counter(level.identifier for _, level in found)
    return {f"{world}/" * (uses[own.identifier] > 1) + own.identifier: own for world, own in found}


def _level_name(wanted: str | None, names: list[str]) -> str:
    if not names:
        raise InputError("the project has no level")
    if wanted is None or wanted in names:
        return names[0] if wanted is None else wanted
    for spelling in (wanted, wanted.rpartition("/")[2]):
        if found := [name for name in names if f"/{name.lower()}".endswith(f"/{spelling.lower()}")]:
            return found[0]
    raise InputError(f"there is no level '{wanted}'. The project has: {', '.join(names[:40])}")


def _whole(level: model.Level, folder: Path) -> model.Level:
    if level.layer_instances is not None or not level.external_rel_path:
        return level
    path = find_file(folder, level.external_rel_path)
    with blame(path):
        return model.read_file(path, model.Level)


def _parts(level: model.Level, definitions: model.Definitions) -> Parts:
    layers, grids, items = (level.layer_instances or [])[::-1], [], []
    cells = sum(layer.columns * layer.rows for layer in layers if layer.kind != "Entities")
    limits.check_cells(cells, limits.LEVEL_CELLS)
    for layer in layers:
        offset = Vec(layer.offset_x, layer.offset_y)
        items += [_item(entity, layer.name, offset) for entity in layer.entity_instances]
        with blame(f"layer '{layer.name}'"):
            if layer.kind != "Entities":
                read_cells = _int_grid if layer.kind == "IntGrid" else _tiles
                size = Vec(layer.grid, layer.grid)
                grids.append(CellLayer(layer.name, *read_cells(layer, definitions), size, offset))
    side = min((layer.grid for layer in layers if layer.kind == "IntGrid"), default=16)
    extent = Box(0, 0, level.px_wid, level.px_hei) if level.px_wid and level.px_hei else None
    return Parts(tuple(layer.name for layer in layers), grids, items, Vec(side, side), extent)


def _int_grid(layer: model.Layer, definitions: model.Definitions) -> tuple[Cells, dict[int, Sort]]:
    if layer.int_grid_csv is None:
        raise InputError("it has no intGridCsv; save the project again in LDtk 1.0 or later")
    if (given := len(layer.int_grid_csv)) != (needed := layer.columns * layer.rows):
        raise InputError(
            f"it has {given:,} values, but {layer.columns} by {layer.rows} needs {needed:,}"
        )
    cells = np.array(layer.int_grid_csv, np.uint32).reshape(layer.rows, layer.columns)
    own = (each for each in definitions.layers if each.uid == layer.layer_def_uid)
    names = {value.value: value.identifier or "" for each in own for value in each.int_grid_values}
    return cells, {v: Sort(layer.name, "cell", names.get(v, ""), id=v) for v in tally(cells)}


def _tiles(layer: model.Layer, definitions: model.Definitions) -> tuple[Cells, dict[int, Sort]]:
    """A tile's enum tags are its classes. It has no id, so `id:` means IntGrid values alone."""
    cells = np.zeros((layer.rows, layer.columns), np.uint32)
    for tile in (*layer.auto_layer_tiles, *layer.grid_tiles):
        column, row = tile.px[0] // layer.grid, tile.px[1] // layer.grid
        if 0 <= column < layer.columns and 0 <= row < layer.rows:
            cells[row, column] = tile.t + 1
    tags = [
        tag
        for each in definitions.tilesets
        if each.uid == layer.tileset_uid
        for tag in each.enum_tags
    ]
    return cells, {
        cell: Sort(
            layer.name,
            "tile",
            classes=tuple(t.enum_value_id for t in tags if cell - 1 in t.tile_ids),
        )
        for cell in tally(cells)
    }


def _item(entity: model.Entity, layer: str, offset: Vec) -> Item:
    size = Vec(entity.width, entity.height)
    box = Box(
        *Vec(*entity.px) + offset - Vec(size.x * entity.pivot[0], size.y * entity.pivot[1]), *size
    )
    properties = {
        plain(each.name): str(each.value).strip().lower()
        for each in entity.field_instances
        if isinstance(each.value, str | int | float)
    }
    outlines = (Outline(box.corners),) if min(size) > 0 else ()
    sort = Sort(
        layer, "entity", entity.name, (entity.name, *entity.tags), properties, outlines=outlines
    )
    return Item(sort, box)
