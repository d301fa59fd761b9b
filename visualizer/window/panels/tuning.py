"""The search's settings, what each buys on this image, and finding the best."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np
from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.conventions import CONVENTIONS
from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import Range
from visualizer.core.text import capitalised, number
from visualizer.terrain.audit.scores import Score
from visualizer.terrain.audit.tuning import Tuning, described
from visualizer.terrain.normals.methods import CUSTOM, METHODS
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.window.look import SMALL_SIZE, in_font, packed
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace.modes.audit import AuditMode

_RADIUS_TIP = "Of the circle, in pixels. Larger is smoother, but blurs corners."
# Each slider's usual range, unit and tooltip. Typing reaches the full range.
_SLIDERS = {
    "radius": (Range(1, 64), " px", _RADIUS_TIP),
    "step": (Range(0.5, 45), "°", "How far a detector turns between two tests"),
    "tolerance": (Range(0.05, 45), "°", "Halving stops once the gap is this many degrees or less."),
}
_CURVE_TIP = (
    "Green is the mean error on this image, and violet the pixels that one probe tests. Lower is "
    "better for both. A click goes to the ring: the cheapest value with about the least error."
)
_AS_GOOD = 1.03
_CURVE_PX, _HALF_A_GRAB, _TIMES_SHOWN = 36, 7, 3


def search_section(ui: Ui, look: Literal["folded", "plain"] = "plain") -> Section:
    names = ("Method", "Find the best settings", *(name.capitalize() for name in _SLIDERS))
    return Section("" if look == "plain" else "Search", partial(_search, ui), names, look)


def _search(ui: Ui) -> None:
    workspace = ui.workspace
    settings, usual = workspace.preferences.search, SearchSettings()
    summaries = {name: method.summary for name, method in METHODS.items()}

    purposes = {name: method.purpose for name, method in METHODS.items()}
    workspace.audit.catch_up()
    # Not in the way of the first frame, or of a drag.
    if imgui.get_frame_count() > 1 and not imgui.is_any_mouse_down():
        workspace.curves.catch_up(workspace.audit.settings.slack)

    def change(name: str, value: object) -> None:
        workspace.change_search(**{name: value})

    ui.label("Method")
    imgui.set_next_item_width(-36)
    ui.picker("#Method", settings.method, summaries, partial(change, "method"), asides=purposes)
    imgui.same_line(spacing=4)
    reset = partial(workspace.change_search, **vars(usual))
    tip = "Back to the usual method, radius and step"
    ui.wide_button("Reset", reset, tip, face=icons.ICON_FA_ROTATE_LEFT, enabled=settings != usual)
    ui.note(f"{capitalised(purposes[settings.method])}.")
    for name, (span, unit, tip) in _SLIDERS.items():
        if name in METHODS[settings.method].uses:
            value, decimals = getattr(settings, name), 1 if name == "radius" else 2
            apply = partial(change, name)
            ui.slider(name.capitalize(), value, span, apply, tip, decimals, True, unit)
            _curve(ui, name, span, workspace.curves.by_setting.get(name, ()))
    if settings.method == CUSTOM:
        code, tip = workspace.code, "The angles that your function takes and returns"
        tips = {name: convention.summary for name, convention in CONVENTIONS.items()}
        ui.picker("Its angles", code.convention, tips, code.set_convention, tip)
    if workspace.audit.tuning is None:
        tip = "Try every method on this image, at many radii and steps"
        ui.wide_button("Find the best settings", workspace.audit.tune, tip)


def tuning_section(ui: Ui) -> Section:
    mode, names = ui.workspace.audit, ("Max tests", "Distance", "Apply", "Find the best settings")
    return Section("Tune", partial(_tuning, ui, mode), names, matters=mode.tuning is not None)


def _tuning(ui: Ui, mode: AuditMode) -> None:
    tip, change = "The most pixels that one probe may test, on average", mode.setter("max_tests")
    ui.slider("Max tests", mode.budget, Range(4, 500), change, tip, 0, True)
    tip = "How many pixels inside or outside the outline your game's contact point may be"
    ui.slider(
        "Distance", mode.settings.slack, Range(0, 6), mode.setter("slack"), tip, 1, unit=" px"
    )
    if (tuning := mode.tuning) is None:
        ui.note(f"Distance is {tip[0].lower()}{tip[1:]}.")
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
        if ui.workspace.mode is mode:
            _promise(ui, tuning, pick)
        else:
            ui.note(f"It is {number(pick.score_deg, 1)}° off, with {pick.mean_tests:.0f} tests.")
        apply = partial(_apply, ui, pick.settings)
        is_new = pick.settings != ui.workspace.preferences.search
        tip = "Audit has charts of all that were tried"
        ui.wide_button(name, apply, tip, lit=is_best and is_new, enabled=is_new)
    if (own := mode.own_search) and own != ui.workspace.preferences.search:
        restore = partial(ui.workspace.change_search, **vars(own))
        ui.wide_button("Back to my settings", restore, capitalised(described(own)))


def _apply(ui: Ui, settings: SearchSettings) -> None:
    audit, now = ui.workspace.audit, ui.workspace.preferences.search
    if audit.tuning and all(now != pick.settings for pick in audit.tuning.picks):
        audit.own_search = now
    ui.workspace.change_search(**vars(settings))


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


def _curve(ui: Ui, name: str, span: Range, scores: Sequence[Score]) -> None:
    """Under its slider, and on the same scale. It keeps its room while it is being worked out."""
    slider, theme, target = ui.landmarks[name.capitalize()], ui.theme, imgui.get_window_draw_list()
    corner = Vec(*imgui.get_cursor_screen_pos()) - Vec(0, 3)
    area = Box(slider.left + _HALF_A_GRAB, corner.y, slider.width - 2 * _HALF_A_GRAB, _CURVE_PX)
    size = imgui.get_content_region_avail().x, _CURVE_PX - 3
    is_clicked = imgui.invisible_button(f"{name} curve", size)
    ui.describe(f"{name} curve", _CURVE_TIP)
    if not scores:
        return
    good = _AS_GOOD * min(score.score_deg for score in scores)
    best = min((each for each in scores if each.score_deg <= good), key=lambda s: s.mean_tests)
    if is_clicked:
        ui.do(ui.workspace.change_search, **{name: getattr(best.settings, name)})

    def across(value: float) -> float:
        return area.left + area.width * math.log(span.clamp(value) / span.low, span.high / span.low)

    xs = [across(getattr(score.settings, name)) for score in scores]
    now = across(getattr(ui.workspace.preferences.search, name))
    errors, tests = np.log([(max(each.score_deg, 0.05), each.mean_tests) for each in scores]).T
    words = f"{number(np.exp(np.interp(now, xs, errors)), 1)}° off"
    cost = f"{number(np.exp(np.interp(now, xs, tests)), 0)} tests"
    for logs, colour, text, left in (
        (tests, theme.previous, cost, slider.right + 6),
        (errors, theme.normal, words, corner.x),
    ):
        # Steepest near its lowest point, where the choice is made.
        shares = np.tanh((logs - logs.min()) / math.log(_TIMES_SHOWN))
        ys = (area.bottom - 3 - (area.height - 6) * shares).tolist()
        points: list[imgui.ImVec2Like] = [*zip(xs, ys, strict=True)]
        target.add_polyline(points, packed(colour), thickness=1.6, flags=0)
        target.add_circle_filled((now, float(np.interp(now, xs, ys))), 3.5, packed(colour))
        with in_font(ui.fonts.regular, SMALL_SIZE):
            target.add_text((left, area.centre.y - 8), packed(colour), text)
    target.add_circle((xs[scores.index(best)], area.bottom - 3), 4.5, packed(theme.normal), 0, 1.4)
    target.add_line((now, area.top), (now, area.bottom), packed(theme.muted.faded(0.6)))
