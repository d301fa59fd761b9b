"""What the playhead, the list of faults and `run` need from any source of frames."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from visualizer.core.geometry import Box
from visualizer.core.progress import Progress
from visualizer.guests.failures import Failure
from visualizer.referee.fault import Fault
from visualizer.referee.spans import Span
from visualizer.runs.verdict import Coverage
from visualizer.scenes.model.scene import Scene


class Step(Protocol):
    @property
    def phase(self) -> str: ...


class Frame(Protocol):
    """One tick. Its `str` and its `to_dict` are what `run` prints."""

    @property
    def tick(self) -> int: ...

    @property
    def steps(self) -> Sequence[Step]: ...

    @property
    def boxes(self) -> Mapping[str, Box]:
        """Where each body is after the tick, by name."""

    def faults(self) -> Iterator[Fault]: ...

    def to_dict(self) -> dict[str, Any]: ...


class Event(NamedTuple):
    """Something that begins in a tick, and is worth a mark on the timeline or a breakpoint."""

    tick: int
    kind: str
    body: str = ""
    detail: str = ""

    @staticmethod
    def of(span: Span) -> "Event":
        return Event(span.tick, span.first.kind, span.body)


class Divergence(NamedTuple):
    """Where a run and its ghost first differ."""

    tick: int
    body: str
    step: int


F = TypeVar("F", bound=Frame)


class Run(ABC, Generic[F]):
    title: str
    """What moves its bodies."""
    bounds: Box
    event_kinds: ClassVar[Mapping[str, str]]

    @property
    @abstractmethod
    def ticks(self) -> Sequence[int]:
        """Those that are known so far, in order. They need not follow one another."""

    @property
    @abstractmethod
    def faults(self) -> Sequence[Span]:
        """By their first tick, for the ticks that are known."""

    @property
    @abstractmethod
    def events(self) -> Sequence[Event]:
        """The same, for all else that happens."""

    @property
    @abstractmethod
    def notes(self) -> Sequence[str]:
        """What its user should know before believing it."""

    @abstractmethod
    def frame(self, tick: int) -> F:
        """The nearest that there is, with its steps."""

    @abstractmethod
    def frames(self, first: int | None, count: int | None) -> Iterator[F]:
        """In order and in little memory, perhaps without steps. By default, the whole run."""

    @abstractmethod
    def tick_beside(self, tick: int, by: int) -> int:
        """The same tick, where there is no other."""

    @abstractmethod
    def deciding_step(self, frame: F, event: Event) -> int: ...

    def steps_about(self, frame: F, body: str) -> Sequence[int]:
        return range(len(frame.steps))

    @abstractmethod
    def cast(self, first: int, last: int) -> Coverage:
        """What is judged in these ticks."""

    @abstractmethod
    def scene_at(self, tick: int) -> Scene:
        """One that begins as this tick does."""

    @abstractmethod
    def ghost(self, tick: int, rule_set: str, at_start: bool = False) -> Mapping[str, Box]:
        """Where the bodies are at the end of a tick, if one of our rule sets moves them."""

    @abstractmethod
    def divergence(self, rule_set: str, shown_tick: int) -> Callable[[Progress], Divergence | None]:
        """A search that may run on another thread."""

    # A run that is still being made

    failure: Failure | None = None
    """What cut it short."""
    can_steer = False

    @property
    def length(self) -> int:
        """The last tick, unless a player goes on."""
        return self.ticks[-1]

    def prepare(self, seconds: float) -> None:
        """Work towards its length for about this long."""

    def press(self, tick: int, keys: int) -> None:
        """Hold these keys in a tick. What came after belongs to another run, and is forgotten."""

    def read_on(self) -> bool:
        """Take in what another program has added to it. True if there was anything."""
        return False


AnyRun = Run[Any]
