"""A level's art as pixels, dimmed so that the overlay reads over it."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from visualizer.core.geometry import Box, Region, Vec, clamp
from visualizer.figures.draw.shapes import Pixels, Shape
from visualizer.figures.draw.style import Style
from visualizer.scenes.model.level import Art, Stamp, TileArt, turned

_OPACITY = 0.62
# A tile smaller than this on screen is drawn as one colour, as there would be too many to paste.
_PASTED_FROM_PX = 3
_LARGEST_SPRITE = 512
# An image of more pixels is sampled when shrunk, since averaging it all would stall each frame.
_MOST_SMOOTHED = 1 << 20


def art_shapes(art: Art | None, style: Style) -> list[Shape]:
    if art is None or not style.shows("art"):
        return []
    corner = Vec(*map(math.floor, art.bounds.origin))
    return [Pixels(_ArtPixels(art, corner), corner, gridded=False)]


@dataclass(frozen=True)
class _ArtPixels:
    art: Art
    corner: Vec
    is_opaque = False

    @property
    def bounds(self) -> Box:
        return Box(0, 0, *map(math.ceil, self.art.bounds.end - self.corner))

    def render(self, region: Region, shrink: int) -> Image.Image:
        left, top, right, bottom = region
        view = Box(left, top, right - left, bottom - top).moved(self.corner)
        canvas = Image.new(
            "RGBA", (math.ceil(view.width / shrink), math.ceil(view.height / shrink))
        )
        for layer in self.art.layers:
            if isinstance(layer, Stamp):
                _stamp(canvas, layer, view, shrink)
            elif min(layer.tile_size) / shrink < _PASTED_FROM_PX:
                canvas.alpha_composite(_flat_tiles(layer, view, shrink))
            else:
                _paste_tiles(canvas, layer, view, shrink)
        return _faded(canvas, _OPACITY)


def _stamp(canvas: Image.Image, stamp: Stamp, view: Box, shrink: int) -> None:
    """Only the part in view is made, however large the stamp."""
    if (seen := stamp.bounds.overlap(view)) is None or min(stamp.box.size) <= 0:
        return
    left, top = (math.floor(part / shrink) for part in seen.origin - view.origin)
    right, bottom = (math.ceil(part / shrink) for part in seen.end - view.origin)
    source = stamp.image
    if source.width * source.height <= _MOST_SMOOTHED:
        source = source.reduce(
            int(clamp(shrink * source.width / stamp.box.width, 1, min(source.size)))
        )
    scale = source.width / stamp.box.width, source.height / stamp.box.height
    start = view.origin + Vec(left, top) * shrink - stamp.box.origin
    steps = [turned(v, -stamp.degrees) for v in (Vec(shrink, 0), Vec(0, shrink), start)]
    matrix = [step[axis] * scale[axis] for axis in (0, 1) for step in steps]
    size = max(1, right - left), max(1, bottom - top)
    image = source.transform(size, Image.Transform.AFFINE, matrix)
    canvas.alpha_composite(_faded(image, stamp.opacity), (left, top))


def _paste_tiles(canvas: Image.Image, layer: TileArt, view: Box, shrink: int) -> None:
    (width, height), near = layer.tile_size, view.grown(layer.overhang).moved(-layer.offset)
    first_column, first_row = max(0, int(near.left // width)), max(0, int(near.top // height))
    cells = layer.cells[
        first_row : max(0, math.ceil(near.bottom / height)),
        first_column : max(0, math.ceil(near.right / width)),
    ]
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
                sprites[cell] = _faded(
                    stamp.image.resize(size, Image.Resampling.BOX), stamp.opacity
                )
            canvas.alpha_composite(sprites[cell], ((box.origin - view.origin) * (1 / shrink)).pixel)


def _flat_tiles(layer: TileArt, view: Box, shrink: int) -> Image.Image:
    local = view.moved(-layer.offset)
    columns, rows = (
        ((low + np.arange(math.ceil(span / shrink)) * shrink) // side).astype(np.intp)
        for low, span, side in zip(local.origin, local.size, layer.tile_size, strict=True)
    )
    in_rows, in_columns = (
        rows.clip(0, len(layer.cells) - 1),
        columns.clip(0, layer.cells.shape[1] - 1),
    )
    cells = layer.cells[np.ix_(in_rows, in_columns)]
    cells[rows != in_rows] = cells[:, columns != in_columns] = 0
    known, places = np.unique(cells, return_inverse=True)
    colours = np.zeros((len(known), 4), np.uint8)
    for index, cell in enumerate(known.tolist()):
        if stamp := layer.stamps.get(cell):
            mean = stamp.image.resize((1, 1), Image.Resampling.BOX)
            colours[index] = np.asarray(_faded(mean, stamp.opacity))[0, 0]
    return Image.fromarray(colours[places.reshape(cells.shape)])


def _faded(image: Image.Image, opacity: float) -> Image.Image:
    if opacity < 1:
        image.putalpha(image.getchannel("A").point([round(a * opacity) for a in range(256)]))
    return image
