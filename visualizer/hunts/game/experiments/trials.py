"""Trying one kind of thing: put the player before each face and drive it in, with it and without.

A thing is solid if it holds the player back where it is. An enemy, a door or a list of moves
may change what the player does too, but does not hold it at a face and leave it free to go.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.experiments.lab import Lab, edited, parting
from visualizer.hunts.game.frames import GameFrame, Thing, frames_in
from visualizer.hunts.game.kinds import Conduct, GameRole
from visualizer.hunts.game.level import beside
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL, SAME_PX, leap_of, reach_of
from visualizer.referee.solids import OUTWARD, SIDES, Side, escapes
from visualizer.referee.spatial_hash import SpatialHash
from visualizer.usercode.game.protocol import IDLE, Edit, Input, Place, Route, holding

_PRESSED_FRAMES, _RISING_FRAMES, _STEERED_FRAMES, _REST_FRAMES = 16, 5, 12, 3
_TURNS = (0, 10, 20, 45)
_MOST_RANKED = 1000
_DROPS = (1 / 16, 1 / 2, 15 / 16)


class Outcome(NamedTuple):
    depth: float | None
    """How far into the thing's box the player was held. None if it was not."""
    is_thrown: bool = False
    is_proven: bool = True
    then: Route = ()
    """The frames that showed it."""


_PASSES = Outcome(None)


class _Launch(NamedTuple):
    """Frames that get the player moving one way, and the keys that keep it so."""

    lead: Route
    held: Input
    speed: float = 0


