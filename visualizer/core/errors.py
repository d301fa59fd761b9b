"""The one error that users see, and helpers that word it."""

import difflib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

_WARNING = "Warning: "
_MOST_LISTED = 40


class InputError(ValueError):
    """Bad input. The message names the file, field or flag, and the cause."""

    def __init__(self, message: str, brief: str = "") -> None:
        super().__init__(message)
        self.brief = brief or message
        """With files' names and not their folders, for a note that may be saved."""


@contextmanager
def blame(place: object) -> Iterator[None]:
    """Put `place`, such as a file's name, in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        if not place:
            raise
        name = place.name if isinstance(place, Path) else place
        raise InputError(f"{place}: {error}", f"{name}: {error.brief}") from None


def suggest(word: str, valid: Collection[str]) -> str:
    """A sentence that offers the nearest valid word, or all of them when none is near."""
    nearest = difflib.get_close_matches(word.lower(), valid, n=1)
    if nearest:
        return f"Did you mean '{nearest[0]}'?"
    if len(valid) > _MOST_LISTED:
        alike = difflib.get_close_matches(word.lower(), valid, n=5, cutoff=0)
        return f"Of {len(valid):,} choices, the nearest are: {', '.join(alike)}."
    return f"Choose from: {', '.join(valid)}." if valid else "There is none to choose from."


def choose(what: str, word: str, valid: Collection[str]) -> str:
    """`word` as `valid` spells it, whatever its letter case."""
    spelled = word.strip().lower()
    if spelled not in valid:
        raise InputError(f"unknown {what} '{word}'. {suggest(word, valid)}")
    return spelled


class WarningNote(str):
    """A note about a file that says that something is wrong with it. Other notes are plain text."""

    @property
    def words(self) -> str:
        return self.removeprefix(_WARNING)


def warning(words: str) -> WarningNote:
    return WarningNote(_WARNING + words)


def ignored(name: str, where: str) -> str:
    return f"{name} does not apply to {where}, and is ignored."
