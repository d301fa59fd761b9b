"""Driving the player at walls when it is faster than ever, as it may then step over one."""

import itertools
from collections.abc import Sequence
from random import Random

from visualizer.core.geometry import Box
from visualizer.hunts.game.frames import Controls
from visualizer.hunts.game.search.visits import SHORT_FRAMES, Visit, Waypoint, random_keys
from visualizer.hunts.game.tolerances import PIXEL, leap_of
from visualizer.usercode.game.protocol import Route, holding

_TRICK_FRAMES, _BRANCHES = 30, 6


class Speeds:
    def __init__(self, controls: Controls, chance: Random) -> None:
        self._controls, self._chance = controls, chance
        self._records: dict[tuple[float, bool], Waypoint] = {}
        """By the speed in widths of the player, and the way."""

    def note(self, route: Route, length: int, boxes: Sequence[Box]) -> None:
        """`boxes` are the player's in the last three frames of the route's first `length`."""
        last, step = (b.left - a.left for a, b in itertools.pairwise(boxes))
        if leap_of(boxes[2], 0) < abs(last) < abs(step) and last * step > 0:
            speed = abs(step) // (boxes[2].width or PIXEL), step > 0
            self._records.setdefault(speed, Waypoint(route, length))

    def next_visit(self, places: Sequence[Waypoint]) -> Visit | None:
        """It goes on from a record, and then plays the keys that made it in other places."""
        if not self._records:
            return None
        chance, controls = self._chance, self._controls
        _, point = min(self._records.items(), key=lambda each: (each[1].visits, -each[0][0]))
        point.visits += 1
        # To let go of a jump key early is to come lower to a wall.
        kept = [holding(*{*point.keys} - {key}) for key in ("", *controls.actions)]
        ends = [(held,) * SHORT_FRAMES for held in dict.fromkeys(kept)]
        if point.visits == 1:
            tries = (random_keys(controls, chance, SHORT_FRAMES) for _ in range(_BRANCHES))
            return Visit(point.start, [*ends, *tries])
        trick = tuple(holding(*held.keys) for held in point.start[-_TRICK_FRAMES:])
        return Visit(chance.choice(places).start, [trick + end for end in ends])
