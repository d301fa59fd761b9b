"""From shapes in the world to marks on the screen."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from visualizer.core.geometry import Box, Vec, direction
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Disc, Drawing, Mark, Pane, Path, Raster, Rects
from visualizer.figures.draw.labels import LabelPlacer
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
)
from visualizer.figures.draw.strokes import line_marks, symbol_marks
from visualizer.figures.draw.style import Style

_GRID_FROM_ZOOM = 7
_LEGEND_FROM_PX, _KEYS_PX = 250, 54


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
                if shape.bold or shape.is_avoided:
                    placer.avoid_line([*points, points[0]] if shape.closed else points)
            case Blocks():
                marks.append(Rects([_crisp(box, camera) for box in shape.boxes], shape.colour))
            case Area():
                points = [camera.to_screen(point) for point in shape.points]
                marks.append(Path(points, None, closed=True, fill=shape.colour))
            case Circle():
                centre, radius = camera.to_screen(shape.centre), shape.radius * camera.zoom
                marks.append(Disc(centre, radius, shape.colour, shape.width, shape.fill))
                if shape.is_avoided:
                    placer.avoid_line([centre + direction(a) * radius for a in range(0, 361, 15)])
            case Marker():
                at, size, colour = camera.to_screen(shape.at), shape.size, shape.colour
                marks += symbol_marks(shape.symbol, at, size, colour, shape.hollow, theme.paper)
                placer.avoid_marker(at, size)
            case Pixels():
                local = replace(camera, centre=camera.centre - shape.origin)
                marks.append(Raster(shape.source, local))
                marks += _grid(shape.source.bounds, local, style) if shape.gridded else []
                if shape.solid_share:
                    placer.solid_share = partial(_on_screen, shape.solid_share, local)
            case Label():
                labels.append(shape)
            case Backdrop():
                background = shape.colour
            case Key():
                keys.append(shape)
    keys = list(dict.fromkeys(keys)) if style.shows("legend") else []
    if keys and style.legend_at and min(viewport.size) >= _LEGEND_FROM_PX:
        marks += placer.legend(keys, style.legend_at)
        keys = []
    for label in sorted(dict.fromkeys(labels), key=lambda one: (not one.is_authors, one.optional)):
        if label.is_authors or style.shows("labels"):
            marks += placer.place(label, camera.to_screen(label.at))
    backing = None if style.transparent else background
    return Pane(viewport, backing, marks, placer.parts, camera, keys)


def with_keys_below(drawing: Drawing, style: Style) -> Drawing:
    """As a page shows them."""
    keys = list(dict.fromkeys(key for pane in drawing.panes for key in pane.keys))
    strip = Box(0, drawing.size.y, drawing.size.x, round(_KEYS_PX * style.text_scale))
    placer = LabelPlacer(strip, style)
    marks = placer.legend(keys, Vec(0.5, 0))
    words = [part for part in placer.parts if part.kind == "words"]
    return Drawing(strip.end, [*drawing.panes, Pane(strip, style.theme.paper, marks, words)])


def _on_screen(share: Callable[[Box], float], camera: Camera, box: Box) -> float:
    return share(Box(*camera.to_world(box.origin), *box.size * (1 / camera.zoom)))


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
