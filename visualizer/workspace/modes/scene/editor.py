"""Editing a scene, with undo. Each change is to how it starts, and the run is then made again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.samples import is_sample
from visualizer.core.saving import save_document
from visualizer.platformer.pipeline.result import Tick
from visualizer.platformer.runs.simulated import SimulatedRun
from visualizer.platformer.scene_writer import scene_bytes
from visualizer.platformer.scenes import edits
from visualizer.platformer.scenes.rules import RULE_SETS, RuleValue
from visualizer.platformer.scenes.scene import Scene, with_rules
from visualizer.usercode.function import Function
from visualizer.workspace.modes.run import RunMode
from visualizer.workspace.settings import SceneSettings

_MOST_UNDOS = 500
UNTITLED = Path("untitled.toml")

_OPENING_SECONDS = 0.04
# Beyond this many body-ticks, running again after an edit would be felt as a freeze.
_MOST_TO_RUN_AGAIN = 60_000


class SceneDocument:
    """A scene being worked on: its file, its undo history, and whether it is saved."""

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
        path = self.path
        return path is not None and path.suffix.lower() == ".toml" and not is_sample(path)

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


class SceneEditor:
    def __init__(self, mode: RunMode[SceneSettings, Tick]) -> None:
        self._mode, self.playhead = mode, mode.playhead
        self.document = SceneDocument(Scene(), None)
        self.move: Function | None = None
        """It outlasts edits and undo, which are the scene's."""
        self.run = SimulatedRun(self.document.scene)
        self._level: SceneDocument | None = None
        """Put aside while one of its finds is open."""
        self.playhead.load(self.run, 1)

    @property
    def scene(self) -> Scene:
        """With its function, and whatever has been played into it."""
        return self.run.scene

    @property
    def setup(self) -> Scene:
        """The same without its keys, which is quicker to get."""
        return self.run.history.scene

    @property
    def level(self) -> Scene:
        """The one that is hunted, whichever of its finds is open."""
        return replace(self._level.scene, move=self.move) if self._level else self.scene

    @property
    def selected(self) -> int | None:
        return self.setup.index_of(self._mode.settings.body)

    def select(self, index: int | None) -> None:
        self._mode.select(None if index is None else self.setup.bodies[index].name)

    # Which scene it is

    def open(self, document: SceneDocument, keep_place: bool = False) -> None:
        self._level = None
        self._show(document, keep_place)

    def open_find(self, scene: Scene) -> None:
        self._keep_recording()
        self._level = self._level or self.document
        self._show(SceneDocument(scene, None))

    def back_to_level(self) -> None:
        if self._level:
            self.open(self._level)

    def use_move(self, move: Function | None) -> None:
        """The same keys are played again."""
        if move is not self.move:
            self._keep_recording()
            self.move = move
            self._replay(keep_place=True)

    def save(self, path: Path) -> None:
        self._keep_recording()
        copy = self.document.save(path)
        self._mode.session.notices.saved(path, copy)

    def _show(self, document: SceneDocument, keep_place: bool = False) -> None:
        self.document = document
        self._mode.release()
        self._replay(keep_place)
        if not keep_place:
            players = (body.name for body in document.scene.bodies if body.behaviour == "player")
            self._mode.select(next(players, None))

    def _replay(self, keep_place: bool) -> None:
        scene, playhead = self.document.scene, self.playhead
        stays = keep_place and playhead.tick_number * len(scene.bodies) <= _MOST_TO_RUN_AGAIN
        tick, phase = (playhead.tick_number, playhead.current_step.phase) if stays else (1, "start")
        further = playhead.steps.index - playhead.first_of(phase) if stays else 0
        is_same_setup = keep_place and len(scene.bodies) == len(self.setup.bodies)
        selected = self.selected if is_same_setup else None
        moved = scene if scene.move is self.move else replace(scene, move=self.move)
        self.run = SimulatedRun(moved)
        playhead.load(self.run, tick)
        if self.selected is None:
            self.select(selected)  # It may have a new name.
        playhead.work(_OPENING_SECONDS)
        playhead.go_to_phase(phase, further)

    # Edits

    def start_from_here(self) -> None:
        scene = self.run.scene_at(self.playhead.tick_number)
        self.playhead.seek_tick(1)
        self.edit(scene)

    @property
    def is_unsaved(self) -> bool:
        if self._level and self._level.is_changed:
            return True
        return self.document.is_changed or self.run.history.keys != self.document.scene.keys

    @property
    def revision(self) -> tuple[object, object]:
        """The last edit, and the keys recorded since."""
        return self.document.scene, bytes(self.run.history.keys)

    @property
    def unsaved_work(self) -> tuple[Scene, Path | None]:
        """A changed level comes before a find in it."""
        if self._level and self._level.is_changed:
            return self._level.scene, self._level.path
        return self.scene, self.document.path

    def edit(self, scene: Scene, gesture: object = None) -> None:
        self._revise(partial(self.document.change, scene, gesture))

    def change_scene(self, **changes: Any) -> None:
        self.edit(replace(self.scene, **changes), tuple(changes))

    def set_gravity(self, gravity: float) -> None:
        self.change_scene(gravity=limits.GRAVITY.check("gravity", gravity))

    def change_selected(self, **changes: Any) -> None:
        if self.selected is not None:
            self.edit(edits.change_body(self.scene, self.selected, **changes))

    def delete_selected(self) -> None:
        if (index := self.selected) is not None:
            self._mode.select(None)
            self.edit(edits.remove_body(self.scene, index))

    def set_rule(self, name: str, value: RuleValue) -> None:
        scene = with_rules(self.scene, None, {name: value})
        usual = RULE_SETS[scene.rule_set].rules
        overrides = {k: v for k, v in scene.overrides.items() if v != getattr(usual, k)}
        self.edit(replace(scene, overrides=overrides), name)

    def apply_cure(self) -> None:
        self.edit(with_rules(self.scene, None, self.scene.cure))

    def undo(self) -> None:
        self._revise(self.document.undo)

    def redo(self) -> None:
        self._revise(self.document.redo)

    def _revise(self, change: Callable[[], None]) -> None:
        self._keep_recording()
        change()
        self._replay(keep_place=True)

    def _keep_recording(self) -> None:
        if self.run.history.keys != self.document.scene.keys:
            self.document.take(self.scene.keys)
