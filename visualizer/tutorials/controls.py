"""A figure's controls: their names, which a lesson's `try` means, and where they first stand."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from visualizer.core import limits
from visualizer.core.geometry import Vec
from visualizer.core.settings import Fields
from visualizer.platformer.scenes.rules import RULE_SPECS
from visualizer.platformer.scenes.scene import Scene
from visualizer.tutorials.fields import cells_of, fields_of, figure_of, view_of
from visualizer.tutorials.staging import Library

# As the window has them, so that one sentence serves in both places.
_TITLES = {
    "at": "Point",
    "from": "Start",
    "velocity": "Aim",
    "restitution": "Bounce",
    "bounce": "Bounces",
    "ball": "Ball size",
    "duration": "Ticks",
    "slack": "Distance",
    "compare": "Against",
    "start_at": "Box",
    "start_velocity": "Velocity",
}


def title_of(field: str, is_sprite: bool = False) -> str:
    words = field.replace("_", " ")
    if field == "at" and is_sprite:
        return "Sprite"
    return _TITLES.get(field) or (words if field in RULE_SPECS else words.capitalize())


def titles_of(fields: Fields) -> dict[str, str]:
    """For each field that varies."""
    return {name: title_of(name, "shape" in fields) for name in fields.get("vary", ())}


def named_in(words: str, titles: Iterable[str], any_case: bool = False) -> list[str]:
    flags = re.IGNORECASE if any_case else 0
    return [title for title in titles if re.search(rf"\b{re.escape(title)}\b", words, flags)]


def with_own_values(fields: Fields, library: Library) -> Fields:
    """A value that the figure gives joins those that vary. A default counts if it is among them."""
    if not (vary := dict(fields.get("vary", {}))):
        return fields
    overrides = dict(fields.get("overrides", ()))
    opening, usual = dict(fields), _usual_values(fields, library)
    for name, values in vary.items():
        own = overrides.get(name, fields.get(name))
        if own is None:
            own = usual[name] if usual.get(name) in values else values[0]
        elif own not in values:
            total = math.prod(len(each) + (other == name) for other, each in vary.items())
            if total <= limits.VARIANTS:
                vary[name] = _among(own, values)
            else:
                own = min(values, key=lambda value: _apart(value, own))
        (overrides if name in RULE_SPECS else opening)[name] = own
    return {**opening, "vary": vary, "overrides": tuple(overrides.items())}


def _usual_values(fields: Fields, library: Library) -> dict[str, Any]:
    mode = fields_of(figure_of(fields).views[0])["mode"]
    view = view_of({**cells_of(fields)[0], "mode": mode})
    source = library.source_of(view) if "scene" in fields else None
    if not isinstance(source, Scene):
        return fields_of(view)
    return fields_of(view) | values_in(source, view.body_change.name)


def values_in(scene: Scene, body_name: str | None) -> dict[str, Any]:
    """Those of its rules, and of the body that a figure changes."""
    own = {**vars(scene.rules), "rules": scene.rule_set}
    if (index := scene.index_of(body_name)) is not None:
        body = scene.bodies[index]
        own |= {"group": body.group, "response": body.response}
        own |= {"start_at": body.box.origin, "start_velocity": body.velocity}
    return own


def _apart(one: object, other: object) -> float:
    if isinstance(one, Vec) and isinstance(other, Vec):
        return (one - other).length
    if isinstance(one, int | float) and isinstance(other, int | float):
        return abs(one - other)
    return 0


def _among(own: Any, values: Sequence[Any]) -> list[Any]:
    """In the place where it makes the way from the first to the last shortest."""
    orders = ([*values[:at], own, *values[at:]] for at in range(len(values) + 1))
    return min(orders, key=lambda order: sum(map(_apart, order, order[1:])))
