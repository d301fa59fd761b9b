"""Changing a storyboard from the window. The user's comments and layout stay as they are."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import blame
from visualizer.core.files import read_text
from visualizer.core.samples import reference_to
from visualizer.core.saving import save_document
from visualizer.core.settings import Fields
from visualizer.formats.toml import parse_toml, toml_lines
from visualizer.formats.toml_edits import as_in, editing, set_field, spelling
from visualizer.guests.function import split_spec
from visualizer.normals.probing import SearchSettings
from visualizer.tutorials.fields import FILES, fields_of, view_of
from visualizer.tutorials.idle_fields import PRESENTATION
from visualizer.tutorials.storyboard import VERSION, Storyboard, read_storyboard
from visualizer.workspace.modes.registry import MODES
from visualizer.workspace.sources import SUBJECTS
from visualizer.workspace.view import FIGURE_APPEARANCE, View

SEARCH = vars(SearchSettings())


def add_figure(path: Path, fields: Fields, suffix: str = ".png", name: str = "") -> Storyboard:
    is_new = not path.exists() or path.stat().st_size == 0
    # At the top of a new file, so that one edit there changes every figure.
    shared = {key: fields[key] for key in ("method", "radius", "step") if key in fields}
    board = Storyboard(path, "", shared) if is_new else read_storyboard(path)
    stem = name or view_of(fields).path.stem.replace("#", "")
    taken = {figure.out.lower() for figure in board.figures}
    names = [name + suffix] if name else []
    names += (f"{stem}-{serial}{suffix}" for serial in range(1, 2 * limits.FIGURES))
    out = next(n for n in names if n.lower() not in taken and not (path.parent / n).exists())
    head = "\n".join(toml_lines({"version": VERSION, **shared})) if is_new else read_text(path)
    lines = toml_lines({"out": out, **_own(fields, board)})
    with blame(path):
        parse_toml(text := "\n".join((head.rstrip("\n"), "", "[[figure]]", *lines, "")))
    save_document(path, as_in(path, text), head.encode())
    return read_storyboard(path)


def update_figure(board: Storyboard, index: int, changes: Fields) -> Storyboard:
    with editing(board.path) as document:
        table = _field(document, "figure")[index]
        for name, value in changes.items():
            if value is None and name not in board.defaults:
                table.pop(spelling(table, name), None)
            else:
                set_field(table, name, _written(name, value, board))
    return read_storyboard(board.path)


def change_everywhere(board: Storyboard, index: int, changes: Mapping[str, Any]) -> Storyboard:
    """Change settings of one figure, and of all the others that had the same value."""
    with editing(board.path) as document:
        defaults = _field(document, "defaults") or {}
        for name, value in changes.items():
            old = board.figures[index].fields.get(name, SEARCH[name])
            if board.defaults.get(name, SEARCH[name]) == old:
                set_field(document if _field(defaults, name) is None else defaults, name, value)
            for table, figure in zip(_field(document, "figure"), board.figures, strict=True):
                if _field(table, name) is not None and figure.fields.get(name, SEARCH[name]) == old:
                    set_field(table, name, value)
    return read_storyboard(board.path)


def _own(fields: Fields, board: Storyboard) -> dict[str, Any]:
    """Those that a figure needs in order to show this view, given the defaults."""
    unsaid = View(Path(), type(view_of(fields).settings)(), appearance=FIGURE_APPEARANCE)
    inherited = {**fields_of(unsaid), "mode": MODES[0].name, **board.defaults}
    needed = {*SUBJECTS, *(["mode"] if board.defaults.keys() - SEARCH.keys() else [])}
    own = {name: to for name, to in fields.items() if name in needed or inherited.get(name) != to}
    kept = {*fields, *SUBJECTS, *SEARCH, *PRESENTATION} - {"zoom"}
    own |= {name: None for name in board.defaults if name not in kept}
    return {name: _written(name, value, board) for name, value in own.items()}


def _written(name: str, value: Any, board: Storyboard) -> Any:
    if value is None:
        return False
    if name in FILES:
        return reference_to(value, board.path.parent)
    if name == "move":
        file, function = split_spec(value, "")
        return f"{reference_to(Path(file), board.path.parent)}:{function}"
    if name == "marks":
        return [{k: v for k, v in mark._asdict().items() if v} for mark in value]
    return {"solid": str, "overrides": dict}.get(name, lambda same: same)(value)


def _field(table: Fields, name: str) -> Any:
    return table.get(spelling(table, name))
