"""The mapping between world pixels and a rectangle of the screen."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import Range

ZOOM = Range(1 / 256, 256)


@dataclass(frozen=True)
class Camera:
    viewport: Box
    centre: Vec
    zoom: float

    @staticmethod
    def fitting(viewport: Box, subject: Box, margin: float = 0, whole: bool = False) -> Camera:
        """Shows all of `subject`. `whole` prefers a zoom that gives every pixel the same size."""
        room = viewport.grown(-margin)
        zoom = min(room.width / max(subject.width, 1), room.height / max(subject.height, 1))
        if whole and zoom >= 2:
            zoom = math.floor(zoom)
        return Camera(viewport, subject.centre, ZOOM.clamp(zoom))

    @cached_property
    def origin(self) -> Vec:
        """Where the world's (0, 0) falls: on a whole screen pixel, so that edges are crisp."""
        exact = self.viewport.centre - self.centre * self.zoom
        return Vec(math.floor(exact.x + 0.5), math.floor(exact.y + 0.5))

    @cached_property
    def visible(self) -> Box:
        return Box(*self.to_world(self.viewport.origin), *self.viewport.size * (1 / self.zoom))

    def to_screen(self, point: Vec) -> Vec:
        origin = self.origin
        return Vec(point[0] * self.zoom + origin[0], point[1] * self.zoom + origin[1])

    def to_world(self, point: Vec) -> Vec:
        return (point - self.origin) * (1 / self.zoom)

    def box_to_screen(self, box: Box) -> Box:
        return Box(*self.to_screen(box.origin), box.width * self.zoom, box.height * self.zoom)

    def panned(self, by_screen: Vec) -> Camera:
        return replace(self, centre=self.centre - by_screen * (1 / self.zoom))

    def zoomed(self, factor: float, about_screen: Vec) -> Camera:
        zoom = ZOOM.clamp(self.zoom * factor)
        offset = about_screen - self.viewport.centre
        return Camera(self.viewport, self.centre + offset * (1 / self.zoom - 1 / zoom), zoom)
