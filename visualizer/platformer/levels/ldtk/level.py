"""One level of an LDtk project as a scene, with its art. Its top left corner is (0, 0)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, warning
from visualizer.core.files import find_file, is_file, normalised
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.core.text import first_few
from visualizer.platformer.files import LDTK_LEVEL, LDTK_PROJECT, format_of
from visualizer.platformer.levels.importing import Cells, Images, Notes, id_counts
from visualizer.platformer.levels.ldtk import model
from visualizer.platformer.levels.level_scene import LevelFile, level_scene
from visualizer.platformer.levels.meanings import plain
from visualizer.platformer.scenes.ground import Outline
from visualizer.platformer.scenes.level import (
    GAPLESS_FROM,
    Art,
    CellLayer,
    Item,
    LevelOptions,
    LevelProject,
    Parts,
    PartType,
    Stamp,
)
from visualizer.platformer.scenes.scene import Scene

_Sorts = dict[int, tuple[PartType, ...]]
_FLIPS = {1: Image.Transpose.FLIP_LEFT_RIGHT, 2: Image.Transpose.FLIP_TOP_BOTTOM}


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
    sorts = _values(layer.name, layer.layer_def_uid, id_counts(cells), definitions)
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


def level_art(
    level: model.LdtkLevel, definitions: model.LdtkDefinitions, folder: Path, notes: Notes
) -> tuple[Stamp, ...]:
    images, stamps = Images(notes), []
    if (
        level.bg_rel_path
        and level.backdrop
        and (image := images.get(folder, level.bg_rel_path, ""))
    ):
        crop, (across, down) = Box(*level.backdrop.crop_rect), level.backdrop.scale
        if (
            (seen := crop.overlap(Box(0, 0, *image.size)))
            and min(seen.size) >= 1
            and min(across, down) > 0
        ):
            corner = limits.vector("the background's place", level.backdrop.top_left_px)
            part = image.crop((*seen.origin.pixel, *seen.end.pixel))
            stamps.append(Stamp(part, Box(*corner, part.width * across, part.height * down)))
    shown = [
        layer
        for layer in (level.layer_instances or [])[::-1]
        if layer.visible and layer.tileset_path
    ]
    sheets = [
        (layer, sheet)
        for layer in shown
        if (sheet := images.get(folder, layer.tileset_path or "", ""))
    ]
    if level.px_wid * level.px_hei > limits.ART_PIXELS:
        notes.say(warning(f"the art is not drawn, as it is over {limits.ART_PIXELS:,} pixels."))
    elif sheets and level.px_wid and level.px_hei:
        canvas = Image.new("RGBA", (level.px_wid, level.px_hei))
        sides = {tileset.uid: tileset.tile_grid_size for tileset in definitions.tilesets}
        for layer, sheet in sheets:
            _paste(
                canvas,
                layer,
                sheet,
                min(sides.get(layer.tileset_uid or -1, layer.grid), *sheet.size),
            )
        stamps.append(Stamp(canvas, Box(0, 0, *canvas.size)))
    return tuple(stamps)


def _paste(canvas: Image.Image, layer: model.LdtkLayer, sheet: Image.Image, side: int) -> None:
    @cache
    def sprite(left: int, top: int, flips: int, opacity: float) -> Image.Image:
        image = sheet.crop((left, top, left + side, top + side))
        for bit, flip in _FLIPS.items():
            image = image.transpose(flip) if flips & bit else image
        image.putalpha(image.getchannel("A").point([round(a * opacity) for a in range(256)]))
        return image

    for tile in (*layer.auto_layer_tiles, *layer.grid_tiles):
        place = tile.px[0] + layer.offset_x, tile.px[1] + layer.offset_y
        is_seen = -side < place[0] < canvas.width and -side < place[1] < canvas.height
        if is_seen and min(tile.src) >= 0:
            canvas.alpha_composite(
                sprite(*tile.src, tile.f & 3, clamp(tile.a * layer.opacity, 0, 1)), place
            )


def read(path: Path, options: LevelOptions) -> Scene:
    return level_scene(path, read_level_file(path, options.name), options)


def read_level_file(path: Path, wanted: str | None) -> LevelFile:
    notes, is_alone = Notes(), format_of(path) == LDTK_LEVEL
    project_path = _project_file(path) if is_alone else path
    with blame(project_path if is_alone else ""):
        project = model.read_file(project_path, model.LdtkProject) if project_path else None
    if project is None:
        notes.say(
            warning("its .ldtk project is in no folder above it, so its values have no names.")
        )
    levels = _levels_of(project) if project and not is_alone else {}
    name = "" if is_alone else _level_name(wanted, list(levels))
    level = (
        model.read_file(path, model.LdtkLevel) if is_alone else _whole(levels[name], path.parent)
    )
    if others := [other for other in levels if other != name]:
        listed = first_few(others, 12)
        notes.say(f"This is the level {name}. --level chooses among the others: {listed}.")
    definitions = project.defs if project else model.LdtkDefinitions()
    everywhere = project_of(list(_levels_of(project).values()) if project else [], definitions)
    with blame(f"level {level.identifier}"):
        parts = _parts(level, definitions, everywhere)
    stamps = level_art(level, definitions, (project_path or path.parent).parent, notes)
    art = Art(path.absolute(), stamps, name or None) if stamps else None
    return LevelFile(parts, art, notes, tuple(levels), name)


def _project_file(level: Path) -> Path | None:
    """LDtk keeps a project's levels in a folder of the project's name, beside it."""
    folder = normalised(level).parent
    own = (find_file(folder.parent, folder.name + suffix) for suffix in (".ldtk", ".json"))
    named = (path for path in own if is_file(path) and format_of(path) == LDTK_PROJECT)
    others = sorted([*folder.glob("*.ldtk"), *folder.parent.glob("*.ldtk")])
    return next(named, None) or next(iter(others), None)


def _levels_of(project: model.LdtkProject) -> dict[str, model.LdtkLevel]:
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


def _whole(level: model.LdtkLevel, folder: Path) -> model.LdtkLevel:
    if level.layer_instances is not None or not level.external_rel_path:
        return level
    path = find_file(folder, level.external_rel_path)
    with blame(path):
        return model.read_file(path, model.LdtkLevel)


def _parts(
    level: model.LdtkLevel, definitions: model.LdtkDefinitions, project: LevelProject
) -> Parts:
    layers, grids, items = (level.layer_instances or [])[::-1], [], []
    cells = sum(layer.columns * layer.rows for layer in layers if layer.kind != "Entities")
    limits.check_cells(cells, limits.LEVEL_CELLS)
    for layer in layers:
        offset = Vec(layer.offset_x, layer.offset_y)
        items += [_item(entity, layer.name, offset) for entity in layer.entity_instances]
        with blame(f"layer '{layer.name}'"):
            if layer.kind != "Entities":
                grids.append(grid_of(layer, definitions))
    telling = [layer for layer in layers if layer.kind == "IntGrid"] or layers
    side = min((layer.grid for layer in telling), default=16)
    extent = Box(0, 0, level.px_wid, level.px_hei) if level.px_wid and level.px_hei else None
    names = tuple(layer.name for layer in layers)
    return Parts(names, grids, items, Vec(side, side), extent, project)


def _item(entity: model.LdtkEntity, layer: str, offset: Vec) -> Item:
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
    sort = PartType(
        layer, "entity", entity.name, (entity.name, *entity.tags), properties, outlines=outlines
    )
    return Item(sort, box)
