"""Our resolver: after the ordinary passes, move a body to the nearest place it could reach.

It crushes only when there is no such place. docs/repaired.md says why this is enough.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.pipeline.causes import blame_no_room
from visualizer.platformer.pipeline.first_attempts import each_in_turn
from visualizer.platformer.pipeline.mover import Mover, carry_of
from visualizer.platformer.pipeline.passes import HORIZONTAL, VERTICAL, run_pass
from visualizer.platformer.pipeline.state import TickSolids, TickState
from visualizer.platformer.pipeline.steps import Carried, Demand, Repaired
from visualizer.platformer.scenes.rules import Rules
from visualizer.platformer.scenes.world import Hit
from visualizer.referee.clearance import (
    TOUCHING_PX,
    Forbidden,
    blocking_face,
    can_get,
    forbidden_by,
    places_near,
)
from visualizer.referee.solids import OPPOSITE, OUTWARD, SIDES, Side, Solid, escapes
from visualizer.referee.spatial_hash import SpatialHash

_NO_PROGRESS = 1e-7
_NEXT_TO_PX = 0.5


def resolve(mover: Mover) -> Box:
    mover.rules = _rules_for(mover.rules, min(mover.start.size))
    mover.review = partial(_defer_if_unsure, mover)
    if any(carry := carry_of(mover)):
        mover.box, mover.tick.carries[mover.index] = mover.box.moved(carry), carry
        mover.tick.record(Carried("destinations", mover.index, mover.box, carry))
    if mover.rules.resolver == "each-in-turn":
        each_in_turn(mover)
    else:
        is_vertical_first = mover.rules.first_axis == "vertical"
        for axis in (VERTICAL, HORIZONTAL) if is_vertical_first else (HORIZONTAL, VERTICAL):
            run_pass(mover, axis, if_squeezed=lambda *_: None)
    mover.tick.destinations[mover.index] = mover.box
    wish = None if mover.index in mover.tick.carries else mover.wish
    _repair(mover.tick, mover.index, mover.grid, wish)
    if not mover.tick.reports[mover.index].crushed:
        _finish_the_step(mover)
    return mover.tick.destinations[mover.index]


@lru_cache(maxsize=64)
def _rules_for(rules: Rules, side: float) -> Rules:
    """The passes carry nobody, and nudge a small body by no more than a third of its size."""
    return replace(rules, carry="none", light_touch=min(rules.light_touch, side / 3))


def _defer_if_unsure(mover: Mover, solid: Solid, box: Box, demand: Demand) -> Demand:
    """What the passes get wrong: a slope's line past its end, and a face that was not come at."""
    tile, slope = solid.tile, demand.slope
    if slope:
        is_off = not slope.part.left <= slope.corner_of(box).x <= slope.part.right
        is_unsure = demand.kind == "slope-as-block" or (demand.kind == "slope" and is_off)
    else:
        faces = (OPPOSITE[side] for side in demand.constraints)
        is_unsure = bool(tile and tile.one_way and any(face != tile.one_way for face in faces))
        if demand.kind == "hit":
            start = mover.start.moved(mover.tick.displacement_of(solid.owner))
            ways_out, (side,) = escapes(start, solid.box), demand.constraints
            began_clear = min(ways_out) <= TOUCHING_PX
            is_unsure |= began_clear and ways_out.of(side) > mover.rules.light_touch + 1
    return Demand("deferred", slope=slope) if is_unsure else demand


def _finish_the_step(mover: Mover) -> None:
    """Where the passes stopped a body with nothing next to it, it goes on."""
    tick, index = mover.tick, mover.index
    goal = mover.start.origin + mover.wish + tick.carries.get(index, ZERO)
    for side, outward in OUTWARD.items():
        box, wished = tick.destinations[index], mover.wish.dot(outward)
        if wished <= 0 or (lost := (goal - box.origin).dot(outward)) <= TOUCHING_PX:
            continue
        reach = lost + _NEXT_TO_PX
        ahead = box.moved(outward * reach)
        regions = _regions_in(tick, index, mover.start.union(box).union(ahead), mover.grid)
        shares = (region.entry(box.origin, ahead.origin) for region in regions)
        room = reach * min((share for share in shares if share is not None), default=1)
        onward = box.moved(outward * min(lost, room - TOUCHING_PX - mover.rules.epsilon))
        if room > _NEXT_TO_PX and can_get(mover.start.origin, onward.origin, regions):
            tick.destinations[index] = onward
            if room >= reach:
                tick.reports[index].forget_hits_on(side)
            tick.record(Repaired("repair", index, onward, box, 0, is_crushed=False, went_on=True))


def repair_pushes(tick: TickState) -> None:
    grid = tick.obstacle_grid(tick.destinations)
    for index in tick.before_pairs:
        _repair(tick, index, grid, wish=None)


def _regions_in(tick: TickState, index: int, area: Box, grid: SpatialHash) -> list[Forbidden]:
    """Of the solids that cross an area in this tick, and the one-way ones that the body faces."""
    start, regions = tick.starts[index], []
    for solid in TickSolids(tick, grid, index).firm_near(area.grown(tick.fastest)):
        movement = solid.movement
        if not solid.box.touches(area.union(area.moved(movement))):
            continue
        begin = start.origin + movement
        if not solid.one_way or blocking_face(solid, start.size).depth(begin) <= TOUCHING_PX:
            regions.append(forbidden_by(solid, start.size, movement))
    return regions


