"""What the window's two hunts share: their finds, the open one, and which have been fixed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from visualizer.core.errors import InputError
from visualizer.core.progress import Progress, tracked
from visualizer.core.text import count
from visualizer.hunts.finds import Case, Find, Outcome, Retry
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.session import Session

T = TypeVar("T")


class Hunter(ABC, Generic[Case]):
    tries: str
    lane: str
    """Of its jobs."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.outcomes: dict[int, Outcome] = {}
        """By the index of each find, once they have been retried."""
        self.opened: int | None = None

    @property
    @abstractmethod
    def finds(self) -> Sequence[Find[Case]]: ...

    @abstractmethod
    def _retrier(self) -> Callable[[Find[Case]], Retry[Case]]:
        """It runs on another thread."""

    def retry(self) -> None:
        finds, retry = list(self.finds), self._retrier()
        if not finds:
            raise InputError("There is nothing to retry until a hunt (H) has found something.")

        def work(progress: Progress) -> list[Retry[Case]]:
            return [retry(find) for find in tracked(finds, progress)]

        self._start("Retrying the finds", work, self._take_retries)

    def _start(self, title: str, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        self._session.jobs.start(self.lane, title, work, done)

    def _take_retries(self, retries: list[Retry[Case]]) -> None:
        self.outcomes = {index: each.outcome for index, each in enumerate(retries)}
        self._session.notices.post(self._retried)

    @property
    def _retried(self) -> str:
        outcomes = list(self.outcomes.values())
        words = f"{outcomes.count('fixed')} of {count(len(outcomes), 'find')} fixed."
        if "still there" in outcomes:
            return words
        return f"{words} Hunt again (H), as other {self.tries} may fail."

    def find_under(self, pointer: Pointer) -> int | None:
        markers = (find.marker for find in self.finds) if self.opened is None else ()
        return next((i for i, box in enumerate(markers) if box and pointer.is_on(box.centre)), None)
