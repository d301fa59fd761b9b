"""What the playhead, the list of faults and `run` need from any source of ticks."""

import bisect
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from visualizer.core.geometry import Box
from visualizer.core.progress import Progress
from visualizer.core.text import count, first_few
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.faults import ERROR, Fault, tally
from visualizer.referee.groups import FaultGroup, Span
from visualizer.usercode.protocol import Failure

_MOST_NAMED = 6


class Coverage(NamedTuple):
    bodies: Sequence[str]
    solids: int
    doubts: Sequence[str] = ()
    """Why finding no fault would mean nothing, each to follow a colon."""
    unjudged: Sequence[str] = ()
    """Boxes that moved, and that their names alone kept from being judged."""
    has_wishes: bool = True
    respawns: int = 0
    unit: str = "tick"


class Verdict(NamedTuple):
    """What a run shows. A pass means that bodies were judged against solids, and were sound."""

    coverage: Coverage
    ticks: int
    faults: Sequence[FaultGroup]
    accepted: int = 0
    """How many more there are, which are known and meant."""

    @property
    def serious(self) -> int:
        return sum(group.is_serious for group in self.faults)

    @property
    def is_a_pass(self) -> bool:
        return not self.serious and not self.coverage.doubts

    def __str__(self) -> str:
        return " ".join([self._outcome(), *self._remarks()])

    def _outcome(self) -> str:
        coverage, minor = self.coverage, len(self.faults) - self.serious
        bodies = first_few(coverage.bodies, _MOST_NAMED) or "no body"
        if len(coverage.bodies) > _MOST_NAMED:
            bodies += f" ({len(coverage.bodies):,} bodies)"
        ticks, solids = count(self.ticks, coverage.unit), count(coverage.solids, "solid")
        judged = f"{ticks} of {bodies} against {solids}"
        if self.serious:
            return f"found {tally(self.serious, len(self.faults), 'fault')} in {judged}."
        if coverage.doubts:
            return f"no verdict on {judged}: {'; and '.join(coverage.doubts)}."
        if minor:
            return f"no serious fault was found in {judged}, and {minor:,} minor."
        return f"no {'new fault' if self.accepted else 'fault'} was found in {judged}."

    def _remarks(self) -> Iterator[str]:
        coverage = self.coverage
        if times := coverage.respawns:
            yield f"The game put a body somewhere else {count(times, 'time')}, as at a respawn."
        if coverage.unjudged:
            yield f"Not judged, because of its name: {first_few(coverage.unjudged, _MOST_NAMED)}."
        if coverage.bodies and not coverage.has_wishes:
            yield "With no velocity to go by, a snag, a gap or a bias could not be seen."


class RunStep(Protocol):
    @property
    def phase(self) -> str: ...


class RunTick(Protocol):
    """One tick. Its `str` and its `to_dict` are what `run` prints."""

    @property
    def tick(self) -> int: ...

    @property
    def steps(self) -> Sequence[RunStep]: ...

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


F = TypeVar("F", bound=RunTick)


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
    def tick(self, tick: int) -> F:
        """The nearest that there is, with its steps."""

    @abstractmethod
    def play(self, first: int | None, count: int | None) -> Iterator[F]:
        """In order and in little memory, perhaps without steps. By default, the whole run."""

    @abstractmethod
    def tick_beside(self, tick: int, by: int) -> int:
        """The same tick, where there is no other."""

    @abstractmethod
    def deciding_step(self, shown: F, event: Event) -> int: ...

    def steps_about(self, shown: F, body: str) -> Sequence[int]:
        return range(len(shown.steps))

    @abstractmethod
    def coverage(self, first: int, last: int) -> Coverage:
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


@dataclass
class Breakpoints:
    """Where playing a run should stop."""

    kinds: set[str]
    """Of faults and of other events."""
    minor_too: bool
    any_body: bool
    """Or else only the one that is followed."""

    def set_kind(self, kind: str, stops: bool) -> None:
        self.kinds = self.kinds | {kind} if stops else self.kinds - {kind}

    def first_in(self, run: AnyRun, ticks: range, followed: str | None) -> Event | None:
        """A fault comes before any other event."""
        spans = _within(run.faults, ticks)
        faults = (Event.of(span) for span in spans if span.is_serious or self.minor_too)
        for event in itertools.chain(faults, _within(run.events, ticks)):
            # Nothing moves after an error, whichever body it befell.
            is_watched = self.any_body or followed in (None, event.body) or event.kind == ERROR.name
            if event.kind in self.kinds and is_watched:
                return event
        return None


T = TypeVar("T", Span, Event)


def _within(items: Sequence[T], ticks: range) -> Sequence[T]:
    first = bisect.bisect_left(items, ticks.start, key=attrgetter("tick"))
    return items[first : bisect.bisect_left(items, ticks.stop, key=attrgetter("tick"))]
