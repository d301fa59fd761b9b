"""The game's time, which passes only as its frames do, so that a run repeats."""

import selectors
import subprocess
import threading
import time
from collections.abc import Callable
from datetime import date, datetime, timezone
from functools import partial
from time import perf_counter, process_time, sleep, thread_time
from types import SimpleNamespace
from typing import Any, NamedTuple

import pygame

from .patching import replace_methods

_EPOCH_SECONDS = 1_700_000_000
_USUAL_MS = 17
# A game that reads the time this often in one frame is waiting for it to pass.
_PATIENCE = 5000
_TICKS_FOR_A_RATE = 10
_TURN_SECONDS, _TURN_LOOKS, _STALL_SECONDS = 0.0002, 250, 0.25
OUR_THREADS = 2
"""The main one, and the watch on the pipe."""


class _Sleeper(NamedTuple):
    due: float
    alarm: threading.Event


class Time:
    def __init__(
        self, is_live: bool, on_pause: Callable[[], None], is_stopped: Callable[[], bool]
    ) -> None:
        self._is_stopped, self._stalled_at = is_stopped, -1.0
        self.ms, self._is_live, self._on_pause = 0.0, is_live, on_pause
        self._period, self._reads, self._ticks = _USUAL_MS, 0, 0
        self._slept = self._paced = 0.0
        """How much of this frame's time has passed in sleeps, and in its first tick."""
        self._pacer, self._began = pygame.time.Clock(), perf_counter()
        self._sleepers: dict[threading.Thread, _Sleeper] = {}

    def measured(self) -> int:
        """Of a game that is being played: how many milliseconds its frame really took."""
        before, self._began = self._began, perf_counter()
        return min(max(round((self._began - before) * 1000), 1), 1000)

    def begin_frame(self, ms: float) -> None:
        self.ms += max((ms or self._period - self._paced) - self._slept, 0)
        self._slept = self._paced = self._reads = self._ticks = 0

    def seconds(self) -> float:
        self._reads += 1
        self.ms += self._reads > _PATIENCE
        # No two readings are the same, as a game may divide by their difference.
        return self.ms / 1000 + min(self._reads, _PATIENCE) * 2e-7 + 1e-9

    def sleep(self, seconds: float) -> None:
        if threading.current_thread() is not threading.main_thread():
            self._sleep_in_thread(seconds)
            return
        if self._is_live:
            sleep(max(seconds, 0))
        self.ms, self._slept = self.ms + seconds * 1000, self._slept + seconds * 1000
        self._on_pause()

    def _sleep_in_thread(self, seconds: float) -> None:
        """Real time ends it only if no frame comes, as the game may be waiting for this thread."""
        thread, alarm, seen = threading.current_thread(), threading.Event(), self.ms
        self._sleepers[thread] = _Sleeper(self.ms + seconds * 1000, alarm)
        while not alarm.wait(seconds + _STALL_SECONDS * (self._stalled_at != self.ms)):
            if self._is_stopped():
                self._stalled_at = -1
            elif seen == self.ms:
                self._stalled_at = seen
                self._sleepers.pop(thread, None)
                return
            seen = self.ms

    def give_threads_a_turn(self) -> None:
        """Until each sleeps again or ends. Our frames would otherwise outrun one that is busy."""
        woken = [thread for thread, each in list(self._sleepers.items()) if each.due <= self.ms]
        for sleeper in filter(None, (self._sleepers.pop(thread, None) for thread in woken)):
            sleeper.alarm.set()
        for _ in range(1 if self._is_live else _TURN_LOOKS):
            if threading.active_count() <= OUR_THREADS + len(self._sleepers):
                break
            before = process_time() - thread_time()
            sleep(_TURN_SECONDS)
            is_busy = process_time() - thread_time() - before > _TURN_SECONDS / 2
            if not (is_busy or any(t.is_alive() and t not in self._sleepers for t in woken)):
                break

    def pace(self, rate: float, since: float) -> None:
        """Wait until a frame's time has passed `since` a clock's last tick."""
        if threading.current_thread() is not threading.main_thread():
            self._sleep_in_thread((since + 1000 // max(rate, 1) * (rate > 0) - self.ms) / 1000)
            return
        if self._is_live:
            self._pacer.tick(rate)
        if rate > 0:
            self._period = round(1000 / min(max(rate, 1), 1000))
            wait = max(since + self._period - self.ms, 0)
            self.ms += wait
            if self._ticks:
                self._slept += wait
            else:
                self._paced = wait
            self._ticks += 1
        self._on_pause()

    def take_over(self) -> None:
        self._take_over_pygames()
        self._take_over_pythons()

    def _take_over_pygames(self) -> None:
        ours = self

        class Clock:
            def __init__(self) -> None:
                self._last, self._taken, self._ticks = int(ours.ms), 0, 0

            def tick(self, framerate: float = 0) -> int:
                ours.pace(framerate, self._last)
                self._taken, self._last = max(int(ours.ms) - self._last, 1), int(ours.ms)
                self._ticks += 1
                return self._taken

            def get_time(self) -> int:
                return self._taken

            def get_fps(self) -> float:
                return 1000 / self._taken if self._ticks > _TICKS_FOR_A_RATE else 0.0

            tick_busy_loop, get_rawtime = tick, get_time

        def wait(ms: float) -> int:
            self.sleep(max(ms, 0) / 1000)
            return int(max(ms, 0))

        vars(pygame.time).update(Clock=Clock, wait=wait, delay=wait)
        vars(pygame.time)["get_ticks"] = lambda: int(self.seconds() * 1000)
        if hasattr(pygame, "Clock"):
            vars(pygame)["Clock"] = Clock

    def _take_over_pythons(self) -> None:
        select, strftime = selectors.DefaultSelector.select, time.strftime

        def select_at_once(selector: Any, timeout: float | None = None) -> Any:
            """This is how asyncio sleeps."""
            if timeout and threading.current_thread() is threading.main_thread():
                self.sleep(timeout)
                timeout = 0
            return select(selector, timeout)

        def run_timer(timer: threading.Timer) -> None:
            self.sleep(timer.interval)
            if not timer.finished.is_set():
                timer.function(*timer.args, **timer.kwargs)
            timer.finished.set()

        def now(kind: Any, tz: Any = None) -> Any:
            return kind.fromtimestamp(time.time(), tz)

        # To wait for another program, as `SysFont` does, takes none of the game's time.
        vars(subprocess)["time"] = SimpleNamespace(**vars(time))
        vars(time).update(sleep=self.sleep, time=lambda: _EPOCH_SECONDS + self.seconds())
        for name in ("monotonic", "perf_counter", "process_time"):
            vars(time)[name] = self.seconds
        for name in ("time", "monotonic", "perf_counter", "process_time"):
            vars(time)[f"{name}_ns"] = partial(_in_nanoseconds, vars(time)[name])
        for name in ("localtime", "gmtime", "ctime"):
            vars(time)[name] = partial(_of_now, vars(time)[name])
        vars(time)["strftime"] = lambda form, when=None: strftime(form, when or time.localtime())
        replace_methods(date, today=classmethod(lambda kind: kind.fromtimestamp(time.time())))
        replace_methods(
            datetime,
            now=classmethod(now),
            utcnow=classmethod(lambda kind: now(kind, timezone.utc).replace(tzinfo=None)),
        )
        selectors.DefaultSelector.select = select_at_once  # type: ignore[method-assign,assignment]
        threading.Timer.run = run_timer  # type: ignore[method-assign,assignment]


def _in_nanoseconds(read: Callable[[], float]) -> int:
    return int(read() * 1e9)


def _of_now(convert: Callable[[float], Any], seconds: float | None = None) -> Any:
    return convert(time.time() if seconds is None else seconds)
