"""Every way in which a game has failed, whichever session played it and for whatever purpose."""

import re

from visualizer.core import limits
from visualizer.guests.inputs import Route
from visualizer.guests.protocol import RawFailure

# Waiting for a hang takes many seconds, and for one that is known a small part of that.
_MOST_NEW_HANGS, _MOST_HANGS = 3, 40
_GIST_LETTERS = 80


def gist_of(raw_failure: RawFailure) -> str:
    """What tells two errors at one line apart. Numbers differ each time that one bug shows."""
    words = re.sub(r"-?\d[\w.]*", "N", raw_failure.message)[:_GIST_LETTERS]
    return ": ".join(filter(None, (raw_failure.error or raw_failure.kind, words)))


def identity_of(raw_failure: RawFailure) -> tuple[object, ...]:
    return raw_failure.at and (raw_failure.at.file, raw_failure.at.number), gist_of(raw_failure)


class Failures:
    def __init__(self) -> None:
        self.faults: dict[tuple[object, ...], tuple[Route, RawFailure]] = {}
        """The game's own, each with the shortest route that ends in it."""
        self.unsupported: RawFailure | None = None
        """The first that came of what we cannot give it."""
        self._hangs = self._new_hangs = 0

    def add(self, route: Route, raw_failure: RawFailure) -> None:
        if raw_failure.kind == "unsupported":
            self.unsupported = self.unsupported or raw_failure
            return
        known = self.faults.get(identity := identity_of(raw_failure))
        if known is None or len(route) < len(known[0]):
            self.faults[identity] = route, raw_failure
        if raw_failure.kind == "hung":
            self._hangs += 1
            self._new_hangs += not (known and raw_failure.at)

    @property
    def known_hangs(self) -> list[tuple[str, int]]:
        raw_failures = (raw_failure for _, raw_failure in list(self.faults.values()))
        return [
            (each.at.file, each.at.number)
            for each in raw_failures
            if each.kind == "hung" and each.at
        ]

    @property
    def seconds_waited(self) -> float:
        return self._new_hangs * limits.frame_seconds()

    @property
    def hangs_too_often(self) -> bool:
        return self._new_hangs >= _MOST_NEW_HANGS or self._hangs >= _MOST_HANGS
