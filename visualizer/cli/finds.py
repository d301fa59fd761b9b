"""What a hunt of any kind tells and saves, and the causes that `--accept` leaves out."""

import itertools
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from visualizer.cli.options import flag, text_option, together
from visualizer.cli.output import tell, tell_written
from visualizer.core.errors import InputError
from visualizer.core.files import is_file, unused_path, writing
from visualizer.core.saving import save_output
from visualizer.core.text import count, pair
from visualizer.hunts.finds import Find, in_rows
from visualizer.hunts.pipeline import H, Hunt
from visualizer.platformer.files import read_scene
from visualizer.platformer.scene_writer import scene_bytes
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.referee.accepted import Accepted, Known
from visualizer.referee.faults import FAULT_KINDS

T = TypeVar("T")

flags = together(
    text_option("--accept", "FILE", "A TOML file of known causes, which do not fail --check."),
    flag("--accept-all", "Add the present causes to that file."),
)
_OF_A_HUNT = re.compile(rf"({'|'.join(FAULT_KINDS)})-\d+\.(toml|png|find\.json)|reached\.png")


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

    def leave_out(self, hunt: H) -> H:
        """Each symptom is accepted by itself, so that a known one hides no other."""
        finds = [each for find in hunt.finds for each in find.members]
        new = self.new_among(finds, lambda f: Known(f.origin, f.is_serious, f.fault))
        return replace(hunt, finds=in_rows(new), accepted=len(finds) - len(new))

    def new_among(self, found: Sequence[T], known_as: Callable[[T], Known]) -> list[T]:
        if (file := self._file) is None:
            return list(found)
        if self._adds:
            try:
                tell(f"Added {count(file.add(map(known_as, found)), 'cause')} to {file.path}.")
            except InputError as error:
                self.error = error
                return list(found)
        new = [each for each in found if not file.covers(known_as(each))]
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


@dataclass(frozen=True, repr=False)
class SavedFind(Find[Any]):
    """One that has been written to a file. It has the keys of `hunt --json` as attributes."""

    directions: Sequence[str] = ()
    """How to see it again."""

    @staticmethod
    def of(find: Find[Any], directions: Sequence[str], **keys: object) -> "SavedFind":
        named = {name: value and str(value) for name, value in keys.items()}
        fields: dict[str, Any] = vars(find) | {"more_keys": {**find.more_keys, **named}}
        return SavedFind(**fields, directions=directions)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in (keys := self.to_dict()):
            raise AttributeError(f"a find has no '{name}'")
        return keys[name]

    def __repr__(self) -> str:
        fault, times = self.fault, count(self.count, "time")
        where = f", from {pair(self.start.origin)}" if self.start else ""
        head = (
            f"{self.origin.title} ({fault.severity}), seen {times}, as in {fault.unit} {self.tick}"
        )
        what = self.as_a_sentence(fault.explanation)
        parts = self.headline, head + where, what, *self.remarks, *self.directions
        return "\n  ".join(filter(None, parts))


class HuntReport(NamedTuple):
    hunt: Hunt[Any]
    finds: Sequence[SavedFind]
    summary: str
    unsaved: InputError | None
    """Why a file could not be written."""
    opening: Sequence[str] = ()
