"""What the current step of a tick is doing, as shapes over the scene."""

from collections.abc import Iterator

from visualizer.core.geometry import Box, Vec, direction
from visualizer.core.text import number
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import (
    Area,
    Circle,
    Key,
    Label,
    Line,
    Marker,
    Shape,
    arrow,
    outline,
)
from visualizer.figures.draw.style import Colour, Style
from visualizer.figures.platformer.ground import side_of
from visualizer.platformer.pipeline import steps
from visualizer.platformer.pipeline.steps import Constraints
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.scenes.world import Hit
from visualizer.referee.solids import OPPOSITE, OUTWARD, SIDES, WAY_OUT, edge
from visualizer.terrain.normals.probing import Probe

_WITH_CONSTRAINTS = steps.Tested, steps.Adjusted, steps.Reported, steps.RoomChecked


class StepFigure:
    def __init__(self, scene: Scene, camera: Camera, style: Style) -> None:
        self._scene, self._style, self._theme = scene, style, style.theme
        self._pixel, self._is_full = 1 / camera.zoom, style.shows("numbers")
        self._view = camera.visible

    def shapes(self, step: steps.BodyStep, boxes: list[Box]) -> Iterator[Shape]:
        """`boxes` holds every body's destination so far."""
        match step:
            case steps.Tested():
                yield from self._test(step)
            case steps.Adjusted():
                yield from self._move(step.box, step.box.origin - step.before.origin)
            case steps.Repaired():
                yield from self._move(step.box, step.box.origin - step.before.origin, "repaired")
                if step.is_crushed:
                    yield from self.hit(step.box, Hit(SIDES, crush=True), labelled=True)
            case steps.Carried():
                yield from self._move(step.box, step.by, "carried")
            case steps.Reported():
                yield from self.hit(step.box, step.hit, labelled=True)
            case steps.RoomChecked():
                yield from self._room(step)
            case steps.Ran():
                yield from self._rectangles(step)
            case steps.Returned():
                yield from self.hit(step.box, Hit(step.sides), True) if step.sides else ()
            case steps.Felt():
                for cell, names in step.cells:
                    yield from self._highlight(cell.box, ", ".join(names), self._theme.right)
            case steps.Touched():
                yield from self._overlap(step.box, boxes[step.other], "touch")
            case steps.Paired():
                yield from self._pair(step)
        if isinstance(step, _WITH_CONSTRAINTS) and self._style.shows("limits"):
            is_told = not isinstance(step, steps.Reported) or step.hit.crush
            yield from self._constraints(step.constraints, step.box, is_told and self._is_full)

    def _rectangles(self, step: steps.Ran) -> Iterator[Shape]:
        names: dict[Box, list[str]] = {}
        for name, box in step.rectangles:
            names.setdefault(box, []).append(name)
        colour = self._theme.right
        for box, own in names.items():
            yield from self._highlight(box, "", colour)
            away = box.centre - step.box.centre if box != step.box else Vec(0, 1)
            at = box.nearest(box.centre + away.unit() * max(box.size))
            yield Label(at, " = ".join(own[:2]), colour, away, optional=True)
            yield Key("a rectangle in your variables", "square", colour)

    def hit(self, box: Box, hit: Hit, labelled: bool) -> Iterator[Shape]:
        colour = self._theme.failure if hit.crush else self._theme.right
        for side in hit.sides:
            yield Line(side_of(box, side), colour, 4)
        if hit.crush:
            yield Marker(box.centre, "cross", colour, 8)
            yield Label(box.centre, "crushed", colour)
        elif labelled:
            start, end = side_of(box, hit.sides[0])
            words = f"hit: {' + '.join(hit.sides)}"
            yield Label(start.towards(end, 0.5), words, colour, OUTWARD[hit.sides[0]])

    def _highlight(
        self, box: Box, name: str, colour: Colour, away: Vec = Vec(0, 1)
    ) -> Iterator[Shape]:
        yield Area(box.corners, colour.faded(0.14))
        yield outline(box, colour, 2)
        if name:
            at = box.nearest(box.centre + away.unit() * min(box.size) * 0.2)
            yield Label(at, name, colour, away)

    def _test(self, step: steps.Tested) -> Iterator[Shape]:
        theme, demand, box, solid = self._theme, step.demand, step.tested, step.solid.box
        colour = theme.right if demand.flags else theme.muted
        if demand.kind == "light":
            colour = theme.left
        if (box.origin - step.box.origin).length > 0.01:
            yield outline(box, theme.text, 1.5, dash=3)
            yield Key("the box that is tested", "dashed box", theme.text)
        if demand.escapes and self._style.shows("escapes"):
            faces = demand.slope.part if demand.slope else solid
            yield from self._escapes(step, faces, colour)
        name = self._scene.name_of(step.solid) if self._is_full else ""
        yield from self._highlight(solid, name, colour, solid.centre - box.centre)
        if demand.probe and (terrain := self._scene.terrain_of(step.solid)):
            yield from self._probe(demand.probe, terrain.offset)
        if slope := demand.slope:
            corner = slope.corner_of(box)
            yield Line(slope.surface, colour, 2.5, bold=True)
            if demand.kind == "slope":
                foot = corner + slope.normal * slope.depth(corner)
                tip = foot + slope.normal * (44 * self._pixel)
                yield Line((corner, foot), theme.text, 1.5, dash=3)
                yield arrow(foot, tip, theme.text, 2)
                yield Label(tip, "normal", theme.text, slope.normal)
            yield Marker(corner, "dot", colour, 5)
            depth = f", {number(slope.depth(corner))} deep" if demand.kind == "slope" else ""
            yield Label(corner, f"tested corner{depth}", colour, -slope.normal)

    def _probe(self, probe: Probe, offset: Vec) -> Iterator[Shape]:
        theme, centre, radius = self._theme, probe.point + offset, probe.settings.radius
        yield Circle(centre, radius, theme.muted, 1.2)
        for degrees, colour in ((probe.left_deg, theme.left), (probe.right_deg, theme.right)):
            if degrees is not None:
                yield Marker(centre + direction(degrees) * radius, "dot", colour, 4)
        if probe.normal and probe.normal_deg is not None:
            tip = centre + probe.normal * (radius + 30 * self._pixel)
            yield arrow(centre, tip, theme.text, 2)
            angle = self._style.convention.angle_text(probe.normal_deg)
            yield Label(tip, f"normal {angle}", theme.text, probe.normal)

    def _escapes(self, step: steps.Tested, faces: Box, colour: Colour) -> Iterator[Shape]:
        """From each edge of the box to the face that it would have to reach."""
        box, escapes = step.tested, step.demand.escapes
        middle = (box.overlap(faces) or Box(*faces.nearest(box.centre), 0, 0)).centre
        for side in sorted(SIDES, key=lambda side: side not in step.demand.constraints):
            outward, is_taken = OUTWARD[side], side in step.demand.constraints
            # The longer of two opposite arrows steps aside, so that both can be seen.
            lane, aside = middle, faces.centre - middle
            if escapes and escapes.of(side) > escapes.of(OPPOSITE[side]) and any(aside):
                lane += Vec(*(1 if part >= 0 else -1 for part in aside)) * (10 * self._pixel)
            start, end = (
                Vec(at, lane.y) if outward.x else Vec(lane.x, at)
                for at in (edge(box, side), edge(faces, OPPOSITE[side]))
            )
            if not (is_taken or self._view.contains(end)):
                continue
            faint = self._theme.muted.faded(1 if self._is_full else 0.55)
            ink = colour if is_taken else faint
            yield Line((start, end), ink, 2.5 if is_taken else 1.2, arrow=True, bold=is_taken)
            if is_taken or self._is_full:
                distance = number(escapes.of(side) if escapes else 0)
                yield Label(end, f"{WAY_OUT[side]} {distance}", ink, -outward)

    def _constraints(self, constraints: Constraints, box: Box, labelled: bool) -> Iterator[Shape]:
        theme, around = self._theme, box.grown(30 * self._pixel)
        for side, constraint in constraints.items():
            colour = theme.left if constraint.is_light else theme.right
            start, end = (
                Vec(constraint.at, point.y) if OUTWARD[side].x else Vec(point.x, constraint.at)
                for point in side_of(around, side)
            )
            yield Line((start, end), colour, 2, dash=7 if constraint.is_light else 0, bold=True)
            if labelled:
                bound = "≥" if side in ("left", "top") else "≤"
                yield Label(start, f"{side} {bound} {number(constraint.at)}", colour, start - end)
            kind = "light touch" if constraint.is_light else "hit"
            yield Key(f"constraint: {kind}", "dashes" if constraint.is_light else "line", colour)

    def _move(self, box: Box, by: Vec, verb: str = "pushed") -> Iterator[Shape]:
        if by.length > 0.005:
            yield arrow(box.centre - by, box.centre, self._theme.text, 2)
            yield Label(box.centre, f"{verb} {number(by.length)}", self._theme.text, by)

    def _room(self, step: steps.RoomChecked) -> Iterator[Shape]:
        high = OPPOSITE[step.low]
        if step.low in step.constraints and high in step.constraints:
            middle, colour = step.box.centre + step.box.size * 0.25, self._theme.text
            ends = [
                Vec(middle.x, constraint.at) if step.low == "top" else Vec(constraint.at, middle.y)
                for constraint in (step.constraints[step.low], step.constraints[high])
            ]
            centre = ends[0].towards(ends[1], 0.5)
            yield from (arrow(centre, end, colour, 1.5) for end in ends)
            yield Label(centre, f"room {number(step.room)}", colour, Vec(1, 0))
        if step.hit:
            yield from self.hit(step.box, step.hit, labelled=True)

    def _overlap(self, box: Box, other: Box, words: str) -> Iterator[Shape]:
        shared = box.overlap(other) or Box(*other.nearest(box.centre), 0, 0)
        yield Area(shared.corners, self._theme.right.faded(0.5))
        yield Label(Vec(shared.centre.x, shared.bottom), words, self._theme.right, Vec(0, 1))

    def _pair(self, step: steps.Paired) -> Iterator[Shape]:
        before = step.box.moved(-step.push), step.other_box.moved(-step.other_push)
        yield from self._overlap(*before, f"overlap {number(step.overlap)}")
        yield from self._move(step.box, step.push)
        yield from self._move(step.other_box, step.other_push)
