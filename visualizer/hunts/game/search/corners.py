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
from visualizer.hunts.game.search.visits import Visit
from visualizer.usercode.game.protocol import IDLE, Route, holding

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
    rises: list[int]
    """How high it is after each of those."""

    def doubled(self) -> Iterator[tuple[int, Route]]:
        """The height and the keys of each jump that begins part of the way up another."""
        for at, rise in enumerate(self.rises[1:] if self.is_from_the_air else (), 1):
            yield rise + self.height, (*self.keys[:at], IDLE, *self.keys)


class Corners:
    def __init__(self, controls: Controls, chance: Random, seen: Collection[Box]) -> None:
        """`seen` has the solids, and grows as the search goes on."""
        self._controls, self._chance, self._seen, self._speed = controls, chance, seen, 1.0
        self._aims: dict[tuple[float, ...], list[CornerAim]] = {}
        """By the way and the speed at which it would come, as rare ones find the most."""
        self._faces = defaultdict[tuple[int, int], list[tuple[Box, int]]](list)
        """By the way that a player meets it and its height: each solid, and the way to its side."""
        self._kept_at = Counter[object]()
        self._solids: list[Box] = []
        self._jump: _Jump | None = None
        self._leaps: list[tuple[int, Route]] = []
        self._jumps = Counter[tuple[int, bool]]()
        self._tried = Counter[tuple[float, ...]]()

    def _survey(self, solids: Collection[Box]) -> None:
        """Only corners that stick out can be hit."""
        self._faces.clear()
        self._solids = list(solids)
        for solid, down, way in itertools.product(solids, (1, -1), (1, -1)):
            beside = solid.moved(Vec(-way * solid.width, 0))
            over = solid.moved(Vec(0, -down * solid.height))
            if beside not in solids and over not in solids:
                face = round(solid.top if down > 0 else solid.bottom)
                self._faces[down, face].append((solid, way))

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
            for height, keys in self._leaps:
                if (-1, round(box.top) - height + 1) in self._faces:
                    self._aim_a_jump(route[:length], box, height, keys, cost)
        # A falling body is also aimed at a side, with its head level with the top.
        down, edges = (1, [box[3], 0]) if rise > 0 else (-1, [0.0])
        if core := frames[index].core:  # A round body meets a corner with its shoulder.
            edges.append((core.bottom if rise > 0 else core.top) - box.top)
        spans = (range(round(was[1] + edge), round(box[1] + edge), down) for edge in edges)
        for face in itertools.chain.from_iterable(span[:_FASTEST] for span in spans):
            for solid, way in self._faces.get((down, face), ()):
                kept = self._aims.setdefault(approach := (way, round(rise)), [])
                reach = _MOST_FRAMES_BACK * self._speed + solid[2] + box[2]
                is_near = abs(solid[0] - box[0]) < reach
                is_wanted = is_near and (len(kept) < _MOST_KEPT or cost < kept[-1].cost)
                if is_wanted and (steering := self._steering(frames, index, solid, way)):
                    self._keep(approach, solid, CornerAim(cost, route[:length], *steering))

    def _note_jump(self, frames: Sequence[GameFrame], top: int) -> None:
        """The highest is the one that nothing cut short."""
        actions = set(self._controls.actions)
        latest = frames[: top + 1][-_LONGEST_JUMP:]
        pressed = [actions.intersection(frame.held.keys) for frame in latest]
        begun = next((n for n in range(1, len(pressed) - 2) if pressed[-n] - pressed[-n - 1]), 0)
        tops = [frame.player.top for frame in frames[top - begun - 1 : top + 1] if frame.player]
        if begun and len(tops) == begun + 2 and tops[2] < tops[1]:
            keys = tuple(holding(*each) for each in pressed[-begun:])
            rises = [round(tops[1] - each) for each in tops[2:]]
            jump = _Jump(rises[-1], tops[0] != tops[1], keys, rises)
            self._jumps[jump[:2]] += 1
            is_highest = self._jump is None or jump[:2] > self._jump[:2]
            if is_highest and self._jumps[jump[:2]] >= _SURE_JUMPS:
                self._jump, self._leaps = jump, [(jump.height, keys), *jump.doubled()]

    def _aim_a_jump(self, start: Route, box: Box, height: int, keys: Route, cost: float) -> None:
        """From here, its very top would just pass the underside of a corner."""
        for solid, way in self._faces[-1, round(box.top) - height + 1]:
            gap = solid.left - box.right if way > 0 else box.left - solid.right
            key, needed = self._key_for(way), int(gap // self._speed) + 1
            is_free = key and {*start[-1].keys}.isdisjoint(keys[0].keys)
            if is_free and 0 < needed <= len(keys) and self._has_room(box, gap * way, height):
                self._keep((way, 0), solid, CornerAim(cost, start + keys, len(keys), needed, key))

    def _key_for(self, way: int) -> str:
        return self._controls.directions.get("right" if way > 0 else "left", "")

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
        key = self._key_for(way)
        for back in range(1, min(_MOST_FRAMES_BACK, index - 1) if key else 0):
            if (box := frames[index - back].core or frames[index - back].player) is None:
                break
            gap = solid.left - box.right if way > 0 else box.left - solid.right
            if gap >= 0 and (needed := int(gap // self._speed) + 1) <= back:
                return back, needed, key
        return None

    def next_visit(self) -> Visit | None:
        if len(self._seen) > 1.1 * len(self._solids) and not self._controls.turns:
            self._survey(self._seen)
        if not (ready := [approach for approach, aims in self._aims.items() if aims]):
            return None
        slowness = {each: min(abs(each[1]) or 0.5, _SLOW_PX) for each in ready}
        approach = min(
            ready, key=lambda each: (self._tried[each] * slowness[each], self._chance.random())
        )
        self._tried[approach] += 1
        aim = self._aims[approach].pop(0)
        return Visit(aim.route[: -aim.back], list(self._branches(aim)))

    def _branches(self, aim: CornerAim) -> Iterator[Route]:
        """A player that gathers speed needs more frames than one that has it at once."""
        steering = self._controls.directions.get("left"), self._controls.directions.get("right")
        latest = aim.route[-aim.back :]
        kept = [[key for key in held.keys if key not in steering] for held in latest]
        kept += kept[-1:] * _FRAMES_AFTER
        for frames in range(aim.frames, min(aim.frames + 2, aim.back + 1)):
            steered = (keys + [aim.key] * (at >= aim.back - frames) for at, keys in enumerate(kept))
            yield tuple(holding(*keys) for keys in steered)
