"""How long work reports its progress, and learns that it is no longer wanted."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share that is done, from 0 to 1. It raises to cancel the work."""


def unwatched(share: float) -> None:
    """The Progress of work that nobody is watching."""
