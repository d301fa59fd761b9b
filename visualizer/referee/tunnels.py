"""Bodies that pass through a solid. Each solid is judged in its own frame, as it may move."""

import math

import numpy as np

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import phrase
from visualizer.referee import clearance
from visualizer.referee.faults import TUNNEL, Fault
from visualizer.referee.move import Move, core_of, side_towards
from visualizer.referee.overlaps import INSIDE_FROM_PX
from visualizer.referee.solids import OPPOSITE, SIDES, Solid, Solids, escapes

_SPECK_PX = 0.1
"""A point would slip along the seam between two tiles."""
_PAST_PX = 1e-3
"""Exact code is right to drop a body that is any further through a one-way face."""
_MOST_TURNING_POINTS = 60
_MOST_GRID_POINTS = 400


def find_tunnel(move: Move, near: list[Solid], around: Solids) -> Fault | None:
    for movement in dict.fromkeys(solid.movement for solid in near if solid.is_wall):
        start = move.start.moved(movement)
        crossed = _crossed(start, move.end, movement, near, around)
        if crossed:
            way = move.end.origin - start.origin
            axis = int(abs(way.y) > abs(way.x))
            what = phrase("passes through {solid}", solid=around.name_of(crossed))
            return TUNNEL.fault(what, way.length, crossed, side_towards(axis, way[axis]))
    return None


def _crossed(
    start: Box, end: Box, movement: Vec, near: list[Solid], around: Solids
) -> Solid | None:
    def regions_of(solids: list[Solid], size: Vec) -> list[clearance.Forbidden]:
        return [
            clearance.forbidden_by(s, size) for s in solids if s.is_wall and s.movement == movement
        ]

    cores = core_of(start), core_of(end)
    centres = Box.around(start.centre, _SPECK_PX / 2), Box.around(end.centre, _SPECK_PX / 2)
    for first, last in (cores, centres):
        begin, goal, regions = first.origin, last.origin, regions_of(near, last.size)
        if any(region.holds(begin) or region.holds(goal) for region in regions):
            continue
        if clearance.can_get(begin, goal, regions):
            return None
        # A body may climb a peak and come down the far side within one tick.
        entries = [(share, r) for r in regions if (share := r.entry(begin, goal)) is not None]
        share, met = min(entries, key=lambda entry: entry[0])
        way, has_slopes = goal - begin, any(solid.slope for solid in near)
        is_hilly = has_slopes or _is_a_hill(first.moved(way * share), way, near)
        rise = abs(goal.x - begin.x) if is_hilly else 0
        span = Box.enclosing((begin, goal)).grown(1)
        span = Box(span.left, span.top - rise, span.width, span.height + 2 * rise)
        swept = Box(*span.origin, *span.size + last.size)
        if _has_route(begin, goal, regions_of(around.near(swept), last.size), span):
            return None
        return met.solid
    return None


def _is_a_hill(box: Box, way: Vec, near: list[Solid]) -> bool:
    """Whether the pixels that a box has come to are a slope, and not an upright wall."""
    further = box.moved(way.unit() * 1.5)
    parts = [part for s in near if s.owner.kind == "mask" and (part := s.box.overlap(further))]
    return bool(parts) and Box.covering(parts).height < max(box.height / 2, 1)


def _has_route(begin: Vec, goal: Vec, regions: list[clearance.Forbidden], within: Box) -> bool:
    """A shortest route bends only at the corners of regions, so those are all that need trying."""
    corners = dict.fromkeys(c for region in regions for c in region.corners() if within.contains(c))
    unreached = [goal, *(c for c in corners if not any(region.holds(c) for region in regions))]
    if len(unreached) > _MOST_TURNING_POINTS:
        return _floods_to(begin, goal, regions, within)
    frontier = [begin]
    while frontier:
        here = frontier.pop()
        seen = [to for to in unreached if all(r.entry(here, to) is None for r in regions)]
        if goal in seen:
            return True
        frontier += seen
        unreached = [to for to in unreached if to not in seen]
    return False


