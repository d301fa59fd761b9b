"""A vector reflected off a probe's normal, and its parts, as shapes."""

from collections.abc import Iterator
from dataclasses import dataclass

from visualizer.core.geometry import Vec, direction, turn_between
from visualizer.core.text import number
from visualizer.figures.draw.shapes import Area, Label, Line, Shape, arc_points, arrow, handle
from visualizer.figures.draw.style import Colour, Theme
from visualizer.terrain.normals.probing import Probe
from visualizer.terrain.normals.steps import Reflected

REFLECTION_OVERLAYS = {
    "reflection": "The incoming and reflected vectors",
    "components": "Their parts along the normal, which is reversed, and across it, which is kept",
}


@dataclass(frozen=True)
class ReflectionFigure:
    probe: Probe
    step: Reflected
    grown: float
    length: float
    """Of the arrows, in the world."""
    theme: Theme

    def arrows(self, with_handle: bool) -> Iterator[Shape]:
        point, theme, grown = self.probe.point, self.theme, self.grown
        source, target = -self.step.incoming.unit(), self.step.outgoing.unit()
        tail, tip = point + source * self.length, point + target * self.length
        if self.probe.approaching:
            for ray, colour in ((source, theme.incoming), (target, theme.reflected)):
                yield from self._angle_to_normal(ray, colour.faded(grown))
        yield arrow(tail, tail.towards(point, min(0.96, 2 * grown)), theme.incoming, 2.2)
        is_a_ball = self.probe.is_example and not self.probe.overlap
        yield Label(tail, "a ball comes in" if is_a_ball else "incoming", theme.incoming, source)
        if with_handle:
            yield handle(tail, theme.incoming)
        if grown > 0.5:
            dash, name = (0, "reflected") if self.probe.approaching else (5, "not approaching")
            yield arrow(point, point.towards(tip, 2 * grown - 1), theme.reflected, 2.2, dash)
            yield Label(tip, name, theme.reflected, target)

    def _angle_to_normal(self, ray: Vec, colour: Colour) -> Iterator[Shape]:
        point, normal_deg, radius = self.probe.point, self.probe.normal_deg or 0, self.length * 0.27
        turn = turn_between(normal_deg, ray.degrees)
        arc = arc_points(point, radius, normal_deg, normal_deg + turn)
        middle = direction(normal_deg + turn * 0.5)
        yield Area([point, *arc], colour.faded(0.25))
        yield Line(arc, colour, 1.5)
        words = f"{number(abs(turn), 0)}°"
        yield Label(point + middle * radius, words, colour._replace(alpha=255), middle)

    def components(self) -> Iterator[Shape]:
        point, theme, incoming = self.probe.point, self.theme, self.step.incoming
        normal, scale = direction(self.probe.normal_deg or 0), self.length / incoming.length
        along = normal * incoming.dot(normal)
        across = incoming - along
        foot, landing = point - across * scale, point + across * scale
        tail, tip = foot - along * scale, landing - along * scale
        for start, end, words, colour, away in (
            (tail, foot, f"along {number(along.length, 1)}", theme.incoming, -across),
            (foot, point, f"across {number(across.length, 1)}", theme.incoming, -normal),
            (point, landing, "kept", theme.reflected, -normal),
            (landing, tip, "reversed", theme.reflected, across),
        ):
            if (end - start).length > 0.08 * self.length:
                yield arrow(start, end, colour, 1.4, dash=4)
                yield Label(start.towards(end, 0.5), words, colour, away)
