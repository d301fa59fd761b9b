"""Changing a storyboard from the window. The user's comments and layout stay as they are."""

from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import read_text, write_whole
from visualizer.core.samples import reference_to
from visualizer.formats.tables import parse_toml, toml_lines, toml_value
from visualizer.normals.probing import SearchSettings
from visualizer.tutorials.fields import FILES, SOURCES, View, source_field
from visualizer.tutorials.storyboard import VERSION, Storyboard, read_storyboard

SEARCH = vars(SearchSettings())
# What a figure gets when it says nothing, and so need not say.
_USUAL: dict[str, Any] = {
    **SEARCH,
    **{"solid": "auto", "outside": "air", "view": "both", "theme": "light"},
    **{"convention": "gamemaker", "invert": False, "magnifier": False, "hide": [], "mode": "probe"},
}
_PRESENTATION = ("caption", "alt", "scale", "transparent", "pace", "hold")


def add_figure(path: Path, view: View, suffix: str = ".png") -> Storyboard:
    is_new = not path.exists() or path.stat().st_size == 0
    # At the top of a new file, so that one edit there changes every figure.
    shared = {name: view[name] for name in ("method", "radius", "step") if name in view}
    board = Storyboard(path, "", shared, ()) if is_new else read_storyboard(path)
    stem, taken = (
        view[source_field(view)].stem.replace("#", ""),
        {f.out.lower() for f in board.figures},
    )
    names = (f"{stem}-{serial}{suffix}" for serial in range(1, 2 * limits.FIGURES))
    out = next(n for n in names if n.lower() not in taken and not (path.parent / n).exists())
    head = "\n".join(toml_lines({"version": VERSION, **shared})) if is_new else read_text(path)
    lines = [
        head.rstrip("\n"),
        "",
        "[[figure]]",
        *toml_lines({"out": out, **_own(view, board)}),
        "",
    ]
    return _write(path, "\n".join(lines))


def update_figure(board: Storyboard, index: int, view: View) -> Storyboard:
    """Make one figure show this view. It keeps its name and its caption."""
    figure = board.figures[index]
    if "strip" in figure.view:
        raise InputError(f"{figure.out} is a strip, which only the file can describe")
    if "ticks" in figure.view:
        view = {**view, "ticks": figure.view["ticks"], "tick": None}
    if not figure.out.lower().endswith((".png", ".svg")):
        view = {**view, "at_step": None}
    own = _own({name: value for name, value in view.items() if value is not None}, board)
    with _editing(board) as document:
        table = _field(document, "figure")[index]
        for name in list(table):
            if name.lower() not in ("out", *_PRESENTATION, *own):
                del table[name]
        for name, value in own.items():
            _set(table, name, value)
    return read_storyboard(board.path)


def search_changes(view: View, settings: SearchSettings) -> dict[str, Any]:
    """The settings that differ from a figure's."""
    own = vars(settings).items() if "image" in view else ()
    return {name: value for name, value in own if value != view.get(name, SEARCH[name])}


def change_everywhere(board: Storyboard, index: int, changes: Mapping[str, Any]) -> Storyboard:
    """Change settings of one figure, and of all the others that had the same value."""
    with _editing(board) as document:
        defaults = _field(document, "defaults") or {}
        for name, value in changes.items():
            old = board.figures[index].view.get(name, SEARCH[name])
            if board.defaults.get(name, SEARCH[name]) == old:
                _set(document if _field(defaults, name) is None else defaults, name, value)
            for table, figure in zip(_field(document, "figure"), board.figures, strict=True):
                if _field(table, name) is not None and figure.view.get(name, SEARCH[name]) == old:
                    _set(table, name, value)
    return read_storyboard(board.path)


def _own(view: View, board: Storyboard) -> dict[str, Any]:
    """The fields that a figure needs in order to show this view, given the defaults."""
    inherited, defaults = {**_USUAL, **board.defaults}, board.defaults
    is_unclear = bool(defaults.keys() - SEARCH.keys())
    own = {
        name: reference_to(value, board.path.parent) if name in FILES else value
        for name, value in view.items()
        if name in SOURCES or (name == "mode" and is_unclear) or inherited.get(name) != value
    }
    kept = {*view, *SOURCES, *_PRESENTATION, *SEARCH}
    return own | {name: False for name in defaults if name not in kept}


@contextmanager
def _editing(board: Storyboard) -> Iterator[MutableMapping[str, Any]]:
    import tomlkit  # Here, because it is slow to import and seldom needed.

    document = tomlkit.parse(read_text(board.path))
    yield document
    _write(board.path, document.as_string())


def _field(table: Mapping[str, Any], name: str) -> Any:
    return next((value for key, value in table.items() if key.lower() == name), None)


def _set(table: MutableMapping[str, Any], name: str, value: object) -> None:
    spelled = next((key for key in table if key.lower() == name), name)
    table[spelled] = parse_toml(f"v = {toml_value(value)}")["v"]


def _write(path: Path, text: str) -> Storyboard:
    with blame(path):
        parse_toml(text)
    uses_crlf = path.exists() and b"\r\n" in path.read_bytes()
    write_whole(path, (text.replace("\n", "\r\n") if uses_crlf else text).encode())
    return read_storyboard(path)
