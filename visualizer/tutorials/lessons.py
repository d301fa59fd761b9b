"""Lesson files: pages of text, most with a view that they talk about."""

from dataclasses import dataclass
from pathlib import Path

from visualizer.core import limits
from visualizer.core.encodings import noting_guesses
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.samples import samples_folder
from visualizer.core.settings import Fields, built
from visualizer.core.tables import Table
from visualizer.normals.export.source import LANGUAGES, export_source
from visualizer.normals.probing import SearchSettings
from visualizer.tutorials.course import course
from visualizer.tutorials.fields import FIELDS, merged, read_fields
from visualizer.tutorials.glossary import Glossary, read_glossary
from visualizer.tutorials.idle_fields import PAGE, idle_fields
from visualizer.tutorials.storyboard import read_head
from visualizer.workspace.sources import SUBJECTS

PAGE_FIELDS = ("title", "text", "try", "needs_program", "play", "export", "figure")


@dataclass(frozen=True)
class Page:
    text: str
    to_try: str
    plays: bool
    fields: Fields
    """Empty for a page of text alone."""
    code: str = ""
    """The page's search, as exported source."""
    title: str = ""
    needs_program: bool | None = None
    """Whether the try cannot be done on the web. None leaves that to the controls that it names."""


@dataclass(frozen=True)
class Lesson:
    name: str
    """Of its file."""
    title: str
    pages: tuple[Page, ...]
    glossary: Glossary
    warnings: tuple[str, ...] = ()


def bundled_lessons() -> list[Lesson]:
    return [read_lesson(bundled_path(name)) for name in course().numbers]


def bundled_path(wanted: str) -> Path:
    """By a lesson's name, or its number in the course."""
    numbers = course().numbers
    for name, number in numbers.items():
        if wanted in (name, number):
            return samples_folder() / "lessons" / f"{name}.toml"
    raise InputError(f"there is no lesson '{wanted}'. {suggest(wanted, numbers)}")


def read_lesson(path: Path) -> Lesson:
    with blame(path), noting_guesses() as guesses:
        head, defaults = read_head(path, "page", "glossary")
        pages, tables = [], []
        for place, raw in head.each("page", limits.FIGURES):
            with blame(place):
                table = Table(raw, (*FIELDS, *PAGE_FIELDS))
                table.require("text")
                own = read_fields(table, path.parent)
                pages.append(page := _page(table, own, merged(defaults, own)))
                tables += [(place, own, PAGE)] if page.fields else []
        if not pages:
            raise InputError("there is no [[page]]")
        title = head.text("title", path.stem)
        warnings = (*(guess.words for guess in guesses), *idle_fields(defaults, tables))
        return Lesson(path.stem, title, tuple(pages), read_glossary(head), warnings)


def _page(table: Table, own: Fields, fields: Fields) -> Page:
    language, convention = table.word("export", None, LANGUAGES), fields.get("convention")
    search = built(SearchSettings, fields)
    code = export_source(language, search, convention or "gamemaker") if language else ""
    # A page that describes a view has forgotten its file, which is said when it is shown.
    is_viewed = bool(fields.keys() & SUBJECTS.keys()) or (any(own.values()) and not language)
    return Page(
        table.text("text", ""),
        table.text("try", ""),
        table.flag("play", False),
        fields if table.flag("figure", is_viewed) else {},
        code,
        table.text("title", ""),
        table.flag("needs_program", None),
    )
