"""Short messages for the user, which fade by themselves."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from visualizer.core.errors import InputError

_SECONDS = 5
_ERROR_SECONDS = 15
_MOST = 3


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool
    expires: float


class Notices:
    def __init__(self) -> None:
        self._posted: list[Notice] = []

    def current(self) -> list[Notice]:
        return [notice for notice in self._posted if notice.expires > time.monotonic()]

    def post(self, text: str, is_error: bool = False) -> None:
        expires = time.monotonic() + (_ERROR_SECONDS if is_error else _SECONDS)
        others = [notice for notice in self.current() if notice.text != text]
        self._posted = [*others, Notice(text, is_error, expires)][-_MOST:]

    def dismiss(self, notice: Notice | None = None) -> None:
        """One notice, or all of them."""
        self._posted = [other for other in self._posted if notice and other is not notice]

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn bad input into a notice."""
        try:
            yield
        except InputError as error:
            self.post(str(error), is_error=True)
