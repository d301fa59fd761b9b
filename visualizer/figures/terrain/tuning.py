"""Methods and settings compared: a fan of arrows at one point, and the two charts of a tuning."""

import math
from collections.abc import Iterator

from visualizer.core.geometry import Box, Vec, clamp, direction
from visualizer.core.limits import Range
from visualizer.core.text import number
from visualizer.figures.draw.charts import Chart, side_by_side
from visualizer.figures.draw.drawing import Disc, Pane, Path, Rects
from visualizer.figures.draw.shapes import Circle, Key, Label, Line, Marker, Shape, Symbol
from visualizer.figures.draw.strokes import symbol_marks
from visualizer.figures.draw.style import Colour, Style, Theme
from visualizer.terrain.audit.comparing import Comparison
from visualizer.terrain.audit.scores import Score
from visualizer.terrain.audit.tuning import STEPS, Tuning
from visualizer.terrain.normals.methods import BUILT_IN, METHODS
from visualizer.terrain.normals.probing import SearchSettings

_SYMBOLS: tuple[Symbol, ...] = ("dot", "triangle", "diamond", "square")
_FOOT_PX = 20
_BOTH_FROM_PX = 560


def method_look(method: str, theme: Theme) -> tuple[Colour, Symbol]:
    first = theme.left, theme.right, theme.previous, theme.incoming
    colours = *first, theme.reflected, theme.muted, theme.normal, theme.failure
    index = list(METHODS).index(method)
    return colours[index % len(colours)], _SYMBOLS[index % len(_SYMBOLS)]


def comparison_shapes(
    comparison: Comparison, point: Vec, radius: float, style: Style
) -> Iterator[Shape]:
    """The arrows differ in length, so that those which agree can still be told apart."""
    theme, angle = style.theme, style.convention.angle_text
    yield Circle(point, radius, theme.text.faded(0.4), 1)
    if comparison.reference_deg is not None:
        way = direction(comparison.reference_deg)
        end = point + way * (1.8 * radius)
        yield Line((point - way * radius, end), theme.text.faded(0.6), 1, dash=4)
        yield Label(end, f"reference {angle(comparison.reference_deg)}", theme.text, way)
    for index, (name, probe) in enumerate(comparison.probes.items()):
        if probe.normal and probe.normal_deg is not None:
            colour, symbol = method_look(name, theme)
            tip = point + probe.normal * (radius * (1.65 - 0.18 * index))
            yield Line((point, tip), colour, 1.6, bold=True)
            yield Marker(tip, symbol, colour, 4.5)
            aside = probe.normal.perpendicular() * (-1) ** index
            yield Label(tip, f"{name} {angle(probe.normal_deg)}", colour, aside)
        else:
            yield Key(f"{name}: no surface", "cross", method_look(name, theme)[0])
    yield Marker(point, "dot", theme.text, 4)


class TuneCharts:
    """A tuning as two charts: a heat map of radius by step, and score against tests."""

    def __init__(self, tuning: Tuning, current: SearchSettings, box: Box, style: Style) -> None:
        self._tuning, self._current, self._style = tuning, current, style
        self._targets: list[tuple[Vec, Score]] = []
        if box.width < _BOTH_FROM_PX:
            self.panes = [self._heat_map(box)]
            return
        left, right = side_by_side(box._replace(height=box.height - _FOOT_PX), 2)
        foot = Box(box.left, left.bottom, box.width, _FOOT_PX)
        self.panes = [self._heat_map(left), self._scatter(right), self._footnote(foot)]

    def trial_near(self, at: Vec) -> Score | None:
        place, trial = min(self._targets, key=lambda target: (target[0] - at).length)
        return trial if (place - at).length < 24 else None

    def _head(self, chart: Chart, title: str, hint: str) -> None:
        chart.heading(title, [(hint, self._style.theme.muted)])

    def _footnote(self, box: Box) -> Pane:
        """Without it, a score would be taken for the audit's mean deviation."""
        chart = Chart(box, self._style, Range(0, 1), Range(0, 1))
        contact = self._tuning.contact
        words = f"Both charts use a sample of points {contact}. A score is their mean deviation."
        chart.write(words, box.origin + Vec(12, 8), self._style.theme.muted)
        return chart.pane()

    def _heat_map(self, box: Box) -> Pane:
        theme, current = self._style.theme, self._current
        method = current.method if "step" in METHODS[current.method].uses else "linear"
        trials = [trial for trial in self._tuning.trials if trial.settings.method == method]
        radii = sorted({trial.settings.radius for trial in trials})
        chart = Chart(box, self._style, Range(0, len(radii)), Range(0, len(STEPS)))
        self._head(chart, f"Score of {method}", "radius across, angle between tests up")
        least = max(min(trial.score_deg for trial in trials), 0.05)
        for trial in trials:
            column, row = radii.index(trial.settings.radius), STEPS.index(int(trial.settings.step))
            corners = chart.place(column, row), chart.place(column + 1, row + 1)
            cell = Box.enclosing(corners).grown(-1)
            badness = clamp(math.log(max(trial.score_deg / least, 1), 4), 0, 1)
            colour = theme.left.mixed(theme.right, badness).faded(0.55 - 0.3 * badness)
            chart.marks.append(Rects([cell], colour, 3))
            if trial.settings == current:
                chart.marks.append(Path(cell.corners, theme.text, 1.5, closed=True))
            off = trial.score_deg
            chart.write(f"{off:.{1 if off < 10 else 0}f}°", cell.centre, theme.text, 0.5)
            self._targets.append((cell.centre, trial))
        for column, radius in enumerate(radii):
            below = chart.place(column + 0.5, 0) + Vec(0, 11)
            chart.write(f"{number(radius)} px", below, theme.muted, 0.5)
        for row, step in enumerate(STEPS):
            chart.write(f"{step}°", chart.place(0, row + 0.5) - Vec(6, 0), theme.muted, 1)
        return chart.pane()

    def _scatter(self, box: Box) -> Pane:
        theme, tuning, trials = self._style.theme, self._tuning, self._tuning.trials
        logs = [(math.log10(t.mean_tests), math.log10(max(t.score_deg, 0.1))) for t in trials]
        across, up = (Range(min(own) - 0.08, max(own) + 0.08) for own in zip(*logs, strict=True))
        chart = Chart(box, self._style, across, up)
        chart.area = chart.area._replace(width=max(chart.area.width - 58, 1))
        self._head(chart, "Score by pixel tests per probe", "ring: recommended")
        marks = [math.log10(digit * 10.0**power) for power in range(-1, 4) for digit in (1, 3)]
        xs, ys = ([m for m in marks if span.low <= m <= span.high] for span in (across, up))
        chart.axes(xs, ys, spell=lambda power: number(10**power))
        if tuning.max_tests and across.low < math.log10(tuning.max_tests) < across.high:
            chart.cursor(math.log10(tuning.max_tests))
        for trial, spot in zip(tuning.trials, logs, strict=True):
            (colour, symbol), at = method_look(trial.settings.method, theme), chart.place(*spot)
            chart.marks += symbol_marks(symbol, at, 3, colour, False, theme.panel)
            self._targets.append((at, trial))
        if best := tuning.best:
            chart.marks.append(Disc(chart.place(*logs[trials.index(best)]), 8, theme.text, 1.6))
        for row, method in enumerate(BUILT_IN):
            colour, symbol = method_look(method, theme)
            at = Vec(box.right - 62, chart.area.top + 6 + 13 * row)
            chart.marks += symbol_marks(symbol, at, 3, colour, False, theme.panel)
            chart.write(method, at + Vec(8, 0), colour)
        return chart.pane()
