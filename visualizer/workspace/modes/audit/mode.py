"""What audit mode shows, and what the user can do in it."""

from dataclasses import replace
from typing import Any, ClassVar

from visualizer.audit.auditing import Audit, run_audit
from visualizer.audit.reference import Reference, reference_of
from visualizer.audit.tuning import Trial, Tuning, try_settings
from visualizer.core.geometry import Box, Vec
from visualizer.core.progress import Progress
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.audit import audit_shapes
from visualizer.figures.mask.tuning import TuneCharts
from visualizer.formats.settings import revised
from visualizer.workspace.modes.audit.settings import AuditSettings
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.session import Session
from visualizer.workspace.view import Moment

_USUAL_BUDGET = 30.0


class AuditMode(ImageMode[AuditSettings]):
    name = "audit"
    summary = "Probe the whole outline, and find the best settings"
    overlays: ClassVar = {
        "field": "The estimated normals, as a field of whiskers",
        "trouble": "The worst trouble spots in view",
        "charts": "The charts under the picture",
    }
    first_settings = AuditSettings()
    implied_by = "colour_by"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.audit: Audit | None = None
        self.tuning: Tuning | None = None
        self._reference: Reference | None = None

    @property
    def budget(self) -> float:
        return self.settings.max_tests or _USUAL_BUDGET

    @property
    def shown_settings(self) -> AuditSettings:
        return replace(self.settings, max_tests=self.budget if self.tuning else None)

    def change(self, **changes: Any) -> None:
        """None of our own settings calls for a new audit."""
        self.settings = revised(self.settings, changes)
        self.tuning = self.tuning and replace(self.tuning, max_tests=self.budget)

    def go_to(self, moment: Moment) -> None:
        if self.settings.max_tests:
            self.tune()

    def start_afresh(self) -> None:
        super().start_afresh()
        self._forget()

    def _forget(self) -> None:
        self.audit = self.tuning = self._reference = None
        self.session.jobs.cancel("audit")
        self.session.jobs.cancel("tune")

    def refresh(self) -> None:
        mask, settings = self.session.image.mask, self.session.preferences.search
        if self._reference and self._reference.mask is not mask:
            self._forget()
        known = self._reference

        def work(progress: Progress) -> Audit:
            return run_audit(known or reference_of(mask, progress), settings, progress)

        def done(audit: Audit) -> None:
            self.audit, self._reference = audit, audit.reference

        self.session.jobs.start("audit", "Auditing", work, done)

    def tune(self) -> None:
        mask, known = self.session.image.mask, self._reference

        def done(trials: tuple[Trial, ...]) -> None:
            self.tuning = Tuning(trials, self.budget)

        self.session.jobs.start(
            "tune", "Trying settings", lambda p: try_settings(known or reference_of(mask), p), done
        )

    def apply(self, trial: Trial | None) -> None:
        if trial and trial.settings != self.session.preferences.search:
            self.session.preferences.search = trial.settings
            self.refresh()

    def open_trouble(self, index: int) -> None:
        if self.audit:
            spot = self.audit.trouble[index]
            self.session.open_probe(spot.at, spot.previous_deg)

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        overlay = (
            audit_shapes(self.audit, self.settings.colour_by, camera, style) if self.audit else ()
        )
        return [*self.backdrop(camera, style), *overlay]

    def tell(self, index: int) -> StepText:
        return StepText("", "", self.audit.summary if self.audit else "The audit is not finished.")

    def values(self) -> dict[str, str | float | None]:
        facts = self.audit.to_dict() if self.audit else {}
        spots = len(facts.pop("trouble", ()))
        advice = str(self.tuning) if self.tuning else None
        return super().values() | facts | {"spots": spots, "recommendation": advice}

    @property
    def chart_height(self) -> int:
        is_shown = "charts" not in self.session.preferences.hidden
        return 200 if self.tuning and self.tuning.trials and is_shown else 0

    def charts(self, box: Box, style: Style) -> list[Pane]:
        search = self.session.preferences.search
        return TuneCharts(self.tuning, search, box, style).panes if self.tuning else []

    def press_chart(self, box: Box, at: Vec) -> None:
        search, style = self.session.preferences.search, self.session.preferences.style
        if self.tuning:
            self.apply(TuneCharts(self.tuning, search, box, style).trial_near(at))

    def press(self, pointer: Pointer) -> None:
        """Opens the very probe that the audit made nearest to here."""
        if self._reference and len(self._reference.points):
            index = self._reference.nearest(pointer.at)
            self.session.open_probe(
                self._reference.point(index), float(self._reference.previous_deg[index])
            )
