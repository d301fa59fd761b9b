"""A spatial hash, so that a tick's cost grows with the number of bodies and not its square."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from visualizer.core.geometry import Box

_SCAN_UP_TO = 24
_MOST_CELLS = 64
_MOST_ABREAST = 256


class SpatialHash:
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


def neighbours_of(
    boxes: Sequence[Box], members: list[int], gap: float
) -> dict[int, list[int]] | None:
    """For each member that has any, the later ones within this gap. None for a few, or a pile."""
    if len(members) <= _SCAN_UP_TO:
        return None
    flat = itertools.chain.from_iterable([boxes[index] for index in members])
    table = np.fromiter(flat, np.float64, 4 * len(members)).reshape(-1, 4)
    order = np.argsort(table[:, 0])
    (left, top, width, height), names = table[order].T, np.array(members)[order]
    right, bottom, pairs = left + width + gap, top + height + gap, list[tuple[int, int]]()
    # In order of their left edges, each box is held against the next, the next but one, and so on.
    for apart in range(1, len(order)):
        if not (is_abreast := left[apart:] <= right[:-apart]).any():
            break
        is_abreast &= (top[apart:] <= bottom[:-apart]) & (top[:-apart] <= bottom[apart:])
        rights, lefts = names[apart:][is_abreast], names[:-apart][is_abreast]
        pairs += zip(rights.tolist(), lefts.tolist(), strict=True)
        if apart > _MOST_ABREAST or len(pairs) > _SCAN_UP_TO * len(members):
            return None
    found = defaultdict(list)
    for earlier, later in sorted(map(sorted, pairs)):
        found[earlier].append(later)
    return found
