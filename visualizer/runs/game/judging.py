"""Putting a game's frames before the referee.

The wish is only guessed here, so what is found is a suspicion until its frame is examined.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Vec
from visualizer.core.phrases import phrase
from visualizer.referee.fault import Cause, Fault
from visualizer.referee.judge import UNSEEN, judge
from visualizer.referee.kinds import BIAS, ERROR, INSIDE, JITTER, TELEPORT, TUNNEL
from visualizer.referee.move import Move
from visualizer.referee.spans import FaultLog, Span
from visualizer.runs.frame_times import FrameTimes
from visualizer.runs.game.controls import Controls
from visualizer.runs.game.frames import GameFrame
from visualizer.runs.game.habits import BiasWatch, find_rebound
from visualizer.runs.game.hindsight import is_explained
from visualizer.runs.game.roles import GameRoles
from visualizer.runs.game.surroundings import Surroundings
from visualizer.runs.game.wishes import USUAL_MS, Wishes
from visualizer.runs.logged.lines import displacement

PLAYER = "the player"
STOPS = ("snag", "gap", "floating")
_CALM_FRAMES = 12
_LONGEST_STEP_PX = 200
"""Any further is a door, or a wrap round the screen."""


class GameJudge:
    """It is given the frames of one route, in order."""

    def __init__(self, roles: GameRoles, controls: Controls) -> None:
        self._roles, self._controls = roles, controls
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
        self._same_keys = self._same_keys + 1 if frame.held.keys == before.held.keys else 0
        is_still = frame.player == before.player and frame.near is before.near
        self._calm = self._calm + 1 if is_still and self._same_keys else 0
        if self._calm > _CALM_FRAMES and not self._watch.inside_ticks:
            return []
        if frame.near is not self._around.things:
            self._around = Surroundings(frame.near, self._roles)
        if self._controls.minds_time:
            self._times = self._times.then((frame.held.ms or USUAL_MS) / 1000)
        moved, last = displacement(before.player, frame.player), self._moved
        wish = last and self._wishes.guess(
            (before, frame), last, moved, self._times, self._same_keys
        )
        move = Move(frame.player.moved(-moved), frame.player, wish, ZERO, None, True, self._inset)
        move, found = self._judged(move, frame)
        found += filter(None, [self._biased(tick, frame, move)])
        is_thrown = any(fault.kind == TELEPORT.name for fault in found)
        self._moved = None if is_thrown else moved
        if moved.length > _LONGEST_STEP_PX:  # A respawn inside a floor has not gone in by a face.
            self._moved, self._watch = None, replace(self._watch, entered_from=None)
        # A body that is thrown often lands in a solid, or beyond one, for that one reason.
        found = [f for f in found if f.kind == TELEPORT.name or not is_thrown]
        if found := [fault for fault in found if self._counts(fault, move, frame)]:
            self.moves[tick] = move
        return [fault.blamed(PLAYER, Cause(condition=self._times.long_one())) for fault in found]

    def _judged(self, move: Move, frame: GameFrame) -> tuple[Move, list[Fault]]:
        """With the move under the wish that shows its faults."""
        controls, keys, last = self._controls, frame.held.keys, self._moved
        # A player that hops under a low ceiling is not being shaken.
        if self._watch.shaking and (
            self._same_keys < 2 or not {*keys}.isdisjoint(controls.actions)
        ):
            self._watch = replace(self._watch, shaking=0)
        found, self._watch = judge(move, self._watch, self._around)
        if (
            not found
            and last
            and (rebound := find_rebound(move, last, keys, controls, self._around))
        ):
            move, found = replace(move, wish=last), [rebound]
        elif found and (tunnels := self._leapt_through(move, found, frame)):
            move, found = replace(move, wish=move.moved), tunnels
        if frame.is_round or self._is_by_mask(frame):
            found = [f for f in found if f.kind == TELEPORT.name] or self._by_mask(
                frame, move.moved
            )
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
        way = (
            self._controls.way(0, keys)
            if is_plain and self._moved and across == self._moved.x
            else 0
        )
        return self._bias.fault_in(tick, way, across * way)

    def _counts(self, fault: Fault, move: Move, frame: GameFrame) -> bool:
        """Much can stop or move a player on purpose, so only what a solid did is counted."""
        if fault.kind == JITTER.name and fault.side:  # It is the push back that is at fault.
            return not self._controls.asks_for(fault.side, frame.held.keys)
        if fault.solid is None or fault.is_respawn:
            return fault.kind == BIAS.name
        if fault.kind == TUNNEL.name and (
            not fault.is_serious or move.moved.length > _LONGEST_STEP_PX
        ):
            return False
        role = self._around.role_of(fault.solid)
        if role == "one-way" and fault.kind in STOPS and fault.side != "bottom":
            return False  # It is likelier to be a solid that has not been met from that side.
        return role != "prop" and fault.kind != "crush"


def spans_in(
    frames: Sequence[GameFrame], first_tick: int, roles: GameRoles, controls: Controls
) -> tuple[list[Span], dict[int, Move]]:
    referee, log = GameJudge(roles, controls), FaultLog()
    for tick, frame in enumerate(frames, first_tick):
        for fault in referee.faults_in(tick, frame):
            if not is_explained(fault, frames, tick - first_tick):
                log.add(tick, fault)
    # What is already so in the first frames began before them, or where the game put the player.
    return [span for span in log.spans if span.tick > first_tick + 1], referee.moves
