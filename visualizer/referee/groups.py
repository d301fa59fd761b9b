"""A run's faults: one span for each that lasts, and one group for each cause."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace as change

from visualizer.core.text import count, number
from visualizer.referee.faults import ERROR, Cause, Fault
from visualizer.referee.twins import Twins

# A fault that flickers is still one fault.
_LONGEST_PAUSE = 3
MOST_SPANS = 10_000
_SUDDEN = ("teleport", "tunnel")
SETTINGS = {
    "one-way": "on one-way platforms",
    "slope": "on slopes",
    "pixels": "on pixel terrain",
    "moving": "on moving solids",
    "long frame": "after a long frame",
}
_MOST_TICKS = 100
# Rounding is the same whatever the body is standing on.
_ANYWHERE = ("bias", "error")

T = TypeVar("T")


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
        unit, lasts = self.first.unit, self.last_tick > self.tick
        return f"{unit}s {self.tick}-{self.last_tick}" if lasts else f"{unit} {self.tick}"

    @property
    def explanation(self) -> str:
        if self.worst.size < self.first.size + 1:
            return self.first.explanation
        then = f"{self.first.unit} {self.worst_tick}"
        if self.first.reason == self.worst.reason or self.first.kind != "inside":
            return f"{self.first.explanation} It reaches {number(self.worst.size)} px in {then}."
        return f"{self.first.explanation} By {then}, {self.worst.explanation}"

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


class CodeLine(NamedTuple):
    """Of the user's code. It has no number, as edits move those."""

    file: str = ""
    code: str = ""
    twins: Twins = Twins()

    @staticmethod
    def of(cause: Cause) -> "CodeLine":
        return CodeLine(cause.file or "", cause.code or f"line {cause.line}", cause.twins)


class Origin(NamedTuple):
    """What tells one cause from another."""

    kind: str
    involves: str = ""
    """One of SETTINGS."""
    line: CodeLine = CodeLine()
    root: CodeLine | None = None
    """The earlier line that it begins with, which is the one to mend."""
    body: str = ""
    """With no line to go by: the body's name less its number, the phase, and how it came about."""
    phase: str = ""
    how: str = ""

    @staticmethod
    def of(fault: Fault, involves: str | None = None) -> "Origin":
        cause = fault.cause
        if involves is None:
            feature = fault.solid.feature if fault.solid else ""
            involves = "long frame" if cause.condition else feature
        involves = "" if fault.kind in _ANYWHERE else involves
        if cause.file:
            root = CodeLine.of(cause.root) if cause.root else None
            return Origin(fault.kind, involves, CodeLine.of(cause), root)
        body = re.sub(r"[\W\d_]+$", "", fault.body) or fault.body
        how = cause.deed or fault.reason
        return Origin(fault.kind, involves, body=body, phase=cause.phase, how=how)

    @property
    def title(self) -> str:
        return f"{self.kind} {SETTINGS[self.involves]}" if self.involves else self.kind


@dataclass
class FaultGroup:
    origin: Origin
    spans: list[Span]
    symptoms: Sequence["FaultGroup"] = ()
    """The other faults that go back to the same line."""

    @property
    def worst(self) -> Span:
        """The first of those that are about as bad as any."""
        return max(self.spans, key=lambda span: (span.is_serious, round(span.worst.size)))

    @property
    def is_serious(self) -> bool:
        return self.worst.is_serious

    def to_dict(self) -> dict[str, Any]:
        """What `run --faults --json` prints."""
        ticks = [span.tick for span in self.spans[:_MOST_TICKS]]
        more = {"count": len(self.spans), "ticks": ticks, "involves": self.origin.involves or None}
        symptoms = [symptom_entry(each.worst.first, len(each.spans)) for each in self.symptoms]
        return self.worst.to_dict() | more | {"symptoms": symptoms}

    def __str__(self) -> str:
        others = [(each.worst.first, len(each.spans)) for each in self.symptoms]
        return " ".join([self._in_words(), *remarks_on(self.worst.first, others)])

    def _in_words(self) -> str:
        worst, spans = self.worst, self.spans
        words = f"{worst.when}: {self.origin.title} ({worst.worst.severity}). {worst.explanation}"
        if len(spans) == 1:
            return words
        bodies = len({span.body for span in spans})
        who = f", to {bodies} bodies" if bodies > 1 else ""
        when = f"from {worst.first.unit} {spans[0].tick} to {max(span.last_tick for span in spans)}"
        return f"{words} It happens {count(len(spans), 'time')} {when}{who}, and this is the worst."


