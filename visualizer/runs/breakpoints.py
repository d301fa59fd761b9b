"""Where playing a run should stop."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

from visualizer.referee.kinds import ERROR
from visualizer.referee.spans import Span
from visualizer.runs.run import AnyRun, Event


@dataclass
class Breakpoints:
    kinds: set[str]
    """Of faults and of other events."""
    minor_too: bool
    any_body: bool
    """Or else only the one that is followed."""

    def toggle(self, kind: str) -> None:
        self.kinds ^= {kind}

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
    first, end = (
        bisect.bisect_left(items, at, key=attrgetter("tick")) for at in (ticks.start, ticks.stop)
    )
    return items[first:end]
