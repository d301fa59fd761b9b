"""The one course of a hunt: search, examine what was seen, group by cause, and sum up."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

from visualizer.core.progress import Progress
from visualizer.hunts.finds import Case, Find, Seen, Suspicion, Symptom, grouped, in_rows
from visualizer.referee.faults import tally

WORKERS = 2
"""Fixed, so that a seed means the same on every machine, even for code that keeps state."""
INTERRUPTED = "it was interrupted"
MOST_SYMPTOMS = 40
"""Beyond so many, only serious ones may be examined."""


@dataclass(frozen=True, kw_only=True)
class Hunt(ABC, Generic[Case]):
    """What a hunt came to, or has come to so far."""

    tries: ClassVar[str]
    """What it has many of."""
    finds: Sequence[Find[Case]] = ()
    accepted: int = 0
    """How many more there were, which are known and meant."""
    stop: str = ""
    """Why it ended early."""
    is_finished: bool = False

    @property
    def serious(self) -> int:
        return sum(find.is_serious for find in self.finds)

    @property
    def doubt(self) -> str:
        """Why finding nothing would mean nothing."""
        return next(self._doubts(), "")

    @property
    def summary(self) -> str:
        if not self.is_finished:
            return f"{self._effort()}, so far."
        if self.serious:
            verdict = f": {tally(self.serious, len(self.finds), 'find')}."
        elif self.doubt:
            verdict = f". There is no verdict, as {self.doubt}."
        else:
            faults = "new serious fault" if self.accepted else "serious fault"
            verdict = f". It found no {faults}; other {self.tries} may still fail."
        ending = [f"It stopped early, as {self.stop}."] if self.stop else []
        return " ".join([self._effort() + verdict, *self._remarks(), *ending])

    @abstractmethod
    def _effort(self) -> str:
        """What was tried, as the start of a sentence."""

    @abstractmethod
    def _doubts(self) -> Iterator[str]: ...

    def _remarks(self) -> Iterator[str]:
        return iter(())


H = TypeVar("H", bound=Hunt[Any])


class HuntSource(ABC, Generic[Seen, Case, H]):
    """The code that is hunted: a function, or a whole game."""

    def __init__(self, progress: Progress) -> None:
        self.suspicions = defaultdict[Symptom, Suspicion[Seen]](Suspicion)
        self.finds: list[Find[Case]] = []
        self.stop = ""
        self._progress, self._share = progress, 0.0

    def hunt(self, show: Callable[[H], object] | None = None) -> H:
        """Ctrl+C ends the search, and gives what it has seen. `show` is given that as it goes."""
        try:
            for _ in self.search():
                if show:
                    show(self.so_far())
        except KeyboardInterrupt:
            self.stop = INTERRUPTED
        examined: set[Symptom] = set()
        # Examining tries new things, on which the code may fail in a new way.
        while fresh := [each for each in self.symptoms() if each not in examined]:
            examined.update(fresh)
            self.finds += self.examine(self._worst_first(fresh))
        finds = in_rows(grouped(self.finds))
        return replace(self.so_far(), finds=finds, stop=self.stop, is_finished=True)

    @abstractmethod
    def search(self) -> Iterator[None]:
        """Add to the suspicions, and yield whenever there is more to show."""

    def symptoms(self) -> list[Symptom]:
        return list(self.suspicions)

    @abstractmethod
    def examine(self, symptoms: list[Symptom]) -> list[Find[Case]]:
        """Confirm each in a fresh process, name its line, and shrink it."""

    @abstractmethod
    def so_far(self) -> H: ...

    def _worst_first(self, symptoms: list[Symptom]) -> list[Symptom]:
        ranked = sorted(
            symptoms, key=lambda s: (not s.is_serious, -s.rank, -self.suspicions[s].times)
        )
        return [s for at, s in enumerate(ranked) if s.is_serious or at < MOST_SYMPTOMS]

    def _while_waiting(self) -> None:
        """This raises if the hunt is no longer wanted."""
        self._progress(self._share)
