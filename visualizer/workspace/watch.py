"""Noticing that another program has saved a file."""

from pathlib import Path

from visualizer.core.reads import Reads, stamp_of
from visualizer.formats.open_options import OpenOptions


class FileWatch:
    """Polls a file and those that it names. A path outlives a save that is done by renaming."""

    def __init__(self, path: Path, options: OpenOptions | None = None) -> None:
        self.path, self.options = path, options or OpenOptions()
        self.reported: Reads = {path: stamp_of(path)}
        """Reading under `noting_reads` adds the files that it names."""
        self._seen = dict(self.reported)

    def changed(self, must_settle: bool = True) -> bool:
        """True once for each save, after the files have held still between two calls."""
        before, self._seen = self._seen, {path: stamp_of(path) for path in list(self.reported)}
        is_unsettled = must_settle and self._seen != before
        if self._seen[self.path] is None or is_unsettled or self._seen == self.reported:
            return False
        self.reported.update(self._seen)
        return True
