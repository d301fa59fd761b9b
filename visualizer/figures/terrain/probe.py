"""A probe, part of the way through its steps, as shapes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from visualizer.core.geometry import ZERO, Box, Vec, direction, turn_between
from visualizer.core.text import number
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import (
    Blocks,
    Circle,
    Key,
    Label,
    Line,
    Marker,
    Shape,
    Symbol,
    arc_points,
    arrow,
    handle,
    outline,
)
from visualizer.figures.draw.style import Colour, Style, Theme
from visualizer.figures.terrain.reflection import ReflectionFigure
from visualizer.figures.terrain.sprite import answer_shapes, overlap_shapes
from visualizer.terrain.normals import steps
from visualizer.terrain.normals.methods import METHODS
from visualizer.terrain.normals.probing import Probe

SEARCH_OVERLAYS = {
    "circle": "The circle that the detectors turn on",
    "pixels": "Each tested pixel: filled if solid, hollow if free",
    "detectors": "The two detectors, and the arcs they swept",
    "chord": "The line between the two detectors",
    "normal": "The estimated normal",
    "reference": "The normal of the smoothed outline, to check the estimate against",
}

DETAIL_FROM_PX = 44
"""The circle's radius on screen from which there is room to show the search."""
_SYMBOLS: dict[steps.DetectorSide, Symbol] = {"left": "triangle", "right": "diamond"}
_ARROW_REACH = 1.45
_PREVIOUS_REACH = 0.78
_MOST_PIXELS_MARKED = 700
_SMALLEST_MARK_PX = 7
_MARKS_FROM_PX = 28
_EDGE_PX = 4

StepT = TypeVar("StepT", bound=steps.ProbeStep)


def probe_radius(probe: Probe) -> float:
    """How far from its point the method reads."""
    return probe.settings.radius if "radius" in METHODS[probe.settings.method].uses else 2.0


def probe_extent(probe: Probe) -> Box:
    """The part of the world that frames a probe with its arrows and labels."""
    extent = Box.around(probe.point, probe_radius(probe) * 1.85 + 0.6)
    if overlap := probe.overlap:
        box = overlap.sprite.box_at(overlap.centre)
        return extent.union(box.union(box.moved(overlap.way_out or ZERO)).grown(4))
    return extent


def detector_names(probe: Probe) -> dict[steps.DetectorSide, str]:
    """By where each starts. Left and right are as seen facing the surface, and so look swapped."""
    aim = next((step.degrees for step in probe.steps if isinstance(step, steps.Aimed)), 0)
    looks = (step for step in probe.steps if isinstance(step, steps.Look))
    turn = number(abs(next((look.degrees - aim for look in looks), 90)), 0)
    return {"left": f"−{turn}°", "right": f"+{turn}°"}


def status_colour(status: str, theme: Theme) -> Colour:
    return {"ok": theme.normal, "doubtful": theme.warning}.get(status, theme.failure)


