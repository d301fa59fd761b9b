"""Putting a game's frames before the referee.

A game does not say what its player wished for. Until a frame is examined, the wish is taken to
be the move before, so what is found here is only a suspicion.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Vec
from visualizer.core.phrases import phrase
from visualizer.core.text import pair
from visualizer.referee.fault import Cause, Fault
from visualizer.referee.judge import UNSEEN, judge
from visualizer.referee.kinds import BIAS, ERROR, INSIDE, JITTER, TELEPORT, TUNNEL
from visualizer.referee.move import Move, side_towards
from visualizer.referee.spans import FaultLog, Span
from visualizer.runs.frame_times import FrameTimes
from visualizer.runs.game.controls import Controls
from visualizer.runs.game.frames import GameFrame, Thing, name_of
from visualizer.runs.game.roles import Roles
from visualizer.runs.logged.lines import displacement
from visualizer.runs.logged.scenery import LEDGE
from visualizer.solids.sides import OUTWARD
from visualizer.solids.solid import FewSolids, Owner, Solid

PLAYER = "the player"
STOPS = ("snag", "gap", "floating")
USUAL_MS = 17
_STEADY_FRAMES, _PACE_MEMORY = 8, 80
_LONGEST_DASH = 6
"""In lengths of the player."""
_CALM_FRAMES, _LOOK_AHEAD = 12, 3


class _Near(FewSolids):
    def __init__(self, things: Sequence[Thing], roles: Roles) -> None:
        self.things, solids = things, []
        for index, (sort, box, movement) in enumerate(things):
            role = roles.of(sort)
            is_firm = role != "prop" and not sort.is_ragged
            tile = LEDGE if role == "one-way" else None
            solids.append(Solid(box, Owner("logged", index), tile, (0, 0), movement, is_firm))
        super().__init__(solids)

    def name_of(self, solid: Solid) -> str:
        return f"the {name_of(self.things[solid.owner.index].sort)} at {pair(solid.box.origin)}"


class GameJudge:
    """It is given the frames of one route, in order."""

    def __init__(self, roles: Roles, controls: Controls) -> None:
        self._roles, self._controls, self._inset = (
            roles,
            controls,
            roles.inset if any(roles.inset) else ZERO,
        )
        self._before: GameFrame | None = None
        self._around = _Near((), roles)
        self.moves: dict[int, Move] = {}
        """Of the frames that had a fault."""
        self._times = FrameTimes((USUAL_MS / 1000,) * 5)
        self._forget()

    def _forget(self) -> None:
        self._watch = self._mask_watch = UNSEEN
        self._moved: Vec | None = None
        self._paces, self._same_keys, self._calm = [0.0, 0.0], 0, 0
        self._steady, self._speeds = 0, dict[float, tuple[float, int]]()

    def faults_in(self, tick: int, frame: GameFrame) -> list[Fault]:
        before, self._before = self._before, frame
        if frame.lost:
            return [
                ERROR.fault(phrase("is at {box}, which is no place", box=frame.lost)).blamed(
                    PLAYER, Cause()
                )
            ]
        if before is None or before.player is None or frame.player is None:
            self._forget()
            return []
        self._same_keys = self._same_keys + 1 if frame.held.keys == before.held.keys else 0
        is_still = frame.player == before.player and frame.near is before.near
        self._calm = self._calm + 1 if is_still and self._same_keys else 0
        if self._calm > _CALM_FRAMES and not self._watch.inside_ticks:
            return []
        if frame.near is not self._around.things:
            self._around = _Near(frame.near, self._roles)
        if self._controls.minds_time:
            self._times = self._times.then((frame.held.ms or USUAL_MS) / 1000)
        moved = displacement(before.player, frame.player)
        wish = self._wish(before, frame, moved)
        # A player that hops under a low ceiling is not being shaken.
        if self._watch.shaking and (
            self._same_keys < 2 or not set(frame.held.keys).isdisjoint(self._controls.actions)
        ):
            self._watch = replace(self._watch, shaking=0)
        move = Move(frame.player.moved(-moved), frame.player, wish, ZERO, None, True, self._inset)
        found, self._watch = judge(move, self._watch, self._around)
        if tunnels := self._leapt_through(move, found):
            move, found = replace(move, wish=moved), tunnels
        if frame.is_round or self._is_by_mask(frame):
            found = [f for f in found if f.kind == TELEPORT.name] or self._by_mask(frame, moved)
        found = [fault for fault in found if fault.kind != BIAS.name]
        if found and self._times.long_one():  # The move before is then no guide to the wish.
            found = [fault for fault in found if fault.kind not in STOPS]
        found += self._bias(tick, frame, moved)
        is_thrown = any(fault.kind == TELEPORT.name for fault in found)
        self._moved = None if is_thrown else moved
        # A body that is thrown often lands in a solid, or beyond one, for that one reason.
        found = [f for f in found if self._counts(f) and (f.kind == TELEPORT.name or not is_thrown)]
        if found:
            self.moves[tick] = move
        return [fault.blamed(PLAYER, Cause(condition=self._times.long_one())) for fault in found]

    def _leapt_through(self, move: Move, found: Sequence[Fault]) -> list[Fault]:
        """A short leap may be a dash, or a long frame's step. Its line tells it from a door."""
        is_short = move.moved.length <= _LONGEST_DASH * max(move.end.size)
        leaps = (fault for fault in found if fault.kind == TELEPORT.name)
        if not (is_short and any(leap.is_respawn or self._times.long_one() for leap in leaps)):
            return []
        faults = judge(replace(move, wish=move.moved), UNSEEN, self._around)[0]
        return [fault for fault in faults if fault.kind == TUNNEL.name and self._counts(fault)]

    def _is_by_mask(self, frame: GameFrame) -> bool:
        roles = self._roles
        firm = (thing.sort for thing in frame.near if roles.of(thing.sort) != "prop")
        return bool(frame.mask) and any(sort.sources in roles.masked for sort in firm)

    def _counts(self, fault: Fault) -> bool:
        """Much can stop or move a player on purpose, so only what a solid did is counted."""
        if fault.kind == JITTER.name:
            return fault.side != "bottom"  # It is the push back up that is at fault, not the fall.
        if fault.kind == BIAS.name:
            return True
        if (
            fault.solid is None
            or fault.is_respawn
            or (fault.kind == TUNNEL.name and not fault.is_serious)
        ):
            return False
        role = self._roles.of(self._around.things[fault.solid.owner.index].sort)
        if role == "one-way" and fault.kind in STOPS and fault.side != "bottom":
            return False  # It is likelier to be a solid that has not been met from that side.
        return role != "prop" and fault.kind != "crush"

    def _wish(self, before: GameFrame, frame: GameFrame, moved: Vec) -> Vec | None:
        """None unless the move is much less than the one before, or much more."""
        assert frame.player is not None
        if self._moved is None:
            return None
        times = self._times.seconds
        wish, last = list(moved), self._moved * (times[-1] / times[-2])
        for axis in (0, 1):
            heading = self._paces[axis] or moved[axis]
            way = self._controls.way(axis, frame.held.keys, heading)
            if abs(moved[axis] - last[axis]) >= frame.player[2 + axis] / 2 <= abs(moved[axis]):
                wish[axis] = last[axis]
            elif axis == 0 or self._controls.is_top_down:
                is_held = way and self._controls.is_kept(axis, before.held.keys, frame.held.keys)
                pace = self._paces[axis] * way if is_held else 0
                wish[axis] = pace * way if moved[axis] * way < pace - 1 else moved[axis]
                is_moving = moved[axis] * way > 0
                self._paces[axis] = (
                    moved[axis] * USUAL_MS / 1000 / times[-1] if is_moving else pace * way
                )
            elif (
                self._same_keys >= 2 and 0 <= moved.y * (1 if last.y > 0 else -1) < abs(last.y) - 2
            ):
                wish[axis] = last.y
        return None if wish == list(moved) else Vec(*wish)

    def _by_mask(self, frame: GameFrame, moved: Vec) -> list[Fault]:
        """A sprite's clear margins may overlap anything, and its outline changes as it is drawn."""
        assert frame.mask is not None
        box, met = frame.mask
        move = Move(box.moved(-moved), box, None, is_logged=True)
        found, self._mask_watch = judge(move, self._mask_watch, self._around)
        if not met:
            self._mask_watch = replace(self._mask_watch, inside_ticks=0, entered_from=None)
        return [f for f in found if f.kind == TUNNEL.name or (f.kind == INSIDE.name and met)]

    def _is_carried(self, frame: GameFrame) -> bool:
        assert frame.player is not None
        touching = self._around.near(frame.player.grown(2)) if self._around.fastest else ()
        return any(any(solid.movement) for solid in touching if solid.is_firm)

    def _bias(self, tick: int, frame: GameFrame, moved: Vec) -> list[Fault]:
        way = self._controls.way(0, frame.held.keys)
        is_plain = len(frame.held.keys) == 1  # Another key may make it run, or crouch.
        is_steady = is_plain and self._moved and moved.x == self._moved.x and moved.x * way > 0
        self._steady = self._steady + 1 if is_steady and not self._is_carried(frame) else 0
        if self._steady < _STEADY_FRAMES:
            return []
        self._speeds[way] = abs(moved.x), tick
        other, when = self._speeds.get(-way, (0, -_PACE_MEMORY))
        if tick - when >= _PACE_MEMORY or abs(moved.x) - other != 1:
            return []
        here, there = ("right", "left")[::way]
        words = "moves {far} px a frame {here} but {other} {there}"
        what = phrase(words, far=abs(moved.x), here=here, other=other, there=there)
        return [BIAS.fault(what, 1, None, side_towards(0, way), is_excused=other >= 10)]


