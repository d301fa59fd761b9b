"""Lessons as web pages, and the page that lists the bundled ones. An author's text stays text."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from urllib.parse import quote

from visualizer.core.errors import blame
from visualizer.core.progress import Progress, part_of
from visualizer.referee.mistakes import mistakes
from visualizer.tutorials.controls import with_own_values
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.film import Film
from visualizer.tutorials.lessons import (
    Lesson,
    Track,
    bundled_lessons,
    course,
    glossary,
)
from visualizer.tutorials.prose import Glossary, anchor_of, html_of, pieces_of
from visualizer.tutorials.staging import Library
from visualizer.tutorials.web.downloads import wheel_bytes, wheel_name
from visualizer.tutorials.web.handles import missing_handles
from visualizer.tutorials.web.player import page, player_of, with_assets

_MISTAKES = "Classic collision mistakes"


def how_to_get_the_program(address: str = "") -> str:
    """With no address, its wheel lies beside the page."""
    wheel = wheel_name()
    steps = (
        f'Get it from <a href="{escape(address)}">{escape(address)}</a>.</p>'
        if address
        else f'Download <a href="{wheel}" download>{wheel}</a>, and run these in its folder:</p>'
        f'<pre><code>pip install "{wheel}[games]"\ncollision-visualizer</code></pre>'
    )
    return (
        '<h2 id="get-the-program">Get the program</h2>'
        "<p>These figures were made with Collision Visualizer, a desktop program in which you can "
        f"change everything and open your own levels. It needs Python 3.11 or later. {steps}"
    )


def glossary_list(used: Iterable[str], terms: Glossary) -> str:
    entries = "".join(
        f'<dt id="{anchor_of(term)}">{escape(term)}</dt><dd>{escape(terms[term])}</dd>'
        for term in sorted(used, key=str.lower)
    )
    return f"<h2>Glossary</h2><dl>{entries}</dl>" if entries else ""


def listing(code: str) -> str:
    button = '<button type="button">Copy</button>'
    # The style sheet numbers the lines, so that the numbers are not copied.
    lines = "\n".join(f"<span>{escape(line)}</span>" for line in code.split("\n"))
    return f'<div class="cv-listing">{button}<pre>{lines}</pre></div>'


class LessonPage:
    """Making one checks everything, so that writing it cannot fail on bad input."""

    def __init__(
        self,
        lesson: Lesson,
        library: Library,
    ) -> None:
        self.lesson = lesson
        self.download: tuple[str, str] | None = None
        """For one that is not bundled: the archive of its files, and its own place in that."""
        self.warnings: list[str] = []
        self.films: dict[int, Film] = {}
        """By the index of each page that has a figure."""
        for index, each in enumerate(lesson.pages):
            if each.fields:
                with blame(f"page {index + 1}"):
                    figure = figure_of(with_own_values(each.fields, library))
                    self.films[index] = Film(figure, library, is_animated=True, is_web=True)
                    self.warnings += (f"page {index + 1}: {r}" for r in self._remarks_on(index))

    def _remarks_on(self, index: int) -> Iterator[str]:
        film, each = self.films[index], self.lesson.pages[index]
        yield from missing_handles(film)
        if goal := each.goal:
            goal.check(film.leads[0].workspace)
            first = film.leads[film.opening_take]
            is_met, seen = first.meets(goal, first.opening_frame), goal.seen_in(first.workspace)
            if is_met:
                yield "its goal is met as the page opens."
            moments = ((film.leads[take], frame) for take, frame in film.frames)
            if not (each.needs_program or any(shot.meets(goal, at) for shot, at in moments)):
                yield f"no control of its figure reaches its goal. It opens with {seen}."

    def about_tries(self) -> str:
        """For its author, who alone knows which of them can be done on the web."""
        pages = list(enumerate(self.lesson.pages, 1))
        marked = [str(serial) for serial, each in pages if each.needs_program]
        others = [str(serial) for serial, each in pages if each.to_try and not each.needs_program]
        said = [f"Tries that need the program: {_pages(marked)}."] if marked or others else []
        if others:
            said.append(
                f"Tries to do on the web: {_pages(others)}. "
                "If one cannot be done there, give its page needs_program = true."
            )
        return " ".join(said)

    def html(self, progress: Progress, number: str = "", links: str = "", over: str = "") -> bytes:
        """A site gives the lesson's `number`, its `links`, and the HTML `over` its title."""
        lesson, sections, letters = self.lesson, [], set[str]()
        for index, each in enumerate(lesson.pages):
            parts = [f"<h2>{escape(each.title)}</h2>"] if each.title else []
            parts += [html_of(each.text, lesson.glossary), self._function(index)]
            parts.append(self._to_try(index))
            if film := self.films.get(index):
                share = part_of(progress, index, len(lesson.pages))
                player = player_of(film, share, each.plays, each.goal)
                parts.append(f'<div class="cv-figure">{player.html}</div>')
                letters |= player.letters
            parts += [listing(each.code)] if each.code else []
            sections.append(f'<section id="page-{index + 1}">{"".join(parts)}</section>\n')
        pieces = (p for each in lesson.pages for p in pieces_of(each.text, lesson.glossary))
        ending = how_to_get_the_program(lesson.program) if lesson.needs_program else ""
        ending += glossary_list({piece.term for piece in pieces if piece.term}, lesson.glossary)
        title, nav = f"{number} {lesson.title}".lstrip(), f"<nav>{links}</nav>" if links else ""
        body = f"{nav}{over}<h1>{escape(title)}</h1>{''.join(sections)}{nav}{ending}"
        return framed(title, body, letters)

    def _function(self, index: int) -> str:
        """The code that moves the page's bodies, the first time that it does."""
        moves = [each.fields.get("move") for each in self.lesson.pages]
        if moves[index] is None or moves[index] in moves[:index] or index not in self.films:
            return ""
        source = self.films[index].leads[0].mode.source
        return listing("\n".join(source.lines).rstrip()) if source else ""

    def _to_try(self, index: int) -> str:
        if not (words := self.lesson.pages[index].to_try):
            return ""
        if not self.lesson.pages[index].needs_program:
            return f'<div class="cv-try">{html_of(words, {})}</div>'
        lesson, files = f"--lesson {self.lesson.name}", ""
        if self.download:
            archive, lesson = quote(self.download[0]), shlex.quote(self.download[1])
            files = f', unpack <a href="{archive}" download>this lesson\'s files</a>'
        command = escape(f"collision-visualizer {lesson} --page {index + 1}")
        return (
            f'<div class="cv-try cv-in-program">{html_of(words, {})}<p class="cv-how">'
            f'This needs the desktop program. <a href="#get-the-program">Get it</a>{files}, and '
            f"open this page with <code>{command}</code></p></div>"
        )