def by_cause(spans: Iterable[Span]) -> list[FaultGroup]:
    """In the order in which they first show."""
    groups: dict[Origin, FaultGroup] = {}
    for span in spans:
        origin = Origin.of(span.first)
        groups.setdefault(origin, FaultGroup(origin, [])).spans.append(span)
    return list(groups.values())


def in_rows(groups: Sequence[FaultGroup]) -> list[FaultGroup]:
    """One for each line to mend, with the rest as its symptoms."""
    rows = by_line_to_mend(groups, lambda g: change(g.worst.first, is_serious=g.is_serious))
    led = (replace(first, symptoms=rest) for first, *rest in rows)
    return sorted(led, key=lambda group: group.spans[0].tick)


def by_line_to_mend(things: Sequence[T], fault_of: Callable[[T], Fault]) -> list[list[T]]:
    """A line that decides one fault, which has a root, passes that on to others.

    Each row is led by its first serious fault that names the row's line.
    """

    def line_of(cause: Cause) -> tuple[object, ...]:
        return cause.file, cause.line

    def rank(line: object, thing: T) -> tuple[bool, bool]:
        fault = fault_of(thing)
        return not fault.is_serious, line_of(fault.cause.root or fault.cause) != line

    faults = [*map(fault_of, things)]
    roots = {line_of(f.cause): line_of(f.cause.root) for f in faults[::-1] if f.cause.root}
    for one, other in itertools.combinations(filter(None, (f.cause.root for f in faults)), 2):
        if line_of(one) != line_of(other) and _are_one_mistake(one, other):
            roots.setdefault(line_of(other), roots.setdefault(line_of(one), line_of(one)))
    # A mere lead gives way to a line that another fault of the same deciding line was traced to.
    traced = {
        line_of(f.cause): line_of(f.cause.root) for f in faults if f.cause.root and f.is_traced
    }
    for fault in (each for each in faults if line_of(each.cause) in traced and not each.is_traced):
        sure, lead = traced[line_of(fault.cause)], line_of(fault.cause.root or fault.cause)
        if lead not in traced.values():
            roots = {line: sure if root == lead else root for line, root in roots.items()}
            roots[lead] = roots.get(sure, sure)
    rows: dict[object, list[T]] = {}
    for serial, (thing, fault) in enumerate(zip(things, faults, strict=True)):
        own = line_of(fault.cause.root or fault.cause)
        line = roots.get(own, own)
        is_alone = fault.kind == ERROR.name or not fault.cause.line
        rows.setdefault(serial if is_alone else line, []).append(thing)
    return [sorted(row, key=partial(rank, line)) for line, row in rows.items()]


def _are_one_mistake(one: Cause, other: Cause) -> bool:
    """Two steps that are both taken too soon are, and so are two pushes that one line undoes."""
    if (one.file, one.mistake) != (other.file, other.mistake):
        return False
    if one.mistake == "both-axes":
        return abs((one.line or 0) - (other.line or 0)) == 1
    return one.mistake == "stale-copy" and one.root == other.root


def symptom_entry(fault: Fault, times: int) -> dict[str, Any]:
    return {"kind": fault.kind, "file": fault.cause.file, "line": fault.cause.line, "count": times}


def remarks_on(fault: Fault, symptoms: Sequence[tuple[Fault, int]]) -> Iterator[str]:
    """What else there is to know of its line. Each symptom comes with how often it was seen."""
    if (mended := fault.line_to_mend) and mended.mirror:
        yield f"Line {mended.mirror} does the same on the other axis."
    told = []
    for kind in dict.fromkeys(each.kind for each, _ in symptoms):
        alike = [(each.cause.line or 0, times) for each, times in symptoms if each.kind == kind]
        lines, times = sorted({line for line, _ in alike}), sum(times for _, times in alike)
        at = f"line{'s' if lines[1:] else ''} {', '.join(map(str, lines))}"
        told.append(f"{kind} at {at} ({count(times, 'time')})")
    if told:
        yield f"The same cause also shows as {'; '.join(told)}."
