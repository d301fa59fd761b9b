"""Bringing the main thread out of a loop that nothing traces."""

import _thread
import threading
import time


class Watchdog:
    """Raises KeyboardInterrupt in a `with` block that has taken too long."""

    def __init__(self, seconds: float) -> None:
        self.has_barked = False
        self._seconds = seconds
        self._entered: float | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    def __enter__(self) -> None:
        self.has_barked, self._entered = False, time.monotonic()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        self._entered = None
        return self.has_barked and kind is KeyboardInterrupt

    def _watch(self) -> None:
        while True:
            time.sleep(self._seconds / 4)
            if (entered := self._entered) and time.monotonic() > entered + self._seconds:
                self.has_barked, self._entered = True, time.monotonic()
                _thread.interrupt_main()
