"""What is solid in a game: what stops the player. Being tested against is not enough."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.guests.game_protocol import Sort
from visualizer.referee.move import core_of, side_towards
from visualizer.runs.game.controls import Controls
from visualizer.runs.game.frames import GameFrame, Thing
from visualizer.runs.logged.lines import displacement
from visualizer.solids.sides import OPPOSITE, SIDES, Side, edge, escapes

Role = Literal["solid", "one-way", "prop"]
"""A prop may stop the player, but is not known to."""
_FEWEST_STOPS = 2
_REST_FRAMES, _STILL_FRAMES = 2, 8
# Spikes stop a player too, by killing it, but only once it is inside them.
_DEEPEST_REST_PX = 2.01
# A game may keep the player on the screen by its four edges, with no solid there.
_MOST_BARE_EDGES = 4


class _Evidence:
    """By the side of the player that met the thing."""

    def __init__(self, has_floors: bool) -> None:
        self._has_floors = has_floors
        self.stops, self.passes = Counter[Side](), Counter[Side]()
        self.rivals: set[Sort] = set()
        """The families that were also there when it seemed to stop the player."""
        self.has_stopped_it_alone = False

    def blocks(self, side: Side) -> bool:
        return self.stops[side] >= max(_FEWEST_STOPS, 2 * self.passes[side] + 1)

    @property
    def role(self) -> Role:
        across = self.stops["left"] + self.stops["right"] + self.stops["top"]
        through = self.passes["left"] + self.passes["right"]
        # What stops it on one side only, and is often passed, was by a wall by chance.
        is_mostly_firm = self.stops.total() > self.passes.total() or len(self.stops) > 2
        if is_mostly_firm and across >= max(_FEWEST_STOPS, 2 * through + 1):
            return "solid"
        if self.blocks("bottom"):
            return "one-way" if self._has_floors else "solid"
        return "prop"


class _Rests:
    """Of the player, with one of its edges on one line."""

    def __init__(self) -> None:
        self.times = 0
        self.against: set[Sort] = set()


class Roles:
    def __init__(
        self,
        controls: Controls,
        is_told: bool = False,
        given: Mapping[Sort, Role] = {},
        inset: Vec | None = None,
    ) -> None:
        """`is_told` means that the user has said that all these things are solid.

        `given` and `inset` are what was learned before, and are not learned again.
        """
        self._controls, self._is_told, self._inset = controls, is_told, inset
        self._given = {_plain(sort): role for sort, role in given.items()}
        self._evidence = defaultdict[Sort, _Evidence](lambda: _Evidence(not controls.is_top_down))
        self._rests = defaultdict[tuple[Side, int], _Rests](_Rests)
        self._depths = defaultdict[Side, Counter[float]](Counter)
        self.known: dict[Sort, Role] = {}
        self.masked: set[tuple[str, ...]] = set()
        """The sources whose members are collided by mask."""
        self.moving: set[Sort] = set()

    def of(self, sort: Sort) -> Role:
        if (role := self.known.get(sort)) is None:
            role = self.known[sort] = self._worked_out(sort)
        return role

    def _worked_out(self, sort: Sort) -> Role:
        if given := self._given.get(_plain(sort)):
            return given
        family, own = self._evidence[_family(sort)], self._evidence[_plain(sort)]
        if self._is_told:
            is_passed = own.passes["top"] >= _FEWEST_STOPS and own.role == "one-way"
            return "one-way" if is_passed and own.passes["left"] + own.passes["right"] else "solid"
        # An enemy or a bush that stands by a wall is not what stopped the player.
        rivals = (self._evidence[each].has_stopped_it_alone for each in family.rivals)
        if not family.has_stopped_it_alone and any(rivals):
            return "prop"
        is_mixed = 4 * family.passes.total() > family.stops.total()
        is_unlike = own.passes.total() > own.stops.total()
        role = own.role if is_mixed or is_unlike else family.role
        # A floor shows only its top. It is taken to be like the walls of its class and its lists.
        if role == "one-way" and not family.passes.total():
            alike = (other for other in self._evidence if other.class_name == sort.class_name)
            walls = (other for other in alike if {*other.sources} <= {*sort.sources})
            role = "solid" if any(self._evidence[each].role == "solid" for each in walls) else role
        return role

    @property
    def inset(self) -> Vec:
        """Many games rest the player a pixel inside the ground, so that it still touches."""
        if self._inset is not None:
            return self._inset
        usual = {side: depths.most_common(1)[0] for side, depths in self._depths.items()}
        kept = {s: d for s, (d, times) in usual.items() if times > 0.9 * self._depths[s].total()}
        return Vec(
            *(max(0, *(kept.get(side, 0) for side in pair)) for pair in (SIDES[:2], SIDES[2:]))
        )

    @property
    def unseen_faces(self) -> int:
        """How many stop the player with no solid there, if that is most of those that stop it."""
        faces = [each for each in self._rests.values() if each.times > 1]
        unseen = sum(all(self.of(sort) == "prop" for sort in each.against) for each in faces)
        return unseen if unseen > max(_MOST_BARE_EDGES, len(faces) / 2) else 0

    def learn(self, frames: Sequence[GameFrame]) -> None:
        self.note_sorts(frames)
        boxes = [frame.player for frame in frames]
        moves = [
            None,
            *(a and b and displacement(a, b) for a, b in itertools.pairwise(boxes)),
        ]
        for index in range(1, len(frames)):
            frame, moved = frames[index], moves[index]
            if moved is None or frame.player is None:
                continue
            if any(moved) and moved.length < max(frame.player.size):
                self._note_passes(frame, moved)
            for axis, was in enumerate(moves[index - 1] or ()):
                if abs(was) >= 1 and moved[axis] / was < 0.75:
                    self._note_stop(frames[index:], moves[index:], axis, was)
        self.known = {sort: self._worked_out(sort) for sort in self.known}

    def note_sorts(self, frames: Sequence[GameFrame]) -> None:
        for near in {id(frame.near): frame.near for frame in frames}.values():
            for sort, _, movement in near:
                if sort not in self.known:
                    self.of(sort)
                    self.masked |= {sort.sources} if sort.by_mask else set()
                if movement is not ZERO:
                    self.moving.add(sort)

    def is_moving(self, sort: Sort) -> bool:
        return sort in self.moving

    def _note_passes(self, frame: GameFrame, moved: Vec) -> None:
        assert frame.player is not None
        left, top, width, height = core = core_of(frame.mask[0] if frame.mask else frame.player)
        for sort, box, movement in frame.near:
            if (
                box[0] < left + width
                and left < box[0] + box[2]
                and box[1] < top + height
                and top < box[1] + box[3]
            ):
                was = escapes(core.moved(movement - moved), box)
                if min(was) <= 0:
                    for evidence in self._about(sort):
                        evidence.passes[min(SIDES, key=was.of)] += 1

    def _note_stop(
        self, frames: Sequence[GameFrame], moves: Sequence[Vec | None], axis: int, was: float
    ) -> None:
        """If it comes to rest against something, and then shows that it is still alive."""
        side, is_steered = side_towards(axis, was), axis == 0 or self._controls.is_top_down
        if len(moves) <= _REST_FRAMES + 1 or None in moves[: _REST_FRAMES + 1]:
            return
        held = [frame.held.keys for frame in frames[: _REST_FRAMES + 1]]
        is_pressed = all(self._controls.way(axis, keys) * was > 0 for keys in held)
        if not is_pressed if is_steered else was < 0:
            return
        frame, moved = frames[_REST_FRAMES], moves[_REST_FRAMES]
        assert frame.player is not None and moved is not None
        later = next(
            (each for each in moves[_REST_FRAMES + 1 :] if each is None or each.length >= 1), None
        )
        if later is None or later.length > max(frame.player.size):
            return
        reach = 2.5 * abs(was) if is_steered else 1.5
        faces = [
            (room, thing)
            for thing in frame.near
            if abs(moved[axis] - thing.movement[axis]) <= (0.5 if is_steered else 1)
            and -_DEEPEST_REST_PX
            <= (room := _room(self._body(frame, thing), side, thing.box))
            <= reach
        ]
        nearest = min((room for room, _ in faces), default=0)
        tied = {thing.sort for room, thing in faces if room <= nearest + 1}
        families = {_family(thing.sort) for _, thing in faces}
        # A slide down a wall is also still for a frame or two, and an attack for longer.
        is_still = all(each is not None and not each[axis] for each in moves[1:_STILL_FRAMES])
        is_rooted = any(key not in self._controls.directions.values() for key in held[0])
        if is_still and not (is_steered and is_rooted):
            rests = self._rests[side, round(edge(frame.player, side))]
            rests.times += 1
            rests.against.update(thing.sort for _, thing in faces)
        for sort in tied:
            family = self._evidence[_family(sort)]
            family.rivals |= families
            family.has_stopped_it_alone |= len(families) == 1
            for evidence in self._about(sort):
                evidence.stops[side] += 1
        if faces and not frame.mask:
            self._depths[side][round(max(-nearest, 0), 1)] += 1

    def _body(self, frame: GameFrame, thing: Thing) -> Box:
        assert frame.player is not None
        return frame.mask[0] if frame.mask and thing.sort.by_mask else frame.player

    def _about(self, sort: Sort) -> Iterator[_Evidence]:
        return (self._evidence[key] for key in {_family(sort), _plain(sort)})


def _plain(sort: Sort) -> Sort:
    """Whether it is collided by mask shows only in some frames."""
    return replace(sort, by_mask=False, is_ragged=False)


def _family(sort: Sort) -> Sort:
    return replace(_plain(sort), variant="")


def _room(body: Box, side: Side, box: Box) -> float:
    """To a face that the body is squarely in front of."""
    ways = escapes(body, box)
    beside = min(ways[2:] if side in ("left", "right") else ways[:2])
    return -ways.of(side) if beside > 2 and ways.of(OPPOSITE[side]) > 0 else float("inf")
