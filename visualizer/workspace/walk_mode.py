"""Walk mode: a figure follows the outline, with charts of what each probe found and cost."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import count
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.charts import chart_area, side_by_side
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.walker import walk_charts, walker_shapes
from visualizer.motion.walker import WalkTick, follow
from visualizer.normals.probing import Probe, SearchSettings
from visualizer.workspace.mode import Pointer, TickMark
from visualizer.workspace.path_mode import PathMode
from visualizer.workspace.shared import Shared
from visualizer.workspace.unfolding import Unfolding

_INVITATION = "Click near a surface, and a walker sets off along it."


class WalkMode(PathMode):
    name = "walk"
    summary = "Walk along the outline"
    overlays = ("path", "charts", "circle", "pixels", "detectors", "chord", "normal", "previous")

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared, duration=1200)
        self.start: Vec | None = None
        self.speed = 1.5
        self.compared: str | None = "gallop"
        """A second method, for the charts."""
        self._walks: list[Unfolding[WalkTick]] = [Unfolding()]

    def place(self, start: Vec) -> None:
        self.start = limits.vector("the start", start)
        self.refresh()
        self.seek_tick(1)

    def set_speed(self, speed: float) -> None:
        self.speed = limits.WALK_SPEED.check("speed", speed)
        self.refresh()

    def compare_with(self, method: str | None) -> None:
        self.compared = method
        self.refresh()

    def clear(self) -> None:
        self.start, self.ticks.playing = None, False

    def refresh(self) -> None:
        settings = self.shared.preferences.probe
        self._walks = [self._walk(replace(settings, method=method)) for method in self._methods]
        self.work()

    @property
    def _methods(self) -> list[str]:
        chosen = self.shared.preferences.probe.method
        return list(dict.fromkeys((chosen, self.compared or chosen)))

    def _walk(self, settings: SearchSettings) -> Unfolding[WalkTick]:
        """One lap is all there is to see."""
        if self.start is None:
            return Unfolding()
        ticks = follow(self.shared.image.mask, self.start, self.speed, settings)
        return Unfolding(
            itertools.takewhile(lambda tick: tick.laps == 0 or tick.tick == 1, ticks), self.duration
        )

    @property
    def now(self) -> WalkTick | None:
        ticks = self._walks[0].items
        return ticks[self.tick_number - 1] if ticks else None

    @property
    def probe(self) -> Probe | None:
        return self.now.probe if self.now else None

    def runs(self) -> Sequence[Unfolding[Any]]:
        return self._walks

    def points(self) -> Iterator[Vec]:
        return (tick.at for tick in self._walks[0].items)

    def followed(self) -> Vec | None:
        return self.now.at if self.now else None

    def marks(self) -> Iterator[TickMark]:
        for tick in self._walks[0].items:
            if tick.status != "ok":
                yield TickMark(tick.tick, "failure" if tick.stopped else "warning")

    def tick_sentence(self) -> str:
        now = self.now
        if now is None:
            return self.shared.image.warning or _INVITATION
        if now.stopped or now.probe is None or now.normal_deg is None:
            return f"Tick {now.tick}: {now.explanation}"
        normal = self.shared.preferences.style.convention.angle_text(now.normal_deg)
        doubt = "" if now.status == "ok" else f" {now.explanation}"
        return (
            f"Tick {now.tick}: the normal is {normal}, after "
            f"{count(now.probe.tests, 'test')}.{doubt}"
        )

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        shapes = self.backdrop(camera, style)
        if self.now:
            is_close = self.is_close(camera)
            shapes += walker_shapes(
                self._walks[0].items[: self.now.tick], camera.zoom, style, not is_close
            )
            shapes += self.probe_shapes(camera, style) if is_close else []
        return shapes

    @property
    def chart_height(self) -> int:
        return 0 if "charts" in self.shared.preferences.hidden else 170

    def charts(self, box: Box, style: Style) -> list[Pane]:
        walks = {name: walk.items for name, walk in zip(self._methods, self._walks, strict=True)}
        return walk_charts(walks, max(self.tick_number, 1), box, style)

    def press_chart(self, box: Box, at: Vec) -> None:
        area = chart_area(side_by_side(box, 2)[at.x > box.centre.x])
        longest = max(len(walk.items) for walk in self._walks)
        self.seek_tick(round(1 + (at.x - area.left) / area.width * (longest - 1)))

    def press(self, pointer: Pointer) -> None:
        self.place(Vec(round(pointer.at.x, 1), round(pointer.at.y, 1)))

    def drag(self, pointer: Pointer) -> None:
        self.press(pointer)

    def release(self) -> None:
        self.ticks.playing = self.ticks.last > 0
