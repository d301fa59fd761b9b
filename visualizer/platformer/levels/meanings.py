"""What people mean by the names and properties that they give in a level editor.

These are conventions; docs/levels.md lists them.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.scenes.level import Item, Parts, PartType
from visualizer.referee.solids import CORNERS, PARTS, SIDES, Side, Tile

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
_PLAYER = re.compile(r"player|hero|^p[12]$")
_NEUTRAL = re.compile(r"(default|main|entr(y|ance)|point|marker|location|entity|object|)\d*")
_WHAT_IT_MAKES = re.compile(r"type|kind|class|name|entity|object|item|enemy|prefab|spawn|what")
_NO_NAME = re.compile(r"true|false|none|[-\d.]*")
_OTHERS = re.compile(r"item|enem|monster|npc|loot|pickup|power")

Whose = Literal["player", "unsaid", "other"]


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """One spelling for One-Way, one_way and oneWay."""
    return re.sub(r"[\W_]", "", name.lower())


def is_true(value: str) -> bool:
    return value not in _NO


def own_words(part: PartType) -> list[str]:
    return [plain(word) for word in (part.name, *part.classes) if word]


def layer_word(part: PartType) -> str:
    return plain(part.layer.rpartition("/")[2])


def _said(part: PartType) -> dict[str, str]:
    """A name or a class, such as Water, counts as a property that is true."""
    words = dict.fromkeys((layer_word(part), *own_words(part)), "true")
    return {**words, **part.layer_properties, **part.properties}


def said_solid(properties: Mapping[str, str]) -> bool | None:
    """None when the properties do not say."""
    if any(is_true(properties.get(name, "")) for name in _NOT_SOLID):
        return False
    if said := [is_true(properties[name]) for name in SOLID if name in properties]:
        return any(said)
    return True if "bodytype" in properties else None


def is_marked_solid(part: PartType) -> bool:
    return bool(said_solid(part.properties) or any(word in SOLID for word in own_words(part)))


def is_a_harm(word: str) -> bool:
    return any(_ATTRIBUTES[harm].fullmatch(plain(word)) for harm in HARMS)


def one_way_face(part: PartType) -> Side | None:
    said = _said(part)
    values = [value for name, value in said.items() if _ONE_WAY.search(name)]
    values += ["true" for name in SOLID if _ONE_WAY.search(plain(said.get(name, "")))]
    if not values or not is_true(values[-1]):
        return None
    face: Side = next((side for side in SIDES if side == values[-1]), "top")
    is_its_own = any(_ONE_WAY.search(name) for name in (*part.properties, *own_words(part)))
    return part.flipped_faces.get(face, face) if is_its_own else face


def named_slope(properties: Mapping[str, str]) -> Tile | None:
    corner = next((c for c in CORNERS if plain(c) == plain(properties.get("slope", ""))), None)
    part = properties.get("part", "")
    if corner is None:
        return None
    return Tile(True, corner, part if part in PARTS else "whole")


def attributes_of(part: PartType) -> tuple[str, ...]:
    """Those that we know by any of their names, and any other property that is true."""
    names = [name for name, value in _said(part).items() if value in _YES]
    listed = re.findall(r"[^\s,;]+", part.properties.get("attributes", ""))
    found = []
    for name in (*names, *listed):
        known = next((own for own, words in _ATTRIBUTES.items() if words.fullmatch(name)), None)
        is_given = name in part.properties or name in part.layer_properties or name in listed
        if known or (is_given and name not in (*SOLID, *_NOT_SOLID) and not _ONE_WAY.search(name)):
            found.append(known or name)
    return tuple(dict.fromkeys(found))


def role_of(part: PartType) -> str:
    words = (part.properties.get("role", ""), *own_words(part), layer_word(part))
    roles = (role for word in words for role, own in _ROLES.items() if own.fullmatch(word))
    return next(roles, "none")


def is_spawn(part: PartType) -> bool:
    """By its own name or class, or with neither by its layer's name."""
    words = own_words(part) or [layer_word(part)]
    return not part.is_in_a_grid and any(map(SPAWN.fullmatch, words))


def player_start(parts: Parts, notes: Notes) -> Item | None:
    spawns = [item for item in parts.items if is_spawn(item.type)]
    for item in spawns:
        if _whose(item.type) == "other":
            notes.count("Left out, as spawn points of something else", _label(item.type))
    if not (found := possible_starts(parts)):
        return None
    if _whose(found[0].type) == "unsaid":
        title = found[0].type.title
        notes.say(f"The player starts at the {title}, which does not say whose it is.")
    if found[1:]:
        notes.leave_out("further spawn point", len(found) - 1)
    return found[0]


def possible_starts(parts: Parts) -> list[Item]:
    """The likeliest first."""
    found = [i for i in parts.items if is_spawn(i.type) and _whose(i.type) != "other"]
    return sorted(found, key=lambda item: (not own_words(item.type), _whose(item.type) != "player"))


def _whose(part: PartType) -> Whose:
    words, made = own_words(part), list(map(plain, _things_made(part)))
    if any(map(_PLAYER.search, (*words, *made))):
        return "player"
    if any("spawn" not in word for word in words or [layer_word(part)] if SPAWN.fullmatch(word)):
        return "player"
    # An entity's other classes are tags, such as "actor", which say nothing of what it makes.
    names = [*(words[:1] if part.form == "entity" else words), *made]
    if not all(SPAWN.fullmatch(name) or _NEUTRAL.fullmatch(name) for name in names):
        return "other"
    if _PLAYER.search(layer_word(part)):
        return "player"
    return "other" if _OTHERS.search(layer_word(part)) else "unsaid"


def _things_made(part: PartType) -> list[str]:
    said = (value for key, value in part.properties.items() if _WHAT_IT_MAKES.search(key))
    return [value for value in said if not _NO_NAME.fullmatch(value)]


def _label(part: PartType) -> str:
    return next(iter(_things_made(part)), part.label or part.layer)
