"""From shapes in the world to marks on the screen, with labels that cover nothing that matters."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from visualizer.core.geometry import Box, Vec, clamp, direction
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Disc, Mark, Pane, Path, Raster, Rects, Text
from visualizer.figures.draw.fonts import shortened, text_width
from visualizer.figures.draw.shapes import (
    Area,
    Backdrop,
    Blocks,
    Circle,
    Key,
    Label,
    Line,
    Marker,
    Pixels,
    Shape,
    Symbol,
)
from visualizer.figures.draw.style import Colour, Style

_CASING_PX = 2.5
_POLYGONS: dict[Symbol, tuple[Vec, ...]] = {
    "square": (Vec(-0.9, -0.9), Vec(0.9, -0.9), Vec(0.9, 0.9), Vec(-0.9, 0.9)),
    "diamond": (Vec(0, -1.25), Vec(1.25, 0), Vec(0, 1.25), Vec(-1.25, 0)),
    "triangle": (Vec(0, -1.3), Vec(1.2, 0.85), Vec(-1.2, 0.85)),
}
_STROKES: dict[Symbol, tuple[tuple[Vec, Vec], ...]] = {
    "cross": ((Vec(-1, -1), Vec(1, 1)), (Vec(-1, 1), Vec(1, -1))),
    "line": ((Vec(-1.3, 0), Vec(1.3, 0)),),
    "dashes": ((Vec(-1.5, 0), Vec(-0.4, 0)), (Vec(0.4, 0), Vec(1.5, 0))),
}
_PADDING = 5
_SWATCH_PX = 12
_NEAR_GAPS = (9.0, 18.0)
_FAR_GAPS = (34.0, 56.0, 84.0, 120.0)
_TURNS = (0, 35, -35, 70, -70, 110, -110, 145, -145, 180)
_GRID_FROM_ZOOM = 7
LEGEND_FROM_PX = 250


def span_inside(start: Vec, end: Vec, box: Box) -> tuple[float, float] | None:
    """The shares of the way from `start` to `end` between which a segment is in `box`."""
    enter, leave = 0.0, 1.0
    for begin, finish, low, size in zip(start, end, box[:2], box[2:], strict=True):
        if begin == finish:
            if not low <= begin <= low + size:
                return None
            continue
        one, other = (low - begin) / (finish - begin), (low + size - begin) / (finish - begin)
        enter, leave = max(enter, min(one, other)), min(leave, max(one, other))
    return (enter, leave) if enter <= leave else None


def line_marks(line: Line, points: list[Vec], viewport: Box, casing: Colour) -> list[Mark]:
    """`points` are the line's own, on screen."""
    head: Sequence[Vec] = ()
    if line.arrow and (last := points[-1] - points[-2]).length > 0:
        back = last.unit() * min(5 + 2.8 * line.width, last.length)
        base, wing = points[-1] - back, back.perpendicular() * 0.42
        head = (points[-1], base - wing, base + wing)
        points = [*points[:-1], base + back * 0.2]
    runs: list[Sequence[Vec]] = [points]
    if line.dash:
        runs = list(_dashes([*points, points[0]] if line.closed else points, line.dash, viewport))
    closed = line.closed and not line.dash
    marks: list[Mark] = []
    if line.bold:
        marks += [Path(run, casing, line.width + _CASING_PX, closed) for run in runs]
        marks += [Path(head, casing, _CASING_PX, closed=True)] if head else []
    marks += [Path(run, line.colour, line.width, closed) for run in runs]
    return [*marks, Path(head, None, closed=True, fill=line.colour)] if head else marks


def _dashes(points: Sequence[Vec], dash: float, viewport: Box) -> Iterator[tuple[Vec, Vec]]:
    period, travelled = dash * 1.75, 0.0
    for start, end in itertools.pairwise(points):
        length = (end - start).length
        # Only what is in view: at a high zoom a line is millions of pixels long.
        if length and (span := span_inside(start, end, viewport)):
            enter, leave = (travelled + share * length for share in span)
            for index in range(math.floor(enter / period), math.ceil(leave / period)):
                on, off = max(enter, index * period), min(leave, index * period + dash)
                if on < off:
                    first, last = (on - travelled) / length, (off - travelled) / length
                    yield start.towards(end, first), start.towards(end, last)
        travelled += length


def symbol_marks(
    symbol: Symbol, at: Vec, size: float, colour: Colour, hollow: bool, paper: Colour
) -> list[Mark]:
    if symbol == "dashed box":
        corners = [Vec(x, y) for x in (-size, size) for y in (-size, size)]
        ticks = ([Vec(c.x, c.y * 0.3), c, Vec(c.x * 0.3, c.y)] for c in corners)
        return [Path([at + point for point in tick], colour, 1.4) for tick in ticks]
    if symbol in _STROKES:
        strokes = [[at + point * size for point in stroke] for stroke in _STROKES[symbol]]
        inks = ((paper, 2.2 + _CASING_PX), (colour, 2.2))
        return [Path(stroke, ink, width) for ink, width in inks for stroke in strokes]
    stroke, fill, width = (colour, paper, 1.6) if hollow else (paper, colour, 1.2)
    if symbol == "dot":
        return [Disc(at, size, stroke, width, fill)]
    return [Path([at + point * size for point in _POLYGONS[symbol]], stroke, width, True, fill)]


