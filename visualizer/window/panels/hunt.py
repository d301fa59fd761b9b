"""The user's move function, the hunt, and its finds."""

from functools import partial

from imgui_bundle import imgui

from visualizer.core.limits import Range
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.move_dialog import ask_for_a_move
from visualizer.window.panels.faults import find_row
from visualizer.window.ui import Ui
from visualizer.workspace.modes.scene.mode import SceneMode


def own_move(ui: Ui, mode: SceneMode) -> None:
    """In the place of the rules, when there is one."""
    if move := mode.editor.move:
        widgets.fact(
            ui, "Moved by", move.title, f"{move.spec}. It is loaded again when you save it."
        )
        if mode.unsteadiness:
            widgets.note(ui, mode.unsteadiness, ui.theme.warning)
        widgets.wide_button(ui, "Back to the built-in rules", ui.workspace.code.drop_move)


def hunt_buttons(ui: Ui, mode: SceneMode) -> None:
    command, tip = COMMANDS["hunt"], "Run your own collision code, in Python, Lua or JavaScript"
    widgets.button(ui, "Use my move function", partial(ask_for_a_move, ui), tip, width=180)
    imgui.same_line(spacing=4)
    tip = f"Try many moves in this level, and show those that go wrong ({command.keys})"
    is_next = mode.editor.move is not None and mode.hunter.result is None
    widgets.wide_button(ui, "Hunt", partial(command.run, ui), tip, lit=is_next)


def hunt_settings(ui: Ui, mode: SceneMode) -> None:
    hunter = mode.hunter
    for axis, title in enumerate(("Top speed x", "Top speed y")):
        change, tip = partial(hunter.set_max_step, axis), "In your game, in pixels a tick"
        widgets.slider(ui, title, hunter.max_step[axis], Range(1, 128), change, tip, 0, True, " px")
    tip, is_on = "Try only starts and moves that are whole pixels", bool(hunter.options.step_unit)
    widgets.switch(ui, "Whole pixels", is_on, hunter.set_whole_pixels, tip)


def find_list(ui: Ui, mode: SceneMode) -> None:
    hunter, finds = mode.hunter, mode.hunter.finds
    if not finds:
        return
    widgets.heading(ui, "Finds")

    def row(index: int) -> str:
        find, is_fixed = finds[index], hunter.is_fixed and hunter.is_fixed[index]
        return find_row(index, find.fault, find.count, "FIXED" if is_fixed else None)

    current = -1 if hunter.opened is None else hunter.opened
    widgets.rows(ui, "Find list", len(finds), current, row, ui.workspace.hunting.open_find, 8)
    if hunter.is_fixed:
        left = hunter.is_fixed.count(False)
        widgets.note(
            ui, f"Still failing: {left} of {len(finds)}", ui.theme.warning if left else None
        )
    retry, half = COMMANDS["retry"], imgui.get_content_region_avail().x / 2 - 2
    widgets.button(ui, "Retry all", partial(retry.run, ui), retry.tip, "Is it fixed?", width=half)
    imgui.same_line(spacing=4)
    back = ui.workspace.hunting.back_to_level
    widgets.button(ui, "Back to the map", back, width=half, enabled=hunter.opened is not None)
    if hunter.opened is not None and finds[hunter.opened].cure:
        widgets.note(ui, f"The usual cure: {finds[hunter.opened].cure}")