def spans_in(
    frames: Sequence[GameFrame], first_tick: int, roles: Roles, controls: Controls
) -> tuple[list[Span], dict[int, Move]]:
    referee, log = GameJudge(roles, controls), FaultLog()
    for tick, frame in enumerate(frames, first_tick):
        for fault in referee.faults_in(tick, frame):
            if not _is_explained(fault, frames, tick - first_tick):
                log.add(tick, fault)
    # What is already so in the first frames began before them, or where the game put the player.
    return [span for span in log.spans if span.tick > first_tick + 1], referee.moves


def _is_explained(fault: Fault, frames: Sequence[GameFrame], index: int) -> bool:
    """By the frames round it."""
    if fault.side is None or fault.kind not in (TELEPORT.name, TUNNEL.name):
        return False
    way, now = OUTWARD[fault.side], frames[index].player
    assert now is not None
    boxes = (frame.player for frame in frames[index + 1 : index + 1 + _LOOK_AHEAD])
    ahead = [displacement(now, box).dot(way) for box in boxes if box]
    # Some games put the player back on a platform only as their next frame begins.
    if fault.kind == TUNNEL.name:
        return bool(fault.solid and fault.solid.one_way) and (not ahead or min(ahead) < -1)
    earlier = frames[index - 2].player if index > 1 else None
    is_put_back = (
        earlier is not None and displacement(earlier, now).dot(way) <= 1 and fault.side == "top"
    )
    # A leap that keeps its speed is a jump or a dash. A game may take two steps in one frame.
    return is_put_back or (bool(ahead) and ahead[0] > 0.4 * fault.size)
