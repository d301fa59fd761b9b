"""Asking what would remove the fault that the playhead has been brought to."""

from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, part_of
from visualizer.referee.kinds import FAULT_KINDS
from visualizer.runs.run import Event
from visualizer.runs.simulated.what_if import LEAD_TICKS, Cure, Retrial, find_cures, sweep_start
from visualizer.workspace.modes.scene.editor import SceneEditor
from visualizer.workspace.session import Session


class WhatIf:
    def __init__(self, session: Session, editor: SceneEditor) -> None:
        self._jobs, self._editor, self._run = session.jobs, editor, editor.run
        self.chosen: Event | None = None
        self.cures: list[Cure] | None = None
        self.sweep: dict[Vec, bool] | None = None

    def forget_if_stale(self) -> None:
        """Answers belong to one fault of one run."""
        run, arrival = self._editor.run, self._editor.playhead.arrival
        if run is not self._run or (self.chosen and self.chosen not in map(Event.of, run.faults)):
            self._run = run
            self._choose(None)
        if arrival and arrival[0].kind in FAULT_KINDS and arrival[0] != self.chosen:
            self._choose(arrival[0])

    def investigate(self) -> None:
        """Try every single change of rule on the chosen fault, and sweep its start."""
        self.forget_if_stale()
        if (fault := self.chosen) is None:
            return
        world = self._run.history.world_after(max(0, fault.tick - LEAD_TICKS))
        retrial = Retrial(self._run.scene, world, fault)

        def work(progress: Progress) -> tuple[list[Cure], dict[Vec, bool]]:
            cures = find_cures(retrial, part_of(progress, 0, 2))
            return cures, sweep_start(retrial, part_of(progress, 1, 2))

        def done(found: tuple[list[Cure], dict[Vec, bool]]) -> None:
            self.cures, self.sweep = found

        self._jobs.start("what_if", "Trying other rules", work, done)

    def _choose(self, fault: Event | None) -> None:
        self._jobs.cancel("what_if")
        self.chosen, self.cures, self.sweep = fault, None, None
