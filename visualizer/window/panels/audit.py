"""Audit mode's panels."""

from functools import partial

from visualizer.audit.trouble import CAUSES
from visualizer.core.limits import Range
from visualizer.core.text import count, number
from visualizer.figures.mask.audit import COLOURINGS
from visualizer.window import widgets
from visualizer.window.panels import common
from visualizer.window.panels.code import export_code
from visualizer.window.panels.mask import mask_settings
from visualizer.window.ui import Ui
from visualizer.workspace.modes.audit.mode import AuditMode

_REFERENCE = (
    "A PNG has no true normals. The reference is a fit to the outline on each side of a point, "
    "and is itself a few tenths of a degree off on smooth curves."
)


def settings(ui: Ui, mode: AuditMode) -> None:
    widgets.heading(ui, "Search")
    common.method_settings(ui)
    widgets.heading(ui, "Colour by")
    widgets.segments(ui, mode.settings.colour_by, COLOURINGS, mode.setter("colour_by"))
    widgets.heading(ui, "Tune")
    tip = "The most tests that a probe may make, on average"
    widgets.slider(ui, "Budget", mode.budget, Range(4, 500), mode.setter("max_tests"), tip, 0, True)
    tip = "How many pixels off the outline your game's contact point may be, on either side"
    widgets.slider(ui, "Slack", mode.settings.slack, Range(0, 6), mode.setter("slack"), tip, 1)
    if (tuning := mode.tuning) is None:
        tip = "Try every method at many radii and steps"
        widgets.wide_button(
            ui, "Find the best settings", mode.tune, tip, enabled=mode.audit is not None
        )
    else:
        widgets.note(ui, str(tuning), ui.theme.text if tuning.is_good else ui.theme.warning)
        tip = "Or click any setting in the charts"
        apply, has_best = partial(mode.apply, tuning.best), tuning.best is not None
        widgets.wide_button(ui, "Apply", apply, tip, lit=True, enabled=has_best)
        if (other := tuning.best_exportable) not in (None, tuning.best):
            widgets.wide_button(ui, "Apply the best to export", partial(mode.apply, other))
    export_code(ui)
    mask_settings(ui, opened=False)
    common.overlay_switches(ui)


def results(ui: Ui, mode: AuditMode) -> None:
    widgets.heading(ui, "Mean deviation")
    audit = mode.audit
    deviation = audit.mean(audit.deviation_deg) if audit else None
    if audit is None or deviation is None:
        widgets.note(ui, mode.caption())
        return
    widgets.headline(ui, f"{number(deviation)}°", ui.theme.text)
    widgets.describe(ui, "Deviation figure", _REFERENCE)
    widgets.fact(
        ui, "Tests", number(audit.mean(audit.estimates.tests) or 0, 1), "The mean for one probe"
    )
    widgets.fact(
        ui, "Points", f"{len(audit.is_counted):,}", "One on each pixel edge of the outline"
    )
    tip = "Within a radius of the image's edge, and counted apart"
    widgets.fact(ui, "At frame", f"{(~audit.is_counted).sum():,}", tip)
    widgets.heading(
        ui, count(len(audit.trouble), "trouble spot") if audit.trouble else "No trouble spots"
    )
    if len(audit.causes) > 1 or mode.settings.cause:
        tips = {"all": "", **{cause: CAUSES[cause] for cause in audit.causes if cause in CAUSES}}
        faces = {cause: f"{cause} ({spots})" for cause, spots in audit.causes.items()}

        def choose(cause: str) -> None:
            mode.change(cause=None if cause == "all" else cause)

        widgets.picker(ui, "Cause", mode.settings.cause or "all", tips, choose, faces=faces)
    if spots := mode.shown.trouble if mode.shown else []:
        worst = f"Click one to see it fail. The worst: {spots[0].cause}. {spots[0].advice}"
        widgets.note(ui, worst, ui.theme.warning if audit.mistake else None)
        rows = [f"{i}   {s.cause}, up to {s.worst_deg:.0f}° off" for i, s in enumerate(spots, 1)]
        widgets.rows(ui, "Trouble", len(rows), -1, rows.__getitem__, mode.open_trouble)
