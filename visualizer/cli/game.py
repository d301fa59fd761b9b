"""`hunt GAME.py` and `run GAME.py --replay FIND`."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from visualizer.cli import figure, output
from visualizer.cli.finds import Acceptance, FindFolder, HuntReport, SavedFind
from visualizer.cli.options import number_in, option, pair_of, text_option, together, whole_option
from visualizer.core import limits
from visualizer.core.errors import blame, ignored
from visualizer.core.files import make_folder
from visualizer.core.saving import save_output
from visualizer.hunts.finds import Retry
from visualizer.hunts.function.course import EXTRAS
from visualizer.hunts.game.choices import USUAL_SECONDS, game_of
from visualizer.hunts.game.find_file import read_find, save_find
from visualizer.hunts.game.hunting import hunt_game
from visualizer.hunts.game.recording import GameFind, Recording
from visualizer.hunts.game.replaying import retry
from visualizer.hunts.game.report import GameHunt, conclusions_of
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.files import FIND_SUFFIX
from visualizer.platformer.levels.choices import GAME_FIELDS, REPLAY_FIELDS
from visualizer.workspace.find_views import view_of_find

_NOT_FOR_GAMES = ("move", "rules", "body", "max_step", "step_unit", "tile", "moves")
_MOST_HOLDS_SHOWN = 24

flags = together(
    text_option(
        "--python", "EXE", "That has the game's packages (default: a .venv beside it, or ours)."
    ),
    text_option("--cwd", "DIR", "Where the game runs (default: its script's folder)."),
    text_option("--player", "EXPR", "Python that gives the player's sprite or box."),
    text_option("--solids", "EXPR", "Python that gives the solids' sprites or boxes."),
    text_option("--bodies", "EXPR", "Python that gives the balls, bullets or foes to judge."),
)
hunt_flags = together(
    text_option(
        "--keys",
        "KEY,...",
        "To press, such as left,right,space (default: those that the game reads).",
    ),
    whole_option(
        "--frames",
        limits.GAME_HUNT,
        "How many of a game's to search (default: fewer, the more its code does in one).",
    ),
    option(
        "--seconds",
        number_in(limits.GAME_SECONDS),
        f"The most that it may take (default {USUAL_SECONDS}, or no limit with --frames).",
    ),
    text_option("--opening", "STEP,...", "What gets past its menus, such as return,click:320,200."),
    option(
        "--start",
        pair_of("X,Y", limits.COORDINATE),
        "A place to put the player and search from. May be repeated.",
        multiple=True,
    ),
)


def warn_of_idle(given: Mapping[str, Any], file: str) -> None:
    for name in (name for name in GAME_FIELDS if given.get(name) not in (None, ())):
        output.warn(ignored(f"--{name}", file))


def hunt(script: str, out: str | None, given: Mapping[str, Any]) -> HuntReport:
    extras = (f"with_{name.replace('-', '_')}" for name in EXTRAS)
    for name in filter(given.get, (*_NOT_FOR_GAMES, *extras)):
        output.warn(ignored(f"--{name.replace('_', '-')}", "a game"))
    if given["overrides"]:
        output.warn(ignored("--set", "a game"))
    game, choices = game_of(script, {name: given[name] for name in (*GAME_FIELDS, "seed")})
    acceptance = Acceptance(given, game.script.parent)
    choices = replace(choices, is_thorough=given["accept"] is not None)
    if out is not None:
        make_folder(out)
    with blame(script), output.progress_line("Hunting") as progress:
        result = hunt_game(game, choices, progress)
    result = acceptance.leave_out(result)
    again = [word for name in REPLAY_FIELDS if given[name] for word in (f"--{name}", given[name])]
    folder = FindFolder(out)
    finds = [_saved(find, folder, [script, *again]) for find in result.finds]
    summary = result.summary
    has_a_map = not (result.understanding.doubt or result.understanding.census.has_a_bat)
    if has_a_map and (reached := folder.save("reached.png", partial(_draw_reach, result))):
        summary += f" {reached} shows where it went."
    opening = [*conclusions_of(result.understanding), *result.afterword]
    return HuntReport(result, finds, summary, folder.error or acceptance.error, opening)


def _saved(find: GameFind, folder: FindFolder, game: list[str]) -> SavedFind:
    stem, keys = folder.next_stem(find.fault.kind), find.more_keys["keys"]
    directions = [f"The keys: {', '.join(keys)}."]
    if len(keys) > _MOST_HOLDS_SHOWN:
        directions = [f"The keys: {len(keys)} changes, which are in the find."]
    picture = replay = None
    if file := folder.save(stem + FIND_SUFFIX, partial(save_find, find)):
        run, replay = GameRun.of(find, file), output.command_line("run", *game, "--replay", file)
        draw = partial(figure.save, source=run, is_told=False)
        picture = folder.save(f"{stem}.png", lambda to: draw(str(to), view_of_find(run, to.name)))
        directions += [
            f"See it: {f'{picture}, or ' if picture else ''}{output.command_line(file)}",
            f"Film it: {output.command_line('run', file, '--faults', '--figure', 'bug.gif')}",
        ]
    if not find.repeats:
        directions.append("It did not repeat.")
    elif replay:
        directions.append(f"After your change: {replay} --figure fix.gif")
    return SavedFind.of(find, directions, scene=file, picture=picture, replay=replay)


def _draw_reach(result: GameHunt, path: Path) -> Path | None:
    # Imported here, as no other hunt needs the painters.
    from visualizer.figures.hunts import reach_png

    return save_output(path, reach_png(result))


def _in_words(file: str, result: Retry[Recording]) -> str:
    lines = [f"{file}: {result.outcome}. {result.sentence}".strip()]
    if find := result.find:
        lines += [find.headline, f"In frame {find.tick}: {find.fault.explanation}", *find.remarks]
    if result.outcome != "still there":
        lines.append("Hunt again, to see whether anything else is left.")
    return "\n  ".join(lines)


def replay(script: str, as_json: bool, figure_file: str | None, given: Mapping[str, Any]) -> int:
    game, choices = game_of(script, {name: given[name] for name in REPLAY_FIELDS})
    stored = read_find(file := given["replay"])
    with blame(script), output.progress_line("Replaying") as progress:
        result = retry(stored, game, choices, progress)
    outcome, find, gone = result.outcome, result.find, result.gone
    if as_json:
        now = find.to_dict() if find else {}
        output.say(json.dumps(now | {"scene": file, "outcome": outcome, "missing": list(gone)}))
        if gone:
            output.tell(_in_words(file, result))
    else:
        output.say(_in_words(file, result))
    if figure_file:
        with blame(file):
            run = GameRun.of(stored, Path(file), result)
        figure.save(figure_file, view_of_find(run, figure_file), source=run)
    if not given["check"]:
        return output.BAD_INPUT if gone else 0
    if find and find.fault.is_serious:
        return output.DIFFERENT
    return output.BAD_INPUT if outcome == "no longer reached" else 0
