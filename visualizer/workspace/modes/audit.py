"""What audit mode shows, and what the user can do in it."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from visualizer.core.geometry import Box, Vec
from visualizer.core.progress import Progress
from visualizer.core.settings import revised
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import StepText
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.audit import SPOT_MARGIN_PX, audit_shapes
from visualizer.figures.terrain.tuning import TuneCharts
from visualizer.terrain.audit.auditing import Audit, run_audit, trace_and_audit
from visualizer.terrain.audit.reference import Reference, reference_of
from visualizer.terrain.audit.scores import Score
from visualizer.terrain.audit.tuning import Tuning, try_settings
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.session import AuditedProbe, Session
from visualizer.workspace.settings import AuditSettings
from visualizer.workspace.view import Moment

_USUAL_BUDGET = 30.0


class AuditMode(ImageMode[AuditSettings]):
    name, tool_name = "audit", "Audit"
    summary = "Probe the whole outline, and find the best settings"
    overlays: ClassVar = {
        "field": "The estimated normals, as short lines along the outline",
        "trouble": "The trouble spots, numbered from the worst",
        "charts": "The tuning charts under the picture",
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
        self.own_search: SearchSettings | None = None
        """What the user had set before they applied the tuner's."""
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
        before, self.settings = self.settings, revised(self.settings, changes)
        self.shown = self.audit and self.audit.only(self.settings.cause)
        if self.settings.slack != before.slack:
            self._forget_tuning()
        self._take_tuning(self.tuning)
        if self.settings.max_tests != before.max_tests:
            self.audit_picks()

    def _take_tuning(self, tuning: Tuning | None) -> None:
        current = self.audit.headline if self.audit else None
        self.tuning = tuning and replace(tuning, max_tests=self.budget, current=current)

    def go_to(self, moment: Moment) -> None:
        if self.settings.max_tests:
            self.tune()

    def start_afresh(self) -> None:
        super().start_afresh()
        self._forget()
        self.change(cause=None)
        self._version = None, 0

    def _forget(self, keeps_audit: bool = False) -> None:
        self._reference = None
        if not keeps_audit:
            self.audit = self.shown = None
        self.session.jobs.cancel("audit")
        self._forget_tuning()

    def _forget_tuning(self) -> None:
        self.tuning = None
        self.session.jobs.cancel("tune")

    def catch_up(self) -> None:
        """Drops what no longer holds, as other tools show the tuning too."""
        if self._version != (version := (self.mask, len(self.mask.edits))):
            # After a stroke, the old audit stays on show until the new one is ready.
            self._forget(keeps_audit=self._version[0] is self.mask)
            self._version = version
        now = self.tuning and self.tuning.current
        if self.tuning and now and now.settings != self.preferences.search:
            self.tuning = replace(self.tuning, current=None)

    def refresh(self) -> None:
        self.catch_up()
        mask, settings, known = self.mask, self.preferences.search, self._reference

        def work(progress: Progress) -> Audit:
            if known:
                return run_audit(known, settings, progress)
            return trace_and_audit(mask, settings, progress)

        def done(audit: Audit) -> None:
            self.audit, self._reference = audit, audit.reference
            self.change()

        self.session.jobs.start("audit", "Auditing", work, done)

    def tune(self) -> None:
        self.catch_up()
        mask, known, slack = self.mask, self._reference, self.settings.slack

        def work(progress: Progress) -> tuple[Reference, tuple[Score, ...]]:
            outline = known or reference_of(mask)
            return outline, try_settings(outline, progress, slack)

        def done(found: tuple[Reference, tuple[Score, ...]]) -> None:
            self._reference, trials = found
            self._take_tuning(Tuning(trials, slack=slack))
            self.audit_picks()

        self.session.jobs.start("tune", "Trying settings", work, done)

    def audit_picks(self) -> None:
        if self.tuning and self.tuning.unaudited and self._reference:
            work = partial(self.tuning.with_picks_audited, self._reference)
            self.session.jobs.start("tune", "Auditing the recommendation", work, self._take_tuning)

    def apply(self, trial: Score | None) -> None:
        if trial and trial.settings != self.preferences.search:
            self.preferences.search = trial.settings
            self.refresh()

    def open_trouble(self, index: int) -> None:
        if self.shown:
            spot = self.shown.trouble[index]
            audited = AuditedProbe(spot.at, spot.previous_deg, spot.cause, spot.advice)
            self.session.open_audited(audited)

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        shown = self.shown
        overlay = audit_shapes(shown, self.settings.colour_by, camera, style) if shown else ()
        return [*self.backdrop(camera, style), *overlay]

    def tell(self, index: int) -> StepText:
        return StepText("", "", self.audit.summary if self.audit else "The audit is not finished.")

    def values(self) -> dict[str, str | float | None]:
        facts = self.audit.to_dict() if self.audit else {}
        facts.pop("trouble", None)
        advice = self.tuning.paragraph if self.tuning else None
        return super().values() | {"spots": 0} | facts | {"recommendation": advice}

    @property
    def chart_height(self) -> int:
        is_shown = "charts" not in self.preferences.hidden
        return 220 if self.tuning and self.tuning.trials and is_shown else 0

    def charts(self, box: Box, style: Style) -> list[Pane]:
        search = self.preferences.search
        return TuneCharts(self.tuning, search, box, style).panes if self.tuning else []

    def press_chart(self, box: Box, at: Vec) -> None:
        search, style = self.preferences.search, self.preferences.style
        if self.tuning:
            self.apply(TuneCharts(self.tuning, search, box, style).trial_near(at))

    def press(self, pointer: Pointer) -> None:
        """Opens a spot's worst probe, or else the one that the audit made nearest to here."""
        margin = SPOT_MARGIN_PX / pointer.camera.zoom
        for index, spot in enumerate(self.shown.trouble if self.shown else ()):
            if max(spot.area.size) < 12 * margin and spot.area.grown(margin).contains(pointer.at):
                self.open_trouble(index)
                return
        if (outline := self._reference) and len(outline.points):
            index = outline.nearest(pointer.at)
            previous = float(outline.previous_deg[index])
            self.session.open_audited(AuditedProbe(outline.point(index), previous))
