"""Asking why and what if: the run's faults, their cures, and a ghost run under other rules."""

from dataclasses import replace

from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, part_of
from visualizer.scenes.debug import what_if
from visualizer.scenes.debug.events import Event
from visualizer.scenes.debug.history import History
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.world import first_world
from visualizer.scenes.pipeline.result import Tick
from visualizer.scenes.pipeline.running import ticks_from
from visualizer.scenes.referee.kinds import FAULT_KINDS
from visualizer.scenes.referee.spans import Span
from visualizer.workspace.modes.mode import Mode
from visualizer.workspace.modes.scene.run import SceneRun
from visualizer.workspace.modes.scene.settings import SceneSettings


class SceneInquiry:
    def __init__(self, mode: Mode[SceneSettings], run: SceneRun) -> None:
        self._mode, self._session, self._run = mode, mode.session, run
        self.chosen: tuple[int, Event] | None = None
        self.cures: list[what_if.Cure] | None = None
        self.sweep: dict[Vec, bool] | None = None
        self._ghost: History | None = None
        self._history = run.history

    def forget_if_stale(self) -> None:
        """Answers belong to one run."""
        history = self._run.history
        is_gone = self.chosen and self.chosen[1] not in history.events.get(self.chosen[0], ())
        if history is not self._history or is_gone:
            self._history, self._ghost = history, None
            self._choose(None)
        # The playhead was brought to a fault: by a click on it, or by a breakpoint.
        if (arrival := self._run.arrival) and arrival[0].kind in FAULT_KINDS:
            fault = self._run.tick_number, arrival[0]
            if fault != self.chosen:
                self._choose(fault)

    # Faults

    @property
    def faults(self) -> list[Span]:
        return self._run.history.faults.spans

    def go_to_fault(self, index: int) -> None:
        span, names = self.faults[index], [body.name for body in self._run.history.scene.bodies]
        self._run.go_to_event(span.tick, Event(span.first.kind, names.index(span.body)))
        self.forget_if_stale()

    def investigate(self) -> None:
        """Try every single change of rule on the chosen fault, and sweep its start."""
        if self.chosen:
            tick, event = self.chosen
            world = self._run.history.world_after(max(0, tick - what_if.LEAD_TICKS))
            retrial = what_if.Retrial(self._run.recorded_scene, world, tick, event)

            def work(progress: Progress) -> tuple[list[what_if.Cure], dict[Vec, bool]]:
                return what_if.find_cures(retrial, part_of(progress, 0, 2)), what_if.sweep_start(
                    retrial, part_of(progress, 1, 2)
                )

            def done(found: tuple[list[what_if.Cure], dict[Vec, bool]]) -> None:
                self.cures, self.sweep = found

            self._session.jobs.start("inquiry", "Trying other rules", work, done)

    def _choose(self, fault: tuple[int, Event] | None) -> None:
        self._session.jobs.cancel("inquiry")
        self.chosen, self.cures, self.sweep = fault, None, None

    # The ghost

    def _ghost_scene(self) -> Scene:
        return replace(
            self._run.recorded_scene,
            rule_set=self._mode.settings.ghost or "",
            overrides={},
            move=None,
        )

    @property
    def ghost(self) -> Tick | None:
        """The same tick under the ghost's rules and the same keys."""
        self.forget_if_stale()
        if self._mode.settings.ghost is None:
            return None
        if self._ghost is None or self._ghost.scene.rule_set != self._mode.settings.ghost:
            self._ghost = History(self._ghost_scene())
        self._ghost.adopt_keys(self._run.history.keys)
        return self._ghost.tick(self._run.tick.tick)

    def go_to_parting(self) -> None:
        run, count = self._run, max(self._run.length, self._run.history.known)
        history = run.history
        ours, theirs = (
            ticks_from(s, first_world(s), count) for s in (run.recorded_scene, self._ghost_scene())
        )

        def done(found: tuple[int, int] | None) -> None:
            if found is None:
                self._session.notices.post(f"The two runs agree for all {count:,} ticks.")
            elif run.history is history:
                run.seek_tick(found[0])
                run.select(found[1])
                run.go_to_step(what_if.parting_step(run.tick, self.ghost or run.tick, found[1]))

        self._session.jobs.start(
            "parting",
            "Comparing the runs",
            lambda p: what_if.first_parting(ours, theirs, p, count),
            done,
        )
