"""A tick's bodies and solids, as the referee sees them."""

from collections.abc import Callable

from visualizer.core.geometry import ZERO, Box
from visualizer.scenes.model.tick_state import Cause, TickState
from visualizer.scenes.model.world import Fault, Obstacle, Owner
from visualizer.scenes.referee.judge import UNSEEN, after_a_plain_move, judge
from visualizer.scenes.referee.move import Finding, Move, Solid


class TickSurroundings:
    def __init__(self, tick: TickState) -> None:
        self._tick, self.body = tick, -1
        swept, moves = list(tick.destinations), list(tick.map_moves)
        for index in tick.obstacles:
            if tick.starts[index] is not swept[index]:
                moves.append(swept[index].origin - tick.starts[index].origin)
                swept[index] = swept[index].union(tick.starts[index])
        self._grid = tick.obstacle_grid(swept)
        self.fastest = max((abs(part) for move in moves for part in move), default=0.0)

    def solids_in(self, box: Box) -> list[Solid]:
        tick = self._tick
        found = [
            Solid(cell, tick.map_movements[cell.owner.index])
            for cell in tick.cells_in(box, all_tick=True)
            if cell.tile and cell.tile.solid
        ]
        found += map(Solid, tick.pixels_in(box))
        for other in self._grid.touching(box):
            if other != self.body:
                end = tick.destinations[other]
                is_firm = tick.scene.bodies[other].response != "abort-move"
                movement = end.origin - tick.starts[other].origin
                found.append(Solid(Obstacle(end, Owner("object", other)), movement, is_firm))
        return found

    def has_object_in(self, box: Box) -> bool:
        return any(other != self.body for other in self._grid.touching(box))

    def name_of(self, obstacle: Obstacle) -> str:
        return obstacle.name(self._tick.scene)


def referee_phase(tick: TickState, explain: Callable[[TickState, int, Finding], Cause]) -> None:
    if tick.failure:
        return
    around, can_crush = TickSurroundings(tick), tick.scene.move is None
    watches = tick.world.watches
    for index in tick.movers:
        start, end, wish = tick.starts[index], tick.destinations[index], tick.movements[index]
        watch = watches.get(index, UNSEEN)
        is_plain = index in tick.undisturbed and index not in tick.before_pairs
        around.body = index
        if is_plain and tick.obstacles:
            is_plain = not around.has_object_in(start.union(end).grown(1))
        if is_plain and (after := after_a_plain_move(start, end, wish, watch)):
            tick.watches[index] = after
            continue
        report = tick.reports[index]
        pushed = (
            end.origin - tick.before_pairs[index].origin if index in tick.before_pairs else ZERO
        )
        move = Move(
            start,
            end,
            wish,
            pushed,
            report.crushed if can_crush else None,
        )
        found, tick.watches[index] = judge(move, watch, around)
        for finding in found:
            phase, why, line = explain(tick, index, finding)
            words = why if finding.kind == "crush" and report.crushed else f"{finding.words}: {why}"
            sentence = f"{tick.scene.bodies[index].name} {words.removesuffix(': ')}."
            facts = finding.obstacle, finding.is_serious, finding.size, finding.side, line
            report.faults.append(Fault(finding.kind, phase, sentence, *facts))
