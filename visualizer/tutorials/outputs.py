"""A figure and the file that it becomes. The file's name picks the format."""

import re
from collections.abc import Iterator
from pathlib import Path

from visualizer.core.errors import InputError
from visualizer.core.progress import Progress, part_of, unwatched
from visualizer.figures.draw.encoders import FORMATS
from visualizer.tutorials.film import Film
from visualizer.tutorials.staging import Library
from visualizer.tutorials.web import pages
from visualizer.workspace.view import Figure

WEB = ".html"
_NUMBERING = re.compile(r"(#{2,})")


def is_animated(name: str) -> bool:
    """Numbered stills and web pages are animations too."""
    suffix = Path(name).suffix.lower()
    is_moving = suffix == WEB or (suffix in FORMATS and FORMATS[suffix].is_animated)
    return is_moving or bool(_NUMBERING.search(Path(name).name))


class Output:
    """Making one checks everything, so that recording it cannot fail on bad input."""

    def __init__(self, figure: Figure, out: Path, library: Library | None = None) -> None:
        self.out, suffix = out, out.suffix.lower()
        if suffix not in (*FORMATS, WEB):
            raise InputError(f"'{out.name}' must end in one of {', '.join((*FORMATS, WEB))}")
        self._format = FORMATS.get(suffix)
        if self._format:
            self._format.check()
        self.film = Film(figure, library or Library(), is_animated(out.name), suffix == WEB)
        self.paths = [out]
        if self._format and not self._format.is_animated and is_animated(out.name):
            before, digits, after = _NUMBERING.split(out.name, maxsplit=1)
            serials = range(1, len(self.film.frames) + 1)
            self.paths = [out.with_name(f"{before}{n:0{len(digits)}}{after}") for n in serials]

    def files(self, progress: Progress = unwatched) -> Iterator[tuple[Path, bytes]]:
        for index, path in enumerate(self.paths):
            share = part_of(progress, index, len(self.paths))
            share(0)
            if self._format:
                yield path, self._format.encode(self.film, index, share)
            else:
                yield path, pages.figure_page(self.film, path.stem, share)
