"""The three kinds of thing that a file opens as."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from visualizer.core.files import PathLike
from visualizer.core.progress import Progress
from visualizer.core.reads import Reads, noting_reads
from visualizer.core.samples import default_sample, default_scene, default_trace
from visualizer.formats.game_choices import game_of, is_game_file
from visualizer.formats.open_options import OpenOptions
from visualizer.formats.scene_files import is_scene_file, is_trace_file, read_scene
from visualizer.formats.traces.trace import read_trace
from visualizer.runs.game.run import GameRun
from visualizer.runs.logged.run import LoggedRun
from visualizer.scenes.model.scene import Scene, with_rules
from visualizer.workspace.open_image import OpenImage

Source = OpenImage | Scene | LoggedRun


class OpenFile(NamedTuple):
    source: Source
    path: Path
    options: OpenOptions


def _read_scene(path: PathLike, options: OpenOptions, _: Progress) -> Scene:
    return with_rules(read_scene(path, options.level), options.rules, dict(options.overrides))


def _read_run(path: PathLike, options: OpenOptions, progress: Progress) -> LoggedRun:
    """A game's script is not run."""
    if is_game_file(path):
        return GameRun.idle(game_of(path, {})[0].script, "")
    return read_trace(path, options, progress)


class Subject(NamedTuple):
    read: Callable[[PathLike, OpenOptions, Progress], Source]
    sample: Callable[[], Path]


SUBJECTS = {
    "image": Subject(lambda path, options, _: OpenImage.read(path, options), default_sample),
    "scene": Subject(_read_scene, default_scene),
    "trace": Subject(_read_run, default_trace),
}


def read_noting(
    subject: str, path: PathLike, options: OpenOptions, reads: Reads, progress: Progress
) -> Source:
    """The files that it names are added to `reads`."""
    with noting_reads(reads):
        return SUBJECTS[subject].read(path, options, progress)


def subject_of(path: PathLike) -> str:
    if is_trace_file(path) or is_game_file(path):
        return "trace"
    return "scene" if is_scene_file(path) else "image"
