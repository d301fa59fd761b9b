"""Audit mode: the whole outline probed at once, and settings tuned for it."""

from collections.abc import Callable
from dataclasses import replace

from visualizer.audit.auditing import Audit, run_audit
from visualizer.audit.reference import Reference, reference_of
from visualizer.audit.tuning import Trial, Tuning, try_settings
from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.core.listing import Listing
from visualizer.core.progress import Progress
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.audit import audit_shapes
from visualizer.figures.mask.tuning import TuneCharts
from visualizer.workspace.mode import ImageMode, Pointer
from visualizer.workspace.shared import Shared


class AuditMode(ImageMode):
    name = "audit"
    summary = "Probe the whole outline, and find the best settings"
    overlays = ("field", "trouble", "charts")
    has_timeline = False

    def __init__(self, shared: Shared, open_probe: Callable[[Vec, float], None]) -> None:
        super().__init__(shared)
        self.colouring = "deviation"
        self.max_tests = 30.0
        self.audit: Audit | None = None
        self.tuning: Tuning | None = None
        self._open_probe = open_probe
        self._reference: Reference | None = None

    def clear(self) -> None:
        self.audit = self.tuning = self._reference = None
        self.shared.jobs.cancel("audit")
        self.shared.jobs.cancel("tune")

    def refresh(self) -> None:
        mask, settings = self.shared.image.mask, self.shared.preferences.probe
        if self._reference and self._reference.mask is not mask:
            self.clear()
        known = self._reference

        def work(progress: Progress) -> Audit:
            return run_audit(known or reference_of(mask, progress), settings, progress)

        def done(audit: Audit) -> None:
            self.audit, self._reference = audit, audit.reference

        self.shared.jobs.start("audit", "Auditing", work, done)

    def tune(self) -> None:
        mask, known = self.shared.image.mask, self._reference

        def done(trials: tuple[Trial, ...]) -> None:
            self.tuning = Tuning(trials, self.max_tests)

        self.shared.jobs.start(
            "tune", "Trying settings", lambda p: try_settings(known or reference_of(mask), p), done
        )

    def set_budget(self, tests: float) -> None:
        self.max_tests = limits.TEST_BUDGET.check("the budget", tests)
        self.tuning = self.tuning and replace(self.tuning, max_tests=tests)

    def apply(self, trial: Trial | None) -> None:
        if trial and trial.settings != self.shared.preferences.probe:
            self.shared.preferences.probe = trial.settings
            self.refresh()

    def open_trouble(self, index: int) -> None:
        if self.audit:
            spot = self.audit.trouble[index]
            self._open_probe(spot.at, spot.previous_deg)

    def focus(self) -> Box | None:
        return None

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        overlay = audit_shapes(self.audit, self.colouring, camera, style) if self.audit else ()
        return [*self.backdrop(camera, style), *overlay]

    def listing(self) -> Listing:
        return Listing(())

    def tell(self, index: int) -> StepText:
        return StepText("", "", self.audit.summary if self.audit else "The audit is not finished.")

    def values(self) -> dict[str, str | float | None]:
        facts = self.audit.to_dict() if self.audit else {}
        spots = len(facts.pop("trouble", ()))
        advice = str(self.tuning) if self.tuning else None
        return super().values() | facts | {"spots": spots, "recommendation": advice}

    @property
    def chart_height(self) -> int:
        return (
            200
            if self.tuning and self.tuning.trials and "charts" not in self.shared.preferences.hidden
            else 0
        )

    def charts(self, box: Box, style: Style) -> list[Pane]:
        return (
            TuneCharts(self.tuning, self.shared.preferences.probe, box, style).panes
            if self.tuning
            else []
        )

    def press_chart(self, box: Box, at: Vec) -> None:
        preferences = self.shared.preferences
        if self.tuning:
            self.apply(
                TuneCharts(self.tuning, preferences.probe, box, preferences.style).trial_near(at)
            )

    def can_grab(self, pointer: Pointer) -> bool:
        return False

    def press(self, pointer: Pointer) -> None:
        """Opens the very probe that the audit made nearest to here."""
        if self._reference and len(self._reference.points):
            index = self._reference.nearest(pointer.at)
            self._open_probe(
                self._reference.point(index), float(self._reference.previous_deg[index])
            )

    def drag(self, pointer: Pointer) -> None:
        """A press has already left this mode."""

    def release(self) -> None:
        """Nothing is ever held."""
