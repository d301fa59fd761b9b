"""One level of an LDtk project as a scene. Its top left corner is (0, 0)."""

from collections import Counter
from pathlib import Path

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, warning
from visualizer.core.files import find_file, is_file, normalised
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import first_few
from visualizer.formats.importing import Notes
from visualizer.formats.ldtk import model
from visualizer.formats.ldtk.art import level_art
from visualizer.formats.ldtk.grids import grid_of, project_of
from visualizer.formats.levels.level_scene import LevelFile, level_scene
from visualizer.formats.levels.meanings import plain
from visualizer.formats.scene_formats import LDTK_LEVEL, LDTK_PROJECT, format_of
from visualizer.scenes.model.level import Art, LevelOptions
from visualizer.scenes.model.outlines import Outline
from visualizer.scenes.model.parts import Item, LevelProject, Parts, PartType
from visualizer.scenes.model.scene import Scene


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
