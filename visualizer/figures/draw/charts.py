"""Small charts, drawn with the same marks as everything else so that figures can hold them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import Range
from visualizer.core.text import number
from visualizer.figures.draw.drawing import Mark, Pane, Path, Rects, Text
from visualizer.figures.draw.fonts import text_width
from visualizer.figures.draw.shapes import Key
from visualizer.figures.draw.style import Colour, Style

_SIZE = 11.5


def chart_area(box: Box) -> Box:
    """Inside the title and the axes' numbers."""
    return Box(box.left + 42, box.top + 28, max(box.width - 56, 1), max(box.height - 50, 1))


def side_by_side(box: Box, count: int) -> list[Box]:
    edges = [round(box.left + box.width * index / count) for index in range(count + 1)]
    return [Box(edges[i], box.top, edges[i + 1] - edges[i], box.height) for i in range(count)]


def round_ticks(span: Range, most: int) -> list[float]:
    rough = (span.high - span.low) / max(most, 1) or 1
    power = 10 ** math.floor(math.log10(rough))
    pitch = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first, last = math.ceil(span.low / pitch), math.floor(span.high / pitch)
    return [pitch * n for n in range(first, last + 1)]


@dataclass
class Chart:
    box: Box
    style: Style
    across: Range
    up: Range
    marks: list[Mark] = field(default_factory=list)
    keys: list[Key] = field(default_factory=list)
    """Those that its heading has no room for."""

    def __post_init__(self) -> None:
        self.area = chart_area(self.box)

    def place(self, x: float, y: float) -> Vec:
        area, across, up = self.area, self.across, self.up
        return Vec(
            area.left + area.width * (x - across.low) / (across.high - across.low or 1),
            area.bottom - area.height * (y - up.low) / (up.high - up.low or 1),
        )

    def write(
        self, words: str, at: Vec, colour: Colour, align: float = 0, bold: bool = False
    ) -> float:
        """`align` is 0 for left, 0.5 for centred and 1 for right. Returns the width."""
        width = text_width(words, _SIZE, bold)
        place = Box(at.x - width * align, at.y - 8, width, 16)
        self.marks.append(Text(place, words, colour, _SIZE, bold))
        return width

    def heading(self, title: str, keys: Sequence[tuple[str, Colour]] = ()) -> None:
        at = self.box.origin + Vec(12, 14)
        at += Vec(self.write(title, at, self.style.theme.text, bold=True) + 12, 0)
        for words, colour in keys:
            if at.x + text_width(words, _SIZE) < self.box.right:
                at += Vec(self.write(words, at, colour) + 10, 0)
            elif colour != self.style.theme.muted:  # That is only a hint.
                self.keys.append(Key(f"{title}, {words}", "line", colour))

    def axes(
        self, xs: Sequence[float], ys: Sequence[float], spell: Callable[[float], str] = number
    ) -> None:
        theme, area = self.style.theme, self.area
        for y in ys:
            level = round(self.place(0, y).y)
            line = Box(area.left, level, area.width, 1)
            self.marks.append(Rects([line], theme.border.faded(0.7)))
            self.write(spell(y), Vec(area.left - 6, level), theme.muted, align=1)
        for x in xs:
            self.write(spell(x), Vec(self.place(x, 0).x, area.bottom + 11), theme.muted, align=0.5)

    def series(self, values: Sequence[float | None], colour: Colour, width: float) -> None:
        """One value for each x from 1. A gap breaks the line."""
        stride = max(1, int(len(values) / self.area.width))
        runs: list[list[Vec]] = [[]]
        for start in range(0, len(values), stride):
            # Where several share a screen pixel, the highest stands for them, so no peak is lost.
            value = max((v for v in values[start : start + stride] if v is not None), default=None)
            if value is None:
                runs.append([])
            else:
                runs[-1].append(self.place(start + 1, value))
        self.marks += [Path(run, colour, width) for run in runs if len(run) > 1]

    def cursor(self, x: float) -> None:
        line = Box(round(self.place(x, 0).x), self.area.top, 1, self.area.height)
        self.marks.append(Rects([line], self.style.theme.text))

    def pane(self) -> Pane:
        background = None if self.style.transparent else self.style.theme.panel
        return Pane(self.box, background, self.marks, keys=self.keys)