@dataclass(frozen=True)
class ProbeFigure:
    probe: Probe
    index: int
    """The current step."""
    progress: float
    """How much of the current step's movement has been made, from 0 to 1."""
    camera: Camera
    style: Style
    with_handles: bool = False
    moving: int = 1
    """How many of the latest steps are under way together."""
    reference_deg: float | None = None

    def shapes(self) -> list[Shape]:
        if (overlap := self.probe.overlap) is None:
            return self._search()
        stages = {step.name for step in self._done if isinstance(step, steps.SpriteStage)}
        is_searching = overlap.contacts and self.index > 1
        shown = {*stages, "normal"} if self._latest(steps.Concluded) else stages
        style = self.style
        if "usual" in stages:
            # By then the search has had its turn, and would only crowd the answers.
            style = style.without("pixels", "detectors", "chord", "previous", "circle")
            style = style.without("reflection") if self.probe.is_example else style
        length = self._arrow_length if self._detailed else 48 / self.camera.zoom
        return [
            *overlap_shapes(self.probe, shown, style),
            *(replace(self, style=style)._search() if is_searching else ()),
            *answer_shapes(self.probe, shown, style, length, self._detailed),
        ]

    def _search(self) -> list[Shape]:
        if not self._detailed:
            return list(self._from_afar())
        parts = {
            "pixels": self._tested_pixels,
            "circle": self._circle,
            "previous": self._previous,
            "chord": self._chord,
            "reflection": self._reflection,
            "reference": self._reference,
            "detectors": self._detectors,
            "normal": self._normal,
        }
        shapes = [s for name, part in parts.items() if self.style.shows(name) for s in part()]
        return [*shapes, Marker(self.probe.point, "dot", self._theme.text, 4)]

    def handles(self) -> dict[str, Vec]:
        """Where the draggable ends are, for those on show."""
        found = {}
        aimed, reflected = self._latest(steps.Aimed), self._latest(steps.Reflected)
        if aimed and self._is_aim_given and self._detailed and self.style.shows("previous"):
            found["previous"] = self._on_ring(aimed[0].degrees, _PREVIOUS_REACH)
        if reflected and self._detailed and self.style.shows("reflection"):
            found["incoming"] = self.probe.point - reflected[0].incoming.unit() * self._arrow_length
        return found

    @property
    def _theme(self) -> Theme:
        return self.style.theme

    @property
    def _is_aim_given(self) -> bool:
        return self.probe.previous_deg is not None and not self.probe.is_aim_ours

    @property
    def _radius(self) -> float:
        return probe_radius(self.probe)

    @property
    def _detailed(self) -> bool:
        least = DETAIL_FROM_PX / (2 if self.probe.overlap else 1)
        return self.style.is_close_up or self._radius * self.camera.zoom >= least

    @property
    def _arrow_length(self) -> float:
        reach = max(self._radius, DETAIL_FROM_PX / self.camera.zoom) * _ARROW_REACH
        view, (x, y) = self.camera.visible, self.probe.point
        room = min(x - view.left, view.right - x, y - view.top, view.bottom - y)
        room = max(room - _EDGE_PX / self.camera.zoom, reach / 2)
        return min(reach, room, 0.42 * min(view.size))

    @property
    def _done(self) -> tuple[steps.ProbeStep, ...]:
        return self.probe.steps[: self.index + 1]

    def _on_ring(self, degrees: float, share: float = 1) -> Vec:
        return self.probe.point + direction(degrees) * (self._radius * share)

    @cached_property
    def _milestones(self) -> dict[type, int]:
        return {type(step): index for index, step in enumerate(self._done)}

    def _latest(self, kind: type[StepT]) -> tuple[StepT, float] | None:
        """The last step of a kind so far, and how much of its movement has been made."""
        index = self._milestones.get(kind)
        if index is not None and isinstance(step := self.probe.steps[index], kind):
            return step, self.progress if index == self.index else 1.0
        return None

    def _from_afar(self) -> Iterator[Shape]:
        probe, theme, pixel = self.probe, self._theme, 1 / self.camera.zoom
        for colour, width in ((theme.paper.faded(0.7), 3.5), (theme.text, 1.2)):
            yield Circle(probe.point, max(self._radius, 5 * pixel), colour, width)
        if self._radius * self.camera.zoom >= _MARKS_FROM_PX and self.style.shows("pixels"):
            yield from (mark for mark in self._tested_pixels() if not isinstance(mark, Key))
        if (reflected := self._latest(steps.Reflected)) and self.style.shows("reflection"):
            incoming, outgoing = reflected[0].incoming.unit(), reflected[0].outgoing.unit()
            yield arrow(probe.point - incoming * (44 * pixel), probe.point, theme.incoming, 1.5)
            yield arrow(probe.point, probe.point + outgoing * (44 * pixel), theme.reflected, 1.5)
        if self._latest(steps.Concluded) and self.style.shows("normal"):
            yield from self._answer(48 * pixel, 1)
        yield Marker(probe.point, "dot", theme.text, 2.5)

    def _circle(self) -> Iterator[Shape]:
        probe, theme = self.probe, self._theme
        if "radius" in METHODS[probe.settings.method].uses:
            yield Circle(probe.point, self._radius, theme.paper.faded(0.75), 3.5)
            yield Circle(probe.point, self._radius, theme.text.faded(0.85), 1.3, is_avoided=True)
            if len(probe.crossings) > 2 and self._latest(steps.Concluded):
                for degrees in probe.crossings[:64]:
                    yield Marker(self._on_ring(degrees), "cross", theme.warning, 3.5)
                yield Key("crossing", "cross", theme.warning)

    def _tested_pixels(self) -> Iterator[Shape]:
        theme = self._theme
        tested: dict[tuple[int, int], tuple[bool, Colour]] = {}
        rows = []
        # A detector's pixel lights up when it arrives.
        for step in self._done if self.progress > 0.7 else self._done[: -self.moving]:
            if isinstance(step, steps.Look):
                tested[step.pixel] = step.solid, getattr(theme, step.side)
            elif isinstance(step, steps.Read):
                tested[step.pixel] = step.solid, getattr(theme, step.side or "left")
            elif isinstance(step, steps.RingSample):
                tested[step.pixel] = step.solid, theme.previous
            elif isinstance(step, steps.RowSummed):
                rows.append(step)
        if sum(len(row.solid) for row in rows) > _MOST_PIXELS_MARKED:
            yield from self._summed_runs(rows)
        else:
            for row in rows:
                for offset, solid in enumerate(row.solid):
                    tested[row.first[0] + offset, row.first[1]] = bool(solid), theme.left.faded(0.7)
        # On a large circle a pixel is too small to see, so its mark is larger than it is.
        reach = 0.5 if rows else max(0.5, _SMALLEST_MARK_PX / 2 / self.camera.zoom)
        inset = min(0.3 * reach, 1.6 / self.camera.zoom)
        for (column, line), (is_solid, colour) in list(tested.items())[-2 * _MOST_PIXELS_MARKED :]:
            box = Box.around(Vec(column + 0.5, line + 0.5), reach)
            if is_solid:
                yield Blocks([box.grown(-inset / 2)], colour.faded(0.85))
            else:
                yield outline(box.grown(-inset), colour, 1.4)
        second = theme.right if self._has_detectors else None
        yield Key("tested: solid", "square", theme.left, second=second)
        yield Key("tested: free", "square", theme.left, hollow=True, second=second)
        if any(isinstance(step, steps.RingSample) for step in self.probe.steps[:3]):
            yield Key("sampled for a guess", "square", theme.previous)

    def _summed_runs(self, rows: list[steps.RowSummed]) -> Iterator[Shape]:
        """Too many pixels to mark one by one: shade the solid runs of the rows that have room."""
        skip = max(1, round(2 / self.camera.zoom))
        read, solid = [], []
        for row in rows[::skip]:
            left, top = row.first
            samples = np.frombuffer(row.solid, np.int8)[::skip]
            edges = np.flatnonzero(np.diff(samples, prepend=0, append=0)) * skip
            read.append(Box(left, top, len(row.solid), skip))
            solid += [Box(left + a, top, b - a, skip) for a, b in edges.reshape(-1, 2).tolist()]
        yield Blocks(read, self._theme.left.faded(0.15))
        yield Blocks(solid, self._theme.left.faded(0.5))

    def _previous(self) -> Iterator[Shape]:
        # In a finished figure it would only crowd the reflection.
        is_past = self._latest(steps.Reflected) and not self.with_handles
        is_past = is_past or (self._latest(steps.Chord) and not self._is_aim_given)
        if is_past or (found := self._latest(steps.Aimed)) is None:
            return
        (aimed, grown), colour = found, self._theme.previous
        has_handle = self.with_handles and self._is_aim_given
        tip = self._on_ring(aimed.degrees, _PREVIOUS_REACH * grown)
        ends = [self._on_ring(aimed.degrees + turn, grown) for turn in (-90, 90)]
        if not self._latest(steps.Chord):
            yield Line(ends, colour.faded(0.8), 1, dash=3)
        yield Line(
            (self.probe.point, tip), colour, 1.8, dash=5, arrow=not has_handle, is_avoided=True
        )
        if has_handle:
            yield handle(tip, colour)
        name = "previous" if self._is_aim_given else "guess"
        yield Label(tip, name, colour, direction(aimed.degrees + 60), not self._is_aim_given)

    def _detectors(self) -> Iterator[Shape]:
        point, done = self.probe.point, self._done
        turns = [step for step in done if isinstance(step, steps.Look | steps.Stopped)]
        for side, symbol in _SYMBOLS.items():
            own = [step for step in turns if step.side == side]
            angles = [step.degrees for step in own if step.degrees is not None]
            if not angles:
                yield from self._waiting(side) if self._latest(steps.Aimed) else ()
                continue
            colour, degrees = getattr(self._theme, side), angles[-1]
            is_moving = any(step is own[-1] for step in done[-self.moving :])
            if is_moving and len(angles) > 1 and own[-1].degrees is not None:
                degrees = angles[-2] + (degrees - angles[-2]) * self.progress
            at, stopped = self._on_ring(degrees), isinstance(own[-1], steps.Stopped)
            swept = [*angles[:-1], degrees]
            yield Line(arc_points(point, self._radius, min(swept), max(swept)), colour, 2.6)
            if not stopped:
                yield Line((point, at), colour, 1.5, bold=True)
            if own[-1].degrees is None:
                yield Marker(at, "cross", colour, 6)
            else:
                yield Marker(at, symbol, colour, 5.5)
            # Once it has turned, its name would pass for its angle.
            if len(own) == 1:
                name = detector_names(self.probe)[side]
                yield Label(self._on_ring(degrees, 1.04), name, colour, direction(degrees))
        if self._has_detectors:
            left, right = self._theme.left, self._theme.right
            yield Key("the detectors", _SYMBOLS["left"], left, False, right, _SYMBOLS["right"])

    def _waiting(self, side: steps.DetectorSide) -> Iterator[Shape]:
        """A detector where it will start."""
        looks = (s for s in self.probe.steps if isinstance(s, steps.Look) and s.side == side)
        if first := next(looks, None):
            at, colour = self._on_ring(first.degrees), getattr(self._theme, side)
            yield Marker(at, _SYMBOLS[side], colour, 5.5)
            yield Label(at, detector_names(self.probe)[side], colour, direction(first.degrees))

    @property
    def _has_detectors(self) -> bool:
        return any(isinstance(step, steps.Look) for step in self.probe.steps)

    def _reference(self) -> Iterator[Shape]:
        if self.reference_deg is not None and (concluded := self._latest(steps.Concluded)):
            way, ink = direction(self.reference_deg), self._theme.text
            tip = self.probe.point + way * (self._arrow_length * 0.78 * concluded[1])
            words = f"reference {self.style.convention.angle_text(self.reference_deg)}"
            is_clockwise = turn_between(self.probe.normal_deg or 0, self.reference_deg) < 0
            yield arrow(self.probe.point, tip, ink, 1.6, dash=4)
            yield Label(tip, words, ink, way + way.perpendicular() * (-1 if is_clockwise else 1))

    def _chord(self) -> Iterator[Shape]:
        if fitted := self._latest(steps.Fitted):
            yield from (Marker(at, "dot", self._theme.normal, 2.6) for at in fitted[0].points)
        if found := self._latest(steps.Chord):
            (chord, grown), colour = found, self._theme.text
            left, right = self._on_ring(chord.left_deg), self._on_ring(chord.right_deg)
            yield Line((left, left.towards(right, grown)), colour, 1.8, bold=True)
            below = (right - left).perpendicular()
            yield Key("the chord", "line", colour)
            if not self._latest(steps.Reflected):
                yield Label(left.towards(right, 0.25), "chord", colour, below, optional=True)

    def _normal(self) -> Iterator[Shape]:
        point, step = self.probe.point, self.probe.steps[self.index]
        if concluded := self._latest(steps.Concluded):
            yield from self._answer(self._arrow_length, concluded[1])
        elif isinstance(step, steps.RowSummed) and step.total.length:
            tip = point + step.total.unit() * (self._arrow_length * 0.8)
            yield arrow(point, tip, self._theme.normal.faded(0.8), 1.8, dash=5)
            yield Label(tip, "sum so far", self._theme.normal, step.total)

    def _answer(self, length: float, grown: float) -> Iterator[Shape]:
        probe = self.probe
        colour = status_colour(probe.status, self._theme)
        if probe.normal_deg is None:
            yield Marker(probe.point, "cross", colour, 8)
            yield Label(probe.point, "no surface", colour)
            return
        normal, sure = direction(probe.normal_deg), probe.status == "ok"
        tip = probe.point + normal * (length * grown)
        yield arrow(probe.point, tip, colour, 3 if self._detailed else 2.2, dash=0 if sure else 6)
        angle = self.style.convention.angle_text(probe.normal_deg)
        name = "normal " if self._detailed else ""
        yield Label(tip, (name if sure else "doubtful ") + angle, colour, normal)
        if probe.exact_deg is not None and self._detailed:
            exact, ink = direction(probe.exact_deg), self._theme.text
            tip = probe.point + exact * (length * 0.72 * grown)
            yield arrow(probe.point, tip, ink, 1.3, dash=4)
            words = f"exact {self.style.convention.angle_text(probe.exact_deg)}"
            yield Label(tip, words, ink, exact.perpendicular())

    def _reflection(self) -> Iterator[Shape]:
        found = self._latest(steps.Reflected)
        if found and found[0].incoming.length:
            figure = ReflectionFigure(self.probe, *found, self._arrow_length, self._theme)
            yield from figure.components() if self.style.shows("components") else ()
            yield from figure.arrows(self.with_handles)