class Trials:
    """All from the end of one route."""

    def __init__(self, lab: Lab, start: Route, body: Box, is_told: bool = False) -> None:
        self._lab, self._start, self._body, self._is_told = lab, start, body, is_told
        self.is_by_mask = False
        """Whether a test of two masks has held the player."""

    def conduct_of(self, members: Sequence[Thing], others: Sequence[Thing]) -> Conduct | None:
        """None if the player could not be brought to any of them."""
        outcomes: dict[Side, Outcome] = {}
        is_top_down = self._lab.controls.is_top_down
        for side in ("bottom", "right", "left", "top"):
            if len(outcomes) == 2 and not (self._is_told or _holding(outcomes)):
                break
            for thing in self._in_the_open(members, others, side):
                if outcome := self.outcome_at(thing, side):
                    outcomes[side] = outcome
                    break
        holds = _holding(outcomes)
        if not holds:
            return Conduct("prop") if outcomes else None
        depths = {side: outcome.depth for side, outcome in outcomes.items()}
        is_proven = any(outcome.is_proven for outcome in holds.values())
        conduct = Conduct(
            "solid" if is_top_down else _role_of(outcomes), depths, is_proven=is_proven
        )
        is_a_block = all((depths.get(side) or 0) <= FLUSH_PX for side in SIDES) and all(
            side in holds and not holds[side].is_thrown for side in SIDES[:2]
        )
        if is_a_block or is_top_down or self.is_by_mask or "bottom" not in holds:
            return conduct
        return self._with_its_surface(conduct, self._in_the_open(members, others, "bottom")[0])

    def holds_at_all(self, thing: Thing) -> bool:
        sides: tuple[Side, ...] = ("bottom", "right", "left", "top")
        return any((self.outcome_at(thing, side) or _PASSES).depth is not None for side in sides)

    def is_round(self, thing: Thing) -> bool:
        """A circle gets further past a corner than it does past a face."""
        corner = (self._body.width * 3 / 8) / thing.box.width
        face, past = (self.outcome_at(thing, "bottom", along) for along in (0.5, -corner))
        if not (face and past) or face.depth is None:
            return True
        return past.depth is None or past.depth > face.depth + PIXEL

    def _in_the_open(
        self, members: Sequence[Thing], others: Sequence[Thing], side: Side
    ) -> list[Thing]:
        """Those with room before that face come first, as the game may end at the level's edge."""
        level = Box.covering([self._body, *(thing.box for thing in (*members, *others))])
        boxes = [thing.box for thing in others]
        index = SpatialHash(boxes, range(len(boxes)))
        nearest = sorted(members, key=lambda t: (t.box.centre - self._body.centre).length)

        def is_hemmed_in(thing: Thing) -> tuple[bool, bool]:
            place = beside(self._body, side, thing.box).grown(-SAME_PX)
            return level.overlap(place) != place, bool(index.touching(place))

        # The nearest may all be in one odd place, such as under spikes.
        ranked = sorted(nearest[:_MOST_RANKED], key=is_hemmed_in)
        best = [thing for thing in ranked if is_hemmed_in(thing) == is_hemmed_in(ranked[0])]
        return list(dict.fromkeys((ranked[0], best[min(len(best) - 1, 20)], *ranked[1:2])))

    # One face

    def outcome_at(self, thing: Thing, side: Side, along: float = 0.5) -> Outcome | None:
        """None if the player did not get to it. `along` is where its middle comes to the face."""
        for launch in self._launches(thing, side):
            lab, box = self._lab, thing.box.moved(thing.movement * len(launch.lead))
            # Even a fast first step should end in the thing, and not beyond it.
            room = max(launch.speed - 2 * FLUSH_PX, round(FLUSH_PX))
            start = beside(self._body, side, box, room).moved(Vec((along - 0.5) * box.width, 0))
            # It is kept in line with the face, which it would otherwise fall past.
            count = _RISING_FRAMES if launch.speed > FLUSH_PX and side == "top" else _PRESSED_FRAMES
            line = (start.origin + thing.movement * frame for frame in range(1, count))
            kept = (Place(None, y) if side in SIDES[:2] else Place(x, None) for x, y in line)
            pressing = (launch.held, *map(launch.held.after, kept))
            around = box.union(start).grown(reach_of(start))
            alone: list[Edit] = [
                *lab.clearing(around, thing._replace(box=box)),
                Place(*start.origin),
            ]
            then = launch.lead + edited(pressing, *alone)
            reply = lab.run(
                self._start, then, spied=count * lab.process.about.has_masks, reach=max(around.size)
            )
            frames = frames_in(reply, then)[len(launch.lead) :]
            if frames and _has_gone_through(
                frames, _track(thing._replace(box=box), frames)[0][-1], side
            ):
                return _PASSES
            without = launch.lead + edited(pressing, *lab.clearing(around), Place(*start.origin))
            free = lab.path(self._start, without)[len(launch.lead) :]
            outcome = self._compared(frames, free, thing._replace(box=box), side)
            if outcome and outcome.depth is not None:
                is_plain = outcome.depth <= 0 and not (outcome.is_thrown or any(thing.movement))
                if not (is_plain or self._is_free_to_go(then)):
                    return _PASSES
                self.is_by_mask |= any(test.is_by_mask and test.is_hit for test in reply.tests)
                return outcome._replace(then=then)
            if outcome:
                return outcome
        return None

    def _launches(self, thing: Thing, side: Side) -> Iterator[_Launch]:
        controls = self._lab.controls
        leads: Iterable[Route]
        if controls.turns:
            left, _, *drives = (controls.directions.get(each, "") for each in SIDES)
            leads = [(holding(left),) * n + (holding(key),) * 4 for n in _TURNS for key in drives]
        elif side == "top" and not controls.is_top_down:
            leads = self._jumps_by(thing) if controls.jump else ()
        else:
            key = controls.directions.get(side)
            yield _Launch((), holding(key) if key else IDLE)
            return
        for lead in leads:
            path = self._lab.path(self._start, lead)
            speed = (path[-1].origin - path[-2].origin).dot(OUTWARD[side]) if path[1:] else 0
            if speed >= SAME_PX and len(path) == len(lead):
                yield _Launch(lead, lead[-1], speed)

    def _jumps_by(self, thing: Thing) -> Iterator[Route]:
        """From where it is, or from the top of the thing. It may stand only every other frame."""
        jump = (holding(self._lab.controls.jump),) * 2
        yield from (jump, (IDLE, *jump))
        if landing := (self.outcome_at(thing, "bottom") or _PASSES).then:
            yield from (landing + jump, (*landing, IDLE, *jump))

    def _compared(
        self, frames: Sequence[GameFrame], free: Sequence[Box], thing: Thing, side: Side
    ) -> Outcome | None:
        path = [frame.player for frame in frames if frame.player][: len(free)]
        if len(path) < _RISING_FRAMES:
            return _PASSES if len(free) >= _RISING_FRAMES else None  # It has ended the game.
        boxes, has_stayed = _track(thing, frames)
        rooms = [-escapes(body, box).of(side) for body, box in zip(path, boxes, strict=False)]
        axis = int(side in SIDES[2:])
        step = max(abs(b[axis] - a[axis]) for a, b in itertools.pairwise(free[:_RISING_FRAMES]))
        if escapes(free[0], thing.box).of(side) > step + FLUSH_PX:
            return None  # The game has not let it be put there.
        if (first := parting(path, free)) is None:
            pushed = (boxes[-1].origin - boxes[0].origin).dot(OUTWARD[side])
            if pushed > step and not any(thing.movement) and max(map(abs, rooms[1:])) <= FLUSH_PX:
                return Outcome(0)  # As a crate is.
            is_driven = rooms[-1] < PIXEL or self._lab.controls.directions.get(side)
            is_at_it = -FLUSH_PX <= min(rooms) <= rooms[-1] <= leap_of(path[0], axis)
            if self._is_told and is_driven and is_at_it:
                return Outcome(-min(rooms), is_proven=False)
            return (
                _PASSES if any(map(Box.overlap, path, (b.grown(-SAME_PX) for b in boxes))) else None
            )
        body, box = path[first], boxes[first]
        moves = (b.origin - a.origin for a, b in itertools.pairwise(free[: first + 1]))
        has_respawned = any(abs(move[axis]) > reach_of(body) + step for move in moves)
        if has_respawned or not body.overlap(box.grown(reach_of(body) + step)):
            return _PASSES
        was_outside = first < 2 or rooms[first - 2] >= -FLUSH_PX
        leap = body.origin - free[first].origin
        is_flush = abs(min(escapes(body, box))) <= FLUSH_PX
        is_past = rooms[first] < -FLUSH_PX or abs(leap[1 - axis]) >= leap_of(body, 1 - axis)
        if was_outside and is_flush and is_past and leap.length > FLUSH_PX:
            return Outcome(0, is_thrown=True)
        after, is_kept_back = (
            rooms[first:],
            (free[-1].origin - path[-1].origin).dot(OUTWARD[side]) > 0,
        )
        is_rising = side == "top" and not self._lab.controls.is_top_down
        if is_rising:  # It does not stay there, and the thing may break.
            return (
                Outcome(-min(after))
                if is_kept_back and min(after[1:] or after) > -step
                else _PASSES
            )
        last = after[-_REST_FRAMES:]
        rests = (
            max(last) - min(last) <= PIXEL
            and -box.size[axis] - body.size[axis] < last[-1] <= step + FLUSH_PX
        )
        shakes = after[-1] >= -step and max(after) <= step + FLUSH_PX
        bounces = min(map(abs, after[:2])) <= SAME_PX and min(after) >= -step and axis == 1
        if (
            is_kept_back
            and has_stayed
            and (rests or shakes or (bounces and not any(thing.movement)))
        ):
            return Outcome(-min(last) if rests else 0)
        return _PASSES

    def _is_free_to_go(self, then: Route) -> bool:
        """A spike may hold the player too, by killing it."""
        keys = [*self._lab.controls.movers[:2], ""][:2]
        tries = ((holding(key) if key else IDLE,) * _STEERED_FRAMES for key in keys)
        one, other = (self._lab.path(self._start, then + each) for each in tries)
        return self._lab.controls.turns or parting(one, other) is not None

    # Its shape

    def _with_its_surface(self, conduct: Conduct, thing: Thing) -> Conduct:
        """The player is dropped on it at each end and in the middle, and on its very corners."""
        corner = (self._body.width / 2 - 2 * FLUSH_PX) / thing.box.width
        drops = (
            self.outcome_at(thing, "bottom", along=at) for at in (*_DROPS, -corner, 1 + corner)
        )
        left, middle, right, *corners = (drop and drop.depth for drop in drops)
        if left is None or middle is None or right is None:
            is_odd = any((depth or 0) > FLUSH_PX for depth in (left, middle, right))
            return conduct._replace(is_ragged=is_odd)
        if max(left, middle, right) - min(left, middle, right) <= FLUSH_PX:
            is_odd = any(depth and depth > middle + FLUSH_PX for depth in corners)
            flat = (middle / thing.box.height,) * 2 if middle > FLUSH_PX else None
            return conduct._replace(surface=flat, is_ragged=is_odd)
        # A curve may sag below the line between its ends, and only what is surely solid counts.
        sag = max(middle - (left + right) / 2, 0) + FLUSH_PX
        rise = (right - left) * _DROPS[0] / (_DROPS[2] - _DROPS[0])
        ends = (left - rise + sag) / thing.box.height, (right + rise + sag) / thing.box.height
        return conduct._replace(surface=ends)


