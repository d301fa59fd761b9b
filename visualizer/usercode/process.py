"""One agent's process: talking to it, and killing it when it does not answer in time."""

import math
import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from visualizer.core.processes import end_child, kill_child, start_child
from visualizer.usercode.protocol import RawFailure

# An agent says for itself where it hung. Only one that cannot even do that is killed.
_GRACE_SECONDS = 0.4
_LOOK_SECONDS = 0.1


class AgentProcess:
    def __init__(self, command: Sequence[str]) -> None:
        # So that a set of strings has the same order in each process.
        self._child = start_child(command, {**os.environ, "PYTHONHASHSEED": "0"})
        self._ended = threading.Event()
        self._deadline, self._was_late = math.inf, False
        threading.Thread(target=self._watch, daemon=True).start()

    def send(self, message: object) -> None:
        assert self._child.stdin is not None
        with suppress(OSError, ValueError):  # It has ended, which its reply will tell.
            self._child.stdin.write(msgspec.json.encode(message) + b"\n")
            self._child.stdin.flush()

    def receive(self, seconds: float) -> bytes:
        """Empty if it has ended, and `raw_failure` then says how."""
        assert self._child.stdout is not None
        self._deadline, line = time.monotonic() + seconds + _GRACE_SECONDS, b""
        with suppress(OSError, ValueError):
            line = self._child.stdout.readline()
        self._deadline = math.inf
        return line if line.endswith(b"\n") else b""

    @property
    def raw_failure(self) -> RawFailure:
        return RawFailure("hung" if self._was_late else "died")

    def kill(self) -> None:
        """From any thread."""
        kill_child(self._child)

    def end(self) -> None:
        self._ended.set()
        end_child(self._child)

    def _watch(self) -> None:
        while not self._ended.wait(_LOOK_SECONDS):
            if time.monotonic() > self._deadline:
                self._was_late = True
                self.kill()
