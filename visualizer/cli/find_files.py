"""The folder that a hunt saves its finds in."""

import itertools
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from visualizer.cli.output import tell, tell_written
from visualizer.core.errors import InputError
from visualizer.core.files import is_file, unused_path, writing
from visualizer.core.saving import save_output
from visualizer.core.text import count
from visualizer.formats.scene_files import read_scene
from visualizer.formats.scene_writer import scene_bytes
from visualizer.referee.kinds import FAULT_KINDS
from visualizer.scenes.model.level import LevelOptions

_OF_A_HUNT = re.compile(rf"({'|'.join(FAULT_KINDS)})-\d+\.(toml|png|find\.json)|reached\.png")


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
