"""Sections that several modes show."""

import bisect
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import partial

from imgui_bundle import imgui, imgui_ctx
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.conventions import CONVENTIONS
from visualizer.core.errors import WarningNote
from visualizer.figures.draw.style import COMMON_OVERLAYS
from visualizer.window.commands import COMMANDS
from visualizer.window.look import in_font, packed
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.window.widgets import Apply, setter


def convention_picker(ui: Ui) -> None:
    preferences = ui.workspace.preferences
    tips = {name: convention.summary for name, convention in CONVENTIONS.items()}
    faces = {name: convention.engines for name, convention in CONVENTIONS.items()}
    choose = setter(preferences, "convention")
    ui.picker("Angles as", preferences.convention, tips, choose, faces=faces)


def switch_grid(
    ui: Ui, tips: Mapping[str, str], on: Container[str], apply: Callable[[str, bool], object]
) -> None:
    middle = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x / 2
    for index, (name, tip) in enumerate(tips.items()):
        if index % 2:
            imgui.same_line(middle)
        ui.switch(name.capitalize().replace("-", " "), name in on, partial(apply, name), tip)


def undo_buttons(ui: Ui) -> None:
    """They begin a row."""
    for name, face in (("undo", icons.ICON_FA_ROTATE_LEFT), ("redo", icons.ICON_FA_ROTATE_RIGHT)):
        COMMANDS[name].button(ui, name, face=face, width=32)
        imgui.same_line(spacing=3)


def pseudo_code(ui: Ui) -> None:
    mode, theme = ui.workspace.mode, ui.theme
    current = mode.tell(mode.playhead.steps.index).line
    spacing = imgui.StyleVar_.item_spacing, imgui.ImVec2(0, 3)
    with in_font(ui.fonts.mono, 14.5), imgui_ctx.push_style_var(*spacing):
        for words, name in mode.listing().lines:
            is_lit = bool(name) and name == current
            if is_lit:
                left, top = imgui.get_cursor_screen_pos()
                end = (left + imgui.get_content_region_avail().x + 4, top + 17)
                lit = packed(theme.accent.faded(0.35))
                imgui.get_window_draw_list().add_rect_filled((left - 4, top - 1), end, lit, 3)
            is_comment = words.lstrip().startswith("#")
            ui.text(words, theme.muted if is_comment and not is_lit else theme.text, wrap=False)


def step_list(ui: Ui) -> None:
    """A tick's steps are all there to pick from. A search's come one by one."""
    mode, playhead = ui.workspace.mode, ui.workspace.mode.playhead
    steps, seek = playhead.steps, playhead.seek_step
    count = 1 + (steps.last if playhead.has_phases else steps.index)
    ui.rows("Step list", count, steps.index, lambda i: mode.tell(i).brief, seek, 8)


def tick_list(
    ui: Ui, title: str, entries: Sequence[tuple[int, str]], choose: Apply[int], most: int
) -> None:
    ticks = [tick for tick, _ in entries]
    moment_list(ui, title, ticks, lambda i: "tick {}: {}".format(*entries[i]), choose, most)


def moment_list(
    ui: Ui,
    title: str,
    ticks: Sequence[int],
    row: Callable[[int], str],
    choose: Apply[int],
    most: int,
) -> None:
    """The last so far is lit, or the one that was clicked, where a tick has several."""
    if ticks:
        ui.heading(title)
        now, clicked = ui.workspace.mode.playhead.tick_number, ui.clicked_rows.get(title, -1)
        is_still_there = 0 <= clicked < len(ticks) and ticks[clicked] == now
        current = clicked if is_still_there else bisect.bisect_right(ticks, now) - 1

        def click(index: int) -> None:
            ui.clicked_rows[title] = index
            choose(index)

        ui.rows(f"{title} list", len(ticks), current, row, click, most)


def cell_buttons(ui: Ui, noun: str, go: Apply[int], width: float) -> None:
    """For the cells of a sheet. The row goes on after them."""
    faces = {"Previous": icons.ICON_FA_ANGLE_LEFT, "Next": icons.ICON_FA_ANGLE_RIGHT}
    for by, (way, face) in zip((-1, 1), faces.items(), strict=True):
        ui.button(f"{way} {noun}", partial(go, by), f"{way} {noun}", face, width=width)
        imgui.same_line(spacing=3)


def last_sections(ui: Ui, notes: Sequence[str]) -> Iterator[Section]:
    """With which every mode's panel ends."""

    def draw() -> None:
        for note in notes:
            ui.note(note, ui.theme.warning if isinstance(note, WarningNote) else None)

    if notes:
        warning = next((str(note) for note in notes if isinstance(note, WarningNote)), None)
        yield Section("Notes on this file", draw, matters=warning)
    yield Section("What is drawn", partial(_overlays, ui))


def _overlays(ui: Ui) -> None:
    tips, style = ui.workspace.mode.overlays | COMMON_OVERLAYS, ui.workspace.preferences.style
    switch_grid(ui, tips, set(filter(style.shows, tips)), ui.workspace.show_overlay)
