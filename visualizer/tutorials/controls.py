"""What a figure's controls are called, and which of them a lesson's `try` names."""

import re
from collections.abc import Iterable

from visualizer.core.settings import Fields
from visualizer.platformer.scenes.rules import RULE_SPECS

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
