"""Asking things of the agent that runs a function of the user's."""

import threading
from collections.abc import Callable, Sequence

import msgspec

from visualizer.guests.process import AgentProcess
from visualizer.guests.protocol import Load, Patch, Reply, Request
from visualizer.guests.scripts.program import Program

PixelSource = Callable[[int, int], Patch]

_REPLIES = msgspec.json.Decoder(Reply)
# So that a set of strings has the same order in each of a function's processes.
_ENVIRONMENT = {"PYTHONHASHSEED": "0"}


class FunctionProcess:
    """Its process starts when it is first needed, and again after it has hung or died."""

    def __init__(self, command: Sequence[str], load: Load, program: Program | None) -> None:
        self._command, self._load, self.program = command, load, program
        self._process: AgentProcess | None = None
        self._lock = threading.RLock()
        self.losses = 0
        """How often its process has had to be ended."""

    def start(self) -> Reply:
        """Afresh, with none of what the user's code has remembered. Returns how loading went."""
        with self._lock:
            self.end()
            self._process = AgentProcess(self._command, _ENVIRONMENT)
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
                    replies.append(reply := self._reply_to(self._process, request, pixels))
                    if reply.failure and reply.failure.kind in ("hung", "died"):
                        self.end()
                        break
            except BaseException:
                self.end()  # Or the next question would get the answer to this one.
                raise
            return replies

    def end(self) -> None:
        if process := self._process:
            self._process, self.losses = None, self.losses + 1
            process.end()

    def _reply_to(
        self, process: AgentProcess, request: Request, pixels: PixelSource | None
    ) -> Reply:
        while True:
            try:
                reply = _REPLIES.decode(process.receive(request.seconds))
            except msgspec.DecodeError:
                return Reply(failure=process.raw_failure)
            if reply.imports and self.program:
                process.send(self.program.source(reply.imports))
            elif reply.wants and pixels:
                process.send(pixels(*reply.wants))
            else:
                return self.program.explained(reply, request) if self.program else reply
