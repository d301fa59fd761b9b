"""The steps of a hunt in the window, each with what it does to the view."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from visualizer.core.errors import InputError
from visualizer.core.samples import default_scene
from visualizer.hunts.function.course import course
from visualizer.workspace.modes.game_hunter import GameHunter

if TYPE_CHECKING:
    from visualizer.workspace.workspace import Workspace


class Hunting:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def open_course(self) -> None:
        self._workspace.files.with_consent(partial(self._workspace.show_new_scene, course()))

    def use_move(self, spec: str) -> None:
        """With no scene of the user's open, it gets the course to play on."""
        workspace = self._workspace
        workspace.code.use_move(spec)
        path = workspace.scene.editor.document.path
        is_idle = not workspace.files.is_open("scene") or (path and path == default_scene())
        if is_idle and not workspace.scene.editor.is_unsaved:
            self.open_course()
        workspace.switch_to(workspace.scene)

    @property
    def is_target_in_doubt(self) -> bool:
        """A hunt of our rules would be taken for one of the user's game."""
        scene = self._workspace.scene
        return self._workspace.mode is scene and not (scene.editor.move or scene.hunter.result)

    def hunt(self) -> None:
        workspace = self._workspace
        if workspace.mode is workspace.trace:
            self._hunter.hunt()
            return
        self.back_to_level()
        workspace.scene.playhead.seek_tick(1)
        workspace.scene.hunter.start()
        workspace.canvas.fit()

    def retry(self) -> None:
        workspace = self._workspace
        (self._hunter if workspace.mode is workspace.trace else workspace.scene.hunter).retry()

    @property
    def _hunter(self) -> GameHunter:
        if (hunter := self._workspace.trace.hunter) is None:
            raise InputError("Only a game can be hunted here. Open its script, such as main.py.")
        return hunter

    def open_find(self, index: int) -> None:
        workspace = self._workspace
        workspace.scene.hunter.open(index)
        start = workspace.scene.hunter.finds[index].start
        if subject := workspace.scene.subject_of_tick():
            workspace.canvas.frame(subject.union(start or subject).grown(24))

    def back_to_level(self) -> None:
        workspace = self._workspace
        if workspace.scene.hunter.opened is not None:
            workspace.scene.hunter.back_to_level()
            workspace.canvas.fit()
