"""Which work is not saved. What a lesson invites the user to try is not work."""

from collections.abc import Callable

from visualizer.workspace.mask_editor import TerrainEditor
from visualizer.workspace.modes.scene.editor import SceneEditor


class UnsavedWork:
    def __init__(self, scene: SceneEditor, terrain: TerrainEditor) -> None:
        self.editors: dict[str, SceneEditor | TerrainEditor] = {"scene": scene, "image": terrain}
        self.question: tuple[str, Callable[[], object]] | None = None
        """A subject with unsaved work, and the action that would drop it."""
        self._exercises: dict[str, tuple[object, object] | None] = {}
        """The subjects that a lesson opened, each with its revision once the lesson is over."""

    def __contains__(self, subject: str) -> bool:
        if subject not in self.editors or self._is_exercise(subject):
            return False
        return self.editors[subject].is_unsaved

    def set_exercise(self, subject: str, is_one: bool) -> None:
        self._exercises.pop(subject, None)
        if is_one and subject in self.editors:
            self._exercises[subject] = None

    def end_exercises(self) -> None:
        """Changes from here on are the user's own work."""
        for subject, revision in self._exercises.items():
            self._exercises[subject] = revision or self.editors[subject].revision

    def _is_exercise(self, subject: str) -> bool:
        if subject not in self._exercises:
            return False
        then, (edit, progress) = self._exercises[subject], self.editors[subject].revision
        return then is None or (then[0] is edit and then[1] == progress)
