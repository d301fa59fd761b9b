"""The sections of a scene: what moves it, what it does, its rules, and editing it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core import limits
from visualizer.core.geometry import Box
from visualizer.core.limits import Range
from visualizer.core.text import number, pair, parse_pair
from visualizer.figures.platformer.tick import GROUP_LOOKS
from visualizer.figures.platformer.tick_words import PHASE_TITLES, scene_listing
from visualizer.platformer.pipeline.behaviours import BEHAVIOURS
from visualizer.platformer.pipeline.steps import Milestone
from visualizer.platformer.scenes.edits import PRESETS
from visualizer.platformer.scenes.route import Tour
from visualizer.platformer.scenes.rules import RULE_SETS, RULE_SPECS, describe_changes
from visualizer.platformer.scenes.scene import GROUPS, RESPONSES, ROLES, how_they_meet
from visualizer.referee.solids import CORNERS, PARTS
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.look import SMALL_SIZE, in_font
from visualizer.window.panels import common
from visualizer.window.panels.faults import (
    RULE_FACES,
    breakpoint_switches,
    fault_list,
    ghost_picker,
)
from visualizer.window.panels.hunt import find_list, hunt_buttons, hunt_settings, own_move
from visualizer.window.panels.level import level_choices, notes_section
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.modes.scene.tools import BRUSHES, TOOLS

_COLUMNS = {"moving": "mov", "moving-only-static": "only", "moving-static": "m-st"}
_ICONS = {
    "is blocked by": icons.ICON_FA_SQUARE,
    "pushes": icons.ICON_FA_LEFT_RIGHT,
    "touches": icons.ICON_FA_HAND_POINTER,
}
_CONTROL_WIDTH = 90
_ROWS = 14


def body_editor(ui: Ui) -> None:
    """The fields of the selected body."""
    mode = ui.workspace.scene
    if mode.editor.selected is None:
        return
    body, change = (
        mode.editor.run.history.scene.bodies[mode.editor.selected],
        mode.editor.change_selected,
    )

    def choice(title: str, name: str, options: dict[str, str]) -> None:
        widgets.picker(ui, title, getattr(body, name), options, lambda to: change(**{name: to}))

    widgets.field(ui, "Name", body.name, lambda typed: change(name=typed))
    choice("Group", "group", {name: group.summary for name, group in GROUPS.items()})
    choice("Response", "response", RESPONSES)
    choice("Moves as", "behaviour", {name: way.summary for name, way in BEHAVIOURS.items()})
    choice("Role", "role", ROLES)
    box = body.box
    widgets.pair_field(
        ui, "Start at", box.origin, lambda to: change(box=Box(*to, *box.size)), "Left and top"
    )
    widgets.pair_field(ui, "Size", box.size, lambda to: change(box=Box(*box.origin, *to)))
    if body.route:
        _route(ui, body.route)
    else:
        tip = "At the start, in pixels a tick"
        widgets.pair_field(ui, "Velocity", body.velocity, lambda to: change(velocity=to), tip)
    delete = COMMANDS["delete"]
    widgets.wide_button(ui, "Delete body", partial(delete.run, ui), delete.tip)


def _route(ui: Ui, route: Tour) -> None:
    change = ui.workspace.scene.editor.change_selected

    def set_points(typed: str) -> None:
        points = tuple(parse_pair("each point", part) for part in typed.split(";") if part.strip())
        change(route=replace(route, points=points))

    def set_speed(speed: float) -> None:
        change(route=replace(route, speed=limits.PACE.check("speed", speed)))

    shown = "; ".join(pair(point, 3)[1:-1] for point in route.points)
    widgets.field(ui, "Path", shown, set_points, "Points to visit, as x, y; x, y")
    widgets.slider(ui, "Pace", route.speed, Range(0, 8), set_speed, "Pixels a tick", 1)


def group_table(ui: Ui) -> None:
    """The table of who meets whom."""
    rules, theme = ui.workspace.scene.editor.run.history.scene.rules, ui.theme
    with in_font(ui.fonts.regular, SMALL_SIZE - 1):
        if imgui.begin_table(
            "Groups", 4, imgui.TableFlags_.sizing_fixed_fit | imgui.TableFlags_.borders_inner_h
        ):
            imgui.table_next_column()
            for mover, short in _COLUMNS.items():
                imgui.table_next_column()
                widgets.text(short, GROUP_LOOKS[mover].colour_in(theme), wrap=False)
                widgets.describe(ui, f"column {mover}", mover)
            for other in (*GROUPS, "tilemaps"):
                imgui.table_next_column()
                look = GROUP_LOOKS.get(other)
                widgets.text(other, look.colour_in(theme) if look else None, wrap=False)
                widgets.describe(ui, f"row {other}", GROUPS[other].summary if look else "")
                for mover in _COLUMNS:
                    imgui.table_next_column()
                    ways = how_they_meet(mover, other if look else "static", rules)
                    widgets.text("".join(_ICONS[way] for way in ways), wrap=False)
                    widgets.describe(
                        ui, f"{mover} {other}", f"{mover} {' and '.join(ways) or 'ignores'} {other}"
                    )
            imgui.end_table()
    legend = "   ".join(f"{icon} {way}" for way, icon in _ICONS.items())
    widgets.note(ui, f"Each column is a group that moves: {legend}")


def rule_switches(ui: Ui) -> None:
    """Every switch and number of the scene's rule set."""
    mode = ui.workspace.scene
    scene = mode.editor.run.history.scene
    with in_font(ui.fonts.regular, SMALL_SIZE):
        for name, (summary, allowed) in RULE_SPECS.items():
            value, apply = getattr(scene.rules, name), partial(mode.editor.set_rule, name)
            width = imgui.get_frame_height() if allowed is None else _CONTROL_WIDTH
            column = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - width
            imgui.align_text_to_frame_padding()
            widgets.text(
                name.replace("_", " "),
                ui.theme.warning if name in scene.overrides else None,
                wrap=False,
            )
            widgets.describe(ui, f"{name} label", summary)
            imgui.same_line(column)
            imgui.set_next_item_width(width)
            if allowed is None:
                widgets.switch(ui, f"##{name}", value, apply, summary)
            elif isinstance(allowed, Range):
                widgets.field(ui, f"#{name}", number(value, 6), apply, summary)
            else:
                widgets.picker(ui, f"#{name}", value, allowed, apply, summary)
    tip = f"Go back to plain {scene.rule_set}"
    reset = partial(mode.editor.change_scene, overrides={})
    widgets.wide_button(ui, "Reset rules", reset, tip, enabled=bool(scene.overrides))


