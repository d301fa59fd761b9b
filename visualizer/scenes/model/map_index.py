"""Which of a scene's tilemaps a box can meet, without looking at each."""

from collections.abc import Sequence

from visualizer.core.geometry import Box
from visualizer.scenes.model.tiles import Tilemap
from visualizer.solids.grid import SpatialHash

_SCAN_UP_TO = 3
_DISTRICT_PX = 96
_MOST_DISTRICTS = 50_000


class MapIndex:
    def __init__(self, tilemaps: Sequence[Tilemap]) -> None:
        self.all = range(len(tilemaps))
        self.moving = [i for i in self.all if tilemaps[i].route or any(tilemaps[i].velocity)]
        self.offsets = [tilemap.offset for tilemap in tilemaps]
        self.has_attributes = any(t.attributes for m in tilemaps for t in m.legend.values())
        still = sorted({*self.all} - {*self.moving})
        self._grid = SpatialHash([tilemap.bounds(tilemap.offset) for tilemap in tilemaps], still)
        self._by_district: dict[tuple[float, float], list[int]] = {}

    def near(self, box: Box) -> Sequence[int]:
        """In list order. It may name some that the box does not meet."""
        if len(self.all) <= _SCAN_UP_TO:
            return self.all
        if box[2] > _DISTRICT_PX or box[3] > _DISTRICT_PX:
            return self._touching(box.grown(1))
        # Every tick asks about the same places, many times over.
        district = box[0] // _DISTRICT_PX, box[1] // _DISTRICT_PX
        if (found := self._by_district.get(district)) is None:
            if len(self._by_district) > _MOST_DISTRICTS:
                self._by_district.clear()
            area = Box(*(part * _DISTRICT_PX for part in (*district, 2, 2)))
            found = self._by_district[district] = self._touching(area.grown(1))
        return found

    def _touching(self, area: Box) -> list[int]:
        return sorted([*self._grid.touching(area), *self.moving])
