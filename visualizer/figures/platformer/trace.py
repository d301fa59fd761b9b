"""One tick of a trace, part of the way through its lines, as shapes and words."""

import json
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import Range
from visualizer.core.text import Listing, pair
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import StepText
from visualizer.figures.draw.charts import Chart, round_ticks
from visualizer.figures.draw.drawing import Pane, Path
from visualizer.figures.draw.shapes import Area, Blocks, Key, Label, Marker, Shape, arrow, outline
from visualizer.figures.draw.style import Colour, Style, Theme
from visualizer.figures.platformer.ground import art_shapes, ground_shapes
from visualizer.figures.platformer.tick_words import source_listing
from visualizer.figures.platformer.view import Ghost, TickView, fault_shapes, ghost_shapes
from visualizer.platformer.traces.lines import (
    Four,
    Lines,
    LoggedTick,
    LogLine,
    displacement,
    is_number,
    upright,
)
from visualizer.platformer.traces.run import LoggedRun
from visualizer.platformer.traces.scenery import Scenery
from visualizer.usercode.protocol import SourceLine

# A velocity is a few pixels, which would be lost under its box.
_SHORTEST_ARROW_PX = 26
_MOST_LABELS = 12
_MOST_OUTLINES = 400
_MOST_WORDS = 6


class LoggedItems(NamedTuple):
    """All that a tick has logged so far. A later line replaces what has the same name."""

    boxes: dict[str, Box]
    points: dict[str, Vec]
    vectors: dict[str, Four]

    @staticmethod
    def of(lines: Lines) -> "LoggedItems":
        return LoggedItems(
            {name: upright(box) for line in lines for name, box in line.boxes.items()},
            {name: Vec(*point) for line in lines for name, point in line.points.items()},
            {name: vector for line in lines for name, vector in line.vectors.items()},
        )


class TraceView(TickView[LoggedRun, LoggedTick]):
    @cached_property
    def logged(self) -> LoggedItems:
        return LoggedItems.of(self.tick.steps[: self.index + 1])

    def shapes(
        self, camera: Camera, style: Style, ghost: Ghost | None, interactive: bool
    ) -> list[Shape]:
        lines, boxes, theme = self.tick.steps, self.logged.boxes, style.theme
        shapes = list(trace_shapes(self.run, lines, self.index, self.progress, camera, style))
        shapes += ghost_shapes(ghost, camera, theme) if ghost else ()
        for fault in self.tick.faults():
            if (fault.cause.step or 0) <= self.index and (box := boxes.get(fault.body)):
                shapes += fault_shapes(fault, box, theme)
        if interactive and (box := boxes.get(self.body or "")):
            shapes.append(outline(box.grown(4 / camera.zoom), theme.accent, 1.5))
        return shapes

    def tell(self, index: int) -> StepText:
        when = f"{self.tick.unit.title()} {self.tick.tick}"
        told, faults = _tell_line(self.tick.steps, index, when), self.tick.faults_at(index)
        if worst := max(faults, key=lambda fault: (fault.is_serious, fault.size), default=None):
            return StepText(told.line, told.brief, f"{when}: {worst.explanation}")
        return told

    @property
    def source(self) -> SourceLine | None:
        return self._source_at(self.index)

    def _source_at(self, index: int) -> SourceLine | None:
        line = self.tick.steps[index]
        if line.source is None or not (text := self.run.source_lines(line.source[0])):
            return None
        own = (name for name in line.state if name.lower() != "source")
        variables = tuple((name, str(line.state[name])) for name in own)
        return SourceLine(line.source[0], text, line.source[1], line.phase, variables)

    def listing(self) -> Listing:
        return source_listing(self.source) if self.source else Listing(())

    def subject(self, ghost: Ghost | None) -> Box | None:
        name = self.body or ""
        places = [Box(*line.boxes[name]) for line in self.tick.steps if name in line.boxes]
        places += filter(None, [ghost and ghost.boxes.get(name)])
        return Box.covering(places) if places else None

    def focus(self) -> Box | None:
        extent = self.subject(None)
        return Box.around(extent.centre, max(extent.size) * 1.1 + 6) if extent else None

    @property
    def is_detail(self) -> bool:
        return self.index < len(self.tick.steps) - 1

    def values(self) -> dict[str, str | float | None]:
        line, box = self.tick.steps[self.index], self.logged.boxes.get(self.body or "")
        return {"phase": line.phase, "note": line.note, "x": box and box.left, "y": box and box.top}

    def what_is_at(self, point: Vec) -> str:
        boxes = {**self.run.scenery_at(self.tick.tick).outlines, **self.logged.boxes}
        found = (name for name, box in boxes.items() if box.contains(point))
        return min(found, key=lambda name: boxes[name].width * boxes[name].height, default="")


