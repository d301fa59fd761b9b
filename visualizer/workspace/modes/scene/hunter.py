"""The hunt of a move function or a rule set in the window."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from visualizer.core import limits
from visualizer.core.geometry import Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Theme
from visualizer.figures.hunts import hunt_shapes
from visualizer.hunts.finds import Retry
from visualizer.hunts.function.finds import FunctionFind, retry
from visualizer.hunts.function.hunting import (
    USUAL_MAX_STEP,
    FunctionHunt,
    HuntOptions,
    hunt_function,
)
from visualizer.platformer.runs.run import Event
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.faults import INSIDE
from visualizer.workspace.modes.hunter import Hunter
from visualizer.workspace.modes.scene.editor import SceneEditor
from visualizer.workspace.session import Session


class FunctionHunter(Hunter[Scene]):
    tries, lane = FunctionHunt.tries, "retry"

    def __init__(self, session: Session, editor: SceneEditor) -> None:
        super().__init__(session)
        self._editor = editor
        self.options, self._hunted = HuntOptions(), ""
        self.forget()

    def forget(self) -> None:
        self._session.jobs.cancel("hunt")
        self._session.jobs.cancel("retry")
        self._latest: list[FunctionHunt] = []
        self.outcomes, self.opened = {}, None

    @property
    def result(self) -> FunctionHunt | None:
        """So far, while it runs."""
        return self._latest[-1] if self._latest and self._hunted == self._target else None

    @property
    def _target(self) -> str:
        """Finds are kept while this is edited, so that they can be retried."""
        move = self._editor.move
        return move.spec if move else self._editor.level.rule_set

    @property
    def finds(self) -> Sequence[FunctionFind]:
        return self.result.finds if self.result else ()

    def set_max_step(self, axis: int, pixels: float) -> None:
        most = [*self.max_step]
        most[axis] = limits.HUNT_STEP.check("the step", pixels)
        self.options = replace(self.options, max_step=Vec(*most))

    @property
    def max_step(self) -> Vec:
        usual = self.result.max_step if self.result else Vec(USUAL_MAX_STEP, USUAL_MAX_STEP)
        return self.options.max_step or usual

    def set_whole_pixels(self, is_on: bool) -> None:
        self.options = replace(self.options, step_unit=float(is_on))

    def start(self, moves: int | None = None) -> None:
        level = self._editor.level
        self.forget()
        self._hunted = self._target
        # A list of its own, so that a hunt that was cancelled reports to nobody.
        latest, options = self._latest, replace(self.options, moves=moves or self.options.moves)

        def report(so_far: FunctionHunt) -> None:
            latest[:] = [so_far]

        work = partial(hunt_function, level, options, show=report)
        self._session.jobs.start("hunt", "Hunting", work, report)

    @property
    def _source_folder(self) -> Path:
        return self._editor.move.file.parent if self._editor.move else Path()

    def _retrier(self) -> Callable[[FunctionFind], Retry[Scene]]:
        return partial(retry, level=self._editor.level)

    def open(self, index: int) -> None:
        """At the step that decides it."""
        find, playhead, self.opened = self.finds[index], self._editor.playhead, index
        self._editor.open_find(find.case)
        self._editor.select(find.case.index_of(find.fault.body))
        entry = (find.fault.cause.root or find.fault.cause).tick
        tick, kind = (entry, INSIDE.name) if entry else (find.tick, find.fault.kind)
        playhead.seek_tick(tick)
        if any(fault.kind == kind for fault in playhead.tick.faults()):
            playhead.go_to_event(Event(tick, kind, find.fault.body))

    def back_to_level(self) -> None:
        self.opened = None
        self._editor.back_to_level()

    def shapes(self, camera: Camera, theme: Theme) -> Iterable[Shape]:
        if self.result is None or self.opened is not None:
            return ()
        return hunt_shapes(self.result, self.outcomes, camera, theme)
