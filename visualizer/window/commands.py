"""The one table of commands, which feeds the keys, the menus and the help panel."""

import itertools
import json
import sys
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from visualizer.core.text import tidy_list
from visualizer.platformer.files import SCENE_FORMATS
from visualizer.platformer.scenes.scene import Keys
from visualizer.window.ui import Ui
from visualizer.window.widgets import Action
from visualizer.workspace import files, hunting
from visualizer.workspace.modes.registry import MODES
from visualizer.workspace.playhead import Playhead
from visualizer.workspace.sources import SUBJECTS
from visualizer.workspace.workspace import Workspace

IMAGE_SUFFIXES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".tga", ".tif", ".tiff", ".webp")
_IMAGE, _SCENE, _EDITABLE = ("image",), ("scene",), ("image", "scene")
ZOOM_STEP = 2**0.5

GESTURES = {
    "Click": "Probe the nearest surface",
    "Shift+click": "Probe exactly there",
    "Drag": "Slide along the outline, or turn a round handle",
    "Drag a ball": "Place it and aim. A click on a bounce opens that",
    "Drag in a scene": "Move or resize a body, aim its velocity, or paint tiles",
    "Right or middle drag": "Pan",
    "Wheel": "Zoom about the pointer",
}
STEERING = {
    Keys.LEFT: ("Left", "A"),
    Keys.RIGHT: ("Right", "D"),
    Keys.JUMP: ("Up", "W"),
    Keys.DOWN: ("Down", "S"),
}
_KEYS = {
    "Left": ("left_arrow",),
    "Right": ("right_arrow",),
    "Up": ("up_arrow",),
    "Down": ("down_arrow",),
    "Esc": ("escape",),
    "Enter": ("enter", "keypad_enter"),
    # A Mac's key of that name is a backspace.
    "Delete": ("delete", "backspace"),
    "+": ("equal", "keypad_add"),
    "-": ("minus", "keypad_subtract"),
    "[": ("left_bracket",),
    "]": ("right_bracket",),
}


@dataclass(frozen=True)
class Command:
    title: str
    keys: str
    run: Callable[[Ui], object]
    repeats: bool = False
    is_on: Callable[[Ui], bool] = lambda ui: False
    subjects: Container[str] = tuple(SUBJECTS)
    """Of the modes that it works in."""

    def is_available(self, ui: Ui) -> bool:
        return ui.workspace.mode.subject in self.subjects

    @property
    def keys_shown(self) -> str:
        # imgui swaps Ctrl and Cmd on macOS.
        return self.keys.replace("Ctrl", "Cmd") if sys.platform == "darwin" else self.keys

    @property
    def tip(self) -> str:
        return f"{self.title} ({self.keys_shown})"

    def button(self, ui: Ui, name: str, tip: str = "", **looks: Any) -> None:
        ui.button(name, partial(self.run, ui), tip or self.tip, **looks)

    def is_pressed(self) -> bool:
        io, key = imgui.get_io(), self.keys.removeprefix("Ctrl+").removeprefix("Shift+")
        # On many keyboards "+" is typed with Shift.
        shift_matches = key == "+" or io.key_shift == ("Shift+" in self.keys)
        if io.key_ctrl != ("Ctrl+" in self.keys) or not shift_matches:
            return False
        return any(imgui.is_key_pressed(known, self.repeats) for known in _imgui_keys(key))


@cache
def _imgui_keys(key: str) -> list[imgui.Key]:
    usual = f"_{key}" if key.isdigit() else key.lower()
    return [imgui.Key[name] for name in _KEYS.get(key, (usual,))]


def ask_for_a_game(ui: Ui) -> None:
    ui.ask_for_a_file("Open your game's script or log", (".py", ".jsonl", ".json"), ui.guide.open)


def _open(ui: Ui) -> None:
    ui.ask_for_a_file("Open", (*SCENE_FORMATS, *IMAGE_SUFFIXES), ui.guide.open)


def _hunt(ui: Ui) -> None:
    if hunting.is_target_in_doubt(ui.workspace) and not ui.guide.lesson:
        ui.asks_what_to_hunt = True
    else:
        hunting.hunt(ui.workspace)


def save_work(ui: Ui, ask: bool = False, subject: str = "", then: Action = lambda: None) -> None:
    """An image is written only where the user has chosen to save it."""
    workspace, document = ui.workspace, ui.workspace.scene.editor.document
    is_scene = (subject or workspace.mode.subject) == "scene"

    def save(path: Path) -> None:
        (files.save_scene if is_scene else files.save_terrain)(workspace, path)
        then()

    if is_scene:
        title, name = "Save the scene", f"{workspace.scene.file.path.stem}.toml"
        known = document.path if document.can_save_in_place else None
    else:
        title, name = "Save as PNG", f"{workspace.session.image.path.stem}-edited.png"
        known = workspace.terrain.saved_path
    if known and not ask:
        save(known)
    else:
        ui.ask_where_to_save(title, name, save)


