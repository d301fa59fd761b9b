"""A chart of one value that a game logged."""

import json
from collections.abc import Sequence
from typing import Any

from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import Range
from visualizer.figures.draw.charts import Chart, round_ticks
from visualizer.figures.draw.drawing import Pane, Path
from visualizer.figures.draw.style import Style
from visualizer.runs.logged.lines import is_number

_MOST_WORDS = 6


def state_chart(
    key: str, ticks: Sequence[int], values: Sequence[Any], now: int, box: Box, style: Style
) -> Pane:
    """Numbers are plotted as they are. Words, and true and false, each get a level."""
    known = [value for value in values if value is not None]
    is_numeric = all(is_number(value) and not isinstance(value, bool) for value in known)
    words = [] if is_numeric else sorted({_word(value) for value in known})
    levels = [
        (tick, value if is_numeric else words.index(_word(value)))
        for tick, value in zip(ticks, values, strict=True)
        if value is not None
    ]
    low, high = (pick((level for _, level in levels), default=0) for pick in (min, max))
    margin = (high - low) * 0.1 or 1
    across, up = Range(ticks[0], ticks[-1]), Range(low - margin, high + margin)
    chart = Chart(box, style, across, up)
    chart.heading(key[:60], [("by tick" if known else "not logged here", style.theme.muted)])
    chart.axes([tick for tick in round_ticks(across, 8) if tick % 1 == 0], [])
    if words:
        chart.axes([], range(len(words))[:_MOST_WORDS], lambda level: words[int(level)][:6])
    else:
        chart.axes([], round_ticks(up, 4))
    points: list[Vec] = []
    for tick, level in levels:
        place = chart.place(tick, level)
        points += [Vec(place.x, points[-1].y), place] if words and points else [place]
    if len(points) > 1:
        chart.marks.append(Path(points, style.theme.left, 1.8))
    chart.cursor(now)
    return chart.pane()


def _word(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