def _tell_line(lines: Lines, index: int, when: str) -> StepText:
    line, moves = lines[index], []
    for name, box in list(line.boxes.items())[:2]:
        earlier = (lines[i].boxes[name] for i in reversed(range(index)) if name in lines[i].boxes)
        was, now = upright(next(earlier, box)), upright(box)
        by = displacement(was, now)
        moves.append(f"{name} {f'moves {pair(by)} to' if any(by) else 'is at'} {pair(box[:2])}")
        if was.size != now.size:
            moves[-1] += f", resized from {pair(was.size)} to {pair(now.size)}"
    phase = "{}:{}".format(*line.source) if line.source else line.phase or f"line {index + 1}"
    facts = [line.note.rstrip(".")] if line.note else []
    sentence = "; ".join([*facts, *moves]) or "nothing is logged"
    return StepText(
        f"line {line.source[1]}" if line.source else line.phase.lower(),
        f"{phase}: {line.note}" if line.note else phase,
        f"{when}, {phase}: {sentence}.",
    )


def trace_shapes(
    trace: LoggedRun, lines: Lines, index: int, progress: float, camera: Camera, style: Style
) -> Iterator[Shape]:
    line, now = lines[index], LoggedItems.of(lines[: index + 1])
    yield from _scenery_shapes(trace, line, camera, style)
    before = LoggedItems.of(lines[:index]).boxes
    boxes = {name: box for name, box in now.boxes.items() if camera.visible.touches(box)}
    for name, box in boxes.items():
        is_new, was = name in line.boxes, before.get(name, box)
        colour = style.theme.failure if line.alert and is_new else _colour_of(name, style.theme)
        if has_moved := displacement(was, box).length * camera.zoom > 1.5:
            box = box.moved((was.origin - box.origin) * (1 - progress))
        yield from _start_shapes(was, box, has_moved, style.theme) if style.shows("start") else ()
        yield Area(box.corners, colour.faded(0.22 if is_new else 0.08))
        yield outline(box, colour, 2 if is_new else 1.2)
        if style.shows("names") and len(boxes) <= _MOST_LABELS:
            yield Label(Vec(box.centre.x, box.top), name, colour, optional=True)
    yield from _point_and_vector_shapes(now, camera, style)


def _start_shapes(was: Box, box: Box, has_moved: bool, theme: Theme) -> Iterator[Shape]:
    if has_moved or was.size != box.size:
        yield outline(was, theme.muted, 1.2, dash=2.5)
    if has_moved:
        yield arrow(was.centre, box.centre, theme.text, 2)
        yield Key("where it was", "dashed box", theme.muted)


