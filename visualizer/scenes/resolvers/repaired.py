"""Our resolver: after the ordinary passes, move a body to the nearest place it could reach.

It crushes only when there is no such place. docs/repaired.md says why this is enough.
"""

from collections.abc import Iterator

from visualizer.core.geometry import Box, Vec
from visualizer.scenes.faults.causes import blame_no_room
from visualizer.scenes.model.clearance import (
    TOUCHING_PX,
    Forbidden,
    can_get,
    forbidden_by,
    one_way_blocks,
    places_near,
)
from visualizer.scenes.model.constraints import Verdict
from visualizer.scenes.model.grid import Grid
from visualizer.scenes.model.rules import Rules
from visualizer.scenes.model.sides import OUTWARD, SIDES, Side
from visualizer.scenes.model.steps import Repaired
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.model.tiles import Slope
from visualizer.scenes.model.world import Hit
from visualizer.scenes.resolvers.first_attempts import each_in_turn
from visualizer.scenes.resolvers.mover import Mover
from visualizer.scenes.resolvers.passes import HORIZONTAL, VERTICAL, run_pass
from visualizer.scenes.resolvers.verdicts import against_slope

_NO_PROGRESS = 1e-7


def resolve(mover: Mover) -> Box:
    if mover.rules.resolver == "each-in-turn":
        each_in_turn(mover)
    else:
        is_vertical_first = mover.rules.first_axis == "vertical"
        for axis in (VERTICAL, HORIZONTAL) if is_vertical_first else (HORIZONTAL, VERTICAL):
            run_pass(mover, axis, if_squeezed=lambda *_: None)
    mover.tick.destinations[mover.index] = mover.box
    wish = None if any(mover.carried) else mover.movement
    _repair(mover.tick, mover.index, mover.start, mover.grid, wish)
    return mover.tick.destinations[mover.index]


def against_slope_only(box: Box, slope: Slope, rules: Rules) -> Verdict:
    """A slope taken as a block can pull a box in, so that case is left to the repair."""
    verdict = against_slope(box, slope, rules)
    return Verdict("deferred", slope=slope) if verdict.kind == "slope-as-block" else verdict


def repair_pushes(tick: TickState) -> None:
    grid = tick.obstacle_grid(tick.destinations)
    for index, before in tick.before_pairs.items():
        _repair(tick, index, before, grid, wish=None)


def _repair(tick: TickState, index: int, start: Box, grid: Grid, wish: Vec | None) -> None:
    """`wish` is the body's own step; None after a push, which may go any way."""
    box = tick.destinations[index]
    swept = [
        forbidden_by(solid, box.size) for solid in tick.solids_in(start.union(box), grid, index)
    ]
    begin, end = start.origin, box.origin
    if any(any(tick.movement_of(r.obstacle.owner)) or r.holds(begin) for r in swept):
        wish = None
    if _advances(begin, end, wish):
        if not swept or (not any(r.holds(end) for r in swept) and can_get(begin, end, swept)):
            return
    elif not swept and (end - begin).length < TOUCHING_PX:
        tick.destinations[index] = start
        return

    search = _Search(tick, index, start, grid, wish)
    place = search.best(search.regions)
    if place is None:
        # Other movers can still give way, so they are no reason to crush.
        fixed = [
            r
            for r in search.regions
            if r.obstacle.tile or tick.groups[r.obstacle.owner.index] == "static"
        ]
        place = search.best(fixed)
    if place is None:
        squeezing = [region.obstacle for region in search.regions if region.holds(end)]
        tick.reports[index].hits.append(Hit(search.squeezed_sides(), crush=True))
        blame_no_room(tick, index, squeezing, search.reach)
    else:
        tick.destinations[index] = Box(*place, *box.size)
        search.report_stops(place)
    if place is None or (place - end).length > TOUCHING_PX:
        tick.record(
            Repaired("repair", index, tick.destinations[index], box, search.reach, place is None)
        )


