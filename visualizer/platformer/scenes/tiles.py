"""A map of tiles."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.scenes.route import Tour
from visualizer.referee.solids import Tile
from visualizer.terrain.masks.picture import Bits

EMPTY = "."
_RUNS = re.compile(r"(.)\1*+", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Tilemap:
    rows: tuple[str, ...]
    """One character a cell. Short rows end in empty cells."""
    legend: Mapping[str, Tile]
    tile_size: Vec = Vec(32, 32)
    offset: Vec = ZERO
    velocity: Vec = ZERO
    route: Tour | None = None

    @cached_property
    def columns(self) -> int:
        return max(map(len, self.rows), default=0)

    @cached_property
    def blocks(self) -> str:
        """The characters of the tiles that are plain solid rectangles."""
        plain = (c for c, t in self.legend.items() if t.solid and not (t.slope or t.one_way))
        return "".join(plain)

    @cached_property
    def passable(self) -> str:
        solid = {character for character, tile in self.legend.items() if tile.solid}
        return "".join({EMPTY, *self.legend} - solid)

    def solid_cells(self) -> Bits:
        text = "".join(row.ljust(self.columns, EMPTY) for row in self.rows)
        codes = np.frombuffer(text.encode("utf-32-le"), "<u4").reshape(len(self.rows), self.columns)
        return np.isin(codes, [ord(c) for c, tile in self.legend.items() if tile.solid])

    def offset_at(self, tick: int) -> Vec:
        if self.route:
            return self.offset + self.route.displacement(self.offset, tick)
        return self.offset + self.velocity * tick if any(self.velocity) else self.offset

    def bounds(self, offset: Vec) -> Box:
        return Box(*offset, self.columns * self.tile_size.x, len(self.rows) * self.tile_size.y)

    def cell_box(self, column: int, row: int, offset: Vec) -> Box:
        width, height = self.tile_size
        return Box(offset[0] + column * width, offset[1] + row * height, width, height)

    def cell_at(self, point: Vec, offset: Vec) -> tuple[int, int]:
        inside = point - offset
        return Vec(inside.x / self.tile_size.x, inside.y / self.tile_size.y).pixel

    def span(self, box: Box, offset: Vec) -> tuple[range, range]:
        """The columns and rows that a box really enters; touching a cell is not enough."""
        (width, height), left, top = self.tile_size, box[0] - offset[0], box[1] - offset[1]
        right, bottom = math.ceil((left + box[2]) / width), math.ceil((top + box[3]) / height)
        return (
            range(max(0, math.floor(left / width)), min(self.columns, right)),
            range(max(0, math.floor(top / height)), min(len(self.rows), bottom)),
        )

    def runs(
        self, offset: Vec, columns: range | None = None, rows: range | None = None
    ) -> Iterator[tuple[Tile, Box, Iterator[Box]]]:
        """Each stretch of one tile in a row: the tile, the box of all of it, and its cells."""
        columns = range(self.columns) if columns is None else columns
        for row in range(len(self.rows)) if rows is None else rows:
            cell_at = partial(self.cell_box, row=row, offset=offset)
            for run in _RUNS.finditer(self.rows[row], columns.start, columns.stop):
                if tile := self.legend.get(run[1]):
                    whole = cell_at(run.start())._replace(width=self.tile_size[0] * len(run[0]))
                    yield tile, whole, map(cell_at, range(*run.span()))

    def tiles_in(self, box: Box, offset: Vec) -> Iterator[tuple[int, int, Tile]]:
        return self.tiles_at(*self.span(box, offset))

    def tiles_at(self, columns: range, rows: range) -> Iterator[tuple[int, int, Tile]]:
        """Column by column, as the engine goes."""
        for column in columns:
            for row in rows:
                if tile := self.legend.get(self.rows[row][column : column + 1]):
                    yield column, row, tile
