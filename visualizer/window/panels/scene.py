"""The sections of a scene: what moves it, what it does, its rules, and editing it."""

from collections.abc import Iterator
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
from visualizer.window.commands import COMMANDS
from visualizer.window.look import SMALL_SIZE, in_font
from visualizer.window.panels import common, faults
from visualizer.window.panels.hunt import find_list, hunt_buttons, hunt_settings
from visualizer.window.panels.level import level_choices
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.window.widgets import setter
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.modes.scene.tools import BRUSHES, TOOLS

_COLUMNS = {"moving": "mov", "moving-only-static": "only", "moving-static": "m-st"}
_ICONS = {
    "is blocked by": icons.ICON_FA_SQUARE,
    "pushes": icons.ICON_FA_LEFT_RIGHT,
    "touches": icons.ICON_FA_HAND_POINTER,
}
_RULE_FACES = {"article": "article (SuperTux's wiki)"}
_CONTROL_WIDTH = 90
_ROWS = 12
_WHILE_PLAYING = "Pause, to see the phases of a tick."


def _body(ui: Ui, mode: SceneMode) -> None:
    _inspector(ui, mode)
    ui.heading("How it starts")
    if mode.editor.selected is None:
        return
    body, change = mode.editor.setup.bodies[mode.editor.selected], mode.editor.change_selected

    def choice(title: str, name: str, options: dict[str, str]) -> None:
        ui.picker(title, getattr(body, name), options, lambda to: change(**{name: to}))

    ui.field("Name", body.name, lambda typed: change(name=typed))
    choice("Group", "group", {name: group.summary for name, group in GROUPS.items()})
    choice("Response", "response", RESPONSES)
    choice("Moves as", "behaviour", {name: way.summary for name, way in BEHAVIOURS.items()})
    choice("Role", "role", ROLES)
    box, tip = body.box, "Left and top"
    ui.pair_field("Start at", box.origin, lambda to: change(box=Box(*to, *box.size)), tip)
    ui.pair_field("Size", box.size, lambda to: change(box=Box(*box.origin, *to)))
    if body.route:
        _route(ui, body.route)
    else:
        tip = "At the start, in pixels a tick"
        ui.pair_field("Velocity", body.velocity, lambda to: change(velocity=to), tip)
    COMMANDS["delete"].button(ui, "Delete body", width=-1)


def _route(ui: Ui, route: Tour) -> None:
    change = ui.workspace.scene.editor.change_selected

    def set_points(typed: str) -> None:
        points = tuple(parse_pair("each point", part) for part in typed.split(";") if part.strip())
        change(route=replace(route, points=points))

    def set_speed(speed: float) -> None:
        change(route=replace(route, speed=limits.PACE.check("speed", speed)))

    shown = "; ".join(pair(point, 3)[1:-1] for point in route.points)
    ui.field("Path", shown, set_points, "Points to visit, as x, y; x, y")
    ui.slider("Pace", route.speed, Range(0, 8), set_speed, "Pixels a tick", 1)


def group_table(ui: Ui) -> None:
    """The table of who meets whom."""
    rules, theme = ui.workspace.scene.editor.setup.rules, ui.theme
    ui.note("Each body is in a group, which decides what stops it and what it only touches.")
    flags = imgui.TableFlags_.sizing_fixed_fit | imgui.TableFlags_.borders_inner_h
    with in_font(ui.fonts.regular, SMALL_SIZE - 1):
        if imgui.begin_table("Groups", 4, flags):
            imgui.table_next_column()
            for mover, short in _COLUMNS.items():
                imgui.table_next_column()
                ui.text(short, GROUP_LOOKS[mover].colour_in(theme), wrap=False)
                ui.describe(f"column {mover}", mover)
            for other in (*GROUPS, "tilemaps"):
                imgui.table_next_column()
                look = GROUP_LOOKS.get(other)
                ui.text(other, look.colour_in(theme) if look else None, wrap=False)
                ui.describe(f"row {other}", GROUPS[other].summary if look else "")
                for mover in _COLUMNS:
                    imgui.table_next_column()
                    ways = how_they_meet(mover, other if look else "static", rules)
                    ui.text("".join(_ICONS[way] for way in ways), wrap=False)
                    verb = " and ".join(ways) or "ignores"
                    ui.describe(f"{mover} {other}", f"{mover} {verb} {other}")
            imgui.end_table()
    legend = "   ".join(f"{icon} {way}" for way, icon in _ICONS.items())
    ui.note(f"Each column is a group that moves: {legend}")


