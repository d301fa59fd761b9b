"""Lessons: pages of text, most with a view; their glossary; and the course of bundled ones."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.files import noting_guesses, read_text
from visualizer.core.samples import samples_folder
from visualizer.core.settings import Fields, built
from visualizer.core.tables import Table
from visualizer.core.toml import parse_toml
from visualizer.terrain.export.source import LANGUAGES, export_source
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.tutorials.fields import FIELDS, PAGE, idle_fields, merged, read_fields
from visualizer.tutorials.storyboard import read_head
from visualizer.workspace.sources import SUBJECTS

Glossary = Mapping[str, str]
_MARKUP = re.compile(r"`(?P<code>[^`\n]+)`|\[(?P<words>[^\[\]]+)\]\((?P<link>[^\s()]*)\)")
# One of three schemes, or a relative address, which has no colon and so can hide no other.
_SAFE_LINK = re.compile(r"(https?://|mailto:).+|[^:]+", re.IGNORECASE)
PAGE_FIELDS = ("title", "text", "try", "needs_program", "play", "export", "figure")


@cache
def glossary() -> dict[str, str]:
    raw = parse_toml(read_text(samples_folder() / "glossary.toml"))
    return dict(sorted(raw["terms"].items()))


def read_glossary(head: Table) -> Glossary:
    """Ours with a lesson's own terms. `false` takes out one term, or all."""
    if head.raw("glossary") is False:
        return {}
    own = {term.strip().lower(): meaning for term, meaning in head.mapping("glossary").items()}
    with blame("glossary"):
        for term, meaning in own.items():
            if meaning is not False and not isinstance(meaning, str):
                raise InputError(f"'{term}' must be text in quotes, or false")
    return {term: said for term, said in sorted((glossary() | own).items()) if term and said}


def with_terms(
    text: str, terms: Glossary | None = None, seen: set[str] | None = None
) -> Iterator[tuple[str, str | None]]:
    """The text in pieces. The first use of each term is a piece of its own, with that term."""
    terms, seen = glossary() if terms is None else terms, set() if seen is None else seen
    choices, done = "|".join(map(re.escape, sorted(terms, key=len, reverse=True))), 0
    for found in re.finditer(rf"(?<![\w-])({choices})(?:e?s)?(?![\w-])", text, re.IGNORECASE):
        if (term := found[1].lower()) in terms and term not in seen:
            seen.add(term)
            yield from ((text[done : found.start()], None), (found[0], term))
            done = found.end()
    yield text[done:], None


class Piece(NamedTuple):
    words: str
    term: str | None = None
    link: str | None = None
    is_code: bool = False


def pieces_of(text: str, terms: Glossary) -> Iterator[Piece]:
    """`[words]()` is neither a link nor a term. A link that is not safe stays as it was typed."""
    done, seen = 0, set[str]()
    for found in _MARKUP.finditer(text):
        if found["link"] and not _SAFE_LINK.fullmatch(found["link"]):
            continue
        yield from (Piece(*each) for each in with_terms(text[done : found.start()], terms, seen))
        words = found["code"] or found["words"]
        yield Piece(words, link=found["link"] or None, is_code=bool(found["code"]))
        done = found.end()
    yield from (Piece(*each) for each in with_terms(text[done:], terms, seen))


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
    text, to_try, title = (table.text(name, "") for name in ("text", "try", "title"))
    plays, shown = table.flag("play", False), fields if table.flag("figure", is_viewed) else {}
    return Page(text, to_try, plays, shown, code, title, table.flag("needs_program", None))
