"""The tutorial actions of a workspace: lessons, storyboards and saving figures."""

import filecmp
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec

from visualizer.core.errors import InputError
from visualizer.core.files import PathLike, unused_path, write_whole
from visualizer.core.progress import Progress
from visualizer.core.samples import default_sample
from visualizer.core.settings import Fields, spelled
from visualizer.core.text import count
from visualizer.figures.draw.encoders import png_bytes
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.scene_writer import write_scene
from visualizer.platformer.scenes.scene import Scene
from visualizer.terrain.normals.methods import CUSTOM
from visualizer.tutorials.controls import with_own_values
from visualizer.tutorials.fields import PRESENTATION, cells_of, figure_of, refuse_code, view_of
from visualizer.tutorials.lessons import Lesson, Page, bundled_lessons, read_lesson
from visualizer.tutorials.outputs import KeptAsCopy, is_animated
from visualizer.tutorials.recording import record
from visualizer.tutorials.saving import fields_to_save
from visualizer.tutorials.shot import plays_ticks
from visualizer.tutorials.staging import Library, apply_view, capture_fields, preferences_of
from visualizer.tutorials.storyboard import (
    SEARCH,
    FigureEntry,
    Storyboard,
    add_figure,
    change_everywhere,
    is_meant_to_have,
    read_storyboard,
    update_figure,
)
from visualizer.workspace.files import open_file, reopen
from visualizer.workspace.modes.mode import AnyMode
from visualizer.workspace.modes.registry import mode_of
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.sources import FileWatch, OpenImage, Source
from visualizer.workspace.view import Moment
from visualizer.workspace.workspace import Workspace

_MOMENT = spelled(Moment())


def snapshot(workspace: Workspace) -> Fields:
    """For comparing. The window's size, and the camera's own following, make no difference."""
    own = {"crop": workspace.canvas.reframings, "magnifier": workspace.preferences.magnifier}
    return capture_fields(workspace) | own


def changes_to(figure: FigureEntry, before: Fields, workspace: Workspace) -> Fields:
    """`before` is a snapshot. None takes a field away."""
    if "strip" in figure.fields:
        raise InputError(f"{figure.out} is a strip, which only the file can describe")
    now, after, view = capture_fields(workspace), snapshot(workspace), view_of(figure.fields)
    names = {name for name in (*before, *after) if before.get(name) != after.get(name)}
    if varied := sorted(names & figure.fields.get("vary", {}).keys()):
        raise InputError(f"{figure.out} varies {', '.join(varied)}: change its values in the file")
    if type(view.settings) is not type(workspace.mode.settings):
        names |= {"crop", "tick", *figure.fields} - {"theme", "convention", "magnifier"}
    names -= {*PRESENTATION, "vary"}
    if "bounce" in names:
        names = (names | {"ticks", "crop"}) - {"tick"}
        now.pop("crop", None)
    else:
        names = _with_the_moment(names, figure, workspace.mode)
    if is_animated(figure.out) and not {"at_step", "phase"} & figure.fields.keys():
        names.discard("at_step")  # It plays them all, wherever the playhead is.
    if "crop" in names:
        names.add("zoom")
    if {"hide", "show"} & names and "overlays" in figure.fields:
        names |= {"hide", "show", "overlays"}
    return {name: now.get(name) for name in (*now, *figure.fields) if name in names}


def _with_the_moment(names: set[str], figure: FigureEntry, mode: AnyMode) -> set[str]:
    """The fields that say where the playhead stands change together, or not at all."""
    view = view_of(figure.fields)
    moment = replace(view.moment, bounce=mode.chosen_bounce)
    as_now = replace(view, settings=mode.settings, moment=moment)
    if is_animated(figure.out) and plays_ticks(as_now):
        return names - _MOMENT.keys()
    if "tick" in names:
        # The camera may have followed the action out of the old crop.
        return {*names, *_MOMENT, *(["crop"] if view.appearance.crop and mode.followed() else [])}
    return names | {"phase", "together"} if "at_step" in names else names


