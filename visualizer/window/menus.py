"""The menu bar, and the row of places and tools under it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from imgui_bundle import imgui, imgui_ctx

from visualizer.tutorials.lessons import Track, course
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.dialogs import ask_for_a_move
from visualizer.window.ui import Ui
from visualizer.window.widgets import Action, Apply
from visualizer.workspace import hunting, sprites
from visualizer.workspace.modes.registry import PLACES
from visualizer.workspace.sample_menu import Sample, sample_groups

_TAB_WIDTH = 120
_SUMMARIES = {
    "Terrain": "Normals and bounces on any PNG",
    "Platformer": "The phases of a tick, and the bugs in your own game",
}


def place_tabs(ui: Ui) -> None:
    workspace = ui.workspace
    centred = (imgui.get_window_width() - _TAB_WIDTH * len(PLACES)) / 2
    left = max(centred, imgui.get_cursor_pos_x() + 12)
    for index, place in enumerate(PLACES):
        imgui.set_cursor_pos((left + index * _TAB_WIDTH, 5))
        go, is_here = partial(workspace.go_to_place, place), place == workspace.mode.place_name
        ui.button(place, go, _SUMMARIES[place], lit=is_here, width=_TAB_WIDTH - 2)


def tool_row(ui: Ui) -> None:
    workspace = ui.workspace
    modes = {kind.tool_name: kind for kind in PLACES[workspace.mode.place_name]}
    tips = {name: f"{mode.summary} ({COMMANDS[mode.name].keys})" for name, mode in modes.items()}
    ui.segments(workspace.mode.tool_name, tips, lambda to: workspace.set_mode(modes[to].name))
    imgui.dummy((0, 2))


def menu_bar(ui: Ui) -> float:
    """Returns its height."""
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (8, 9))
    imgui.push_style_var(imgui.StyleVar_.window_border_size, 0)
    imgui.push_style_color(imgui.Col_.menu_bar_bg, 0)
    imgui.set_next_window_bg_alpha(0)
    is_shown = imgui.begin_main_menu_bar()
    imgui.pop_style_color()
    imgui.pop_style_var(2)
    if not is_shown:
        return 0
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (14, 8))
    _menu(ui, "File", _file)
    _menu(ui, "Edit", _edit)
    _menu(ui, "Samples", _samples)
    _menu(ui, "View", _view)
    _menu(ui, "Lessons", _lessons)
    _menu(ui, "Help", _commands, "help")
    imgui.pop_style_var()
    place_tabs(ui)
    height = imgui.get_window_height()
    imgui.end_main_menu_bar()
    return height


def _menu(ui: Ui, title: str, draw: Callable[..., None], *args: Any, enabled: bool = True) -> None:
    """While it is open, it holds what `draw(ui, *args)` draws."""
    if imgui.begin_menu(title, enabled):
        draw(ui, *args)
        ui.close_on_escape()
        imgui.end_menu()
    ui.describe(title)


def _item(
    ui: Ui, title: str, action: Action, keys: str = "", on: bool = False, tip: str = ""
) -> None:
    chosen = imgui.menu_item_simple(widgets.literal(title), keys, on)
    ui.describe(title, widgets.printable(tip))
    if chosen:
        ui.do(action)


def _commands(ui: Ui, *names: str) -> None:
    for name in names:
        command = COMMANDS[name]
        imgui.begin_disabled(not command.is_available(ui))
        _item(ui, command.title, partial(command.run, ui), command.keys_shown, command.is_on(ui))
        imgui.end_disabled()


def _file(ui: Ui) -> None:
    _commands(ui, "new", "open")
    _menu(ui, "Open recent", _recent, enabled=bool(ui.workspace.preferences.recent))
    _item(ui, "Use my move function", partial(ask_for_a_move, ui))
    _commands(ui, "save", "save as")
    imgui.separator()
    _commands(ui, "export", "screenshot", "add to storyboard", "export code", "copy")
    imgui.separator()
    _commands(ui, "quit")


def _edit(ui: Ui) -> None:
    _commands(ui, "undo", "redo", "add", "dig", "marks", "delete", "as mask", "hunt")


def _recent(ui: Ui) -> None:
    for name in ui.workspace.preferences.recent:
        with imgui_ctx.push_id(widgets.printable(name)):
            _item(ui, Path(name).name, partial(ui.guide.open, name), tip=name)


def _samples(ui: Ui) -> None:
    openers: dict[str, Apply[Path]] = {
        "Sprites": partial(sprites.use, ui.workspace),
        "Move functions": partial(hunting.use_move, ui.workspace),
    }
    for place, groups in sample_groups().items():
        imgui.separator_text(place)
        for title, own in groups.items():
            _menu(ui, title, _sample_items, own, openers.get(title, ui.guide.open))
    open_course = partial(hunting.open_course, ui.workspace)
    _item(ui, "The hunt's course", open_course, tip="Each place where collision code fails")


def _sample_items(ui: Ui, samples: Sequence[Sample], use: Apply[Path]) -> None:
    for sample in samples:
        _item(ui, sample.title, partial(use, sample.path), sample.summary)


def _view(ui: Ui) -> None:
    _commands(ui, "fit", "focus", "zoom in", "zoom out")
    imgui.separator()
    _commands(ui, "magnifier", "grid", "panels", "theme")


def _lessons(ui: Ui) -> None:
    def items(ui: Ui, track: Track) -> None:
        for lesson in ui.guide.lessons:
            if number := track.lessons.get(lesson.name):
                start = partial(ui.guide.start, lesson)
                _item(ui, f"{number} {lesson.title}", start, on=lesson == ui.guide.lesson)

    for track in course().tracks:
        _menu(ui, f"{track.number} {track.title}", items, track)
    imgui.separator()
    _item(ui, "Glossary", partial(setattr, ui, "show_glossary", True))
