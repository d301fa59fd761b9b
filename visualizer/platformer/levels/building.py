"""Making tilemaps, bodies and ground of a level's parts, once each has its use."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.geometry import Box, Vec
from visualizer.platformer.levels import meanings, shapes
from visualizer.platformer.levels.importing import id_counts, tilemap_of
from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.scenes.level import CellLayer, Item, Parts, PartType, Ruling
from visualizer.platformer.scenes.outlines import Outline
from visualizer.platformer.scenes.scene import GROUPS, Body
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.referee.solids import SOLID, Tile

_MOST_PIECES = 10 * limits.BODIES
_LINE_PX = 1.0


class Builder:
    def __init__(self, parts: Parts, rulings: Mapping[PartType, Ruling], notes: Notes) -> None:
        self._parts, self._rulings, self._notes = parts, rulings, notes
        self.tilemaps: list[Tilemap] = []
        self.bodies: list[Body] = []
        self.ground: list[Outline] = []
        """What is no tile and no upright rectangle."""
        self._pieces = 0
        for grid in parts.grids:
            with blame(f"layer '{grid.name}'"):
                self._add_grid(grid)
        for item in parts.items:
            if not meanings.is_spawn(item.type):
                self._add_item(item)

    def _plain_tile(self, part: PartType) -> Tile:
        use = self._rulings[part].use
        attributes = meanings.attributes_of(part)
        if use != "hurts":
            attributes = tuple(name for name in attributes if name not in meanings.HARMS)
        elif not meanings.HARMS.intersection(attributes):
            attributes += ("hurts",)
        face = (meanings.one_way_face(part) or "top") if use == "one_way" else None
        return Tile(use in ("walls", "one_way"), one_way=face, attributes=attributes)

    def _add_grid(self, grid: CellLayer) -> None:
        boxes: defaultdict[Tile, list[Box]] = defaultdict(list)
        hazards: list[Outline] = []
        stacks = {
            cell: self._tiles_for(grid, cell, amount, boxes, hazards)
            for cell, amount in id_counts(grid.cells).items()
        }
        has_walls = any(self._rulings[s].use == "walls" for own in grid.types.values() for s in own)
        # A cell of a tilemap holds one tile, so what else lies there goes into another.
        for depth in range(max(has_walls, *map(len, stacks.values()), 0)):
            tiles = {cell: own[depth] if own[depth:] else Tile() for cell, own in stacks.items()}
            self.tilemaps.append(tilemap_of(grid.cells, tiles, grid.tile_size, grid.offset))
        name = grid.name.rpartition("/")[2]
        for tile, own in boxes.items():
            for box in own if tile.slope else _joined(own):
                self._add_box(Body(name, box, "static"), tile)
        self._add_hazards(f"hazard in {name}", hazards)

    def _tiles_for(
        self,
        grid: CellLayer,
        cell: int,
        amount: int,
        boxes: defaultdict[Tile, list[Box]],
        hazards: list[Outline],
    ) -> list[Tile]:
        """Those of one number, the solid first. What is only part of a cell joins the lists."""
        alike: defaultdict[Tile, list[PartType]] = defaultdict(list)
        for part in grid.types[cell]:
            alike[tile := self._plain_tile(part)].append(part)
            # A text level has no art to show that it is there.
            if part.form == "symbol" and tile == Tile() and not part.is_blank:
                self._notes.leave_out(part.title, amount)
        tiles = []
        for tile, types in alike.items():
            outlines = [outline for part in types for outline in part.outlines]
            is_a_hazard = self._rulings[types[0]].use == "hurts"
            if not (tile.solid or is_a_hazard) or not all(part.outlines for part in types):
                tiles.append(tile)
                continue
            shape = shapes.whole_tile(outlines, grid.tile_size)
            if shape and (tile.solid or not shape.slope):
                tiles.append(_shaped(tile, shape))
                continue
            self._count_pieces(amount * len(outlines))
            if is_a_hazard:
                hazards += _in_each_cell(grid, cell, outlines)
            else:
                for outline in _in_each_cell(grid, cell, outlines):
                    for box, fill in self._boxes_for(outline, tile, may_stretch=False):
                        boxes[_shaped(replace(tile, attributes=()), fill)].append(box)
                tiles.append(Tile(attributes=tile.attributes))
        return sorted((tile for tile in tiles if tile != Tile()), key=lambda tile: not tile.solid)

    def _count_pieces(self, amount: int) -> None:
        self._pieces += amount
        if self._pieces > _MOST_PIECES:
            raise InputError(f"more tiles than the limit of {_MOST_PIECES:,} are part of a cell")

    def _add_hazards(self, name: str, outlines: Iterable[Outline]) -> None:
        boxes = []
        for outline in outlines:
            box = outline.bounds
            size = (side if side >= limits.SIZE.low else _LINE_PX for side in box.size)
            box = Box(*box.origin, *size)
            if not outline.is_open and shapes.is_upright_rectangle(outline.points):
                boxes.append(box)
                continue
            # A line is a polygon that goes there and back.
            points = outline.points + outline.points[-2:0:-1] * outline.is_open
            shares = tuple(
                Vec(round((x - box.left) / box.width, 6), round((y - box.top) / box.height, 6))
                for x, y in points
            )
            self.bodies.append(Body(name, box, "touchable", role="hazard", outline=shares))
        self.bodies += [Body(name, box, "touchable", role="hazard") for box in _joined(boxes)]

    def _add_item(self, item: Item) -> None:
        part, tile, role = item.type, self._plain_tile(item.type), meanings.role_of(item.type)
        name = part.label or part.layer.rpartition("/")[2]
        tile = replace(tile, attributes=tuple(a for a in tile.attributes if a in meanings.FELT))
        if tile.solid:
            body = Body(name, item.box, "static")
            if part.properties.get("bodytype") == "dynamic":
                body = replace(body, group="moving-static", behaviour="falling")
            for outline in part.outlines:
                for box, shape in self._boxes_for(outline, tile, may_stretch=True):
                    self._add_box(_in_its_group(replace(body, box=box), part), _shaped(tile, shape))
        elif self._rulings[part].use == "hurts" and part.outlines:
            self._add_hazards(name, part.outlines)
        elif min(item.box.size) < limits.SIZE.low:
            self._notes.leave_out("point or line")
        elif self._rulings[part].use == "hurts":
            self.bodies.append(Body(name, item.box, "touchable", role="hazard"))
        elif part.form == "picture" and role == "none":
            self._notes.count("Drawn, but no part of collision", "tile object")
        else:
            body = _in_its_group(Body(name, item.box, "touchable", role=role), part)
            self._add_box(body, tile if role == "none" else Tile())

    def _boxes_for(
        self, outline: Outline, tile: Tile, may_stretch: bool
    ) -> Iterator[tuple[Box, Tile]]:
        """Each with the shape that fills it. What fits no box is added to the ground."""
        if not outline.is_open and min(outline.bounds.size) >= limits.SIZE.low:
            if shapes.is_upright_rectangle(outline.points):
                yield outline.bounds, SOLID
                return
            may_be_a_tile = may_stretch or tile.one_way
            if may_be_a_tile and (shape := shapes.tile_with_corners(outline.points)):
                yield outline.bounds, shape
                return
        if not tile.one_way:
            self.ground.append(self._kept_in_the_map(outline))
            return
        # Only the edges that face up can be landed on.
        turning = sum(a.x * b.y - b.x * a.y for a, b in outline.edges)
        for start, end in outline.edges:
            box = Box.enclosing((start, end))
            if box.width >= 1 and (outline.is_open or (end.x - start.x) * turning > 0):
                rises = (end.y - start.y) * (end.x - start.x) < 0
                slope = Tile(True, "bottom-right" if rises else "bottom-left")
                yield (box, slope) if box.height >= 1 else (box._replace(height=_LINE_PX), SOLID)

    def _kept_in_the_map(self, outline: Outline) -> Outline:
        """A line along the map's edge would otherwise lie in the pixels just outside it."""
        extent = self._parts.extent
        if not (outline.is_open and extent and all(map(extent.grown(1).contains, outline.points))):
            return outline
        return Outline(tuple(map(extent.grown(-0.01).nearest, outline.points)), is_open=True)

    def _add_box(self, body: Body, tile: Tile) -> None:
        """What only a tile can be, such as a slope, becomes a tilemap of one cell."""
        if tile in (SOLID, Tile()):
            self.bodies.append(body)
        else:
            size = Vec(*map(limits.TILE_SIZE.clamp, body.box.size))
            self.tilemaps.append(Tilemap(("a",), {"a": tile}, size, body.box.origin))


def _in_each_cell(grid: CellLayer, cell: int, outlines: Sequence[Outline]) -> Iterator[Outline]:
    for row, column in np.argwhere(grid.cells == cell).tolist():
        corner = grid.offset + Vec(column * grid.tile_size.x, row * grid.tile_size.y)
        yield from (outline.moved(corner) for outline in outlines)


def _in_its_group(body: Body, part: PartType) -> Body:
    group = part.properties.get("group", "")
    return replace(body, group=group) if group in GROUPS else body


def _shaped(tile: Tile, shape: Tile) -> Tile:
    one_way = "slope" if tile.one_way and shape.slope else tile.one_way
    return replace(tile, slope=shape.slope, part=shape.part, one_way=one_way)


def _joined(boxes: list[Box]) -> list[Box]:
    """Neighbours in a row become one, or a body would meet their seams."""
    joined: list[Box] = []
    for box in sorted(boxes, key=lambda box: (box.top, box.height, box.left)):
        is_in_line = joined and (joined[-1].top, joined[-1].height) == (box.top, box.height)
        if is_in_line and joined[-1].right >= box.left - 1e-6:
            joined[-1] = joined[-1].union(box)
        else:
            joined.append(box)
    return joined
