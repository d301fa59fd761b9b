"""How long work reports its progress, and learns that it is no longer wanted."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share that is done, from 0 to 1. It raises to cancel the work."""


def unwatched(share: float) -> None:
    """The Progress of work that nobody is watching."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The Progress of one of `count` equal parts of the work."""
    return lambda share: progress((index + share) / count)
