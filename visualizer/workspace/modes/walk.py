"""What walk mode shows, and what the user can do in it."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import count
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.charts import chart_area, side_by_side
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.probe import SEARCH_OVERLAYS
from visualizer.figures.terrain.walker import walk_charts, walker_shapes
from visualizer.terrain.motion.walker import WalkTick, follow
from visualizer.terrain.normals.probing import Probe, SearchSettings
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.modes.path_mode import LazyRun, PathMode, PathRun
from visualizer.workspace.session import Session
from visualizer.workspace.settings import WalkSettings

_INVITATION = "Click near a surface, and a walker sets off along it."


class WalkMode(PathMode[WalkSettings, WalkTick]):
    name, tool_name = "walk", "Walk"
    summary = "Walk along the outline"
    overlays: ClassVar = {
        "path": "Where the walker has been",
        "charts": "The charts under the picture",
        **SEARCH_OVERLAYS,
        "previous": "The previous normal, which the search starts from",
    }
    first_settings = WalkSettings(compare="gallop")
    implied_by = "speed"
    moment_fields = ("tick", "ticks", "at_step", "together")
    usual_duration = 1200

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.playhead = self.run = PathRun(self, _mark_colour)

    def place(self, start: Vec) -> None:
        self.change(start=start)
        self.run.seek_tick(1)

    def refresh(self) -> None:
        search = self.preferences.search
        self.run.start([self._walk(replace(search, method=method)) for method in self._methods])

    @property
    def _methods(self) -> list[str]:
        chosen = self.preferences.search.method
        return list(dict.fromkeys((chosen, self.settings.compare or chosen)))

    def _walk(self, search: SearchSettings) -> LazyRun[WalkTick]:
        """One lap is all there is to see."""
        if (start := self.settings.start) is None:
            return LazyRun()
        ticks = follow(self.mask, start, self.settings.speed, search, self.settings.steer)
        lap = itertools.takewhile(lambda tick: tick.laps == 0 or tick.tick == 1, ticks)
        return LazyRun(lap, self.duration)

    @property
    def probe(self) -> Probe | None:
        return self.run.now.probe if self.run.now else None

    def points(self) -> Iterator[Vec]:
        return (tick.at for tick in self.run.items)

    def followed(self) -> Vec | None:
        return self.run.now.at if self.run.now else None

    def tick_sentence(self) -> str:
        now = self.run.now
        if now is None:
            return self.session.image.warning or _INVITATION
        if now.stopped or now.probe is None or now.normal_deg is None:
            return f"Tick {now.tick}: {now.explanation}"
        normal = self.convention.angle_text(now.normal_deg)
        doubt = "" if now.status == "ok" else f" {now.explanation}"
        tests = count(now.probe.tests, "test")
        return f"Tick {now.tick}: the normal is {normal}, after {tests}.{doubt}"

    def ending(self) -> str:
        if self.run.items[-1].stopped:
            return ""
        return super().ending() if len(self.run.items) == self.duration else "That is one lap."

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        shapes = self.backdrop(camera, style)
        if self.run.now:
            is_close, trail = self.is_close(camera, style), self.run.items[: self.run.now.tick]
            shapes += walker_shapes(trail, camera.zoom, style, not is_close)
            shapes += self.probe_shapes(camera, style) if is_close else []
        return shapes

    @property
    def chart_height(self) -> int:
        is_shown = self.settings.start and "charts" not in self.preferences.hidden
        return 170 if is_shown else 0

    def charts(self, box: Box, style: Style) -> list[Pane]:
        walks = {name: walk.items for name, walk in zip(self._methods, self.run.runs, strict=True)}
        return walk_charts(walks, max(self.run.tick_number, 1), box, style)

    def press_chart(self, box: Box, at: Vec) -> None:
        area = chart_area(side_by_side(box, 2)[at.x > box.centre.x])
        longest = max(len(walk.items) for walk in self.run.runs)
        self.run.seek_tick(round(1 + (at.x - area.left) / area.width * (longest - 1)))

    def press(self, pointer: Pointer) -> None:
        self.place(pointer.at.rounded(1))

    def drag(self, pointer: Pointer) -> None:
        self.press(pointer)

    def release(self) -> None:
        self.run.ticks.playing = self.run.ticks.last > 0


def _mark_colour(tick: WalkTick) -> str | None:
    if tick.status == "ok":
        return None
    return "failure" if tick.stopped else "warning"
