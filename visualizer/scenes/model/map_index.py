"""Which of a scene's tilemaps a box can meet, without looking at each."""

from collections.abc import Sequence

from visualizer.core.geometry import Box
from visualizer.scenes.model.grid import Grid
from visualizer.scenes.model.tiles import Tilemap

_SCAN_UP_TO = 3


class MapIndex:
    def __init__(self, tilemaps: Sequence[Tilemap]) -> None:
        self.all = range(len(tilemaps))
        self.moving = [i for i in self.all if tilemaps[i].route or any(tilemaps[i].velocity)]
        self.offsets = [tilemap.offset for tilemap in tilemaps]
        self.has_attributes = any(t.attributes for m in tilemaps for t in m.legend.values())
        still = sorted({*self.all} - {*self.moving})
        self._grid = Grid([tilemap.bounds(tilemap.offset) for tilemap in tilemaps], still)
        self._last: tuple[Box, Sequence[int]] | None = None

    def near(self, box: Box) -> Sequence[int]:
        """In list order. It may name some that the box does not meet."""
        if len(self.all) <= _SCAN_UP_TO:
            return self.all
        # A tick asks about one body's surroundings many times over.
        if last := self._last:
            (left, top, width, height), found = last
            if left <= box[0] <= left + width - box[2] and top <= box[1] <= top + height - box[3]:
                return found
        area = box.grown(max(box[2], box[3]))
        found = sorted([*self._grid.touching(area), *self.moving])
        self._last = area, found
        return found