def _floods_to(begin: Vec, goal: Vec, regions: list[clearance.Forbidden], within: Box) -> bool:
    """For ragged ground: a flood over a grid, too fine for any wall to lie between two points."""
    pitch = max(0.5, max(within.size) / _MOST_GRID_POINTS)
    xs, ys = (
        at + pitch * np.arange(math.floor((low - at) / pitch), (high - at) / pitch + 1)
        for at, low, high in zip(begin, within.origin, within.end, strict=True)
    )
    free = np.ones((len(ys), len(xs)), np.bool_)
    for region in regions:
        depths = (f.offset - f.normal.x * xs - f.normal.y * ys[:, None] for f in region.faces)
        free &= ~np.logical_and.reduce([depth > clearance.TOUCHING_PX for depth in depths])
    reached = np.zeros_like(free)
    reached[np.abs(ys - begin.y).argmin(), np.abs(xs - begin.x).argmin()] = True
    is_goal = (np.abs(ys - goal.y) <= pitch)[:, None] & (np.abs(xs - goal.x) <= pitch)
    while not (reached & is_goal).any():
        around = np.pad(reached, 1)
        beside = around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
        if not (fresh := beside & free & ~reached).any():
            return False
        reached |= fresh
    return True


def find_slow_tunnel(entered_from: Box, end: Box, ticks: int, around: Solids) -> Fault | None:
    """For a body that has just come out of a solid: whether that was on its far side."""
    near = around.near(entered_from.union(end))
    for movement in dict.fromkeys(solid.movement for solid in near if solid.is_wall):
        start = Box(*entered_from.origin + movement, *end.size)
        if crossed := _crossed(start, end, movement, near, around):
            was, now = escapes(start, crossed.box), escapes(end, crossed.box)
            for side in SIDES:
                if max(was.of(side), now.of(OPPOSITE[side])) <= INSIDE_FROM_PX:
                    words = "passes through {solid}, in {ticks} ticks"
                    what = phrase(words, solid=around.name_of(crossed), ticks=ticks + 1)
                    return TUNNEL.fault(what, (end.origin - start.origin).length, crossed, side)
    return None


def find_fall_through(
    move: Move, was_sinking: bool, near: list[Solid], around: Solids
) -> tuple[Fault | None, bool]:
    """Through the blocking face of a one-way solid; and whether it is still on its way through."""
    rim, is_sinking = min(move.end.size) / 4, False
    one_ways = [solid for solid in near if solid.is_firm and solid.one_way]
    for solid in one_ways:
        face = clearance.blocking_face(solid, move.end.size)
        begin, end = move.start.origin + solid.movement, move.end.origin
        before, after = face.depth(begin), face.depth(end)
        if after <= _PAST_PX or (before > _PAST_PX and not (was_sinking and before <= rim)):
            continue
        # Sound code that takes the axes in the other order may miss the end of a platform.
        places = (begin.towards(end, eighths / 8) for eighths in range(9))
        if not all(_is_over(place, face, move.end.size, one_ways) for place in places):
            continue
        if after <= rim:
            is_sinking = True
            continue
        # In a game, a body that was standing there may have been asked to drop through.
        may_drop = move.is_logged and before > -INSIDE_FROM_PX
        what = phrase("passes through the blocking face of {solid}", solid=around.name_of(solid))
        axis = int(face.normal.y * (end.y - begin.y) <= face.normal.x * (end.x - begin.x))
        side = side_towards(axis, -face.normal[axis])
        return TUNNEL.fault(what, after, solid, side, may_drop), False
    return None, is_sinking


def _is_over(place: Vec, face: clearance.Face, size: Vec, one_ways: list[Solid]) -> bool:
    """Whether a body that was brought straight to a face from here would have its core on it."""
    rim = min(size) / 4
    landed = core_of(Box(*place + face.normal * (face.depth(place) - 1.5 * rim - 0.1), *size))
    faces = (clearance.blocking_face(solid, size) for solid in one_ways if solid.depth(landed) > 0)
    return any(abs(each.offset - face.offset) < clearance.TOUCHING_PX for each in faces)
