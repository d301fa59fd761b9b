"""A spatial hash, so that a tick's cost grows with the number of bodies and not its square."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from visualizer.core.geometry import Box

_SCAN_UP_TO = 24
_MOST_CELLS = 64


class Grid:
    """Finds members of a list of boxes by place. Call `moved` after changing a member's box."""

    def __init__(self, boxes: Sequence[Box], members: Sequence[int]) -> None:
        self.boxes = boxes
        self._cells: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
        self._members = members
        self._unhashed: set[int] = set()
        self._is_hashed = len(members) > _SCAN_UP_TO
        if self._is_hashed:
            sizes = sorted(max(boxes[index].size) for index in members)
            self._pitch = 2 * max(sizes[len(sizes) // 2], 1.0)
            for index in members:
                self.moved(index)

    def moved(self, index: int) -> None:
        # The cells it has left are not cleared: `touching` checks the box itself anyway.
        if self._is_hashed:
            cells = self._cells_under(self.boxes[index])
            if cells is None:
                self._unhashed.add(index)
            for cell in cells or ():
                self._cells[cell].add(index)

    def touching(self, box: Box) -> list[int]:
        """In list order."""
        near: Iterable[int] = self._members
        if self._is_hashed and (cells := self._cells_under(box)) is not None:
            near = sorted(self._unhashed.union(*(self._cells.get(cell, ()) for cell in cells)))
        return [index for index in near if box.touches(self.boxes[index])]

    def _cells_under(self, box: Box) -> list[tuple[int, int]] | None:
        """None for a box so large that scanning is cheaper."""
        left, top, width, height = box
        pitch = self._pitch
        columns = range(int(left // pitch), int((left + width) // pitch) + 1)
        rows = range(int(top // pitch), int((top + height) // pitch) + 1)
        if len(columns) * len(rows) > _MOST_CELLS:
            return None
        return [(column, row) for column in columns for row in rows]
