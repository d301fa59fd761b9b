"""A sprite, and where it overlaps the terrain, as shapes."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from visualizer.core.geometry import Box, Region, Vec
from visualizer.core.text import number
from visualizer.figures.draw.shapes import Blocks, Key, Label, Marker, Pixels, Shape, arrow
from visualizer.figures.draw.style import Colour, Style
from visualizer.terrain.masks.overlap import Overlap
from visualizer.terrain.masks.picture import Bits
from visualizer.terrain.masks.sprite import Sprite
from visualizer.terrain.normals.probing import Probe

SPRITE_OVERLAYS = {
    "overlap": "The pixels that a sprite and the terrain share",
    "way-out": "The shortest move that frees a sprite",
    "usual": "What games usually take: the first overlapping pixel, and the overlap's gradient",
}


@dataclass(frozen=True)
class SpriteLayer:
    sprite: Sprite
    plain: Colour
    """For one that has no art."""
    opacity: float
    is_opaque = False

    @property
    def bounds(self) -> Box:
        return self.sprite.mask.bounds

    def render(self, region: Region, shrink: int) -> Image.Image:
        picture, solid = self.sprite.picture, self.sprite.mask.region(region)
        art = picture.rgba(region) if picture else np.empty((*solid.shape, 4), np.uint8)
        pixels = np.array(art)
        # Art that is one grey all over is only a mask, and might not show against the paper.
        if picture is None or (solid.any() and not np.ptp(pixels[solid][:, :3])):
            pixels[:] = self.plain
        pixels[..., 3] = solid * round(255 * self.opacity)
        return Image.fromarray(pixels).reduce(shrink)


def sprite_shape(sprite: Sprite, centre: Vec, style: Style, opacity: float = 1) -> Pixels:
    layer = SpriteLayer(sprite, style.theme.left, opacity)
    return Pixels(layer, sprite.box_at(centre).origin, gridded=False)


def overlap_shapes(probe: Probe, stages: Container[str], style: Style) -> Iterator[Shape]:
    """What lies under the search."""
    assert probe.overlap is not None
    overlap, theme = probe.overlap, style.theme
    centre = overlap.corner + overlap.sprite.size * 0.5
    if "way out" in stages and style.shows("way-out") and overlap.way_out:
        yield sprite_shape(overlap.sprite, overlap.centre + overlap.way_out, style, 0.25)
    yield sprite_shape(overlap.sprite, centre, style, 0.7)
    if overlap.count and style.shows("overlap"):
        yield Blocks(_runs(overlap.pixels, overlap.corner), theme.failure.faded(0.85))
        yield Key("overlap", "square", theme.failure)


def answer_shapes(
    probe: Probe, stages: Container[str], style: Style, length: float, is_close: bool
) -> Iterator[Shape]:
    """What lies over it. `length` is that of the normal's arrow."""
    assert probe.overlap is not None
    overlap, theme = probe.overlap, style.theme
    for contact in overlap.contacts if "contact" in stages else ():
        yield Marker(contact.point, "dot", theme.text, 4 if is_close else 2.5)
        if is_close and "normal" not in stages:
            yield Label(contact.point, "contact", theme.text, -contact.facing)
    for other in probe.others if "normal" in stages and style.shows("normal") else ():
        if other.normal and other.normal_deg is not None:
            yield arrow(other.point, tip := other.point + other.normal * length, theme.normal, 2.2)
            angle = style.convention.angle_text(other.normal_deg)
            yield Label(tip, angle, theme.normal, other.normal)
    if is_close and "usual" in stages and style.shows("usual"):
        yield from _usual_answers(overlap, probe.point, 0.8 * length, theme.previous)
    if "way out" in stages and style.shows("way-out") and (out := overlap.way_out) and any(out):
        yield arrow(overlap.centre, tip := overlap.centre + out, theme.text, 2)
        if is_close:
            yield Label(tip, f"way out, {number(out.length, 1)} px", theme.text, out)


def _usual_answers(overlap: Overlap, point: Vec, length: float, colour: Colour) -> Iterator[Shape]:
    if first := overlap.first_pixel:
        yield Marker(first + Vec(0.5, 0.5), "square", colour, 4.5)
        yield Key("first overlapping pixel", "square", colour)
        if any(overlap.gradient):
            yield arrow(point, point + overlap.gradient.unit() * length, colour, 1.6, dash=4)
            yield Key("the way that the overlap shrinks", "dashes", colour)


def _runs(pixels: Bits, corner: Vec) -> list[Box]:
    rows, edges = np.nonzero(np.diff(pixels.view(np.int8), prepend=0, append=0))
    runs = zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True)
    return [Box(corner.x + first, corner.y + row, end - first, 1) for row, first, end in runs]
