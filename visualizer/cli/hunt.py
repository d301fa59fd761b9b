"""The `hunt` command."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import click

from visualizer.cli import options, scene_options
from visualizer.cli.options import number_in, option, pair_of
from visualizer.cli.output import DIFFERENT, mention, progress_line, show, tell, warn
from visualizer.core import limits
from visualizer.core.errors import blame, ignored
from visualizer.core.files import make_folder, refuse_to_overwrite
from visualizer.core.text import count, pair
from visualizer.formats.scene_files import read_scene
from visualizer.formats.scene_writer import save_scene
from visualizer.scenes.hunt.course import EXTRAS, USUAL_BODY, course
from visualizer.scenes.hunt.finds import Find
from visualizer.scenes.hunt.hunting import USUAL_MOVES, HuntOptions, hunt


class _Line(NamedTuple):
    find: Find
    file: Path

    def to_dict(self) -> dict[str, Any]:
        return self.find.to_dict() | {"scene": str(self.file)}

    def __str__(self) -> str:
        find, fault = self.find, self.find.fault
        return (
            f"{fault.kind} ({fault.severity}), seen {count(find.count, 'time')}, as from "
            f"{pair(find.start.origin)}\n  {fault.explanation}\n  The usual cure: {find.cure}\n"
            f"  Replay it in tick {find.tick} of {self.file}"
        )


@click.command()
@click.argument("level_file", metavar="[LEVEL]", required=False)
@scene_options.move
@scene_options.rules
@option("--body", pair_of("W,H", limits.HUNT_BODY), "Its size (default: the player's, or 24,30).")
@option("--max-step", number_in(limits.HUNT_STEP, "PX"), "The most on each axis (default 16).")
@click.option("--seed", type=int, metavar="N", help="Try other moves (default 0).")
@click.option(
    "--moves",
    type=click.IntRange(1, int(limits.HUNT_MOVES.high)),
    metavar="N",
    help=f"About how many to try (default {USUAL_MOVES:,}).",
)
@click.option("--with-slopes", is_flag=True, help=f"{EXTRAS['slopes']}.")
@click.option("--with-one-way", is_flag=True, help=f"{EXTRAS['one-way']}.")
@click.option("--with-moving", is_flag=True, help=f"{EXTRAS['moving']}.")
@click.option("--out", metavar="DIR", help="For each find's scene (default: a temporary folder).")
@click.option("--check", is_flag=True, help="Exit with 1 if there is a serious fault.")
@options.level_options
@options.json_option
def command(
    level_file: str | None, out: str | None, check: bool, as_json: bool, **flags: Any
) -> int:
    """Search LEVEL, or a built-in course, for moves that break a function or a rule set."""
    reading, asked = options.reading(flags), options.given(HuntOptions, flags)
    extras = [name for name in EXTRAS if flags[f"with_{name.replace('-', '_')}"]]
    if level_file is None:
        scene = course(asked.body or USUAL_BODY, extras)
        options.warn_of_idle(reading, "scene", "the course")
    else:
        scene = read_scene(level_file, reading.level)
        options.warn_of_idle(reading, "scene", level_file)
        mention(level_file, scene.notes)
        for name in extras:
            warn(ignored(f"--with-{name}", "a level"))
    scene = scene_options.prepared(scene, reading)
    folder = None if out is None else Path(out)
    if folder:
        make_folder(folder)
    with blame(level_file), progress_line("Hunting") as progress:
        result = hunt(scene, asked, progress)
    serials = Counter[str]()
    for find in result.finds:
        folder = folder or Path(tempfile.mkdtemp(prefix="hunt-"))
        serials[find.fault.kind] += 1
        file = folder / f"{find.fault.kind}-{serials[find.fault.kind]}.toml"
        refuse_to_overwrite(file, [level_file] if level_file else [])
        save_scene(find.scene, file)
        show(_Line(find, file), as_json)
    (tell if as_json else print)(result.summary)
    return DIFFERENT if check and any(find.fault.is_serious for find in result.finds) else 0
