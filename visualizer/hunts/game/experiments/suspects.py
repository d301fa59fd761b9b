"""Telling a fault from what a game means, by asking the game.

The referee sees only geometry, in which a respawn looks like a throw and an attack like a gap.
So the frame is played again without the solid, or with the player put elsewhere.
"""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.experiments.lab import Lab, edited, gain, parting
from visualizer.hunts.game.experiments.trials import Trials
from visualizer.hunts.game.frames import GameFrame, Thing
from visualizer.hunts.game.judging import STOPS
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.level import fence_round
from visualizer.hunts.game.tolerances import (
    FLUSH_PX,
    KEPT_SPEED_SHARE,
    PIXEL,
    SAME_PX,
    leap_of,
    longest_step_of,
    reach_of,
)
from visualizer.referee.faults import (
    BIAS,
    ESCAPE,
    INSIDE,
    JITTER,
    LEFT_BEHIND,
    SNAG,
    STUCK,
    TELEPORT,
    TUNNEL,
    Fault,
)
from visualizer.referee.groups import Span
from visualizer.referee.move import NOTICED_SHARE, Move
from visualizer.referee.solids import OPPOSITE, OUTWARD, SIDES, escapes
from visualizer.usercode.game.protocol import BodySource, Edit, Place, Route, holding
from visualizer.usercode.protocol import RawFailure

_AFTER_FRAMES, _PRESSED_FRAMES, _PACED_FRAMES = 2, 30, 60
_SURE_FRAMES, _LASTING_FRAMES = 3, 150


class Replay(NamedTuple):
    """The frames round the end of a route."""

    route: Route
    first_tick: int
    frames: list[GameFrame]
    spans: list[Span]
    moves: dict[int, Move]
    failure: tuple[int, RawFailure] | None
    body: str = ""
    """The expression that gives the one that stands in the player's place here, if any does."""
    sources: tuple[BodySource, ...] = ()

    def at(self, tick: int, count: int = 1) -> list[GameFrame]:
        first = tick - self.first_tick
        return self.frames[max(first, 0) : max(first + count, 0)]


def _pressing(*keys: str) -> Route:
    return (holding(*keys),) * _PRESSED_FRAMES


