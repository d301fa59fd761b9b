"""What a tactic asks to have played, and the random keys that most of them go on with."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from random import Random
from typing import NamedTuple

from visualizer.hunts.game.frames import Controls
from visualizer.referee.solids import SIDES
from visualizer.usercode.game.protocol import Chase, Input, Route, holding

LEAD_IN = 3
"""Frames that a branch plays again, so that the referee knows how the player was moving."""
LONG_FRAME_MS, SHORT_FRAMES, SPOT_PX = 100, 40, 8
_HOLDS, _TAPS, _LONG_FRAME_EVERY = (2, 3, 5, 8, 12, 18, 26, 40), (1, 3, 8, 14, 30), 23
_SHARE_WITH_LONG_FRAMES, _SHARE_OF_OTHER_KEYS = 0.1, 0.015
_SHARE_WITH_CLIMBS, _SHARE_WITH_A_KEY_KEPT, _SHARE_OF_OPPOSITES = 0.25, 0.3, 0.03
_TANK_ODDS = [(1, 1, 3), (8, 1, 1)]
"""Of left, right and neither; and of forwards, back and neither."""


class Visit(NamedTuple):
    start: Route
    branches: list[Route]
    """Each goes on from the start."""
    is_tracked: bool = False
    """Whether the other bodies are watched too, which is slower."""
    chase: Chase | None = None
    """It adds its keys to each branch."""

    @property
    def since(self) -> int:
        """The first frame to judge."""
        return max(len(self.start) - LEAD_IN, 0)


@dataclass(slots=True)
class Waypoint:
    """The first `length` frames of a route. Most are never gone back to, and so are not cut off."""

    route: Route
    length: int
    cost: float = 0
    """How hard it would be for a person to play."""
    visits: int = 0

    @property
    def start(self) -> Route:
        return self.route[: self.length]

    @property
    def keys(self) -> tuple[str, ...]:
        return self.route[self.length - 1].keys


def rare_visit(
    points: Sequence[Waypoint], controls: Controls, chance: Random, branches: int, frames: int
) -> Visit | None:
    """Random keys, from one of those points that has seldom been gone back to."""
    if not points:
        return None
    point = min(chance.choices(points, k=3), key=attrgetter("visits"))
    point.visits += 1
    return Visit(point.start, [random_keys(controls, chance, frames) for _ in range(branches)])


def each_key(controls: Controls) -> list[Route]:
    """For a few frames: each way or none, with each action or none."""
    ways, actions = (((), *zip(keys)) for keys in (controls.directions.values(), controls.actions))
    return [(holding(*way, *action),) * 10 for way, action in itertools.product(ways, actions)]


def random_keys(controls: Controls, chance: Random, frames: int) -> Route:
    ways, branch = controls.directions, list[Input]()
    axes = [[*map(ways.get, pair), None] for pair in (SIDES[:2], SIDES[2:])]
    leanings = [chance.choice(((5, 1), (1, 5), (3, 3))) for _ in axes]
    weights = [(*each, 1 + 2 * controls.is_top_down) for each in leanings]
    weights = _TANK_ODDS if controls.turns else weights
    if controls.climbs and chance.random() < _SHARE_WITH_CLIMBS:
        axes[1] = [controls.climbs[0], controls.climbs[-1], None]
    eagerness = 0.1 if controls.is_top_down else chance.choice((0.3, 0.6))
    # A run key is held all along, and through a jump.
    is_kept = controls.actions and chance.random() < _SHARE_WITH_A_KEY_KEPT
    kept = [chance.choice(controls.actions)] if is_kept else []
    while len(branch) < frames:
        drawn = (chance.choices(axis, odds)[0] for axis, odds in zip(axes, weights, strict=True))
        is_torn = chance.random() < _SHARE_OF_OPPOSITES
        keys = list(filter(None, (*drawn, *kept, *chance.choice(axes) * is_torn)))
        length, pressed = chance.choice(_HOLDS), 0
        pool = controls.others if chance.random() < _SHARE_OF_OTHER_KEYS else controls.actions
        if pool and chance.random() < eagerness:
            pressed = chance.choice(_TAPS)
            branch += [holding(*keys, chance.choice(pool))] * pressed
        branch += [holding(*keys)] * max(length - pressed, 2)
    if controls.minds_time and chance.random() < _SHARE_WITH_LONG_FRAMES:
        for at in range(chance.randrange(_LONG_FRAME_EVERY), frames, _LONG_FRAME_EVERY):
            branch[at] = branch[at]._replace(ms=LONG_FRAME_MS)
    return tuple(branch[:frames])
