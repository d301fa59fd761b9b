"""What an export takes from the user's work, apart from the estimator's settings."""

from dataclasses import dataclass, field

from visualizer.core.geometry import Box
from visualizer.terrain.masks.picture import Picture
from visualizer.terrain.masks.rules import SolidRule
from visualizer.terrain.masks.sprite import Sprite


@dataclass(frozen=True)
class Solidity:
    """How an image became a mask."""

    rule: SolidRule = field(default_factory=SolidRule)
    invert: bool = False
    outside: str = "air"
    crop: Box | None = None
    clean: int = 0
    picture: Picture | None = None
    """For the colours of its palette."""


@dataclass(frozen=True)
class ExportOptions:
    restitution: float = 1.0
    friction: float = 0.0
    sprite: Sprite | None = None
    solidity: Solidity = field(default_factory=Solidity)
