"""Faults that a resolver sees as they happen: crushes, and hits on a face that is not there."""

from collections.abc import Sequence

from visualizer.core.geometry import Box
from visualizer.core.text import number
from visualizer.scenes.model.clearance import depth_inside
from visualizer.scenes.model.constraints import Constraints
from visualizer.scenes.model.grid import Grid
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.sides import OPPOSITE, OUTWARD, Side
from visualizer.scenes.model.steps import Phase
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.model.world import Fault, Obstacle

_SUPPORT_PX = 1.5


def describe_gap(constraints: Constraints, low: Side, size: float, scene: Scene) -> str:
    near, far = constraints[low], constraints[OPPOSITE[low]]
    between = f"between {near.obstacle.name(scene)} and {far.obstacle.name(scene)}"
    return (
        f"{number(far.at - near.at)} px {between}, for a body {number(size)} "
        f"{'wide' if low == 'left' else 'high'}; the tolerance is "
        f"{number(scene.rules.crush_tolerance)}"
    )


def add_fault(
    tick: TickState, index: int, kind: str, phase: str, words: str, obstacle: Obstacle | None = None
) -> None:
    faults = tick.reports[index].faults
    if all(fault.kind != kind for fault in faults):
        faults.append(Fault(kind, phase, f"{tick.scene.bodies[index].name} {words}.", obstacle))


def blame_crush(
    tick: TickState, index: int, phase: Phase, constraints: Constraints, low: Side
) -> None:
    size = tick.starts[index].width if low == "left" else tick.starts[index].height
    where = "the crush check" if phase == "crush" else f"the {phase} pass"
    gap = describe_gap(constraints, low, size, tick.scene)
    add_fault(tick, index, "crush", phase, f"is crushed in {where}: {gap}")


def blame_no_room(tick: TickState, index: int, solids: Sequence[Obstacle], reach: float) -> None:
    names = " and ".join(solid.name(tick.scene) for solid in solids[:3])
    words = f"is crushed by {names}: there is no clear place within {number(reach)} px"
    add_fault(tick, index, "crush", "repair", words)


def blame_phantom_hit(
    tick: TickState, index: int, box: Box, phase: Phase, side: Side, obstacle: Obstacle, grid: Grid
) -> None:
    """A hit is a phantom when nothing is next to that side once the box has been resolved."""
    outward, start = OUTWARD[side], tick.starts[index]
    if outward.y and tick.rules.first_pass_one_axis:
        box = box.union(box._replace(left=start.left))
    feeler = box.moved(outward * (_SUPPORT_PX + tick.movement_of(obstacle.owner).length))
    if depth_inside(feeler, obstacle) > 0:
        return
    cells = (cell for cell in tick.cells_in(feeler) if cell.tile and cell.tile.solid)
    if any(
        depth_inside(feeler, solid) > 0 for solid in (*cells, *tick.solids_in(feeler, grid, index))
    ):
        return
    name, face = obstacle.name(tick.scene), OPPOSITE[side]
    if side == "bottom" and obstacle.tile and obstacle.tile.slope:
        words = (
            f"stands on nothing: in the {phase} pass {name} stopped it at y = "
            f"{number(box.bottom)}, where that slope has no surface"
        )
        add_fault(tick, index, "floating", phase, words, obstacle)
    else:
        lost = number(abs((start.origin + tick.movements[index] - box.origin).dot(outward)))
        words = (
            f"snags on the {face} face of {name}, which is not in its way: in the {phase} pass "
            f"that was the shortest way out, and it lost {lost} px of its step"
        )
        add_fault(tick, index, "snag", phase, words, obstacle)
