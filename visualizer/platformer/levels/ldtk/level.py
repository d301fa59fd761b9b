"""One level of an LDtk project as a scene, with its art. Its top left corner is (0, 0)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
from visualizer.platformer.levels.importing import Cells, Images, check_tile_count, id_counts
from visualizer.platformer.levels.ldtk import model
from visualizer.platformer.levels.level_scene import LevelFile, level_scene
from visualizer.platformer.levels.meanings import plain
from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.scenes.art import Art, Stamp, faded
from visualizer.platformer.scenes.level import (
    GAPLESS_FROM,
    CellLayer,
    Item,
    LevelOptions,
    LevelProject,
    Parts,
    PartType,
)
from visualizer.platformer.scenes.outlines import Outline
from visualizer.platformer.scenes.scene import Scene

_Types = dict[int, tuple[PartType, ...]]
_FLIPS = {1: Image.Transpose.FLIP_LEFT_RIGHT, 2: Image.Transpose.FLIP_TOP_BOTTOM}


def grid_of(layer: model.LdtkLayer, definitions: model.LdtkDefinitions) -> CellLayer:
    cells, types = (_int_grid if layer.kind == "IntGrid" else _tiles)(layer, definitions)
    offset = Vec(layer.offset_x, layer.offset_y)
    return CellLayer(layer.name, cells, types, Vec(layer.grid, layer.grid), offset)


def _int_grid(layer: model.LdtkLayer, definitions: model.LdtkDefinitions) -> tuple[Cells, _Types]:
    if layer.int_grid_csv is None:
        raise InputError("it has no intGridCsv; save the project again in LDtk 1.0 or later")
    check_tile_count(len(layer.int_grid_csv), "values", layer.columns, layer.rows)
    cells = np.array(layer.int_grid_csv, np.uint32).reshape(layer.rows, layer.columns)
    values = id_counts(cells)
    types = _values(layer.name, layer.layer_def_uid, values, definitions)
    return cells, {value: (part,) for value, part in zip(values, types, strict=True)}


def _values(
    layer: str, uid: int, values: Iterable[int], definitions: model.LdtkDefinitions
) -> list[PartType]:
    """A value's group is its class."""
    own = next((each for each in definitions.layers if each.uid == uid), model.LayerDefinition(uid))
    groups = {
        each.uid: (each.identifier,) for each in own.int_grid_values_groups if each.identifier
    }
    named = {
        each.value: (each.identifier or "", groups.get(each.group_uid or 0, ()))
        for each in own.int_grid_values
    }
    return [PartType(layer, "cell", *named.get(each, ("", ())), id=each) for each in values]


def _tags(uid: int | None, definitions: model.LdtkDefinitions) -> dict[int, tuple[str, ...]]:
    tags = defaultdict[int, tuple[str, ...]](tuple)
    for tileset in definitions.tilesets:
        for tag in tileset.enum_tags if tileset.uid == uid else ():
            for tile in tag.tile_ids:
                tags[tile] += (tag.enum_value_id,) if tag.enum_value_id else ()
    return dict(tags)


def _tiles(layer: model.LdtkLayer, definitions: model.LdtkDefinitions) -> tuple[Cells, _Types]:
    """A tile's enum tags are its classes. It has no id, so `id:` means IntGrid values alone."""
    tags = _tags(layer.tileset_uid, definitions)
    type_with = cache(lambda classes: PartType(layer.name, "tile", classes=classes))
    stacks: dict[tuple[int, int], tuple[PartType, ...]] = {}
    for tile in layer.tiles:
        column, row = tile.px[0] // layer.grid, tile.px[1] // layer.grid
        if 0 <= column < layer.columns and 0 <= row < layer.rows:
            part, beneath = type_with(tags.get(tile.t, ())), stacks.get((row, column), ())
            stacks[row, column] = beneath if part in beneath else (part, *beneath)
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
        defined = (_defined(layer, definitions) for layer in definitions.layers[::-1])
        return LevelProject([part for own in defined for part in own])
    by_name = defaultdict[str, list[model.LdtkLayer]](list)
    for level in levels:
        for layer in level.layers:
            by_name[layer.name].append(layer)
    types, gapless = list[PartType](), set[str]()
    for name, layers in by_name.items():
        own, filled = _used(layers, definitions)
        types += own
        gapless |= {name} if filled >= GAPLESS_FROM else set()
    return LevelProject(types, gapless)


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
            tags = _tags(layer.tileset_uid, definitions)
            tagged.update(tags.get(tile.t, ()) for tile in layer.tiles)
            amount = len({tile.px for tile in layer.tiles})
        filled, cells = filled + amount, cells + layer.columns * layer.rows * bool(amount)
    name, uid = layers[0].name, layers[0].layer_def_uid
    types = _values(name, uid, sorted(values - {0}), definitions)
    types += [PartType(name, "tile", classes=classes) for classes in sorted(tagged)]
    return types, filled / max(cells, 1)


