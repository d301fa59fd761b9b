"""Placing the legend, and labels that cover nothing that matters."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from visualizer.core.geometry import Box, Vec, clamp, direction
from visualizer.figures.draw.drawing import Mark, Part, Path, Rects, Text
from visualizer.figures.draw.fonts import shortened, text_width
from visualizer.figures.draw.shapes import (
    Key,
    Label,
)
from visualizer.figures.draw.strokes import span_inside, symbol_marks
from visualizer.figures.draw.style import Colour, Style

_PADDING = 5
_SWATCH_PX = 12
_MOST_TRIES_ON_AN_EDGE = 16
_NEAR_GAPS = (9.0, 18.0)
_FAR_GAPS = (34.0, 56.0, 84.0, 120.0)
_TURNS = (0, 35, -35, 70, -70, 110, -110, 145, -145, 180)


def placed_in(room: Box, size: Vec, shares: Vec) -> Box:
    spare = room.size - size
    return Box(*(room.origin + Vec(spare.x * shares.x, spare.y * shares.y)).rounded(), *size)


def swatch_of(key: Key, at: Vec, paper: Colour) -> list[Mark]:
    marks = symbol_marks(key.symbol, at, 4.8, key.colour, key.hollow, paper)
    if key.second:
        beside, symbol = at + Vec(_SWATCH_PX, 0), key.second_symbol or key.symbol
        marks += symbol_marks(symbol, beside, 4.8, key.second, key.hollow, paper)
    return marks


class LabelPlacer:
    """They stay in view, and keep off each other, the bold lines and the terrain's edge."""

    def __init__(self, viewport: Box, style: Style, reserved: Sequence[Box] = ()) -> None:
        self._room = viewport.grown(-4)
        self._style, self._theme, self._size = style, style.theme, style.text_size
        self._height = round(19 * style.text_scale)
        self._taken = list(reserved)
        self._ink: list[tuple[Vec, Vec]] = []
        self.solid_share: Callable[[Box], float] = lambda _: 0
        self.parts: list[Part] = []

    def avoid_line(self, points: Sequence[Vec]) -> None:
        self._ink += itertools.pairwise(points)

    def avoid_marker(self, at: Vec, size: float) -> None:
        self._ink += [(at - arm, at + arm) for arm in (Vec(size, 0), Vec(0, size))]

    def legend(self, keys: Sequence[Key], shares: Vec) -> list[Mark]:
        """Rows of keys, with any that the author has left without words taken out."""
        rows: list[list[tuple[Key, float]]] = [[]]
        used = widest = 0.0
        size = self._size - 1
        worded = self._style.worded
        for key in (key for key in keys if worded(key.text).strip()):
            width = text_width(worded(key.text), size) + 28 + (_SWATCH_PX if key.second else 0)
            if used + width > self._room.width - 8 and rows[-1]:
                rows.append([])
                used = 0
            rows[-1].append((key, used))
            used += width
            widest = max(widest, used)
        height = len(rows) * self._height + 4
        plate = placed_in(self._room.grown(-2), Vec(widest + 2, height), shares)
        self.parts.append(Part("legend", plate))
        theme, marks = self._theme, self._plate(plate) if widest else []
        for index, row in enumerate(rows):
            top = plate.top + 2 + index * self._height
            for key, offset in row:
                at = Vec(plate.left + offset + 12, top + self._height / 2)
                marks += swatch_of(key, at, theme.paper)
                left = at.x + 10 + (_SWATCH_PX if key.second else 0)
                box = Box(left, top, text_width(worded(key.text), size), self._height)
                marks.append(Text(box, worded(key.text), theme.muted, size))
                self.parts.append(Part("words", box, key.text))
        return marks

    def _plate(self, box: Box) -> list[Mark]:
        """On the terrain it has a rim, or it would pass for a hole."""
        self._taken.append(box)
        if not self.solid_share(box):
            return [Rects([box], self._theme.paper.faded(0.88), 4)]
        return [Rects([box.grown(1)], self._theme.muted, 5), Rects([box], self._theme.control, 4)]

    def place(self, label: Label, anchor: Vec) -> list[Mark]:
        words = label.text if label.is_authors else self._style.worded(label.text)
        if not (self._room.grown(6).contains(anchor) and words.strip()):
            return []
        room = self._room.width - 2 * _PADDING
        most = room if label.is_authors or words != label.text else min(room, 26 * self._size)
        text = shortened(words, self._size, most, bold=True)
        width = text_width(text, self._size, bold=True)
        size = Vec(width + 2 * _PADDING, self._height)
        candidates = list(self._candidates(label, anchor, size))
        # At the picture's edge, some are pushed back over the very point that they name.
        beside = [box for box in candidates if not (any(label.away) and box.contains(anchor))]
        box = self._best(beside or candidates, label)
        if box is None and label.is_authors:
            box = (beside or candidates)[0]
        if box is None:
            return []
        self.parts.append(Part("mark" if label.is_authors else "words", box, label.text))
        inside = Box(box.left + _PADDING, box.top, width, self._height)
        marks = [*self._plate(box), Text(inside, text, label.colour, self._size, bold=True)]
        if (box.nearest(anchor) - anchor).length > _NEAR_GAPS[-1] + 6:
            marks.insert(0, Path((anchor, box.nearest(anchor)), label.colour.faded(0.7)))
        return marks

    def _best(self, candidates: Sequence[Box], label: Label) -> Box | None:
        """The first that covers nothing; failing that, only the terrain's edge, or only a line."""
        over_edge, over_ink = list[Box](), None
        reach = Box.covering(candidates).grown(2)
        ink = [line for line in self._ink if span_inside(*line, reach)]
        for box in candidates:
            if any(box.grown(1).touches(taken) for taken in self._taken):
                continue
            if any(span_inside(start, end, box.grown(2)) for start, end in ink):
                over_ink = over_ink or box
            elif self.solid_share(box.grown(3)) in (0, 1):
                return box
            elif len(over_edge := [*over_edge, box]) == _MOST_TRIES_ON_AN_EDGE:
                break
        return next(iter(over_edge), None if label.optional else over_ink)

    def _candidates(self, label: Label, anchor: Vec, size: Vec) -> Iterator[Box]:
        room, preferred = self._room, label.away.degrees
        if not any(label.away):
            yield Box(*(anchor - size * 0.5).rounded(), *size)
        for gap in _NEAR_GAPS if label.optional else _NEAR_GAPS + _FAR_GAPS:
            for turn in _TURNS:
                out = direction(preferred + turn)
                # From the plate's centre to its edge, in this direction.
                sides = zip(size, out, strict=True)
                reach = min(side / 2 / abs(part) for side, part in sides if part)
                corner = anchor + out * (gap + reach) - size * 0.5
                left = clamp(round(corner.x), room.left, room.right - size.x)
                yield Box(left, clamp(round(corner.y), room.top, room.bottom - size.y), *size)
