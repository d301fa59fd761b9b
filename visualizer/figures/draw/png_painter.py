"""Paints a Drawing into a Pillow image, with smooth lines and crisp pixels, and no GL."""

import itertools
import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import aggdraw
from PIL import Image, ImageDraw

from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.drawing import Disc, Drawing, Mark, Pane, Path, Raster, Rects, Text
from visualizer.figures.draw.fonts import CAP_HEIGHT, roboto
from visualizer.figures.draw.style import Colour

# Small text is drawn large and shrunk, or hinting would space its letters unevenly.
_TEXT_FROM_PX = 48
_NO_PEN = aggdraw.Pen((0, 0, 0), 0, 0)


def paint_image(drawing: Drawing, scale: int = 1) -> Image.Image:
    """RGB, or RGBA when the first pane has no background."""
    mode = "RGB" if drawing.panes[0].background else "RGBA"
    size = (round(drawing.size.x * scale), round(drawing.size.y * scale))
    picture = Image.new(mode, size)
    for pane in drawing.panes:
        corner = (round(pane.box.left * scale), round(pane.box.top * scale))
        picture.paste(_PanePainter(pane, scale).paint(mode), corner)
    return picture


class _PanePainter:
    def __init__(self, pane: Pane, scale: int) -> None:
        self._pane, self._scale = pane, scale

    def paint(self, mode: str) -> Image.Image:
        pane = self._pane
        size = (round(pane.box.width * self._scale), round(pane.box.height * self._scale))
        image = Image.new(mode, size, pane.background[: len(mode)] if pane.background else 0)
        shapes = (mark for mark in pane.marks if not isinstance(mark, Text))
        for are_pixels, marks in itertools.groupby(shapes, lambda mark: isinstance(mark, Raster)):
            (self._rasters if are_pixels else self._vectors)(image, marks)
        if mode == "RGBA":
            # aggdraw and paste have both left the colours multiplied by alpha.
            image = Image.frombytes("RGBa", size, image.tobytes()).convert("RGBA")
        for mark in pane.marks:
            if isinstance(mark, Text):
                self._text(image, mark)
        return image

    def _flat(self, points: Iterable[Vec]) -> list[float]:
        left, top, scale = self._pane.box.left, self._pane.box.top, self._scale
        return [part for x, y in points for part in ((x - left) * scale, (y - top) * scale)]

    def _rasters(self, image: Image.Image, marks: Iterable[Mark]) -> None:
        for raster in marks:
            if not isinstance(raster, Raster) or not (found := raster.pixels(self._scale)):
                continue
            pixels, place = found
            if seen := place.overlap(self._pane.box):
                left, top, right, bottom = map(round, self._flat((seen.origin, seen.end)))
                across, down = pixels.width / place.width, pixels.height / place.height
                part = seen.moved(-place.origin)
                end = min(part.right * across, pixels.width), min(part.bottom * down, pixels.height)
                source = part.left * across, part.top * down, *end
                is_enlarged = across <= self._scale
                method = Image.Resampling.NEAREST if is_enlarged else Image.Resampling.BILINEAR
                sized = pixels.resize((max(right - left, 1), max(bottom - top, 1)), method, source)
                image.paste(sized.convert("RGB"), (left, top), sized)

    def _vectors(self, image: Image.Image, marks: Iterable[Mark]) -> None:
        canvas, scale = aggdraw.Draw(image), self._scale
        for mark in marks:
            match mark:
                case Path():
                    points = self._flat(mark.points)
                    if mark.fill:
                        canvas.polygon(points, _NO_PEN, _brush(mark.fill))
                    if mark.stroke:
                        draw = canvas.polygon if mark.closed else canvas.line
                        draw(points, _pen(mark.stroke, mark.width * scale))
                case Disc():
                    box = Box.around(mark.centre, mark.radius)
                    corners = self._flat((box.origin, box.end))
                    if mark.fill:
                        canvas.ellipse(corners, _NO_PEN, _brush(mark.fill))
                    if mark.stroke:
                        canvas.ellipse(corners, _pen(mark.stroke, mark.width * scale))
                case Rects():
                    for box in mark.boxes:
                        if seen := box.overlap(self._pane.box.grown(16)):
                            corners = self._flat(_rounded(seen, mark.rounding))
                            canvas.polygon(corners, _NO_PEN, _brush(mark.fill))
        canvas.flush()

    def _text(self, image: Image.Image, text: Text) -> None:
        size = text.size * self._scale
        left, middle = self._flat([Vec(text.box.left, text.box.centre.y)])
        ink = _lettering(text.text, size, text.bold)
        corner = (round(left) - 2, round(middle + size * CAP_HEIGHT / 2) - math.ceil(size))
        image.paste(text.colour[: len(image.mode)], corner, ink)


@lru_cache(maxsize=256)
def _pen(colour: Colour, width: float) -> Any:
    return aggdraw.Pen(colour[:3], width, colour.alpha)


@lru_cache(maxsize=256)
def _brush(colour: Colour) -> Any:
    return aggdraw.Brush(colour[:3], colour.alpha)


def _rounded(box: Box, radius: float) -> Iterable[Vec]:
    if not radius:
        return box.corners
    turns = [math.radians(180 + 22.5 * piece) for piece in range(5)]
    return [
        corner
        + Vec(math.cos(turn + index * math.pi / 2), math.sin(turn + index * math.pi / 2)) * radius
        for index, corner in enumerate(box.grown(-radius).corners)
        for turn in turns
    ]


@lru_cache(maxsize=512)
def _lettering(words: str, size: float, bold: bool) -> Image.Image:
    """A mask with 2 px to spare on the left, and its baseline one em from the top."""
    factor = math.ceil(_TEXT_FROM_PX / size)
    font = roboto(size * factor, bold)
    width, baseline = math.ceil(font.getlength(words) / factor) + 4, math.ceil(size)
    mask = Image.new("L", (width * factor, math.ceil(1.4 * baseline) * factor))
    ImageDraw.Draw(mask).text((2 * factor, baseline * factor), words, 255, font, anchor="ls")
    return mask.reduce(factor)