def _scenery_shapes(
    trace: LoggedRun, line: LogLine, camera: Camera, style: Style
) -> Iterator[Shape]:
    theme, art, fixed = style.theme, trace.art_at(line.tick), trace.scenery_at(line.tick)
    yield from art_shapes(art, style)
    yield from _terrain_shapes(fixed, camera, style)
    scenery = {name: box for name, box in fixed.boxes.items() if camera.visible.touches(box)}
    walls = [box for name, box in scenery.items() if fixed.role_of(name) == "solid"]
    yield Blocks(walls, theme.solid.faded(0.35 if art else 1))
    for box in (box for name, box in scenery.items() if fixed.role_of(name) == "one-way"):
        yield Area(box.corners, theme.solid.faded(0.35))
        yield Blocks([box._replace(height=min(box.height, 2.5 / camera.zoom))], theme.muted)
    if len(scenery) <= _MOST_OUTLINES:
        active = [upright(box) for box in line.boxes.values()]
        yield from _seams_and_names(scenery, active, style)


def _point_and_vector_shapes(now: LoggedItems, camera: Camera, style: Style) -> Iterator[Shape]:
    theme, view = style.theme, camera.visible
    is_named = style.shows("names") and len(now.points) + len(now.vectors) <= _MOST_LABELS
    for name, point in now.points.items():
        if view.contains(point):
            yield Marker(point, "diamond", theme.right, 4)
            yield from [Label(point, name, theme.right, Vec(0, 1))] if is_named else []
    for name, (x, y, across, down) in now.vectors.items():
        start, step = Vec(x, y), Vec(across, down)
        if step.length and view.contains(start):
            tip = start + step.unit() * max(step.length, _SHORTEST_ARROW_PX / camera.zoom)
            yield arrow(start, tip, theme.incoming, 2)
            if is_named:
                yield Label(tip, f"{name} {pair(step)}", theme.incoming, step)


def _terrain_shapes(scenery: Scenery, camera: Camera, style: Style) -> Iterator[Shape]:
    theme = style.theme
    if level := scenery.terrain:
        yield from ground_shapes(level, 0, camera, style)
        yield Blocks([body.box for body in level.bodies], theme.solid)
    for name, points in scenery.polygons.items():
        if camera.visible.touches(scenery.outlines[name]) and scenery.role_of(name) != "none":
            yield Area(points, theme.solid.faded(1 if scenery.role_of(name) == "solid" else 0.35))


def _seams_and_names(scenery: dict[str, Box], active: list[Box], style: Style) -> Iterator[Shape]:
    """Scenery is named where this line's boxes meet it."""
    muted = style.theme.muted
    for name, box in scenery.items():
        yield outline(box, muted.faded(0.55), 1)
        if style.shows("names") and any(box.touches(other) for other in active[:_MOST_LABELS]):
            yield Label(box.centre, name, style.theme.text, Vec(0, 1), optional=True)


def _colour_of(name: str, theme: Theme) -> Colour:
    """The same in every tick, without knowing the other names."""
    colours = (theme.normal, theme.left, theme.previous, theme.reflected)
    return colours[zlib.crc32(name.encode()) % len(colours)]


def state_chart(
    key: str, ticks: Sequence[int], values: Sequence[Any], now: int, box: Box, style: Style
) -> Pane:
    """Numbers are plotted as they are. Words, and true and false, each get a level."""
    known = {tick: value for tick, value in zip(ticks, values, strict=True) if value is not None}
    levels, words = _levels_of(list(known.values()))
    low, high = min(levels, default=0), max(levels, default=0)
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
    for tick, level in zip(known, levels, strict=True):
        place = chart.place(tick, level)
        points += [Vec(place.x, points[-1].y), place] if words and points else [place]
    if len(points) > 1:
        chart.marks.append(Path(points, style.theme.left, 1.8))
    chart.cursor(now)
    return chart.pane()


def _levels_of(values: list[Any]) -> tuple[list[float], list[str]]:
    """Each value's height, and the word for each height unless all are numbers."""
    if all(is_number(value) and not isinstance(value, bool) for value in values):
        return values, []
    spelled = [value if isinstance(value, str) else json.dumps(value) for value in values]
    words = sorted(set(spelled))
    return [words.index(word) for word in spelled], words