def _toggle_marks(ui: Ui) -> None:
    _flip(ui.workspace.marking, "is_on")
    ui.show_export, ui.show_panels = False, True


def _toggle_brush(tool: str, ui: Ui) -> None:
    terrain, ui.unfolded["Edit the terrain"] = ui.workspace.terrain, True
    terrain.choose("off" if terrain.tool == tool else tool)


def add_to_storyboard(ui: Ui, suffix: str = ".png", **fields: Any) -> None:
    def add(path: Path) -> None:
        ui.guide.add_to_storyboard(path, suffix, **fields)

    if ui.guide.storyboard:
        add(ui.guide.storyboard.path)
    else:
        ui.ask_where_to_save("Choose a storyboard", "storyboard.toml", add, replaces=False)


def _quit(ui: Ui) -> None:
    leave, asking = partial(setattr, ui, "wants_to_quit", True), ui.workspace.with_consent
    asking(partial(asking, leave, "image"), "scene")


def _copy(ui: Ui) -> None:
    if result := ui.workspace.mode.probe:
        convention = ui.workspace.preferences.style.convention
        record = result.to_dict()
        if result.normal and result.normal_deg is not None:
            record["engine"] = {
                "name": convention.engines,
                "angle": round(convention.angle(result.normal_deg), 6),
                "normal": tidy_list(convention.vector(result.normal)),
            }
        ui.copy(json.dumps(record), "the result as JSON")


def _escape(ui: Ui) -> None:
    ui.show_help, ui.show_export, ui.workspace.masking.picking = False, False, None
    ui.show_glossary = ui.show_code_export = ui.workspace.marking.is_on = False
    ui.workspace.terrain.choose("off")
    ui.workspace.notices.dismiss()


def _flip(owner: object, name: str) -> None:
    setattr(owner, name, not getattr(owner, name))


def _flipping(name: str) -> Callable[[Ui], None]:
    return lambda ui: _flip(ui, name)


def _acting(action: Callable[[Workspace], object]) -> Callable[[Ui], object]:
    return lambda ui: action(ui.workspace)


def _delete(ui: Ui) -> None:
    ui.workspace.scene.editor.delete_selected()


def _retry(ui: Ui) -> None:
    hunting.hunter_in(ui.workspace).retry()


def _moving(move: Callable[..., None], *by: int) -> Callable[[Ui], None]:
    return lambda ui: move(ui.workspace.mode.playhead, *by)


def _zoom(factor: float) -> Callable[[Ui], None]:
    return lambda ui: ui.workspace.canvas.zoom(ui.workspace.mode, factor)


