"""A walker and its trail as shapes, and its two charts."""

import math
from collections.abc import Iterator, Mapping, Sequence

from visualizer.core.geometry import Box, Vec, direction, turn_between
from visualizer.core.limits import Range
from visualizer.core.text import number
from visualizer.figures.draw.charts import Chart, round_ticks, side_by_side
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Circle, Key, Label, Line, Marker, Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.probe import status_colour
from visualizer.terrain.motion.walker import WalkTick

_HEIGHT_PX = 34
_WHISKER_PX = 11
_USUAL_TESTS = 100
"""The axis holds still below this, so that a change of settings shows in the line."""


def walker_shapes(
    past: Sequence[WalkTick], zoom: float, style: Style, with_figure: bool
) -> Iterator[Shape]:
    theme, now = style.theme, past[-1]
    if style.shows("path") and with_figure:
        drawn = past[0].at
        for tick in past:
            if tick.normal_deg is not None and (tick.at - drawn).length * zoom >= 7:
                drawn, tip = tick.at, tick.at + direction(tick.normal_deg) * (_WHISKER_PX / zoom)
                yield Line((tick.at, tip), status_colour(tick.status, theme).faded(0.8), 1.2)
    standing = next((tick for tick in reversed(past) if tick.normal_deg is not None), None)
    if with_figure:
        up = direction(standing.normal_deg or 0) if standing else Vec(0, -1)
        yield from _figure(now.at, up, now.tick, _HEIGHT_PX / zoom, style)
    if now.lookups and (now.stopped or not with_figure):
        yield Line([at for at, _ in now.lookups], theme.warning, 1.4)
        for at, is_solid in now.lookups:
            yield Marker(at, "dot", theme.warning, 2.6, hollow=not is_solid)
        yield Key("felt for the ground", "dot", theme.warning)
    if now.stopped:
        yield Marker(now.at, "cross", theme.failure, 6)
        yield Label(now.at, "stopped", theme.failure, Vec(0, 1))


def _figure(feet: Vec, up: Vec, tick: int, height: float, style: Style) -> Iterator[Shape]:
    def at(along: float, above: float) -> Vec:
        return feet + up.perpendicular() * (along * height) + up * (above * height)

    stride, ink = 0.06 + 0.13 * abs(tick % 12 - 6) / 6, style.theme.text
    yield Line((at(-stride, 0), at(0, 0.36), at(stride, 0)), ink, 2.2, bold=True)
    yield Line((at(0, 0.36), at(0, 0.74)), ink, 2.2)
    yield Line((at(-0.2, 0.44), at(0, 0.66), at(0.2, 0.44)), ink, 2.2)
    yield Circle(at(0, 0.87), height * 0.14, style.theme.paper, 1, ink)


def walk_charts(
    walks: Mapping[str, Sequence[WalkTick]], now: int, box: Box, style: Style
) -> list[Pane]:
    """`walks` holds each method's ticks; the first is the chosen one."""
    colours = dict(zip(walks, (style.theme.left, style.theme.right), strict=False))
    ticks = Range(1, max(10, *map(len, walks.values())))
    tests = {name: [t.probe.tests for t in walk if t.probe] for name, walk in walks.items()}
    most = Range(0, max(_USUAL_TESTS, *(max(own, default=0) for own in tests.values())) * 1.05)
    left, right = side_by_side(box, 2)
    angles = _unwound([[tick.normal_deg for tick in walk] for walk in walks.values()])
    known = [angle for series in angles for angle in series if angle is not None] or [0, 180]
    pitch = 90 * math.ceil((max(known) - min(known) + 1) / 450)
    low, high = pitch * math.floor(min(known) / pitch), pitch * (math.floor(max(known) / pitch) + 1)
    normal, cost = Chart(left, style, ticks, Range(low, high)), Chart(right, style, ticks, most)

    normal.heading("Normal by tick", list(colours.items()))
    means = {name: number(sum(counts) / max(len(counts), 1), 1) for name, counts in tests.items()}
    keys = [(f"{name}: mean {means[name]}", colour) for name, colour in colours.items()]
    cost.heading("Tests", keys)
    normal.axes(round_ticks(ticks, 5), [])
    normal.axes([], range(low, high + 1, pitch), lambda degrees: f"{degrees % 360:.0f}°")
    cost.axes(round_ticks(ticks, 5), round_ticks(most, 4))
    for name, series in reversed(list(zip(walks, angles, strict=True))):
        normal.series(series, colours[name], 1.4)
        cost.series(tests[name], colours[name], 1.4)
    normal.cursor(now)
    cost.cursor(now)
    return [normal.pane(), cost.pane()]


def _unwound(walks: list[list[float | None]]) -> list[list[float | None]]:
    """Angles that run on past 0 and 360, so that a steady turn is a steady line."""
    first = next((angle for walk in walks for angle in walk if angle is not None), 0.0)
    for walk in walks:
        last = first
        for index, angle in enumerate(walk):
            if angle is not None:
                last = walk[index] = last + turn_between(last, angle)
    return walks
