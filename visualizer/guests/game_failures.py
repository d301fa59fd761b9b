"""Every way in which a game has failed, whichever session played it and for whatever purpose."""

import re

from visualizer.core import limits
from visualizer.guests.inputs import Route
from visualizer.guests.protocol import Mishap

# Waiting for a hang takes many seconds, and for one that is known a small part of that.
_MOST_NEW_HANGS, _MOST_HANGS = 3, 40
_GIST_LETTERS = 80


def gist_of(mishap: Mishap) -> str:
    """What tells two errors at one line apart. Numbers differ each time that one bug shows."""
    words = re.sub(r"-?\d[\w.]*", "N", mishap.message)[:_GIST_LETTERS]
    return ": ".join(filter(None, (mishap.error or mishap.kind, words)))


def identity_of(mishap: Mishap) -> tuple[object, ...]:
    return mishap.at and (mishap.at.file, mishap.at.number), gist_of(mishap)


class Failures:
    def __init__(self) -> None:
        self.faults: dict[tuple[object, ...], tuple[Route, Mishap]] = {}
        """The game's own, each with the shortest route that ends in it."""
        self.unsupported: Mishap | None = None
        """The first that came of what we cannot give it."""
        self._hangs = self._new_hangs = 0

    def add(self, route: Route, mishap: Mishap) -> None:
        if mishap.kind == "unsupported":
            self.unsupported = self.unsupported or mishap
            return
        known = self.faults.get(identity := identity_of(mishap))
        if known is None or len(route) < len(known[0]):
            self.faults[identity] = route, mishap
        if mishap.kind == "hung":
            self._hangs += 1
            self._new_hangs += not (known and mishap.at)

    @property
    def known_hangs(self) -> list[tuple[str, int]]:
        mishaps = (mishap for _, mishap in list(self.faults.values()))
        return [
            (each.at.file, each.at.number) for each in mishaps if each.kind == "hung" and each.at
        ]

    @property
    def seconds_waited(self) -> float:
        return self._new_hangs * limits.frame_seconds()

    @property
    def hangs_too_often(self) -> bool:
        return self._new_hangs >= _MOST_NEW_HANGS or self._hangs >= _MOST_HANGS
