"""Audit mode's panels."""

from collections.abc import Iterator
from functools import partial

from visualizer.core.text import count, number
from visualizer.figures.terrain.audit import COLOURINGS
from visualizer.terrain.audit.auditing import TROUBLE_FROM_DEG
from visualizer.terrain.audit.trouble import CAUSES
from visualizer.window.panels.mask import mask_sections
from visualizer.window.panels.tuning import search_section, tuning_section
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace.modes.audit import AuditMode

_REFERENCE = (
    "A PNG has no true normals. The reference is a fit to the outline on each side of a point, "
    "and is itself a few tenths of a degree off on smooth curves."
)


def sections(ui: Ui, mode: AuditMode) -> Iterator[Section]:
    yield search_section(ui)
    yield Section("Mean deviation", partial(_findings, ui, mode), look="result")
    yield tuning_section(ui)
    colours = partial(ui.segments, mode.settings.colour_by, COLOURINGS, mode.setter("colour_by"))
    yield Section("Colour the outline by", colours)
    yield from mask_sections(ui)


def _findings(ui: Ui, mode: AuditMode) -> None:
    audit = mode.audit
    if audit is None or (headline := audit.headline) is None:
        ui.note(mode.caption())
        return
    ui.headline(f"{number(headline.mean_deviation_deg)}°", ui.theme.text)
    ui.describe("Deviation figure", _REFERENCE)
    ui.note("How far the normals are, on average, from those of a curve fitted to the outline.")
    tests = f"{number(headline.mean_tests, 1)} per probe"
    ui.fact("Tests", tests, "How many pixels one probe tests, on average")
    tip = "One probe is made at each pixel edge of the outline"
    ui.fact("Points", f"{audit.is_counted.sum():,} counted", tip)
    tip = "Within one radius of the image's border, a normal depends on what lies outside the image"
    ui.fact("Left out", f"{(~audit.is_counted).sum():,} near the border", tip)
    ui.heading(count(audit.spots, "trouble spot") if audit.spots else "No trouble spots")
    cut = f" The worst {len(audit.trouble)} are listed." if audit.spots > len(audit.trouble) else ""
    ui.note(f"A spot is a group of points over {TROUBLE_FROM_DEG}° off.{cut}")
    if len(audit.causes) > 1 or mode.settings.cause:
        tips = {"all": "", **{cause: CAUSES[cause] for cause in audit.causes if cause in CAUSES}}
        faces = {cause: f"{cause} ({spots})" for cause, spots in audit.causes.items()}

        def choose(cause: str) -> None:
            mode.change(cause=None if cause == "all" else cause)

        ui.picker("Cause", mode.settings.cause or "all", tips, choose, faces=faces)
    if spots := mode.shown.trouble if mode.shown else []:
        worst = f"Click one to see it fail. The worst: {spots[0].cause}. {spots[0].advice}"
        ui.note(worst, ui.theme.warning if audit.mistake else None)
        rows = [f"{i}   {s.cause}, up to {s.worst_deg:.0f}° off" for i, s in enumerate(spots, 1)]
        ui.rows("Trouble", len(rows), -1, rows.__getitem__, mode.open_trouble, 6)