def rule_switches(ui: Ui, mode: SceneMode) -> None:
    """Every switch and number of the scene's rule set."""
    scene = mode.editor.setup
    with in_font(ui.fonts.regular, SMALL_SIZE):
        for name, (summary, allowed) in RULE_SPECS.items():
            value, apply = getattr(scene.rules, name), partial(mode.editor.set_rule, name)
            width = imgui.get_frame_height() if allowed is None else _CONTROL_WIDTH
            column = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - width
            imgui.align_text_to_frame_padding()
            colour = ui.theme.warning if name in scene.overrides else None
            ui.text(name.replace("_", " "), colour, wrap=False)
            ui.describe(f"{name} label", summary)
            imgui.same_line(column)
            imgui.set_next_item_width(width)
            if allowed is None:
                ui.switch(f"##{name}", value, apply, summary)
            elif isinstance(allowed, Range):
                ui.field(f"#{name}", number(value, 6), apply, summary)
            else:
                ui.picker(f"#{name}", value, allowed, apply, summary)
    tip = f"Go back to plain {scene.rule_set}"
    reset = partial(mode.editor.change_scene, overrides={})
    ui.wide_button("Reset rules", reset, tip, enabled=bool(scene.overrides))


class _Row(NamedTuple):
    step: int
    phase: str = ""
    """Of a heading."""


def tick_list(ui: Ui, mode: SceneMode) -> None:
    """One list for a tick: its phases, with the tests of the present phase opened up under it."""
    playhead = mode.playhead
    if playhead.ticks.playing:
        ui.rows(
            "Phase list", 1, -1, lambda _: _WHILE_PLAYING, playhead.seek_step, _ROWS, least=_ROWS
        )
        return
    now, rows = playhead.steps.index, list[_Row]()
    for phase, steps in playhead.phases():
        rows.append(_Row(steps[0], phase))
        is_empty = isinstance(playhead.tick.steps[playhead.index_in_tick(steps[0])], Milestone)
        rows += map(_Row, steps if now in steps and not is_empty else ())
    current = max(index for index, row in enumerate(rows) if row.step <= now)
    titles, code = dict[str, str](PHASE_TITLES.items()), scene_listing(playhead.tick.scene).lines

    def words(index: int) -> str:
        step, phase = rows[index]
        return titles[phase] if phase else f"      {mode.tell(step).brief}"

    def pseudo_code(index: int) -> str:
        phase = rows[index].phase
        return "\n".join(line.strip() for line, name in code if phase and name.startswith(phase))

    def choose(index: int) -> None:
        playhead.seek_step(rows[index].step)

    ui.rows("Phase list", len(rows), current, words, choose, _ROWS, pseudo_code, _ROWS)


def sections(ui: Ui, mode: SceneMode) -> Iterator[Section]:
    editor, playhead = mode.editor, mode.playhead
    yield Section("", partial(_rules, ui, mode), ("Rules", "Choose what is solid"), "plain")
    yield Section("", partial(hunt_buttons, ui, mode), ("Hunt", "Use my move function"), "plain")
    yield Section("", partial(_findings, ui, mode), look="result")
    yield Section(f"Tick {playhead.tick_number}", partial(tick_list, ui, mode), look="result")
    if editor.selected is not None and not playhead.ticks.playing:
        fields = ("Name", "Group", "Response", "Moves as", "Role", "Velocity", "Delete body")
        yield Section("Selected body", partial(_body, ui, mode), fields)
    tools, is_new = ("Gravity", "Start from here", "Paint"), editor.document.path is None
    yield Section("Edit the scene", partial(_tools, ui, mode), tools, matters=is_new)
    compare, names = partial(faults.ghost_picker, ui, mode), ("Ghost", "Go to where they part")
    yield Section("Compare with other rules", compare, names, matters=mode.settings.ghost)
    if mode.hunter.result or editor.move:
        names = ("Top speed", "Whole pixels")
        yield Section("What the hunt tries", partial(hunt_settings, ui, mode), names)
    yield Section("Breakpoints", partial(faults.breakpoint_switches, ui, mode))
    if not editor.move:
        rules = tuple(name.replace("_", " ") for name in RULE_SPECS)
        yield Section("Rules one by one", partial(rule_switches, ui, mode), rules)
    yield Section("Which bodies can hit which", partial(group_table, ui))
    yield from common.last_sections(ui, mode.notes())


