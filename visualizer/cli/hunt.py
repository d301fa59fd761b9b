"""The `hunt` command."""

from dataclasses import replace
from functools import partial
from typing import Any

import click

from visualizer.cli import finds, game, options, output, scene_options
from visualizer.cli.finds import Acceptance, FindFolder, HuntReport, SavedFind
from visualizer.cli.options import (
    Parsed,
    flag,
    number_in,
    option,
    pair_of,
    text_option,
    whole_option,
)
from visualizer.core import limits
from visualizer.core.errors import blame, ignored
from visualizer.core.files import make_folder
from visualizer.core.geometry import Vec
from visualizer.core.text import parse_number, parse_pair
from visualizer.hunts.function.course import EXTRAS, USUAL_BODY, course
from visualizer.hunts.function.finds import FunctionFind
from visualizer.hunts.function.hunting import USUAL_MOVES, HuntOptions, hunt_function
from visualizer.hunts.function.terms import GameTerms, terms_for
from visualizer.hunts.game.choices import is_game_file
from visualizer.hunts.pipeline import INTERRUPTED
from visualizer.platformer.files import read_scene
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.scene_writer import save_scene
from visualizer.platformer.scenes.scene import Scene
from visualizer.usercode.moving import unsteadiness_of


def _top_speeds(text: str) -> Vec:
    speeds = parse_pair("it", text) if "," in text else [parse_number(text)] * 2
    return limits.vector("it", speeds, limits.HUNT_STEP)


@click.command()
@click.argument("level_file", metavar="[GAME.py | LEVEL]", required=False)
@scene_options.move
@scene_options.rules
@option("--body", pair_of("W,H", limits.HUNT_BODY), "Its size (default: the player's, or 24,30).")
@option("--max-step", Parsed("PX|X,Y", _top_speeds), "The most on each axis (default 16).")
@option("--step-unit", number_in(limits.HUNT_STEP), "Starts and steps are multiples of this.")
@option("--tile", number_in(limits.HUNT_BODY), "Make the course of whole tiles of this size.")
@text_option("--seed", "N", "Try other moves (default 0).", type=int)
@whole_option("--moves", limits.HUNT_MOVES, f"About how many to try (default {USUAL_MOVES:,}).")
@flag("--with-slopes", f"{EXTRAS['slopes']}.")
@flag("--with-one-way", f"{EXTRAS['one-way']}.")
@flag("--with-moving", f"{EXTRAS['moving']}.")
@text_option("--out", "DIR", "For each find's file (default: a temporary folder).")
@options.check_option
@game.flags
@game.hunt_flags
@finds.flags
@options.level_options
@options.json_option
def command(
    level_file: str | None, out: str | None, check: bool, as_json: bool, **flags: Any
) -> int:
    """Play GAME.py, unchanged, and find its collision bugs.

    Or search LEVEL, or a built-in course, for moves that break a function or a rule set.
    """
    report = hunted(level_file, out, flags)
    words = output.tell if as_json else output.say
    for sentence in report.opening:
        words(sentence)
    for find in report.finds:
        output.show(find, as_json)
    words(report.summary)
    if report.unsaved:
        output.complain(report.unsaved)
    if check and report.hunt.serious:
        return output.DIFFERENT
    if report.hunt.stop == INTERRUPTED:
        return output.CTRL_C
    return output.BAD_INPUT if report.unsaved or (check and report.hunt.doubt) else 0


def hunted(level_file: str | None, out: str | None, flags: dict[str, Any]) -> HuntReport:
    if level_file is not None and is_game_file(level_file):
        return game.hunt(level_file, out, flags)
    game.warn_of_idle(flags, level_file or "the course")
    reading, asked = options.reading(flags), options.given(HuntOptions, flags)
    acceptance = Acceptance(flags)
    scene = scene_options.prepared(_level(level_file, reading, asked, flags), reading)
    if out is not None:
        make_folder(out)
    with blame(level_file), output.progress_line("Hunting") as progress:
        result = acceptance.leave_out(hunt_function(scene, asked, progress))
        tiled = None
        if result.serious and not (level_file or flags["tile"]):
            made = course(asked.body or USUAL_BODY, _extras(flags), scene.tilemaps[0].tile_size.x)
            tiled = replace(scene, bodies=made.bodies, tilemaps=made.tilemaps)
        terms = None if result.stop else terms_for(result.finds, (scene, tiled), asked, progress)
    folder = FindFolder(out, level_file)
    finds = [_saved(find, folder) for find in result.finds]
    if scene.move and result.is_unsteady:
        output.tell(unsteadiness_of(scene.move))
    opening = [_in_words(terms)] if terms else []
    return HuntReport(result, finds, result.summary, folder.error or acceptance.error, opening)


def _in_words(terms: GameTerms) -> str:
    ways = {f"--tile {terms.tile:g}": "among whole tiles"} if terms.tile else {}
    ways |= {"--step-unit 1": "on whole pixels"} if terms.is_in_whole_pixels else {}
    return (
        f"The function has no serious fault {' and '.join(ways.values())}. If your game keeps to "
        f"those, give {' '.join(ways)}, and the serious finds below do not apply."
    )


def _extras(flags: dict[str, Any]) -> list[str]:
    return [name for name in EXTRAS if flags[f"with_{name.replace('-', '_')}"]]


def _level(
    file: str | None, reading: OpenOptions, asked: HuntOptions, flags: dict[str, Any]
) -> Scene:
    extras = _extras(flags)
    if file is None:
        options.warn_of_idle(reading, "scene", "the course")
        return course(asked.body or USUAL_BODY, extras, flags["tile"] or 0)
    scene = read_scene(file, reading.level)
    options.warn_of_idle(reading, "scene", file)
    output.mention(file, scene.notes)
    for name in [f"with-{name}" for name in extras] + (["tile"] if flags["tile"] else []):
        output.warn(ignored(f"--{name}", "a level"))
    return scene


def _saved(find: FunctionFind, folder: FindFolder) -> SavedFind:
    name = folder.next_stem(find.fault.kind) + ".toml"
    file = folder.save(name, partial(save_scene, find.case))
    replay = file and scene_options.replay_command(file, find.case.found_with)
    how = "It did not repeat. Its scene" if find.repeats is False else "Replay it"
    return SavedFind.of(find, [f"{how}: {replay}"] if file else [], scene=file, replay=replay)
