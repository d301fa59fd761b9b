"""Aiming the player at the corner of a solid, which random keys seldom hit.

The steering before a frame in which the player passes a corner's height is changed, so that it
gets to the corner's side in that same frame. Jumps are also aimed, to turn just at a corner.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from random import Random
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.frames import Controls, GameFrame
from visualizer.usercode.game.protocol import Route, holding

_MOST_FRAMES_BACK, _FRAMES_AFTER = 24, 10
_MOST_KEPT, _FASTEST = 8, 40
# Near the top of a jump a body turns, which is when code most often takes one face for another.
_SLOW_PX, _AGAIN_COST = 6, 3
_LONGEST_JUMP, _SURE_JUMPS = 60, 3


class CornerAim(NamedTuple):
    cost: float
    route: Route
    """It ends as the player passes the corner's height."""
    back: int
    """How many of its last frames may be steered."""
    frames: int
    """How many of those it needs at top speed."""
    key: str


class _Jump(NamedTuple):
    height: int
    is_from_the_air: bool
    keys: Route
    """From its start to its top."""


class Corners:
    def __init__(self, controls: Controls) -> None:
        self._controls, self._speed = controls, 1.0
        self._aims: dict[tuple[float, ...], list[CornerAim]] = {}
        """By the way and the speed at which it would come, as rare ones find the most."""
        self._faces = defaultdict[tuple[int, int], list[tuple[Box, int]]](list)
        """By the way that a player meets it and its height: each solid, and the way to its side."""
        self._kept_at = Counter[object]()
        self._solids: list[Box] = []
        self._jump: _Jump | None = None
        self._jumps = Counter[tuple[int, bool]]()
        self._tried = Counter[tuple[float, ...]]()

    def survey(self, solids: Collection[Box]) -> None:
        """Only corners that stick out can be hit."""
        self._faces.clear()
        self._solids = list(solids)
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
            self._note_jump(frames, index - 1)
        if self._jump and (rise == 0 or self._jump.is_from_the_air):
            self._aim_a_jump(route, length, box, self._jump, cost)
        # A falling body is also aimed at a side, with its head level with the top.
        down, edges = (1, (box[3], 0)) if rise > 0 else (-1, (0,))
        spans = (range(round(was[1] + edge), round(box[1] + edge), down) for edge in edges)
        for face in itertools.chain.from_iterable(span[:_FASTEST] for span in spans):
            for solid, way in self._faces.get((down, face), ()):
                kept = self._aims.setdefault((way, round(rise)), [])
                is_near = (
                    abs(solid[0] - box[0]) < _MOST_FRAMES_BACK * self._speed + solid[2] + box[2]
                )
                is_wanted = is_near and (len(kept) < _MOST_KEPT or cost < kept[-1].cost)
                if is_wanted and (steering := self._steering(frames, index, solid, way)):
                    self._keep(
                        (way, round(rise)), solid, CornerAim(cost, route[:length], *steering)
                    )

    def _note_jump(self, frames: Sequence[GameFrame], top: int) -> None:
        """The highest is the one that nothing cut short."""
        actions = set(self._controls.actions)
        pressed = [
            actions.intersection(frame.held.keys) for frame in frames[: top + 1][-_LONGEST_JUMP:]
        ]
        begun = next((n for n in range(1, len(pressed) - 2) if pressed[-n] - pressed[-n - 1]), 0)
        tops = [frame.player.top for frame in frames[top - begun - 1 : top + 1] if frame.player]
        if begun and len(tops) == begun + 2 and tops[2] < tops[1]:
            keys = tuple(holding(*each) for each in pressed[-begun:])
            jump = _Jump(round(tops[1] - tops[-1]), tops[0] != tops[1], keys)
            self._jumps[jump[:2]] += 1
            is_sure = self._jumps[jump[:2]] >= _SURE_JUMPS
            self._jump = (
                jump
                if is_sure and (self._jump is None or jump[:2] > self._jump[:2])
                else self._jump
            )

    def _aim_a_jump(self, route: Route, length: int, box: Box, jump: _Jump, cost: float) -> None:
        """From here, if its very top would just pass the underside of a corner."""
        for solid, way in self._faces.get((-1, round(box.top) - jump.height + 1), ()):
            gap = solid.left - box.right if way > 0 else box.left - solid.right
            key, needed = (
                self._controls.directions.get("right" if way > 0 else "left"),
                int(gap // self._speed) + 1,
            )
            is_free = not set(route[length - 1].keys) & set(jump.keys[0].keys)
            if (
                key
                and is_free
                and 0 < needed <= len(jump.keys)
                and self._has_room(box, gap * way, jump.height)
            ):
                self._keep(
                    (way, 0),
                    solid,
                    CornerAim(cost, route[:length] + jump.keys, len(jump.keys), needed, key),
                )

    def _has_room(self, box: Box, across: float, height: float) -> bool:
        swept = box.union(box.moved(Vec(across, -height)))
        return not any(map(swept.overlap, self._solids))

    def _keep(self, approach: tuple[int, int], solid: Box, aim: CornerAim) -> None:
        """One that has been tried at the same corner costs more, as it may not be possible."""
        self._kept_at[approach, solid] += 1
        aim = aim._replace(cost=aim.cost + _AGAIN_COST * self._kept_at[approach, solid])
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

    def next_routes(self, chance: Random) -> tuple[int, list[Route]]:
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
        return len(aim.route) - aim.back, list(self._routes(aim))

    def _routes(self, aim: CornerAim) -> Iterator[Route]:
        """A player that gathers speed needs more frames than one that has it at once."""
        steering = self._controls.directions.get("left"), self._controls.directions.get("right")
        start = aim.route[: -aim.back]
        kept = [
            [key for key in held.keys if key not in steering] for held in aim.route[-aim.back :]
        ]
        kept += kept[-1:] * _FRAMES_AFTER
        for frames in range(aim.frames, min(aim.frames + 2, aim.back + 1)):
            steered = (keys + [aim.key] * (at >= aim.back - frames) for at, keys in enumerate(kept))
            yield start + tuple(holding(*keys) for keys in steered)
