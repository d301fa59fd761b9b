"""What a hunt of any kind tells and saves, and the causes that `--accept` leaves out."""

import itertools
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import click

from visualizer.cli.options import together
from visualizer.cli.output import tell, tell_written
from visualizer.core.errors import InputError
from visualizer.core.files import is_file, unused_path, writing
from visualizer.core.saving import save_output
from visualizer.core.text import count
from visualizer.hunts.function.finds import FunctionFind
from visualizer.hunts.function.hunting import Hunt
from visualizer.hunts.game.finds import GameFind
from visualizer.hunts.game.report import GameHunt
from visualizer.platformer.files import read_scene
from visualizer.platformer.scene_writer import scene_bytes
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.referee.accepted import Accepted, Known
from visualizer.referee.faults import FAULT_KINDS

T = TypeVar("T")

flags = together(
    click.option(
        "--accept", metavar="FILE", help="A TOML file of known causes, which do not fail --check."
    ),
    click.option("--accept-all", is_flag=True, help="Add the present causes to that file."),
)
_OF_A_HUNT = re.compile(rf"({'|'.join(FAULT_KINDS)})-\d+\.(toml|png|find\.json)|reached\.png")
AnyHunt = TypeVar("AnyHunt", Hunt, GameHunt)


class Acceptance:
    """`--accept` and `--accept-all`, which `run` and `hunt` share."""

    def __init__(self, given: Mapping[str, Any], sources: Path | None = None) -> None:
        """The file is read at once, so that a slip in it does not cost a whole hunt."""
        if sources is None and given["move"]:
            sources = Path(given["move"]).parent
        self.error: InputError | None = None
        """Why the file could not be written."""
        file, self._adds = given["accept"], given["accept_all"]
        if self._adds and file is None:
            raise click.UsageError("--accept-all needs --accept FILE, to say where to write.")
        self._file = None if file is None else Accepted(Path(file), self._adds, sources)

    def new_among(self, found: Sequence[T], known_as: Callable[[T], Known]) -> list[T]:
        if (file := self._file) is None:
            return list(found)
        if self._adds:
            try:
                tell(f"Added {count(file.add(map(known_as, found)), 'cause')} to {file.path}.")
            except InputError as error:
                self.error = error
                return list(found)
        new = [each for each in found if not file.covers(*known_as(each)[:2])]
        if known := len(found) - len(new):
            tell(f"Accepted, as {file.path} says: {count(known, 'known cause')}.")
        return new


class FindFolder:
    """A failure to write is kept in `error`, so that the finds can still be printed."""

    def __init__(self, out: str | None, hunted: str | None = None) -> None:
        """The file that was `hunted` may itself be an earlier find, and stays."""
        self._out, self._stems = out, set[str]()
        self.error: InputError | None = None
        try:
            if out is not None:
                self._move_earlier_aside(Path(out), Path(hunted).resolve() if hunted else None)
        except InputError as error:
            self.error = error

    @cached_property
    def path(self) -> Path:
        if self._out is not None:
            return Path(self._out)
        # A find names the user's files by relative paths, which cannot reach another drive.
        is_near = Path(tempfile.gettempdir()).drive == Path.cwd().drive
        with writing("a temporary folder"):
            return Path(tempfile.mkdtemp(prefix="hunt-", dir=None if is_near else Path.cwd()))

    def next_stem(self, kind: str) -> str:
        stems = (f"{kind}-{serial}" for serial in itertools.count(1))
        self._stems.add(stem := next(each for each in stems if each not in self._stems))
        return stem

    def save(self, name: str, write: Callable[[Path], Path | None]) -> Path | None:
        """`write` returns the copy of a file that it had to keep."""
        try:
            if copy := write(path := self.path / name):
                tell_written(path, copy)
        except InputError as error:
            self.error = self.error or error
            return None
        return path

    def _move_earlier_aside(self, folder: Path, hunted: Path | None) -> None:
        """They would pass for this hunt's finds."""
        with writing(folder):
            files = [p for p in folder.iterdir() if _OF_A_HUNT.fullmatch(p.name) and is_file(p)]
            earlier = [path for path in files if path.resolve() != hunted]
            # Should they not all be moved, this hunt's finds take other names.
            self._stems = {path.name.partition(".")[0] for path in files}
            if any(path.stem != "reached" for path in earlier):
                (aside := unused_path(folder, "earlier", "")).mkdir()
                for path in earlier:
                    _move(path, aside / path.name)
                tell(f"Moved {count(len(earlier), 'file')} of an earlier hunt to {aside}.")
                self._stems = {path.stem for path in files if path not in earlier}


def _move(path: Path, to: Path) -> None:
    """A scene names its images from its own folder, and must go on finding them."""
    revised = None
    with suppress(InputError):
        scene = read_scene(path, LevelOptions()) if path.suffix == ".toml" else None
        if scene and (scene.art or any(not terrain.outlines for terrain in scene.terrains)):
            revised = scene_bytes(scene, to, path)
    path.rename(to)
    if revised and (copy := save_output(to, revised)):
        tell_written(to, copy)


class SavedFind(Protocol):
    @property
    def find(self) -> FunctionFind | GameFind: ...

    def to_dict(self) -> dict[str, Any]: ...


class Report(NamedTuple):
    lines: Sequence[SavedFind]
    summary: str
    is_interrupted: bool
    is_void: bool
    """Whether a pass would mean nothing."""
    opening: Sequence[str] = ()
    unsaved: InputError | None = None
    """Why a file could not be written."""


def without_accepted(result: AnyHunt, acceptance: Acceptance) -> AnyHunt:
    new = acceptance.new_among(
        result.finds, lambda f: Known(f.origin, f.fault.is_serious, f.fault.explanation)
    )
    return replace(result, finds=new, accepted=len(result.finds) - len(new))
