"""The space that a game's solids leave open to its player, and the places where it could stand."""

from collections.abc import Iterator, Sequence

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.frames import Thing
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.tolerances import PIXEL, SAME_PX, reach_of
from visualizer.referee.enclosure import Flood
from visualizer.referee.solids import OUTWARD, SIDES, Side
from visualizer.referee.spatial_hash import SpatialHash


def beside(body: Box, side: Side, solid: Box, room: float = 0) -> Box:
    """The body with that side of it so far from the middle of the solid's face."""
    way = OUTWARD[side]
    apart = abs(way.dot(body.size + solid.size)) / 2 + room
    return body.moved(solid.centre - way * apart - body.centre)


def on_the_lattice(body: Box, known: Box, lattice: Vec) -> Box:
    """The nearest place that whole steps lead to from a `known` one."""
    move, steps = body.origin - known.origin, (step or PIXEL for step in lattice)
    return known.moved(Vec(*(round(by / s) * s for by, s in zip(move, steps, strict=True))))


def fence_round(body: Box, things: Sequence[Thing], kinds: Kinds) -> Box | None:
    walls = [t.box for t in kinds.blocks_among(things) if not (t.mask or any(t.movement))]
    return Flood(walls, Box.covering(walls), body).fence if walls else None


class OpenSpace:
    def __init__(self, things: Sequence[Thing], kinds: Kinds, body: Box, screen: Vec) -> None:
        self._body, self._kinds = body, kinds
        self.solids = kinds.firm_among(things)
        still = (thing for thing in self.solids if not any(thing.movement))
        self._walls = [t.box for t in still if kinds.of(t.kind) == "solid" and not t.mask]
        self._index = SpatialHash(self._walls, range(len(self._walls)))
        window = [Box(0, 0, *screen)] if Box(0, 0, *screen).overlap(body) else []
        self._bounds = Box.covering([body, *window, *(thing.box for thing in self.solids)])
        self._open = Flood(self._walls, self._bounds, body)

    def has_room_for(self, body: Box) -> bool:
        inner = body.grown(-SAME_PX / 2)
        if any(self._walls[index].overlap(inner) for index in self._index.touching(inner)):
            return False
        return self._bounds.overlap(inner) == inner and self._open.reaches(body)

    def open_sides(self, solid: Box) -> list[Side]:
        """Those of the player with which it could meet this."""
        return [side for side in SIDES if self.has_room_for(beside(self._body, side, solid))]

    def standing_places(self, is_top_down: bool) -> Iterator[tuple[Thing, Box]]:
        """Each solid, with a place by its middle. Beyond a room's walls may be only its scores."""
        inside = Box.covering([self._body, *(thing.box for thing in self.solids)])
        for thing in self._blocks():
            for side in SIDES if is_top_down else SIDES[3:]:
                room = abs(OUTWARD[side].dot(self._kinds.lattice)) / 2 if is_top_down else 0
                body = self._on_the_lattice(beside(self._body, side, thing.box, room), is_top_down)
                if body and (not is_top_down or inside.overlap(body) == body):
                    yield thing, body
                    break

    def under(self, spot: Vec) -> Box | None:
        """A place on the nearest floor below."""
        shaft = Box(spot.x, spot.y + SAME_PX, PIXEL, self._bounds.height)
        floors = (thing.box for thing in self._blocks() if thing.box.overlap(shaft))
        floor = min(floors, key=lambda box: box.top, default=None)
        return self._on_the_brink(floor, spot.x) if floor else None

    def facing(self, thing: Box, is_top_down: bool) -> Iterator[tuple[Side, Box]]:
        """Places a little short of it, each with the way to go to meet it."""
        for side in SIDES if is_top_down else SIDES[:2]:
            near = beside(self._body, side, thing, min(self._body.size) / 2)
            body = self._on_the_lattice(near, True) if is_top_down else self.under(near.centre)
            if body and body.grown(reach_of(body)).overlap(near):
                yield side, body

    def junctions(self) -> Iterator[Box]:
        """Places on a still solid where a moving one will come, as near to that as can be."""
        for mover in (thing for thing in self.solids if any(thing.movement)):
            far, middle = mover.movement.unit() * max(self._bounds.size), mover.box.centre
            lane = mover.box.moved(far).union(mover.box.moved(-far)).grown(PIXEL * bool(far.y))
            lane = lane.union(lane.moved(Vec(0, self._body.height - PIXEL)))
            met = [t.box for t in self._blocks() if t.box.overlap(lane) and not any(t.movement)]
            for still in sorted(met, key=lambda box: (box.nearest(middle) - middle).length)[:2]:
                if body := self._on_the_brink(still, still.nearest(middle).x):
                    yield body

    def ledges(self) -> Iterator[Box]:
        """Places on the brink of a solid that has room beside it, the nearest first."""
        blocks = (thing.box for thing in self._blocks() if not any(thing.movement))
        for box in sorted(blocks, key=lambda each: (each.centre - self._body.centre).length):
            for side, x in zip(SIDES, (box.right, box.left), strict=False):
                is_open = self.has_room_for(beside(self._body, side, box))
                if is_open and (body := self._on_the_brink(box, x)):
                    yield body

    def _on_the_brink(self, solid: Box, x: float) -> Box | None:
        top = beside(self._body, "bottom", solid)
        return self._on_the_lattice(top.moved(Vec(x - top.centre.x, 0)), is_top_down=False)

    def _blocks(self) -> Iterator[Thing]:
        """None among masks, where the flood does not tell what is open."""
        conducts = ((thing, self._kinds.conduct_of(thing.kind)) for thing in self.solids)
        has_masks = any(thing.mask for thing in self.solids)
        return (t for t, c in conducts if not (has_masks or c.surface or c.is_ragged))

    def _on_the_lattice(self, body: Box, is_top_down: bool) -> Box | None:
        """The nearest place that the keys could lead to, if there is room there."""
        near = on_the_lattice(body, self._body, self._kinds.lattice)
        body = near if is_top_down else body._replace(left=near.left)
        return body if self.has_room_for(body) else None
