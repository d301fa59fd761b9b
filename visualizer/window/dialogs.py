"""What the window asks before it acts."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from visualizer.core.samples import starter_move
from visualizer.core.saving import kept_words, save_document
from visualizer.usercode.languages import LANGUAGES
from visualizer.window import widgets
from visualizer.window.commands import ask_for_a_game, save_work
from visualizer.window.look import in_font
from visualizer.window.panels.code import export_code
from visualizer.window.ui import Ui
from visualizer.window.widgets import Action
from visualizer.workspace import hunting, sprites

DialogButtons = Mapping[str, Action]
_CONTRACTS = {
    ".py": (
        "def move(box, step, solids):\n    ...\n    return left, top",
        "box and each solid are (left, top, width, height), and step is (dx, dy).",
    ),
    ".lua": (
        "function move(box, step, solids)\n  ...\n  return x, y\nend",
        "box and each solid have x, y, w and h, and step has x and y. It runs in LuaJIT.",
    ),
    ".js": (
        "function move(box, step, solids) {\n  ...\n  return [x, y];\n}",
        "box and each solid have x, y, w and h, and step has x and y. It runs in Node.js.",
    ),
}


def modal(
    ui: Ui, title: str, contents: Action, answers: DialogButtons, close: Action, width: float = 460
) -> None:
    """The first answer is the usual one. `close` is called before any, and on Esc."""
    if not imgui.is_popup_open(title):
        imgui.open_popup(title)
    if not widgets.begin_modal(title, width, 0.45):
        return
    contents()
    imgui.spacing()
    chosen = ["Cancel"] if imgui.is_key_pressed(imgui.Key.escape) else []
    for index, name in enumerate((*answers, "Cancel")):
        ui.button(name, partial(chosen.append, name), lit=index == 0)
        imgui.same_line()
    imgui.new_line()
    if chosen:
        imgui.close_current_popup()
    imgui.end_popup()
    if chosen:
        close()
        ui.do(answers.get(chosen[0], lambda: None))


def ask_for_a_move(ui: Ui) -> None:
    ui.move_suffix = ui.move_suffix or ".py"


def move_dialog(ui: Ui) -> None:
    if suffix := ui.move_suffix:
        use = partial(hunting.use_move, ui.workspace)
        choose = partial(ui.ask_for_a_file, "Run your own move function", LANGUAGES, use)
        answers = {"Choose my file": choose, "Save a starter file": partial(_start, ui, suffix)}
        close = partial(setattr, ui, "move_suffix", "")
        modal(ui, "Use my move function", partial(_contract, ui, suffix), answers, close, 640)


def _contract(ui: Ui, suffix: str) -> None:
    ui.text(
        "Put your collision code in one function. It is given a body, the step that the body "
        "wants to make and the solids near it, and it returns where the body ends up."
    )
    suffixes = {LANGUAGES[each].title: each for each in _CONTRACTS}
    choose = widgets.setter(ui, "move_suffix")
    ui.segments(LANGUAGES[suffix].title, list(suffixes), lambda to: choose(suffixes[to]))
    outline, words = _CONTRACTS[suffix]
    with in_font(ui.fonts.mono, 15):
        ui.text(outline)
    ui.note(f"{words} A solid also has one_way, and corners if it is a slope.")
    ui.note("To remember things between ticks, take a fourth argument, state.")


def _start(ui: Ui, suffix: str) -> None:
    def save(path: Path) -> None:
        copy = save_document(path, starter_move(suffix).read_bytes())
        hunting.use_move(ui.workspace, path)
        ui.workspace.notices.post(
            f"Saved {path}.{kept_words(copy)} Edit it, and it is run again each time you save."
        )

    ui.ask_where_to_save("Save a starter file", f"move{suffix}", save)


def questions(ui: Ui) -> None:
    if question := ui.workspace.unsaved.question:
        _unsaved(ui, *question)
    elif small_image := ui.workspace.small_image:
        _sprite_or_terrain(ui, *small_image)
    elif ui.asks_what_to_hunt:
        _what_to_hunt(ui)


def _unsaved(ui: Ui, subject: str, proceed: Action) -> None:
    workspace = ui.workspace
    if subject == "scene":
        document = workspace.scene.editor.document
        file = document.path.name if document.path and document.can_save_in_place else "a new file"
        words = (
            f"{workspace.scene.title()} has changes that are not saved. Save "
            f"writes its tiles, bodies, rules and recorded keys to {file}, but no labels or finds."
        )
    else:
        path = workspace.terrain.saved_path
        words = (
            f"You have painted on {workspace.probe.title()}. Save writes those pixels to "
            f"{path.name if path else 'a PNG that you name'}. The solid rule, settings, labels "
            "and last probe or throw are remembered whichever you choose."
        )
    save = partial(save_work, ui, subject=subject, then=proceed)
    answers: DialogButtons = {"Save": save, "Discard": proceed}
    close = partial(setattr, workspace.unsaved, "question", None)
    modal(ui, "Unsaved changes", partial(ui.text, words), answers, close)


def _sprite_or_terrain(ui: Ui, path: Path, as_terrain: Action) -> None:
    words = f"{path.name} is small. Is it a sprite to move over this terrain, or a new terrain?"
    as_sprite = partial(sprites.use, ui.workspace, path)
    answers: DialogButtons = {"It is a sprite": as_sprite, "It is terrain": as_terrain}
    close = partial(setattr, ui.workspace, "small_image", None)
    modal(ui, "Sprite or terrain", partial(ui.text, words), answers, close)


def _what_to_hunt(ui: Ui) -> None:
    rules = ui.workspace.scene.editor.level.rule_set
    words = (
        "A hunt tries thousands of moves to break some collision code, and none of yours is "
        f"loaded. The built-in rules, which are called {rules} here, are a model of SuperTux's. "
        "Their faults say nothing about your game."
    )
    answers: DialogButtons = {
        "My move function": partial(ask_for_a_move, ui),
        "My pygame game": partial(ask_for_a_game, ui),
        "The built-in rules": partial(hunting.hunt, ui.workspace),
    }
    close = partial(setattr, ui, "asks_what_to_hunt", False)
    modal(ui, "What should be hunted?", partial(ui.text, words), answers, close, 540)


def code_export(ui: Ui) -> None:
    if not ui.show_code_export or ui.workspace.mode.subject != "image":
        return
    screen, flags = imgui.get_io().display_size, imgui.WindowFlags_.no_collapse
    widgets.place_dialog(min(790, screen.x - 24), screen.y - 100)
    ui.show_code_export = bool(imgui.begin("Export code for my game", True, flags)[1])
    export_code(ui)
    imgui.end()
