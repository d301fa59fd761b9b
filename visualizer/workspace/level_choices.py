"""Reading the open level again under other choices, and saving those for its game."""

from dataclasses import replace
from functools import partial
from typing import Any

from visualizer.core.errors import InputError
from visualizer.core.samples import is_sample
from visualizer.platformer.levels.choices import FILE_NAME, choices_file, write_choices
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.workspace.sources import FileWatch, OpenFile, Source, read_noting
from visualizer.workspace.workspace import Workspace


def reread_level(workspace: Workspace, **choices: Any) -> None:
    """With another sector, or another level of its project."""
    if watch := _watch(workspace):
        level = replace(workspace.scene.editor.scene.level.options, **choices)
        workspace.open(watch.path, replace(watch.options, level=level))


def choose_for_level(workspace: Workspace, choices: LevelOptions) -> None:
    """Read the level again under these choices, and stay at the same place in it."""
    if (watch := _watch(workspace)) is None:
        return
    path, options = watch.path, replace(watch.options, level=choices)

    def done(scene: Source) -> None:
        workspace.scene.open(OpenFile(scene, path, options), keep_place=True)
        watch.options = options

    read = partial(read_noting, "scene", path, options, watch.reported)
    start = partial(workspace.jobs.start, "open", f"Reading {path.name}", read, done)
    workspace.files.with_consent(start)


def save_level_choices(workspace: Workspace) -> None:
    """In the game's collision.toml, or else in a new one beside the level."""
    path, level = workspace.scene.editor.document.path, workspace.scene.editor.scene.level
    if path is None or is_sample(path):
        raise InputError("A bundled sample's choices cannot be saved. Open a level of your own.")
    file = choices_file(path) or path.parent / FILE_NAME
    write_choices(file, level.in_force)
    choose_for_level(workspace, LevelOptions(name=level.options.name))
    workspace.notices.post(f"Saved {file}. Every level in that folder and below uses it.")


def _watch(workspace: Workspace) -> FileWatch | None:
    """A level that a lesson shows is not watched, and has the usual options."""
    path = workspace.scene.editor.document.path
    return None if path is None else workspace.files.watch_of("scene") or FileWatch(path)
