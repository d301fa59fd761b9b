"""The sections of a scene: what moves it, what it does, and editing it."""

from functools import partial

from visualizer.core.limits import Range
from visualizer.core.text import number, pair
from visualizer.scenes.authoring.edits import PRESETS
from visualizer.scenes.model.rules import RULE_SETS, RULE_SPECS, describe_changes
from visualizer.solids.shapes import CORNERS, PARTS
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.panels import common
from visualizer.window.panels.body import body_editor
from visualizer.window.panels.faults import (
    RULE_FACES,
    breakpoint_switches,
    fault_list,
    ghost_picker,
)
from visualizer.window.panels.groups import group_table
from visualizer.window.panels.hunt import find_list, hunt_buttons, hunt_settings, own_move
from visualizer.window.panels.level import level_choices, notes_section
from visualizer.window.panels.rules import rule_switches
from visualizer.window.panels.tick_list import tick_list
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.modes.scene.tools import BRUSHES, TOOLS


def sections(ui: Ui, mode: SceneMode) -> list[Section | None]:
    editor, hunter = mode.editor, mode.hunter
    fields = ("Name", "Group", "Response", "Moves as", "Role", "Velocity", "Delete body")
    rules = tuple(name.replace("_", " ") for name in RULE_SPECS)
    is_selected = editor.selected is not None and not mode.playhead.ticks.playing
    return [
        Section("", partial(_rules, ui, mode), ("Rules", "Choose what is solid"), "plain"),
        Section("", partial(hunt_buttons, ui, mode), ("Hunt", "Use my move function"), "plain"),
        Section("", partial(_findings, ui, mode), look="result"),
        Section(f"Tick {mode.playhead.tick_number}", partial(tick_list, ui, mode), look="result"),
        Section("Selected body", partial(_body, ui, mode), fields) if is_selected else None,
        Section(
            "Edit the scene", partial(_tools, ui, mode), ("Gravity", "Start from here", "Paint")
        ),
        Section(
            "Compare with other rules",
            partial(ghost_picker, ui, mode),
            ("Ghost", "Go to where they part"),
            matters=mode.settings.ghost,
        ),
        Section(
            "What the hunt tries", partial(hunt_settings, ui, mode), ("Top speed", "Whole pixels")
        )
        if hunter.result or editor.move
        else None,
        Section("Breakpoints", partial(breakpoint_switches, ui, mode)),
        None if editor.move else Section("Rules one by one", partial(rule_switches, ui), rules),
        Section("Who meets whom", partial(group_table, ui)),
        notes_section(ui, mode.notes()),
        common.overlay_section(ui),
    ]


def _rules(ui: Ui, mode: SceneMode) -> None:
    scene = mode.editor.run.history.scene
    if scene.move:
        own_move(ui, mode)
    else:
        summaries = {name: rule_set.summary for name, rule_set in RULE_SETS.items()}
        choose = partial(_choose_rules, mode)
        widgets.picker(ui, "Rules", scene.rule_set, summaries, choose, faces=RULE_FACES)
    if scene.overrides:
        widgets.note(ui, f"With {describe_changes(scene.overrides)}")
    level_choices(ui)


def _choose_rules(mode: SceneMode, name: str) -> None:
    mode.editor.change_scene(rule_set=name)


def _tools(ui: Ui, mode: SceneMode) -> None:
    tools, tilemaps = mode.tools, mode.editor.run.history.scene.tilemaps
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
    tip, gravity = (
        "Pixels a tick, added each tick to whatever falls",
        mode.editor.run.history.scene.gravity,
    )
    widgets.slider(ui, "Gravity", gravity, Range(0, 1), mode.editor.set_gravity, tip)
    as_mask = COMMANDS["as mask"]
    tip = f"Probe, bounce on and audit its solids ({as_mask.keys_shown})"
    widgets.wide_button(ui, "Use as terrain", partial(as_mask.run, ui), tip)


def _findings(ui: Ui, mode: SceneMode) -> None:
    if mode.probe:
        into = COMMANDS["into probe"]
        widgets.wide_button(ui, into.title, partial(into.run, ui), into.tip, lit=True)
    find_list(ui, mode)
    if mode.hunter.opened is None:
        fault_list(ui)


def _body(ui: Ui, mode: SceneMode) -> None:
    _inspector(ui, mode)
    widgets.heading(ui, "How it starts")
    body_editor(ui)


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
    widgets.fact(ui, "Events", happened, happened, wrap=not mode.playhead.ticks.playing)
    is_filtered, tip = (
        not mode.settings.all_steps,
        "Leave the other bodies out of the list of phases",
    )
    widgets.switch(ui, "Only its tests", is_filtered, lambda on: mode.change(all_steps=not on), tip)
