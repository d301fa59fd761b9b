"""A scene, part of the way through one tick, as shapes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import StepText
from visualizer.figures.draw.shapes import (
    Area,
    Circle,
    Key,
    Label,
    Line,
    Marker,
    Shape,
    Symbol,
    arrow,
    outline,
)
from visualizer.figures.draw.style import Colour, Style, Theme
from visualizer.figures.platformer.ground import ground_shapes
from visualizer.figures.platformer.step import StepFigure
from visualizer.figures.platformer.tick_words import (
    PHASE_TITLES,
    scene_listing,
    source_listing,
    tell_scene_step,
)
from visualizer.figures.platformer.view import Ghost, TickView, fault_shapes, ghost_shapes
from visualizer.platformer.pipeline.result import Tick
from visualizer.platformer.pipeline.steps import (
    BodyStep,
    Felt,
    Paired,
    Ran,
    Returned,
    Tested,
    TickStep,
    Touched,
    Wished,
    source_of,
)
from visualizer.platformer.runs.simulated import SimulatedRun
from visualizer.platformer.scenes.scene import GROUPS, Body
from visualizer.platformer.scenes.world import State
from visualizer.usercode.protocol import Failure

# With more bodies than this in view, only the selected and the active one are annotated.
_FEW = 8


class GroupLook(NamedTuple):
    colour: str
    """A field of the theme."""
    badge: Symbol
    hollow: bool
    width: float
    dash: float

    def colour_in(self, theme: Theme) -> Colour:
        colour: Colour = getattr(theme, self.colour)
        return colour


GROUP_LOOKS = {
    "moving": GroupLook("normal", "dot", False, 2, 0),
    "moving-only-static": GroupLook("previous", "triangle", True, 2, 9),
    "moving-static": GroupLook("reflected", "square", True, 3, 0),
    "static": GroupLook("muted", "square", False, 2, 0),
    "touchable": GroupLook("warning", "diamond", False, 1.5, 2.5),
    "disabled": GroupLook("muted", "cross", False, 1, 4),
}
_BADGE_FROM_PX = 14


def group_key(group: str, theme: Theme) -> Key:
    look = GROUP_LOOKS[group]
    return Key(group, look.badge, look.colour_in(theme), look.hollow)


def body_shapes(body: Body, state: State, box: Box, zoom: float, theme: Theme) -> Iterator[Shape]:
    look = GROUP_LOOKS[body.group]
    is_in_pain = state.crushed or state.hurt // 5 % 2
    colour = theme.failure if is_in_pain else look.colour_in(theme)
    if drawn := body.outline_in(box):
        yield Line(drawn.points, colour, look.width, look.dash, closed=True)
        if body.role == "hazard" and min(box.size) * zoom >= _BADGE_FROM_PX:
            middle = sum(drawn.points, Vec(0, 0)) * (1 / len(drawn.points))
            yield Marker(middle, "cross", theme.failure, 5)
        return
    opacity = {"static": 0.4, "disabled": 0.04, "touchable": 0.08}.get(body.group, 0.22)
    yield Area(box.corners, colour.faded(opacity))
    if min(box.size) * zoom < 5:
        return
    yield outline(box, colour, look.width, look.dash)
    if min(box.size) * zoom < _BADGE_FROM_PX:
        return
    portrait = list(_portrait(body, state, box, colour, theme))
    yield from portrait or [Marker(box.centre, look.badge, colour, 4, look.hollow)]


def _portrait(body: Body, state: State, box: Box, colour: Colour, theme: Theme) -> Iterator[Shape]:
    unit, centre = min(box.size), box.centre
    if body.behaviour == "player" or body.role == "enemy":
        facing = max(-1, min(1, state.velocity.x))
        ink = theme.failure if body.role == "enemy" else colour
        for side in (-1, 1):
            eye = Vec(centre.x + (side * 0.17 + facing * 0.13) * unit, box.top + 0.38 * unit)
            yield Circle(eye, unit * 0.075, None, fill=ink)
            if body.role == "enemy":
                brow = Vec(side * 0.13, -0.2), Vec(side * -0.1, -0.1)
                yield Line([eye + end * unit for end in brow], ink)
    elif body.role == "coin":
        yield Circle(centre, unit * 0.36, None, fill=theme.warning)
    elif body.role == "hazard":
        yield Marker(centre, "cross", theme.failure, 5)
    elif body.role == "goal":
        top = Vec(centre.x - unit * 0.25, box.top + unit * 0.15)
        yield Area([top, top + Vec(0.6, 0.25) * unit, top + Vec(0, 0.5) * unit], theme.normal)
        yield Line([top, Vec(top.x, box.bottom)], theme.text, 2)


def boxes_after(tick: Tick, index: int) -> list[Box]:
    """Where every body is headed once this step is done."""
    if index == len(tick.steps) - 1:
        return [state.box for state in tick.after.states]
    boxes = [state.box for state in tick.before.states]
    for step in tick.steps[: index + 1]:
        if isinstance(step, BodyStep):
            boxes[step.body] = step.box
        if isinstance(step, Paired):
            boxes[step.other] = step.other_box
    return boxes


def step_extent(tick: Tick, step: BodyStep) -> Box:
    """The part of the world that a step is about."""
    extent = step.box.union(tick.before.states[step.body].box)
    near = extent.grown(max(extent.size) * 0.7)
    others = [step.solid.box] if isinstance(step, Tested) else []
    if isinstance(step, Tested) and step.demand.probe:
        others.append(step.solid.box.grown(step.demand.probe.settings.radius))
    if isinstance(step, Ran | Returned):
        # The same for all of a call's lines, so that the view holds still.
        lines = (each for each in tick.steps if isinstance(each, Ran) and each.body == step.body)
        others += {box for line in lines for _, box in line.rectangles}
        extent = tick.before.states[step.body].box.union(tick.after.states[step.body].box)
        near = extent.grown(max(step.box.size) * 0.7)
    others += [cell.box for cell, _ in step.cells] if isinstance(step, Felt) else []
    others += [tick.before.states[step.other].box] if isinstance(step, Touched | Paired) else []
    for other in others:
        extent = extent.union(other.overlap(near) or extent)
    return extent


@dataclass(frozen=True)
class SceneFigure:
    tick: Tick
    index: int
    progress: float
    camera: Camera
    style: Style
    selected: int | None = None
    is_running: bool = False
    """While ticks go by there is no time to read annotations."""
    ghost: Ghost | None = None

    def shapes(self) -> list[Shape]:
        scene, step, theme = self.tick.scene, self._step, self.style.theme
        moment = self.tick.tick - (self.index == 0)
        shapes = [*ground_shapes(scene, moment, self.camera, self.style), *self._routes()]
        for index in self._annotated:
            shapes += self._intent(index)
        for index in self._visible:
            state, box = self._states[index], self._boxes[index]
            shapes += body_shapes(scene.bodies[index], state, box, self.camera.zoom, theme)
        shapes += ghost_shapes(self.ghost, self.camera, theme) if self.ghost else ()
        steps = StepFigure(scene, self.camera, self.style)
        if isinstance(step, BodyStep):
            shapes += [*self._foreseen(step), *steps.shapes(step, self._boxes)]
        elif step.phase == "commit":
            shapes += self._outcomes(steps)
        groups = {scene.bodies[index].group for index in self._visible}
        keys = [group_key(group, theme) for group in GROUPS if group in groups]
        return [*keys, *shapes, *self._names()]

    @property
    def _step(self) -> TickStep:
        return self.tick.steps[self.index]

    @cached_property
    def _boxes(self) -> list[Box]:
        boxes = boxes_after(self.tick, self.index)
        if self.progress == 1 or self.index == 0:
            return boxes
        return [
            now if now is was else was.moved((now.origin - was.origin) * self.progress)
            for was, now in zip(boxes_after(self.tick, self.index - 1), boxes, strict=True)
        ]

    @cached_property
    def _states(self) -> tuple[State, ...]:
        return (self.tick.after if self._step.phase == "commit" else self.tick.before).states

    @cached_property
    def _visible(self) -> list[int]:
        view, states = self.camera.visible, self._states
        return [i for i, box in enumerate(self._boxes) if view.touches(box) and not states[i].gone]

    @cached_property
    def _annotated(self) -> list[int]:
        step = self._step
        if self.is_running:
            return []
        if isinstance(step, BodyStep):
            return [step.body, step.other] if isinstance(step, Touched | Paired) else [step.body]
        is_few = len(self._visible) <= _FEW
        return [index for index in self._visible if is_few or index == self.selected]

    def _routes(self) -> Iterator[Shape]:
        scene, style = self.tick.scene, self.style
        for index in self._visible if style.shows("paths") else ():
            body = scene.bodies[index]
            if body.route:
                corners = body.box.origin, *body.route.points
                stops = [corner + body.box.size * 0.5 for corner in corners]
                yield Line(stops, style.theme.muted.faded(0.5), 1, dash=3, closed=len(stops) > 2)
                yield from (Marker(stop, "dot", style.theme.muted, 2.5) for stop in stops)
                yield Key("its path", "dashes", style.theme.muted)

    def _foreseen(self, step: BodyStep) -> Iterator[Shape]:
        """While the user's lines run: the faulty place that they will end in."""
        faults = self.tick.report(step.body).faults
        if isinstance(step, Ran) and faults and faults[0].kind != "error":
            end, colour = self.tick.after.states[step.body].box, self.style.theme.failure
            yield outline(end, colour, 1.6, dash=5)
            yield Label(Vec(end.centre.x, end.top), "it ends here", colour, optional=True)

    def _intent(self, index: int) -> Iterator[Shape]:
        """The box that a body started in, and the one that it asked for."""
        theme, start, box = self.style.theme, self.tick.before.states[index].box, self._boxes[index]
        is_about_the_move = self._step.phase in ("start", "destinations", "commit")
        if self.style.shows("start") and self._differ(start, box):
            yield outline(start, theme.muted, 1.2, dash=2.5)
            yield Key("where it began", "dashed box", theme.muted)
        wish = self._wishes.get(index)
        if wish and self.style.shows("wish") and self._differ(start, wish.box):
            if self._differ(wish.box, box):
                yield outline(wish.box, theme.incoming, 1.4, dash=6)
                yield Key("where it wants to go", "dashed box", theme.incoming)
            if is_about_the_move:
                yield arrow(start.centre, wish.box.centre, theme.incoming, 2)

    @cached_property
    def _wishes(self) -> dict[int, Wished]:
        return {step.body: step for step in self.tick.steps if isinstance(step, Wished)}

    def _differ(self, one: Box, other: Box) -> bool:
        return (one.origin - other.origin).length * self.camera.zoom > 1.5

    def _outcomes(self, steps: StepFigure) -> Iterator[Shape]:
        theme = self.style.theme
        for index in self._visible:
            report, state, box = self.tick.report(index), self._states[index], self._boxes[index]
            for hit in dict.fromkeys(report.hits):
                if hit.crush or index in self._annotated:
                    yield from steps.hit(box, hit, labelled=False)
                    yield from [] if hit.crush else [Key("the edge that hit", "line", theme.right)]
            for fault in report.faults if not self.is_running else ():
                if fault.kind != "crush" or not report.crushed:
                    yield from fault_shapes(fault, box, theme)
            if state.crushed and not report.crushed:
                yield Label(box.centre, "crushed", theme.failure)
            elif state.won:
                yield Label(Vec(box.centre.x, box.top), "made it!", theme.normal)

    def _names(self) -> Iterator[Shape]:
        theme = self.style.theme
        if self.selected in self._visible:
            yield outline(self._boxes[self.selected].grown(4 / self.camera.zoom), theme.accent, 1.5)
        is_few = len(self._visible) <= _FEW and not self.tick.scene.has_player
        active = self._annotated if isinstance(self._step, BodyStep) else []
        named = self._visible if is_few else active
        for index in named if self.style.shows("names") else ():
            body, box = self.tick.scene.bodies[index], self._boxes[index]
            colour = GROUP_LOOKS[body.group].colour_in(theme)
            yield Label(Vec(box.centre.x, box.top), body.name, colour, optional=True)


