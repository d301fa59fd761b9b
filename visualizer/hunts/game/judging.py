"""Putting a game's frames before the referee.

The wish is only guessed here, so what is found is a suspicion until its frame is examined.
"""

import itertools
import math
from collections.abc import Sequence

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import pair, phrase
from visualizer.hunts.game.frames import Controls, GameFrame, Thing, name_of
from visualizer.hunts.game.guessing.evidence import GameRole
from visualizer.hunts.game.guessing.roles import GameRoles
from visualizer.hunts.game.guessing.wishes import USUAL_MS, Wishes
from visualizer.platformer.traces.lines import displacement
from visualizer.platformer.traces.scenery import LEDGE
from visualizer.referee.blame import FrameTimes
from visualizer.referee.faults import (
    BIAS,
    ERROR,
    GAP,
    INSIDE,
    JITTER,
    TELEPORT,
    TUNNEL,
    Cause,
    Fault,
)
from visualizer.referee.groups import FaultLog, Span
from visualizer.referee.judge import UNSEEN, judge
from visualizer.referee.move import AXES, Move, side_towards
from visualizer.referee.solids import OUTWARD, FewSolids, Owner, Solid, escapes

_LOOK_AHEAD = 3
_STEADY_FRAMES, _PACE_MEMORY = 8, 80
_LEAST_REBOUND_PX = 3
PLAYER = "the player"
STOPS = ("snag", "gap", "floating")
_CALM_FRAMES = 12
_LONGEST_STEP_PX = 200
"""Any further is a door, or a wrap round the screen."""


class Surroundings(FewSolids):
    """The things near a game's player, as the referee's solids."""

    def __init__(self, things: Sequence[Thing], roles: GameRoles) -> None:
        self.things, self._roles, solids = things, roles, []
        for index, (sort, box, movement) in enumerate(things):
            role = roles.of(sort)
            is_firm = role != "prop" and not sort.is_ragged
            tile = LEDGE if role == "one-way" else None
            solids.append(Solid(box, Owner("logged", index), tile, (0, 0), movement, is_firm))
        super().__init__(solids)

    def name_of(self, solid: Solid) -> str:
        return f"the {name_of(self.things[solid.owner.index].sort)} at {pair(solid.box.origin)}"

    def role_of(self, solid: Solid) -> GameRole:
        return self._roles.of(self.things[solid.owner.index].sort)

    def is_moving_at(self, box: Box) -> bool:
        touching = self.near(box.grown(2)) if self.fastest else ()
        return any(any(solid.movement) for solid in touching if solid.is_firm)


def is_explained(fault: Fault, frames: Sequence[GameFrame], index: int) -> bool:
    """What looks like a fault in its own frame, and is explained by the frames round it."""
    if fault.side is None or fault.kind not in (TELEPORT.name, TUNNEL.name, GAP.name):
        return False
    way, now = OUTWARD[fault.side], frames[index].player
    assert now is not None
    boxes = (frame.player for frame in frames[index + 1 : index + 1 + _LOOK_AHEAD])
    ahead = [displacement(now, box).dot(way) for box in boxes if box]
    if fault.kind == GAP.name:  # One that goes on backwards has bounced, or jumped.
        was = frames[index - 1].player
        return bool(was and displacement(was, now).dot(way) < 0) and (not ahead or ahead[0] < -0.1)
    # Some games put the player back on a platform only as their next frame begins.
    if fault.kind == TUNNEL.name:
        return bool(fault.solid and fault.solid.one_way) and (not ahead or min(ahead) < -1)
    earlier = frames[index - 2].player if index > 1 else None
    is_put_back = (
        earlier is not None and displacement(earlier, now).dot(way) <= 1 and fault.side == "top"
    )
    # A leap that keeps its speed is a jump or a dash. A game may take two steps in one frame.
    return is_put_back or (bool(ahead) and ahead[0] > 0.4 * fault.size)


class BiasWatch:
    """For a player that goes a pixel faster one way than the other."""

    def __init__(self) -> None:
        self._steady, self._speeds = 0, dict[int, tuple[float, int]]()

    def fault_in(self, tick: int, way: int, steady_speed: float) -> Fault | None:
        """`steady_speed` is 0 unless one key alone moves it that way, as in the last frame."""
        self._steady = self._steady + 1 if steady_speed > 0 else 0
        if self._steady < _STEADY_FRAMES:
            return None
        self._speeds[way] = steady_speed, tick
        other, when = self._speeds.get(-way, (0, -_PACE_MEMORY))
        if tick - when >= _PACE_MEMORY or steady_speed - other != 1:
            return None
        here, there = ("right", "left")[::way]
        words = "moves {far} px a frame {here} but {other} {there}"
        what = phrase(words, far=steady_speed, here=here, other=other, there=there)
        return BIAS.fault(what, 1, None, side_towards(0, way), is_excused=other >= 10)


