"""Building all of a storyboard's figures, or checking that they are up to date."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, refuse_to_overwrite, write_whole
from visualizer.core.progress import Progress, part_of, unwatched
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.film import Film
from visualizer.tutorials.staging import Library
from visualizer.tutorials.storyboard import Storyboard, read_storyboard

_LOG = logging.getLogger("visualizer")


def record(
    storyboard: PathLike,
    out: PathLike | None = None,
    *,
    check: bool = False,
    markdown: PathLike | None = None,
    progress: Progress = unwatched,
    warn: Callable[[str], object] = _LOG.warning,
) -> list[Path]:
    """Build a storyboard's figures, and return the files that were written.

    With `check`, write nothing, and return the files that are missing or out of date.
    `warn` is told of each field that cannot apply.
    """
    board = read_storyboard(storyboard)
    folder = Path(storyboard).parent if out is None else Path(out)
    for warning in board.warnings:
        warn(f"{storyboard}: {warning}")
    with blame(storyboard):
        films = _plan(board, folder)
    if markdown is not None and Path(markdown).suffix.lower() not in (".md", ".markdown"):
        raise InputError(f"{markdown}: the page's name must end in .md")
    found = []
    for path, data in _files(board, films, markdown, progress):
        if not check:
            write_whole(path, data)
        if not check or not _holds(path, data):
            found.append(path)
    return found


def _plan(board: Storyboard, folder: Path) -> list[Film]:
    if not board.figures:
        raise InputError("there is no [[figure]] to record")
    library, films = Library(), []
    for figure in board.figures:
        with blame(figure.place):
            films.append(Film(figure_of(figure.fields), folder / figure.out, library))
    owners: dict[str, str] = {}
    for figure, film in zip(board.figures, films, strict=True):
        with blame(f"{figure.place}: out"):
            for path in film.paths:
                real = Path(os.path.realpath(path))
                if not real.is_relative_to(os.path.realpath(folder)):
                    raise InputError("a link leads it out of the output folder")
                if real.is_dir():
                    raise InputError("this is a folder")
                # Some file systems do not tell letter case apart.
                if (owner := owners.setdefault(str(real).lower(), figure.place)) != figure.place:
                    raise InputError(f"{owner} writes the same file")
                refuse_to_overwrite(path, library.files)
    return films


def _files(
    board: Storyboard, films: list[Film], markdown: PathLike | None, progress: Progress
) -> Iterator[tuple[Path, bytes]]:
    for index, film in enumerate(films):
        yield from film.files(part_of(progress, index, len(films)))
    if markdown is not None:
        yield Path(markdown), _page(board, films, Path(markdown).parent).encode()


def _holds(path: Path, data: bytes) -> bool:
    try:
        found = path.read_bytes()
    except OSError:
        return False
    # Git may have given a text file Windows line ends.
    return found == data or (
        path.suffix.lower() in (".svg", ".md") and found.replace(b"\r\n", b"\n") == data
    )


def _page(board: Storyboard, films: list[Film], folder: Path) -> str:
    blocks = [f"# {_plain(board.title or board.path.stem)}"]
    for film in films:
        link = quote(Path(os.path.relpath(film.paths[-1], folder)).as_posix())
        blocks.append(f"![{_plain(film.alt)}]({link})")
        blocks += [f"*{_plain(film.caption)}*"] if film.caption.strip() else []
    return "\n\n".join(blocks) + "\n"


def _plain(text: str) -> str:
    """One line that Markdown will show as it stands."""
    line = re.sub(r"[\\`*_\[\]#|~$]", r"\\\g<0>", " ".join(text.split()))
    return line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
