"""Which of a level's spawn points is the player's."""

import re
from typing import Literal

from visualizer.formats.importing import Notes
from visualizer.formats.levels import meanings
from visualizer.formats.levels.meanings import SPAWN, layer_word, own_words, plain
from visualizer.scenes.model.parts import Item, Parts, PartType

_PLAYER = re.compile(r"player|hero|^p[12]$")
_NEUTRAL = re.compile(r"(default|main|entr(y|ance)|point|marker|location|entity|object|)\d*")
_WHAT_IT_MAKES = re.compile(r"type|kind|class|name|entity|object|item|enemy|prefab|spawn|what")
_NO_NAME = re.compile(r"true|false|none|[-\d.]*")
_OTHERS = re.compile(r"item|enem|monster|npc|loot|pickup|power")

Whose = Literal["player", "unsaid", "other"]


def player_start(parts: Parts, notes: Notes) -> Item | None:
    spawns = [item for item in parts.items if meanings.is_spawn(item.sort)]
    for item in spawns:
        if _whose(item.sort) == "other":
            notes.count("Left out, as spawn points of something else", _label(item.sort))
    if not (found := possible_starts(parts)):
        return None
    if _whose(found[0].sort) == "unsaid":
        notes.say(
            f"The player starts at the {found[0].sort.title}, which does not say whose it is."
        )
    if found[1:]:
        notes.leave_out("further spawn point", len(found) - 1)
    return found[0]


def possible_starts(parts: Parts) -> list[Item]:
    """The likeliest first."""
    found = [i for i in parts.items if meanings.is_spawn(i.sort) and _whose(i.sort) != "other"]
    return sorted(found, key=lambda item: (not own_words(item.sort), _whose(item.sort) != "player"))


def _whose(sort: PartType) -> Whose:
    words, made = own_words(sort), list(map(plain, _things_made(sort)))
    if any(map(_PLAYER.search, (*words, *made))):
        return "player"
    if any("spawn" not in word for word in words or [layer_word(sort)] if SPAWN.fullmatch(word)):
        return "player"
    # An entity's other classes are tags, such as "actor", which say nothing of what it makes.
    names = [*(words[:1] if sort.form == "entity" else words), *made]
    if not all(SPAWN.fullmatch(name) or _NEUTRAL.fullmatch(name) for name in names):
        return "other"
    if _PLAYER.search(layer_word(sort)):
        return "player"
    return "other" if _OTHERS.search(layer_word(sort)) else "unsaid"


def _things_made(sort: PartType) -> list[str]:
    said = (value for key, value in sort.properties.items() if _WHAT_IT_MAKES.search(key))
    return [value for value in said if not _NO_NAME.fullmatch(value)]


def _label(sort: PartType) -> str:
    return next(iter(_things_made(sort)), sort.label or sort.layer)
