"""A mask and its art as pixels to draw."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from visualizer.core.geometry import Box, Region, Vec
from visualizer.figures.draw.shapes import Backdrop, Blocks, Pixels, Shape, outline
from visualizer.figures.draw.style import Colour, Style, Theme
from visualizer.figures.terrain.tones import Tones
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.picture import Picture

VIEWS = {
    "art": "The image as it was painted",
    "mask": "Only what is solid",
    "both": "The image's own colours, with a sharp edge between solid and free",
}

# When shrinking, this many samples a side keep thin walls visible at a bounded cost.
_SAMPLES = 4
# How far art is pulled towards the theme's solid colour, by its luma. Shades near the paper's
# would vanish, and those near the lines' would hide them.
_PULL_ON_DARK = np.interp(range(256), (0, 70, 140, 255), (235, 45, 50, 170)).round().tolist()
_PULL_ON_LIGHT = np.interp(range(256), (0, 180, 255), (85, 60, 190)).round().tolist()
# From far away a thin wall covers little of a pixel, and would fade out.
_BOLDER = [min(255, 3 * level) for level in range(256)]
_ALL_OR_NOTHING = [0] + [255] * 255
_GHOST_OPACITY = 0.05
# Of a painting's free part, so that what is solid stands out.
_WASH = 0.45
_MOST_GRID_LINES = 600


@dataclass(frozen=True)
class MaskLayer:
    mask: Mask
    picture: Picture | None
    view: str
    theme: Theme
    transparent: bool
    tones: Tones | None = None

    @property
    def bounds(self) -> Box:
        return self.mask.bounds

    @property
    def is_opaque(self) -> bool:
        return not self.transparent

    @property
    def paper(self) -> Colour:
        if (tones := self.tones) is None:
            return self.theme.paper
        return tones.free if tones.is_plain else tones.free.mixed(self.theme.paper, _WASH)

    def solid_share(self, box: Box) -> float:
        """From a few samples."""
        across, down = np.linspace(box.left, box.right, 12), np.linspace(box.top, box.bottom, 4)
        return float(self.mask.solid_at((across + 1j * down[:, None]).ravel()).mean())

    def render(self, region: Region, shrink: int) -> Image.Image:
        stride = max(1, shrink // _SAMPLES)
        left, top, right, bottom = region
        solid = self.mask.solid[top:bottom:stride, left:right:stride]
        coverage = Image.fromarray(solid.view(np.uint8) * np.uint8(255)).reduce(shrink // stride)
        if shrink > 1:
            coverage = coverage.point(_BOLDER)
        tones = self.tones
        paper = self._flat(coverage, self.paper.faded(0 if self.transparent else 1))
        ground = self._flat(coverage, tones.solid if tones else self.theme.solid)
        if self.picture is not None and self.view != "mask":
            art = Image.fromarray(self.picture.rgba(region, stride)).reduce(shrink // stride)
            if self.view == "art":
                return Image.alpha_composite(paper, art)
            if tones is None:
                paper, ground = self._in_our_colours(art, paper, ground)
            elif not tones.is_plain:
                paper, ground = Image.blend(art, self._flat(art, self.theme.paper), _WASH), art
        ground.putalpha(coverage)
        return Image.alpha_composite(paper, ground)

    def _in_our_colours(
        self, art: Image.Image, paper: Image.Image, ground: Image.Image
    ) -> tuple[Image.Image, Image.Image]:
        if not self.transparent:
            paper = Image.blend(paper, Image.alpha_composite(paper, art), _GHOST_OPACITY)
        # A soft edge keeps its colour, as mixing it with ours would leave grey crumbs.
        art.putalpha(art.getchannel("A").point(_ALL_OR_NOTHING))
        painted = Image.alpha_composite(ground, art)
        pull = _PULL_ON_DARK if self.theme.paper.green < 128 else _PULL_ON_LIGHT
        return paper, Image.composite(ground, painted, painted.convert("L").point(pull))

    @staticmethod
    def _flat(like: Image.Image, colour: Colour) -> Image.Image:
        return Image.new("RGBA", like.size, colour)


def mask_shapes(
    mask: Mask, picture: Picture | None, tones: Tones | None, style: Style, visible: Box
) -> list[Shape]:
    theme, bounds = style.theme, mask.bounds
    layer = MaskLayer(mask, picture, style.view, theme, style.transparent, tones)
    shapes: list[Shape] = [Pixels(layer, solid_share=layer.solid_share)]
    if mask.outside == "solid":
        around = visible.union(bounds).grown(1)
        beyond = [
            Box(around.left, around.top, around.width, -around.top),
            Box(around.left, bounds.bottom, around.width, around.bottom - bounds.bottom),
            Box(around.left, 0, -around.left, bounds.height),
            Box(bounds.right, 0, around.right - bounds.right, bounds.height),
        ]
        shapes.append(Blocks(beyond, (tones or theme).solid.faded(0.45)))
    if not style.transparent:
        shapes += [Backdrop(style.surround or layer.paper), outline(bounds, theme.border, 1)]
    return shapes


def sheet_grid(bounds: Box, cell: Vec, style: Style) -> list[Shape]:
    """The cells of a sprite sheet, unless there are too many to tell apart."""
    columns, rows = np.arange(0, bounds.width, cell.x), np.arange(0, bounds.height, cell.y)
    lines = [Box(x, 0, 0, bounds.height) for x in columns.tolist()]
    lines += [Box(0, y, bounds.width, 0) for y in rows.tolist()]
    return [Blocks(lines, style.theme.accent)] if len(lines) <= _MOST_GRID_LINES else []
