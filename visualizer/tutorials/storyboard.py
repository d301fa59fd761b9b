"""Storyboard files: reading them, and adding the present view to one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, read_text, write_whole
from visualizer.core.samples import reference_to
from visualizer.formats.tables import Table, check_version, parse_toml, toml_lines
from visualizer.normals.probing import ProbeSettings
from visualizer.tutorials.fields import (
    FIELDS,
    FILES,
    SOURCES,
    View,
    merged,
    read_view,
    source_field,
)

VERSION = 1
# What a figure gets when it says nothing, and so need not say.
_USUAL: dict[str, Any] = {
    **vars(ProbeSettings()),
    **{"solid": "auto", "outside": "air", "view": "both", "theme": "light"},
    **{"convention": "gamemaker", "invert": False, "magnifier": False, "hide": [], "mode": "probe"},
}


@dataclass(frozen=True)
class Figure:
    place: str
    """Its name in error messages."""
    out: str
    view: View


@dataclass(frozen=True)
class Storyboard:
    path: Path
    title: str
    defaults: View
    figures: tuple[Figure, ...]


def has_tables(path: PathLike, name: str) -> bool:
    """Whether a file is TOML with such tables, which is how storyboards differ from scenes."""
    try:
        text = read_text(path) if Path(path).suffix.lower() == ".toml" else ""
    except InputError:
        return False
    return bool(
        re.search(rf"^[ \t]*\[\[[ \t]*{name}[ \t]*\]\]", text, re.MULTILINE | re.IGNORECASE)
    )


def read_head(path: Path, tables: str) -> tuple[Table, View]:
    """The top of a storyboard or lesson, and the defaults that it gives."""
    raw = parse_toml(read_text(path))
    check_version(raw, VERSION)
    head = Table(raw, (*FIELDS, "version", "title", "defaults", tables))
    with blame("defaults"):
        more = read_view(Table(head.mapping("defaults"), FIELDS), path.parent)
    return head, read_view(head, path.parent) | more


def read_storyboard(file: PathLike) -> Storyboard:
    path = Path(file).absolute()
    with blame(file):
        for tables, kind in (("page", "lesson"), ("object", "scene"), ("tilemap", "scene")):
            if has_tables(path, tables):
                raise InputError(f"this is a {kind}, not a storyboard of [[figure]] tables")
        head, defaults = read_head(path, "figure")
        return Storyboard(
            path, head.text("title", ""), defaults, tuple(_figures(head, defaults, path.parent))
        )


def _figures(head: Table, defaults: View, folder: Path) -> Iterator[Figure]:
    for place, raw in head.each("figure", limits.FIGURES):
        with blame(place):
            table = Table(raw, (*FIELDS, "out"))
            table.require("out")
            out = table.text("out", "").replace("\\", "/")
            if PureWindowsPath(out).anchor or ".." in out.split("/") or "\0" in out:
                raise InputError(f"out: '{out}' would leave the output folder")
            yield Figure(place, out, merged(defaults, read_view(table, folder)))


def add_figure(path: Path, view: View) -> Storyboard:
    """Appends to the text, so that the user's comments and layout stay as they are."""
    is_new = not path.exists() or path.stat().st_size == 0
    board = Storyboard(path, "", {}, ()) if is_new else read_storyboard(path)
    stem, taken = (
        view[source_field(view)].stem.replace("#", ""),
        {f.out.lower() for f in board.figures},
    )
    out = next(
        name
        for serial in range(1, 2 * limits.FIGURES)
        if (name := f"{stem}-{serial}.png").lower() not in taken
        and not (path.parent / name).exists()
    )
    fields = {"out": out, **_differences(view, board.defaults)}
    for name in FILES:
        if fields.get(name):
            fields[name] = reference_to(fields[name], path.parent)
    before = f"version = {VERSION}\n" if is_new else read_text(path).rstrip("\n") + "\n"
    text = "\n".join([before, "[[figure]]", *toml_lines(fields), ""])
    with blame(path):
        parse_toml(text)
    uses_crlf = not is_new and b"\r\n" in path.read_bytes()
    write_whole(path, (text.replace("\n", "\r\n") if uses_crlf else text).encode())
    return read_storyboard(path)


def _differences(view: View, defaults: Mapping[str, Any]) -> dict[str, Any]:
    inherited = {**_USUAL, **defaults}
    own = {
        name: value
        for name, value in view.items()
        if name in SOURCES or (name == "mode" and defaults) or inherited.get(name) != value
    }
    kept = {*view, *SOURCES, "caption", "alt", "scale", "transparent", "pace", "hold"}
    return own | {name: False for name in defaults if name not in kept}
