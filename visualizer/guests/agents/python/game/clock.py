"""The game's time, which passes only as its frames do, so that a run repeats."""

import selectors
import threading
import time
from collections.abc import Callable
from functools import partial
from time import perf_counter, sleep
from typing import Any

import pygame

_EPOCH_SECONDS = 1_700_000_000
_USUAL_RATE = 60
# A game that reads the time this often in one frame is waiting for it to pass.
_PATIENCE = 5000


class Time:
    def __init__(self, is_live: bool, on_pause: Callable[[], None]) -> None:
        self.ms, self._is_live, self._on_pause = 0.0, is_live, on_pause
        self._rate, self._slept, self._reads = float(_USUAL_RATE), 0.0, 0
        self._pacer, self._began = pygame.time.Clock(), perf_counter()

    def measured(self) -> int:
        """Of a game that is being played: how many milliseconds its frame really took."""
        before, self._began = self._began, perf_counter()
        return min(max(round((self._began - before) * 1000), 1), 1000)

    def begin_frame(self, ms: float) -> None:
        self.ms += max((ms or round(1000 / self._rate)) - self._slept, 0)
        self._slept = self._reads = 0

    def seconds(self) -> float:
        self._reads += 1
        self.ms += self._reads > _PATIENCE
        # No two readings are the same, as a game may divide by their difference.
        return self.ms / 1000 + min(self._reads, _PATIENCE) * 2e-7 + 1e-9

    def sleep(self, seconds: float) -> None:
        is_main = threading.current_thread() is threading.main_thread()
        if self._is_live or not is_main:
            sleep(max(seconds, 0))
        if is_main:
            self.ms, self._slept = self.ms + seconds * 1000, self._slept + seconds * 1000
            self._on_pause()

    def pace(self, rate: float) -> None:
        self._rate = min(max(rate, 1), 1000) if rate > 0 else self._rate
        if self._is_live:
            self._pacer.tick(rate)
        self._on_pause()

    def take_over(self) -> None:
        ours, select = self, selectors.DefaultSelector.select

        class Clock:
            def __init__(self) -> None:
                self._last, self._taken = int(ours.ms), round(1000 / _USUAL_RATE)

            def tick(self, framerate: float = 0) -> int:
                ours.pace(framerate)
                self._taken, self._last = max(int(ours.ms) - self._last, 1), int(ours.ms)
                return self._taken

            def get_time(self) -> int:
                return self._taken

            def get_fps(self) -> float:
                return 1000 / self._taken

            tick_busy_loop, get_rawtime = tick, get_time

        def wait(ms: float) -> int:
            self.sleep(ms / 1000)
            return int(ms)

        def select_at_once(selector: Any, timeout: float | None = None) -> Any:
            """This is how asyncio sleeps."""
            if timeout and threading.current_thread() is threading.main_thread():
                self.sleep(timeout)
                timeout = 0
            return select(selector, timeout)

        vars(pygame.time).update(Clock=Clock, wait=wait, delay=wait)
        vars(pygame.time)["get_ticks"] = lambda: int(self.seconds() * 1000)
        vars(pygame)["Clock"] = Clock
        vars(time).update(sleep=self.sleep, time=lambda: _EPOCH_SECONDS + self.seconds())
        for name in ("monotonic", "perf_counter", "process_time"):
            vars(time)[name] = self.seconds
        for name in ("time", "monotonic", "perf_counter"):
            vars(time)[f"{name}_ns"] = partial(_in_nanoseconds, vars(time)[name])
        selectors.DefaultSelector.select = select_at_once  # type: ignore[method-assign,assignment]


def _in_nanoseconds(read: Callable[[], float]) -> int:
    return int(read() * 1e9)
