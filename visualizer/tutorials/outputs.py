"""A figure and the file that it becomes. The file's name picks the format."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.files import is_file
from visualizer.core.progress import Progress, part_of, unwatched
from visualizer.core.saving import save_output, set_aside
from visualizer.core.text import count
from visualizer.figures.draw.encoders import FORMATS
from visualizer.tutorials.film import Film
from visualizer.tutorials.staging import Library
from visualizer.tutorials.web import player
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
        self._is_numbered = self._format and not self._format.is_animated and is_animated(out.name)
        if self._is_numbered:
            self.paths = [self._numbered(n) for n in range(1, len(self.film.frames) + 1)]

    def leftovers(self) -> list[Path]:
        """The frames that a longer run has left, which would pass for the end of this one."""
        serials = range(len(self.paths) + 1, limits.FRAMES + 2) if self._is_numbered else ()
        return list(filter(is_file, map(self._numbered, serials)))

    def _numbered(self, serial: int) -> Path:
        before, digits, after = _NUMBERING.split(self.out.name, maxsplit=1)
        return self.out.with_name(f"{before}{serial:0{len(digits)}}{after}")

    def files(self, progress: Progress = unwatched) -> Iterator[tuple[Path, bytes]]:
        for index, path in enumerate(self.paths):
            share = part_of(progress, index, len(self.paths))
            share(0)
            if self._format:
                yield path, self._format.encode(self.film, index, share)
            else:
                yield path, player.figure_page(self.film, path.stem, share)


class KeptAsCopy(str):
    """A warning that a person's file now has another name."""


def deliver(
    files: Iterable[tuple[Path, bytes]], leftovers: Iterable[Path], tell: Callable[[str], object]
) -> list[Path]:
    """Write the files, and return their names. `tell` hears of all else that this changes."""
    written, removed = [], 0
    for path, data in files:
        if copy := save_output(path, data):
            tell(KeptAsCopy(f"{path} was not ours, or had been changed. It is kept as {copy}."))
        written.append(path)
    for path in leftovers:
        if copy := set_aside(path):
            tell(KeptAsCopy(f"{path} is not a frame of this run. It is kept as {copy}."))
        removed += not copy
    if removed:
        tell(f"Removed {count(removed, 'frame')} left from a longer run.")
    return written
