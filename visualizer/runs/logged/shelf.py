"""Records kept in a temporary file, so that a long trace takes little memory."""

import tempfile
import threading
import weakref
from array import array

from visualizer.core.errors import InputError


class RecordFile:
    def __init__(self) -> None:
        self._ends = array("q", [0])
        self._lock = threading.Lock()
        self._is_at_end = True
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the shelf)
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> bytes:
        with self._lock:
            self._is_at_end = False
            self._file.seek(self._ends[index])
            return self._file.read(self._ends[index + 1] - self._ends[index])

    def append(self, record: bytes) -> None:
        with self._lock:
            try:
                if not self._is_at_end:
                    self._file.seek(self._ends[-1])
                self._is_at_end = True
                self._ends.append(self._ends[-1] + self._file.write(record))
            except OSError as error:
                raise InputError(f"it cannot be copied for reading ({error.strerror})") from None
