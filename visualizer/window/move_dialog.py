"""The dialog that says what a move function is, and offers a file to start from."""

from functools import partial
from pathlib import Path

from visualizer.core.samples import starter_move
from visualizer.core.saving import kept_words, save_document
from visualizer.guests.languages import LANGUAGES
from visualizer.window import widgets
from visualizer.window.commands import ask_where_to_save, usual_folder
from visualizer.window.look import in_font
from visualizer.window.modal import modal
from visualizer.window.ui import FileRequest, Ui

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


def ask_for_a_move(ui: Ui) -> None:
    ui.move_suffix = ui.move_suffix or ".py"


def move_dialog(ui: Ui) -> None:
    if suffix := ui.move_suffix:
        answers = {
            "Choose my file": partial(_choose, ui),
            "Save a starter file": partial(_start, ui, suffix),
        }
        close = partial(setattr, ui, "move_suffix", "")
        modal(ui, "Use my move function", partial(_contract, ui, suffix), answers, close, 640)


def _contract(ui: Ui, suffix: str) -> None:
    widgets.text(
        "Put your collision code in one function. It is given a body, the step that the body "
        "wants to make and the solids near it, and it returns where the body ends up."
    )
    suffixes = {LANGUAGES[each].title: each for each in _CONTRACTS}

    def show(title: str) -> None:
        ui.move_suffix = suffixes[title]

    widgets.segments(ui, LANGUAGES[suffix].title, dict.fromkeys(suffixes, ""), show)
    outline, words = _CONTRACTS[suffix]
    with in_font(ui.fonts.mono, 15):
        widgets.text(outline)
    widgets.note(ui, f"{words} A solid also has one_way, and corners if it is a slope.")
    widgets.note(ui, "To remember things between ticks, take a fourth argument, state.")


def _choose(ui: Ui) -> None:
    def use(path: Path) -> None:
        ui.workspace.hunting.use_move(str(path))

    patterns = tuple(f"*{suffix}" for suffix in LANGUAGES)
    ui.file_request = FileRequest("Run your own move function", patterns, use, usual_folder(ui))


def _start(ui: Ui, suffix: str) -> None:
    def save(path: Path) -> None:
        copy = save_document(path, starter_move(suffix).read_bytes())
        ui.workspace.hunting.use_move(str(path))
        ui.workspace.notices.post(
            f"Saved {path}.{kept_words(copy)} Edit it, and it is run again each time you save."
        )

    ask_where_to_save(ui, "Save a starter file", f"move{suffix}", save)
