"""Painting solid and air into a picture, in colours that its rule reads as such."""

import math

import numpy as np
from PIL import Image

from visualizer.core.geometry import Box, Region, Vec
from visualizer.terrain.masks.picture import Bits, Bytes, Picture
from visualizer.terrain.masks.rules import SolidRule

Ink = int | tuple[int, ...]
"""A pixel as the picture stores it."""

_SAMPLE_SIDE = 256
_SPARE_COLOURS = ((110, 124, 148, 255), (0, 0, 0, 255), (255, 255, 255, 255), (0, 0, 0, 0))


def stroke(start: Vec, end: Vec, radius: float, bounds: Box) -> tuple[Region, Bits] | None:
    """The pixels whose centres a round brush passes over."""
    area = Box.enclosing((start, end)).grown(radius + 1).overlap(bounds)
    if area is None:
        return None
    left, top, right, bottom = *area.origin.pixel, math.ceil(area.right), math.ceil(area.bottom)
    xs = np.arange(left, right, dtype=np.float32) + (0.5 - start.x)
    ys = np.arange(top, bottom, dtype=np.float32)[:, None] + (0.5 - start.y)
    way = end - start
    share = np.clip((xs * way.x + ys * way.y) / (way.dot(way) or 1), 0, 1)
    # The smallest brush still takes the pixel that it is on.
    covered = (xs - share * way.x) ** 2 + (ys - share * way.y) ** 2 <= max(radius**2, 0.5)
    return (left, top, right, bottom), covered


def inks_of(picture: Picture, rule: SolidRule) -> dict[bool, Ink]:
    """For each verdict of the rule, the picture's commonest pixel, if it has or can hold one."""
    size = min(picture.width, _SAMPLE_SIDE), min(picture.height, _SAMPLE_SIDE)
    samples = [picture.image.resize(size, Image.Resampling.NEAREST)]
    if picture.image.mode == "RGBA":
        named = rule.values if rule.kind in ("key", "colour") else ()
        spare = [*_SPARE_COLOURS, *((*colour.to_bytes(3, "big"), 255) for colour in named)]
        samples.append(Image.fromarray(np.array([spare], np.uint8)))
    inks: dict[bool, Ink] = {}
    for sample in samples:
        verdicts = rule.solid_pixels(Picture(sample, picture.table))
        for verdict in {True, False} - inks.keys():
            if len(pixels := np.asarray(sample)[verdicts == verdict]):
                inks[verdict] = _commonest(pixels)
    return inks


def _commonest(pixels: Bytes) -> Ink:
    rows = pixels.reshape(len(pixels), -1)
    packed = rows @ 256 ** np.arange(rows.shape[1], dtype=np.int64)
    _, firsts, counts = np.unique(packed, return_index=True, return_counts=True)
    bands = rows[firsts[counts.argmax()]].tolist()
    return tuple(bands) if len(bands) > 1 else int(bands[0])


def saveable(picture: Picture) -> Image.Image:
    """With its palette, or in grey, where it had that."""
    if picture.table is None:
        return picture.image
    if picture.has_palette:
        image = picture.image.copy()
        image.putpalette(picture.table.tobytes(), "RGBA")
        return image
    is_grey = (picture.table[:, :3] == picture.table[:, :1]).all() and picture.table[:, 3].all()
    return picture.rgba_image().convert("L" if is_grey else "RGBA")
