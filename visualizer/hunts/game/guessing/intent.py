"""Telling a fault from what a game does on purpose: respawns, dashes, ladders and deaths."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from visualizer.hunts.game.frames import GameFrame, Thing
from visualizer.hunts.game.guessing.roles import GameRoles
from visualizer.hunts.game.guessing.stale_copies import stale_copy
from visualizer.hunts.game.judging import STOPS
from visualizer.hunts.game.recording import GameSetup
from visualizer.platformer.traces.lines import displacement
from visualizer.referee.flow import Write
from visualizer.referee.groups import Span
from visualizer.referee.line_blame import Culprit
from visualizer.referee.move import Move
from visualizer.referee.solids import OUTWARD
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import IDLE, GameReply, Route, holding
from visualizer.usercode.protocol import RawFailure

_HELD_FRAMES, _ACTION_FRAMES, _STEERED_FRAMES = 5, 30, 20
_RECOVERY_FRAMES, _SCROLL_PX = 45, 16


class Replay(NamedTuple):
    """The frames round the end of a route."""

    route: Route
    first_tick: int
    frames: list[GameFrame]
    spans: list[Span]
    moves: dict[int, Move]
    failure: tuple[int, RawFailure] | None

    def at(self, tick: int, count: int = 1) -> list[GameFrame]:
        first = tick - self.first_tick
        return self.frames[max(first, 0) : max(first + count, 0)]


@dataclass
class Suspect:
    process: GameProcess
    setup: GameSetup
    roles: GameRoles
    replay: Replay
    span: Span
    culprit: Culprit | None
    watched: GameReply
    """Of its deciding frame."""

    def is_unmeant(self) -> bool:
        kind, side = self.span.first.kind, self.span.first.side
        if self.watched.flow is None and kind not in ("inside", "tunnel"):
            # With no values to show that it is meant, it stands. Only a stop needs more than that.
            return kind not in STOPS or (self._stays and self._has_hit)
        if kind == "teleport":
            if self.watched.flow and stale_copy(self.watched.flow):
                return True
            if self._is_held_back:
                return False
            is_ours = self._has_hit and not (self._follows_a_key or self._goes_its_way)
            return self._is_from_a_solid or (is_ours and (self._is_opaque or self._is_a_nudge))
        if kind in ("inside", "tunnel"):
            return not (kind == "tunnel" and self._is_placed) and (
                self._is_colliding or self._skips_its_tests
            )
        if self.culprit is None:
            return kind == "bias"
        if kind in STOPS and (side in ("left", "right") or self.setup.controls.is_top_down):
            is_plain = self._stays and self._has_hit and (kind == "gap" or self._is_opaque)
            return (self._is_from_a_solid or is_plain) and not self._follows_another_action
        if kind in STOPS:
            is_halted = self.replay.moves[self.span.tick].moved.y == 0 and self._is_on_a_condition
            is_cut = (self._is_from_a_solid or is_halted) and self._has_hit
            return kind == "gap" and is_cut and not self._follows_a_key
        return kind == "bias" or self._is_from_a_solid or self._is_opaque

    @cached_property
    def _frame(self) -> GameFrame:
        return self.replay.at(self.span.tick)[0]

    @cached_property
    def _solids(self) -> list[Thing]:
        return [thing for thing in self._frame.near if self.roles.of(thing.sort) != "prop"]

    @property
    def _write(self) -> Write | None:
        return self.culprit.at if self.culprit and isinstance(self.culprit.at, Write) else None

    @property
    def _is_from_a_solid(self) -> bool:
        """Whether the line worked its number out from the place of one."""
        if self._write is None or self.watched.flow is None:
            return False
        # In `y += speed`, it is no matter that a floor once set `y`.
        added = {i: by for i, by in self._write.terms.items() if i != self._write.replaced}
        held = self.watched.flow.boxes_behind(added)
        # A solid that is collided by mask is known by the box round its pixels.
        # One that moves, or scrolls, is known by where it was up to two frames ago.
        scroll = self.watched.scroll
        for _, solid, movement in self._solids:
            box, drift = solid.moved(scroll), 2 * movement.length + _SCROLL_PX * any(scroll)
            for each in held:
                if (
                    each.grown(drift).overlap(box) == box
                    and 2 * box.width > each.width > box.width - 1
                ):
                    return True
        return False

    @property
    def _is_held_back(self) -> bool:
        """Whether the line only cut short a leap that was the player's own, such as a dash."""
        write, culprit = self._write, self.culprit
        if write is None or write.old is None or culprit is None:
            return False
        return (write.value - write.old) * self.replay.moves[self.span.tick].moved[culprit.axis] < 0

    @property
    def _is_placed(self) -> bool:
        """Whether a sudden move puts it at a given place, as a door does, and is no step."""
        move, flow = self.replay.moves[self.span.tick], self.watched.flow
        if move.wish != move.moved:
            return False
        axis = int(abs(move.moved.y) > abs(move.moved.x))
        if flow is None or (end := flow.ends[axis]) is None:
            return flow is not None
        behind = (flow.writes[index] for index in flow.shares({end: 1}) if index >= flow.first)
        changes = (w.value - w.old for w in behind if w.old is not None and self._moves_on(w))
        return not any(change / move.moved[axis] > 0.5 for change in changes)

    def _moves_on(self, write: Write) -> bool:
        flow = self.watched.flow
        return flow is not None and any(
            flow.writes[i].value == write.old for i in flow.shares(write.terms)
        )

    @property
    def _is_on_a_condition(self) -> bool:
        """And in this frame, as a game with a fixed step may not move at all in some."""
        write, flow = self._write, self.watched.flow
        if write is None or flow is None:
            return False
        return write.is_conditional and any(
            each is write for i, each in flow.writes.items() if i >= flow.first
        )

    @property
    def _is_opaque(self) -> bool:
        """Whether the solids are bare numbers, from which no value can be followed."""
        return not all(thing.sort.is_rect for thing in self._solids)

    @property
    def _is_a_nudge(self) -> bool:
        """Whether the line moves the player on from where it was, and does not place it."""
        write, flow = self._write, self.watched.flow
        if write is None or flow is None or not write.is_conditional:
            return False
        is_a_place = any(write is each for axis in (0, 1) for each in flow.track(axis, math.inf))
        return is_a_place and self._moves_on(write)

    @property
    def _has_hit(self) -> bool:
        """Or whether the game's tests are its own arithmetic, which we do not see."""
        return any(is_hit for _, is_hit in self._frame.tests) or not self.setup.usual_tests

    @property
    def _goes_its_way(self) -> bool:
        """Whether the leap is the way that it is steered, as a long frame's step is."""
        side = self.span.first.side
        axis = int(side in ("top", "bottom"))
        return bool(
            side and self.setup.controls.way(axis, self._frame.held.keys) == OUTWARD[side][axis]
        )

    @property
    def _follows_a_key(self) -> bool:
        held = [
            set(each.keys)
            for each in self.replay.route[max(self.span.tick - 3, 0) : self.span.tick]
        ]
        return bool(set().union(*held) - held[0] - set(self.setup.controls.directions.values()))

    @property
    def _follows_another_action(self) -> bool:
        """Such as an attack, which may root the player to the spot."""
        frames = self.replay.at(self.span.tick - _ACTION_FRAMES, _ACTION_FRAMES + 1)
        controls = self.setup.controls
        keys = {*controls.others, *(controls.actions if controls.is_top_down else ())}
        return any(not keys.isdisjoint(frame.held.keys) for frame in frames)

    @property
    def _stays(self) -> bool:
        frames = self.replay.at(self.span.tick + 1, _HELD_FRAMES)
        axis = int(self.span.first.side in ("top", "bottom"))
        places = {frame.player and frame.player[axis] for frame in frames}
        return (
            len(frames) == _HELD_FRAMES
            and len(places) == 1
            and self.span.last_tick > self.span.tick + 2
        )

    @property
    def _is_colliding(self) -> bool:
        """Its usual tests still run, or else its keys still steer it."""
        span, replay = self.span, self.replay
        if usual := set(self.setup.usual_tests):
            frames = replay.at(span.tick, span.worst_tick - span.tick + 1)
            return all(2 * len(usual & {line for line, _ in f.tests}) > len(usual) for f in frames)
        start, keys = replay.route[: span.tick], self.setup.controls.movers
        routes = (start + (holding(key),) * _STEERED_FRAMES for key in keys)
        replies = [self.process.play(route, len(route) - 1) for route in routes]
        ends = {reply.frames[-1].player if reply.frames else None for reply in replies}
        return len(ends) > 1 or self._frame.player in ends

    @property
    def _skips_its_tests(self) -> bool:
        """As a dash or a knock may. A death or a pipe ends elsewhere, and a ladder is seen."""
        span, controls, usual = self.span, self.setup.controls, set(self.setup.usual_tests)
        moved, player = self.replay.moves[span.tick].moved, self._frame.player
        assert player is not None
        is_at_a_prop = any(
            t not in self._solids and t.box.overlap(player) for t in self._frame.near
        )
        if is_at_a_prop or not (abs(moved.x) > abs(moved.y) or controls.is_top_down):
            return False
        route = self.replay.route[: span.worst_tick] + (IDLE,) * _RECOVERY_FRAMES
        reply = self.process.play(route, span.worst_tick - 1, is_exact=True)
        for before, frame in itertools.pairwise(reply.frames):
            if not (before.player and frame.player):
                break
            if displacement(before.player, frame.player).length > 4 * max(player.size):
                break
            if 2 * len(usual & {line for line, _ in frame.tests or ()}) > len(usual):
                return True
        return False
