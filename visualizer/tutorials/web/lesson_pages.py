"""A lesson as a web page, and all the bundled ones as a site."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from urllib.parse import quote

from visualizer.core.errors import blame
from visualizer.core.progress import Progress, part_of
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.film import Film
from visualizer.tutorials.glossary import glossary, with_terms
from visualizer.tutorials.lessons import Lesson, Page
from visualizer.tutorials.staging import Library
from visualizer.tutorials.web.assets import asset
from visualizer.tutorials.web.pages import page
from visualizer.tutorials.web.player import player_of

_TITLE = "2D collision, step by step"


class LessonPage:
    """Making one checks everything, so that writing it cannot fail on bad input."""

    def __init__(self, lesson: Lesson, library: Library) -> None:
        self.lesson, self._films = lesson, []
        for serial, each in enumerate(lesson.pages, 1):
            with blame(f"page {serial}"):
                figure = figure_of(each.fields)
                self._films.append(Film(figure, library, is_animated=True, is_web=True))

    def html(self, progress: Progress, links: str = "") -> bytes:
        sections, letters, terms = [], set[str](), set[str]()
        for index, (each, film) in enumerate(zip(self.lesson.pages, self._films, strict=True)):
            player = player_of(film, part_of(progress, index, len(self._films)))
            sections.append(_section(each, player.html))
            letters |= player.letters
            terms |= {term for _, term in with_terms(each.text) if term}
        title, nav = self.lesson.title, f"<nav>{links}</nav>" if links else ""
        body = f"{nav}<h1>{escape(title)}</h1>{''.join(sections)}{nav}{_glossary(terms)}"
        return _framed(title, body, letters)


def _framed(title: str, body: str, letters: set[str]) -> bytes:
    return page(title, f'<main class="cv-lesson">{body}</main>', letters, asset("lesson.css"))


def _section(each: Page, player: str) -> str:
    text = "".join(itertools.starmap(_linked, with_terms(each.text)))
    code = f'<pre class="cv-export">{escape(each.code)}</pre>' if each.code else ""
    to_try = f'<p class="cv-try">In the program: {escape(each.to_try)}</p>' if each.to_try else ""
    return f"<section><p>{text}</p>\n{player}{code}{to_try}</section>\n"


def _linked(words: str, term: str | None) -> str:
    if term is None:
        return escape(words)
    meaning = escape(glossary()[term])
    return f'<a class="cv-term" href="#{_anchor(term)}" title="{meaning}">{escape(words)}</a>'


def _anchor(term: str) -> str:
    return term.replace(" ", "-")


def _glossary(terms: Iterable[str]) -> str:
    entries = "".join(
        f'<dt id="{_anchor(term)}">{escape(term)}</dt><dd>{escape(glossary()[term])}</dd>'
        for term in sorted(terms)
    )
    return f"<h2>Glossary</h2><dl>{entries}</dl>" if entries else ""


def site(lessons: Sequence[Lesson], progress: Progress) -> Iterator[tuple[str, bytes]]:
    """Each file, by name."""
    library = Library()

    def link(lesson: Lesson, before: str = "") -> str:
        return f'<a href="{quote(lesson.name)}.html">{before}{escape(lesson.title)}</a>'

    for index, lesson in enumerate(lessons):
        links = ['<a href="index.html">All lessons</a>']
        links += [link(other, "Next: ") for other in lessons[index + 1 : index + 2]]
        share = part_of(progress, index, len(lessons))
        yield f"{lesson.name}.html", LessonPage(lesson, library).html(share, "".join(links))
    contents = "".join(f"<li>{link(lesson)}</li>" for lesson in lessons)
    body = f"<h1>{_TITLE}</h1><ol>{contents}</ol>{_glossary(glossary())}"
    yield "index.html", _framed(_TITLE, body, set())
