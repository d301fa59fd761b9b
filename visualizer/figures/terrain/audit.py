"""An audit as shapes: the outline in colour, a field of normals, and the trouble spots."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from visualizer.core.geometry import Box, Vec, direction
from visualizer.core.text import count
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Blocks, Key, Label, Line, Shape
from visualizer.figures.draw.style import Colour, Style, Theme
from visualizer.terrain.audit.auditing import TROUBLE_FROM_DEG, Audit

COLOURINGS = {
    "deviation": "How many degrees each normal is from the reference normal",
    "cost": "How many pixel tests each probe made",
    "status": "Whether each normal is ok, doubtful or missing",
}
SPOT_MARGIN_PX = 6
_MOST_DOTS = 6000
_MOST_WHISKERS = 700
_MOST_NUMBERED = 40
_MOST_NAMED = 8
_ROOM_FOR_A_NUMBER_PX, _ROOM_FOR_NAMES_PX = 70, 480


def ramp(theme: Theme) -> tuple[Colour, ...]:
    """From good to bad."""
    return theme.left, theme.normal, theme.incoming, theme.right, theme.failure


@lru_cache(maxsize=2)
def audit_shapes(audit: Audit, colouring: str, camera: Camera, style: Style) -> tuple[Shape, ...]:
    points, view, theme = audit.reference.points, camera.visible.grown(1), style.theme
    x, y = points.real, points.imag
    is_across, is_down = (x >= view.left) & (x <= view.right), (y >= view.top) & (y <= view.bottom)
    seen = np.flatnonzero(is_across & is_down)
    grades, keys = _grades(audit, colouring, theme)
    shapes: list[Shape] = []
    if style.shows("field"):
        for index in _thinned(audit, seen, 13 / camera.zoom, _MOST_WHISKERS)[0].tolist():
            if not np.isnan(normal_deg := float(audit.estimates.normal_deg[index])):
                at = audit.reference.point(index)
                tip = at + direction(normal_deg) * (12 / camera.zoom)
                shapes.append(Line((at, tip), keys[grades[index]].colour.faded(0.75), 1.1))
    # Worst first, so that the worst of each screen cell is the one kept.
    ranked = seen[np.argsort(-grades[seen], kind="stable")]
    dots, pitch = _thinned(audit, ranked, 1.5 / camera.zoom, _MOST_DOTS)
    for grade, key in enumerate(keys):
        # Worse is also bolder, so colour is not the only sign.
        reach = max(pitch / 2, (0.9 + 0.28 * grade) / camera.zoom, 0.22)
        own = points[dots[grades[dots] == grade]].tolist()
        if own or (colouring != "cost" and grade):
            boxes = [Box.around(Vec(point.real, point.imag), reach) for point in own]
            shapes += [Blocks(boxes, key.colour), key]
    return (*shapes, *(_spots(audit, camera, style) if style.shows("trouble") else ()))


def _grades(audit: Audit, colouring: str, theme: Theme) -> tuple[NDArray[np.intp], list[Key]]:
    """Grade 0 is for the points near the frame."""
    colours = ramp(theme)
    if colouring == "status":
        grades = np.where(np.isnan(audit.estimates.normal_deg), 2, audit.is_doubtful)
        names = ["ok", "doubtful", "no surface"]
        colours = theme.normal, theme.warning, theme.failure
    else:
        is_cost = colouring == "cost"
        bounds = (8, 16, 32, 64) if is_cost else (2, 5, 10, TROUBLE_FROM_DEG)
        values = audit.estimates.tests if is_cost else audit.deviation_deg
        grades, unit = np.digitize(values, bounds, right=True), " tests" if is_cost else "° off"
        names = [*(f"up to {bound}{unit}" for bound in bounds), f"over {bounds[-1]}{unit}"]
    keys = [Key(name, "square", colour) for name, colour in zip(names, colours, strict=True)]
    uncounted = Key("near the border: not counted", "square", theme.muted)
    return np.where(audit.is_counted, grades + 1, 0), [uncounted, *keys]


def _thinned(
    audit: Audit, indices: NDArray[np.intp], pitch: float, most: int
) -> tuple[NDArray[np.intp], float]:
    """The first point in each cell of a grid that is coarse enough, and that grid's pitch."""
    while True:
        points = audit.reference.points[indices]
        columns, rows = ((part // pitch).astype(np.int64) for part in (points.real, points.imag))
        cells = columns << 32 | rows
        indices = indices[np.sort(np.unique(cells, return_index=True)[1])]
        if len(indices) <= most:
            return indices, pitch
        pitch *= 1.5


def _spots(audit: Audit, camera: Camera, style: Style) -> Iterator[Shape]:
    """Every spot that the audit counts has its number, or is counted in a note."""
    view, colour = camera.visible, style.theme.failure
    ranked = enumerate(audit.trouble, 1)
    in_view = [(rank, spot) for rank, spot in ranked if spot.area.touches(view)]
    room = camera.viewport.width * camera.viewport.height / _ROOM_FOR_A_NUMBER_PX**2
    numbered = in_view[: min(_MOST_NUMBERED, int(room))]
    labels, is_roomy = [], camera.viewport.width >= _ROOM_FOR_NAMES_PX
    for place, (rank, spot) in enumerate(numbered):
        box = spot.area.grown(SPOT_MARGIN_PX / camera.zoom)
        yield Line(box.corners, colour, 1.2, 4, closed=True, is_avoided=True)
        words = f"{rank} {spot.cause}" if place < _MOST_NAMED and is_roomy else str(rank)
        labels.append((view.nearest(Vec(box.centre.x, box.top)), words))
    if numbered and is_roomy:
        yield Key("trouble spot", "dashed box", colour)
    for cause in () if is_roomy else dict.fromkeys(spot.cause for _, spot in numbered):
        ranks = ", ".join(str(rank) for rank, spot in numbered if spot.cause == cause)
        yield Key(f"{cause}: {ranks}", "dashed box", colour)
    if left_out := audit.spots - len(numbered):
        words = f"{left_out:,} of {count(audit.spots, 'trouble spot')} not marked here"
        labels.insert(0, (Vec(view.centre.x, view.top), words))
    if style.shows("labels"):
        # Only an author's label is never dropped for want of room.
        yield from (Label(at, words, colour, is_authors=True) for at, words in labels)
