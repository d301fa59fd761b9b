"""The tutorial actions of a workspace: lessons, storyboards and saving figures."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec

from visualizer.core.errors import InputError
from visualizer.core.files import PathLike, unused_path, write_whole
from visualizer.core.progress import Progress
from visualizer.core.text import count
from visualizer.figures.encoders import png_bytes
from visualizer.formats.mask_files import OpenOptions
from visualizer.formats.scene_writer import write_scene
from visualizer.normals.methods import CUSTOM
from visualizer.scenes.scene import Scene
from visualizer.tutorials.fields import View, merged
from visualizer.tutorials.film import Film
from visualizer.tutorials.lessons import Lesson, Page, bundled_lessons, read_lesson
from visualizer.tutorials.recording import record
from visualizer.tutorials.storyboard import Storyboard, add_figure, has_tables, read_storyboard
from visualizer.tutorials.views import Library, apply_view, capture_view, library_of
from visualizer.workspace.mode import TickedMode
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.sources import Source
from visualizer.workspace.workspace import Workspace

NUMBERED_FRAMES = "frames"


class Guide:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.lesson: Lesson | None = None
        self.page_index = 0
        self.storyboard: Storyboard | None = None
        self.figure_index = -1
        self._displaced: dict[str, Any] = {}
        """The user's own settings, while a lesson or a storyboard shows others."""
        self._lessons_scene: object = None

    @property
    def own_preferences(self) -> Preferences:
        return msgspec.structs.replace(self.workspace.preferences, **self._displaced)

    def _give_back_preferences(self) -> None:
        for name, value in self._displaced.items():
            setattr(self.workspace.preferences, name, value)
        self._displaced = {}
        self.workspace.mode.refresh()

    def open(self, path: PathLike, options: OpenOptions | None = None) -> None:
        """Open any file: a storyboard, a lesson, or whatever the workspace reads."""
        if has_tables(path, "figure"):
            self.storyboard = read_storyboard(path)
            self.show_figure(0)
            self.workspace.preferences.remember(self.storyboard.path)
        elif has_tables(path, "page"):
            self.start(read_lesson(Path(path).absolute()))
        else:
            self.workspace.open(path, options)
            if self.lesson:
                self.close_lesson()

    def _show(self, view: View, then: Callable[[], object]) -> None:
        workspace, view = self.workspace, merged(view, view.get("strip", [{}])[0])

        def apply(source: Source) -> None:
            borrowed = (
                "probe",
                "hidden",
                "view",
                *({"theme", "convention", "magnifier"} & view.keys()),
            )
            self._displaced = {
                name: getattr(workspace.preferences, name) for name in borrowed
            } | self._displaced
            apply_view(workspace, view, source)
            then()

        def loaded(source: Source) -> None:
            # What a lesson invited the user to try in its own scene is not work to be saved.
            is_exercise = self.lesson and workspace.scene.document is self._lessons_scene
            if isinstance(source, Scene) and not is_exercise:
                workspace.with_consent(partial(apply, source))
            else:
                apply(source)

        workspace.jobs.start(
            "open", "Opening the view", lambda _: Library().source_of(view), loaded
        )

    # Lessons

    @cached_property
    def lessons(self) -> list[Lesson]:
        return bundled_lessons()

    @property
    def next_lesson(self) -> Lesson | None:
        later = (
            self.lessons[self.lessons.index(self.lesson) + 1 :]
            if self.lesson in self.lessons
            else []
        )
        return later[0] if later else None

    def start(self, lesson: Lesson, page_index: int = 0) -> None:
        page: Page = lesson.pages[page_index]

        def shown() -> None:
            self.lesson, self.page_index = lesson, page_index
            self.workspace.preferences.welcomed = True
            if "scene" in page.view:
                self._lessons_scene = self.workspace.scene.document
            if page.plays:
                mode = self.workspace.mode
                if isinstance(mode, TickedMode) and "tick" in page.view:
                    mode.seek_step(0)
                    mode.toggle_steps()
                else:
                    mode.rewind()
                    mode.toggle_play()

        self._show({"magnifier": True, **page.view}, shown)

    def turn_page(self, by: int) -> None:
        """Past the last page comes the next lesson."""
        if self.lesson and 0 <= self.page_index + by < len(self.lesson.pages):
            self.start(self.lesson, self.page_index + by)
        elif by > 0 and self.next_lesson:
            self.start(self.next_lesson)
        elif by > 0:
            self.close_lesson()

    def close_lesson(self) -> None:
        self.lesson, self.workspace.preferences.welcomed = None, True
        self._give_back_preferences()

    def close_storyboard(self) -> None:
        self.storyboard = None
        self._give_back_preferences()

    # Storyboards

    def show_figure(self, index: int) -> None:
        if self.storyboard:
            # Read again: the file may have been edited by hand since.
            self.storyboard = read_storyboard(self.storyboard.path)
            if index < len(self.storyboard.figures):
                self._show(
                    self.storyboard.figures[index].view,
                    partial(setattr, self, "figure_index", index),
                )

    def add_to_storyboard(self, path: Path) -> None:
        workspace, view = self.workspace, capture_view(self.workspace)
        if view.get("method") == CUSTOM:
            raise InputError("A storyboard never runs code, so it cannot hold your own function.")
        if "scene" in view and (
            workspace.scene.is_unsaved or workspace.scene.document.path is None
        ):
            # The figure needs the scene as it is now, not as it was last saved.
            view["scene"] = unused_path(path.parent, view["scene"].stem, ".toml")
            write_scene(workspace.scene.scene, view["scene"])
        elif "image" in view and not (image := workspace.shared.image).is_on_disk:
            view["image"] = unused_path(path.parent, image.path.stem, ".png")
            write_whole(view["image"], png_bytes(image.sheet.rgba_image()))
        self.storyboard = add_figure(path, view)
        self.figure_index = len(self.storyboard.figures) - 1
        workspace.notices.post(f"Added {self.storyboard.figures[-1].out} to {path}")

    def record_storyboard(self) -> None:
        if board := self.storyboard:

            def done(paths: list[Path]) -> None:
                self.workspace.notices.post(
                    f"Wrote {count(len(paths), 'file')} to {board.path.parent}"
                )

            self.workspace.jobs.start(
                "record", "Recording the storyboard", lambda p: record(board.path, progress=p), done
            )

    # Single figures

    def save_figure(self, folder: Path, kind: str, **fields: Any) -> None:
        """Record the canvas under a new name. `kind` is a file's suffix, or NUMBERED_FRAMES."""
        workspace = self.workspace
        view = capture_view(workspace)
        if kind not in (".png", ".svg"):
            view.pop("at_step", None)
        view, stem = merged(view, fields), Path(workspace.mode.title()).stem.replace("#", "")
        library = library_of(workspace, view)

        def work(progress: Progress) -> Path:
            is_numbered = kind == NUMBERED_FRAMES
            target = unused_path(folder, stem, "" if is_numbered else kind)
            film = Film(view, target / "frame-####.png" if is_numbered else target, library)
            # Cancelling leaves nothing behind, because nothing is written until all is drawn.
            files = list(film.files(progress))
            progress(1)
            for path, data in files:
                write_whole(path if is_numbered else unused_path(folder, stem, kind), data)
            return target

        workspace.jobs.start(
            f"figure {id(view)}",
            "Recording",
            work,
            lambda path: workspace.notices.post(f"Saved {path}"),
        )
