"""A scene's art, masks and tilemaps as shapes. Only the cells in view are looked at."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PIL import Image

from visualizer.core.geometry import Box, Region, Vec, clamp
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Area, Blocks, Line, Marker, Pixels, Shape
from visualizer.figures.draw.style import Colour, Style, Theme
from visualizer.figures.terrain.layer import MaskLayer
from visualizer.platformer.scenes.art import Art, Stamp, TileArt, faded, turned
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.referee.solids import OUTWARD, SIDES, SOLID, Tile, slope_of

_OPACITY = 0.62
# A tile smaller than this on screen is drawn as one colour, as there would be too many to paste.
_PASTED_FROM_PX = 3
_LARGEST_SPRITE = 512
# An image of more pixels is sampled when shrunk, since averaging it all would stall each frame.
_MOST_SMOOTHED = 1 << 20
# With cells smaller than this on screen, shapes would be too many to draw and too small to see.
_SHAPES_FROM_PX = 9
_FREE = Tile()


def art_shapes(art: Art | None, style: Style, opacity: float = _OPACITY) -> list[Shape]:
    """A level's art as pixels, dimmed so that the overlay reads over it."""
    if art is None or not style.shows("art"):
        return []
    corner = Vec(*map(math.floor, art.bounds.origin))
    return [Pixels(_ArtPixels(art, corner, opacity), corner, gridded=False)]


@dataclass(frozen=True)
class _ArtPixels:
    art: Art
    corner: Vec
    opacity: float
    is_opaque = False

    @property
    def bounds(self) -> Box:
        return Box(0, 0, *map(math.ceil, self.art.bounds.end - self.corner))

    def render(self, region: Region, shrink: int) -> Image.Image:
        view = Box.between(*region).moved(self.corner)
        size = math.ceil(view.width / shrink), math.ceil(view.height / shrink)
        canvas = Image.new("RGBA", size)
        for layer in self.art.layers:
            if isinstance(layer, Stamp):
                _stamp(canvas, layer, view, shrink)
            elif min(layer.tile_size) / shrink < _PASTED_FROM_PX:
                canvas.alpha_composite(_flat_tiles(layer, view, shrink))
            else:
                _paste_tiles(canvas, layer, view, shrink)
        return faded(canvas, self.opacity)


def _stamp(canvas: Image.Image, stamp: Stamp, view: Box, shrink: int) -> None:
    """Only the part in view is made, however large the stamp."""
    if (seen := stamp.bounds.overlap(view)) is None or min(stamp.box.size) <= 0:
        return
    left, top = (math.floor(part / shrink) for part in seen.origin - view.origin)
    right, bottom = (math.ceil(part / shrink) for part in seen.end - view.origin)
    source = stamp.image
    if source.width * source.height <= _MOST_SMOOTHED:
        factor = clamp(shrink * source.width / stamp.box.width, 1, min(source.size))
        source = source.reduce(int(factor))
    scale = source.width / stamp.box.width, source.height / stamp.box.height
    start = view.origin + Vec(left, top) * shrink - stamp.box.origin
    steps = [turned(v, -stamp.degrees) for v in (Vec(shrink, 0), Vec(0, shrink), start)]
    matrix = [step[axis] * scale[axis] for axis in (0, 1) for step in steps]
    size = max(1, right - left), max(1, bottom - top)
    image = source.transform(size, Image.Transform.AFFINE, matrix)
    canvas.alpha_composite(faded(image, stamp.opacity), (left, top))


