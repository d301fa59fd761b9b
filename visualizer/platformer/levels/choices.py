"""The user's choices for a level: from flags, from the game's collision.toml, or by pointing."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.files import is_file, normalised, note_read, read_text
from visualizer.core.geometry import Vec
from visualizer.core.tables import Table, check_version
from visualizer.core.toml import editing, parse_toml, set_field
from visualizer.platformer.levels.guess import guess_uses
from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.levels.selectors import (
    checked_selector,
    covering,
    finds_anything,
    is_in_layer,
    matches,
    what_there_is,
)
from visualizer.platformer.levels.text.symbols import guess_symbols
from visualizer.platformer.scenes.level import (
    USES,
    LevelGuess,
    LevelOptions,
    Parts,
    PartType,
    Ruling,
    Use,
    a_tile_size,
)

FILE_NAME = "collision.toml"
VERSION = 1
REPLAY_FIELDS = ("python", "cwd", "player", "solids", "bodies")
GAME_FIELDS = (*REPLAY_FIELDS, "keys", "frames", "seconds", "opening", "start")
_MOST_SELECTORS = 2000


def choices_file(level: Path) -> Path | None:
    """The nearest, in the level's folder or above."""
    folder = normalised(level).parent
    note_read(folder / FILE_NAME)  # So that the window sees one appear.
    return next(filter(is_file, (each / FILE_NAME for each in (folder, *folder.parents))), None)


def choices_table(path: Path) -> Table:
    raw = parse_toml(read_text(path))
    check_version(raw, VERSION)
    return Table(raw, ("version", "top_down", "tile_size", *USES, *GAME_FIELDS))


def read_choices(path: Path) -> LevelOptions:
    with blame(path):
        table = choices_table(path)
        lists: dict[str, Any] = {use: selectors_in(table, use) for use in USES}
        size = a_tile_size(table, "tile_size") if "tile_size" in table else None
        return LevelOptions(**lists, top_down=table.flag("top_down", None), tile_size=size)


def tile_size_for(level: Path, asked: LevelOptions) -> Vec | None:
    if asked.tile_size or (file := choices_file(level)) is None:
        return asked.tile_size
    return read_choices(file).tile_size


def selectors_in(table: Table, name: str) -> tuple[str, ...]:
    if len(selectors := table.texts(name)) > _MOST_SELECTORS:
        raise InputError(f"{name} has more selectors than the limit of {_MOST_SELECTORS:,}")
    with blame(name):
        return tuple(map(checked_selector, selectors))


def write_choices(path: Path, choices: LevelOptions) -> None:
    fields: dict[str, Any] = {use: list(getattr(choices, use)) for use in USES}
    fields["top_down"] = bool(choices.top_down)
    if choices.tile_size:
        fields["tile_size"] = choices.tile_size
    write_fields(path, fields)


def write_fields(path: Path, fields: Mapping[str, Any]) -> None:
    """The file's other fields and its comments stay."""
    with editing(path, f"version = {VERSION}\n") as document:
        for name, value in fields.items():
            set_field(document, name, value)


def in_force(path: Path, asked: LevelOptions, parts: Parts, notes: Notes) -> LevelOptions:
    """Each list that is given takes the place of the file's."""
    for use in USES:
        for selector in getattr(asked, use) if not asked.is_whole else ():
            if not finds_anything(selector, parts):
                raise _unmatched(f"--{use.replace('_', '-')} {selector}", parts)
    if (file := choices_file(path)) is None or asked.is_whole:
        return asked
    saved = read_choices(file)
    if asked.layers is not None:
        saved = replace(saved, walls=())
    lists: dict[str, Any] = {use: getattr(saved, use) for use in USES if not getattr(asked, use)}
    # Not every level of a game has all of its kinds of thing, but each has some wall.
    missing = [s for own in lists.values() for s in own if not finds_anything(s, parts)]
    if lists.get("walls") and {*lists["walls"]} <= {*missing}:
        raise _unmatched(f"{file}: walls {', '.join(lists['walls'])}", parts)
    # Notes are saved with a scene, so the path is the one from the level's own folder.
    notes.say(f"The choices in {Path(os.path.relpath(file, path.parent)).as_posix()} apply.")
    for selector in missing:
        notes.count("In that file, but matching nothing here", selector)
    top_down = saved.top_down if asked.top_down is None else asked.top_down
    return replace(asked, **lists, top_down=top_down)


def _unmatched(what: str, parts: Parts) -> InputError:
    return InputError(f"{what} matches nothing. The level has: {what_there_is(parts) or 'nothing'}")


def guess_for(parts: Parts, choices: LevelOptions) -> LevelGuess | None:
    """Any `walls` turns the guess off."""
    layers = None if choices.layers is None else _named_layers(choices.layers, parts.layer_names)
    if choices.walls and layers is None:
        return None
    return guess_symbols(parts.grids[0]) if parts.is_text else guess_uses(parts, layers)


def rule_on(
    parts: Parts, choices: LevelOptions, guess: LevelGuess | None
) -> dict[PartType, Ruling]:
    why = "nothing suggests that it is solid" if guess else "no selector takes it in"
    guessed, unsaid = guess.rulings if guess else {}, Ruling("free", why)
    rulings = {part: guessed.get(part, unsaid) for part in parts.types}
    for use in USES:
        for selector in getattr(choices, use):
            ruling = Ruling(use, f"you chose {selector}", is_chosen=True)
            rulings |= {part: ruling for part in parts.types if matches(selector, part)}
    return rulings


def _named_layers(names: Iterable[str], known: Sequence[str]) -> set[str]:
    wanted = set()
    for name in names:
        found = [name] if name in known else [layer for layer in known if is_in_layer(layer, name)]
        if not found:
            raise InputError(f"there is no layer '{name}'. {suggest(name, known)}")
        wanted.update(found)
    return wanted


def choosing(parts: Parts, choices: LevelOptions, selector: str, use: Use) -> LevelOptions:
    """Those under which all that a selector takes in has this use, and nothing else changes."""
    taken = [part for part in parts.types if matches(selector, part)]
    before = rule_on(parts, choices, guess_for(parts, choices))
    wanted = {part: ruling.use for part, ruling in before.items()} | dict.fromkeys(taken, use)
    order = list(USES)

    def is_in_the_way(other: str, its_use: Use) -> bool:
        outranks = order.index(its_use) > order.index(use)
        return other == selector or (outranks and any(matches(other, part) for part in taken))

    lists: dict[str, Any] = {
        own: tuple(other for other in getattr(choices, own) if not is_in_the_way(other, own))
        for own in USES
    }
    lists[use] += (selector,)
    chosen = replace(choices, **lists, layers=None, is_whole=True)
    # What the guess or a dropped selector had taken in must now be said.
    for rank, own in enumerate(order):
        now = rule_on(parts, chosen, guess_for(parts, chosen))
        if lost := [part for part in wanted if wanted[part] == own != now[part].use]:
            allowed = {part for part in wanted if wanted[part] in (own, *order[rank:-1])}
            more: dict[str, Any] = {own: (*getattr(chosen, own), *covering(lost, allowed, parts))}
            chosen = replace(chosen, **more)
    return chosen