def _defined(layer: model.LayerDefinition, definitions: model.LdtkDefinitions) -> list[PartType]:
    if values := [each.value for each in layer.int_grid_values]:
        return _values(layer.identifier, layer.uid, values, definitions)
    tagged = set(_tags(layer.tileset_def_uid, definitions).values())
    return [PartType(layer.identifier, "tile", classes=classes) for classes in sorted(tagged)]


def level_art(
    level: model.LdtkLevel, definitions: model.LdtkDefinitions, folder: Path, notes: Notes
) -> tuple[Stamp, ...]:
    images = Images(notes)
    stamps = list(_backdrop(level, images, folder))
    sheets = [
        (layer, sheet)
        for layer in level.layers
        if layer.visible and layer.tileset_path
        if (sheet := images.get(folder, layer.tileset_path, ""))
    ]
    if level.px_wid * level.px_hei > limits.ART_PIXELS:
        notes.say(warning(f"the art is not drawn, as it is over {limits.ART_PIXELS:,} pixels."))
    elif sheets and level.px_wid and level.px_hei:
        canvas = Image.new("RGBA", (level.px_wid, level.px_hei))
        sides = {tileset.uid: tileset.tile_grid_size for tileset in definitions.tilesets}
        for layer, sheet in sheets:
            side = min(sides.get(layer.tileset_uid or -1, layer.grid), *sheet.size)
            _paste(canvas, layer, sheet, side)
        stamps.append(Stamp(canvas, Box(0, 0, *canvas.size)))
    return tuple(stamps)


def _backdrop(level: model.LdtkLevel, images: Images, folder: Path) -> Iterator[Stamp]:
    if not (level.bg_rel_path and level.backdrop):
        return
    image, (across, down) = images.get(folder, level.bg_rel_path, ""), level.backdrop.scale
    seen = image and Box(*level.backdrop.crop_rect).overlap(Box(0, 0, *image.size))
    if image and seen and min(seen.size) >= 1 and min(across, down) > 0:
        corner = limits.vector("the background's place", level.backdrop.top_left_px)
        cropped = image.crop((*seen.origin.pixel, *seen.end.pixel))
        yield Stamp(cropped, Box(*corner, cropped.width * across, cropped.height * down))


def _paste(canvas: Image.Image, layer: model.LdtkLayer, sheet: Image.Image, side: int) -> None:
    @cache
    def sprite(left: int, top: int, flips: int, opacity: float) -> Image.Image:
        image = sheet.crop((left, top, left + side, top + side))
        for bit, flip in _FLIPS.items():
            image = image.transpose(flip) if flips & bit else image
        return faded(image, opacity)

    for tile in layer.tiles:
        place = tile.px[0] + layer.offset_x, tile.px[1] + layer.offset_y
        is_seen = -side < place[0] < canvas.width and -side < place[1] < canvas.height
        if is_seen and min(tile.src) >= 0:
            opacity = clamp(tile.a * layer.opacity, 0, 1)
            canvas.alpha_composite(sprite(*tile.src, tile.f & 3, opacity), place)


def read(path: Path, options: LevelOptions) -> Scene:
    return level_scene(path, read_level_file(path, options.name), options)


def read_level_file(path: Path, wanted: str | None) -> LevelFile:
    notes, is_alone = Notes(), format_of(path) == LDTK_LEVEL
    project_path = _project_file(path) if is_alone else path
    with blame(project_path if is_alone else ""):
        project = model.read_file(project_path, model.LdtkProject) if project_path else None
    if project is None:
        trouble = "its .ldtk project is in no folder above it, so its values have no names."
        notes.say(warning(trouble))
    all_levels = _levels_of(project) if project else {}
    levels = {} if is_alone else all_levels
    if is_alone:
        name, level = "", model.read_file(path, model.LdtkLevel)
    else:
        name = _level_name(wanted, list(levels))
        level = _whole(levels[name], path.parent)
    if others := [other for other in levels if other != name]:
        listed = first_few(others, 12)
        notes.say(f"This is the level {name}. --level chooses among the others: {listed}.")
    definitions = project.defs if project else model.LdtkDefinitions()
    everywhere = project_of(list(all_levels.values()), definitions)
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
    shared = {name for name, amount in uses.items() if amount > 1}
    return {
        f"{world}/{level.identifier}" if level.identifier in shared else level.identifier: level
        for world, level in found
    }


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
    layers, grids, items = level.layers, [], []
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
    pivot = Vec(size.x * entity.pivot[0], size.y * entity.pivot[1])
    box = Box(*Vec(*entity.px) + offset - pivot, *size)
    properties = {
        plain(each.name): str(each.value).strip().lower()
        for each in entity.field_instances
        if isinstance(each.value, str | int | float)
    }
    outlines = (Outline(box.corners),) if min(size) > 0 else ()
    classes = entity.name, *entity.tags
    return Item(PartType(layer, "entity", entity.name, classes, properties, outlines=outlines), box)
