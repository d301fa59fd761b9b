"""The fields of the selected body."""

from dataclasses import replace
from functools import partial

from visualizer.core import limits
from visualizer.core.geometry import Box
from visualizer.core.limits import Range
from visualizer.core.text import pair, parse_pair
from visualizer.scenes.model.behaviours import BEHAVIOURS
from visualizer.scenes.model.route import Route
from visualizer.scenes.model.scene import GROUPS, RESPONSES, ROLES
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.ui import Ui


def body_editor(ui: Ui) -> None:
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


def _route(ui: Ui, route: Route) -> None:
    change = ui.workspace.scene.editor.change_selected

    def set_points(typed: str) -> None:
        points = tuple(parse_pair("each point", part) for part in typed.split(";") if part.strip())
        change(route=replace(route, points=points))

    def set_speed(speed: float) -> None:
        change(route=replace(route, speed=limits.PACE.check("speed", speed)))

    shown = "; ".join(pair(point, 3)[1:-1] for point in route.points)
    widgets.field(ui, "Path", shown, set_points, "Points to visit, as x, y; x, y")
    widgets.slider(ui, "Pace", route.speed, Range(0, 8), set_speed, "Pixels a tick", 1)
