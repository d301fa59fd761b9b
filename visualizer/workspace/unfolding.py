"""A sequence that is worked out a little at a time, so that the window keeps up with the mouse."""

import itertools
import time
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


class Unfolding(Generic[T]):
    def __init__(self, source: Iterable[T] = (), most: int | None = None) -> None:
        self.items: list[T] = []
        self.is_done = False
        self._source = itertools.islice(source, most)

    def unfold(self, deadline: float) -> None:
        """Until `time.monotonic()` passes the deadline, but by one item at least."""
        for item in self._source:
            self.items.append(item)
            if time.monotonic() > deadline:
                return
        self.is_done = True
