"""What people mean by the names and custom properties that they give in a level editor.

These are conventions; docs/levels.md lists them.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from visualizer.scenes.model.parts import PartType
from visualizer.solids.shapes import CORNERS, PARTS, Tile
from visualizer.solids.sides import SIDES, Side

SOLID = ("solid", "collides", "collide", "collision", "collidable", "blocked", "static")
_NOT_SOLID = ("nocollide", "nocollision", "passable", "sensor", "issensor", "istrigger")
_ONE_WAY = re.compile(r"oneway|unisolid|semisolid|jumpthr(ough|u)|dropthr(ough|u)")
_ATTRIBUTES = {
    "hurts": re.compile(r"(is)?(hurts?|hazards?|deadly|lethal|kills?|death)|.*spikes?"),
    "fire": re.compile(r"fire|lava"),
    **{name: re.compile(f"{name}s?") for name in ("ice", "water", "ladder")},
}
FELT = frozenset(_ATTRIBUTES)
HARMS = frozenset({"hurts", "fire"})
_ROLES = {
    "coin": re.compile(r"(coin|gem|pickup|collect[ia]ble)(s|entity)?"),
    "goal": re.compile(r"goal|exit"),
    "enemy": re.compile(r"enemy|enemies|mobs?"),
}
_YES, _NO = ("true", "yes"), ("false", "no", "0", "none", "")

WALL = re.compile(r"(invisible)?(wall|blocker|solid|collider|collision|obstacle)s?\d*")
SURELY_SOLID = re.compile(r"(?<!no)(?<!non)(?<!not)(?<!semi)(?<!uni)(colli[sd]|solid|obstacle)")
GROUND = re.compile(r"(?<!back)(?<!fore)ground|wall|terrain|floor|block|bounds|^main")
ROCK = re.compile(r"wall|solid|(?<!back)(?<!fore)ground|dirt|stone|rock|block|brick|colli[sd]")
WALLED = re.compile(r"wall|solid|obstacle|colli[sd]")
AIR = re.compile(r"^air|sky|background")
FLOOR = re.compile(r"floor|ground|dirt|grass|sand|path|road")
BARRIER = re.compile(
    r"wall|solid|obstacle|barrier|block|fence|hedge|bush|tree|boulder|pillar|column|crate|barrel|"
    r"cliff|building|house|furniture|table"
)
"""What stands in the way in a level that is seen from above."""
PASSABLE = re.compile(
    r"floor|grass|flower|path|road|sand|carpet|rug|bridge|stair|rope|vine|door|gate|portal|"
    rf"{AIR.pattern}|empty|void|free|walk|spawn|start|player|check|save|item|light"
)
PLATFORM = re.compile(r"(?<!moving)(platforms?|shelf|shelves|ledges?)\d*$")
SCENERY = re.compile(r"back|foreground|^bg|^fg|deco|sky|parallax|shad|above|detail")
REGION = re.compile(r"camera|trigger|zone|region|area|room|sensor")
SPAWN = re.compile(r"(main)?(player|hero|(player|hero)?(start(ing)?|spawn)(point|position)?)s?\d*")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """One spelling for One-Way, one_way and oneWay."""
    return re.sub(r"[\W_]", "", name.lower())


def is_true(value: str) -> bool:
    return value not in _NO


def own_words(sort: PartType) -> list[str]:
    return [plain(word) for word in (sort.name, *sort.classes) if word]


def layer_word(sort: PartType) -> str:
    return plain(sort.layer.rpartition("/")[2])


def _said(sort: PartType) -> dict[str, str]:
    """A name or a class, such as Water, counts as a property that is true."""
    words = dict.fromkeys((layer_word(sort), *own_words(sort)), "true")
    return {**words, **sort.layer_properties, **sort.properties}


def said_solid(properties: Mapping[str, str]) -> bool | None:
    """None when the properties do not say."""
    if any(is_true(properties.get(name, "")) for name in _NOT_SOLID):
        return False
    if said := [is_true(properties[name]) for name in SOLID if name in properties]:
        return any(said)
    return True if "bodytype" in properties else None


def is_marked_solid(sort: PartType) -> bool:
    return bool(said_solid(sort.properties) or any(word in SOLID for word in own_words(sort)))


def is_a_harm(word: str) -> bool:
    return any(_ATTRIBUTES[harm].fullmatch(plain(word)) for harm in HARMS)


def one_way_face(sort: PartType) -> Side | None:
    said = _said(sort)
    values = [value for name, value in said.items() if _ONE_WAY.search(name)]
    values += ["true" for name in SOLID if _ONE_WAY.search(plain(said.get(name, "")))]
    if not values or not is_true(values[-1]):
        return None
    face: Side = next((side for side in SIDES if side == values[-1]), "top")
    is_its_own = any(_ONE_WAY.search(name) for name in (*sort.properties, *own_words(sort)))
    return sort.flipped_faces.get(face, face) if is_its_own else face


def named_slope(properties: Mapping[str, str]) -> Tile | None:
    corner = next((c for c in CORNERS if plain(c) == plain(properties.get("slope", ""))), None)
    part = properties.get("part", "")
    if corner is None:
        return None
    return Tile(True, corner, part if part in PARTS else "whole")


def attributes_of(sort: PartType) -> tuple[str, ...]:
    """Those that we know by any of their names, and any other property that is true."""
    names = [name for name, value in _said(sort).items() if value in _YES]
    listed = re.findall(r"[^\s,;]+", sort.properties.get("attributes", ""))
    found = []
    for name in (*names, *listed):
        known = next((own for own, words in _ATTRIBUTES.items() if words.fullmatch(name)), None)
        is_given = name in sort.properties or name in sort.layer_properties or name in listed
        if known or (is_given and name not in (*SOLID, *_NOT_SOLID) and not _ONE_WAY.search(name)):
            found.append(known or name)
    return tuple(dict.fromkeys(found))


def role_of(sort: PartType) -> str:
    words = (sort.properties.get("role", ""), *own_words(sort), layer_word(sort))
    return next(
        (role for word in words for role, own in _ROLES.items() if own.fullmatch(word)), "none"
    )


def is_spawn(sort: PartType) -> bool:
    """By its own name or class, or with neither by its layer's name."""
    return not sort.is_in_a_grid and any(
        map(SPAWN.fullmatch, own_words(sort) or [layer_word(sort)])
    )
