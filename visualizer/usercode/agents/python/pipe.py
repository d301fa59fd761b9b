"""An agent's end of the pipes, and the watch that ends it when it hangs or its host has gone."""

import json
import math
import os
import signal
import sys
import threading
from collections.abc import Callable
from os import _exit
from time import monotonic, sleep
from types import FrameType
from typing import Any, NoReturn

from .values import Message

LOOK_SECONDS = 0.05
_LAST_RESORT_SECONDS = 2
_SHARE_FOR_KNOWN_HANGS = 0.02
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


class Pipe:
    def __init__(
        self,
        line_at: Callable[[FrameType], Message | None],
        clock: Callable[[], float] = monotonic,
    ) -> None:
        # The user's code gets neither pipe. What it prints goes to standard error.
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._line_at, self._clock = line_at, clock
        self.known_hangs: list[list[Any]] = []
        """The files and lines at which there is no need to wait so long again."""
        self.progress: Callable[[], Message] = dict
        """What else to say, should the user's code hang."""
        self.watch()

    def watch(self) -> None:
        """Call again after a fork, which leaves the thread behind."""
        self._allowed, self._alarm_set, self._sending = [math.inf], math.inf, threading.RLock()
        threading.Thread(target=self._watch, args=(_parent(),), daemon=True).start()

    def receive(self) -> str:
        return self._requests.readline().decode() or end_everything()

    def allow(self, seconds: float) -> None:
        """From now. Infinity stops the clock."""
        self._allowed, self._alarm_set = [seconds], monotonic() + seconds
        if sys.platform != "win32":
            # It ends even a call into C that lets no other thread run, should the host be gone.
            alarm = seconds + _LAST_RESORT_SECONDS if math.isfinite(seconds) else 0
            timer = signal.ITIMER_REAL if self._clock is monotonic else signal.ITIMER_PROF
            signal.setitimer(timer, alarm)

    def allow_again(self, seconds: float) -> None:
        """As `allow`, for what is done thousands of times a second. The alarm lags a little."""
        if not 0 <= monotonic() + seconds - self._alarm_set <= _LAST_RESORT_SECONDS / 2:
            self.allow(seconds)
        self._allowed = [seconds]

    def send(self, reply: Message) -> None:
        if is_final := "wants" not in reply:
            self.allow(math.inf)
        self.send_text(_ENCODER.encode(reply), is_final)

    def send_text(self, text: str, is_final: bool = True) -> None:
        """The alarm is left running, for `allow_again`."""
        with self._sending:
            self._allowed = [math.inf] if is_final else self._allowed
            try:
                self._replies.write(text.encode(errors="replace") + b"\n")
                self._replies.flush()
            except OSError:
                end_everything()

    def _watch(self, host: int) -> None:
        """Each allowance is a new list, and is timed from when it is first seen here."""
        allowed, began = self._allowed, self._clock()
        while _parent() == host:
            sleep(LOOK_SECONDS)
            with self._sending:
                now = self._clock()
                if self._allowed is not allowed:
                    allowed, began = self._allowed, now
                if failure := self._hang((now - began) / allowed[0]):
                    self.send({"failure": failure} | self.progress())
                    break
        end_everything()

    def _hang(self, share_used: float) -> Message | None:
        if share_used <= (_SHARE_FOR_KNOWN_HANGS if self.known_hangs else 1):
            return None
        at = self._line_at(sys._current_frames()[threading.main_thread().ident or 0])
        is_known = at is not None and [at["file"], at["number"]] in self.known_hangs
        return {"kind": "hung", "at": at} if share_used > 1 or is_known else None


def _parent() -> int:
    """Windows goes on naming a parent that has ended, and is slow to do so."""
    return 0 if sys.platform == "win32" else os.getppid()


def end_everything() -> NoReturn:
    """With all that the user's code has started. The host gave us a process group of our own."""
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    _exit(0)


def hush() -> None:
    """Dropping what the user's code prints, where no one is meant to read it."""
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
