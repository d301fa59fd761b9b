"""The one table of commands, which feeds the keys, the menus and the help panel."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from imgui_bundle import imgui

from visualizer.window.ui import FileRequest, Ui

IMAGE_PATTERNS = (
    "*.png",
    "*.gif",
    "*.bmp",
    "*.jpg",
    "*.jpeg",
    "*.tga",
    "*.tif",
    "*.tiff",
    "*.webp",
)
ZOOM_STEP = 2**0.5

GESTURES = {
    "Click": "Probe the nearest surface",
    "Shift+click": "Probe exactly there",
    "Drag": "Slide along the outline, or turn a round handle",
    "Right or middle drag": "Pan",
    "Wheel": "Zoom about the pointer",
}
_KEYS = {
    "Left": ("left_arrow",),
    "Right": ("right_arrow",),
    "Up": ("up_arrow",),
    "Down": ("down_arrow",),
    "Esc": ("escape",),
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
    is_on: Callable[[Ui], bool] | None = None

    @property
    def keys_shown(self) -> str:
        # imgui swaps Ctrl and Cmd on macOS.
        return self.keys.replace("Ctrl", "Cmd") if sys.platform == "darwin" else self.keys

    @property
    def tip(self) -> str:
        return f"{self.title} ({self.keys_shown})"

    def is_pressed(self) -> bool:
        io, key = imgui.get_io(), self.keys.removeprefix("Ctrl+").removeprefix("Shift+")
        # On many keyboards "+" is typed with Shift.
        shift_matches = key == "+" or io.key_shift == ("Shift+" in self.keys)
        if io.key_ctrl != ("Ctrl+" in self.keys) or not shift_matches:
            return False
        names = _KEYS.get(key, (f"_{key}" if key.isdigit() else key.lower(),))
        return any(imgui.is_key_pressed(imgui.Key[name], self.repeats) for name in names)


def _open(ui: Ui) -> None:
    recent = ui.workspace.preferences.recent
    folder = Path(recent[0]).parent if recent else Path.cwd()
    ui.file_request = FileRequest("Open", IMAGE_PATTERNS, ui.workspace.open, folder)


def _copy(ui: Ui) -> None:
    if result := ui.workspace.probe.result:
        convention = ui.workspace.preferences.style.convention
        record = result.to_dict()
        if result.normal and result.normal_deg is not None:
            record["engine"] = {
                "name": convention.engines,
                "angle": round(convention.angle(result.normal_deg), 6),
                "normal": [round(part, 6) + 0.0 for part in convention.vector(result.normal)],
            }
        imgui.set_clipboard_text(json.dumps(record))
        ui.workspace.notices.post("Copied the result as JSON")


def _escape(ui: Ui) -> None:
    ui.show_help, ui.workspace.eyedropper = False, None
    ui.workspace.notices.dismiss()


def _flip(owner: object, name: str) -> None:
    setattr(owner, name, not getattr(owner, name))


def _zoom(factor: float) -> Callable[[Ui], None]:
    return lambda ui: ui.workspace.stage.zoom(ui.workspace.mode, factor)


COMMANDS = {
    "open": Command("Open a file", "Ctrl+O", _open),
    "screenshot": Command("Save a screenshot", "F12", lambda ui: _flip(ui, "wants_screenshot")),
    "copy": Command("Copy the result", "Ctrl+C", _copy),
    "quit": Command("Quit", "Ctrl+Q", lambda ui: _flip(ui, "wants_to_quit")),
    "play": Command("Play or pause", "Space", lambda ui: ui.workspace.mode.toggle_play()),
    "back": Command("Step back", "Left", lambda ui: ui.workspace.mode.step(-1), True),
    "forward": Command("Step forwards", "Right", lambda ui: ui.workspace.mode.step(1), True),
    "first": Command("Go to the first step", "Home", lambda ui: ui.workspace.mode.rewind()),
    "last": Command("Go to the last step", "End", lambda ui: ui.workspace.mode.finish()),
    "fit": Command("Fit everything", "F", lambda ui: ui.workspace.stage.fit()),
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
    "panels": Command(
        "Side panels", "P", lambda ui: _flip(ui, "show_panels"), is_on=lambda ui: ui.show_panels
    ),
    "theme": Command(
        "Light theme",
        "T",
        lambda ui: ui.workspace.preferences.toggle_theme(),
        is_on=lambda ui: ui.workspace.preferences.theme == "light",
    ),
    "help": Command("Keys and mouse", "F1", lambda ui: _flip(ui, "show_help")),
    "escape": Command("Dismiss or cancel", "Esc", _escape),
}


def run_pressed(ui: Ui) -> None:
    any_popup = imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
    is_busy = imgui.get_io().want_text_input or any_popup
    for name, command in COMMANDS.items():
        if (not is_busy or name == "screenshot") and command.is_pressed():
            ui.do(command.run, ui)
