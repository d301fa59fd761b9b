"""A scene being worked on: its file, its undo history, and whether it is saved."""

from dataclasses import replace
from pathlib import Path

from visualizer.core.reads import stamp_of
from visualizer.core.samples import is_sample
from visualizer.formats.scene_writer import save_scene
from visualizer.scenes.model.scene import Scene

_MOST_UNDOS = 500


class SceneDocument:
    def __init__(self, scene: Scene, path: Path | None) -> None:
        self.scene = scene
        self._saved: Scene | None = scene
        self.path = path
        self._stamp = path and stamp_of(path)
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
        """Its file may have changed since this was read from it, so a save will keep a copy."""
        self._saved = self._stamp = None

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
        """A file with comments or another program's changes is first copied; returns the copy."""
        backup = save_scene(self.scene, path, path == self.path and stamp_of(path) != self._stamp)
        self.path, self._saved, self._gesture = path, self.scene, None
        self._stamp = stamp_of(path)
        return backup

    def _shift(self, source: list[Scene], target: list[Scene]) -> None:
        if source:
            target.append(self.scene)
            self.scene, self._gesture = source.pop(), None
