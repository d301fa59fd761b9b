"""Tilemaps as shapes. Only the cells in view are looked at."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PIL import Image

from visualizer.core.geometry import Box, Region, Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Area, Blocks, Line, Marker, Pixels, Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.draw.theme import Colour, Theme
from visualizer.scenes.model.tiles import RUNS, Tilemap
from visualizer.solids.shapes import SOLID, Tile, slope_of
from visualizer.solids.sides import OUTWARD, SIDES

# With cells smaller than this on screen, shapes would be too many to draw and too small to see.
_SHAPES_FROM_PX = 9
_FREE = Tile()


def tile_shapes(
    tilemap: Tilemap, offset: Vec, camera: Camera, style: Style, is_over_art: bool
) -> tuple[Shape, ...]:
    if is_over_art:
        style = _tinting(style)
    if min(tilemap.tile_size) * camera.zoom < _SHAPES_FROM_PX:
        return (Pixels(_TilePixels(tilemap, style.theme), offset, gridded=False),)
    columns, rows = tilemap.span(camera.visible, offset)
    return _cells(tilemap, offset, columns, rows, style, is_over_art) if columns and rows else ()


def _tinting(style: Style) -> Style:
    """Solids that let the art show through."""
    theme = style.theme
    return replace(style, theme=replace(theme, solid=theme.accent.faded(0.15), muted=theme.text))


def _rim(tilemap: Tilemap, offset: Vec, columns: range, rows: range) -> Iterator[Box]:
    """The faces of whole solid cells that have no solid behind them, as boxes of no thickness."""

    def tile_at(column: int, row: int) -> Tile:
        line = tilemap.rows[row] if 0 <= row < len(tilemap.rows) and column >= 0 else ""
        return tilemap.legend.get(line[column : column + 1], _FREE)

    for column, row in itertools.product(columns, rows):
        if (tile := tile_at(column, row)).solid and not tile.slope and not tile.one_way:
            for side, (across, down) in OUTWARD.items():
                beyond = tile_at(column + int(across), row + int(down))
                if not beyond.solid or beyond.one_way:
                    yield Box.enclosing(side_of(tilemap.cell_box(column, row, offset), side))


def side_of(box: Box, side: str) -> tuple[Vec, Vec]:
    top_left, top_right, bottom_right, bottom_left = box.corners
    return {
        "top": (top_left, top_right),
        "right": (top_right, bottom_right),
        "bottom": (bottom_left, bottom_right),
        "left": (top_left, bottom_left),
    }[side]


def _fill(tile: Tile, theme: Theme) -> Colour:
    if tile.solid:
        colour = theme.solid.mixed(theme.left, 0.55) if "ice" in tile.attributes else theme.solid
        return colour.faded(0.3) if tile.one_way else colour
    return theme.accent.faded(0.28 if "water" in tile.attributes else 0)


@lru_cache(maxsize=16)
def _cells(
    tilemap: Tilemap, offset: Vec, columns: range, rows: range, style: Style, is_rimmed: bool
) -> tuple[Shape, ...]:
    theme = style.theme
    blocks: dict[Colour, list[Box]] = {}
    details: list[Shape] = []
    for row in rows:
        for run in RUNS.finditer(tilemap.rows[row], columns.start, columns.stop):
            if tile := tilemap.legend.get(run[1]):
                first = tilemap.cell_box(run.start(), row, offset)
                if not tile.slope and (fill := _fill(tile, theme)).alpha:
                    blocks.setdefault(fill, []).append(
                        first._replace(width=first.width * len(run[0]))
                    )
                if tile != SOLID:
                    for column in range(*run.span()):
                        cell = tilemap.cell_box(column, row, offset)
                        details += _details(tile, cell, theme)
                        if is_rimmed and tile.slope:
                            details.append(Line(slope_of(tile, cell).surface, theme.muted, 1.2))
    shapes: list[Shape] = [Blocks(boxes, colour) for colour, boxes in blocks.items()]
    if is_rimmed:
        details.append(Blocks(list(_rim(tilemap, offset, columns, rows)), theme.muted))
    elif style.shows("grid"):
        seen = tilemap.cell_box(columns[0], rows[0], offset).union(
            tilemap.cell_box(columns[-1], rows[-1], offset)
        )
        width, height = tilemap.tile_size
        lines = [
            Box(seen.left + n * width, seen.top, 0, seen.height) for n in range(len(columns) + 1)
        ]
        lines += [
            Box(seen.left, seen.top + n * height, seen.width, 0) for n in range(len(rows) + 1)
        ]
        details.append(Blocks(lines, theme.muted.faded(0.22)))
    return (*shapes, *details)


def _details(tile: Tile, cell: Box, theme: Theme) -> Iterator[Shape]:
    def at(across: float, down: float) -> Vec:
        return Vec(cell.left + across * cell.width, cell.top + down * cell.height)

    if tile.slope:
        slope = slope_of(tile, cell)
        yield Area(slope.region, _fill(tile, theme))
        if tile.one_way:
            yield Line(slope.surface, theme.muted, 3)
    elif tile.one_way:
        face = next(side for side in SIDES if side == tile.one_way)
        yield Line(side_of(cell, face), theme.muted, 3, bold=True)
        # A chevron points the way that a body may pass.
        way = OUTWARD[face] * (min(cell.size) * 0.09)
        wing = way.perpendicular() * 2
        yield Line(
            [cell.centre - way + wing, cell.centre + way, cell.centre - way - wing], theme.muted
        )
    for name in tile.attributes:
        if name == "hurts":
            for left in (0, 1 / 3, 2 / 3):
                yield Area(
                    [at(left, 1), at(left + 1 / 6, 0.3), at(left + 1 / 3, 1)],
                    theme.failure.faded(0.85),
                )
        elif name == "fire":
            yield Area(
                [at(0.5, 0.12), at(0.8, 0.66), at(0.68, 1), at(0.32, 1), at(0.2, 0.66)], theme.right
            )
            yield Area(
                [at(0.5, 0.55), at(0.62, 0.85), at(0.5, 1), at(0.38, 0.85)], theme.paper.faded(0.6)
            )
        elif name == "water":
            wave = [at(n / 8, 0.3 + 0.05 * math.sin(n * math.pi / 2)) for n in range(9)]
            yield Line(wave, theme.left.faded(0.6), 1.2)
        elif name == "ice":
            for left in (0.2, 0.45):
                yield Line([at(left, 0.55), at(left + 0.25, 0.25)], theme.paper.faded(0.6))
        else:
            yield Marker(cell.centre, "diamond", theme.muted, 3, hollow=True)


@dataclass(frozen=True)
class _TilePixels:
    """A map from far away: one flat colour a cell."""

    tilemap: Tilemap
    theme: Theme
    is_opaque = False

    @property
    def bounds(self) -> Box:
        return Box(0, 0, *map(math.ceil, self.tilemap.bounds(Vec(0, 0)).size))

    def render(self, region: Region, shrink: int) -> Image.Image:
        tilemap, theme, (left, top, right, bottom) = self.tilemap, self.theme, region
        harms = {"hurts", "fire"}
        colours = {
            ord(c): theme.failure
            if harms & set(tile.attributes)
            else theme.muted
            if tile.one_way
            else _fill(tile, theme)
            for c, tile in tilemap.legend.items()
        }
        columns = (np.arange(left, right, shrink) / tilemap.tile_size.x).astype(int)
        rows = (np.arange(top, bottom, shrink) / tilemap.tile_size.y).astype(int)
        first, last = int(columns[0]), int(columns[-1]) + 1
        lines = (tilemap.rows[row][first:last].ljust(last - first, "\0") for row in rows.tolist())
        text = "".join(lines).encode("utf-32-le")
        codes = np.frombuffer(text, "<u4").reshape(len(rows), -1)[:, columns - first]
        known, places = np.unique(codes, return_inverse=True)
        table = np.array([colours.get(code, (0, 0, 0, 0)) for code in known.tolist()], np.uint8)
        return Image.fromarray(table[places.reshape(codes.shape)])
