"""What a figure is made of. Positions are in the world; widths and sizes are in screen pixels."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct
from PIL import Image

from visualizer.core.geometry import Box, Region, Vec, direction
from visualizer.figures.draw.style import Colour, Theme

Symbol = Literal["dot", "square", "diamond", "triangle", "cross", "line", "dashes", "dashed box"]


class PixelSource(Protocol):
    """Pixels made on demand, so that a figure costs only what it shows. Must be hashable."""

    @property
    def bounds(self) -> Box: ...

    @property
    def is_opaque(self) -> bool: ...

    def render(self, region: Region, shrink: int) -> Image.Image:
        """RGBA, with one pixel for each `shrink` by `shrink` of the region."""


class Pixels(Struct, frozen=True):
    source: PixelSource
    origin: Vec = Vec(0, 0)
    gridded: bool = True
    solid_share: Callable[[Box], float] | None = None
    """How much of a box it fills, so that labels can keep off its edges."""


class Backdrop(Struct, frozen=True):
    """The colour behind everything, where it is not the paper's."""

    colour: Colour


class Blocks(Struct, frozen=True):
    """Upright rectangles with crisp edges."""

    boxes: Sequence[Box]
    colour: Colour


class Area(Struct, frozen=True):
    """A filled convex polygon."""

    points: Sequence[Vec]
    colour: Colour


class Line(Struct, frozen=True):
    points: Sequence[Vec]
    colour: Colour
    width: float = 1.5
    dash: float = 0
    closed: bool = False
    arrow: bool = False
    bold: bool = False
    """Cased in the paper's colour, so that it reads over any art, and avoided by labels."""
    is_avoided: bool = False


class Circle(Struct, frozen=True):
    centre: Vec
    radius: float
    colour: Colour | None
    width: float = 1.5
    fill: Colour | None = None
    is_avoided: bool = False


class Marker(Struct, frozen=True):
    at: Vec
    symbol: Symbol
    colour: Colour
    size: float = 5
    hollow: bool = False


class Label(Struct, frozen=True):
    at: Vec
    text: str
    colour: Colour
    away: Vec = Vec(0, -1)
    """The side of `at` that it prefers. With none, it stands on it."""
    optional: bool = False
    """Left out where there is no room for it close by."""
    is_authors: bool = False
    """Placed first, and shown even when the other labels are hidden."""


class Key(Struct, frozen=True):
    """An entry of the legend."""

    text: str
    symbol: Symbol
    colour: Colour
    hollow: bool = False
    second: Colour | None = None
    """Where the mark comes in two colours."""
    second_symbol: Symbol | None = None


Shape = Pixels | Backdrop | Blocks | Area | Line | Circle | Marker | Label | Key


def arrow(start: Vec, end: Vec, colour: Colour, width: float = 2.5, dash: float = 0) -> Line:
    return Line((start, end), colour, width, dash, arrow=True, bold=True)


def outline(box: Box, colour: Colour, width: float = 1.5, dash: float = 0) -> Line:
    return Line(box.corners, colour, width, dash, closed=True)


def arc_points(centre: Vec, radius: float, start_deg: float, end_deg: float) -> list[Vec]:
    pieces = max(1, math.ceil(abs(end_deg - start_deg) / 4))
    angles = (start_deg + (end_deg - start_deg) * piece / pieces for piece in range(pieces + 1))
    return [centre + direction(degrees) * radius for degrees in angles]


class AuthorMark(NamedTuple):
    at: Vec
    text: str = ""
    to: Vec | None = None
    """With this, an arrow runs from the text to there."""

    def is_within(self, view: Box) -> bool:
        return view.contains(self.at) and view.contains(self.to or self.at)


def mark_shapes(marks: Iterable[AuthorMark], theme: Theme) -> Iterator[Shape]:
    for at, text, to in marks:
        tip = None if to == at else to
        # Thin and plain, or it would pass for one more vector.
        yield arrow(at, tip, theme.text, 1) if tip else Marker(at, "dot", theme.accent, 3.5)
        if text.strip():
            yield Label(at, text, theme.text, at - tip if tip else Vec(1, -1), is_authors=True)


def handle(at: Vec, colour: Colour) -> Marker:
    """A round one, which the pointer can take hold of."""
    return Marker(at, "dot", colour, 5.5, hollow=True)
