"""A lesson as a web page."""

from html import escape

from visualizer.core.errors import blame
from visualizer.core.progress import Progress, part_of
from visualizer.tutorials.controls import named_in, titles_of
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.film import Film
from visualizer.tutorials.lessons import Lesson
from visualizer.tutorials.own_values import with_own_values
from visualizer.tutorials.prose import pieces_of
from visualizer.tutorials.staging import Library
from visualizer.tutorials.web.assets import asset
from visualizer.tutorials.web.pages import page
from visualizer.tutorials.web.player import buttons_of, player_of
from visualizer.tutorials.web.text import GET_THE_PROGRAM, glossary_list, listing, paragraph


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
        ending = GET_THE_PROGRAM * any(map(self.needs_program, range(len(lesson.pages))))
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
    return page(title, main, letters, style=asset("lesson.css"), script=asset("lesson.js"))
