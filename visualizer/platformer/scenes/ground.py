"""A mask or polygons as the ground of a scene, and what their pixels are to a box."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.scenes.outlines import Outline, paint_outline, pixel_box
from visualizer.referee.solids import OUTWARD, Side, edge
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.picture import Bits, Picture
from visualizer.terrain.normals.probing import Probe, SearchSettings, probe_from

# A box this little over a pixel's edge is there by a rounding error.
_HAIR = 1e-7
COLOURS = np.zeros((256, 4), np.uint8)
"""For a picture whose bytes are 1 where it is solid, and 2 where it is one-way."""
COLOURS[1:3] = (110, 124, 148, 255), (150, 170, 200, 255)


def runs_of(pixels: Bits, left: float, top: float) -> Iterator[Box]:
    """Its solid pixels, as few upright rectangles."""
    if not pixels.any():
        return
    changes = np.flatnonzero((pixels[:, 1:] != pixels[:, :-1]).any(axis=0)) + 1
    firsts = [0, *changes.tolist(), pixels.shape[1]]
    columns = np.zeros((len(firsts) - 1, pixels.shape[0] + 2), bool)
    columns[:, 1:-1] = pixels[:, firsts[:-1]].T
    ats, ends = (each.tolist() for each in np.nonzero(columns[:, 1:] != columns[:, :-1]))
    for at, begin, stop in zip(ats[::2], ends[::2], ends[1::2], strict=True):
        yield Box(left + firsts[at], top + begin, firsts[at + 1] - firsts[at], stop - begin)


@dataclass(frozen=True, eq=False)
class Terrain:
    path: Path
    picture: Picture
    mask: Mask
    invert: bool = False
    offset: Vec = ZERO
    settings: SearchSettings = field(default_factory=SearchSettings)
    steepest: float = 60
    """In degrees. A body walks up anything gentler, and slides down the rest."""
    outlines: tuple[Outline, ...] = ()
    """What it was drawn from, if not from an image."""

    @staticmethod
    def drawn(outlines: Sequence[Outline]) -> "Terrain":
        regions = np.array([pixel_box(outline) for outline in outlines])
        left, top = regions.min(axis=0)[:2].tolist()
        right, bottom = regions.max(axis=0)[2:].tolist()
        limits.check_image_size(right - left, bottom - top)
        if np.prod(regions[:, 2:] - regions[:, :2], axis=1).sum() > 4 * limits.IMAGE_PIXELS:
            raise InputError("the polygons lie too many deep over too large an area")
        solid = np.zeros((max(bottom - top, 1), max(right - left, 1)), np.bool_)
        corner = Vec(left, top)
        for outline in outlines:
            paint_outline(solid, corner, outline)
        picture = Picture(Image.fromarray(solid.view(np.uint8)), COLOURS)
        mask = Mask(solid, rule="alpha")
        return Terrain(Path("shapes"), picture, mask, offset=corner, outlines=tuple(outlines))

    @property
    def bounds(self) -> Box:
        return self.mask.bounds.moved(self.offset)

    def overlaps(self, box: Box) -> bool:
        return bool(self._under(box)[0].any())

    def runs_in(self, box: Box) -> Iterator[Box]:
        """The solid pixels that a box enters, as few upright rectangles."""
        pixels, left, top = self._under(box)
        return (run.moved(self.offset) for run in runs_of(pixels, left, top))

    def escape(self, box: Box, side: Side, reach: float) -> float:
        """How far a box must back off from that side to be clear; infinite beyond `reach`."""
        outward, distance = OUTWARD[side], 0.0
        while distance <= reach:
            pixel = self.deepest_pixel(box.moved(outward * -distance), side)
            if pixel is None:
                return distance
            face = edge(pixel, side) - sum(outward)
            distance = (edge(box, side) - face) * sum(outward)
        return math.inf

    def deepest_pixel(self, box: Box, side: Side) -> Box | None:
        """The solid pixel furthest into a box from that side, or their middle one."""
        pixels, left, top = self._under(box)
        is_level = side in ("top", "bottom")
        lines = pixels if is_level else pixels.T
        found = np.flatnonzero(lines.any(axis=1))
        if not found.size:
            return None
        line = int(found[0] if side in ("bottom", "right") else found[-1])
        along = np.flatnonzero(lines[line])
        middle = int(along[len(along) // 2])
        column, row = (middle, line) if is_level else (line, middle)
        return Box(left + column, top + row, 1, 1).moved(self.offset)

    def probe_face(self, pixel: Box, side: Side) -> Probe:
        """At the face of a pixel that this side of a box meets, in the image's coordinates."""
        facing = -OUTWARD[side]
        point = pixel.centre + facing * 0.5 - self.offset
        exact = Vec(round(point.x, 1), round(point.y, 1))
        return probe_from(self.mask, exact, self.settings, facing.degrees)

    def is_gentle(self, probe: Probe) -> bool:
        """With no answer from the probe, a surface counts as level."""
        normal = probe.normal
        return normal is None or abs(normal.y) >= math.cos(math.radians(self.steepest))

    def _under(self, box: Box) -> tuple[Bits, int, int]:
        local = box.moved(-self.offset)
        if self.mask.outside == "air":
            local = local.overlap(self.mask.bounds) or Box(0, 0, 0, 0)
        else:
            # So that a huge box costs no more than the image.
            near = Box.around(local.centre, max(self.mask.width, self.mask.height, 256))
            local = local.overlap(near) or local
        left, top = (math.floor(part + _HAIR) for part in local.origin)
        right, bottom = (math.ceil(part - _HAIR) for part in local.end)
        return self.mask.region((left, top, right, bottom)), left, top
