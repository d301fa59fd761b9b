"""The choices of a level from another program, and what was left out of it."""

from dataclasses import replace
from functools import partial

from visualizer.core.geometry import Vec
from visualizer.core.text import number
from visualizer.platformer.scenes.level import Level, LevelOptions, Use, parse_tile_size
from visualizer.window.ui import Ui
from visualizer.window.widgets import setter
from visualizer.workspace.files import choose_for_level, reread_level, save_level_choices
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.modes.scene.tools import WALLS

_FACES: dict[str, Use] = {"wall": "walls", "one-way": "one_way", "hurts": "hurts", "free": "free"}


def level_choices(ui: Ui) -> None:
    workspace = ui.workspace
    level = workspace.scene.editor.setup.level
    if (path := workspace.scene.editor.document.path) is None or path.suffix.lower() == ".toml":
        return
    if len(level.sectors) > 1:
        title, field = ("Level", "name") if level.parts else ("Sector", "sector")
        choose = partial(reread_level, workspace, field)
        ui.picker(title, level.sector, level.sectors, choose)
    if level.parts:
        _walls(ui, workspace.scene, level)


def _walls(ui: Ui, mode: SceneMode, level: Level) -> None:
    workspace, picker = ui.workspace, mode.walls
    toggle = partial(setattr, mode.tools, "tool", "select" if mode.is_picking else WALLS)
    tip = "Click a tile or an object, see why it is solid or not, and say what all like it are"
    face = "Done" if mode.is_picking else ""
    ui.wide_button("Choose what is solid", toggle, tip, face=face, lit=mode.is_picking)
    if mode.is_picking and (part := picker.type) and picker.selector:
        if len(found := picker.found) > 1:
            faces = {str(depth): each.title for depth, each in enumerate(found)}
            depth = str(found.index(part))
            ui.picker("This", depth, list(faces), lambda to: picker.go_deeper(int(to)), faces=faces)
        ui.picker("All like", picker.selector, picker.offered, setter(picker, "like"))
        current = next(face for face, use in _FACES.items() if use == level.rulings[part].use)
        choose = partial(choose_for_level, workspace)
        ui.segments(current, list(_FACES), lambda face: choose(picker.choices_with(_FACES[face])))
    elif level.guess:
        for words in (level.guess, *level.close_choices[:1]):
            ui.note(words)
    if level.parts and level.parts.is_text:
        _tile_size(ui, level.in_force, level.parts.tile_size)

    def set_top_down(is_on: bool) -> None:
        choose_for_level(workspace, replace(level.in_force, top_down=is_on, is_whole=True))

    tip = "The player walks in eight directions, and nothing falls"
    ui.switch("Seen from above", bool(level.in_force.top_down), set_top_down, tip)
    if replace(level.options, name=None, layers=None) != LevelOptions():
        tip = "Write them to collision.toml, for every level in its folder, here and in commands"
        save = partial(save_level_choices, workspace)
        ui.wide_button("Save for the whole game", save, tip, lit=True)


def _tile_size(ui: Ui, choices: LevelOptions, size: Vec) -> None:
    def resize(typed: str) -> None:
        resized = replace(choices, tile_size=parse_tile_size(typed), is_whole=True)
        choose_for_level(ui.workspace, resized)

    shown = ", ".join(map(number, size[: 1 + (size.x != size.y)]))
    ui.field("Tile size", shown, resize, "In pixels: one number, or a width and a height")
