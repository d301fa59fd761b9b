"""The settings of each mode. A frozen value holds them, and `setting` declares each field."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from visualizer.core import limits
from visualizer.core.errors import blame
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.limits import Range
from visualizer.core.settings import (
    a_box,
    a_flag,
    a_number,
    a_text,
    a_vector,
    a_whole,
    a_word,
    built,
    setting,
)
from visualizer.core.tables import Table
from visualizer.figures.terrain.audit import COLOURINGS
from visualizer.platformer.scenes.rules import RULE_SETS
from visualizer.terrain.audit.trouble import CAUSES
from visualizer.terrain.audit.tuning import USUAL_SLACK_PX
from visualizer.terrain.masks.sprite import Sprite, read_sprite
from visualizer.terrain.motion.ball import MOTIONS, Ball
from visualizer.terrain.normals.methods import METHODS


def _a_file(table: Table, name: str) -> Path | str:
    given = table.raw(name)
    return given if isinstance(given, Path) else a_text(table, name)


@dataclass(frozen=True, kw_only=True)
class SpriteChoice:
    """The settings that name a sprite, which the probe and the ball share."""

    shape: Path | None = setting(None, _a_file)
    shape_crop: Box | None = setting(None, a_box)

    @property
    def sprite(self) -> Sprite | None:
        with blame("shape"):
            return read_sprite(self.shape, self.shape_crop) if self.shape else None


def _a_previous(table: Table, name: str) -> float | str | None:
    if isinstance(table.raw(name), str):
        return table.word(name, None, ("tilted",))
    return table.number(name, None, limits.COORDINATE)


@dataclass(frozen=True)
class ProbeSettings(SpriteChoice):
    at: Vec | None = setting(None, a_vector())
    snap: bool = setting(False, a_flag)
    previous: float | Literal["tilted"] | None = setting(None, _a_previous)
    guessed: bool = setting(False, a_flag)
    """Whether `previous` is only a rough guess."""
    incoming: Vec | None = setting(None, a_vector())
    example: bool = setting(False, a_flag)
    """Whether `incoming` is made up, and stands for any ball."""
    all_methods: bool = setting(False, a_flag)


@dataclass(frozen=True)
class BallSettings(SpriteChoice):
    start: Vec | None = setting(None, a_vector(), "from")
    velocity: Vec = setting(ZERO, a_vector(limits.BALL_VELOCITY))
    radius: float = setting(Ball.radius, a_number(limits.BALL_RADIUS), "ball")
    gravity: float = setting(Ball.gravity, a_number(limits.GRAVITY))
    restitution: float = setting(Ball.restitution, a_number(limits.RESTITUTION))
    friction: float = setting(Ball.friction, a_number(limits.FRICTION))
    motion: str = setting(Ball.motion, a_word(MOTIONS))
    spray: int = setting(0, a_whole(limits.SPRAY))
    crater: float = setting(0, a_number(Range(0, limits.BRUSH.high)))
    """The radius of the hole that it blasts where it first lands."""
    duration: int | None = setting(None, a_whole(limits.PATH_TICKS))

    @property
    def ball(self) -> Ball:
        ball: Ball = built(Ball, vars(self) | {"start": self.start or ZERO, "sprite": self.sprite})
        return ball


@dataclass(frozen=True)
class WalkSettings:
    start: Vec | None = setting(None, a_vector(), "from")
    speed: float = setting(1.5, a_number(limits.WALK_SPEED))
    steer: bool = setting(False, a_flag)
    compare: str | None = setting(None, a_word(METHODS))
    """A second method, for the charts."""
    duration: int | None = setting(None, a_whole(limits.PATH_TICKS))


@dataclass(frozen=True)
class AuditSettings:
    colour_by: str = setting("deviation", a_word(COLOURINGS))
    cause: str | None = setting(None, a_word(CAUSES))
    slack: float = setting(USUAL_SLACK_PX, a_number(limits.SLACK))
    max_tests: float | None = setting(None, a_number(limits.TEST_BUDGET))
    """In a view, a budget asks for the tuning charts."""


@dataclass(frozen=True)
class RunSettings:
    body: str | None = setting(None, a_text)
    """The one that is followed. A view that names none follows a player."""
    ghost: str | None = setting(None, a_word(RULE_SETS))


@dataclass(frozen=True)
class SceneSettings(RunSettings):
    all_steps: bool = setting(False, a_flag)
    hunt: int = setting(0, a_whole(Range(0, limits.HUNT_MOVES.high)))
    """In a view, how many moves to hunt with before it is shown."""


@dataclass(frozen=True)
class TraceSettings(RunSettings):
    plot: str | None = setting(None, a_text)
    """A key of the game's state, or a box's `x` or `y`, as in `hero.y`."""
