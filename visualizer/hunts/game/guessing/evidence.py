"""Weighing how often a sort of thing has stopped the player against how often it has not."""

from collections import Counter
from typing import Literal

from visualizer.referee.solids import SIDES, Side
from visualizer.usercode.game.protocol import Sort

GameRole = Literal["solid", "one-way", "prop"]
"""A prop may stop the player, but is not known to."""
_FEWEST_STOPS, _FEWEST_INCONSISTENT = 2, 8


class Evidence:
    """By the side of the player that met the thing."""

    def __init__(self, has_floors: bool) -> None:
        self._has_floors = has_floors
        self.stops, self.passes = Counter[Side](), Counter[Side]()
        self.rivals: set[Sort] = set()
        """The families that were also there when it seemed to stop the player."""
        self.sole_stops = Counter[Side]()
        """Those that lasted, and at which no other family was there."""
        self.leaps = 0

    @property
    def role(self) -> GameRole:
        if self._is_mostly_a_wall or self._holds_on_several_sides:
            return "solid"
        if not self._blocks("bottom"):
            return "prop"
        return "one-way" if self._has_floors else "solid"

    @property
    def is_surely_one_way(self) -> bool:
        is_passed = self.passes["top"] >= _FEWEST_STOPS and self._passes_across > 0
        return is_passed and self.role == "one-way"

    @property
    def is_inconsistent(self) -> bool:
        """Whether it has been a wall too often for chance, however often it is passed."""
        stops = sum(self.sole_stops[side] for side in (SIDES[:2] if self._has_floors else SIDES))
        return stops >= max(_FEWEST_INCONSISTENT, self.passes.total() / 4)

    def _blocks(self, side: Side) -> bool:
        return self.stops[side] >= max(_FEWEST_STOPS, 2 * self.passes[side] + 1)

    @property
    def _passes_across(self) -> int:
        return self.passes["left"] + self.passes["right"]

    @property
    def _is_mostly_a_wall(self) -> bool:
        stops = sum(self.stops[side] for side in (SIDES[:2] if self._has_floors else SIDES[:3]))
        # What stops it on one side only, and is often passed, was by a wall by chance.
        is_firm = self.stops.total() > self.passes.total() or len(self.stops) > 2
        return is_firm and stops >= max(_FEWEST_STOPS, 2 * self._passes_across + 1)

    @property
    def _holds_on_several_sides(self) -> bool:
        """If so, a side that lets the player through is at fault."""
        held = {side for side in SIDES if self.sole_stops[side] >= _FEWEST_STOPS}
        firm = {side for side in SIDES if self._blocks(side) and (side in held or side == "bottom")}
        is_never_passed = "bottom" in firm and not self.passes
        return (
            len(held) > 2
            or len(firm) > 1
            or (is_never_passed and bool({*self.sole_stops} - {"bottom"}))
        )
