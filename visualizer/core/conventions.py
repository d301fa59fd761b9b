"""How game engines spell a direction. These are for display; inside there is only ours."""

import math
from dataclasses import dataclass

from visualizer.core.geometry import Vec, turn_between, wrap
from visualizer.core.text import number, pair


@dataclass(frozen=True)
class Convention:
    engines: str
    summary: str
    y_up: bool = False
    clockwise: bool = False
    radians: bool = False
    is_signed: bool = False
    """Whether anticlockwise angles run from -180 to 180, as clockwise ones all do."""

    def angle(self, degrees: float) -> float:
        if self.clockwise:
            value = -turn_between(0, degrees)
        elif self.is_signed:
            value = -turn_between(degrees, 0)
        else:
            value = wrap(degrees)
        return math.radians(value) if self.radians else value

    def to_degrees(self, angle: float) -> float:
        value = math.degrees(angle) if self.radians else angle
        return wrap(-value if self.clockwise else value)

    def vector(self, ours: Vec) -> Vec:
        """Either way: from ours to the engine's, or back."""
        return Vec(ours.x, -ours.y) if self.y_up else ours

    def angle_text(self, degrees: float) -> str:
        if self.radians:
            return f"{number(self.angle(degrees), 3)} rad"
        return f"{number(self.angle(round(degrees, 1)), 1)}°"

    def vector_text(self, ours: Vec, decimals: int = 3) -> str:
        return pair(self.vector(ours), decimals)


CONVENTIONS = {
    "gamemaker": Convention(
        "GameMaker, Clickteam", "y down, degrees anticlockwise: a floor is 90°"
    ),
    "pygame": Convention("pygame", "y down, degrees clockwise: a floor is -90°", clockwise=True),
    "godot": Convention(
        "Godot, LÖVE", "y down, radians clockwise: a floor is -π/2", clockwise=True, radians=True
    ),
    "unity": Convention("Unity", "y up, degrees anticlockwise: a floor is 90°", y_up=True),
    "pyglet": Convention(
        "pyglet",
        "y up, radians anticlockwise: a floor is π/2",
        y_up=True,
        radians=True,
        is_signed=True,
    ),
}
