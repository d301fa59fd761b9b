"""The settings of walk mode."""

from dataclasses import dataclass

from visualizer.core import limits
from visualizer.core.geometry import Vec
from visualizer.core.settings import a_flag, a_number, a_vector, a_whole, a_word, setting
from visualizer.normals.methods import METHODS


@dataclass(frozen=True)
class WalkSettings:
    start: Vec | None = setting(None, a_vector(), "from")
    speed: float = setting(1.5, a_number(limits.WALK_SPEED))
    steer: bool = setting(False, a_flag)
    compare: str | None = setting(None, a_word(METHODS))
    """A second method, for the charts."""
    duration: int | None = setting(None, a_whole(limits.PATH_TICKS))