COMMANDS = {
    "open": Command("Open a file", "Ctrl+O", _open),
    "screenshot": Command(
        "Save a screenshot", "F12", lambda ui: setattr(ui, "screenshot_scale", 1)
    ),
    "export": Command("Save a figure", "Ctrl+E", _flipping("show_export")),
    "export code": Command(
        "Export code for my game", "Ctrl+Shift+E", _flipping("show_code_export"), subjects=_IMAGE
    ),
    "marks": Command(
        "Labels and arrows", "L", _toggle_marks, is_on=lambda ui: ui.workspace.marking.is_on
    ),
    "add to storyboard": Command("Add to the storyboard", "Ctrl+B", add_to_storyboard),
    "copy": Command("Copy the result", "Ctrl+C", _copy),
    "quit": Command("Quit", "Ctrl+Q", _quit),
    "new": Command("New scene", "Ctrl+N", lambda ui: ui.workspace.new_scene()),
    "save": Command("Save", "Ctrl+S", save_work, subjects=_EDITABLE),
    "save as": Command("Save as", "Ctrl+Shift+S", partial(save_work, ask=True), subjects=_EDITABLE),
    "undo": Command("Undo", "Ctrl+Z", _acting(Workspace.undo), True, subjects=_EDITABLE),
    "redo": Command(
        "Redo", "Ctrl+Y", lambda ui: ui.workspace.undo(is_redo=True), True, subjects=_EDITABLE
    ),
    "add": Command("Add terrain", "B", partial(_toggle_brush, "add"), subjects=_IMAGE),
    "dig": Command("Dig terrain", "E", partial(_toggle_brush, "dig"), subjects=_IMAGE),
    "delete": Command("Delete the body", "Delete", _delete, subjects=_SCENE),
    "as mask": Command(
        "Use the scene as terrain", "Ctrl+K", _acting(Workspace.scene_as_mask), subjects=_SCENE
    ),
    "into probe": Command(
        "Open the probe", "I", _acting(Workspace.step_into_probe), subjects=_SCENE
    ),
    "hunt": Command("Hunt for bugs", "H", _hunt, subjects=("scene", "trace")),
    "retry": Command("Try the finds on your code again", "R", _retry, subjects=("scene", "trace")),
    "play": Command("Play or pause", "Space", _moving(Playhead.toggle_play)),
    "back": Command("Back", "Left", _moving(Playhead.step, -1), True),
    "forward": Command("Forwards", "Right", _moving(Playhead.step, 1), True),
    "play steps": Command("Play this tick slowly", "Shift+Space", _moving(Playhead.toggle_steps)),
    "phase back": Command("Previous phase", "Up", _moving(Playhead.step_phase, -1), True),
    "phase forward": Command("Next phase", "Down", _moving(Playhead.step_phase, 1), True),
    "tick back": Command("Previous tick", "Shift+Left", _moving(Playhead.step_tick, -1), True),
    "tick forward": Command("Next tick", "Shift+Right", _moving(Playhead.step_tick, 1), True),
    "first": Command("Go to the start", "Home", _moving(Playhead.rewind)),
    "last": Command("Go to the end", "End", _moving(Playhead.finish)),
    **{
        mode.name: Command(
            f"{mode.place_name}: {mode.tool_name}",
            str(serial),
            _acting(partial(Workspace.set_mode, name=mode.name)),
        )
        for serial, mode in enumerate(MODES, 1)
    },
    "fit": Command("Fit everything", "F", lambda ui: ui.workspace.canvas.fit()),
    "focus": Command("Zoom to the action", "Z", lambda ui: ui.workspace.frame_focus()),
    "zoom in": Command("Zoom in", "+", _zoom(ZOOM_STEP), True),
    "zoom out": Command("Zoom out", "-", _zoom(1 / ZOOM_STEP), True),
    "magnifier": Command(
        "Magnifier",
        "M",
        lambda ui: _flip(ui.workspace.preferences, "magnifier"),
        is_on=lambda ui: ui.workspace.preferences.magnifier,
    ),
    "grid": Command(
        "Pixel grid",
        "G",
        lambda ui: ui.workspace.preferences.toggle_overlay("grid"),
        is_on=lambda ui: "grid" not in ui.workspace.preferences.hidden,
    ),
    "panels": Command("Side panel", "P", _flipping("show_panels"), is_on=lambda ui: ui.show_panels),
    "theme": Command(
        "Light theme",
        "T",
        lambda ui: ui.workspace.preferences.toggle_theme(),
        is_on=lambda ui: ui.workspace.preferences.theme == "light",
    ),
    "help": Command("Keys and mouse", "F1", _flipping("show_help")),
    "escape": Command("Dismiss or cancel", "Esc", _escape),
}


def _take_letters(ui: Ui) -> bool:
    """Whether a label took the keys. A field would miss those that come before it has the focus."""
    io, marking = imgui.get_io(), ui.workspace.marking
    if (typing := marking.typing) is None:
        return False
    if imgui.is_key_pressed(imgui.Key.backspace):
        ui.do(typing.erase)
    if letters := "".join(filter(str.isprintable, map(chr, io.input_queue_characters))):
        ui.do(typing.add, letters)
    is_ended = any(map(imgui.is_key_pressed, (*_imgui_keys("Enter"), imgui.Key.escape)))
    # Ctrl with Alt is how some keyboards type a letter.
    has_ctrl = io.key_ctrl and not io.key_alt
    typing.is_untouched |= has_ctrl and imgui.is_key_pressed(imgui.Key.a)
    is_a_shortcut = has_ctrl and any(command.is_pressed() for command in COMMANDS.values())
    if is_ended or is_a_shortcut or imgui.is_mouse_clicked(imgui.MouseButton_.left):
        marking.typing = None
    return not is_a_shortcut


def run_pressed(ui: Ui) -> None:
    any_popup = imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
    is_busy = _take_letters(ui) or imgui.get_io().want_text_input or any_popup
    scene = ui.workspace.scene
    is_steering = scene.playhead.steers and ui.workspace.mode is scene
    steering = itertools.chain(*STEERING.values())
    held = {key for key in steering if any(map(imgui.is_key_down, _imgui_keys(key)))}
    is_free = not is_busy and not imgui.get_io().key_ctrl
    pressed = (button for button, keys in STEERING.items() if held & set(keys))
    scene.playhead.keys = sum(pressed) if is_free else 0
    # A key still held from steering must not start stepping when the run stops.
    ui.spent_keys = held if is_steering else ui.spent_keys & held
    for name, command in COMMANDS.items():
        is_taken = command.keys in ui.spent_keys or (is_busy and name != "screenshot")
        is_taken |= ui.show_export and len(command.keys) == 1  # The canvas is out of sight.
        if not is_taken and command.is_pressed() and command.is_available(ui):
            ui.do(command.run, ui)
