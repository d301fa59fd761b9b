"""How long a game's frames take, so that a long one can be named as the condition of a fault."""

import statistics
from typing import NamedTuple

from visualizer.core.phrases import Phrase, phrase

_REMEMBERED = 9
_LONG_FROM = 1.9
"""Times the usual."""


class FrameTimes(NamedTuple):
    seconds: tuple[float, ...] = ()

    def then(self, seconds: float) -> "FrameTimes":
        return FrameTimes((*self.seconds[1 - _REMEMBERED :], seconds))

    def long_one(self) -> Phrase | None:
        """This frame, or the last, which may have left the body where this one goes wrong."""
        usual = statistics.median_low(self.seconds) if self.seconds else 0
        for which, seconds in zip(
            ("That frame", "The frame before"), self.seconds[::-1], strict=False
        ):
            if seconds >= _LONG_FROM * usual > 0:
                words = which + " took {seconds} s, which is {times} times the usual"
                return phrase(words, seconds=seconds, times=round(seconds / usual, 1))
        return None
