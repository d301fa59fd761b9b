"""Aiming the player at the corner of a solid, which random keys seldom hit.

The steering before a frame in which the player passes a corner's height is changed, so that it
gets to the corner's side in that same frame. Its jumps are left as they were.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from random import Random
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.guests.inputs import Route, holding
from visualizer.runs.game.controls import Controls
from visualizer.runs.game.frames import GameFrame

_MOST_FRAMES_BACK, _FRAMES_AFTER = 24, 10
_MOST_KEPT, _FASTEST = 8, 40
# Near the top of a jump a body turns, which is when code most often takes one face for another.
_SLOW_PX, _APEX_PX = 6, 16
_SHIFTS = (-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6)


class Aim(NamedTuple):
    cost: float
    route: Route
    """It ends as the player passes the corner's height."""
    back: int
    """How many of its last frames may be steered. If none, its last jump is moved instead."""
    frames: int
    """How many of those it needs at top speed."""
    key: str


class Corners:
    def __init__(self, controls: Controls) -> None:
        self._controls, self._speed = controls, 1.0
        self._aims: dict[tuple[float, ...], list[Aim]] = {}
        """By the way and the speed at which it would come, as rare ones find the most."""
        self._faces = defaultdict[tuple[int, int], list[tuple[Box, int]]](list)
        """By the way that a player meets it and its height: each solid, and the way to its side."""
        self._tried = Counter[tuple[float, ...]]()

    def survey(self, solids: Collection[Box]) -> None:
        """Only corners that stick out can be hit."""
        self._faces.clear()
        for solid, down, way in itertools.product(solids, (1, -1), (1, -1)):
            beside, over = (
                solid.moved(Vec(-way * solid.width, 0)),
                solid.moved(Vec(0, -down * solid.height)),
            )
            if beside not in solids and over not in solids:
                self._faces[down, round(solid.top if down > 0 else solid.bottom)].append(
                    (solid, way)
                )

    def note(
        self, route: Route, length: int, frames: Sequence[GameFrame], index: int, cost: float
    ) -> None:
        """`frames[index]` is the last of the route's first `length`."""
        box, was = frames[index].player, frames[index - 1].player
        assert box is not None and was is not None
        if (run := abs(box[0] - was[0])) < box[2] / 2:
            self._speed = max(0.999 * self._speed, run)
        rise = box[1] - was[1]
        earlier = frames[index - 2].player if index > 1 else None
        if rise >= 0 and earlier and was[1] < earlier[1]:
            self._note_apex(route[:length], was, cost)
        down, edge = (1, box[3]) if rise > 0 else (-1, 0)
        for face in range(round(was[1] + edge), round(box[1] + edge), down)[:_FASTEST]:
            for solid, way in self._faces.get((down, face), ()):
                kept = self._aims.setdefault((way, round(rise)), [])
                is_near = (
                    abs(solid[0] - box[0]) < _MOST_FRAMES_BACK * self._speed + solid[2] + box[2]
                )
                is_wanted = is_near and (len(kept) < _MOST_KEPT or cost < kept[-1].cost)
                if is_wanted and (steering := self._steering(frames, index, solid, way)):
                    self._keep((way, round(rise)), Aim(cost, route[:length], *steering))

    def _note_apex(self, route: Route, box: Box, cost: float) -> None:
        """One that is about as high as the underside of a corner."""
        faces = (
            self._faces.get((-1, round(box.top) + by), ()) for by in range(-_APEX_PX, _APEX_PX)
        )
        reach = _MOST_FRAMES_BACK * self._speed / 2
        for solid, way in itertools.chain.from_iterable(faces):
            if 0 <= (solid.left - box.right if way > 0 else box.left - solid.right) < reach:
                self._keep((way, 0), Aim(cost, route, 0, 0, ""))
                return

    def _keep(self, approach: tuple[int, int], aim: Aim) -> None:
        kept = sorted([*self._aims.get(approach, ()), aim], key=attrgetter("cost"))
        self._aims[approach] = kept[:_MOST_KEPT]

    def _steering(
        self, frames: Sequence[GameFrame], index: int, solid: Box, way: int
    ) -> tuple[int, int, str] | None:
        key = self._controls.directions.get("right" if way > 0 else "left", "")
        for back in range(1, min(_MOST_FRAMES_BACK, index - 1) if key else 0):
            if (box := frames[index - back].player) is None:
                break
            gap = solid.left - box.right if way > 0 else box.left - solid.right
            if gap >= 0 and (needed := int(gap // self._speed) + 1) <= back:
                return back, needed, key
        return None

    def next_routes(self, chance: Random, earliest: int) -> tuple[int, list[Route]]:
        """How many frames they share, and the routes. There are none if no corner is in hand."""
        ready = [approach for approach, aims in self._aims.items() if aims]
        if not ready:
            return 0, []
        slowness = {each: min(abs(each[1]) or 0.5, _SLOW_PX) for each in ready}
        approach = min(
            ready, key=lambda each: (self._tried[each] * slowness[each], chance.random())
        )
        self._tried[approach] += 1
        aim = self._aims[approach].pop(0)
        if aim.back:
            return len(aim.route) - aim.back, list(self._routes(aim))
        jump = self._last_jump(aim.route)
        if jump - max(_SHIFTS) < earliest:
            return 0, []
        return jump - max(_SHIFTS), [_with_its_jump_moved(aim.route, jump, by) for by in _SHIFTS]

    def _last_jump(self, route: Route) -> int:
        """The index of the frame in which an action's key last went down, or 0."""
        actions = set(self._controls.actions)
        frames = range(len(route) - 1, max(len(route) - 2 * _MOST_FRAMES_BACK, 0), -1)
        return next((i for i in frames if actions & {*route[i].keys} - {*route[i - 1].keys}), 0)

    def _routes(self, aim: Aim) -> Iterator[Route]:
        """A player that gathers speed needs more frames than one that has it at once."""
        steering = self._controls.directions.get("left"), self._controls.directions.get("right")
        start = aim.route[: -aim.back]
        kept = [
            [key for key in held.keys if key not in steering] for held in aim.route[-aim.back :]
        ]
        kept += kept[-1:] * _FRAMES_AFTER
        for frames in range(aim.frames, min(aim.frames + 3, aim.back + 1)):
            steered = (keys + [aim.key] * (at >= aim.back - frames) for at, keys in enumerate(kept))
            yield start + tuple(holding(*keys) for keys in steered)


def _with_its_jump_moved(route: Route, jump: int, by: int) -> Route:
    """A jump that begins a little sooner or later passes the corner at another speed."""
    before = route[: jump + by] if by < 0 else route[:jump] + route[jump - 1 : jump] * by
    return before + route[jump:] + route[-1:] * _FRAMES_AFTER
