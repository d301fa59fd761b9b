"""The folder that holds a game's private copy, and what a process that died has left there."""

import os
import re
import shutil
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from visualizer.guests.agents.python.game.mirror import SCRATCH_PREFIX
from visualizer.guests.game_script import Game
from visualizer.guests.protocol import RawFailure, ReachedLine

_COUNT_BYTES = 8
_STACK_LINE = re.compile(r'File "(.+)", line (\d+) in (.+)')


class Scratch:
    def __init__(self, game: Game) -> None:
        made = tempfile.mkdtemp(prefix=SCRATCH_PREFIX, dir=_temporary_folder_near(game.script))
        self._game, self.path = game, Path(os.path.realpath(made))
        self.remove = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        self.count_file, self.stack_file = self.path / "count", self.path / "stack"
        self.count_file.write_bytes(bytes(_COUNT_BYTES))
        self.stack_file.touch()

    @property
    def played(self) -> int:
        """How many frames of the last request were begun."""
        return int.from_bytes(self.count_file.read_bytes(), sys.byteorder)

    def explained(self, raw_failure: RawFailure) -> RawFailure:
        """By what Python's fault handler wrote. A stack with no fatal error is from our alarm."""
        stack, folders = (
            self.stack_file.read_text("latin-1"),
            (self._game.script.parent, self._game.folder),
        )
        own = (
            ReachedLine(file, int(line), function)
            for file, line, function in _STACK_LINE.findall(stack)
            if any(map(Path(file).is_relative_to, folders)) and "site-packages" not in file
        )
        is_late = stack and "Fatal Python error" not in stack
        return RawFailure("hung" if is_late else raw_failure.kind, at=next(own, None))


def _temporary_folder_near(file: Path) -> str | None:
    """On one file system, a folder's copy lists its files in the same order, as games expect."""
    for folder in (tempfile.gettempdir(), "/var/tmp"):
        with suppress(OSError):
            if Path(folder).stat().st_dev == file.stat().st_dev and os.access(folder, os.W_OK):
                return folder
    return None