class _Row(NamedTuple):
    step: int
    phase: str = ""
    """Of a heading."""


def tick_list(ui: Ui, mode: SceneMode) -> None:
    """One list for a tick: its phases, with the tests of the present phase opened up under it."""
    playhead = mode.playhead
    if playhead.ticks.playing:
        widgets.note(ui, "Pause, to see the phases of a tick.")
        return
    now, rows = playhead.steps.index, list[_Row]()
    for phase, steps in playhead.phases():
        rows.append(_Row(steps[0], phase))
        is_empty = isinstance(playhead.frame.steps[playhead.index_in_tick(steps[0])], Milestone)
        rows += map(_Row, steps if now in steps and not is_empty else ())
    current = max(index for index, row in enumerate(rows) if row.step <= now)
    titles, code = dict[str, str](PHASE_TITLES.items()), scene_listing(playhead.frame.scene).lines

    def words(index: int) -> str:
        step, phase = rows[index]
        return titles[phase] if phase else f"      {mode.tell(step).brief}"

    def pseudo_code(index: int) -> str:
        phase = rows[index].phase
        return "\n".join(line.strip() for line, name in code if phase and name.startswith(phase))

    def choose(index: int) -> None:
        playhead.seek_step(rows[index].step)

    widgets.rows(ui, "Phase list", len(rows), current, words, choose, _ROWS, pseudo_code)


def sections(ui: Ui, mode: SceneMode) -> list[Section | None]:
    """The sections of a scene: what moves it, what it does, and editing it."""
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
