"""Opening, saving and reloading a workspace's files, and reading a level under other choices."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from visualizer.core.errors import InputError, WarningNote
from visualizer.core.files import PathLike
from visualizer.core.progress import Progress
from visualizer.core.samples import is_sample
from visualizer.core.saving import kept_words
from visualizer.platformer.levels.choices import FILE_NAME, choices_file, write_choices
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.platformer.scenes.scene import Scene
from visualizer.workspace import sprites
from visualizer.workspace.modes.mode import AnyMode
from visualizer.workspace.sources import (
    FileWatch,
    OpenFile,
    OpenImage,
    Source,
    read_noting,
    subject_of,
)
from visualizer.workspace.workspace import Workspace


def open_file(
    workspace: Workspace,
    path: PathLike,
    options: OpenOptions | None = None,
    before_it_shows: Callable[[], None] = lambda: None,
) -> None:
    """Open any file that we can read. If it is bad, what was open stays as it is."""
    watch, subject = FileWatch(Path(path).absolute(), options), subject_of(path)
    work = _reading(workspace, subject, path, watch)

    def opened(found: Source) -> None:
        before_it_shows()
        _show(workspace, subject, found, watch)
        if not is_sample(watch.path):
            workspace.preferences.remember(watch.path)
        if not isinstance(found, OpenImage):
            guess = found.level.guess if isinstance(found, Scene) else ""
            _mention(workspace, workspace.mode.notes(), guess)

    def read(found: Source) -> None:
        show = partial(workspace.with_consent, partial(opened, found), subject)
        if isinstance(found, OpenImage) and sprites.could_be_one(workspace, found):
            workspace.small_image = watch.path, show
        else:
            show()

    workspace.jobs.start("open", f"Opening {Path(path).name}", work, read)


def _reading(
    workspace: Workspace, subject: str, path: PathLike, watch: FileWatch
) -> Callable[[Progress], Source]:
    """An image is read as it was last time, unless it has outgrown that."""
    kept = watch.options
    if subject == "image":
        kept = workspace.memory.options_for(watch.path, watch.options)

    def read(progress: Progress) -> Source:
        if kept != watch.options:
            with suppress(InputError):
                return read_noting(subject, path, kept, watch.reported, progress)
        return read_noting(subject, path, watch.options, watch.reported, progress)

    return read


def _show(workspace: Workspace, subject: str, found: Source, watch: FileWatch) -> None:
    options = found.options if isinstance(found, OpenImage) else watch.options
    workspace.show(OpenFile(found, watch.path, options), workspace.mode_for(subject))
    workspace.watches[subject] = watch
    if subject == "image":
        workspace.recall_image()
    if subject == "trace" and workspace.trace.hunter:
        workspace.trace.hunter.wants_a_picture = True  # A lesson's script is not run.


def reopen(workspace: Workspace, watches: Mapping[str, FileWatch], mode: AnyMode) -> None:
    """Those files, by subject, with that mode in front."""
    fresh = {
        subject: FileWatch(watch.path, None if subject == "image" else watch.options)
        for subject, watch in watches.items()
    }
    readers = {name: _reading(workspace, name, own.path, own) for name, own in fresh.items()}

    def done(found: dict[str, Source]) -> None:
        for subject, source in found.items():
            if subject not in workspace.unsaved:
                _show(workspace, subject, source, fresh[subject])
        workspace.switch_to(mode)

    def work(progress: Progress) -> dict[str, Source]:
        return {subject: read(progress) for subject, read in readers.items()}

    workspace.jobs.start("open", "Opening what you had", work, done)


def _mention(workspace: Workspace, notes: Sequence[str], guess: str) -> None:
    warnings = [note for note in notes if isinstance(note, WarningNote)]
    if guess:
        workspace.notices.post(f"{guess} If not, click Choose what is solid.")
    if warnings or (notes and not guess):
        words = warnings[0] if warnings else "Some of this file was left out or guessed."
        workspace.notices.post(f"{words} See Notes on this file, on the left.", bool(warnings))


def save_scene(workspace: Workspace, path: Path) -> None:
    workspace.scene.editor.save(path)
    workspace.note_shown(workspace.scene.subject, FileWatch(path))
    workspace.preferences.remember(path)


def save_terrain(workspace: Workspace, path: Path) -> None:
    workspace.memory.keep()
    image, copy = workspace.terrain.save(path)
    workspace.replace_image(image)
    workspace.note_shown("image", FileWatch(path))
    workspace.memory.adopt()
    workspace.preferences.remember(path)
    rule = f"{image.rule}, inverted" if image.options.invert else image.rule
    workspace.notices.post(f"Saved {path}. Its solid rule is {rule}.{kept_words(copy)}")


def reload_if_saved(workspace: Workspace) -> bool:
    """Call a few times a second. True when another program's save was noticed."""
    if workspace.code.reload_if_saved():
        return True
    mode, watch = workspace.mode, workspace.watches.get(workspace.mode.subject)
    if mode is workspace.trace and (hunter := workspace.trace.hunter) and hunter.is_hunting:
        return hunter.take_a_glimpse()
    if watch is None or workspace.jobs.busy:
        return False
    if mode is workspace.trace and not workspace.trace.trace.was_rewritten():
        return workspace.trace.poll()
    # A game that has started again never lets its file hold still.
    if not watch.changed(must_settle=mode is not workspace.trace):
        return False
    path = watch.path
    options = workspace.masking.options if mode.subject == "image" else watch.options

    def reloaded(found: Source) -> None:
        workspace.notices.dismiss()
        with workspace.notices.reporting():
            if mode.subject in workspace.unsaved:
                raise InputError(f"{path.name} changed on disk. Your unsaved version is kept.")
            if isinstance(found, OpenImage):
                workspace.terrain.forget()
                workspace.replace_image(found)
            else:
                mode.open(OpenFile(found, path, options), keep_place=True)
            workspace.notices.post(f"Reloaded {path.name}")

    def failed(error: InputError) -> None:
        workspace.notices.post(f"Keeping the last good {mode.subject}. {error}", is_error=True)

    read = partial(read_noting, mode.subject, path, options, watch.reported)
    workspace.jobs.start("reload", f"Reloading {path.name}", read, reloaded, failed)
    return True


def reread_level(workspace: Workspace, field: str, value: Any) -> None:
    """With another sector, or another level of its project."""
    if watch := _watch(workspace):
        level = replace(workspace.scene.editor.scene.level.options, **{field: value})
        open_file(workspace, watch.path, replace(watch.options, level=level))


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
    workspace.with_consent(start)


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
    return None if path is None else workspace.watches.get("scene") or FileWatch(path)