def _advances(begin: Vec, end: Vec, wish: Vec | None) -> bool:
    """Never moving against its wish is what keeps a body from rocking between two places."""
    return wish is None or end == begin or (end - begin).dot(wish.unit()) > _NO_PROGRESS


class _Search:
    def __init__(
        self, tick: TickState, index: int, start: Box, grid: Grid, wish: Vec | None
    ) -> None:
        self._frame, self._index, self._wish = tick, index, wish
        box, rules, movement = tick.destinations[index], tick.rules, tick.movements[index]
        self._begin, self._end = start.origin, box.origin
        pressing = tick.solids_in(start.union(box), grid, index)
        shove = max((tick.movement_of(solid.owner).length for solid in pressing), default=0)
        self.reach = (
            max(movement.length, (self._end - self._begin).length)
            + shove
            + max(rules.light_touch, 1)
        )

        area = start.grown(self.reach)
        self.regions = [
            forbidden_by(solid, box.size) for solid in tick.solids_in(area, grid, index)
        ]
        for cell in tick.cells_in(area):
            if (
                cell.tile
                and cell.tile.one_way
                and one_way_blocks(cell.tile, cell.box, start, movement, rules)
            ):
                region = forbidden_by(cell, box.size)
                self.regions += [] if region.holds(self._begin) else [region]

    def best(self, regions: list[Forbidden]) -> Vec | None:
        begin = self._begin
        # What the body already overlaps cannot bar its way out.
        walls = [region for region in regions if not region.holds(begin)]
        for place in self._candidates(regions, walls):
            is_allowed = (place - begin).length <= self.reach and _advances(
                begin, place, self._wish
            )
            if (
                is_allowed
                and not any(r.holds(place) for r in regions)
                and can_get(begin, place, walls)
            ):
                return place
        return None

    def _candidates(self, regions: list[Forbidden], walls: list[Forbidden]) -> Iterator[Vec]:
        begin, end, (across, down) = self._begin, self._end, self._frame.movements[self._index]
        if abs(across) >= abs(down):
            # A light touch on a lip means "step up", even where stepping back is shorter.
            faces = (face for region in regions if region.holds(end) for face in region.faces)
            lifts = (face.depth(end) / face.normal.y for face in faces if face.normal.y)
            light = (lift for lift in lifts if abs(lift) < self._frame.rules.light_touch)
            yield from (end + Vec(0, lift) for lift in sorted(light, key=abs))
        places = [begin, *places_near(end, regions, 2 * self.reach)]
        if shares := [share for wall in walls if (share := wall.entry(begin, end)) is not None]:
            places.append(
                begin.towards(end, max(0, min(shares) - 2 * TOUCHING_PX / (end - begin).length))
            )
        yield from sorted(places, key=lambda place: (place - end).length)

    def report_stops(self, place: Vec) -> None:
        """Tell the body of any side on which it was stopped, so that it loses that speed."""
        report, movement = self._frame.reports[self._index], self._frame.movements[self._index]
        for side, outward in OUTWARD.items():
            wanted = movement.dot(outward)
            if (
                wanted > 0
                and (place - self._begin).dot(outward) < wanted / 2
                and not report.was_hit(side)
            ):
                touched = [r for r in self.regions if r.holds(place + outward * (4 * TOUCHING_PX))]
                # A slope is no wall.
                if any(len(region.faces) == 4 or outward.y for region in touched):
                    report.hits.append(Hit((side,)))

    def squeezed_sides(self) -> tuple[Side, ...]:
        inside = [region for region in self.regions if region.holds(self._end)]
        way_out = min(
            (f for region in inside for f in region.faces),
            key=lambda f: f.depth(self._end),
            default=None,
        )
        if way_out is None:
            return SIDES
        return SIDES[:2] if abs(way_out.normal.x) > abs(way_out.normal.y) else SIDES[2:]
