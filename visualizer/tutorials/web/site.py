"""Lessons as web pages, and the page that lists the bundled ones. An author's text stays text."""

from collections.abc import Iterable, Iterator
from html import escape

from visualizer.core.errors import blame
from visualizer.core.progress import Progress, part_of
from visualizer.referee.mistakes import mistakes
from visualizer.tutorials.controls import named_in, titles_of, with_own_values
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.film import Film
from visualizer.tutorials.lessons import (
    Glossary,
    Lesson,
    Piece,
    Track,
    bundled_lessons,
    course,
    glossary,
    pieces_of,
)
from visualizer.tutorials.staging import Library
from visualizer.tutorials.web.player import buttons_of, page, player_of

_MISTAKES = "Classic collision mistakes"
GET_THE_PROGRAM = (
    '<h2 id="get-the-program">Get the program</h2>'
    "<p>These figures were made with Collision Visualizer, a desktop program in which you can "
    "change everything and open your own levels. It needs Python 3.11 or later. In a copy of its "
    "source, run <code>pip install &quot;.[games]&quot;</code>, and then "
    "<code>collision-visualizer</code>.</p>"
)


def paragraph(text: str, terms: Glossary) -> str:
    return f"<p>{''.join(_piece(piece, terms) for piece in pieces_of(text, terms))}</p>"


def _piece(piece: Piece, terms: Glossary) -> str:
    words = escape(piece.words)
    if piece.term:
        meaning = escape(terms[piece.term])
        return f'<a class="cv-term" href="#{_anchor(piece.term)}" title="{meaning}">{words}</a>'
    if piece.link:
        return f'<a href="{escape(piece.link)}">{words}</a>'
    return f"<code>{words}</code>" if piece.is_code else words


def _anchor(term: str) -> str:
    return escape(term.replace(" ", "-"))


def glossary_list(used: Iterable[str], terms: Glossary) -> str:
    entries = "".join(
        f'<dt id="{_anchor(term)}">{escape(term)}</dt><dd>{escape(terms[term])}</dd>'
        for term in sorted(used)
    )
    return f"<h2>Glossary</h2><dl>{entries}</dl>" if entries else ""


def listing(code: str) -> str:
    button = '<button type="button">Copy</button>'
    # The style sheet numbers the lines, so that the numbers are not copied.
    lines = "\n".join(f"<span>{escape(line)}</span>" for line in code.split("\n"))
    return f'<div class="cv-listing">{button}<pre>{lines}</pre></div>'


class LessonPage:
    """Making one checks everything, so that writing it cannot fail on bad input."""

    def __init__(self, lesson: Lesson, library: Library, arguments: str) -> None:
        """`arguments` are those with which the program opens this lesson."""
        self.lesson, self._arguments = lesson, arguments
        self.films: dict[int, Film] = {}
        """By the index of each page that has a figure."""
        for index, each in enumerate(lesson.pages):
            if each.fields:
                with blame(f"page {index + 1}"):
                    figure = figure_of(with_own_values(each.fields, library))
                    self.films[index] = Film(figure, library, is_animated=True, is_web=True)

    def controls_tried(self, index: int) -> list[str]:
        """Those of the page that its try names, or names the key of."""
        each, film = self.lesson.pages[index], self.films.get(index)
        buttons = buttons_of(film) if film else []
        return [
            *named_in(each.to_try, titles_of(each.fields).values(), any_case=True),
            *(b.title for b in buttons if named_in(each.to_try, filter(None, (b.title, b.key)))),
            *named_in(each.to_try, ["Timeline"] if buttons else [], any_case=True),
            *named_in(each.to_try, ["Copy"] if each.code else []),
        ]

    def needs_program(self, index: int) -> bool:
        each = self.lesson.pages[index]
        if each.needs_program is None:
            return bool(each.to_try and each.fields) and not self.controls_tried(index)
        return bool(each.to_try) and each.needs_program

    def html(self, progress: Progress, number: str = "", links: str = "", over: str = "") -> bytes:
        """A site gives the lesson's `number`, its `links`, and the HTML `over` its title."""
        lesson, sections, letters = self.lesson, [], set[str]()
        for index, each in enumerate(lesson.pages):
            parts = [f"<h2>{escape(each.title)}</h2>"] if each.title else []
            parts += [paragraph(each.text, lesson.glossary), self._function(index)]
            parts.append(self._to_try(index))
            if film := self.films.get(index):
                player = player_of(film, part_of(progress, index, len(lesson.pages)), each.plays)
                parts.append(player.html)
                letters |= player.letters
            parts += [listing(each.code)] if each.code else []
            sections.append(f'<section id="page-{index + 1}">{"".join(parts)}</section>\n')
        pieces = (p for each in lesson.pages for p in pieces_of(each.text, lesson.glossary))
        ending = GET_THE_PROGRAM if any(map(self.needs_program, range(len(lesson.pages)))) else ""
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
        if not self.needs_program(index):
            return f'<div class="cv-try">{paragraph(words, {})}</div>'
        command = escape(f"collision-visualizer {self._arguments} --page {index + 1}")
        return (
            f'<div class="cv-try cv-in-program">{paragraph(words, {})}<p class="cv-how">'
            'This needs the desktop program. <a href="#get-the-program">Get it</a>, and open this '
            f"page with <code>{command}</code></p></div>"
        )


def framed(title: str, body: str, letters: set[str]) -> bytes:
    main = f'<main class="cv-lesson">{body}</main>'
    return page(title, main, letters, kind="lesson")


def site(progress: Progress) -> Iterator[tuple[str, bytes]]:
    """Each file, by name."""
    lessons, library = bundled_lessons(), Library()
    for index, lesson in enumerate(lessons):
        share = part_of(progress, index, len(lessons))
        yield f"{lesson.name}.html", lesson_in_site(lessons, index, library, share)
    yield "mistakes.html", _mistakes_page()
    yield "index.html", _contents(lessons)


def lesson_in_site(
    lessons: list[Lesson], index: int, library: Library, progress: Progress
) -> bytes:
    lesson = lessons[index]
    links = [_link(other, "Previous: ") for other in lessons[:index][-1:]]
    links += ['<a href="index.html">All lessons</a>']
    links += [_link(other, "Next: ") for other in lessons[index + 1 : index + 2]]
    track = next(track for track in course().tracks if lesson.name in track.lessons)
    over = f'<p class="cv-track-name">{_heading(track)}</p>'
    planned = LessonPage(lesson, library, f"--lesson {lesson.name}")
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
            parts += [paragraph(words, {}), listing(code.rstrip())]
    return framed(_MISTAKES, "".join(parts), set())


def _contents(lessons: list[Lesson]) -> bytes:
    title, introduction, tracks = course()
    parts = [f"<h1>{escape(title)}</h1>", paragraph(introduction, glossary())]
    for track in tracks:
        own = "".join(f"<li>{_link(each)}</li>" for each in lessons if each.name in track.lessons)
        parts.append(f"<h2>{_heading(track)}</h2>{paragraph(track.introduction, {})}<ul>{own}</ul>")
    parts.append(f'<h2>Look up your bug</h2><p><a href="mistakes.html">{_MISTAKES}</a></p>')
    parts += [GET_THE_PROGRAM, glossary_list(glossary(), glossary())]
    return framed(title, "".join(parts), set())
