"""Bodies that end inside a solid or are crushed, and the overlap that a game means to keep."""

import math
from collections import defaultdict
from collections.abc import Iterable

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import phrase
from visualizer.referee.clearance import TOUCHING_PX, forbidden_by, places_near
from visualizer.referee.faults import CRUSH, INSIDE, Fault
from visualizer.referee.move import Move
from visualizer.referee.solids import OUTWARD, SIDES, Side, Solid, Solids, escapes

INSIDE_FROM_PX = 0.5
# A shallow overlap is seen only if it is this deep for this long.
_SEEN_PX, _SEEN_TICKS = 0.99, 8
DEEPEST_SHARE = 0.25
"""Of a body's size. No inset is deeper."""


def deepest(box: Box, solids: Iterable[Solid]) -> tuple[float, Solid | None]:
    found: tuple[float, Solid | None] = 0.0, None
    for solid in solids:
        if solid.is_wall and (depth := solid.depth(box)) > found[0]:
            found = depth, solid
    return found


def depth_of(box: Box, near: list[Solid], around: Solids) -> tuple[float, Solid | None]:
    """As `deepest`, but the pixels of a mask count as one solid."""
    depth, solid = deepest(box, near)
    pixels = [each for each in near if each.owner.kind == "mask" and each.depth(box) > 0]
    if not pixels:
        return depth, solid
    reach = max(box.size)
    runs = [each.box for each in around.near(box.grown(reach)) if each.owner.kind == "mask"]
    left, right, top, bottom = (_way_out(box, side, runs, reach) for side in SIDES)
    across, down = min(left, right), min(top, bottom)
    # From a slope, the shortest way out is along neither axis.
    is_square = _is_square(box, pixels)
    whole = min(across, down) if is_square else across * down / math.hypot(across, down)
    if whole < depth:
        return depth, solid
    return whole, max(pixels, key=lambda each: each.depth(box))


def _way_out(box: Box, side: Side, runs: list[Box], reach: float) -> float:
    """How far back that side must go before the box is clear of them all."""
    axis, lane = int(side in SIDES[2:]), box.union(box.moved(OUTWARD[side] * -reach)).grown(-1e-9)
    ways = ((escapes(box, run).of(side), run[2 + axis]) for run in runs if lane.overlap(run))
    far = 0.0
    for into, out in sorted((way - length - box[2 + axis], way) for way, length in ways):
        far = max(far, out) if into < far - 1e-9 else far
    return round(min(far, reach), 6)


def _is_square(box: Box, pixels: list[Solid]) -> bool:
    """Whether the pixels in a box are a wall, a floor or a corner, and not the edge of a slope."""
    parts = [part for each in pixels if (part := each.box.overlap(box))]
    area = sum(part.width * part.height for part in parts)
    whole = Box.covering(parts) if parts else box
    return area >= 0.85 * whole.width * whole.height or whole.height > 0.9 * box.height


def _is_on_a_stair(box: Box, around: Solids) -> bool:
    """One pixel of a slope looks square. It shows by the ground's widening in each row below."""
    lane = Box(box.left - 2 * box.width, math.ceil(box.bottom) - 1, 5 * box.width, 1)
    rows = [lane.moved(Vec(0, down)) for down in range(3)]
    parts = ((each.box.overlap(row) for each in around.near(row)) for row in rows)
    widths = [sum(part.width * part.height for part in own if part) for own in parts]
    sunk = [part for each in around.near(box) if (part := each.box.overlap(box))]
    return all(part.top >= lane.top for part in sunk) and widths[0] < widths[1] < widths[2]


