"""The keys of a find, as bars along its frames."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from visualizer.core.geometry import Box, Vec, clamp
from visualizer.figures.draw.drawing import Mark, Pane, Path, Rects, Text
from visualizer.figures.draw.fonts import shortened, text_width
from visualizer.figures.draw.style import Colour, Style
from visualizer.hunts.game.recording import GameFind
from visualizer.hunts.game.run import GameRun

_ROW_PX, _AXIS_PX, _TOP_PX, _NAMES_PX, _MARGIN_PX = 17, 20, 8, 76, 12
_MOST_ROWS, _TEXT_SIZE = 7, 12
_LEAD_UP_SHARE = 0.3
"""Of the width, for all the frames before those that are shown."""


@dataclass(frozen=True, eq=False)
class KeyStrip:
    find: GameFind
    first: int
    last: int

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        """The ticks in which each key is down, and anything else that is done to the game."""
        rows: dict[str, list[int]] = {}
        for tick, held in enumerate(self.find.case.route[: self.last], 1):
            others = {
                "click": held.mouse and held.mouse[2],
                "long frame": held.is_long,
                "put in place": held.edits,
            }
            for name in (*held.keys, *(name for name, is_so in others.items() if is_so)):
                rows.setdefault(name, []).append(tick)
        latest = sorted(rows, key=lambda name: rows[name][-1])[-_MOST_ROWS:]
        return {name: rows[name] for name in rows if name in latest} or {"no key": []}

    @property
    def height(self) -> int:
        return _TOP_PX + _ROW_PX * len(self._rows) + _AXIS_PX

    def tick_at(self, box: Box, x: float) -> int:
        ticks = range(self.first, self.last + 1)
        return min(ticks, key=lambda tick: abs(self._x_of(box, tick + 0.5) - x))

    def pane(self, box: Box, now: int, style: Style) -> Pane:
        theme, top, bottom = style.theme, box.top + _TOP_PX, box.bottom - _AXIS_PX

        def span(first: int, last: int, y: float, height: float) -> Box:
            left = self._x_of(box, first)
            return Box(left, y, max(self._x_of(box, last + 1) - left, 2), height)

        def words(text: str, x: float, y: float, colour: Colour, align: float) -> Text:
            width = text_width(text, _TEXT_SIZE)
            left = clamp(x - width * align, box.left + 4, box.right - width - 4)
            return Text(Box(left, y, width, _ROW_PX), text, colour, _TEXT_SIZE)

        fault = span(self.find.tick, self.find.tick, top - 3, bottom - top + 6)
        marks: list[Mark] = [Rects([span(self.first, self.last, top, bottom - top)], theme.control)]
        marks.append(Rects([span(1, self.last, bottom, 1)], theme.border))
        texts = [words(self.find.fault.kind, fault.centre.x, bottom + 2, theme.failure, 0.5)]
        for row, (name, ticks) in enumerate(self._rows.items()):
            y, shown = top + row * _ROW_PX, shortened(name, _TEXT_SIZE, _NAMES_PX - 8)
            bars = [span(*run, y + 3, _ROW_PX - 6) for run in _runs(ticks)]
            marks.append(Rects(bars, theme.accent, 2))
            ink = theme.text if now in ticks else theme.muted
            texts.append(words(shown, box.left + _NAMES_PX - 6, y, ink, 1))
        for tick in dict.fromkeys((1, self.first)):
            text = words(f"frame {tick}", self._x_of(box, tick), bottom + 2, theme.muted, 0)
            texts += [] if any(text.box.touches(each.box) for each in texts) else [text]
        x = self._x_of(box, now + 0.5)
        cursor = Path((Vec(x, top - 4), Vec(x, bottom + 3)), theme.text, 1.5)
        marks += [Rects([fault], theme.failure.faded(0.6)), cursor, *texts]
        return Pane(box, None if style.transparent else theme.panel, marks)

    def _x_of(self, box: Box, tick: float) -> float:
        """The lead-up may be far longer than what is shown, and is then squeezed."""
        left, width = box.left + _NAMES_PX, box.width - _NAMES_PX - _MARGIN_PX
        lead = width * min((self.first - 1) / self.last, _LEAD_UP_SHARE)
        if tick < self.first:
            return left + lead * (tick - 1) / (self.first - 1)
        return left + lead + (width - lead) * (tick - self.first) / (self.last + 1 - self.first)


@lru_cache(1)
def strip_of(run: GameRun) -> KeyStrip | None:
    return KeyStrip(run.find, max(run.ticks[0], 1), max(run.length, 1)) if run.find else None


def _runs(ticks: list[int]) -> Iterator[tuple[int, int]]:
    for _, run in itertools.groupby(enumerate(ticks), key=lambda each: each[1] - each[0]):
        own = [tick for _, tick in run]
        yield own[0], own[-1]
