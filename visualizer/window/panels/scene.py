"""Scene mode's panels: the left one changes the scene, and the right one follows the run."""

from functools import partial

from imgui_bundle import imgui

from visualizer.core.limits import Range
from visualizer.core.text import number, pair
from visualizer.figures.scene.tick_words import PHASE_TITLES, phases_of
from visualizer.scenes.authoring.edits import PRESETS
from visualizer.scenes.model.rules import RULE_SETS, describe_changes
from visualizer.scenes.model.steps import source_of
from visualizer.solids.shapes import CORNERS, PARTS
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.panels import common
from visualizer.window.panels.body import body_editor
from visualizer.window.panels.faults import breakpoint_switches, fault_list, ghost_picker
from visualizer.window.panels.groups import group_table
from visualizer.window.panels.hunt import find_list, hunt_controls, own_move
from visualizer.window.panels.level import file_notes, level_choices
from visualizer.window.panels.rules import rule_switches
from visualizer.window.panels.source import source_view
from visualizer.window.ui import Ui
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.modes.scene.tools import BRUSHES, TOOLS


def settings(ui: Ui, mode: SceneMode) -> None:
    scene = mode.editor.run.history.scene
    widgets.heading(ui, "Scene")
    summaries = {name: rule_set.summary for name, rule_set in RULE_SETS.items()}
    choose, faces = (
        lambda name: mode.editor.change_scene(rule_set=name),
        {"article": "article (wiki)"},
    )
    if scene.move:
        own_move(ui, mode)
    else:
        widgets.picker(ui, "Rules", scene.rule_set, summaries, choose, faces=faces)
    if scene.overrides:
        widgets.note(ui, f"With {describe_changes(scene.overrides)}")
    ghost_picker(ui, mode)
    tip = "Pixels a tick, added each tick to falling bodies, patrols and players"
    widgets.slider(ui, "Gravity", scene.gravity, Range(0, 1), mode.editor.set_gravity, tip)
    as_mask = COMMANDS["as mask"]
    tip = f"Probe, bounce on and audit its solids ({as_mask.keys_shown})"
    widgets.wide_button(ui, "Use as a mask", partial(as_mask.run, ui), tip)
    level_choices(ui)
    hunt_controls(ui, mode)
    file_notes(ui, mode.notes())
    _tools(ui)
    body_editor(ui)
    breakpoint_switches(ui, mode)
    rule_switches(ui)
    group_table(ui)
    common.overlay_switches(ui)


def _tools(ui: Ui) -> None:
    mode = ui.workspace.scene
    tools, tilemaps = mode.tools, mode.editor.run.history.scene.tilemaps
    widgets.heading(ui, "Edit")
    widgets.segments(ui, tools.tool, TOOLS, partial(setattr, tools, "tool"))
    if tools.tool == "add":
        widgets.picker(ui, "Body", tools.preset, list(PRESETS), partial(setattr, tools, "preset"))
    if tools.tool == "paint":
        widgets.picker(ui, "Tile", tools.brush, list(BRUSHES), partial(setattr, tools, "brush"))
        if tools.brush == "slope":
            corner, tip = tools.slope.slope or "", "The solid corner"
            widgets.picker(ui, "Corner", corner, CORNERS, partial(tools.set_slope, "slope"), tip)
            part, tip = tools.slope.part, "The part of the cell that the diagonal crosses"
            widgets.picker(ui, "Part", part, list(PARTS), partial(tools.set_slope, "part"), tip)
        if len(tilemaps) > 1:
            names, layer = (
                [str(serial + 1) for serial in range(len(tilemaps))],
                str(tools.layer + 1),
            )
            widgets.picker(ui, "Map", layer, names, lambda to: setattr(tools, "layer", int(to) - 1))
    if tools.tool in TOOLS and (tools.tool != "select" or mode.editor.selected is None):
        widgets.note(ui, TOOLS[tools.tool])
    common.undo_buttons(ui)
    tip = "Make this tick the first, to cut a long run down to its fault."
    widgets.wide_button(
        ui,
        "Start from here",
        mode.editor.start_from_here,
        tip,
        enabled=mode.playhead.tick_number > 1,
    )


def results(ui: Ui, mode: SceneMode) -> None:
    if ui.workspace.scene.probe:
        into = COMMANDS["into probe"]
        widgets.wide_button(ui, into.title, partial(into.run, ui), into.tip, lit=True)
    find_list(ui, mode)
    if source := source_of(mode.step):
        widgets.heading(ui, "Your code")
        source_view(ui, source, around=4)
        if widgets.fold(ui, "Steps", opened=True):
            common.step_list(ui)
        return
    _inspector(ui, mode)
    fault_list(ui)
    _phases(ui)
    is_roomy = imgui.get_io().display_size.y >= 760
    if not (mode.editor.move or mode.hunter.finds) and widgets.fold(ui, "Pseudo-code", is_roomy):
        common.pseudo_code(ui)
    if widgets.fold(ui, "Steps", opened=True):
        common.step_list(ui)


def _inspector(ui: Ui, mode: SceneMode) -> None:
    tick, index = mode.playhead.frame, mode.editor.selected
    if index is None:
        return
    state = tick.after.states[index]
    widgets.heading(ui, f"After tick {tick.tick}")
    widgets.fact(ui, "Box", pair(state.box.origin, 3), "Left and top")
    widgets.fact(ui, "Velocity", pair(state.velocity), "Pixels a tick")
    if tick.scene.bodies[index].behaviour == "player":
        coins = sum(body.role == "coin" for body in tick.scene.bodies)
        if coins:
            widgets.fact(ui, "Coins", f"{number(state.coins)} of {coins}")
    happened = ", ".join(tick.happenings(index)) or "nothing"
    # One line while the scene plays, so that the panel holds still.
    widgets.fact(ui, "Reports", happened, happened, wrap=not mode.playhead.ticks.playing)
    is_filtered, tip = not mode.settings.all_steps, "Skip the other bodies' steps"
    widgets.switch(ui, "Only its steps", is_filtered, lambda on: mode.change(all_steps=not on), tip)


def _phases(ui: Ui) -> None:
    run = ui.workspace.scene.playhead
    if not widgets.fold(ui, "Phases", opened=True):
        return
    phases = phases_of(run.frame.scene)
    current = next((i for i, phase in enumerate(phases) if phase == run.current_step.phase), -1)
    titles, go = [PHASE_TITLES[phase] for phase in phases], lambda i: run.go_to_phase(phases[i])
    widgets.rows(ui, "Phase list", len(phases), current, titles.__getitem__, go, len(phases))