def _pages(numbers: Sequence[str]) -> str:
    return f"page{'s' * (len(numbers) > 1)} {', '.join(numbers)}" if numbers else "none"


def framed(title: str, body: str, letters: set[str]) -> bytes:
    main = f'<main class="cv-lesson">{body}</main>'
    return page(title, with_assets(main, letters, "lesson"), "background: #fff")


def site(progress: Progress) -> Iterator[tuple[str, bytes]]:
    """Each file, by name."""
    lessons, library = bundled_lessons(), Library()
    for index, lesson in enumerate(lessons):
        share = part_of(progress, index, len(lessons))
        yield f"{lesson.name}.html", lesson_in_site(lessons, index, library, share)
    yield wheel_name(), wheel_bytes()
    yield "mistakes.html", _mistakes_page()
    yield "index.html", _contents(lessons)


def lesson_in_site(
    lessons: list[Lesson], index: int, library: Library, progress: Progress
) -> bytes:
    lesson = lessons[index]
    links = [_link(other, "Previous: ") for other in lessons[:index][-1:]]
    links += ['<a href="index.html">All lessons</a>']
    links += [_link(other, "Next: ") for other in lessons[index + 1 : index + 2]]
    links += [] if lessons[index + 1 :] else [f'<a href="mistakes.html">{_MISTAKES}</a>']
    track = next(track for track in course().tracks if lesson.name in track.lessons)
    over = f'<p class="cv-track-name">{_heading(track)}</p>'
    planned = LessonPage(lesson, library)
    return planned.html(progress, track.lessons[lesson.name], "".join(links), over)


def _heading(track: Track) -> str:
    return f"Track {track.number}: {escape(track.title)}"


def _link(lesson: Lesson, before: str = "") -> str:
    words = f"{before}{course().numbers[lesson.name]} {escape(lesson.title)}"
    return f'<a href="{lesson.name}.html">{words}</a>'


def _mistakes_page() -> bytes:
    entries = mistakes().values()
    links = "".join(f'<li><a href="#{e.name}">{escape(e.seen)}</a></li>' for e in entries)
    parts = [
        '<nav><a href="index.html">All lessons</a></nav>',
        f"<h1>{_MISTAKES}</h1><ul>{links}</ul>",
    ]
    for each in entries:
        parts.append(f'<h2 id="{each.name}">{escape(each.seen)}</h2>')
        for words, code in ((each.why, each.wrong), (each.cure, each.right)):
            parts += [html_of(words, {}), listing(code.rstrip())]
    return framed(_MISTAKES, "".join(parts), set())


def _contents(lessons: list[Lesson]) -> bytes:
    title, introduction, tracks = course()
    parts = [f"<h1>{escape(title)}</h1>", html_of(introduction, glossary())]
    for track in tracks:
        own = "".join(f"<li>{_link(each)}</li>" for each in lessons if each.name in track.lessons)
        parts.append(f"<h2>{_heading(track)}</h2>{html_of(track.introduction, {})}<ul>{own}</ul>")
    parts.append(f'<h2>Look up your bug</h2><p><a href="mistakes.html">{_MISTAKES}</a></p>')
    parts += [how_to_get_the_program(), glossary_list(glossary(), glossary())]
    return framed(title, "".join(parts), set())
