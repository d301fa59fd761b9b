"""Where a body can get to in a level, so that a sealed pocket is never blamed.

It floods a coarse grid, which errs towards "cannot". How high the player jumps is not considered.
"""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.solids import Slope, slope_of
from visualizer.terrain.masks.mask import connected_runs
from visualizer.terrain.masks.picture import Bits

_MOST_CELLS = 12_000_000


class Reach:
    def __init__(self, scene: Scene, size: Vec, home: Vec | None) -> None:
        bounds = scene.bounds
        self._pitch = _pitch_for(scene, size)
        # Room to stand on top, and to go round a level that has no walls of its own.
        room = Vec(*(math.ceil(side / self._pitch) + 2 for side in size)) * self._pitch
        is_open = not (scene.tilemaps or scene.terrains or scene.level.extent)
        margin = room if is_open else Vec(0, room.y * (not scene.top_down))
        anchor = scene.tilemaps[0].offset if scene.tilemaps else ZERO
        corner = bounds.origin - margin - anchor
        self._origin = anchor + Vec(*(math.floor(at / self._pitch) for at in corner)) * self._pitch
        extent = bounds.end + (margin if is_open else ZERO) - self._origin
        blocked = self._blocked(scene, *(math.ceil(side / self._pitch) for side in extent))
        fits = _fitting(blocked, *(math.ceil(side / self._pitch - 1e-9) for side in size))
        self.cells = _joined_to(fits, None if home is None else self._cell_of(home))

    def places_near(self, corner: Vec) -> Iterator[Vec]:
        """The corners of the grid round a point at which the body can be."""
        (column, row), (rows, columns) = self._cell_of(corner), self.cells.shape
        for x, y in itertools.product((column, column + 1), (row, row + 1)):
            if 0 <= x < columns and 0 <= y < rows and self.cells[y, x]:
                yield self._origin + Vec(x, y) * self._pitch

    def edges(self) -> NDArray[np.float64]:
        """The places that are next to a solid or to the level's edge, as rows of x and y."""
        around = np.pad(self.cells, 1, "edge")
        inner = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
        places = np.argwhere(self.cells & ~inner)[:, ::-1] * self._pitch + self._origin
        return np.asarray(places, np.float64)

    def _cell_of(self, point: Vec) -> tuple[int, int]:
        return ((point - self._origin) * (1 / self._pitch)).pixel

    def _blocked(self, scene: Scene, columns: int, rows: int) -> Bits:
        blocked = np.zeros((max(rows, 1), max(columns, 1)), np.bool_)
        for box in _wall_boxes(scene, self._pitch):
            low, high = ((at - self._origin) * (1 / self._pitch) for at in (box.origin, box.end))
            left, top = (max(0, math.floor(at + 1e-9)) for at in low)
            right, bottom = (max(0, math.ceil(at - 1e-9)) for at in high)
            blocked[top:bottom, left:right] = True
        return blocked


def _pitch_for(scene: Scene, size: Vec) -> float:
    pitch = scene.tilemaps[0].tile_size.x if scene.tilemaps else 64.0
    while pitch > min(size) / 4:
        pitch /= 2
    extent = scene.bounds.size + size * 2
    while (extent.x / pitch + 4) * (extent.y / pitch + 4) > _MOST_CELLS:
        pitch *= 2
    return pitch


def _wall_boxes(scene: Scene, pitch: float) -> Iterator[Box]:
    """What moves, and what can be passed from one side, seals nothing."""
    for body in scene.bodies:
        if body.group == "static" and not (body.route or any(body.velocity)):
            yield body.box
    for layer in {*scene.maps.all} - {*scene.maps.moving}:
        tilemap = scene.tilemaps[layer]
        for tile, stretch, cells in tilemap.runs(tilemap.offset):
            if tile.solid and not tile.one_way:
                stairs = (stair for cell in cells for stair in _stairs(slope_of(tile, cell)))
                yield from stairs if tile.slope else [stretch]
    for terrain in scene.terrains:
        whole = terrain.bounds
        for left in np.arange(0, whole.width, max(pitch, 1)).tolist():
            strip = terrain.mask.solid[:, int(left) : math.ceil(left + max(pitch, 1))].any(axis=1)
            ends = np.flatnonzero(np.diff(strip, prepend=False, append=False)).reshape(-1, 2)
            for top, bottom in ends.tolist():
                yield Box(left, top, max(pitch, 1), bottom - top).moved(terrain.offset)


def _stairs(slope: Slope) -> Iterator[Box]:
    """Boxes that cover it."""
    cell, side = slope.cell, slope.cell.size * 0.125
    for x, y in itertools.product(range(8), repeat=2):
        part = Box(cell.left + x * side.x, cell.top + y * side.y, *side)
        if slope.depth(slope.corner_of(part)) > 1e-9:
            yield part


def _fitting(blocked: Bits, width: int, height: int) -> Bits:
    """Where a box of this many cells can have its top left corner."""
    rows, columns = max(0, blocked.shape[0] - height + 1), max(0, blocked.shape[1] - width + 1)
    sums = np.pad(blocked, ((1, 0), (1, 0))).cumsum(0, np.int32).cumsum(1, np.int32)
    above, below = sums[:rows], sums[height : height + rows]
    inside = below[:, width : width + columns] - below[:, :columns]
    fits: Bits = inside == above[:, width : width + columns] - above[:, :columns]
    return fits


def _joined_to(fits: Bits, home: tuple[int, int] | None) -> Bits:
    """The part that is nearest to home, or with no home the largest."""
    joined = np.zeros_like(fits)
    if not fits.any():
        return joined
    rows, firsts, ends, groups = connected_runs(fits, value=True, corner=0)
    if home is None:
        chosen = np.bincount(groups, ends - firsts).argmax()
    else:
        distances = np.hypot(np.clip(home[0], firsts, ends - 1) - home[0], rows - home[1])
        chosen = groups[distances.argmin()]
    for row, first, end in np.stack([rows, firsts, ends], axis=1)[groups == chosen].tolist():
        joined[row, first:end] = True
    return joined
