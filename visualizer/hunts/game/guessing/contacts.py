"""What a game's frames show of the things that the player met: which stopped it, and which not."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.frames import Controls, GameFrame, Thing
from visualizer.platformer.traces.lines import displacement
from visualizer.referee.move import core_of, side_towards
from visualizer.referee.solids import OPPOSITE, SIDES, Side, edge, escapes
from visualizer.usercode.game.protocol import Sort

_REST_FRAMES, _SURE_FRAMES, _STILL_FRAMES = 2, 5, 8
# Spikes stop a player too, by killing it, but only once it is inside them.
_DEEPEST_REST_PX = 2.01
# A slower rise may end by itself, at the top of a jump.
_SLOWEST_BUMP_PX = 3
_SQUARELY_PX = 2
_GLANCE_FRAMES = 16


class Stop(NamedTuple):
    side: Side
    """Of the player."""
    rooms: list[tuple[float, Sort]]
    """Each thing that could have done it, and how far short of that the player stopped."""
    line: int | None
    """Where that side stayed, if it stayed for long enough to rule out any other cause."""
    is_by_mask: bool
    is_brief: bool = False
    """A hitch of a frame or two may have any cause, and may happen to be in front of a bush."""


class Pass(NamedTuple):
    side: Side
    """Of the player, which went in first."""
    sort: Sort


class Contacts:
    """Of the frames of one route, in order."""

    def __init__(self, frames: Sequence[GameFrame], controls: Controls) -> None:
        self._frames, self._controls = frames, controls
        pairs = itertools.pairwise([None, *(frame.player for frame in frames)])
        self._moves = [a and b and displacement(a, b) for a, b in pairs]

    def passes(self) -> Iterator[Pass]:
        """Each time that a move takes it into a thing, and leaves it there."""
        for index, frame, moved in self._own_moves():
            left, top, width, height = core = core_of(_box_of(frame))
            for sort, box, movement in frame.near:
                if (
                    box[0] < left + width
                    and left < box[0] + box[2]
                    and box[1] < top + height
                    and top < box[1] + box[3]
                ):
                    was = escapes(core.moved(movement - moved), box)
                    side = min(SIDES, key=was.of)
                    if min(was) <= 0 and not self._is_put_back(index, side, box):
                        yield Pass(side, sort)

    def deep_overlaps(self) -> Iterator[set[Sort]]:
        """For some of its frames, the things that the middle of the player is in."""
        for frame in self._frames[::_GLANCE_FRAMES]:
            if frame.player:
                middle = frame.player.centre
                yield {sort for sort, box, _ in frame.near if box.contains(middle)}

    def leaps(self) -> Iterator[Sort]:
        """Each thing that it jumps clean through, from below to above within one frame."""
        for _, frame, moved in self._own_moves():
            end = _box_of(frame)
            for sort, box, movement in frame.near if -moved.y >= end.height else ():
                start = end.moved(movement - moved)
                rooms = _room(start, "top", box), _room(end, "bottom", box)
                if all(0 <= room < math.inf for room in rooms):
                    yield sort

    def stops(self) -> Iterator[Stop]:
        """Each time that it comes to rest, and then shows that it is still alive."""
        for index, (before, moved) in enumerate(itertools.pairwise(self._moves), 1):
            for axis, was in enumerate(before if before and moved else ()):
                if moved and abs(was) >= 1 and moved[axis] / was < 0.75:
                    is_rising = axis == 1 and was < 0 and not self._controls.is_top_down
                    stop = self._bump(index, was) if is_rising else self._rest(index, axis, was)
                    if stop and self._goes_on(index, axis):
                        yield stop

    def throws(self) -> Iterator[Stop]:
        """Each leap from a thing that it touched to just beyond a face of that thing.

        Faulty code may do this at every touch, and so never let the player rest against a wall.
        """
        for index, (before, moved) in enumerate(itertools.pairwise(self._moves), 1):
            if not (before and moved) or moved.length < 3 * before.length:
                continue
            frame, axis = self._frames[index], int(abs(moved.y) > abs(moved.x))
            if abs(moved[axis]) > (end := _box_of(frame)).size[axis]:
                side, reach = side_towards(axis, -moved[axis]), before.length + 1
                touched = [t for t in frame.near if t.box.overlap(end.moved(-moved).grown(reach))]
                if rooms := _rooms(frame, touched, side, 1, least_beside=0):
                    yield Stop(side, rooms, None, bool(frame.mask))

    def paces(self) -> Iterator[float]:
        """Its speed across, in each frame in which one key alone keeps that up."""
        for frame, (before, moved) in zip(
            self._frames[1:], itertools.pairwise(self._moves), strict=True
        ):
            if before and moved and before.x == moved.x != 0 and len(frame.held.keys) == 1:
                yield moved.x

    def _own_moves(self) -> Iterator[tuple[int, GameFrame, Vec]]:
        """A long move is the player's own only if it keeps its speed, as a respawn does not."""
        for index, (frame, moved) in enumerate(zip(self._frames, self._moves, strict=True)):
            if moved and any(moved) and frame.player:
                length, beside = moved.length, self._moves[index - 1 : index + 2 : 2]
                if length < max(frame.player.size) or any(
                    each and (each - moved).length < length / 4 for each in beside
                ):
                    yield index, frame, moved

    def _is_put_back(self, index: int, side: Side, box: Box) -> bool:
        """Some games test where the player was a frame ago, and so push it out a frame late."""
        later = self._frames[index + 1 : index + 1 + _REST_FRAMES]
        rooms = (_room(_box_of(frame), side, box) for frame in later if frame.player)
        return any(-_DEEPEST_REST_PX <= room <= 1 for room in rooms)

    def _goes_on(self, index: int, axis: int) -> bool:
        """One that has just died may still fall, but is not steered again until it respawns."""
        is_steered = axis == 0 and not self._controls.is_top_down
        furthest = 2 * max(_box_of(self._frames[index]).size)
        for moved in itertools.islice(self._moves, index + _REST_FRAMES + 1, None):
            if moved is None or moved.length > furthest:
                return False
            if (abs(moved.x) if is_steered else moved.length) >= 1:
                return True
        return False

    def _rest(self, index: int, axis: int, was: float) -> Stop | None:
        """On the ground, or against a wall that its keys still press it to."""
        stay = slice(index, index + _STILL_FRAMES)
        frames, moves = self._frames[stay], self._moves[stay]
        if len(moves) <= _REST_FRAMES or None in moves[: _REST_FRAMES + 1]:
            return None
        controls, side = self._controls, side_towards(axis, was)
        held = [frame.held.keys for frame in frames[: _REST_FRAMES + 1]]
        is_steered = axis == 0 or controls.is_top_down
        if is_steered and any(controls.way(axis, keys, was) * was <= 0 for keys in held):
            return None
        frame, moved = frames[_REST_FRAMES], moves[_REST_FRAMES]
        assert frame.player is not None and moved is not None
        slip, reach = (0.5, 2.5 * abs(was)) if is_steered else (1, 1.5)
        things = (each for each in frame.near if abs(moved[axis] - each.movement[axis]) <= slip)
        # A slide down a wall is also still for a frame or two, and an attack for longer.
        is_still = all(each is not None and not each[axis] for each in moves[1:])
        is_rooted = is_steered and any(key not in controls.directions.values() for key in held[0])
        is_on_a_slope = any(t.sort.is_sloped and t.box.overlap(frame.player) for t in frame.near)
        line = (
            round(edge(frame.player, side))
            if is_still and not (is_rooted or is_on_a_slope)
            else None
        )
        is_brief = is_steered and any(
            each and abs(each[axis]) > slip for each in moves[1:_SURE_FRAMES]
        )
        return Stop(side, _rooms(frame, things, side, reach), line, bool(frame.mask), is_brief)

    def _bump(self, index: int, was: float) -> Stop | None:
        """Of its head. It does not stay there, so it must be just at the face."""
        frames, after = self._frames[index - 1 : index + 2], self._moves[index + 1 : index + 2]
        is_cut = was <= -_SLOWEST_BUMP_PX and any(each and each.y >= 0 for each in after)
        if not is_cut or len({frame.held.keys for frame in frames}) > 1:
            return None
        highest = min(frames[:2], key=lambda frame: _box_of(frame).top)
        return Stop("top", _rooms(highest, highest.near, "top", 1), None, bool(highest.mask))


def _box_of(frame: GameFrame) -> Box:
    assert frame.player is not None
    return frame.mask[0] if frame.mask else frame.player


def _rooms(
    frame: GameFrame,
    things: Iterable[Thing],
    side: Side,
    reach: float,
    least_beside: float = _SQUARELY_PX,
) -> list[tuple[float, Sort]]:
    assert frame.player is not None
    rooms = (
        (
            _room(_box_of(frame) if t.sort.by_mask else frame.player, side, t.box, least_beside),
            t.sort,
        )
        for t in things
    )
    return [each for each in rooms if -_DEEPEST_REST_PX <= each[0] <= reach]


def _room(body: Box, side: Side, box: Box, least_beside: float = _SQUARELY_PX) -> float:
    """To a face that the body is squarely in front of."""
    ways = escapes(body, box)
    beside = min(ways[2:] if side in ("left", "right") else ways[:2])
    return -ways.of(side) if beside > least_beside and ways.of(OPPOSITE[side]) > 0 else math.inf