def walks_both_ways(frames: Sequence[GameFrame], controls: Controls) -> bool:
    """For long enough each way, on one key, that a bias would show."""
    ways = [
        way
        if (way := controls.way(0, now.held.keys)) * (now.player.left - was.player.left) > 0
        else 0
        for was, now in itertools.pairwise(frames)
        if was.player and now.player
    ]
    return {-1, 1} <= {way for way, run in itertools.groupby(ways) if len([*run]) >= _STEADY_FRAMES}


def find_rebound(
    move: Move, last: Vec, keys: Sequence[str], controls: Controls, around: Surroundings
) -> Fault | None:
    """It comes to a solid, and is put back further than it came."""
    for axis, step in enumerate(last):
        if abs(step) < 1 or move.moved[axis] * math.copysign(1, step) > -_LEAST_REBOUND_PX:
            continue
        if not controls.asks_for(side := side_towards(axis, step), keys):
            continue
        ahead = move.start.moved(AXES[axis] * (1.5 * step))
        for solid in around.near(ahead):
            if solid.is_wall and solid.depth(ahead) > 0 >= solid.depth(move.start):
                room = -escapes(move.end, solid.box).of(side)
                what = phrase(
                    "is put back {room} px from {solid}", room=room, solid=around.name_of(solid)
                )
                return GAP.fault(what, room, solid, side)
    return None


