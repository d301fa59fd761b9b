"""A level's parts as a scene, with a player that suits it and words for what was guessed."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.core.text import first_few
from visualizer.platformer.levels.assembling import scene_of, with_player
from visualizer.platformer.levels.building import Builder
from visualizer.platformer.levels.choices import guess_for, in_force, rule_on
from visualizer.platformer.levels.meanings import player_start
from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.levels.selectors import covering
from visualizer.platformer.scenes.art import Art
from visualizer.platformer.scenes.ground import Terrain
from visualizer.platformer.scenes.level import (
    Level,
    LevelGuess,
    LevelOptions,
    Parts,
    PartType,
    Ruling,
)
from visualizer.platformer.scenes.rules import Rules
from visualizer.platformer.scenes.scene import Body, Scene

_TITLES = {"walls": "solid", "one_way": "one-way", "hurts": "hurting", "free": "free"}
_MOST_CLOSE_CHOICES, _MOST_NAMED, _MOST_TYPES = 3, 5, 50
_ADVICE = "If not, give --walls, or click Choose what is solid in the window."
_USUAL_SIDE = 30
_SMALL_BELOW = 0.75
_DISTANCES = ("light_touch", "crush_tolerance", "one_way_slack", "slope_margin", "ice_reach")


def describe_guess(rulings: Mapping[PartType, Ruling]) -> str:
    told = []
    for use in ("walls", "one_way", "hurts"):
        types = [part for part, ruling in rulings.items() if ruling.use == use]
        layers = dict.fromkeys(part.layer for part in types if part.form != "symbol")
        mixed = {part.layer for part, ruling in rulings.items() if ruling.use != use}
        names = [_part_of(layer, types) if layer in mixed else layer for layer in layers]
        listed = first_few(names, 6) or first_few([_symbol(part) for part in types], 12)
        if listed or use == "walls":
            told.append(f"{_TITLES[use]}: {listed or 'nothing'}")
    return f"Guessed to be {'; '.join(told)}."


def _symbol(part: PartType) -> str:
    return f"'{part.name}'" if part.id is None else part.name


def _part_of(layer: str, types: Iterable[PartType]) -> str:
    def name_of(part: PartType) -> str:
        plain = "tiles" if part.form == "tile" else "shapes"
        number = plain if part.id is None else f"{part.form} {part.id}"
        return part.label or number

    names = list(dict.fromkeys(name_of(part) for part in types if part.layer == layer))
    return f"{' and '.join(names)} in {layer}" if len(names) <= 2 else f"part of {layer}"


def describe_close_choices(
    guess: LevelGuess, rulings: Mapping[PartType, Ruling], parts: Parts
) -> tuple[str, ...]:
    """Each is named by selectors, so that the user can take it. What they chose is not in doubt."""
    told = list[str]()
    settled = {part for part, ruling in rulings.items() if ruling.is_chosen}
    for types, use, why in guess.close_choices:
        own = [s for s in types if s in rulings and s not in settled and rulings[s].use != use]
        if own and len(told) < _MOST_CLOSE_CHOICES:
            allowed = {*own, *(part for part, ruling in rulings.items() if ruling.use == use)}
            found = covering(own[:_MOST_TYPES], allowed, parts)
            named = " or ".join(found[:_MOST_NAMED] + ["another"] * (len(found) > _MOST_NAMED))
            told.append(f"A close choice: {named} could be {_TITLES[use]}, since {why}.")
        settled.update(own)
    return tuple(told)


class LevelFile(NamedTuple):
    """What a reader makes of a level's file."""

    parts: Parts
    art: Art | None
    notes: Notes
    levels: tuple[str, ...] = ()
    level: str = ""


def level_scene(path: Path, file: LevelFile, options: LevelOptions) -> Scene:
    parts, notes = file.parts, file.notes
    choices = in_force(path, options, parts, notes)
    guessed = guess_for(parts, choices)
    rulings = rule_on(parts, choices, guessed)
    guess = "" if guessed is None or choices.layers is not None else describe_guess(rulings)
    close = describe_close_choices(guessed, rulings, parts) if guessed and guess else ()
    built = Builder(parts, rulings, notes)
    read = Level(options, file.levels, file.level, parts.extent, parts)
    level = replace(read, rulings=rulings, in_force=choices, guess=guess, close_choices=close)
    scene = replace(
        scene_of(built.tilemaps, built.bodies),
        terrains=(Terrain.drawn(built.ground),) if built.ground else (),
        art=file.art,
        level=level,
        top_down=bool(choices.top_down),
    )
    scene = _with_player(scene, parts, notes)
    advised = [f"{guess} {_ADVICE}"] if guess else []
    return replace(scene, notes=(*advised, *close, *notes.told()))


def _with_player(scene: Scene, parts: Parts, notes: Notes) -> Scene:
    """Its size, gravity and jump suit the tiles, and so do the rules' distances."""
    start = player_start(parts, notes)
    side = max(3.75, min(parts.tile_size) * _USUAL_SIDE / 32)
    size, places = Vec(side, side), []
    if start and min(start.box.size) >= min(side, _USUAL_SIDE / 2):
        size, places = start.box.size, [start.box.origin]
    elif start:
        feet = Vec(start.box.centre.x, start.box.bottom)
        places = [feet - Vec(side / 2, side), feet - size * 0.5, feet]
    limits.vector("the spawn point's size", size, limits.SIZE)
    scale = round(clamp(min(size) / _USUAL_SIDE, 0.125, 2), 3)
    speed, jump = round(Body.speed * scale, 2), round(Body.jump * scale, 2)
    player = Body("player", Box(0, 0, *size), behaviour="player", speed=speed, jump=jump)
    scene = replace(scene, gravity=round(Scene.gravity * scale, 3))
    if (small := min(scale, min(parts.tile_size) / 16)) < _SMALL_BELOW:
        overrides = {name: round(getattr(Rules, name) * small, 2) for name in _DISTANCES}
        scene = replace(scene, overrides={**overrides, "speed_cap": max(min(size) // 2, 1)})
        notes.say("The rules' distances and speed cap are scaled down, to suit so small a player.")
    scene, is_at_spawn = with_player(scene, player, places)
    if not is_at_spawn:
        unsaid = "No cell is a lone P or @" if parts.is_text else "No spawn point is the player's"
        cause = "Its spawn point is in a solid" if start else unsaid
        notes.say(f"{cause}, so the player starts at a free spot.")
    return scene
