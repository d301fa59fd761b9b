"""Passing the plainest ticks of a log in bare numbers, as most ticks are plain.

It passes only what the referee would, and leaves every other case to it.
"""

from collections.abc import Mapping

from visualizer.core.geometry import Box, Vec
from visualizer.platformer.traces.lines import Four, Lines
from visualizer.platformer.traces.roles import BoxRecord
from visualizer.platformer.traces.scenery import Scenery
from visualizer.referee.judge import after_a_plain_move
from visualizer.referee.move import Watch

_HAIR = 0.01
_REACH_PX = 24
_Edges = tuple[float, float, float, float]
_new = tuple.__new__
"""A named tuple's own constructor is twice as slow."""


class Shortcut:
    def __init__(self, scenery: Scenery, records: Mapping[str, BoxRecord]) -> None:
        self.scenery, self._records = scenery, records
        self._surroundings: dict[str, tuple[_Edges, list[_Edges] | None]] = {}
        """For each body: an area, and its solids if they are all plain blocks."""

    def passes(
        self,
        lines: Lines,
        before: Mapping[str, Box],
        watches: Mapping[str, Watch],
        scale: float | None,
    ) -> tuple[dict[str, Box], dict[str, Watch]] | None:
        """`scale` turns a velocity into a wish, and is None until those can be trusted."""
        if (logged := _ends_and_wishes(lines, scale)) is None:
            return None
        (ends, wishes), boxes, after = logged, {}, {}
        for name, four in ends.items():
            watch, wish = watches.get(name), wishes.get(name)
            if watch is None or watch.inside_ticks or watch.is_squeezed or watch.is_sinking:
                return None
            record, start, end = self._records[name], before[name], _new(Box, four)
            is_known = record.role == "body" and record.is_alive
            is_settled = is_known and (record.has_wished or wish is None)
            if not (is_settled and self._is_plain(name, start, end, wish)):
                return None
            if (later := after_a_plain_move(start, end, wish, watch)) is None:
                return None
            record.last_tick, boxes[name], after[name] = lines[0].tick, end, later
        return boxes, after

    def _is_plain(self, name: str, start: Box, end: Box, wish: Vec | None) -> bool:
        x, y, width, height = end
        across, down = x - start[0], y - start[1]
        half = (width if width < height else height) / 2 - _HAIR
        if not (-half < across < half and -half < down < half) or start[2:] != end[2:]:
            return False
        right, bottom = x + width, y + height
        area, blocks = self._surroundings.get(name) or self._look_round(name, end)
        if not (area[0] < x and area[1] < y and right < area[2] and bottom < area[3]):
            area, blocks = self._look_round(name, end)
        if blocks is None:
            return False
        lost_x, lost_y = (wish[0] - across, wish[1] - down) if wish else (0, 0)
        is_x_told, is_y_told = -_HAIR < lost_x < _HAIR, -_HAIR < lost_y < _HAIR
        for left, top, end_x, end_y in blocks:
            is_abreast = top + _HAIR < bottom and y + _HAIR < end_y
            if left + _HAIR < right and x + _HAIR < end_x:
                if is_abreast:
                    return False
                is_y_told |= -_HAIR < (bottom - top if lost_y > 0 else y - end_y) < _HAIR
            elif is_abreast:
                is_x_told |= -_HAIR < (right - left if lost_x > 0 else x - end_x) < _HAIR
        # A part of a pixel that is lost on the move may be rounding, which the referee counts.
        is_rounded = (_HAIR < abs(lost_x) < 1) or (down and _HAIR < abs(lost_y) < 1)
        return is_x_told and is_y_told and not is_rounded

    def _look_round(self, name: str, box: Box) -> tuple[_Edges, list[_Edges] | None]:
        area = box.grown(_REACH_PX)
        near = self.scenery.solids.near(area.grown(max(box.size)))
        blocks = [(*solid.box.origin, *solid.box.end) for solid in near]
        is_plain = not any(solid.feature for solid in near) and not any(self.scenery.inset)
        known = self._surroundings[name] = (*area.origin, *area.end), blocks if is_plain else None
        return known


def _ends_and_wishes(
    lines: Lines, scale: float | None
) -> tuple[dict[str, Four], dict[str, Vec]] | None:
    """None unless each velocity plainly belongs to the one box of its line."""
    ends: dict[str, Four] = {}
    wishes: dict[str, Vec] = {}
    for line in lines:
        if line.lost:
            return None
        ends |= line.boxes
        if line.vectors:
            if scale is None or len(line.boxes) != 1 or list(line.vectors) != ["velocity"]:
                return None
            (x, y, across, down), ((name, box),) = line.vectors["velocity"], line.boxes.items()
            if name in wishes or not (0 <= x - box[0] <= box[2] and 0 <= y - box[1] <= box[3]):
                return None
            wishes[name] = _new(Vec, (across * scale, down * scale))
    return ends, wishes
