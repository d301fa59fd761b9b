"""Every stated limit, and the checks that hold input to them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec, clamp


class Range(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        return " to ".join(f"{end:,.10g}" for end in self)

    def check(self, name: str, value: float) -> float:
        if not self.low <= value <= self.high:
            raise InputError(f"{name} must be from {self}, not {value}")
        return value

    def clamp(self, value: float) -> float:
        return clamp(value, self.low, self.high)


IMAGE_PIXELS = 16384 * 16384
IMAGE_SIDE = 65536
TEXT_FILE_BYTES = 64 * 1024 * 1024

RADIUS = Range(1, 1024)
STEP = Range(0.01, 90)
TOLERANCE = Range(0.001, 90)
THRESHOLD = Range(0, 255)
COORDINATE = Range(-1e9, 1e9)

BODIES = 20_000
CELLS = 5_000_000
CELLS_UNDER_A_BODY = 40_000
PILE = 1_000_000
"""Overlaps between bodies that one tick looks at."""
HUNT_BODY = Range(1, 1024)
HUNT_STEP = Range(0.01, 1024)
HUNT_MOVES = Range(1, 100_000_000)
GAME_HUNT = Range(1, 1_000_000_000)
GAME_SECONDS = Range(1, 1_000_000)
GAME_FRAMES = Range(1, 1_000_000)
"""From a game's start to a find."""
CALL_SECONDS = 3.0
"""For one call of a function of the user's."""
LOAD_SECONDS = 30
TILEMAPS = 2000
MASKS = 16
TICKS = Range(1, 10_000_000)
SIZE = Range(0.001, 1e6)
SPEED = Range(-1e6, 1e6)
PACE = Range(0, SPEED.high)
GRAVITY = Range(-1000, 1000)
TILE_SIZE = Range(1, 65536)
STEEPEST = Range(1, 89)

NESTING = 64
LEVEL_CELLS = 20_000_000
"""In all the layers of a level, solid or not."""
TEXT_LEVEL_ROWS = 65_536
TILE_KINDS = 4096
ART_PIXELS = 128_000_000
TRACE_TICK = Range(0, 1e9)
TRACE_LINE = 1_000_000
"""Characters."""
TRACE_STEPS = 20_000
"""Lines in one tick."""

AUDIT_POINTS = 250_000
"""A longer outline is sampled evenly."""
TEST_BUDGET = Range(1, 1e7)

SLACK = Range(0, 16)
SPECK_PIXELS = Range(0, 1_000_000)
BRUSH = Range(0.5, 256)

SPRITE_SIDE = 512
BALL_RADIUS = Range(0.1, 256)
BALL_VELOCITY = Range(-2048, 2048)
RESTITUTION = Range(0, 1)
FRICTION = Range(0, 10)
WALK_SPEED = Range(-256, 256)
PATH_TICKS = Range(1, 20_000)
"""Of a ball or a walker that is drawn."""
SPRAY = Range(0, 200)

FIGURES = 1000
STRIP_CELLS = 24
FIGURE_SIDE = Range(32, 8192)
TEXT_SIZE = Range(8, 40)
MARKS = 100
VARIANTS = 64
WEB_FRAMES = 10_000
FRAMES = 2000
ANIMATION_PIXELS = 600_000_000
FIGURE_BODY_TICKS = 5_000_000


def frame_seconds() -> float:
    """For one frame of a game, which may load a level. Other programs' time is left out."""
    return 5 * CALL_SECONDS


def fits_an_image(width: float, height: float) -> bool:
    return width * height <= IMAGE_PIXELS and max(width, height) <= IMAGE_SIDE


def check_image_size(width: int, height: int) -> None:
    if not fits_an_image(width, height):
        raise InputError(
            f"the image is too large at {width}x{height}; the limit is "
            f"{IMAGE_PIXELS:,} pixels, and {IMAGE_SIDE:,} on a side"
        )


def check_cells(cells: int, most: int = CELLS) -> None:
    if cells > most:
        raise InputError(f"the tilemaps have {cells:,} cells, over the limit of {most:,}")


def check_figure_ticks(ticks: int, bodies: int) -> None:
    if ticks * max(bodies, 1) > FIGURE_BODY_TICKS:
        raise InputError(
            f"tick: {ticks:,} ticks of {bodies:,} bodies are over the limit of "
            f"{FIGURE_BODY_TICKS:,} in all"
        )


def finite(name: str, value: float) -> float:
    if not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {value}")
    return value


def vector(name: str, pair: Sequence[float], allowed: Range = COORDINATE) -> Vec:
    if len(pair) != 2:
        raise InputError(f"{name} must be two numbers, x and y")
    x, y = (allowed.check(name, finite(name, float(value))) for value in pair)
    return Vec(x, y)
