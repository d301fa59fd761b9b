"""Worker processes that can be stopped at any moment.

They are not started by `multiprocessing`, which would run the calling script again in each.
"""

import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from visualizer.core.errors import InputError
from visualizer.core.processes import end_child, start_child
from visualizer.hunts.function.worker import WorkerSetup
from visualizer.hunts.pipeline import WORKERS

_POLL_SECONDS = 0.05
_SECONDS_TO_END = 1
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; "
    "from visualizer.hunts.function.worker import serve; serve()"
)
_HOME = str(Path(__file__).parents[3])


class _WorkerProcess:
    def __init__(self) -> None:
        self._process = start_child([sys.executable, "-P", "-c", _START, *sys.path, _HOME])
        self._answers = SimpleQueue[Any]()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def ask(self, request: object) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # It has ended, which its answer will tell.
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()

    def answer(self, waiting: Callable[[], object]) -> Any:
        while True:
            try:
                answer = self._answers.get(timeout=_POLL_SECONDS)
            except Empty:
                waiting()
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer

    def ask_to_end(self) -> None:
        """So that it can end the process of the user's function first."""
        self._process.terminate()

    def end(self) -> None:
        self._listener.join(_SECONDS_TO_END)
        end_child(self._process)

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            while True:
                self._answers.put(pickle.load(self._process.stdout))
        self._answers.put(InputError("a worker's process was ended by something else"))


class Pool:
    """Its workers start when they are first needed. `waiting` may raise, to end the hunt."""

    def __init__(self, setup: WorkerSetup, waiting: Callable[[], object]) -> None:
        self._setup, self._waiting, self._workers = setup, waiting, list[_WorkerProcess]()

    def close(self) -> None:
        workers, self._workers = self._workers, []
        for worker in workers:
            worker.ask_to_end()
        for worker in workers:
            worker.end()

    def answers(self, name: str, requests: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
        """In order. `requests` may be cut short meanwhile."""
        if not self._workers:
            self._workers = [_WorkerProcess() for _ in range(WORKERS)]
            for worker in self._workers:
                worker.ask(self._setup)
        serial = -1
        while (serial := serial + 1) < len(requests) + WORKERS:
            worker, has_asked = self._workers[serial % WORKERS], serial >= WORKERS
            answer = worker.answer(self._waiting) if has_asked else None
            if serial < len(requests):
                worker.ask((name, requests[serial]))
            if has_asked:
                yield answer
