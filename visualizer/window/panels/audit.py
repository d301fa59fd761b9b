"""Audit mode's panels."""

from functools import partial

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
    widgets.slider(
        ui,
        "Budget",
        mode.budget,
        Range(4, 500),
        mode.setter("max_tests"),
        "The most tests that a probe may make, on average",
        0,
        True,
    )
    if (tuning := mode.tuning) is None:
        widgets.button(
            ui,
            "Find the best settings",
            mode.tune,
            "Try every method at many radii and steps",
            width=-1,
            enabled=mode.audit is not None,
        )
    else:
        widgets.note(ui, str(tuning), ui.theme.text if tuning.is_good else ui.theme.warning)
        widgets.button(
            ui,
            "Apply",
            partial(mode.apply, tuning.best),
            "Or click any setting in the charts",
            lit=True,
            width=-1,
            enabled=tuning.best is not None,
        )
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
    widgets.fact(
        ui,
        "At frame",
        f"{(~audit.is_counted).sum():,}",
        "Within a radius of the image's edge, and counted apart",
    )
    spots = audit.trouble
    widgets.heading(ui, count(len(spots), "trouble spot") if spots else "No trouble spots")
    if spots:
        widgets.note(
            ui,
            f"Click one to open its probe. Worst cause: {spots[0].cause}. {spots[0].advice}",
        )
        widgets.rows(
            ui,
            "Trouble",
            len(spots),
            -1,
            lambda i: f"{i + 1}   {spots[i].cause}, {count(spots[i].points, 'point')}",
            mode.open_trouble,
        )
