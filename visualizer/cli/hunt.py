"""The `hunt` command."""

import itertools
import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click

from visualizer.cli import accepting, options, scene_options
from visualizer.cli.accepting import Acceptance
from visualizer.cli.options import number_in, option, pair_of
from visualizer.cli.output import (
    BAD_INPUT,
    DIFFERENT,
    INTERRUPTED,
    mention,
    progress_line,
    say,
    show,
    tell,
    tell_written,
    warn,
)
from visualizer.core import limits
from visualizer.core.errors import blame, ignored
from visualizer.core.files import is_file, make_folder
from visualizer.core.saving import set_aside
from visualizer.core.text import count, pair
from visualizer.formats.accepted import Known
from visualizer.formats.scene_files import read_scene
from visualizer.formats.scene_writer import save_scene
from visualizer.guests.moving import unsteadiness_of
from visualizer.hunt.course import EXTRAS, USUAL_BODY, course
from visualizer.hunt.finds import Find
from visualizer.hunt.hunting import USUAL_MOVES, HuntOptions, hunt
from visualizer.referee.kinds import FAULT_KINDS

_FIND_NAME = re.compile(rf"({'|'.join(FAULT_KINDS)})-\d+\.toml")


class _Line(NamedTuple):
    find: Find
    file: Path

    @property
    def replay(self) -> str:
        return scene_options.replay_command(self.file, self.find.scene.found_with)

    def to_dict(self) -> dict[str, Any]:
        return self.find.to_dict() | {"scene": str(self.file), "replay": self.replay}

    def __str__(self) -> str:
        find, fault = self.find, self.find.fault
        replay = "It did not repeat. Its scene" if find.repeats is False else "Replay it"
        cure = f"  The usual cure: {find.cure}\n" if find.cure else ""
        return (
            f"{find.origin.title} ({fault.severity}), seen {count(find.count, 'time')}, as from "
            f"{pair(find.start.origin)}\n  {fault.explanation}\n{cure}"
            f"  {replay}, at tick {find.tick}: {self.replay}"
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
@click.option(
    "--check",
    is_flag=True,
    help="Exit with 1 on a serious fault, and 2 if nothing could be judged.",
)
@accepting.flags
@options.level_options
@options.json_option
def command(
    level_file: str | None, out: str | None, check: bool, as_json: bool, **flags: Any
) -> int:
    """Search LEVEL, or a built-in course, for moves that break a function or a rule set."""
    reading, asked = options.reading(flags), options.given(HuntOptions, flags)
    acceptance = Acceptance(flags)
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
    if out is not None:
        make_folder(out)
    with blame(level_file), progress_line("Hunting") as progress:
        result = hunt(scene, asked, progress)
    new = acceptance.new_among(
        result.finds, lambda f: Known(f.origin, f.fault.is_serious, f.fault.explanation)
    )
    result = replace(result, finds=new, accepted=len(result.finds) - len(new))
    # Everything is saved before anything is printed, in case it cannot be.
    lines = _saved(result.finds, out, level_file) if result.finds or out is not None else []
    for line in lines:
        show(line, as_json)
    if scene.move and result.is_unsteady:
        tell(unsteadiness_of(scene.move))
    (tell if as_json else say)(result.summary)
    if check and result.serious:
        return DIFFERENT
    if result.stop == "interrupted":
        return INTERRUPTED
    return BAD_INPUT if check and not result.has_met_a_solid else 0


def _saved(finds: Sequence[Find], out: str | None, level_file: str | None) -> list[_Line]:
    """An earlier hunt's finds are taken away, as they would pass for this one's."""
    folder = Path(out) if out is not None else _temporary_folder()
    named = (path for path in sorted(folder.iterdir()) if _FIND_NAME.fullmatch(path.name))
    level = Path(level_file).resolve() if level_file else None
    earlier = [path for path in named if is_file(path) and path.resolve() != level]
    lines = list[_Line]()
    for find in finds:
        names = (folder / f"{find.fault.kind}-{serial}.toml" for serial in itertools.count(1))
        taken = {level, *(line.file.resolve() for line in lines)}
        file = next(path for path in names if path.resolve() not in taken)
        if copy := save_scene(find.scene, file):
            tell_written(file, copy)
        lines.append(_Line(find, file))
    for path in (path for path in earlier if all(path != line.file for line in lines)):
        copy = set_aside(path)
        tell(
            f"{path} is not a find of this hunt, and is {f'kept as {copy}' if copy else 'removed'}."
        )
    return lines


def _temporary_folder() -> Path:
    """A find names the user's files by relative paths, which cannot reach another drive."""
    is_near = Path(tempfile.gettempdir()).drive == Path.cwd().drive
    return Path(tempfile.mkdtemp(prefix="hunt-", dir=None if is_near else Path.cwd()))
