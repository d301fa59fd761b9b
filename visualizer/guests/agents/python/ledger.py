"""The writes and tests of a watched call, which become the `Flow` of `referee/flow.py`."""

from typing import Any

from .marked import ROUNDED, marked, source_of, terms_of
from .values import Message

_MOST_TESTS = 400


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
        write = place | {"value": value, "rounded": terms.pop(ROUNDED, 0), "terms": terms}
        write |= {"old": old, "replaced": replaced}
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
    return _reading(new) | {"line": line, "slot": source_of(now), "now": now, "axis": axis}


def _reading(value: Any) -> Message:
    return {"value": value, "terms": {k: v for k, v in terms_of(value).items() if k != ROUNDED}}
