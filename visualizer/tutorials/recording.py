"""Building all of a storyboard's figures, or checking that they are up to date."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from visualizer.core.errors import InputError, blame, ignored
from visualizer.core.files import PathLike, noting_reads, refuse_to_overwrite
from visualizer.core.progress import Progress, part_of, unwatched
from visualizer.core.samples import is_sample, located
from visualizer.core.saving import holds
from visualizer.tutorials.controls import with_own_values
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.lessons import read_lesson
from visualizer.tutorials.outputs import WEB, Output, deliver
from visualizer.tutorials.staging import Library
from visualizer.tutorials.storyboard import Storyboard, is_meant_to_have, read_storyboard
from visualizer.tutorials.web.downloads import lesson_archive, wheel_bytes, wheel_name
from visualizer.tutorials.web.handles import missing_handles
from visualizer.tutorials.web.site import LessonPage, site
from visualizer.usercode.moving import load_move

_LOG = logging.getLogger("visualizer")


class Remark(str):
    """Something that `warn` is told, though nothing is wrong."""


def _log(words: str) -> None:
    _LOG.log(logging.INFO if isinstance(words, Remark) else logging.WARNING, words)


def record(
    storyboard: PathLike,
    out: PathLike | None = None,
    *,
    check: bool = False,
    markdown: PathLike | None = None,
    move: str | Sequence[str] = (),
    progress: Progress = unwatched,
    warn: Callable[[str], object] = _log,
) -> list[Path]:
    """Build a storyboard's figures or a lesson's web page, and return the files that were written.

    `out` is a folder, or for a lesson the name of its page.
    With `check`, write nothing, and return the files that are missing or out of date.
    `warn` is told what `run` would say of each file, of each field that cannot apply, and of
    each file that is kept under another name. `move` names the files of code that may be run.
    If no figure names one, it moves the bodies of those that name no rules.
    """
    with blame("--move"):
        moves = [load_move(spec) for spec in ([move] if isinstance(move, str) else move)]
    library = Library(moves)
    storyboard = located(storyboard)
    beside = Path() if is_sample(Path(storyboard)) else Path(storyboard).parent
    folder = beside if out is None else Path(out)
    if is_meant_to_have(storyboard, "page"):
        if markdown is not None:
            warn(ignored("--markdown", "a lesson"))
        files = _lesson_files(Path(storyboard), folder, library, progress, warn)
        return _with_notes(_deliver(files, check, warn), library, warn)
    board = read_storyboard(storyboard)
    for warning in board.warnings:
        warn(f"{storyboard}: {warning}")
    with blame(storyboard):
        is_unnamed = moves and not any("move" in figure.fields for figure in board.figures)
        outputs = _plan(board, folder, library, moves[0].spec if is_unnamed else None)
    for figure, output in zip(board.figures, outputs, strict=True):
        for warning in missing_handles(output.film) if output.out.suffix.lower() == WEB else ():
            warn(f"{storyboard}: {figure.place}: {warning}")
    if markdown is not None and Path(markdown).suffix.lower() not in (".md", ".markdown"):
        raise InputError(f"{markdown}: the page's name must end in .md")
    planned = {path for output in outputs for path in output.paths}
    leftovers = [path for output in outputs for path in output.leftovers() if path not in planned]
    files = _files(board, outputs, markdown, progress)
    return _with_notes(_deliver(files, check, warn, library.not_read(leftovers)), library, warn)


def _with_notes(paths: list[Path], library: Library, warn: Callable[[str], object]) -> list[Path]:
    """They come last, as drawing a run is what shows that its function is unsteady."""
    for note in library.notes():
        warn(note)
    return paths


def record_lessons(
    out: PathLike, check: bool, progress: Progress, warn: Callable[[str], object]
) -> list[Path]:
    """The same for the bundled lessons, as a site."""
    files = ((Path(out) / name, data) for name, data in site(progress))
    return _deliver(files, check, warn)


def _deliver(
    files: Iterable[tuple[Path, bytes]],
    check: bool,
    warn: Callable[[str], object],
    leftovers: Sequence[Path] = (),
) -> list[Path]:
    if check:
        return [*(path for path, data in files if not holds(path, data)), *leftovers]
    return deliver(files, leftovers, warn)


def _lesson_files(
    path: Path, out: Path, library: Library, progress: Progress, warn: Callable[[str], object]
) -> Iterator[tuple[Path, bytes]]:
    with noting_reads(library.files):
        lesson = read_lesson(path)
    for warning in lesson.warnings:
        warn(f"{path}: {warning}")
    with blame(path):
        planned = LessonPage(lesson, library)
        library.refuse_failures()
    for warning in planned.warnings:
        warn(f"{path}: {warning}")
    if about := planned.about_tries():
        warn(Remark(f"{path}: {about}"))
    # An earlier version made a folder of such a name, which stays one.
    is_a_file = out.suffix.lower() == WEB and not out.is_dir()
    page = out if is_a_file else out / f"{lesson.name}{WEB}"
    downloads = {}
    if lesson.needs_program and not is_sample(path):
        place, downloads[f"{page.stem}-files.zip"] = lesson_archive(path, library.files)
        planned.download = f"{page.stem}-files.zip", place
    if lesson.needs_program and not lesson.program:
        downloads[wheel_name()] = wheel_bytes()
    yield page, planned.html(progress)
    yield from ((page.with_name(name), data) for name, data in downloads.items())


def _plan(board: Storyboard, folder: Path, library: Library, move: str | None) -> list[Output]:
    if not board.figures:
        raise InputError("there is no [[figure]] to record")
    outputs = []
    for figure in board.figures:
        with blame(figure.place):
            is_moved = move and "scene" in figure.fields and "rules" not in figure.fields
            fields = {**figure.fields, "move": move} if is_moved else figure.fields
            if figure.out.lower().endswith(WEB):
                fields = with_own_values(fields, library)
            outputs.append(Output(figure_of(fields), folder / figure.out, library))
            library.refuse_failures()
    owners: dict[str, str] = {}
    for figure, output in zip(board.figures, outputs, strict=True):
        with blame(f"{figure.place}: out"):
            for path in output.paths:
                real = Path(os.path.realpath(path))
                if not real.is_relative_to(os.path.realpath(folder)):
                    raise InputError("a link leads it out of the output folder")
                if real.is_dir():
                    raise InputError("this is a folder")
                # Some file systems do not tell letter case apart.
                if (owner := owners.setdefault(str(real).lower(), figure.place)) != figure.place:
                    raise InputError(f"{owner} writes the same file")
                refuse_to_overwrite(path, library.files)
    return outputs


def _files(
    board: Storyboard, outputs: list[Output], markdown: PathLike | None, progress: Progress
) -> Iterator[tuple[Path, bytes]]:
    for index, output in enumerate(outputs):
        yield from output.files(part_of(progress, index, len(outputs)))
    if markdown is not None:
        yield Path(markdown), _page(board, outputs, Path(markdown).parent).encode()


def _page(board: Storyboard, outputs: list[Output], folder: Path) -> str:
    blocks = [f"# {_plain(board.title or board.path.stem)}"]
    for output in outputs:
        film, is_picture = output.film, output.out.suffix.lower() not in (WEB, ".mp4", ".webm")
        link = quote(Path(os.path.relpath(output.paths[-1], folder)).as_posix())
        blocks.append(f"{'!' if is_picture else ''}[{_plain(film.alt)}]({link})")
        blocks += [f"*{_plain(film.caption)}*"] if film.caption.strip() else []
    return "\n\n".join(blocks) + "\n"


def _plain(text: str) -> str:
    """One line that Markdown will show as it stands."""
    line = re.sub(r"[\\`*_\[\]#|~$]", r"\\\g<0>", " ".join(text.split()))
    return line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
