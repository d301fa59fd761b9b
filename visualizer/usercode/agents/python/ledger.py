"""Numbers that know where they came from, and the ledger of a watched call's writes and tests."""

from itertools import combinations
from typing import Any

from .values import Message

Terms = dict[int, float]
"""For each write that a number was made from, how far the number moves if that one grows by 1."""
ROUNDED = -1
"""A term that holds how much rounding has added to the number."""
_MOST_TESTS = 400


class _Float(float):
    terms: Terms

    def __reduce__(self) -> Any:
        return float, (float(self),)


class _Int(int):
    terms: Terms

    def __reduce__(self) -> Any:
        return int, (int(self),)


_MARKED = {float: _Float, _Float: _Float, int: _Int, _Int: _Int}
_HOLDERS = ("Rect", "FRect", "Vector2", "ZRect", "Actor")


def is_number(value: object) -> bool:
    return type(value) in _MARKED and -1e15 < value < 1e15  # type: ignore[operator]


def marked(value: Any, terms: Terms) -> Any:
    number = _MARKED[type(value)](value)
    number.terms = terms
    return number


def unmarked_type(kind: Any) -> Any:
    return kind.__base__ if kind is _Float or kind is _Int else kind


def terms_of(value: object) -> Terms:
    return value.terms if isinstance(value, _Float | _Int) else {}


def combined(*scaled: tuple[Terms, float]) -> Terms:
    total: Terms = {}
    for terms, factor in scaled:
        for source, share in terms.items():
            total[source] = total.get(source, 0) + share * factor
    return total


def is_holder(value: object) -> bool:
    """One of pygame's or Pygame Zero's, in whose own code its numbers lose their marks."""
    return any(
        kind.__name__ in _HOLDERS and kind.__module__.startswith(("pygame", "pgzero"))
        for kind in type(value).__mro__[-2:-1]
    )


def source_of(value: object) -> int | None:
    """The write that a number is, if it has not been changed since."""
    terms = terms_of(value)
    return next(iter(terms)) if list(terms.values()) == [1] else None


def inferred(value: float, operands: list[Any]) -> Terms:
    """How code that we cannot see made a number: as one operand, or the sum of two, rounded."""
    sums = [[(one, sign)] for sign in (1, -1) for one in operands]
    sums += [[(one, 1), (other, 1)] for one, other in combinations(operands[:8], 2)]
    misses = [value - sum(number * sign for number, sign in each) for each in sums]
    best = min(range(len(sums)), key=lambda index: abs(misses[index]), default=None)
    # Only a whole number can have been rounded by so much.
    if best is None or abs(misses[best]) >= (1 if value % 1 == 0 else 0.01):
        return {}
    parts = ((terms_of(number), sign) for number, sign in sums[best])
    return combined(*parts, ({ROUNDED: misses[best]}, 1))


def terms_after(name: str, one: Any, other: Any, value: float) -> Terms:
    left, right = terms_of(one), terms_of(other)
    if name.endswith(("add", "sub")):
        return combined((left, 1), (right, 1 if name.endswith("add") else -1))
    if name.endswith("mul"):
        return combined((left, other), (right, one))
    exact = one / other
    return combined((left, 1 / other), (right, -exact / other), ({ROUNDED: value - exact}, 1))


class Ledger:
    def __init__(self) -> None:
        self.writes: list[Message] = []
        self.next_frame()

    def next_frame(self) -> None:
        """What was written before is kept, as a value may come from an earlier frame."""
        self._first, self._tests = len(self.writes), list[Message]()

    def given(self, origin: str, numbers: Any) -> Any:
        """An input, marked. A box's size needs no mark."""
        box, first = list(numbers) if len(numbers) == 4 else None, len(self.writes)
        for axis in (0, 1):
            self.writes.append({"value": numbers[axis], "origin": origin, "axis": axis, "box": box})
        return (*(marked(numbers[axis], {first + axis: 1}) for axis in (0, 1)), *numbers[2:])

    def write(self, place: Message, value: Any, old: Any) -> Any:
        """Returns the number, marked as this write."""
        terms, replaced = dict(terms_of(value)), source_of(old)
        write = place | {"value": _plain(value), "rounded": terms.pop(ROUNDED, 0), "terms": terms}
        write |= {"old": _plain(old), "replaced": replaced}
        # A line that writes one place again and again, as in a loop, has made one change.
        if replaced is not None and replaced >= self._first:
            last = self.writes[replaced]
            if (last.get("file"), last.get("line")) == (write["file"], write["line"]):
                write |= {"old": last["old"], "replaced": last["replaced"]}
        self.writes.append(write)
        return marked(value, {len(self.writes) - 1: 1})

    def test(self, place: Message, skipped: list[Message], compared: list[Any]) -> None:
        readings = list(map(_reading, compared[-16:]))
        self._tests.append(place | {"skipped": skipped, "compared": readings})

    def flow(self, ends: list[int | None], anchors: list[int | None]) -> Message:
        """All that has a bearing on an x and a y, and on those that they are measured from."""
        path, tests = self._ancestry([*ends, *anchors]), []
        for test in self._tests:
            if skipped := [s for s in test["skipped"] if s["slot"] is None or s["slot"] in path]:
                tests.append(test | {"skipped": skipped})
        tests = tests[-_MOST_TESTS:]
        used = (each for test in tests for each in (*test["skipped"], *test["compared"]))
        writes = self._ancestry([*path, *(i for each in used for i in each["terms"])])
        return {
            "writes": writes,
            "tests": tests,
            "ends": ends,
            "anchors": anchors,
            "first": self._first,
        }

    def _ancestry(self, roots: list[Any]) -> dict[int, Message]:
        found: dict[int, Message] = {}
        while roots:
            if (index := roots.pop()) is not None and index not in found:
                write = found[index] = self.writes[index]
                roots += [*write.get("terms", ()), write.get("replaced")]
        return found


def skipped_write(line: int, new: Any, now: Any, axis: int | None) -> Message:
    return _reading(new) | {"line": line, "slot": source_of(now), "now": _plain(now), "axis": axis}


def _reading(value: Any) -> Message:
    terms = {source: share for source, share in terms_of(value).items() if source != ROUNDED}
    return {"value": _plain(value), "terms": terms}


def _plain(value: Any) -> Any:
    return value.real if isinstance(value, _Float | _Int) else value
