"""Lesson files: pages of text, each with a view that it talks about."""

from dataclasses import dataclass
from pathlib import Path

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.samples import samples_folder
from visualizer.formats.settings import Fields
from visualizer.formats.tables import Table
from visualizer.tutorials.fields import FIELDS, merged, read_fields
from visualizer.tutorials.idle_fields import PAGE, idle_fields
from visualizer.tutorials.storyboard import read_head


@dataclass(frozen=True)
class Page:
    text: str
    to_try: str
    plays: bool
    fields: Fields


@dataclass(frozen=True)
class Lesson:
    title: str
    pages: tuple[Page, ...]
    warnings: tuple[str, ...] = ()


def bundled_lessons() -> list[Lesson]:
    return [read_lesson(path) for path in sorted((samples_folder() / "lessons").glob("*.toml"))]


def read_lesson(path: Path) -> Lesson:
    with blame(path):
        head, defaults = read_head(path, "page")
        pages, tables = [], []
        for place, raw in head.each("page", limits.FIGURES):
            with blame(place):
                table = Table(raw, (*FIELDS, "text", "try", "play"))
                table.require("text")
                own = read_fields(table, path.parent)
                tables.append((place, own, PAGE))
                words = table.text("text", ""), table.text("try", "")
                fields = {"magnifier": True} | merged(defaults, own)
                pages.append(Page(*words, table.flag("play", False), fields))
        if not pages:
            raise InputError("there is no [[page]]")
        title = head.text("title", path.stem)
        return Lesson(title, tuple(pages), tuple(idle_fields(defaults, tables)))
