"""Undoing throws and edits of the terrain, in the order in which they were made."""

from collections.abc import Callable

from visualizer.workspace.mask_editor import TerrainEditor
from visualizer.workspace.modes.ball import BallMode
from visualizer.workspace.session import Throw

_Throws = list[tuple[Throw, object]]
"""Each with the edit of the terrain that came last before it."""


class ImageHistory:
    def __init__(self, terrain: TerrainEditor, ball: BallMode) -> None:
        self._terrain, self._ball = terrain, ball
        self.forget()

    def forget(self) -> None:
        self._undo: _Throws = []
        self._redo: _Throws = []

    def note(self, replaced: Throw) -> None:
        self._undo, self._redo = [*self._undo, (replaced, self._terrain.last_edit)], []
        self._terrain.forget_redo()

    def undo(self) -> None:
        self._shift(self._undo, self._redo, self._terrain.undo)

    def redo(self) -> None:
        self._redo = [each for each in self._redo if self._terrain.can_come_to(each[1])]
        self._shift(self._redo, self._undo, self._terrain.redo)

    def _shift(self, source: _Throws, target: _Throws, shift_an_edit: Callable[[], None]) -> None:
        edit = self._terrain.last_edit
        if not (source and source[-1][1] is edit):
            shift_an_edit()
        # With no edit left to shift, a throw's own was undone in another tool.
        if source and self._terrain.last_edit is edit:
            target.append((self._ball.swap(source.pop()[0]), edit))
