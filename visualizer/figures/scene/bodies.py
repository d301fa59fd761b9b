"""Bodies as shapes. Each group has its own outline and badge as well as its own colour."""

from collections.abc import Iterator
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.shapes import Area, Circle, Key, Line, Marker, Shape, Symbol, outline
from visualizer.figures.draw.theme import Colour, Theme
from visualizer.scenes.model.scene import Body
from visualizer.scenes.model.world import State


class GroupLook(NamedTuple):
    colour: str
    """A field of the theme."""
    badge: Symbol
    hollow: bool
    width: float
    dash: float

    def colour_in(self, theme: Theme) -> Colour:
        colour: Colour = getattr(theme, self.colour)
        return colour


GROUP_LOOKS = {
    "moving": GroupLook("normal", "dot", False, 2, 0),
    "moving-only-static": GroupLook("previous", "triangle", True, 2, 9),
    "moving-static": GroupLook("reflected", "square", True, 3, 0),
    "static": GroupLook("muted", "square", False, 2, 0),
    "touchable": GroupLook("warning", "diamond", False, 1.5, 2.5),
    "disabled": GroupLook("muted", "cross", False, 1, 4),
}
_BADGE_FROM_PX = 14


def group_key(group: str, theme: Theme) -> Key:
    look = GROUP_LOOKS[group]
    return Key(group, look.badge, look.colour_in(theme), look.hollow)


def body_shapes(body: Body, state: State, box: Box, zoom: float, theme: Theme) -> Iterator[Shape]:
    look = GROUP_LOOKS[body.group]
    is_in_pain = state.crushed or state.hurt // 5 % 2
    colour = theme.failure if is_in_pain else look.colour_in(theme)
    if drawn := body.outline_in(box):
        yield Line(drawn.points, colour, look.width, look.dash, closed=True)
        if body.role == "hazard" and min(box.size) * zoom >= _BADGE_FROM_PX:
            middle = sum(drawn.points, Vec(0, 0)) * (1 / len(drawn.points))
            yield Marker(middle, "cross", theme.failure, 5)
        return
    opacity = {"static": 0.4, "disabled": 0.04, "touchable": 0.08}.get(body.group, 0.22)
    yield Area(box.corners, colour.faded(opacity))
    if min(box.size) * zoom < 5:
        return
    yield outline(box, colour, look.width, look.dash)
    if min(box.size) * zoom < _BADGE_FROM_PX:
        return
    portrait = list(_portrait(body, state, box, colour, theme))
    yield from portrait or [Marker(box.centre, look.badge, colour, 4, look.hollow)]


def _portrait(body: Body, state: State, box: Box, colour: Colour, theme: Theme) -> Iterator[Shape]:
    unit, centre = min(box.size), box.centre
    if body.behaviour == "player" or body.role == "enemy":
        facing = max(-1, min(1, state.velocity.x))
        ink = theme.failure if body.role == "enemy" else colour
        for side in (-1, 1):
            eye = Vec(centre.x + (side * 0.17 + facing * 0.13) * unit, box.top + 0.38 * unit)
            yield Circle(eye, unit * 0.075, None, fill=ink)
            if body.role == "enemy":
                yield Line(
                    [eye + Vec(side * 0.13, -0.2) * unit, eye + Vec(side * -0.1, -0.1) * unit], ink
                )
    elif body.role == "coin":
        yield Circle(centre, unit * 0.36, None, fill=theme.warning)
    elif body.role == "hazard":
        yield Marker(centre, "cross", theme.failure, 5)
    elif body.role == "goal":
        top = Vec(centre.x - unit * 0.25, box.top + unit * 0.15)
        yield Area([top, top + Vec(0.6, 0.25) * unit, top + Vec(0, 0.5) * unit], theme.normal)
        yield Line([top, Vec(top.x, box.bottom)], theme.text, 2)