def _paste_tiles(canvas: Image.Image, layer: TileArt, view: Box, shrink: int) -> None:
    (width, height), near = layer.tile_size, view.grown(layer.overhang).moved(-layer.offset)
    first_column, first_row = max(0, int(near.left // width)), max(0, int(near.top // height))
    end_column, end_row = math.ceil(near.right / width), math.ceil(near.bottom / height)
    cells = layer.cells[first_row : max(0, end_row), first_column : max(0, end_column)]
    sprites: dict[int, Image.Image] = {}
    for row, column in np.argwhere(cells).tolist():
        if stamp := layer.stamps.get(cell := int(cells[row, column])):
            corner = Vec((first_column + column) * width, (first_row + row) * height)
            box = stamp.box.moved(corner + layer.offset)
            size = math.ceil(box.width / shrink), math.ceil(box.height / shrink)
            if max(size) > _LARGEST_SPRITE:
                _stamp(canvas, stamp._replace(box=box), view, shrink)
                continue
            if cell not in sprites:
                sized = stamp.image.resize(size, Image.Resampling.BOX)
                sprites[cell] = faded(sized, stamp.opacity)
            canvas.alpha_composite(sprites[cell], ((box.origin - view.origin) * (1 / shrink)).pixel)


def _flat_tiles(layer: TileArt, view: Box, shrink: int) -> Image.Image:
    local = view.moved(-layer.offset)
    columns, rows = (
        ((low + np.arange(math.ceil(span / shrink)) * shrink) // side).astype(np.intp)
        for low, span, side in zip(local.origin, local.size, layer.tile_size, strict=True)
    )
    height, width = layer.cells.shape
    in_rows, in_columns = rows.clip(0, height - 1), columns.clip(0, width - 1)
    cells = layer.cells[np.ix_(in_rows, in_columns)]
    cells[rows != in_rows] = cells[:, columns != in_columns] = 0
    known, places = np.unique(cells, return_inverse=True)
    colours = np.zeros((len(known), 4), np.uint8)
    for index, cell in enumerate(known.tolist()):
        if stamp := layer.stamps.get(cell):
            mean = stamp.image.resize((1, 1), Image.Resampling.BOX)
            colours[index] = np.asarray(faded(mean, stamp.opacity))[0, 0]
    return Image.fromarray(colours[places.reshape(cells.shape)])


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
    for tile, stretch, cells in tilemap.runs(offset, columns, rows):
        if not tile.slope and (fill := _fill(tile, theme)).alpha:
            blocks.setdefault(fill, []).append(stretch)
        for cell in cells if tile != SOLID else ():
            details += _details(tile, cell, theme)
            if is_rimmed and tile.slope:
                details.append(Line(slope_of(tile, cell).surface, theme.muted, 1.2))
    shapes: list[Shape] = [Blocks(boxes, colour) for colour, boxes in blocks.items()]
    if is_rimmed:
        details.append(Blocks(list(_rim(tilemap, offset, columns, rows)), theme.muted))
    elif style.shows("grid"):
        details.append(Blocks(_grid_lines(tilemap, offset, columns, rows), theme.muted.faded(0.22)))
    return (*shapes, *details)


def _grid_lines(tilemap: Tilemap, offset: Vec, columns: range, rows: range) -> list[Box]:
    first = tilemap.cell_box(columns[0], rows[0], offset)
    left, top, width, height = first.union(tilemap.cell_box(columns[-1], rows[-1], offset))
    upright = [Box(left + n * first.width, top, 0, height) for n in range(len(columns) + 1)]
    return upright + [Box(left, top + n * first.height, width, 0) for n in range(len(rows) + 1)]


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
        back = cell.centre - way
        yield Line([back + wing, cell.centre + way, back - wing], theme.muted)
    for name in tile.attributes:
        if name == "hurts":
            for left in (0, 1 / 3, 2 / 3):
                spike = [at(left, 1), at(left + 1 / 6, 0.3), at(left + 1 / 3, 1)]
                yield Area(spike, theme.failure.faded(0.85))
        elif name == "fire":
            flame = [at(0.5, 0.12), at(0.8, 0.66), at(0.68, 1), at(0.32, 1), at(0.2, 0.66)]
            core = [at(0.5, 0.55), at(0.62, 0.85), at(0.5, 1), at(0.38, 0.85)]
            yield from (Area(flame, theme.right), Area(core, theme.paper.faded(0.6)))
        elif name == "water":
            wave = [at(n / 8, 0.3 + 0.05 * math.sin(n * math.pi / 2)) for n in range(9)]
            yield Line(wave, theme.left.faded(0.6), 1.2)
        elif name == "ice":
            for left in (0.2, 0.45):
                yield Line([at(left, 0.55), at(left + 0.25, 0.25)], theme.paper.faded(0.6))
        else:
            yield Marker(cell.centre, "diamond", theme.muted, 3, hollow=True)


def _flat_colour(tile: Tile, theme: Theme) -> Colour:
    if "hurts" in tile.attributes or "fire" in tile.attributes:
        return theme.failure
    return theme.muted if tile.one_way else _fill(tile, theme)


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
        colours = {ord(c): _flat_colour(tile, theme) for c, tile in tilemap.legend.items()}
        columns = (np.arange(left, right, shrink) / tilemap.tile_size.x).astype(int)
        rows = (np.arange(top, bottom, shrink) / tilemap.tile_size.y).astype(int)
        first, last = int(columns[0]), int(columns[-1]) + 1
        lines = (tilemap.rows[row][first:last].ljust(last - first, "\0") for row in rows.tolist())
        text = "".join(lines).encode("utf-32-le")
        codes = np.frombuffer(text, "<u4").reshape(len(rows), -1)[:, columns - first]
        known, places = np.unique(codes, return_inverse=True)
        table = np.array([colours.get(code, (0, 0, 0, 0)) for code in known.tolist()], np.uint8)
        return Image.fromarray(table[places.reshape(codes.shape)])


def ground_shapes(scene: Scene, moment: int, camera: Camera, style: Style) -> Iterator[Shape]:
    """`moment` is the tick that moving tilemaps are shown after."""
    art = art_shapes(scene.art, style)
    yield from art
    for terrain in scene.terrains:
        layer = MaskLayer(terrain.mask, terrain.picture, "both", style.theme, transparent=True)
        yield Pixels(layer, terrain.offset)
    gridded: set[Box] = set()
    for tilemap in scene.tilemaps:
        offset = tilemap.offset_at(moment)
        # The grids of maps that lie on one another would add up to a dark one.
        own = style.without("grid") if tilemap.bounds(offset) in gridded else style
        gridded.add(tilemap.bounds(offset))
        yield from tile_shapes(tilemap, offset, camera, own, bool(art))
