"""Audit mode's panels."""

from collections.abc import Iterator
from functools import partial

from visualizer.core.limits import Range
from visualizer.core.text import count, number
from visualizer.figures.terrain.audit import COLOURINGS
from visualizer.terrain.audit.auditing import TROUBLE_FROM_DEG
from visualizer.terrain.audit.trouble import CAUSES
from visualizer.terrain.audit.tuning import Score, Tuning, described
from visualizer.window.panels import common
from visualizer.window.panels.mask import mask_sections
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace.modes.audit import AuditMode

_REFERENCE = (
    "A PNG has no true normals. The reference is a fit to the outline on each side of a point, "
    "and is itself a few tenths of a degree off on smooth curves."
)


def sections(ui: Ui, mode: AuditMode) -> Iterator[Section]:
    yield common.search_section(ui)
    yield Section("Mean deviation", partial(_findings, ui, mode), look="result")
    names = ("Max tests", "Distance", "Apply", "Find the best settings")
    yield Section("Tune", partial(_tuning, ui, mode), names, matters=mode.tuning is not None)
    colours = partial(ui.segments, mode.settings.colour_by, COLOURINGS, mode.setter("colour_by"))
    yield Section("Colour the outline by", colours)
    yield from mask_sections(ui)


def _tuning(ui: Ui, mode: AuditMode) -> None:
    tip, change = "The most pixels that one probe may test, on average", mode.setter("max_tests")
    ui.slider("Max tests", mode.budget, Range(4, 500), change, tip, 0, True)
    tip = "How many pixels inside or outside the outline your game's contact point may be"
    ui.slider("Distance", mode.settings.slack, Range(0, 6), mode.setter("slack"), tip, 1)
    if (tuning := mode.tuning) is None:
        ui.note(f"Distance is {tip[0].lower()}{tip[1:]}.")
        tip = "Try every method, at many radii and angles between tests"
        ui.wide_button("Find the best settings", mode.tune, tip, enabled=mode.audit is not None)
        return
    ui.note(tuning.verdict, ui.theme.text if tuning.is_good else ui.theme.warning)
    if tuning.unaudited:
        tip, is_idle = "Measure what Apply would show", not ui.workspace.jobs.busy
        ui.wide_button("Audit these settings", mode.audit_picks, tip, enabled=is_idle)
        return
    for pick, name in zip(tuning.picks, ("Apply", "Apply the best to export"), strict=False):
        is_best = pick == tuning.best
        if not is_best:
            ui.note(f"To export, use {described(pick.settings)}.", ui.theme.text)
        _promise(ui, tuning, pick)
        tip = "You can also click any setting in the charts"
        ui.wide_button(name, partial(mode.apply, pick), tip, lit=is_best)


def _promise(ui: Ui, tuning: Tuning, pick: Score) -> None:
    """What the results will read after Apply, beside what they read now."""
    then, now = tuning.audited[pick.settings], tuning.current
    figures = [
        (f"{number(one.mean_deviation_deg)}°", f"{one.spots:,}", number(one.mean_tests, 1))
        for one in ([then, now] if now and now != then else [then])
    ]
    names = ("Mean deviation", "Trouble spots", "Tests per probe")
    lines = (
        f"{name}: {after}" + "".join(f" (now {value})" for value in before)
        for name, after, *before in zip(names, *figures, strict=True)
    )
    ui.note("\n".join(lines))
    if warning := tuning.warning(pick):
        ui.note(warning, ui.theme.warning)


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
