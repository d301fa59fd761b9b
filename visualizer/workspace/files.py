"""Opening, saving and reloading files, and asking before unsaved work is dropped."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from visualizer.core.errors import InputError, WarningNote
from visualizer.core.files import PathLike
from visualizer.core.samples import is_sample
from visualizer.core.saving import kept_words
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.scenes.scene import Scene
from visualizer.workspace.mask_editor import TerrainEditor
from visualizer.workspace.modes.scene.editor import SceneEditor
from visualizer.workspace.sources import (
    FileWatch,
    OpenFile,
    OpenImage,
    Source,
    read_noting,
    subject_of,
)

if TYPE_CHECKING:
    from visualizer.workspace.workspace import Workspace


class OpenFiles:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.awaiting_consent: tuple[str, Callable[[], object]] | None = None
        """A subject with unsaved work, and the action that would drop it."""
        self._watches: dict[str, FileWatch | None] = {}
        """For each subject that is open."""
        self._exercises: dict[str, tuple[object, object] | None] = {}
        """The subjects that a lesson opened, each with its revision once the lesson is over."""

    def is_open(self, subject: str) -> bool:
        return subject in self._watches

    def note_shown(self, subject: str, watch: FileWatch | None) -> None:
        self._watches[subject] = watch
        self._exercises.pop(subject, None)

    def begin_exercise(self, subject: str) -> None:
        """What a lesson invites the user to try is not work to be saved."""
        if subject != "trace":
            self._exercises[subject] = None

    def end_exercises(self) -> None:
        """Changes from here on are the user's own work."""
        for subject, revision in self._exercises.items():
            self._exercises[subject] = revision or self.editor_of(subject).revision

    def _is_exercise(self, subject: str) -> bool:
        if subject not in self._exercises:
            return False
        then, (edit, progress) = self._exercises[subject], self.editor_of(subject).revision
        return then is None or (then[0] is edit and then[1] == progress)

    def open(self, path: PathLike, options: OpenOptions | None = None) -> None:
        """Open any file that we can read. If it is bad, what was open stays as it is."""
        workspace = self._workspace
        watch, subject = FileWatch(Path(path).absolute(), options), subject_of(path)
        work = partial(read_noting, subject, path, watch.options, watch.reported)

        def opened(found: Source) -> None:
            workspace.show(OpenFile(found, watch.path, watch.options), workspace.mode_for(subject))
            self._watches[subject] = watch
            if not is_sample(watch.path):
                workspace.preferences.remember(watch.path)
            if not isinstance(found, OpenImage):
                guess = found.level.guess if isinstance(found, Scene) else ""
                self._mention(workspace.mode.notes(), guess)

        def read(found: Source) -> None:
            show = partial(self.with_consent, partial(opened, found), subject)
            if isinstance(found, OpenImage) and workspace.sprites.could_be_one(found):
                workspace.sprites.question = watch.path, show
            else:
                show()

        workspace.jobs.start("open", f"Opening {Path(path).name}", work, read)

    def _mention(self, notes: Sequence[str], guess: str) -> None:
        warnings = [note for note in notes if isinstance(note, WarningNote)]
        if guess:
            self._workspace.notices.post(f"{guess} If not, click Choose what is solid.")
        if warnings or (notes and not guess):
            words = warnings[0] if warnings else "Some of this file was left out or guessed."
            self._workspace.notices.post(
                f"{words} See Notes on this file, on the left.", bool(warnings)
            )

    def watch_of(self, subject: str) -> FileWatch | None:
        return self._watches.get(subject)

    def save_scene(self, path: Path) -> None:
        workspace = self._workspace
        workspace.scene.editor.save(path)
        self.note_shown(workspace.scene.subject, FileWatch(path))
        workspace.preferences.remember(path)

    def save_terrain(self, path: Path) -> None:
        workspace = self._workspace
        image, copy = workspace.terrain.save(path)
        workspace.replace_image(image)
        self.note_shown("image", FileWatch(path))
        workspace.preferences.remember(path)
        rule = f"{image.rule}{', inverted' * image.options.invert}"
        workspace.notices.post(f"Saved {path}. Its solid rule is {rule}.{kept_words(copy)}")

    def is_unsaved(self, subject: str) -> bool:
        is_work = subject != "trace" and not self._is_exercise(subject)
        return is_work and self.editor_of(subject).is_unsaved

    def editor_of(self, subject: str) -> SceneEditor | TerrainEditor:
        return self._workspace.scene.editor if subject == "scene" else self._workspace.terrain

    def with_consent(self, action: Callable[[], object], subject: str = "scene") -> None:
        """Do something that drops what is open: at once if it is saved, or else once asked."""
        workspace = self._workspace
        if (
            subject == "scene"
            and self.is_unsaved(subject)
            and not workspace.scene.editor.document.is_changed
        ):
            workspace.hunting.back_to_level()  # It is the level that would be saved, not its find.
        if self.is_unsaved(subject):
            workspace.mode.playhead.pause()
            self.awaiting_consent = subject, action
        else:
            action()

    def reload_if_saved(self) -> bool:
        workspace = self._workspace
        mode, watch = workspace.mode, self._watches.get(workspace.mode.subject)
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
                if self.is_unsaved(mode.subject):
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
