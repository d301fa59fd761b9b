"""A hunt in the window: its finds, which of them is open, and which have since been fixed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress
from visualizer.core.text import count
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Theme
from visualizer.figures.hunts import hunt_shapes
from visualizer.hunts.function.finds import FunctionFind
from visualizer.hunts.function.hunting import USUAL_MAX_STEP, Hunt, HuntOptions, hunt, still_fails
from visualizer.platformer.runs.run import Event
from visualizer.referee.faults import INSIDE
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.modes.scene.editor import SceneEditor
from visualizer.workspace.session import Session


class FunctionHunter:
    def __init__(self, session: Session, editor: SceneEditor) -> None:
        self._session, self._editor = session, editor
        self.options, self._hunted = HuntOptions(), ""
        self.forget()

    def forget(self) -> None:
        self._session.jobs.cancel("hunt")
        self._session.jobs.cancel("retry")
        self._latest: list[Hunt] = []
        self.is_fixed: list[bool] = []
        """For each find, once they have been retried."""
        self.opened: int | None = None

    @property
    def result(self) -> Hunt | None:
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

        def report(so_far: Hunt) -> None:
            latest[:] = [so_far]

        def work(progress: Progress) -> Hunt:
            return hunt(level, options, progress, report)

        self._session.jobs.start("hunt", "Hunting", work, report)

    def retry(self) -> None:
        finds, level = self.finds, self._editor.level
        if not finds:
            raise InputError("There is nothing to retry until a hunt (H) has found something.")

        def done(is_fixed: list[bool]) -> None:
            self.is_fixed = is_fixed
            more = " Hunt again (H), as other moves may fail." * all(is_fixed)
            self._session.notices.post(
                f"{sum(is_fixed)} of {count(len(finds), 'find')} fixed.{more}"
            )

        def work(_: Progress) -> list[bool]:
            # Only another hunt can clear a find that would not repeat in the first place.
            return [find.repeats is not False and not still_fails(find, level) for find in finds]

        self._session.jobs.start("retry", "Retrying the finds", work, done)

    def open(self, index: int) -> None:
        """At the step that decides it."""
        find, playhead, self.opened = self.finds[index], self._editor.playhead, index
        self._editor.open_find(find.scene)
        self._editor.select(find.scene.index_of(find.fault.body))
        tick, kind = (
            (find.entered_in, INSIDE.name) if find.entered_in else (find.tick, find.fault.kind)
        )
        playhead.seek_tick(tick)
        if any(fault.kind == kind for fault in playhead.frame.faults()):
            playhead.go_to_event(Event(tick, kind, find.fault.body))

    def back_to_level(self) -> None:
        self.opened = None
        self._editor.back_to_level()

    def find_under(self, pointer: Pointer) -> int | None:
        if self.opened is not None:
            return None
        starts = ((index, find.marker.centre) for index, find in enumerate(self.finds))
        return next((index for index, at in starts if pointer.is_on(at)), None)

    def shapes(self, camera: Camera, theme: Theme) -> Iterable[Shape]:
        if self.result is None or self.opened is not None:
            return ()
        return hunt_shapes(self.result, self.is_fixed, camera, theme)
