"""How long work reports its progress, and learns that it is no longer wanted."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[float], None]
"""Called with the share that is done, from 0 to 1. It raises to cancel the work."""


def unwatched(share: float) -> None:
    """The Progress of work that nobody is watching."""


def tracked(items: Sequence[T], progress: Progress) -> Iterator[T]:
    """Each item, after reporting how many came before it."""
    for index, item in enumerate(items):
        progress(index / len(items))
        yield item


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The Progress of one of `count` equal parts of the work."""
    return lambda share: progress((index + share) / count)


def shared_out(progress: Progress, costs: Sequence[float]) -> list[Progress]:
    """A Progress for each part, which fills as much of the bar as its cost deserves."""
    total = sum(costs)

    def between(start: float, end: float) -> Progress:
        return lambda share: progress((start + (end - start) * share) / total)

    return [between(start, end) for start, end in pairwise([0, *accumulate(costs)])]
