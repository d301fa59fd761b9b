"""Lessons: pages of text, most with a view; their glossary; and the course of bundled ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.files import noting_guesses, read_text
from visualizer.core.samples import referred_to, samples_folder
from visualizer.core.settings import Fields, built
from visualizer.core.tables import Table, field_name
from visualizer.core.toml import parse_toml
from visualizer.terrain.export.source import LANGUAGES, export_source
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.tutorials.fields import FIELDS, FILES, PAGE, idle_fields, merged, read_fields
from visualizer.tutorials.goals import Goal, read_goal
from visualizer.tutorials.prose import Glossary, pieces_of, unshown_in
from visualizer.tutorials.storyboard import read_head
from visualizer.workspace.sources import SUBJECTS

PAGE_FIELDS = ("title", "text", "try", "goal", "needs_program", "play", "export", "code", "figure")
_CODE_SUFFIXES = (".py", ".lua", ".js", ".gd", ".cs")


@cache
def glossary() -> dict[str, str]:
    raw = parse_toml(read_text(samples_folder() / "glossary.toml"))
    return dict(sorted(raw["terms"].items()))


def read_glossary(head: Table, pages: Sequence["Page"]) -> tuple[Glossary, list[str]]:
    """Ours with a lesson's own terms, and warnings. `false` takes out one term, or all."""
    if head.raw("glossary") is False:
        return {}, []
    terms, warnings = {term: (term, said) for term, said in glossary().items()}, []
    for typed, meaning in head.mapping("glossary").items():
        term = typed.strip()
        if meaning is False and term.lower() in terms:
            del terms[term.lower()]
        elif _is_a_setting(term, meaning, pages):
            warnings.append(
                f"glossary: '{term}' looks like a setting, and is ignored here. "
                "Settings go above the line [glossary]."
            )
        elif isinstance(meaning, str):
            terms[term.lower()] = term, meaning
        elif meaning is not False:
            raise InputError(f"glossary: '{term}' must be text in quotes, or false")
    return {term: said for _, (term, said) in sorted(terms.items()) if term and said}, warnings


def _is_a_setting(term: str, meaning: object, pages: Sequence["Page"]) -> bool:
    """A field's name is a term if it has words for a meaning, and some page uses it."""
    if field_name(term) not in (*FIELDS, *PAGE_FIELDS, "version", "program"):
        return False
    is_a_file = field_name(term) in FILES and bool(Path(str(meaning)).suffix[1:].isalnum())
    is_prose = isinstance(meaning, str) and " " in meaning.strip() and not is_a_file
    is_used = any(piece.term for page in pages for piece in pieces_of(page.text, {term: ""}))
    return not (is_prose and is_used)


class Track(NamedTuple):
    number: int
    title: str
    introduction: str
    lessons: dict[str, str]
    """The name of each one's file, with its number, such as 2.1."""


class Course(NamedTuple):
    title: str
    introduction: str
    tracks: tuple[Track, ...]

    @property
    def numbers(self) -> dict[str, str]:
        """Of all the lessons, in order."""
        return {name: number for track in self.tracks for name, number in track.lessons.items()}


@cache
def course() -> Course:
    raw = parse_toml(read_text(samples_folder() / "tracks.toml"))
    tracks = []
    for number, own in enumerate(raw["track"], 1):
        lessons = {name: f"{number}.{serial}" for serial, name in enumerate(own["lessons"], 1)}
        tracks.append(Track(number, own["title"], own["introduction"], lessons))
    return Course(raw["title"], raw["introduction"], tuple(tracks))


@dataclass(frozen=True)
class Page:
    text: str
    to_try: str
    plays: bool
    fields: Fields
    """Empty for a page of text alone."""
    code: str = ""
    """The page's search as exported source, or a file's."""
    title: str = ""
    needs_program: bool = False
    """Whether the try cannot be done on the web."""
    goal: Goal | None = None


@dataclass(frozen=True)
class Lesson:
    name: str
    """Of its file."""
    title: str
    pages: tuple[Page, ...]
    glossary: Glossary
    warnings: tuple[str, ...] = ()
    program: str = ""
    """The address at which its readers get this program, if its author gives one."""

    @property
    def needs_program(self) -> bool:
        return any(page.needs_program for page in self.pages)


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
        head, defaults = read_head(path, "page", "glossary", "program")
        pages, tables = [], []
        for place, raw in head.each("page", limits.FIGURES):
            with blame(place):
                table = Table(raw, (*FIELDS, *PAGE_FIELDS))
                table.require("text")
                own = read_fields(table, path.parent)
                pages.append(page := _page(table, own, merged(defaults, own), path.parent))
                tables += [(place, own, PAGE)] if page.fields else []
        if not pages:
            raise InputError("there is no [[page]]")
        title, program = head.text("title", path.stem), head.text("program", "")
        if program and not program.lower().startswith(("https://", "http://")):
            raise InputError("program must be an address that begins with https://")
        terms, remarks = read_glossary(head, pages)
        for serial, page in enumerate(pages, 1):
            kinds = sorted(unshown_in(page.text))
            remarks += (f"page {serial}: its text cannot hold {kind}." for kind in kinds)
        warnings = (*(each.words for each in guesses), *remarks, *idle_fields(defaults, tables))
        return Lesson(path.stem, title, tuple(pages), terms, warnings, program)


def _page(table: Table, own: Fields, fields: Fields, folder: Path) -> Page:
    language, convention = table.word("export", None, LANGUAGES), fields.get("convention")
    search = built(SearchSettings, fields)
    code = export_source(language, search, convention or "gamemaker") if language else ""
    if file := table.text("code", ""):
        with blame("code"):
            if language or not file.lower().endswith(_CODE_SUFFIXES):
                raise InputError(f"give either export, or a file of {', '.join(_CODE_SUFFIXES)}")
            code = read_text(referred_to(file, folder))
    # A page that describes a view has forgotten its file, which is said when it is shown.
    is_viewed = bool(fields.keys() & SUBJECTS.keys()) or (any(own.values()) and not language)
    text, to_try, title = (table.text(name, "") for name in ("text", "try", "title"))
    plays, shown = table.flag("play", False), fields if table.flag("figure", is_viewed) else {}
    needs_program = table.flag("needs_program", False) and bool(to_try)
    if (goal := read_goal(table, fields.get("change_body"))) and not (shown and to_try):
        raise InputError("a goal needs a try, and a figure in which to reach it")
    return Page(text, to_try, plays, shown, code, title, needs_program, goal)