class Guide:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.lesson: Lesson | None = None
        self.page_index = 0
        self.has_reached_goal = False
        self.storyboard: Storyboard | None = None
        self.figure_index = -1
        self._displaced: dict[str, Any] = {}
        """The user's own settings, while a lesson or a storyboard shows others."""
        self._set_aside: dict[str, FileWatch | None] = {}
        """By subject, the files whose place a lesson or a storyboard has taken."""
        self._mode_before: AnyMode | None = None
        self._as_shown: Fields = {}
        """The window's state when the chosen figure was shown."""

    @property
    def own_preferences(self) -> Preferences:
        return msgspec.structs.replace(self.workspace.preferences, **self._displaced)

    def _give_back_preferences(self) -> None:
        for name, value in self._displaced.items():
            setattr(self.workspace.preferences, name, value)
        self._displaced, self.workspace.memory.is_paused = {}, False

    def open(self, path: PathLike, options: OpenOptions | None = None, page: int = 1) -> None:
        """Open any file: a storyboard, a lesson at a page, or whatever the workspace reads."""
        if is_meant_to_have(path, "figure"):
            self.storyboard = read_storyboard(path)
            self.show_figure(0)
            self._warn(path, self.storyboard.warnings)
            self.workspace.preferences.remember(self.storyboard.path)
        elif is_meant_to_have(path, "page"):
            lesson = read_lesson(Path(path).absolute())
            if not 1 <= page <= len(lesson.pages):
                pages = count(len(lesson.pages), "page")
                raise InputError(f"{lesson.name} has {pages}, not {page}")
            self.start(lesson, page - 1)
            self._warn(path, lesson.warnings)
        else:
            self._open_file(path, options)

    def _open_file(self, path: PathLike, options: OpenOptions | None) -> None:
        """The user's settings come back first, as an image may bring its own."""

        def before_it_shows() -> None:
            self._set_aside, self._mode_before = {}, None
            if self.lesson:
                self.close_lesson()
            self._give_back_preferences()

        open_file(self.workspace, path, options, before_it_shows)

    def _warn(self, path: PathLike, warnings: Sequence[str]) -> None:
        if warnings:
            more = f" There are {len(warnings) - 1} more warnings." if len(warnings) > 2 else ""
            said = " ".join(warnings[: 1 if more else 2])
            self.workspace.notices.post(f"{Path(path).name}: {said}{more}", is_error=True)

    def _show(self, fields: Fields, then: Callable[[], object]) -> None:
        workspace, library = self.workspace, Library([self.workspace.session.own_move])
        view = figure_of(fields).views[0]
        subject = mode_of(view.settings).subject

        def apply(source: Source) -> None:
            self._give_back_preferences()
            workspace.memory.keep()
            if not self._set_aside and workspace.mode.subject in workspace.watches:
                self._mode_before = workspace.mode
            self._set_aside.setdefault(subject, workspace.watches.get(subject))
            preferences, workspace.memory.is_paused = workspace.preferences, True
            self._displaced = {name: getattr(preferences, name) for name in preferences_of(view)}
            workspace.probe.shows_example = False
            apply_view(workspace, view, source)
            then()

        def loaded(source: Source) -> None:
            workspace.with_consent(partial(apply, source), subject)

        workspace.jobs.start("open", "Opening", lambda _: library.source_of(view), loaded)

    # Lessons

    @cached_property
    def lessons(self) -> list[Lesson]:
        return bundled_lessons()

    @property
    def next_lesson(self) -> Lesson | None:
        pairs = itertools.pairwise(self.lessons)
        return next((later for lesson, later in pairs if lesson == self.lesson), None)

    def start(self, lesson: Lesson, page_index: int = 0) -> None:
        page: Page = lesson.pages[page_index]
        fields = page.fields
        if not (fields or self.workspace.mode.subject in self.workspace.watches):
            # A page of text leaves the canvas as it is, but the canvas cannot be empty.
            others = (other.fields for other in lesson.pages if other.fields)
            fields = next(others, {"image": default_sample()})

        def shown() -> None:
            self.lesson, self.page_index, self.has_reached_goal = lesson, page_index, False
            self.workspace.preferences.welcomed = True
            if not fields:
                self.workspace.mode.playhead.pause()
                return
            self.workspace.unsaved.set_exercise(self.workspace.mode.subject, True)
            if page.plays and page.fields:
                playhead = self.workspace.mode.playhead
                playhead.reading_seconds = self.workspace.mode.reading_seconds
                if "tick" in page.fields:
                    playhead.seek_step(0)
                    playhead.toggle_steps()
                else:
                    playhead.rewind()
                    playhead.toggle_play()
            if page.goal:
                page.goal.check(self.workspace)

        if fields:
            fields = with_own_values(fields, Library([self.workspace.session.own_move]))
            self._show({"magnifier": True, **fields}, shown)
        else:
            shown()

    def watch_goal(self) -> None:
        """Only what the reader stops at counts, and not what playing passes over."""
        goal, workspace = self.lesson and self.lesson.pages[self.page_index].goal, self.workspace
        if goal and not (self.has_reached_goal or workspace.mode.playhead.busy):
            self.has_reached_goal = not workspace.jobs.busy and goal.is_met(workspace)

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
        self.workspace.unsaved.end_exercises()
        self._give_back_files()

    def close_storyboard(self) -> None:
        self.storyboard = None
        self._give_back_files()

    def _give_back_files(self) -> None:
        workspace, mode = self.workspace, self._mode_before or self.workspace.mode
        own = {subject: watch for subject, watch in self._set_aside.items() if watch}
        # An image that took nobody's place stays, and is now the user's.
        if "image" in self._set_aside.keys() - own and (watch := workspace.watches["image"]):
            own["image"] = watch
        self._set_aside, self._mode_before = {}, None
        self._give_back_preferences()
        workspace.mode.refresh()
        if own or mode is not workspace.mode:
            reopen(workspace, own, mode)

    # Storyboards

    def show_figure(self, index: int) -> None:
        if self.storyboard:
            # Read again: the file may have been edited by hand since.
            self.storyboard = read_storyboard(self.storyboard.path)
            if index < len(figures := self.storyboard.figures):
                self._show(figures[index].fields, partial(self._choose, index))

    def _choose(self, index: int) -> None:
        self.figure_index, self._as_shown = index, snapshot(self.workspace)

    def add_to_storyboard(
        self, path: Path, suffix: str = ".png", name: str = "", **fields: Any
    ) -> None:
        refuse_code(shown := fields_to_save(self.workspace, suffix, fields))
        shown[self.workspace.mode.subject], copied = self._stored_source(path)
        self.storyboard = add_figure(path, shown, suffix, name)
        self._choose(len(self.storyboard.figures) - 1)
        self.workspace.notices.post(f"Added {self.storyboard.figures[-1].out} to {path}{copied}")

    def update_figure(self) -> None:
        if board := self._board_afresh():
            figure, workspace = board.figures[self.figure_index], self.workspace
            refuse_code(changes := changes_to(figure, self._as_shown, workspace))
            source, copied = self._stored_source(board.path)
            if source != figure.fields.get(workspace.mode.subject):
                changes = {**changes, workspace.mode.subject: source}
            if changes:
                self.storyboard = update_figure(board, self.figure_index, changes)
            self._choose(self.figure_index)
            done = "Updated" if changes else "Nothing has changed in"
            workspace.notices.post(f"{done} {figure.out}{copied}")

    @property
    def search_changes(self) -> dict[str, Any]:
        """The search settings in which the window now differs from the chosen figure."""
        figures = self.storyboard.figures if self.storyboard else ()
        search = self.workspace.preferences.search
        if not 0 <= self.figure_index < len(figures) or search.method == CUSTOM:
            return {}
        fields = figures[self.figure_index].fields
        shown = cells_of(fields)[0]
        return {
            name: to
            for name, to in (vars(search) if "image" in shown else {}).items()
            if to != shown.get(name, SEARCH[name]) and shown.get(name) == fields.get(name)
        }

    def change_all_figures(self) -> None:
        changes = self.search_changes
        if board := self._board_afresh():
            self.storyboard = change_everywhere(board, self.figure_index, changes)
            self.record_storyboard()

    def _board_afresh(self) -> Storyboard | None:
        """None if no figure is chosen, or the file has lost it since."""
        board = self.storyboard = self.storyboard and read_storyboard(self.storyboard.path)
        return board if board and 0 <= self.figure_index < len(board.figures) else None

    def _stored_source(self, board: Path) -> tuple[Path, str]:
        """A figure needs its subject as it is now, so one that is not on disk is saved.

        Returns its file, and words for the notice if that is a copy.
        """
        file, scene = self.workspace.mode.file, self.workspace.scene.editor
        source, stem = file.source, file.path.stem
        if isinstance(source, Scene) and (scene.is_unsaved or scene.document.path is None):
            write_scene(source, path := unused_path(board.parent, stem, ".toml"))
        elif isinstance(source, OpenImage) and not source.is_on_disk:
            path = unused_path(board.parent, stem, ".png")
            write_whole(path, png_bytes(self.workspace.terrain.as_saved()))
        else:
            return file.path, ""
        earlier = (other for other in board.parent.iterdir() if other != path)
        copies = sorted(other for other in earlier if other.name.startswith(f"{stem}-"))
        if twin := next((other for other in copies if filecmp.cmp(other, path, False)), None):
            path.unlink()
        return twin or path, f", with your edits in {(twin or path).name}"

    def record_storyboard(self) -> None:
        if board := self.storyboard:
            own = self.workspace.session.own_move
            is_named = any("move" in figure.fields for figure in board.figures)
            move, said = [own.spec] if own and is_named else [], list[str]()

            def work(progress: Progress) -> list[Path]:
                return record(board.path, progress=progress, warn=said.append, move=move)

            def done(paths: list[Path]) -> None:
                files = count(len(paths), "file")
                # Its other warnings were posted when it was opened.
                kept = "".join(f"\n{words}" for words in said if isinstance(words, KeptAsCopy))
                self.workspace.notices.post(f"Wrote {files} to {board.path.parent}{kept}")

            self.workspace.jobs.start("record", "Recording the storyboard", work, done)
