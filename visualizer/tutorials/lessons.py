"""Lesson files: pages of text, each with a view that it talks about."""

from dataclasses import dataclass
from pathlib import Path

from visualizer.core import limits
from visualizer.core.encodings import noting_guesses
from visualizer.core.errors import InputError, blame
from visualizer.core.samples import samples_folder
from visualizer.core.settings import Fields, built
from visualizer.core.tables import Table
from visualizer.normals.export.source import LANGUAGES, export_source
from visualizer.normals.probing import SearchSettings
from visualizer.tutorials.fields import FIELDS, merged, read_fields
from visualizer.tutorials.idle_fields import PAGE, idle_fields
from visualizer.tutorials.storyboard import read_head


@dataclass(frozen=True)
class Page:
    text: str
    to_try: str
    plays: bool
    fields: Fields
    code: str = ""
    """The page's search, as exported source."""


@dataclass(frozen=True)
class Lesson:
    name: str
    """Of its file."""
    title: str
    pages: tuple[Page, ...]
    warnings: tuple[str, ...] = ()


def bundled_lessons() -> list[Lesson]:
    return [read_lesson(path) for path in sorted((samples_folder() / "lessons").glob("*.toml"))]


def read_lesson(path: Path) -> Lesson:
    with blame(path), noting_guesses() as guesses:
        head, defaults = read_head(path, "page")
        pages, tables = [], []
        for place, raw in head.each("page", limits.FIGURES):
            with blame(place):
                table = Table(raw, (*FIELDS, "text", "try", "play", "export"))
                table.require("text")
                own = read_fields(table, path.parent)
                tables.append((place, own, PAGE))
                words = table.text("text", ""), table.text("try", "")
                fields, language = merged(defaults, own), table.word("export", None, LANGUAGES)
                code = (
                    export_source(language, built(SearchSettings, fields), "gamemaker")
                    if language
                    else ""
                )
                pages.append(Page(*words, table.flag("play", False), fields, code))
        if not pages:
            raise InputError("there is no [[page]]")
        title = head.text("title", path.stem)
        warnings = (*(guess.words for guess in guesses), *idle_fields(defaults, tables))
        return Lesson(path.stem, title, tuple(pages), warnings)
