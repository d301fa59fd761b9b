"""Reading storyboard files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, read_text
from visualizer.formats.tables import Table, check_version, parse_toml
from visualizer.tutorials.fields import (
    FIELDS,
    View,
    merged,
    read_view,
)

VERSION = 1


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
