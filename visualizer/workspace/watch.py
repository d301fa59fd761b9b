"""Noticing that another program has saved a file."""

from pathlib import Path


class FileWatch:
    """Polls one file. Paint programs often save by renaming, which a path outlives."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._reported = self._seen = self._stamp()

    def changed(self) -> bool:
        """True once for each save, after the file has held still between two calls."""
        before, self._seen = self._seen, self._stamp()
        if self._seen is None or self._seen != before or self._seen == self._reported:
            return False
        self._reported = self._seen
        return True

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino
