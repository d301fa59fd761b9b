"""Reading storyboard files."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.encodings import noting_guesses
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, read_text
from visualizer.core.settings import Fields
from visualizer.core.tables import Table, check_version
from visualizer.formats.toml import parse_toml
from visualizer.tutorials.fields import FIELDS, merged, read_fields
from visualizer.tutorials.idle_fields import ANIMATION, STILL, idle_fields
from visualizer.tutorials.outputs import is_animated

VERSION = 1
_OTHER_KINDS = {"page": "lesson", "object": "scene", "tilemap": "scene"}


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
        idle = idle_fields(
            defaults,
            [(at, own, ANIMATION if is_animated(out) else STILL) for at, out, own in tables],
        )
        warnings = (*(guess.words for guess in guesses), *idle)
        return Storyboard(path, head.text("title", ""), defaults, tuple(figures), warnings)


def _figures(head: Table, folder: Path) -> Iterator[tuple[str, str, Fields]]:
    for place, raw in head.each("figure", limits.FIGURES):
        with blame(place):
            table = Table(raw, (*FIELDS, "out"))
            table.require("out")
            out = table.text("out", "").replace("\\", "/")
            if PureWindowsPath(out).anchor or ".." in out.split("/") or "\0" in out:
                raise InputError(f"out: '{out}' would leave the output folder")
            yield place, out, read_fields(table, folder)
