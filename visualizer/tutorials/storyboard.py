"""Reading storyboard files, and changing one from the window with its comments kept."""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, noting_guesses, read_text
from visualizer.core.samples import reference_to
from visualizer.core.saving import save_document
from visualizer.core.settings import Fields
from visualizer.core.tables import Table, check_version
from visualizer.core.toml import as_in, editing, parse_toml, set_field, spelling, toml_lines
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.tutorials.fields import (
    ANIMATION,
    FIELDS,
    FILES,
    PRESENTATION,
    STILL,
    WEB_PAGE,
    fields_of,
    idle_fields,
    merged,
    read_fields,
    view_of,
)
from visualizer.tutorials.outputs import WEB, is_animated
from visualizer.usercode.function import split_spec
from visualizer.workspace.modes.registry import MODES
from visualizer.workspace.sources import SUBJECTS
from visualizer.workspace.view import FIGURE_APPEARANCE, View, as_plain_data

VERSION = 1
_OTHER_KINDS = {"page": "lesson", "object": "scene", "tilemap": "scene"}
SEARCH = vars(SearchSettings())


class FigureEntry(NamedTuple):
    """One [[figure]]."""

    place: str
    """Its name in messages."""
    out: str
    fields: Fields
    """With the defaults."""


@dataclass(frozen=True)
class Storyboard:
    path: Path
    title: str
    defaults: Fields
    figures: tuple[FigureEntry, ...] = ()
    warnings: tuple[str, ...] = ()


def _table_names(path: PathLike, brackets: str) -> set[str]:
    try:
        text = read_text(path) if Path(path).suffix.lower() == ".toml" else ""
    except InputError:
        return set()
    pattern = rf"^[ \t]*\[{brackets}[ \t]*(\w+)[ \t]*\]{brackets}"
    return {name.lower() for name in re.findall(pattern, text, re.MULTILINE)}


def has_tables(path: PathLike, name: str) -> bool:
    """Whether a file is TOML with such tables, which is how storyboards differ from scenes."""
    return name in _table_names(path, "{2}")


def is_meant_to_have(path: PathLike, name: str) -> bool:
    """The same, or with only a misspelling of them, which the right reader can then point out."""
    if kinds := _table_names(path, "{2}") & {"figure", *_OTHER_KINDS}:
        return name in kinds
    return bool(difflib.get_close_matches(name, _table_names(path, "+"), cutoff=0.7))


def read_head(path: Path, *tables: str) -> tuple[Table, Fields]:
    """The top of a storyboard or lesson, and the defaults that it gives."""
    raw = parse_toml(read_text(path))
    check_version(raw, VERSION)
    head = Table(raw, (*FIELDS, "version", "title", "defaults", *tables))
    with blame("defaults"):
        more = read_fields(Table(head.mapping("defaults"), FIELDS), path.parent)
    return head, read_fields(head, path.parent) | more


def read_storyboard(file: PathLike) -> Storyboard:
    path = Path(file).absolute()
    with blame(file), noting_guesses() as guesses:
        for name, kind in _OTHER_KINDS.items():
            if has_tables(path, name):
                raise InputError(f"this is a {kind}, not a storyboard of [[figure]] tables")
        head, defaults = read_head(path, "figure")
        tables = list(_figures(head, path.parent))
        figures = [FigureEntry(place, out, merged(defaults, own)) for place, out, own in tables]
        media = [(at, own, _medium_of(out)) for at, out, own in tables]
        warnings = (*(guess.words for guess in guesses), *idle_fields(defaults, media))
        return Storyboard(path, head.text("title", ""), defaults, tuple(figures), warnings)


def _medium_of(out: str) -> str:
    return WEB_PAGE if out.lower().endswith(WEB) else ANIMATION if is_animated(out) else STILL


def _figures(head: Table, folder: Path) -> Iterator[tuple[str, str, Fields]]:
    for place, raw in head.each("figure", limits.FIGURES):
        with blame(place):
            table = Table(raw, (*FIELDS, "out"))
            table.require("out")
            out = table.text("out", "").replace("\\", "/")
            if PureWindowsPath(out).anchor or ".." in out.split("/") or "\0" in out:
                raise InputError(f"out: '{out}' would leave the output folder")
            yield place, out, read_fields(table, folder)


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
    return as_plain_data(name, value)


def _field(table: Fields, name: str) -> Any:
    return table.get(spelling(table, name))
