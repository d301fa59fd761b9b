"""How the user's code made a body's place: each number that was written, and what it came from.

An agent reports this for a move that is watched. Nothing in it depends on the language.
"""

from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

from visualizer.core.geometry import Box

_Terms = dict[int, float]
"""For each write that a number was made from, how far the number moves if that one grows by 1."""
_NONE = 1e-9


class Write(Struct):
    """A number that a line stored or handed on. An input is one too, with no line."""

    value: float
    terms: _Terms = {}
    file: str = ""
    line: int = 0
    step: int | None = None
    """Among the lines that were reported."""
    old: float | None = None
    """What its place held before."""
    replaced: int | None = None
    """The write that had put that there."""
    rounded: float = 0
    """How much of the value is owed to rounding in this line."""
    is_conditional: bool = False
    chooses: bool = False
    """Whether the line picks among values, as `min` does."""
    origin: Literal["start", "wish", "solid", "held"] | None = None
    """Of an input. What is "held" was in a rectangle or a vector when the watch began."""
    axis: int = 0
    box: Box | None = None
    """That an input, or a rectangle that has just been made, is part of."""


class Reading(Struct):
    value: float
    terms: _Terms


class Skipped(Reading):
    """What a line would have stored, had a test gone the other way."""

    line: int
    slot: int | None
    """The write that it would have replaced. None for a `return`."""
    now: float | None
    axis: int | None
    """Of a `return`."""


class Test(Struct):
    file: str
    line: int
    step: int | None
    skipped: list[Skipped]
    compared: list[Reading]


class Flow(Struct):
    writes: dict[int, Write]
    """A later one has a higher number."""
    ends: tuple[int | None, int | None]
    """The writes that are the body's x and y at the end."""
    tests: list[Test] = []
    anchors: tuple[int | None, int | None] = (None, None)
    """Those of a tile, in a game that may scroll by moving its tiles and the body alike."""
    first: int = 0
    """Writes with a lower number were made in an earlier frame."""

    def shares(self, terms: Mapping[int, float], with_replaced: bool = False) -> dict[int, float]:
        """How far a number moves if each write behind it grows by 1.

        `with_replaced` adds those that were written over, as if they had not been.
        """
        found, inherited = dict(terms), dict[int, float]()
        for index in sorted(self.writes, reverse=True):
            if abs(found.get(index, 0)) < _NONE and index in inherited:
                found[index] = inherited[index]
            if share := found.get(index):
                write = self.writes[index]
                for source, factor in write.terms.items():
                    found[source] = found.get(source, 0) + share * factor
                if with_replaced and write.replaced is not None:
                    inherited[write.replaced] = share
        return {index: share for index, share in found.items() if abs(share) > _NONE}

    def inputs_of(self, terms: Mapping[int, float]) -> Iterator[tuple[Write, float]]:
        shares = self.shares(terms).items()
        return ((self.writes[index], share) for index, share in shares if self.writes[index].origin)

    def boxes_behind(self, terms: Mapping[int, float]) -> set[Box]:
        """The rectangles whose places a number was worked out from."""
        return {box for index in self.shares(terms) if (box := self.writes[index].box)}

    def step_behind(self, write: Write, by: float) -> Write:
        """The write that made a step of `by`, which a rectangle made afresh only passes on."""
        found = copy = write
        while [*copy.terms.values()] == [1] and (index := min(copy.terms)) >= self.first:
            source = self.writes[index]
            if abs(source.value + copy.rounded - copy.value) > 1e-6:
                break
            step = 0 if source.old is None else source.value - source.old
            found, copy = source if step * by > 0 and abs(step - by) <= 1 else found, source
        return found

    def track(self, axis: int, reach: float) -> list[Write]:
        """The writes that held the body's place on one axis, in order.

        `reach` is how far one copy of the place may be from the next.
        """
        found, index = list[Write](), self.ends[axis]
        while index is not None and index >= self.first and not self.writes[index].origin:
            found.append(write := self.writes[index])
            sources = [i for i, factor in write.terms.items() if abs(factor - 1) < _NONE]
            gaps = {i: abs(self.writes[i].value - write.value) for i in sources}
            copied = [i for i in sources if not gaps[i] and self.writes[i].old is not None]
            nearest = min(
                (i for i in sources if gaps[i] <= reach), key=gaps.__getitem__, default=None
            )
            index = copied[0] if copied else nearest if write.replaced is None else write.replaced
        return found[::-1]


def places_by_step(flow: Flow | None, start: Box, end: Box, steps: int) -> list[Box]:
    """Where the code held the body as each of its lines was about to run."""
    places = [list(start.origin) for _ in range(steps)]
    for axis in (0, 1):
        track = flow.track(axis, 2 * max(start.size) + abs(end[axis] - start[axis])) if flow else []
        for write in (each for each in track if each.step is not None):
            # The code may keep the middle of the body, or its feet.
            at = end[axis] + write.value - track[-1].value
            for place in places[(write.step or 0) + 1 :]:
                place[axis] = at
    return [Box(left, top, *start.size) for left, top in places]
