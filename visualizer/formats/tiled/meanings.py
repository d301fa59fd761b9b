"""What people mean by the names and custom properties that they give in Tiled.

Tiled has no idea of collision, so these are conventions; docs/levels.md lists them.
"""

import re

from visualizer.formats.tiled.model import Properties, plain
from visualizer.scenes.model.sides import SIDES, Side
from visualizer.scenes.model.tiles import CORNERS, PARTS, Tile

SOLID = ("solid", "collides", "collide", "collision", "collidable", "blocked", "static")
_ONE_WAY = ("oneway", "unisolid", "jumpthrough", "onewayplatform", "onewayplatforms")
_ATTRIBUTES = {
    **dict.fromkeys(("hurts", "hurt", "spike", "spikes", "hazard", "hazards", "deadly"), "hurts"),
    **dict.fromkeys(("fire", "lava"), "fire"),
    **{name: name for name in ("ice", "water", "ladder")},
}
FELT = frozenset(_ATTRIBUTES.values())
_PASSABLE = {"hurts", "fire", "water", "ladder"}
_ROLES = {
    **dict.fromkeys(("coin", "coins", "gem", "gems", "pickup", "pickups", "collectible"), "coin"),
    **dict.fromkeys(("goal", "exit"), "goal"),
    **{word: "hazard" for word, name in _ATTRIBUTES.items() if name in ("hurts", "fire")},
    **dict.fromkeys(("enemy", "enemies"), "enemy"),
}
_YES, _NO = ("true", "yes"), ("false", "no", "0")

SURELY_SOLID = re.compile(r"(?<!no)(?<!non)(?<!not)(colli[sd]|solid|obstacle)")
LIKELY_SOLID = re.compile(
    r"(?<!back)(?<!fore)ground|wall|platform|terrain|floor|block|bounds|oneway"
)
SCENERY = re.compile(r"back|foreground|^bg|^fg|deco|sky|parallax|shad")
REGION = re.compile(r"camera|trigger|zone|region|area|room")
SPAWN = re.compile(r"(player|hero|(player|hero)?(start(ing)?|spawn)(point|position)?)s?\d*")


def with_words(properties: Properties, *words: str) -> Properties:
    """A name or a class that we know, such as Water, counts as a property that is true."""
    known = (word for word in map(plain, words) if word in (*SOLID, *_ONE_WAY, *_ATTRIBUTES))
    return dict.fromkeys(known, "true") | properties


def said_solid(properties: Properties) -> bool | None:
    """None when the properties do not say."""
    said = [properties[name] not in _NO for name in SOLID if name in properties]
    if said:
        return any(said)
    return True if "bodytype" in properties else None


def one_way_face(properties: Properties) -> Side | None:
    said = next((properties[name] for name in _ONE_WAY if name in properties), "false")
    return None if said in _NO else next((side for side in SIDES if side == said), "top")


def named_slope(properties: Properties) -> Tile | None:
    corner = next((c for c in CORNERS if plain(c) == plain(properties.get("slope", ""))), None)
    part = properties.get("part", "")
    part = part if part in PARTS else "whole"
    return Tile(True, corner, part) if corner else None


def attributes_of(properties: Properties) -> tuple[str, ...]:
    """Any other property that is true is an attribute."""
    names = [name for name, value in properties.items() if value in _YES]
    names += re.findall(r"[^\s,;]+", properties.get("attributes", ""))
    kept = (_ATTRIBUTES.get(name, name) for name in names if name not in (*SOLID, *_ONE_WAY))
    return tuple(dict.fromkeys(kept))


def is_passable(attributes: tuple[str, ...]) -> bool:
    return bool(_PASSABLE.intersection(attributes))


def role_of(properties: Properties, *words: str) -> str:
    said = (properties.get("role", ""), *map(plain, words), *attributes_of(properties))
    return next((_ROLES[word] for word in said if word in _ROLES), "none")