def _repair(tick: TickState, index: int, grid: SpatialHash, wish: Vec | None) -> None:
    """`wish` is the body's own step; None after a push, which may go any way."""
    start, box = tick.starts[index], tick.destinations[index]
    swept = _regions_in(tick, index, start.union(box), grid)
    begin, end = start.origin, box.origin
    if any(any(region.movement) or region.holds(begin) for region in swept):
        wish = None
    if _advances(begin, end, wish):
        if not any(r.holds(end) for r in swept) and can_get(begin, end, swept):
            tick.record(Repaired("repair", index, box, box, 0, is_crushed=False))
            return
    elif not swept and (end - begin).length < TOUCHING_PX:
        tick.destinations[index] = start
        tick.record(Repaired("repair", index, start, start, 0, is_crushed=False))
        return
    search = _Search(tick, index, grid, wish)
    place = search.best(search.regions)
    if place is None:
        # Other movers can still give way, so they are no reason to crush.
        place = search.best([r for r in search.regions if _is_fixed(r.solid, tick)])
    if place is None:
        squeezing = [region.solid for region in search.regions if region.holds(end)]
        tick.reports[index].hits.append(Hit(search.squeezed_sides(), crush=True))
        blame_no_room(tick, index, squeezing, search.reach)
    else:
        tick.destinations[index] = Box(*place, *box.size)
        search.report_stops(place)
    tick.record(Repaired("repair", index, tick.destinations[index], box, search.reach, not place))


def _is_fixed(solid: Solid, tick: TickState) -> bool:
    return solid.tile is not None or tick.groups[solid.owner.index] == "static"


def _advances(begin: Vec, end: Vec, wish: Vec | None) -> bool:
    """Never moving against its wish is what keeps a body from rocking between two places."""
    return wish is None or end == begin or (end - begin).dot(wish.unit()) > _NO_PROGRESS


class _Search:
    def __init__(self, tick: TickState, index: int, grid: SpatialHash, wish: Vec | None) -> None:
        self._tick, self._index, self._wish = tick, index, wish
        box, rules, movement = tick.destinations[index], tick.rules, tick.wishes[index]
        self._light_touch = _rules_for(rules, min(box.size)).light_touch
        start = tick.starts[index]
        self._begin, self._end = start.origin, box.origin
        pressing = _regions_in(tick, index, start.union(box), grid)
        shove = max((region.movement.length for region in pressing), default=0)
        own = max(movement.length, (self._end - self._begin).length)
        self.reach = own + shove + max(self._light_touch, 1)
        self.regions = _regions_in(tick, index, start.grown(self.reach), grid)

    def best(self, regions: list[Forbidden]) -> Vec | None:
        begin = self._begin
        # What the body already overlaps cannot bar its way out.
        walls = [region for region in regions if not region.holds(begin + region.movement)]
        for place in self._candidates(regions, walls):
            if (place - begin).length > self.reach or not _advances(begin, place, self._wish):
                continue
            if not any(r.holds(place) for r in regions) and can_get(begin, place, walls):
                return place
        return None

    def _candidates(self, regions: list[Forbidden], walls: list[Forbidden]) -> Iterator[Vec]:
        begin, end, (across, down) = self._begin, self._end, self._tick.wishes[self._index]
        if abs(across) >= abs(down):
            # A light touch on a lip means "step up", even where stepping back is shorter.
            faces = (face for region in regions if region.holds(end) for face in region.faces)
            lifts = (face.depth(end) / face.normal.y for face in faces if face.normal.y)
            light = (lift for lift in lifts if abs(lift) < self._light_touch)
            yield from (end + Vec(0, lift) for lift in sorted(light, key=abs))
        shoved = dict.fromkeys(begin + region.movement for region in regions)
        places = [begin, *shoved, *places_near(end, regions, 2 * self.reach)]
        shares = [share for wall in walls if (share := wall.entry(begin, end)) is not None]
        if shares and begin != end:
            just_short = min(shares) - 2 * TOUCHING_PX / (end - begin).length
            places.append(begin.towards(end, max(0, just_short)))
        # Better to stop short than to be thrown aside.
        goal = begin + Vec(across, down) + self._tick.carries.get(self._index, ZERO)
        span = Box.enclosing((begin, goal, *shoved)).grown(self._light_touch)
        yield from sorted(places, key=lambda at: (not span.contains(at), (at - end).length))

    def report_stops(self, place: Vec) -> None:
        """The body is told of the sides on which it was really stopped, and loses that speed."""
        report, movement = self._tick.reports[self._index], self._tick.wishes[self._index]
        touched = {
            side: [r for r in self.regions if r.holds(place + outward * _NEXT_TO_PX)]
            for side, outward in OUTWARD.items()
        }
        for side, outward in OUTWARD.items():
            if not touched[side]:
                report.forget_hits_on(side)
            wanted = movement.dot(outward)
            is_stopped = wanted > 0 and (place - self._begin).dot(outward) < wanted / 2
            # A slope is no wall.
            is_faced = any(len(region.faces) == 4 or outward.y for region in touched[side])
            if is_stopped and is_faced and not report.was_hit(side):
                report.hits.append(Hit((side,)))

    def squeezed_sides(self) -> tuple[Side, ...]:
        inside = [region for region in self.regions if region.holds(self._end)]
        faces = (face for region in inside for face in region.faces)
        way_out = min(faces, key=lambda face: face.depth(self._end), default=None)
        if way_out is None:
            return SIDES
        return SIDES[:2] if abs(way_out.normal.x) > abs(way_out.normal.y) else SIDES[2:]
