"""Lesson files: pages of text, each with a view that it talks about."""

from dataclasses import dataclass
from pathlib import Path

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.samples import samples_folder
from visualizer.formats.tables import Table
from visualizer.tutorials.fields import FIELDS, View, merged, read_view
from visualizer.tutorials.storyboard import read_head


@dataclass(frozen=True)
class Page:
    text: str
    to_try: str
    plays: bool
    view: View


@dataclass(frozen=True)
class Lesson:
    title: str
    pages: tuple[Page, ...]


def bundled_lessons() -> list[Lesson]:
    return [read_lesson(path) for path in sorted((samples_folder() / "lessons").glob("*.toml"))]


def read_lesson(path: Path) -> Lesson:
    with blame(path):
        head, defaults = read_head(path, "page")
        pages = []
        for place, raw in head.each("page", limits.FIGURES):
            with blame(place):
                table = Table(raw, (*FIELDS, "text", "try", "play"))
                table.require("text")
                view = merged(defaults, read_view(table, path.parent))
                pages.append(
                    Page(
                        table.text("text", ""),
                        table.text("try", ""),
                        table.flag("play", False),
                        view,
                    )
                )
        if not pages:
            raise InputError("there is no [[page]]")
        return Lesson(head.text("title", path.stem), tuple(pages))
