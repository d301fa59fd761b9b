"""The one error that users see, and helpers that word it."""

import difflib
from collections.abc import Collection, Iterator
from contextlib import contextmanager

_WARNING = "Warning: "


class InputError(ValueError):
    """Bad input. The message names the file, field or flag, and the cause."""


@contextmanager
def blame(place: object) -> Iterator[None]:
    """Put `place`, such as a file's name, in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


def suggest(word: str, valid: Collection[str]) -> str:
    """A sentence that offers the nearest valid word, or all of them when none is near."""
    nearest = difflib.get_close_matches(word.lower(), valid, n=1)
    if nearest:
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(valid)}." if valid else "There is none to choose from."


def choose(what: str, word: str, valid: Collection[str]) -> str:
    """`word` as `valid` spells it, whatever its letter case."""
    spelled = word.strip().lower()
    if spelled not in valid:
        raise InputError(f"unknown {what} '{word}'. {suggest(word, valid)}")
    return spelled


def warning(words: str) -> str:
    """A note about a file that says that something is wrong with it."""
    return _WARNING + words


def is_warning(note: str) -> bool:
    return note.startswith(_WARNING)


def ignored(name: str, where: str) -> str:
    return f"{name} does not apply to {where}, and is ignored."
