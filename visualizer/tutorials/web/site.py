"""The bundled lessons as a site: a page for each, and one that lists them by track."""

from collections.abc import Iterator
from html import escape

from visualizer.core.progress import Progress, part_of
from visualizer.tutorials.course import Track, course
from visualizer.tutorials.glossary import glossary
from visualizer.tutorials.lessons import Lesson, bundled_lessons
from visualizer.tutorials.staging import Library
from visualizer.tutorials.web.lesson_pages import LessonPage, framed
from visualizer.tutorials.web.text import GET_THE_PROGRAM, glossary_list, paragraph


def site(progress: Progress) -> Iterator[tuple[str, bytes]]:
    """Each file, by name."""
    lessons, library = bundled_lessons(), Library()
    for index, lesson in enumerate(lessons):
        share = part_of(progress, index, len(lessons))
        yield f"{lesson.name}.html", lesson_in_site(lessons, index, library, share)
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


def _contents(lessons: list[Lesson]) -> bytes:
    title, introduction, tracks = course()
    parts = [f"<h1>{escape(title)}</h1>", paragraph(introduction, glossary())]
    for track in tracks:
        own = "".join(f"<li>{_link(each)}</li>" for each in lessons if each.name in track.lessons)
        parts.append(f"<h2>{_heading(track)}</h2>{paragraph(track.introduction, {})}<ul>{own}</ul>")
    parts += [GET_THE_PROGRAM, glossary_list(glossary(), glossary())]
    return framed(title, "".join(parts), set())
