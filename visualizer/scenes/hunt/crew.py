"""Worker processes that can be stopped at any moment, whatever the user's code is doing.

They are not started by `multiprocessing`, which would run the calling script again in each.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Self

from visualizer.core.errors import InputError
from visualizer.scenes.hunt.worker import Brief

WORKERS = 2
"""Fixed, so that a seed means the same on every machine, even for code that keeps state."""
_PATIENCE_SECONDS = 20.0
_POLL_SECONDS = 0.05
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; "
    "from visualizer.scenes.hunt.worker import serve; serve()"
)


class _Hand:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        command = [sys.executable, "-c", _START, *sys.path]
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe)
        self._answers = SimpleQueue[Any]()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def ask(self, request: object) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # It has ended, which its answer will tell.
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()

    def answer(self, waiting: Callable[[], object]) -> Any:
        for _ in range(round(_PATIENCE_SECONDS / _POLL_SECONDS)):
            try:
                answer = self._answers.get(timeout=_POLL_SECONDS)
            except Empty:
                waiting()
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer
        raise InputError("the function does not return, and cannot be interrupted")

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
            self._listener.join(_PATIENCE_SECONDS)

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            while True:
                self._answers.put(pickle.load(self._process.stdout))
        self._answers.put(InputError("the function ended the process that it was running in"))


class Crew:
    def __init__(self, brief: Brief) -> None:
        self._hands = [_Hand() for _ in range(WORKERS)]
        for hand in self._hands:
            hand.ask(brief)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for hand in self._hands:
            hand.stop()

    def answers(
        self, name: str, requests: Sequence[tuple[Any, ...]], waiting: Callable[[], object]
    ) -> Iterator[Any]:
        """In order. `waiting` may raise to end the hunt, and `requests` may be cut short."""
        serial = -1
        while (serial := serial + 1) < len(requests) + WORKERS:
            hand, has_asked = self._hands[serial % WORKERS], serial >= WORKERS
            answer = hand.answer(waiting) if has_asked else None
            if serial < len(requests):
                hand.ask((name, requests[serial]))
            if has_asked:
                yield answer
