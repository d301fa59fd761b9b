"""An audit as shapes: the outline in colour, a field of normals, and the trouble spots."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from visualizer.audit.auditing import TROUBLE_FROM_DEG, Audit
from visualizer.core.geometry import Box, Vec, direction
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Blocks, Key, Label, Line, Shape, outline
from visualizer.figures.draw.style import Style
from visualizer.figures.draw.theme import Colour, Theme

COLOURINGS = {
    "deviation": "How far each answer is from the reference",
    "cost": "How many tests each probe made",
    "status": "Whether each answer is ok, doubtful or missing",
}
SPOT_MARGIN_PX = 6
_MOST_DOTS = 6000
_MOST_WHISKERS = 700
_MOST_SPOTS = 8


def ramp(theme: Theme) -> tuple[Colour, ...]:
    """From good to bad."""
    return theme.left, theme.normal, theme.incoming, theme.right, theme.failure


@lru_cache(maxsize=2)
def audit_shapes(audit: Audit, colouring: str, camera: Camera, style: Style) -> tuple[Shape, ...]:
    points, view, theme = audit.reference.points, camera.visible.grown(1), style.theme
    x, y = points.real, points.imag
    seen = np.flatnonzero(
        (x >= view.left) & (x <= view.right) & (y >= view.top) & (y <= view.bottom)
    )
    grades, keys = _grades(audit, colouring, theme)
    shapes: list[Shape] = []
    if style.shows("field"):
        for index in _thinned(audit, seen, 13 / camera.zoom, _MOST_WHISKERS)[0].tolist():
            if not np.isnan(normal_deg := float(audit.estimates.normal_deg[index])):
                at = audit.reference.point(index)
                tip = at + direction(normal_deg) * (12 / camera.zoom)
                shapes.append(Line((at, tip), keys[grades[index]].colour.faded(0.75), 1.1))
    # Worst first, so that the worst of each screen cell is the one kept.
    dots, pitch = _thinned(
        audit, seen[np.argsort(-grades[seen], kind="stable")], 1.5 / camera.zoom, _MOST_DOTS
    )
    for grade, key in enumerate(keys):
        # Worse is also bolder, so colour is not the only sign.
        reach = max(pitch / 2, (0.9 + 0.28 * grade) / camera.zoom, 0.22)
        boxes = [
            Box.around(Vec(p.real, p.imag), reach)
            for p in points[dots[grades[dots] == grade]].tolist()
        ]
        shapes += (
            [Blocks(boxes, key.colour), key] if boxes or (colouring != "cost" and grade) else []
        )
    return (*shapes, *(_spots(audit, camera, theme) if style.shows("trouble") else ()))


def _grades(audit: Audit, colouring: str, theme: Theme) -> tuple[NDArray[np.intp], list[Key]]:
    """Grade 0 is for the points near the frame."""
    colours = ramp(theme)
    if colouring == "status":
        grades = np.where(np.isnan(audit.estimates.normal_deg), 2, audit.is_doubtful)
        names, colours = (
            ["ok", "doubtful", "no surface"],
            (theme.normal, theme.warning, theme.failure),
        )
    else:
        is_cost = colouring == "cost"
        bounds, unit = (
            ((8, 16, 32, 64), " tests") if is_cost else ((2, 5, 10, TROUBLE_FROM_DEG), "°")
        )
        grades = np.digitize(
            audit.estimates.tests if is_cost else audit.deviation_deg, bounds, right=True
        )
        names = [*(f"to {bound}{unit}" for bound in bounds), f"over {bounds[-1]}{unit}"]
    keys = [Key(name, "square", colour) for name, colour in zip(names, colours, strict=True)]
    return np.where(audit.is_counted, grades + 1, 0), [
        Key("near the frame", "square", theme.muted),
        *keys,
    ]


def _thinned(
    audit: Audit, indices: NDArray[np.intp], pitch: float, most: int
) -> tuple[NDArray[np.intp], float]:
    """The first point in each cell of a grid that is coarse enough, and that grid's pitch."""
    while True:
        points = audit.reference.points[indices]
        cells = (points.real // pitch).astype(np.int64) << 32 | (points.imag // pitch).astype(
            np.int64
        )
        indices = indices[np.sort(np.unique(cells, return_index=True)[1])]
        if len(indices) <= most:
            return indices, pitch
        pitch *= 1.5


def _spots(audit: Audit, camera: Camera, theme: Theme) -> Iterator[Shape]:
    ranked = [
        (rank, spot)
        for rank, spot in enumerate(audit.trouble, 1)
        if spot.area.touches(camera.visible)
    ]
    for rank, spot in ranked[:_MOST_SPOTS]:
        box = spot.area.grown(SPOT_MARGIN_PX / camera.zoom)
        yield outline(box, theme.failure, 1.2, dash=4)
        yield Label(
            Vec(box.centre.x, box.top), f"{rank} {spot.cause}", theme.failure, optional=True
        )
