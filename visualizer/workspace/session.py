"""What every mode works with: notices for the user, and jobs on a thread beside the window."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, unwatched
from visualizer.core.saving import kept_words
from visualizer.usercode.function import Function
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.sources import OpenImage

_SECONDS = 5
_ERROR_SECONDS = 15
_MOST = 3
T = TypeVar("T")

# Work that ends this soon is taken at once, so small files never flash a progress bar.
_GRACE_SECONDS = 0.04


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool
    expires: float


class Notices:
    def __init__(self) -> None:
        self._posted: list[Notice] = []

    def current(self) -> list[Notice]:
        return [notice for notice in self._posted if notice.expires > time.monotonic()]

    def post(self, text: str, is_error: bool = False) -> None:
        expires = time.monotonic() + (_ERROR_SECONDS if is_error else _SECONDS)
        others = [notice for notice in self.current() if notice.text != text]
        self._posted = [*others, Notice(text, is_error, expires)][-_MOST:]

    def saved(self, path: Path, copy: Path | None = None) -> None:
        self.post(f"Saved {path}.{kept_words(copy)}")

    def dismiss(self, notice: Notice | None = None) -> None:
        """One notice, or all of them."""
        self._posted = [other for other in self._posted if notice and other is not notice]

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn bad input into a notice."""
        try:
            yield
        except InputError as error:
            self.post(str(error), is_error=True)


class _CancelledError(Exception):
    pass


@dataclass
class Job:
    title: str
    _work: Callable[[Progress], Any]
    _done: Callable[[Any], None]
    _failed: Callable[[InputError], None]
    progress: float = 0
    cancelled: bool = False
    _result: Any = None
    _error: Exception | None = None

    def __post_init__(self) -> None:
        self.thread = threading.Thread(target=self._run, daemon=True)

    def cancel(self) -> None:
        self.cancelled = True

    def deliver(self) -> None:
        if isinstance(self._error, InputError):
            self._failed(self._error)
        elif self._error is not None:
            raise self._error
        else:
            self._done(self._result)

    def _run(self) -> None:
        try:
            self._result = self._work(self._report)
        except Exception as error:  # Raised again on the thread that takes delivery.
            self._error = error

    def _report(self, share: float) -> None:
        self.progress = share
        if self.cancelled:
            raise _CancelledError


class Jobs:
    """Until `threaded` is set, work is done on the spot and its errors reach the caller."""

    def __init__(self, report_failure: Callable[[InputError], None]) -> None:
        self.threaded = False
        self._report_failure = report_failure
        self._running: dict[str, Job] = {}
        self._waiting: dict[str, Job] = {}

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def is_running(self, lane: str) -> bool:
        return lane in self._running

    def visible(self) -> list[Job]:
        """A job with no title shows no progress bar."""
        jobs = (self._running | self._waiting).values()
        return [job for job in jobs if job.title and not job.cancelled]

    def start(
        self,
        lane: str,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Callable[[InputError], None] | None = None,
    ) -> None:
        """A lane runs one job at a time, and only its newest matters."""
        if not self.threaded:
            done(work(unwatched))
            return
        self.cancel(lane)
        self._waiting[lane] = Job(title, work, done, failed or self._report_failure)
        if lane not in self._running:
            self._start_waiting(lane).thread.join(_GRACE_SECONDS)
            self._deliver(lane)

    def cancel(self, lane: str) -> None:
        self._waiting.pop(lane, None)
        if lane in self._running:
            self._running[lane].cancel()

    def poll(self) -> None:
        """Deliver what has finished."""
        for lane in list(self._running):
            self._deliver(lane)

    def _start_waiting(self, lane: str) -> Job:
        job = self._running[lane] = self._waiting.pop(lane)
        job.thread.start()
        return job

    def _deliver(self, lane: str) -> None:
        job = self._running.get(lane)
        if job is None or job.thread.is_alive():
            return
        del self._running[lane]
        if lane in self._waiting:
            self._start_waiting(lane)
        if not job.cancelled:
            job.deliver()


class AuditedProbe(NamedTuple):
    """A probe that the audit made, and what it said of it."""

    at: Vec
    previous_deg: float
    cause: str = ""
    advice: str = ""


class Throw(NamedTuple):
    start: Vec | None
    velocity: Vec


@dataclass
class Session:
    preferences: Preferences
    open_audited: Callable[[AuditedProbe], None]
    blast: Callable[[Vec, float], None]
    open_find: Callable[[int], None]
    note_throw: Callable[[Throw], None]
    """It is given the one that has been replaced."""
    own_move: Function | None = None
    """The one that the user chose, which moves the bodies of each scene that they open."""
    opened_image: OpenImage | None = None
    games_folder: Path | None = None
    """Where each game's finds and choices are kept between runs."""

    def __post_init__(self) -> None:
        self.notices = Notices()
        self.jobs = Jobs(lambda error: self.notices.post(str(error), is_error=True))

    @property
    def image(self) -> OpenImage:
        if self.opened_image is None:
            raise InputError("no image is open")
        return self.opened_image
