"""Putting a tick's moves before the referee."""

from collections.abc import Callable

import msgspec

from visualizer.core.geometry import ZERO
from visualizer.guests.inset import inset_kept_by
from visualizer.referee.fault import Cause, Fault
from visualizer.referee.judge import UNSEEN, after_a_plain_move, judge
from visualizer.referee.kinds import INSIDE, TUNNEL
from visualizer.referee.move import Move
from visualizer.scenes.model.tick_state import TickSolids, TickState

Explain = Callable[[TickState, int, Fault], Cause]


def referee_phase(tick: TickState, explain: Explain | None) -> None:
    around, watches = _solids_all_tick(tick), tick.world.watches
    for index in tick.movers:
        start, end, wish = tick.starts[index], tick.destinations[index], tick.wishes[index]
        watch, around.body = watches.get(index, UNSEEN), index
        is_plain = index in tick.undisturbed and index not in tick.before_pairs
        if is_plain and tick.obstacles:
            is_plain = not around.objects_near(start.union(end).grown(1))
        if is_plain and (after := after_a_plain_move(start, end, wish, watch)):
            tick.watches[index] = after
            continue
        report, unpushed = tick.reports[index], tick.before_pairs.get(index)
        pushed = end.origin - unpushed.origin if unpushed else ZERO
        move = Move(start, end, wish, pushed, None if tick.scene.move else report.crushed)
        found, tick.watches[index] = judge(move, watch, around)
        if tick.scene.move and any(fault.kind == INSIDE.name for fault in found):
            inset = inset_kept_by(tick.scene.move, start.size)
            found, tick.watches[index] = judge(
                msgspec.structs.replace(move, inset=inset), watch, around
            )
        for fault in found:
            if fault.kind == "crush" and report.crushed:
                fault = msgspec.structs.replace(fault, what=tick.crushes[index].what)
            # A body that stays in a solid, or comes out beyond it, is there because it went in.
            if watch.entry and fault.kind in (INSIDE.name, TUNNEL.name):
                cause = watch.entry
            else:
                cause = explain(tick, index, fault) if explain else Cause()
            if fault.kind == INSIDE.name and tick.scene.move:
                entry = msgspec.structs.replace(cause, step=None)
                tick.watches[index] = msgspec.structs.replace(tick.watches[index], entry=entry)
            report.faults.append(fault.blamed(tick.scene.bodies[index].name, cause))


def _solids_all_tick(tick: TickState) -> TickSolids:
    swept, moves = list(tick.destinations), list(tick.map_moves)
    for index in tick.obstacles:
        if tick.starts[index] is not swept[index]:
            moves.append(swept[index].origin - tick.starts[index].origin)
            swept[index] = swept[index].union(tick.starts[index])
    fastest = max((abs(part) for move in moves for part in move), default=0.0)
    return TickSolids(tick, tick.obstacle_grid(swept), fastest=fastest)
