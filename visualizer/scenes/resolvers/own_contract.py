"""What the user's move function is given, and what it may return."""

import inspect
import itertools
import reprlib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.core.samples import referred_to
from visualizer.scenes.model.sides import SIDES, Side
from visualizer.scenes.model.tiles import slope_of
from visualizer.scenes.model.world import Obstacle
from visualizer.usercode.loading import UserFunction, load_function, split_spec
from visualizer.usercode.rectangles import is_real

USUAL_NAME = "move"


class GivenSolid(tuple[float, float, float, float]):
    """(left, top, width, height)."""

    one_way: str | None = None
    """The face that blocks."""
    corners: list[tuple[float, float]] | None = None
    """Of a slope, clockwise on screen."""

    def __repr__(self) -> str:
        extras = "".join(f" {name}={value!r}" for name, value in vars(self).items() if value)
        return super().__repr__() + extras


def given_solid(obstacle: Obstacle) -> GivenSolid:
    tile = obstacle.tile
    if tile is None or not tile.slope:
        solid = GivenSolid(map(float, obstacle.box))
        solid.one_way = tile.one_way if tile else None
        return solid
    slope = slope_of(tile, obstacle.box)
    solid = GivenSolid(Box.enclosing(slope.region))
    solid.corners = [(x, y) for x, y in slope.region]
    face = "top" if slope.is_bottom else "bottom"
    solid.one_way = face if tile.one_way else None
    return solid


def in_given_order(obstacles: Iterable[Obstacle]) -> list[Obstacle]:
    """Tiles in row order, then pixels, then objects."""
    ranks = {"tilemap": 0, "mask": 1, "object": 2}
    return sorted(obstacles, key=lambda o: (ranks[o.owner.kind], o.owner.index, o.cell[::-1]))


def read_answer(answer: Any) -> tuple[Vec, tuple[Side, ...] | None]:
    """The new place, and the sides that were hit if it says. Raises ValueError, to follow "it"."""
    shown = reprlib.repr(answer)
    try:
        left, top, *rest = itertools.islice([] if isinstance(answer, str | Mapping) else answer, 5)
        (sides,) = rest or [None]
    except Exception:  # A generator of the user's may raise anything.
        raise ValueError(f"returned {shown}, not (left, top) or (left, top, sides)") from None
    if not (is_real(left) and is_real(top)):
        raise ValueError(f"returned {shown}, which is not a place within {limits.COORDINATE}")
    return Vec(float(left), float(top)), None if sides is None else _sides(sides)


def _sides(said: Any) -> tuple[Side, ...]:
    if isinstance(said, Mapping):
        said = [name for name, is_hit in said.items() if is_hit]
    names = said.split() if isinstance(said, str) else said
    if not isinstance(names, Collection) or not all(name in SIDES for name in names):
        raise ValueError(f"returned the sides {reprlib.repr(said)}; name them {', '.join(SIDES)}")
    return tuple(side for side in SIDES if side in names)


def load_move(spec: str) -> UserFunction:
    """FILE.py:FUNCTION, where `sample:` names a bundled file."""
    file, name = split_spec(spec, USUAL_NAME)
    is_bundled = file.startswith("sample:")
    own = load_function(f"{referred_to(file, Path()) if is_bundled else file}:{name}", name)
    try:
        inspect.signature(own.function).bind("box", "step", "solids")
    except TypeError as error:
        raise InputError(f"{own.title} must take (box, step, solids), but: {error}") from None
    except ValueError:
        pass  # Compiled code may not tell what it takes.
    return own