@dataclass
class Suspect:
    lab: Lab
    kinds: Kinds
    replay: Replay
    span: Span
    home: Box
    """Where the player starts."""

    def is_unmeant(self) -> bool:
        kind = self._fault.kind
        if kind == BIAS.name:
            return self._is_uneven()
        if kind == ESCAPE.name:
            return self._stays_out()
        if kind == STUCK.name:
            return any(self.free_step)
        if kind == LEFT_BEHIND.name:
            return self._answers_to_keys()
        if kind == TELEPORT.name and self._move.end == self.home:
            return False
        if not all(self.kinds.conduct_of(thing.kind).is_proven for thing in self._solids):
            # Nothing can be taken away, so only a door and a stop that is soon over are told apart.
            is_brief = kind in STOPS and self.span.last_tick < self.span.tick + _SURE_FRAMES
            is_a_door = self._move.moved.length > longest_step_of(self._move.end)
            return not (is_brief or is_a_door or self._has_the_level_changed())
        if kind == TELEPORT.name:
            return self._is_thrown() and not (
                self._may_be_a_jump() and self._is_a_jump(OUTWARD["bottom"])
            )
        if kind == TUNNEL.name:
            # A slow one is told as it comes out, and by then a death may be over.
            inside = self._fault.what.facts.get("ticks", 0)
            before = self.span.tick - max(inside - 1, 1) if isinstance(inside, int) else 0
            return self._is_its_own_step() and self._is_solid_after(before) is not False
        if kind == INSIDE.name:
            return self._was_there_before() and bool(self._is_solid_after(self.span.tick))
        if kind == JITTER.name:
            return self._is_shaken()
        return self._is_held_back() and not self._is_a_jump(self._way) and self._answers_to_keys()

    @cached_property
    def free_step(self) -> Vec:
        """Of a player that is held for as long as its keys are: its step once the solid has gone.

        Zero if it would not have gone the fault's way, as one that flies up to a ceiling does not.
        """
        lab, body, solid = self.lab, self._move.end, self._solids[0].box
        start, way = self._route, self._way
        is_hanging = self._fault.side == "bottom" and not lab.controls.is_top_down
        steering = lab.controls.directions.values() if is_hanging else ()
        then = (holding(*(key for key in start[-1].keys if key not in steering)),) * _LASTING_FRAMES
        if is_hanging and any(rise := self._rise_without_a_key()):
            return rise
        held = lab.path(start, then)
        if len(held) < len(then) or any(abs(gain(body, box, way)) > PIXEL for box in held):
            return ZERO
        if not is_hanging:  # It is kept in line, or else it would fall past what really holds it.
            kept = Place(None, body.top) if way.x else Place(body.left, None)
            then = (then[0].after(kept),) * _SURE_FRAMES * 4
        row = solid.union(solid.moved(way * reach_of(body) * (not is_hanging))).grown(-SAME_PX)
        free = lab.path(start, edited(then, *lab.clearing(row)))
        if not any(gain(body, box, way) > FLUSH_PX for box in free):
            return ZERO
        steps = (now.origin - was.origin for was, now in itertools.pairwise([body, *free]))
        return next(filter(any, steps))

    def _rise_without_a_key(self) -> Vec:
        """Of one that hangs on, and would go on up: the ceiling has not ended its jump."""
        lab, body, start = self.lab, self._move.end, self._route
        then = (holding(),) * _SURE_FRAMES
        above = Box(body.left, body.top - body.height, body.width, body.height - SAME_PX)
        held, free = (lab.path(start, edited(then, *edits)) for edits in ((), lab.clearing(above)))
        does_hang = held and free and all(box.top == body.top for box in held)
        rise = does_hang and free[-1].top < body.top - FLUSH_PX
        return Vec(0, min(free[0].top - body.top, -PIXEL)) if rise else ZERO

    def _stays_out(self) -> bool:
        """A door may have opened, and a dead player may fall out before it starts again."""
        start = self._route + (holding(),) * _LASTING_FRAMES
        body, level = self.lab.everything(start)
        fence = fence_round(self.home, level, self.kinds)
        paths = [self.lab.path(start, _pressing(key)) for key in self.lab.controls.movers[:2]]
        is_out = body and fence and fence == self.kinds.fence and not body.touches(fence)
        return bool(is_out) and parting(paths[0], paths[-1]) is not None

    def is_stuck(self) -> bool:
        """No key frees it from the solid that it is in, though it is free once that has gone."""
        lab, box = self.lab, self._move.end

        def gets_away(key: str, *edits: Edit) -> bool:
            path = lab.path(self._route, edited(_pressing(key), *edits))
            return any((each.origin - box.origin).length > FLUSH_PX for each in path)

        keys, clearing = lab.controls.movers, lab.clearing(box)
        return not any(map(gets_away, keys)) and any(gets_away(key, *clearing) for key in keys)

    def closes_up(self) -> bool:
        """Whether a gap at its side is soon too small to see, as when a dash ends in a walk."""
        side, solid = self._fault.side, self._fault.solid
        if not (side in self.lab.controls.directions and solid):
            return False
        path = self.lab.path(self._route, _pressing(*self._route[-1].keys))
        face = solid.box.grown(NOTICED_SHARE * min(self._move.end.size))
        return any(box.overlap(face) and escapes(box, solid.box).of(side) < PIXEL for box in path)

    @property
    def _fault(self) -> Fault:
        return self.span.first

    @property
    def _move(self) -> Move:
        return self.replay.moves[self.span.tick]

    @property
    def _route(self) -> Route:
        """Up to the fault."""
        return self.replay.route[: self.span.tick]

    @property
    def _way(self) -> Vec:
        return OUTWARD[self._fault.side or "top"]

    @cached_property
    def _solids(self) -> list[Thing]:
        """The fault's own, or else all that are near."""
        near = self.replay.at(self.span.tick)[0].near
        solids = [thing for thing in near if self.kinds.of(thing.kind) != "prop"]
        own = self._fault.solid
        return [near[own.owner.index]] if own else solids

    def _again(self, back: int, *edits: Edit, after: int = 0) -> list[Box]:
        """The player's path from so many frames before the fault's end, with those edits."""
        route, tick = self.replay.route, self.span.tick
        return self.lab.path(
            route[: tick - back], edited(route[tick - back : tick + after], *edits)
        )

    def _is_thrown(self) -> bool:
        """With the solids away there is no leap. A door, a respawn and a dash all need none."""
        move = self._move
        clearing = self.lab.clearing(move.start.union(move.end).grown(reach_of(move.end)))
        # Some games push in one frame, and move the player's box only in the next.
        for back in (1, 2):
            path = self._again(back, *clearing)
            if path and gain(path[-1], move.end, self._way) >= self._fault.size / 2:
                return True
        return False

    def _may_be_a_jump(self) -> bool:
        """A throw ends on a face of a solid, and would not happen without that solid."""
        solid, end = self._fault.solid, self._move.end
        if self._fault.side != "top" or solid is None:
            return False
        if solid.depth(end) > FLUSH_PX:
            return True
        path = self._again(1, *self.lab.clearing(solid.box.grown(-SAME_PX)))
        return any(box.top <= end.top for box in path)

    def _is_held_back(self) -> bool:
        """With the solid away it goes on. An attack or a death would hold it just the same."""
        move, solid, way = self._move, self._solids[0].box, self._way
        ahead = move.end.union(move.end.moved(way * (self._fault.size + FLUSH_PX)))
        clearing = self.lab.clearing(solid.grown(-SAME_PX))
        clearing += self.lab.clearing(ahead.grown(-SAME_PX))
        held = self._again(1, after=_AFTER_FRAMES)
        free = self._again(1, *clearing, after=_AFTER_FRAMES)
        gains = [gain(one, other, way) for one, other in zip(held, free, strict=False)]
        # A jump that only slows at a corner may be truly stopped by it a frame later.
        is_slowed = self._fault.kind == SNAG.name and move.moved.dot(way) > 0
        return max(gains[: 1 if is_slowed else 2], default=0) >= PIXEL

    def _is_a_jump(self, way: Vec) -> bool:
        """A jump needs the floor too, but without its key the player is not sent back."""
        route, tick, move = self.replay.route, self.span.tick, self._move
        keys, steering = route[tick - 1].keys, self.lab.controls.directions.values()
        steered = holding(*(key for key in keys if key in steering))
        if move.moved.dot(way) >= 0 or steered.keys == keys:
            return False
        path = self.lab.path(route[: tick - 1], [steered])
        return bool(path) and gain(move.start, path[0], way) >= 0

    def _answers_to_keys(self) -> bool:
        """A player that is taken out of the game in this very frame is not seen to stop short."""
        keys = *self.lab.controls.directions.values(), *self.lab.controls.actions
        paths = (self.lab.path(self._route, _pressing(key)) for key in keys)
        return any(box != self._move.end for path in paths for box in path)

    def _is_shaken(self) -> bool:
        clearing = self.lab.clearing(self._move.end.grown(reach_of(self._move.end)))
        return parting(self._again(2), self._again(2, *clearing)) is not None

    def _is_its_own_step(self) -> bool:
        """From further back it makes the same leap, as it would not through a door or a wrap."""
        move = self._move
        axis = int(abs(move.moved.y) > abs(move.moved.x))
        if abs(move.moved[axis]) < leap_of(move.end, axis):
            return True
        if not self.lab.watched.handles:  # It cannot be put back, so it must have come at speed.
            boxes = (frame.player or move.start for frame in self.replay.at(self.span.tick - 2))
            last = move.start[axis] - next(boxes, move.start)[axis]
            return last / move.moved[axis] > KEPT_SPEED_SHARE or bool(self._fault.cause.condition)
        start = move.start.moved(move.moved.unit() * -reach_of(move.start))
        clearing = self.lab.clearing(start.union(move.end).grown(FLUSH_PX))
        path = self._again(1, *clearing, Place(*start.origin))
        miss = path[0].origin - start.origin - move.moved if path else move.moved
        return abs(miss[axis]) < min(reach_of(start), abs(move.moved[axis])) / 2

    def _has_the_level_changed(self) -> bool:
        """Round where the player was, as it does for a new room."""
        around = self._move.start.grown(2 * reach_of(self._move.start))
        frames = self.replay.at(self.span.tick - 1, 3)
        still = ((t for t in frame.near if not any(t.movement)) for frame in frames)
        return len({frozenset(t.box for t in each if t.box.overlap(around)) for each in still}) > 1

    def _was_there_before(self) -> bool:
        """A bomb, or the next level's wall, may appear where the player already is."""
        (thing,), before = self._solids, self.replay.at(self.span.tick - 1)
        was = thing.box.moved(-thing.movement)
        return any(each.box == was for frame in before for each in frame.near)

    def _is_solid_after(self, tick: int) -> bool | None:
        """It is not while the player is dying or in a pipe, or once its level has been left.

        None if that cannot be tried, as when it is flying too fast to be brought to a face.
        """
        lab, start, (thing,) = self.lab, self.replay.route[:tick], self._solids
        if lab.watched.handles and not thing.mask:
            return Trials(lab, start, self._move.end).holds_at_all(thing)
        for key in lab.controls.movers:
            free = lab.path(start, edited(_pressing(key), *lab.clearing(thing.box)))
            if parting(lab.path(start, _pressing(key)), free) is not None:
                return True
        return False

    def _is_uneven(self) -> bool:
        """At its top speed each way, on the spot, so that it meets nothing."""
        lab, tick = self.lab, self.span.tick
        # It has come to this place and gone on, so there is room on both sides.
        box = self.replay.at(tick - _SURE_FRAMES)[0].player or self._move.start
        keys, directions = self.replay.route[tick - 1].keys, lab.controls.directions
        mirrored = [directions.get(OPPOSITE[s], "") for s in directions if directions[s] in keys]
        mirrored += sorted(lab.controls.gait(keys))
        if not lab.watched.handles:
            return True
        axis, paces = int(self._fault.side in SIDES[2:]), []
        for held in (holding(*keys), holding(*mirrored)):
            then = (held.after(Place(*box.origin)),) * _PACED_FRAMES
            last = lab.path(self.replay.route[: tick - 1], then)[-_PACED_FRAMES // 4 :]
            paces.append(sum(abs(each[axis] - box[axis]) for each in last) / max(len(last), 1))
        return SAME_PX <= paces[0] - paces[1] <= self._fault.size + SAME_PX
