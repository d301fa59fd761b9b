"""A cursor over recorded steps. Playing, stepping and scrubbing only move it."""

import math
from dataclasses import dataclass

from visualizer.core.geometry import clamp


@dataclass
class Timeline:
    last: int = 0
    """The index of the final step."""
    position: float = 0
    """Between two whole numbers, the later step is under way."""
    playing: bool = False
    first: int = 0

    @property
    def index(self) -> int:
        return math.ceil(self.position)

    @property
    def progress(self) -> float:
        """How much of the current step's movement has been made, eased at both ends."""
        share = 1 - (self.index - self.position)
        return share * share * (3 - 2 * share)

    @property
    def at_end(self) -> bool:
        return self.position >= self.last

    def seek(self, position: float) -> None:
        self.position = clamp(position, self.first, self.last)
        self.playing = False

    def toggle(self) -> None:
        if self.playing:
            self.seek(self.index)
        else:
            self.position = self.first if self.at_end else self.position
            self.playing = self.last > 0

    def advance(self, steps: float) -> None:
        if self.playing:
            self.position = min(self.position + steps, self.last)
            self.playing = not self.at_end

    def restart(self) -> None:
        self.position, self.playing = self.first, self.last > 0

    def resize(self, last: int) -> None:
        """The steps were recorded again: stay about as far through them."""
        if last != self.last:
            self.position = last if self.at_end else round(self.position / self.last * last)
            self.last = last
