"""One agent's process: asking it things, and killing it when it does not answer in time."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec

from visualizer.core.processes import end_child, kill_child, start_child
from visualizer.guests.protocol import Load, Mishap, Patch, Reply, Request

PixelSource = Callable[[int, int], Patch]

# An agent says for itself where it hung. Only one that cannot even do that is killed.
_GRACE_SECONDS = 0.4
_LOOK_SECONDS = 0.1
_REPLIES = msgspec.json.Decoder(Reply)


class _Process:
    def __init__(self, command: Sequence[str]) -> None:
        self._child, self._ended = start_child(command), threading.Event()
        self._deadline, self._was_late = math.inf, False
        threading.Thread(target=self._watch, daemon=True).start()

    def send(self, message: object) -> None:
        assert self._child.stdin is not None
        with suppress(OSError):  # It has ended, which its reply will tell.
            self._child.stdin.write(msgspec.json.encode(message) + b"\n")
            self._child.stdin.flush()

    def reply_to(self, request: Request, pixels: PixelSource | None) -> Reply:
        assert self._child.stdout is not None
        self._deadline = time.monotonic() + request.seconds + _GRACE_SECONDS
        try:
            while (reply := _REPLIES.decode(self._child.stdout.readline())).wants and pixels:
                self.send(pixels(*reply.wants))
        except msgspec.DecodeError:
            reply = Reply(failure=Mishap("hung" if self._was_late else "died"))
        self._deadline = math.inf
        return reply

    def end(self) -> None:
        self._ended.set()
        end_child(self._child)

    def _watch(self) -> None:
        while not self._ended.wait(_LOOK_SECONDS):
            if time.monotonic() > self._deadline:
                self._was_late = True
                kill_child(self._child)


class Guest:
    """Its process starts when it is first needed, and again after it has hung or died."""

    def __init__(self, command: Sequence[str], load: Load) -> None:
        self._command, self._load = command, load
        self._process: _Process | None = None
        self._lock = threading.RLock()

    def start(self) -> Reply:
        """Afresh, with none of what the user's code has remembered. Returns how loading went."""
        with self._lock:
            self.end()
            self._process = _Process(self._command)
            (reply,) = self.ask([self._load])
            if reply.failure:
                self.end()
            return reply

    def ask(self, requests: Sequence[Request], pixels: PixelSource | None = None) -> list[Reply]:
        """There is no reply to those after one that ends the process."""
        with self._lock:
            if self._process is None and (loaded := self.start()).failure:
                return [loaded]
            assert self._process is not None
            replies = []
            try:
                self._process.send(requests)
                for request in requests:
                    replies.append(reply := self._process.reply_to(request, pixels))
                    if reply.failure and reply.failure.kind in ("hung", "died"):
                        self.end()
                        break
            except BaseException:
                self.end()  # Or the next question would get the answer to this one.
                raise
            return replies

    def end(self) -> None:
        if process := self._process:
            self._process = None
            process.end()
