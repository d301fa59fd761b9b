"""A run's faults, with one entry for each that lasts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from visualizer.core.text import number
from visualizer.referee.fault import Fault

# A fault that flickers is still one fault.
_LONGEST_PAUSE = 3
MOST_SPANS = 10_000
_SUDDEN = ("teleport", "tunnel")


@dataclass
class Span:
    tick: int
    last_tick: int
    first: Fault
    worst: Fault
    worst_tick: int

    @property
    def body(self) -> str:
        return self.first.body

    @property
    def is_serious(self) -> bool:
        return self.worst.is_serious

    @property
    def when(self) -> str:
        lasts = self.last_tick > self.tick
        return f"ticks {self.tick}-{self.last_tick}" if lasts else f"tick {self.tick}"

    @property
    def explanation(self) -> str:
        if self.worst.size < self.first.size + 1:
            return self.first.explanation
        if self.first.reason == self.worst.reason or self.first.kind != "inside":
            size = number(self.worst.size)
            return f"{self.first.explanation} It reaches {size} px in tick {self.worst_tick}."
        return f"{self.first.explanation} By tick {self.worst_tick}, {self.worst.explanation}"

    def to_dict(self) -> dict[str, Any]:
        span = {"object": self.body, "tick": self.tick, "last_tick": self.last_tick}
        worst = {"severity": self.worst.severity, "explanation": self.explanation}
        return span | self.first.to_dict() | worst


class FaultLog:
    def __init__(self) -> None:
        self.spans: list[Span] = []
        """By their first tick. Past MOST_SPANS, minor ones are left out; past twice that, all."""
        self._latest: dict[tuple[str, str], Span] = {}

    def add(self, tick: int, fault: Fault) -> None:
        span = self._latest.get((fault.body, fault.kind))
        # A body that stays inside is there for one reason. Each throw has a reason of its own.
        is_another = span and fault.kind in _SUDDEN and fault.cause.line != span.first.cause.line
        if span and tick - span.last_tick <= _LONGEST_PAUSE + 1 and not is_another:
            span.last_tick = tick
            if (fault.is_serious, fault.size) > (span.worst.is_serious, span.worst.size):
                span.worst, span.worst_tick = fault, tick
        elif len(self.spans) < MOST_SPANS * (1 + fault.is_serious):
            self.spans.append(Span(tick, tick, fault, fault, tick))
            self._latest[fault.body, fault.kind] = self.spans[-1]

    def with_tick(self, tick: int, faults: Sequence[Fault]) -> list[Span]:
        """The spans as they would be with these faults, which may yet be taken back."""
        if not faults:
            return self.spans
        trial = FaultLog()
        copies = {id(span): replace(span) for span in self._latest.values()}
        trial.spans = [copies.get(id(span), span) for span in self.spans]
        trial._latest = {key: copies[id(span)] for key, span in self._latest.items()}
        for fault in faults:
            trial.add(tick, fault)
        return trial.spans

    def forget_from(self, tick: int) -> None:
        while self.spans and self.spans[-1].tick >= tick:
            self.spans.pop()
        for span in self.spans:
            span.last_tick = min(span.last_tick, tick - 1)
            if span.worst_tick >= tick:
                span.worst, span.worst_tick = span.first, span.tick
        self._latest = {(span.body, span.first.kind): span for span in self.spans}
