"""Putting a game's frames before the referee.

The wish is only guessed here, so what is found is a suspicion until its frame is examined.
"""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import Phrase, phrase
from visualizer.hunts.game.frames import Controls, GameFrame
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.surroundings import Surroundings
from visualizer.hunts.game.tolerances import (
    FLUSH_PX,
    KEPT_SPEED_SHARE,
    LOOK_AHEAD_SHARE,
    PIXEL,
    SAME_PX,
    WHOLE_CELL_SHARE,
    longest_step_of,
)
from visualizer.hunts.game.watches import BiasWatch, StuckWatch
from visualizer.hunts.game.wishes import USUAL_MS, Wishes
from visualizer.platformer.traces.lines import displacement
from visualizer.referee.blame import FrameTimes
from visualizer.referee.enclosure import escape_of, is_at_large
from visualizer.referee.faults import (
    BIAS,
    CRUSH,
    ERROR,
    ESCAPE,
    FLOATING,
    GAP,
    INSIDE,
    JITTER,
    LEFT_BEHIND,
    SNAG,
    STUCK,
    TELEPORT,
    TUNNEL,
    Cause,
    Fault,
)
from visualizer.referee.groups import FaultLog, Span
from visualizer.referee.judge import UNSEEN, judge
from visualizer.referee.move import AXES, Axis, Move, Watch, is_slight, side_towards
from visualizer.referee.solids import OUTWARD, Solid, escapes
from visualizer.referee.stops import find_stop
from visualizer.referee.teleports import find_teleport
from visualizer.usercode.game.protocol import SETTLING_FRAMES

_LOOK_AHEAD = 3
PLAYER = "the player"
STOPS, _MISFITS = ("snag", "gap", "floating"), ("inside", "gap", "floating")
_CALM_FRAMES, _SEEN_FRAMES, _DROP_FRAMES = 12, 8, 24
_LEFT_INSIDE = phrase("A long frame had left it inside a solid")


def is_explained(fault: Fault, frames: Sequence[GameFrame], index: int) -> bool:
    """What looks like a fault in its own frame, and is explained by the frames round it."""
    if fault.side is None or fault.kind not in (TELEPORT.name, TUNNEL.name, GAP.name):
        return False
    way, was, now = OUTWARD[fault.side], frames[index - 1].player, frames[index].player
    assert now is not None
    boxes = (frame.player for frame in frames[index + 1 : index + 1 + _LOOK_AHEAD])
    ahead = [displacement(now, box).dot(way) for box in boxes if box]
    if fault.kind == GAP.name:  # One that goes on backwards has bounced, or jumped.
        step = displacement(was, now).dot(way) if was else 0
        pace = min(fault.size, step) if step > 0 else fault.size
        if ahead and ahead[0] >= max(pace - SAME_PX, SAME_PX):
            return True  # It had only slowed down, as one does that slides on a wall.
        return step < 0 and (not ahead or ahead[0] < -0.1)
    # Some games put the player back on a platform only as their next frame begins.
    if fault.kind == TUNNEL.name:
        return bool(fault.solid and fault.solid.one_way) and (not ahead or min(ahead) < -1)
    if was and fault.solid and not fault.solid.one_way and fault.solid.depth(was) > FLUSH_PX:
        return False  # A game may take a push-out for its speed.
    earlier = frames[index - 2].player if index > 1 else None
    if earlier and fault.side == "top" and displacement(earlier, now).dot(way) <= 1:
        return True  # It has been put back.
    # A leap that keeps its speed is a jump or a dash. A game may take two steps in one frame.
    speeds = [far / frames for frames, far in enumerate(ahead, 1)]
    is_at_a_face = not fault.solid or abs(min(escapes(now, fault.solid.box))) <= FLUSH_PX
    # A scroll that begins a frame late makes one step of a flight double, and the next nothing.
    kept = max(speeds[: 1 if is_at_a_face else None], default=0)
    return kept > KEPT_SPEED_SHARE * fault.size


def find_rebound(
    move: Move, last: Vec, keys: Sequence[str], controls: Controls, around: Surroundings
) -> Fault | None:
    """It comes to a solid, and is put back further than it came."""
    for axis, step in enumerate(last):
        if abs(step) < 1 or move.moved[axis] * math.copysign(1, step) >= -FLUSH_PX:
            continue
        if not controls.asks_for(side := side_towards(axis, step), keys):
            continue
        ahead = move.start.moved(AXES[axis] * (1.5 * step))
        for solid in around.near(ahead):
            if solid.is_wall and solid.depth(ahead) > 0 >= solid.depth(move.start):
                room = -escapes(move.end, solid.box).of(side)
                words = "is put back {room} px from {solid}"
                what = phrase(words, room=room, solid=around.name_of(solid))
                return GAP.fault(what, room, solid, side)
    return None