def _rules(ui: Ui, mode: SceneMode) -> None:
    scene = mode.editor.setup
    if move := mode.editor.move:
        ui.fact("Moved by", move.title, f"{move.spec}. It is loaded again when you save it.")
        if mode.unsteadiness:
            ui.note(mode.unsteadiness, ui.theme.warning)
        ui.wide_button("Back to the built-in rules", ui.workspace.code.drop_move)
    else:
        summaries = {name: rule_set.summary for name, rule_set in RULE_SETS.items()}
        change, faces = mode.editor.change_scene, _RULE_FACES
        ui.picker("Rules", scene.rule_set, summaries, lambda to: change(rule_set=to), faces=faces)
        ui.note(f"{summaries[scene.rule_set]}.")
    if scene.overrides:
        ui.note(f"With {describe_changes(scene.overrides)}")
    level_choices(ui)


def _tools(ui: Ui, mode: SceneMode) -> None:
    tools, tilemaps = mode.tools, mode.editor.setup.tilemaps
    ui.segments(tools.tool, TOOLS, setter(tools, "tool"))
    if tools.tool == "add":
        ui.picker("Body", tools.preset, list(PRESETS), setter(tools, "preset"))
    if tools.tool == "paint":
        ui.picker("Tile", tools.brush, list(BRUSHES), setter(tools, "brush"))
        if tools.brush == "slope":
            corner, tip = tools.slope.slope or "", "The solid corner"
            ui.picker("Corner", corner, CORNERS, partial(tools.set_slope, "slope"), tip)
            part, tip = tools.slope.part, "The part of the cell that the diagonal crosses"
            ui.picker("Part", part, list(PARTS), partial(tools.set_slope, "part"), tip)
        if len(tilemaps) > 1:
            names = [str(serial + 1) for serial in range(len(tilemaps))]
            layer = str(tools.layer + 1)
            ui.picker("Map", layer, names, lambda to: setattr(tools, "layer", int(to) - 1))
    if tools.tool in TOOLS and (tools.tool != "select" or mode.editor.selected is None):
        ui.note(TOOLS[tools.tool])
    common.undo_buttons(ui)
    tip = "Make this tick the first, to cut a long run down to its fault."
    is_later = mode.playhead.tick_number > 1
    ui.wide_button("Start from here", mode.editor.start_from_here, tip, enabled=is_later)
    tip = "Pixels a tick, added each tick to whatever falls"
    ui.slider("Gravity", mode.editor.setup.gravity, Range(0, 1), mode.editor.set_gravity, tip)
    as_mask = COMMANDS["as mask"]
    tip = f"Probe, bounce on and audit its solids ({as_mask.keys_shown})"
    as_mask.button(ui, "Use as terrain", tip, width=-1)


def _findings(ui: Ui, mode: SceneMode) -> None:
    if mode.probe:
        COMMANDS["into probe"].button(ui, "Open the probe", width=-1, lit=True)
    find_list(
        ui, mode.hunter, ui.workspace.open_find, "Back to the map", ui.workspace.back_to_level
    )
    if mode.hunter.opened is None:
        faults.fault_list(ui, mode)


def _inspector(ui: Ui, mode: SceneMode) -> None:
    tick, index = mode.playhead.tick, mode.editor.selected
    if index is None:
        return
    state = tick.after.states[index]
    ui.heading(f"After tick {tick.tick}")
    ui.fact("Box", pair(state.box.origin, 3), "Left and top")
    ui.fact("Velocity", pair(state.velocity), "Pixels a tick")
    if tick.scene.bodies[index].behaviour == "player":
        coins = sum(body.role == "coin" for body in tick.scene.bodies)
        if coins:
            ui.fact("Coins", f"{number(state.coins)} of {coins}")
    happened = ", ".join(tick.happenings(index)) or "nothing"
    # One line while the scene plays, so that the panel holds still.
    ui.fact("Events", happened, happened, wrap=not mode.playhead.ticks.playing)
    is_filtered = not mode.settings.all_steps
    tip = "Leave the other bodies out of the list of phases"
    ui.switch("Only its tests", is_filtered, lambda on: mode.change(all_steps=not on), tip)