class GameJudge:
    """It is given the frames of one route, in order."""

    def __init__(self, roles: GameRoles) -> None:
        self._roles, self._controls = roles, roles.controls
        self._inset = roles.inset if any(roles.inset) else ZERO
        self._before: GameFrame | None = None
        self._around = Surroundings((), roles)
        self.moves: dict[int, Move] = {}
        """Of the frames that had a fault."""
        self._times = FrameTimes((USUAL_MS / 1000,) * 5)
        self._forget()

    def _forget(self) -> None:
        self._watch = self._mask_watch = UNSEEN
        self._moved: Vec | None = None
        self._wishes, self._bias = Wishes(self._controls), BiasWatch()
        self._same_keys = self._calm = 0

    def faults_in(self, tick: int, frame: GameFrame) -> list[Fault]:
        before, self._before = self._before, frame
        if frame.lost:
            what = phrase("is at {box}, which is no place", box=frame.lost)
            return [ERROR.fault(what).blamed(PLAYER, Cause())]
        if before is None or before.player is None or frame.player is None:
            self._forget()
            return []
        if self._is_at_rest(before, frame):
            return []
        moved, last = displacement(before.player, frame.player), self._moved
        wish = last and self._wishes.guess(
            (before, frame), last, moved, self._times, self._same_keys
        )
        move = Move(frame.player.moved(-moved), frame.player, wish, ZERO, None, True, self._inset)
        move, found = self._judged(move, frame)
        found += filter(None, [self._biased(tick, frame, move)])
        throws = [fault for fault in found if fault.kind == TELEPORT.name]
        self._moved = None if throws else moved
        if moved.length > _LONGEST_STEP_PX:  # A respawn inside a floor has not gone in by a face.
            self._moved, self._watch = None, replace(self._watch, entered_from=None)
        # A body that is thrown often lands in a solid, or beyond one, for that one reason.
        if found := [fault for fault in throws or found if self._counts(fault, move, frame)]:
            self.moves[tick] = move
        return [fault.blamed(PLAYER, Cause(condition=self._times.long_one())) for fault in found]

    def _is_at_rest(self, before: GameFrame, frame: GameFrame) -> bool:
        """If it has not long been, this takes in the frame's solids and its length."""
        self._same_keys = self._same_keys + 1 if frame.held.keys == before.held.keys else 0
        is_still = frame.player == before.player and frame.near is before.near
        self._calm = self._calm + 1 if is_still and self._same_keys else 0
        if self._calm > _CALM_FRAMES and not self._watch.inside_ticks:
            return True
        if frame.near is not self._around.things:
            self._around = Surroundings(frame.near, self._roles)
        if self._controls.minds_time:
            self._times = self._times.then((frame.held.ms or USUAL_MS) / 1000)
        return False

    def _judged(self, move: Move, frame: GameFrame) -> tuple[Move, list[Fault]]:
        """With the move under the wish that shows its faults."""
        controls, keys, last = self._controls, frame.held.keys, self._moved
        # A player that hops under a low ceiling is not being shaken.
        if self._watch.shaking and (self._same_keys < 2 or {*keys} & {*controls.actions}):
            self._watch = replace(self._watch, shaking=0)
        found, self._watch = judge(move, self._watch, self._around)
        rebound = last and not found and find_rebound(move, last, keys, controls, self._around)
        if isinstance(rebound, Fault):
            move, found = replace(move, wish=last), [rebound]
        elif found and (tunnels := self._leapt_through(move, found, frame)):
            move, found = replace(move, wish=move.moved), tunnels
        if frame.is_round or self._is_by_mask(frame):
            throws = [fault for fault in found if fault.kind == TELEPORT.name]
            found = throws or self._by_mask(frame, move.moved)
        # The move before a long frame is no guide to the wish.
        unsure = (BIAS.name, *(STOPS if found and self._times.long_one() else ()))
        return move, [fault for fault in found if fault.kind not in unsure]

    def _leapt_through(self, move: Move, found: Sequence[Fault], frame: GameFrame) -> list[Fault]:
        """A leap may be a dash, or a long frame's step. Its line will tell it from a door."""
        leaps = (fault for fault in found if fault.kind == TELEPORT.name)
        if not any(leap.is_respawn or self._times.long_one() for leap in leaps):
            return []
        faults = judge(replace(move, wish=move.moved), UNSEEN, self._around)[0]
        return [f for f in faults if f.kind == TUNNEL.name and self._counts(f, move, frame)]

    def _is_by_mask(self, frame: GameFrame) -> bool:
        roles = self._roles
        firm = (thing.sort for thing in frame.near if roles.of(thing.sort) != "prop")
        return bool(frame.mask) and any(sort.sources in roles.masked for sort in firm)

    def _by_mask(self, frame: GameFrame, moved: Vec) -> list[Fault]:
        """A sprite's clear margins may overlap anything, and its outline changes as it is drawn."""
        assert frame.mask is not None
        box, met = frame.mask
        move = Move(box.moved(-moved), box, None, is_logged=True)
        found, self._mask_watch = judge(move, self._mask_watch, self._around)
        if not met:
            self._mask_watch = replace(self._mask_watch, inside_ticks=0, entered_from=None)
        return [f for f in found if f.kind == TUNNEL.name or (f.kind == INSIDE.name and met)]

    def _biased(self, tick: int, frame: GameFrame, move: Move) -> Fault | None:
        keys, across = frame.held.keys, move.moved.x
        # Another key may make it run or crouch, and a platform may carry it.
        is_plain = len(keys) == 1 and not self._around.is_moving_at(move.end)
        is_steady = self._moved is not None and across == self._moved.x
        way = self._controls.way(0, keys) if is_plain and is_steady else 0
        return self._bias.fault_in(tick, way, across * way)

    def _counts(self, fault: Fault, move: Move, frame: GameFrame) -> bool:
        """Much can stop or move a player on purpose, so only what a solid did is counted."""
        if fault.kind == JITTER.name and fault.side:  # It is the push back that is at fault.
            return not self._controls.asks_for(fault.side, frame.held.keys)
        if fault.solid is None or fault.is_respawn:
            return fault.kind == BIAS.name
        is_a_door = move.moved.length > _LONGEST_STEP_PX
        if fault.kind == TUNNEL.name and (is_a_door or not fault.is_serious):
            return False
        role = self._around.role_of(fault.solid)
        if role == "one-way" and fault.kind in STOPS and fault.side != "bottom":
            return False  # It is likelier to be a solid that has not been met from that side.
        return role != "prop" and fault.kind != "crush"


def spans_in(
    frames: Sequence[GameFrame], first_tick: int, roles: GameRoles
) -> tuple[list[Span], dict[int, Move]]:
    referee, log = GameJudge(roles), FaultLog()
    for tick, frame in enumerate(frames, first_tick):
        for fault in referee.faults_in(tick, frame):
            if not is_explained(fault, frames, tick - first_tick):
                log.add(tick, fault)
    # What is already so in the first frames began before them, or where the game put the player.
    return [span for span in log.spans if span.tick > first_tick + 1], referee.moves