def body_at(tick: Tick, index: int, point: Vec) -> int | None:
    """The smallest body there, so that one inside another can be reached."""
    boxes, states = boxes_after(tick, index), tick.before.states
    found = [i for i, box in enumerate(boxes) if box.contains(point) and not states[i].gone]
    return min(found, key=lambda i: boxes[i].width * boxes[i].height, default=None)


class SceneView(TickView[SimulatedRun, Tick]):
    """A simulated tick, for a mode to show."""

    @property
    def _step(self) -> TickStep:
        return self.tick.steps[self.index]

    @property
    def _followed(self) -> int | None:
        return self.tick.scene.index_of(self.body)

    def shapes(
        self, camera: Camera, style: Style, ghost: Ghost | None, interactive: bool
    ) -> list[Shape]:
        at = self.tick, self.index, self.progress
        selected = self._followed if interactive else None
        return SceneFigure(*at, camera, style, selected, self.is_running, ghost).shapes()

    def tell(self, index: int) -> StepText:
        return tell_scene_step(self.tick, index)

    def listing(self) -> Listing:
        source = source_of(self._step)
        return source_listing(source) if source else scene_listing(self.tick.scene)

    def subject(self, ghost: Ghost | None) -> Box | None:
        """The body that this step is about, or the followed one, or else all that moves."""
        tick, step = self.tick, self._step
        body = step.body if isinstance(step, BodyStep) else self._followed
        own = [s for s in tick.steps if isinstance(s, BodyStep) and body in (None, s.body)]
        boxes = [step_extent(tick, each) for each in own]
        names = {tick.scene.bodies[each.body].name for each in own}
        boxes += [box for name, box in ghost.boxes.items() if name in names] if ghost else []
        return Box.covering(boxes) if boxes else None

    def focus(self) -> Box | None:
        if isinstance(step := self._step, BodyStep):
            extent = step_extent(self.tick, step)
        elif (followed := self._followed) is not None:
            extent = boxes_after(self.tick, self.index)[followed].grown(16)
        else:
            return None
        return Box.around(extent.centre, max(extent.size) * 0.72 + 6)

    @property
    def is_detail(self) -> bool:
        return isinstance(self._step, BodyStep)

    def values(self) -> dict[str, str | float | None]:
        tick, index = self.tick, self._followed or 0
        box = tick.after.states[index].box if tick.after.states else None
        return {
            "phase": PHASE_TITLES[self._step.phase].lower(),
            "rules": self.run.title,
            "x": box and box.left,
            "y": box and box.top,
            "reports": ", ".join(tick.happenings(index)) or "nothing",
        }

    def what_is_at(self, point: Vec) -> str:
        scene, index = self.tick.scene, body_at(self.tick, self.index, point)
        if index is not None:
            return scene.bodies[index].name
        cells = (t.cell_at(point, t.offset_at(self.tick.tick)) for t in scene.tilemaps)
        return next((f"({column},{row})" for column, row in cells), "")

    @property
    def failure(self) -> Failure | None:
        return self.tick.after.failure
