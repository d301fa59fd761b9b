"""A scene being worked on: its file, its undo history, and whether it is saved."""

from dataclasses import replace
from pathlib import Path

from visualizer.core.samples import is_sample
from visualizer.core.saving import save_document
from visualizer.formats.scene_writer import scene_bytes
from visualizer.scenes.model.scene import Scene

_MOST_UNDOS = 500


class SceneDocument:
    def __init__(self, scene: Scene, path: Path | None) -> None:
        self.scene = scene
        self._saved: Scene | None = scene
        self.path = path
        self._undo: list[Scene] = []
        self._redo: list[Scene] = []
        self._gesture: object = None

    @property
    def is_changed(self) -> bool:
        return self.scene is not self._saved

    @property
    def can_save_in_place(self) -> bool:
        return (
            self.path is not None
            and self.path.suffix.lower() == ".toml"
            and not is_sample(self.path)
        )

    def mark_unsaved(self) -> None:
        self._saved = None

    def change(self, scene: Scene, gesture: object = None) -> None:
        """Changes in a row with the same `gesture`, as in one drag, are undone together."""
        if gesture is None or gesture != self._gesture:
            self._undo = [*self._undo[-_MOST_UNDOS:], self.scene]
        self.scene, self._gesture = scene, gesture
        self._redo.clear()

    def take(self, keys: bytes) -> None:
        """Recorded keys are no edit: they stay through undo, unless an edit itself changed them."""
        old = self.scene.keys

        def with_keys(scene: Scene) -> Scene:
            return replace(scene, keys=keys) if scene.keys == old else scene

        self.scene, self._gesture = with_keys(self.scene), None
        self._undo, self._redo = [*map(with_keys, self._undo)], [*map(with_keys, self._redo)]

    def undo(self) -> None:
        self._shift(self._undo, self._redo)

    def redo(self) -> None:
        self._shift(self._redo, self._undo)

    def save(self, path: Path) -> Path | None:
        """Returns the copy of a file that held something that this would lose."""
        known = scene_bytes(self._saved, path, None) if self._saved and path == self.path else b""
        source = self.path if self.can_save_in_place else None
        copy = save_document(path, scene_bytes(self.scene, path, source), known)
        self.path, self._saved, self._gesture = path, self.scene, None
        return copy

    def _shift(self, source: list[Scene], target: list[Scene]) -> None:
        if source:
            target.append(self.scene)
            self.scene, self._gesture = source.pop(), None
