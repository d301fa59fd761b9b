"""The folder that a hunt saves its finds in."""

import itertools
import re
import tempfile
from pathlib import Path

from visualizer.cli.output import tell, tell_written
from visualizer.core.files import is_file
from visualizer.core.saving import set_aside
from visualizer.referee.kinds import FAULT_KINDS

_FIND_NAME = re.compile(rf"({'|'.join(FAULT_KINDS)})-\d+\.(toml|png|find\.json)")


class FindFolder:
    def __init__(self, out: str | None, hunted: str | None = None) -> None:
        """The file that was `hunted` may itself be an earlier find, and stays."""
        self.path = Path(out) if out is not None else _temporary_folder()
        self._taken = {Path(hunted).resolve()} if hunted else set()

    def name_for(self, kind: str, suffix: str) -> Path:
        names = (self.path / f"{kind}-{serial}{suffix}" for serial in itertools.count(1))
        return next(path for path in names if path.resolve() not in self._taken)

    def note_saved(self, path: Path, copy: Path | None) -> None:
        self._taken.add(path.resolve())
        if copy:
            tell_written(path, copy)

    def clear_earlier(self) -> None:
        """An earlier hunt's finds would pass for this one's."""
        for path in sorted(self.path.iterdir()):
            if (
                _FIND_NAME.fullmatch(path.name)
                and is_file(path)
                and path.resolve() not in self._taken
            ):
                fate = f"kept as {copy}" if (copy := set_aside(path)) else "removed"
                tell(f"{path} is not a find of this hunt, and is {fate}.")


def _temporary_folder() -> Path:
    """A find names the user's files by relative paths, which cannot reach another drive."""
    is_near = Path(tempfile.gettempdir()).drive == Path.cwd().drive
    return Path(tempfile.mkdtemp(prefix="hunt-", dir=None if is_near else Path.cwd()))
