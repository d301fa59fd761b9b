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
from visualizer.figures.draw.encoders import png_bytes
from visualizer.formats.open_options import OpenOptions
from visualizer.formats.scene_writer import write_scene
from visualizer.normals.methods import CUSTOM
from visualizer.scenes.model.scene import Scene
from visualizer.tutorials import storyboard_edits
from visualizer.tutorials.fields import View, merged
from visualizer.tutorials.film import Film
from visualizer.tutorials.lessons import Lesson, Page, bundled_lessons, read_lesson
from visualizer.tutorials.recording import record
from visualizer.tutorials.storyboard import Storyboard, has_tables, read_storyboard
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
            workspace.probe.shows_example = True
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
        def shown() -> None:
            self.figure_index = index
            self.workspace.probe.drop_example()

        if self.storyboard:
            # Read again: the file may have been edited by hand since.
            self.storyboard = read_storyboard(self.storyboard.path)
            if index < len(self.storyboard.figures):
                self._show(self.storyboard.figures[index].view, shown)

    def add_to_storyboard(self, path: Path, suffix: str = ".png", **fields: Any) -> None:
        view = _for_format(self._storable_view(path), suffix, fields)
        self.storyboard = storyboard_edits.add_figure(path, view, suffix)
        self.figure_index = len(self.storyboard.figures) - 1
        self.workspace.notices.post(f"Added {self.storyboard.figures[-1].out} to {path}")

    def update_figure(self) -> None:
        if board := self._board_afresh():
            view = self._storable_view(board.path)
            self.storyboard = storyboard_edits.update_figure(board, self.figure_index, view)
            self.workspace.notices.post(f"Updated {board.figures[self.figure_index].out}")

    @property
    def search_changes(self) -> dict[str, Any]:
        """The search settings in which the window now differs from the chosen figure."""
        figures = self.storyboard.figures if self.storyboard else ()
        settings = self.workspace.preferences.probe
        if not 0 <= self.figure_index < len(figures) or settings.method == CUSTOM:
            return {}
        view = figures[self.figure_index].view
        shown = merged(view, view.get("strip", [{}])[0])
        changes = storyboard_edits.search_changes(shown, settings)
        return {name: to for name, to in changes.items() if shown.get(name) == view.get(name)}

    def change_all_figures(self) -> None:
        changes = self.search_changes
        if board := self._board_afresh():
            self.storyboard = storyboard_edits.change_everywhere(board, self.figure_index, changes)
            self.record_storyboard()

    def _board_afresh(self) -> Storyboard | None:
        """None if no figure is chosen, or the file has lost it since."""
        board = self.storyboard = self.storyboard and read_storyboard(self.storyboard.path)
        return board if board and 0 <= self.figure_index < len(board.figures) else None

    def _storable_view(self, path: Path) -> View:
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
        return view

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
        view = _for_format(capture_view(workspace), kind, fields)
        stem = Path(workspace.mode.title()).stem.replace("#", "")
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


def _for_format(view: View, kind: str, fields: View) -> View:
    """An animation plays all the steps, wherever the cursor is."""
    return merged(view, fields if kind in (".png", ".svg") else {"at_step": None, **fields})