def _has_gone_through(frames: Sequence[GameFrame], box: Box, side: Side) -> bool:
    """Steadily, and so far that there is no need to try without the thing."""
    path, axis = [frame.player for frame in frames if frame.player], int(side in SIDES[2:])
    if not any(map(box.overlap, path)):
        return False
    depths = [escapes(body, box).of(side) for body in path]
    whole = path[0].size[axis] if path else math.inf
    steps = [b - a for a, b in itertools.pairwise(depths) if a < whole]
    is_steady = all(0 <= step < whole / 2 for step in steps) and all(steps[-1:])
    return (
        bool(depths)
        and depths[0] < whole / 2
        and max(depths) > whole
        and is_steady
        and depths[-1] > min(box.size[axis], depths[-2])
    )


def _holding(outcomes: dict[Side, Outcome]) -> dict[Side, Outcome]:
    return {side: outcome for side, outcome in outcomes.items() if outcome.depth is not None}


def _role_of(outcomes: dict[Side, Outcome]) -> GameRole:
    """In a game that is seen from the side."""
    holds = _holding(outcomes)
    tried = ["top"] if "top" in outcomes else [side for side in SIDES[:2] if side in outcomes]
    lets_through = bool(tried) and holds.keys().isdisjoint(tried)
    return "one-way" if lets_through and "bottom" in holds else "solid"


def _track(thing: Thing, frames: Sequence[GameFrame]) -> tuple[list[Box], bool]:
    """Its box in each frame, as it may move; and whether it is still there in the last."""
    boxes, box, is_there = [], thing.box, False
    for frame in frames:
        alike = [t.box for t in frame.near if t.kind.holder == thing.kind.holder]
        nearest = min(alike, key=lambda each: (each.centre - box.centre).length, default=None)
        is_there = bool(nearest and nearest.overlap(box.grown(FLUSH_PX)))
        boxes.append(box := nearest if nearest and is_there else box)
    return boxes, is_there
