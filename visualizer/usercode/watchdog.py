"""Bringing a thread out of a loop that tracing does not see, or where nothing traces."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import Any

_LOOK_SECONDS = 0.1


class Overdue(BaseException):
    """Not an Exception, so that the user's own `except Exception` lets it by."""


class Watchdog:
    def __init__(self) -> None:
        self._deadlines: dict[int, float] = {}
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def run(self, work: Callable[[], Any], seconds: float) -> Any:
        """Raises Overdue inside the work if it takes longer than this."""
        own = threading.get_ident()
        if self._thread is None:
            self._thread = threading.Thread(target=self._watch, daemon=True)
            self._thread.start()
        self._deadlines[own] = time.monotonic() + seconds
        try:
            return work()
        finally:
            with self._lock:
                del self._deadlines[own]

    def _watch(self) -> None:
        while True:
            time.sleep(_LOOK_SECONDS)
            with self._lock:
                for thread, deadline in list(self._deadlines.items()):
                    if time.monotonic() > deadline:
                        self._deadlines[thread] = time.monotonic() + 1
                        raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                        raise_in(ctypes.c_ulong(thread), ctypes.py_object(Overdue))


WATCHDOG = Watchdog()
