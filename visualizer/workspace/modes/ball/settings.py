"""The settings of ball mode."""

from dataclasses import dataclass

from visualizer.core import limits
from visualizer.core.geometry import ZERO, Vec
from visualizer.core.limits import Range
from visualizer.core.settings import a_number, a_vector, a_whole, a_word, built, setting
from visualizer.motion.ball import MOTIONS, Ball
from visualizer.workspace.modes.sprite_choice import SpriteChoice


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