class LabelPlacer:
    """Placing labels so that they cover neither each other nor the bold lines, and stay in view."""

    def __init__(self, viewport: Box, style: Style, reserved: Sequence[Box] = ()) -> None:
        self._room = viewport.grown(-4)
        self._theme, self._size = style.theme, style.text_size
        self._height = round(19 * style.text_scale)
        self._taken = list(reserved)
        self._ink: list[tuple[Vec, Vec]] = []

    def avoid_line(self, points: Sequence[Vec]) -> None:
        self._ink += itertools.pairwise(points)

    def avoid_marker(self, at: Vec, size: float) -> None:
        self._ink += [(at - arm, at + arm) for arm in (Vec(size, 0), Vec(0, size))]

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
        size = Vec(width + 2 * _PADDING, self._height)
        box = self._best(self._candidates(label, anchor, size), label)
        if box is None and label.is_authors:
            box = next(self._candidates(label, anchor, size))
        if box is None:
            return []
        self._taken.append(box)
        plate = Rects([box], self._theme.paper.faded(0.86), 4)
        inside = Box(box.left + _PADDING, box.top, width, self._height)
        marks: list[Mark] = [plate, Text(inside, text, label.colour, self._size, bold=True)]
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
                sides = zip(size, out, strict=True)
                reach = min(side / 2 / abs(part) for side, part in sides if part)
                corner = anchor + out * (gap + reach) - size * 0.5
                left = clamp(round(corner.x), room.left, room.right - size.x)
                yield Box(left, clamp(round(corner.y), room.top, room.bottom - size.y), *size)


def lay_out(
    shapes: Iterable[Shape], camera: Camera, style: Style, reserved: Sequence[Box] = ()
) -> Pane:
    """`reserved` are parts of the screen that labels must keep off."""
    theme, viewport = style.theme, camera.viewport
    background, casing = theme.paper, theme.paper.faded(0.75)
    placer = LabelPlacer(viewport, style, reserved)
    marks: list[Mark] = []
    labels: list[Label] = []
    keys: list[Key] = []
    for shape in shapes:
        match shape:
            case Line():
                points = [camera.to_screen(point) for point in shape.points]
                marks += line_marks(shape, points, viewport, casing)
                if shape.bold:
                    placer.avoid_line([*points, points[0]] if shape.closed else points)
            case Blocks():
                marks.append(Rects([_crisp(box, camera) for box in shape.boxes], shape.colour))
            case Area():
                points = [camera.to_screen(point) for point in shape.points]
                marks.append(Path(points, None, closed=True, fill=shape.colour))
            case Circle():
                centre, radius = camera.to_screen(shape.centre), shape.radius * camera.zoom
                marks.append(Disc(centre, radius, shape.colour, shape.width, shape.fill))
            case Marker():
                at, size, colour = camera.to_screen(shape.at), shape.size, shape.colour
                marks += symbol_marks(shape.symbol, at, size, colour, shape.hollow, theme.paper)
                placer.avoid_marker(at, size)
            case Pixels():
                local = replace(camera, centre=camera.centre - shape.origin)
                marks.append(Raster(shape.source, local))
                marks += _grid(shape.source.bounds, local, style) if shape.gridded else []
            case Label():
                labels.append(shape)
            case Backdrop():
                background = shape.colour
            case Key():
                keys.append(shape)
    if keys and style.shows("legend") and min(viewport.size) >= LEGEND_FROM_PX:
        marks += placer.legend(list(dict.fromkeys(keys)))
    for label in sorted(dict.fromkeys(labels), key=lambda one: (not one.is_authors, one.optional)):
        if label.is_authors or style.shows("labels"):
            marks += placer.place(label, camera.to_screen(label.at))
    return Pane(viewport, None if style.transparent else background, marks)


def _crisp(box: Box, camera: Camera) -> Box:
    """On whole screen pixels, and never less than one."""
    zoom, (x, y) = camera.zoom, camera.origin
    left, top = round(box[0] * zoom + x), round(box[1] * zoom + y)
    right, bottom = round((box[0] + box[2]) * zoom + x), round((box[1] + box[3]) * zoom + y)
    return Box(left, top, right - left or 1, bottom - top or 1)


@lru_cache(maxsize=4)
def _grid(bounds: Box, camera: Camera, style: Style) -> list[Mark]:
    seen = camera.visible.overlap(bounds)
    if seen is None or camera.zoom < _GRID_FROM_ZOOM or not style.shows("grid"):
        return []
    columns = range(math.ceil(seen.left), math.floor(seen.right) + 1)
    rows = range(math.ceil(seen.top), math.floor(seen.bottom) + 1)
    lines = [Box(column, seen.top, 0, seen.height) for column in columns]
    lines += [Box(seen.left, row, seen.width, 0) for row in rows]
    return [Rects([_crisp(line, camera) for line in lines], style.theme.muted.faded(0.13))]