def _has_blinked(was: Box, now: Box) -> bool:
    """A box that follows its picture shrinks to nothing as that blinks, and its step is unknown."""
    return any(2 * min(sides) < max(sides) for sides in zip(was.size, now.size, strict=True))


class GameJudge:
    """It is given the frames of one route, in order."""

    def __init__(self, kinds: Kinds, controls: Controls) -> None:
        self._kinds, self._controls = kinds, controls
        self._inset = kinds.inset if any(kinds.inset) else ZERO
        self._before: GameFrame | None = None
        self._around = Surroundings((), kinds)
        self.moves: dict[int, Move] = {}
        """Of the frames that had a fault."""
        self._times = FrameTimes((USUAL_MS / 1000,) * 5)
        self._forget()

    def _forget(self) -> None:
        self._watch = self._core_watch = UNSEEN
        self._moved: Vec | None = None
        self._hitch: Phrase | None = None
        self._wishes, self._bias = Wishes(self._controls), BiasWatch()
        self._stuck = StuckWatch(self._controls)
        self._same_keys = self._calm = self._plain_keys = 0

    def faults_in(self, tick: int, frame: GameFrame) -> list[Fault]:
        before, self._before = self._before, frame
        if frame.lost:
            what = phrase("is at {box}, which is no place", box=frame.lost)
            return [ERROR.fault(what).blamed(PLAYER, Cause())]
        if before is None or before.player is None or frame.player is None or frame.held.edits:
            self._forget()
            return []
        if self._is_at_rest(before, frame):
            return []
        moved, last = displacement(before.player, frame.player), self._moved
        wish = last and self._wishes.guess(before, frame, last, moved, self._times, self._same_keys)
        may_be_standing = not (wish or moved.y or self._controls.is_top_down)
        if may_be_standing and any(each.one_way for each in self._around.near(frame.player)):
            wish = Vec(moved.x, PIXEL)  # Its weight, which shows in no move.
        move = Move(frame.player.moved(-moved), frame.player, wish, ZERO, None, True, self._inset)
        move, found = self._judged(move, frame)
        stuck = self._stuck.fault_in(frame.held.keys, move, self._around)
        found += filter(None, [self._biased(tick, frame, move), stuck])
        if (fence := self._kinds.fence) and is_at_large(move, fence):
            found.append(escape_of(move, fence))
        if self._plain_keys > _DROP_FRAMES:  # No key has asked it to drop through a platform.
            found = [replace(f, is_serious=True) if f.kind == TUNNEL.name else f for f in found]
        if _has_blinked(before.player, frame.player):
            found = [fault for fault in found if fault.kind not in STOPS]
        throws = [fault for fault in found if fault.kind == TELEPORT.name]
        self._moved = None if throws else moved
        # A respawn inside a floor has not gone in by a face.
        if moved.length > longest_step_of(move.end):
            self._moved, self._watch = None, replace(self._watch, entered_from=None)
        # A body that is thrown often lands in a solid, or beyond one, for that one reason.
        if found := [fault for fault in throws or found if self._counts(fault, move, frame)]:
            self.moves[tick] = move
        cause = Cause(condition=self._times.long_one() or self._hitch)
        self._hitch = _LEFT_INSIDE if cause.condition and self._watch.inside_ticks else None
        return [self._as_noticed(fault, move.end).blamed(PLAYER, cause) for fault in found]

    def _as_noticed(self, fault: Fault, body: Box) -> Fault:
        """A solid that cannot be taken away is only roughly where we think."""
        is_rough = fault.solid and not self._around.conduct_of(fault.solid).is_proven
        is_unseen = is_slight(fault.size, body) or (is_rough and fault.size < FLUSH_PX)
        return replace(fault, is_serious=False) if is_unseen and fault.kind in _MISFITS else fault

    def _is_at_rest(self, before: GameFrame, frame: GameFrame) -> bool:
        """If it has not long been, this takes in the frame's solids and its length."""
        self._same_keys = self._same_keys + 1 if frame.held.keys == before.held.keys else 0
        is_plain = self._controls.gait(frame.held.keys) <= {self._controls.jump}
        self._plain_keys = self._plain_keys + 1 if is_plain else 0
        is_still = frame.player == before.player and frame.near is before.near
        self._calm = self._calm + 1 if is_still and self._same_keys else 0
        if self._calm > _CALM_FRAMES and not (self._watch.inside_ticks or self._around.fastest):
            return True
        if frame.near is not self._around.things:
            self._around = Surroundings(frame.near, self._kinds)
        if self._controls.minds_time:
            self._times = self._times.then((frame.held.ms or USUAL_MS) / 1000)
        return False

    def _judged(self, move: Move, frame: GameFrame) -> tuple[Move, list[Fault]]:
        """With the move under the wish that shows its faults."""
        controls, keys, last = self._controls, frame.held.keys, self._moved
        core = self._core_of(frame, move)
        if core and self._around.has_masks and move.wish is None and last:
            self._watch = Watch(move.moved)  # It has not leapt, and its box may rightly overlap.
            return move, self._by_its_core(core, move)
        # A player that hops under a low ceiling is not being shaken.
        if self._watch.shaking and (self._same_keys < 2 or {*keys} & {*controls.actions}):
            self._watch = replace(self._watch, shaking=0)
        found, self._watch = judge(move, self._watch, self._around)
        if found and found[0].kind == CRUSH.name:  # Being squeezed is no leave to be thrown.
            found = list(filter(None, [find_teleport(move, UNSEEN, self._around)]))
        if any(fault.is_respawn for fault in found) and (throw := self._thrown_from_afar(move)):
            move, found = throw
        rebound = last and not found and find_rebound(move, last, keys, controls, self._around)
        if isinstance(rebound, Fault):
            move, found = replace(move, wish=last), [rebound]
        elif found and (tunnels := self._leapt_through(move, found, frame)):
            move, found = replace(move, wish=move.moved), tunnels
        elif not (found or core):
            found = self._stopped_early(move)
        if core:
            throws = [fault for fault in found if fault.kind == TELEPORT.name]
            found = throws or self._by_its_core(core, move)
        else:
            self._core_watch = UNSEEN
        # The move before a long frame is no guide to the wish.
        unsure = (BIAS.name, STUCK.name, *(STOPS if found and self._times.long_one() else ()))
        return move, [fault for fault in found if fault.kind not in unsure]

    def _stopped_early(self, move: Move) -> list[Fault]:
        """A game may look further ahead than it steps, and so stop more than a step short."""
        if not move.wish or move.moved.x or not move.wish.x:
            return []
        far = Vec(math.copysign(LOOK_AHEAD_SHARE * move.end.width, move.wish.x), move.moved.y)
        fault = find_stop(replace(move, wish=far), 0, 0, self._around)[0]
        return [fault] if fault and fault.kind == GAP.name and not any(move.inset) else []

    def _thrown_from_afar(self, move: Move) -> tuple[Move, list[Fault]] | None:
        """A jump or a dash along one axis may take it to a solid that throws it along the other."""
        for wish in (Vec(0, move.moved.y), Vec(move.moved.x, 0)):
            leap = find_teleport(guess := replace(move, wish=wish), UNSEEN, self._around)
            if leap and leap.solid:
                return guess, [leap]
        return None

    def _leapt_through(self, move: Move, found: Sequence[Fault], frame: GameFrame) -> list[Fault]:
        """A leap may be a dash, or a long frame's step. Its line will tell it from a door."""
        leaps = (fault for fault in found if fault.kind == TELEPORT.name)
        if not any(leap.is_respawn or self._times.long_one() for leap in leaps):
            return []
        faults = judge(replace(move, wish=move.moved), UNSEEN, self._around)[0]
        return [f for f in faults if f.kind == TUNNEL.name and self._counts(f, move, frame)]

    def _core_of(self, frame: GameFrame, move: Move) -> Box | None:
        """All that must stay clear, where the rest of its box may rightly overlap a solid."""
        box, inset = move.end, self._inset
        if self._around.is_sloping_at(box.union(move.start).grown(FLUSH_PX)):
            inset = Vec(box.width, inset.y)  # Many games stand only its middle on a slope.
        elif frame.core or (3 * inset.x <= box.width and 3 * inset.y <= box.height):
            return frame.core or (box if self._around.has_masks else None)
        across, down = (min(inset[axis], box.size[axis] / 2 - PIXEL / 2) for axis in (0, 1))
        return Box(box.left + across, box.top + down, box.width - 2 * across, box.height - 2 * down)

    def _by_its_core(self, core: Box, whole: Move) -> list[Fault]:
        move = Move(core.moved(-whole.moved), core, None, is_logged=True)
        found, self._core_watch = judge(move, self._core_watch, self._around)
        is_lasting = self._core_watch.inside_ticks >= _SEEN_FRAMES
        return [
            fault
            if fault.kind == TUNNEL.name or is_lasting or 4 * fault.size >= min(whole.end.size)
            else replace(fault, is_serious=False)
            for fault in found
            if fault.kind in (TUNNEL.name, INSIDE.name)
        ]

    def _biased(self, tick: int, frame: GameFrame, move: Move) -> Fault | None:
        controls, keys, last = self._controls, frame.held.keys, self._moved
        way, gait = controls.heading(keys), controls.gait(keys)
        # A platform may carry it.
        is_steady = last and all(move.moved[axis] == last[axis] for axis in (0, 1) if way[axis])
        is_plain = is_steady and not (controls.jump in gait or self._around.is_moving_at(move.end))
        return self._bias.fault_in(tick, way if is_plain else ZERO, gait, move.moved)

    def _counts(self, fault: Fault, move: Move, frame: GameFrame) -> bool:
        """Much can stop or move a player on purpose, so only what a solid did is counted."""
        if fault.kind == JITTER.name and fault.side:  # It is the push back that is at fault.
            return not self._controls.asks_for(fault.side, frame.held.keys)
        if fault.solid is None or fault.is_respawn:
            return fault.kind in (BIAS.name, ESCAPE.name)
        if fault.kind == LEFT_BEHIND.name:  # A runner's ground goes by on purpose.
            is_walking = self._controls.way(0, frame.held.keys) or not self._controls.directions
            return not (is_walking or self._controls.is_top_down or not fault.solid.is_firm)
        is_a_door = move.moved.length > longest_step_of(move.end)
        if fault.kind == TUNNEL.name and (is_a_door or not fault.is_serious):
            return False
        axis = int(fault.side in ("top", "bottom"))
        cell = self._kinds.lattice[axis]
        is_one_cell = fault.kind == TELEPORT.name and abs(move.moved[axis]) <= cell
        is_a_step = fault.kind in (*STOPS, STUCK.name) or is_one_cell
        if is_a_step and cell >= WHOLE_CELL_SHARE * move.end[2 + axis]:
            return False
        if fault.kind == SNAG.name and self._meets_a_corner(move, fault.solid, 1 - axis, frame):
            return False
        conduct, box = self._around.conduct_of(fault.solid), fault.solid.box
        if conduct.role == "one-way" and fault.kind == TUNNEL.name and conduct.needs_the_middle:
            near = self._around.near(move.start.union(move.end))
            row = Box.covering([each.box for each in near if each.box.top == box.top] or [box])
            return all(row.left < each.centre.x < row.right for each in (move.start, move.end))
        if conduct.role == "one-way" and fault.kind == FLOATING.name:
            # Its box may go as deep whenever it lands.
            usual_depth = conduct.depths.get("bottom") or 0
            return not conduct.surface and fault.size - usual_depth > FLUSH_PX
        if conduct.role == "one-way" and fault.kind in STOPS and fault.side != "bottom":
            return False
        return conduct.role != "prop"

    def _meets_a_corner(self, move: Move, solid: Solid, across: Axis, frame: GameFrame) -> bool:
        """Head on, on a diagonal. One that slides along a wall has that wall at its side."""
        side = side_towards(across, solid.box.centre[across] - move.end.centre[across])
        aside = move.end.moved(OUTWARD[side])
        is_open = all(each.depth(aside) <= 0 for each in self._around.near(aside))
        is_steered = self._controls.is_top_down and self._controls.asks_for(side, frame.held.keys)
        return is_steered and is_open and not any(move.moved)


def spans_in(
    frames: Sequence[GameFrame], first_tick: int, kinds: Kinds, controls: Controls
) -> tuple[list[Span], dict[int, Move]]:
    referee, log, placed = GameJudge(kinds, controls), FaultLog(), list[range]()
    for tick, frame in enumerate(frames, first_tick):
        if frame.held.edits:
            placed.append(range(tick, tick + SETTLING_FRAMES))
        for fault in referee.faults_in(tick, frame):
            if not is_explained(fault, frames, tick - first_tick):
                log.add(tick, fault)

    def is_the_games(span: Span) -> bool:
        """What is so in the first frames began before them. Up or Down may lead through a floor."""
        keys, move = frames[span.tick - first_tick].held.keys, referee.moves.get(span.tick)
        is_upright = move and (not move.moved.x or (span.first.solid and span.first.solid.one_way))
        is_climbing = is_upright and not {*keys}.isdisjoint(controls.climbs)
        is_on_a_ladder = is_climbing and span.first.kind in (INSIDE.name, TUNNEL.name)
        is_ours = any(span.tick in each for each in placed)
        return span.tick > first_tick + 1 and not (is_ours or is_on_a_ladder)

    return list(filter(is_the_games, log.spans)), referee.moves