def find_inside(move: Move, depth: float, solid: Solid, ticks: int, around: Solids) -> Fault:
    """`ticks` is for how long it has been inside anything."""
    end = move.end
    # Code that meets a moving solid a tick late is always that far in.
    is_seen = depth - solid.movement.length >= _SEEN_PX
    is_serious = depth >= min(end.size) / 3 or (is_seen and ticks >= _SEEN_TICKS)
    is_a_slope = solid.is_sloping and (
        solid.slope or not _is_square(end, around.near(end)) or _is_on_a_stair(end, around)
    )
    if is_a_slope and move.crushed is None:
        # Many games stand the middle of a box on a slope, and let its corner sink.
        spine = Box(end.centre.x - 0.05, end.top, 0.1, end.height)
        sunk = (spine.overlap(s.box) for s in around.near(spine) if s.is_wall and not s.slope)
        in_pixels = sum(part.height for part in sunk if part)
        is_serious &= max(deepest(spine, around.near(spine))[0], in_pixels - 1) >= _SEEN_PX
    name = around.name_of(solid)
    what = phrase("ends the tick {depth} px inside {solid}", depth=depth, solid=name)
    return INSIDE.fault(what, depth, solid, is_excused=not is_serious)


def pressing_on(move: Move, was_squeezed: bool, around: Solids) -> list[Solid]:
    """If a moving solid has left the body no room: it and the others that hem the body in."""
    start = move.start
    walls = [solid for solid in around.near(start.grown(1)) if solid.is_wall]
    pressing = [solid for solid in walls if solid.depth(start) > TOUCHING_PX]
    shove = max((solid.movement.length for solid in pressing), default=0)
    if not pressing or not (shove or was_squeezed):
        return []
    reach = shove + 1
    walls = [solid for solid in around.near(start.grown(reach)) if solid.is_wall]
    regions = [forbidden_by(solid, start.size) for solid in walls]
    for place in places_near(start.origin, regions, reach):
        if (place - start.origin).length <= reach and not any(r.holds(place) for r in regions):
            return []
    hemming = (s for s in walls if s.depth(start.grown(reach)) > 0)
    by_owner = {solid.owner: solid for solid in (*hemming, *pressing)}
    return list(by_owner.values())


def find_crush(pressing: list[Solid], around: Solids) -> Fault:
    """With no room, being crushed is the game working as it should."""
    if not pressing:
        return CRUSH.fault(phrase("is crushed, though no moving solid has taken its room"))
    names = " and ".join(around.name_of(solid) for solid in pressing[:3])
    what = phrase("has no room between {names}", names=names)
    return CRUSH.fault(what, 0, pressing[0], is_excused=True)


class Rests:
    """How deep one body has been when a solid held it, on each of its sides."""

    def __init__(self) -> None:
        self._depths = defaultdict[Side, set[float]](set)

    def add(self, side: Side, depth: float) -> None:
        if len(self._depths[side]) < 2:
            self._depths[side].add(round(depth, 1))

    def watch(self, box: Box, moved: Vec, wish: Vec | None, near: Iterable[Solid]) -> None:
        for solid in (each for each in near if each.is_wall and not each.is_sloping):
            ways = escapes(box, solid.box)
            side = ways.shortest()
            axis, outward = SIDES.index(side) // 2, OUTWARD[side]
            is_held = moved[axis] == 0 and (wish is None or wish.dot(outward) >= 0)
            is_faced = min(ways[2:] if axis == 0 else ways[:2]) > DEEPEST_SHARE * box[3 - axis]
            if is_held and is_faced and 0 <= ways.of(side) <= DEEPEST_SHARE * box[2 + axis]:
                self.add(side, ways.of(side))

    @property
    def inset(self) -> Vec:
        """One side alone is no evidence, as that is also how a slip of a pixel looks."""
        kept = {side: min(d) for side, d in self._depths.items() if len(d) == 1}

        def on(sides: tuple[Side, ...]) -> float:
            depths = set[float]().union(*(self._depths.get(side, ()) for side in sides))
            is_kept = len(depths) == 1 and list(kept.values()).count(min(depths)) > 1
            return min(depths) if is_kept else 0

        return Vec(on(SIDES[:2]), on(SIDES[2:]))
