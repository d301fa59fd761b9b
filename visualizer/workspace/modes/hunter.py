"""What the window's two hunts share: their finds, the open one, and which have been fixed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from visualizer.core.errors import InputError
from visualizer.core.progress import Progress, tracked
from visualizer.core.text import count
from visualizer.hunts.finds import Case, Find, Outcome, Retry
from visualizer.workspace.editors import open_in_editor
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
        self.answer = ""
        """What those outcomes come to."""
        self.opened: int | None = None

    @property
    @abstractmethod
    def finds(self) -> Sequence[Find[Case]]: ...

    @property
    @abstractmethod
    def _source_folder(self) -> Path:
        """From which the finds name their files."""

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
        left = sum(each.outcome == "still there" for each in retries)
        self.answer = f"Fixed. Hunt again (H), as other {self.tries} may fail."
        if left:
            self.answer = f"Not fixed yet: {left} of {count(len(retries), 'find')} still there."
        elif any(each.find for each in retries):
            self.answer = "Not done yet: there is now another fault. Hunt again (H) to see it."
        elif "no longer reached" in self.outcomes.values():
            self.answer = "We cannot tell, as a find's place is out of reach. Hunt again (H)."
        self._session.notices.post(self.answer)

    def edit(self, index: int) -> None:
        fault = self.finds[index].fault
        cause = fault.line_to_mend or fault.cause
        open_in_editor(self._source_folder / (cause.file or ""), cause.line or 1)

    def find_under(self, pointer: Pointer) -> int | None:
        markers = (find.marker for find in self.finds) if self.opened is None else ()
        return next((i for i, box in enumerate(markers) if box and pointer.is_on(box.centre)), None)
