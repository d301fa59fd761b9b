"""What audit mode shows, and what the user can do in it."""

from dataclasses import replace
from typing import Any, ClassVar

from visualizer.audit.auditing import Audit, run_audit
from visualizer.audit.reference import Reference, reference_of
from visualizer.audit.tuning import Trial, Tuning, try_settings
from visualizer.core.geometry import Box, Vec
from visualizer.core.progress import Progress
from visualizer.core.settings import revised
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.audit import SPOT_MARGIN_PX, audit_shapes
from visualizer.figures.mask.tuning import TuneCharts
from visualizer.masks.mask import Mask
from visualizer.workspace.modes.audit.settings import AuditSettings
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.pointing import Pointer
from visualizer.workspace.session import Finding, Session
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
    follows_strokes = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.audit: Audit | None = None
        self.shown: Audit | None = None
        """With the spots of the chosen cause."""
        self.tuning: Tuning | None = None
        self._version: tuple[Mask | None, int] = None, 0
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
        if self.tuning and self.tuning.slack != self.settings.slack:
            self.tuning = None
        self.tuning = self.tuning and replace(self.tuning, max_tests=self.budget)
        self.shown = self.audit and self.audit.only(self.settings.cause)

    def go_to(self, moment: Moment) -> None:
        if self.settings.max_tests:
            self.tune()

    def start_afresh(self) -> None:
        super().start_afresh()
        self._forget()
        self.change(cause=None)
        self._version = None, 0

    def _forget(self, keeps_audit: bool = False) -> None:
        self.tuning = self._reference = None
        if not keeps_audit:
            self.audit = self.shown = None
        self.session.jobs.cancel("audit")
        self.session.jobs.cancel("tune")

    def refresh(self) -> None:
        mask, settings = self.session.image.mask, self.session.preferences.search
        if self._version != (version := (mask, len(mask.edits))):
            # After a stroke, the old audit stays on show until the new one is ready.
            self._forget(keeps_audit=self._version[0] is mask)
            self._version = version
        known = self._reference

        def work(progress: Progress) -> Audit:
            return run_audit(known or reference_of(mask, progress), settings, progress)

        def done(audit: Audit) -> None:
            self.audit, self._reference = audit, audit.reference
            self.change()

        self.session.jobs.start("audit", "Auditing", work, done)

    def tune(self) -> None:
        mask, known, slack = self.session.image.mask, self._reference, self.settings.slack

        def work(progress: Progress) -> tuple[Trial, ...]:
            return try_settings(known or reference_of(mask), progress, slack)

        def done(trials: tuple[Trial, ...]) -> None:
            self.tuning = Tuning(trials, self.budget, slack)

        self.session.jobs.start("tune", "Trying settings", work, done)

    def apply(self, trial: Trial | None) -> None:
        if trial and trial.settings != self.session.preferences.search:
            self.session.preferences.search = trial.settings
            self.refresh()

    def open_trouble(self, index: int) -> None:
        if self.shown:
            spot = self.shown.trouble[index]
            self.session.open_finding(Finding(spot.at, spot.previous_deg, spot.cause, spot.advice))

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        overlay = (
            audit_shapes(self.shown, self.settings.colour_by, camera, style) if self.shown else ()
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
        """Opens a spot's worst probe, or else the one that the audit made nearest to here."""
        spots, margin = (
            self.shown.trouble if self.shown else [],
            SPOT_MARGIN_PX / pointer.camera.zoom,
        )
        for index, spot in enumerate(spots):
            if max(spot.area.size) < 12 * margin and spot.area.grown(margin).contains(pointer.at):
                self.open_trouble(index)
                return
        if (outline := self._reference) and len(outline.points):
            index = outline.nearest(pointer.at)
            self.session.open_finding(
                Finding(outline.point(index), float(outline.previous_deg[index]))
            )
