"""Placing labels so that they cover neither each other nor the bold lines, and stay in view."""

import itertools
import math
from collections.abc import Iterator, Sequence

from visualizer.core.geometry import Box, Vec, clamp, direction
from visualizer.figures.draw.drawing import Mark, Path, Rects, Text
from visualizer.figures.draw.fonts import shortened, text_width
from visualizer.figures.draw.shapes import Key, Label
from visualizer.figures.draw.strokes import span_inside, symbol_marks
from visualizer.figures.draw.style import Style

_PADDING = 5
_SWATCH_PX = 12
_NEAR_GAPS = (9.0, 18.0)
_FAR_GAPS = (34.0, 56.0, 84.0, 120.0)
_TURNS = (0, 35, -35, 70, -70, 110, -110, 145, -145, 180)


class LabelPlacer:
    def __init__(self, viewport: Box, style: Style, reserved: Sequence[Box] = ()) -> None:
        self._room = viewport.grown(-4)
        self._theme, self._size = style.theme, style.text_size
        self._height = round(19 * style.text_scale)
        self._taken = list(reserved)
        self._ink: list[tuple[Vec, Vec]] = []

    def avoid_line(self, points: Sequence[Vec]) -> None:
        self._ink += itertools.pairwise(points)

    def avoid_marker(self, at: Vec, size: float) -> None:
        self._ink += [
            (at - Vec(size, 0), at + Vec(size, 0)),
            (at - Vec(0, size), at + Vec(0, size)),
        ]

    def legend(self, keys: Sequence[Key]) -> list[Mark]:
        """Rows of keys in the bottom left corner."""
        rows: list[list[tuple[Key, float]]] = [[]]
        used = widest = 0.0
        size = self._size - 1
        for key in keys:
            width = text_width(key.text, size) + 28 + (_SWATCH_PX if key.second else 0)
            if used + width > self._room.width - 8 and rows[-1]:
                rows.append([])
                used = 0
            rows[-1].append((key, used))
            used += width
            widest = max(widest, used)
        height = len(rows) * self._height + 4
        plate = Box(self._room.left + 2, self._room.bottom - height - 2, widest + 2, height)
        self._taken.append(plate)
        theme = self._theme
        marks: list[Mark] = [Rects([plate], theme.paper.faded(0.9), 4)]
        for index, row in enumerate(rows):
            top = plate.top + 2 + index * self._height
            for key, offset in row:
                at = Vec(plate.left + offset + 12, top + self._height / 2)
                marks += symbol_marks(key.symbol, at, 4.8, key.colour, key.hollow, theme.paper)
                if key.second:
                    at += Vec(_SWATCH_PX, 0)
                    marks += symbol_marks(key.symbol, at, 4.8, key.second, key.hollow, theme.paper)
                box = Box(at.x + 10, top, text_width(key.text, size), self._height)
                marks.append(Text(box, key.text, theme.muted, size))
        return marks

    def place(self, label: Label, anchor: Vec) -> list[Mark]:
        if not self._room.grown(6).contains(anchor):
            return []
        room = self._room.width - 2 * _PADDING
        most = room if label.is_authors else min(room, 26 * self._size)
        text = shortened(label.text, self._size, most, bold=True)
        width = text_width(text, self._size, bold=True)
        box = self._best(
            self._candidates(label, anchor, Vec(width + 2 * _PADDING, self._height)), label
        )
        if box is None and label.is_authors:
            box = next(self._candidates(label, anchor, Vec(width + 2 * _PADDING, self._height)))
        if box is None:
            return []
        self._taken.append(box)
        marks: list[Mark] = [
            Rects([box], self._theme.paper.faded(0.86), 4),
            Text(
                Box(box.left + _PADDING, box.top, width, self._height),
                text,
                label.colour,
                self._size,
                True,
            ),
        ]
        if (box.nearest(anchor) - anchor).length > _NEAR_GAPS[-1] + 6:
            marks.insert(0, Path((anchor, box.nearest(anchor)), label.colour.faded(0.7)))
        return marks

    def _best(self, candidates: Iterator[Box], label: Label) -> Box | None:
        """The first that covers nothing; failing that, the first that covers only a line."""
        over_ink = None
        for box in candidates:
            if any(box.grown(1).touches(taken) for taken in self._taken):
                continue
            if not any(span_inside(start, end, box.grown(2)) for start, end in self._ink):
                return box
            over_ink = over_ink or box
        return None if label.optional else over_ink

    def _candidates(self, label: Label, anchor: Vec, size: Vec) -> Iterator[Box]:
        room, preferred = self._room, label.away.degrees
        for gap in _NEAR_GAPS if label.optional else _NEAR_GAPS + _FAR_GAPS:
            for turn in _TURNS:
                out = direction(preferred + turn)
                # From the plate's centre to its edge, in this direction.
                reach = min(
                    half / 2 / abs(part) if part else math.inf
                    for half, part in zip(size, out, strict=True)
                )
                corner = anchor + out * (gap + reach) - size * 0.5
                left = clamp(round(corner.x), room.left, room.right - size.x)
                yield Box(left, clamp(round(corner.y), room.top, room.bottom - size.y), *size)
