"""What the modes that work on the open image share."""

from typing import TypeVar

from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.layer import mask_shapes
from visualizer.workspace.modes.mode import Mode
from visualizer.workspace.open_image import OpenImage
from visualizer.workspace.sources import OpenFile

S = TypeVar("S")


class ImageMode(Mode[S]):
    subject = "image"

    @property
    def file(self) -> OpenFile:
        image = self.session.image
        return OpenFile(image, image.path, image.options)

    def open(self, file: OpenFile, keep_place: bool = False) -> None:
        assert isinstance(file.source, OpenImage)
        self.session.opened_image = file.source

    def bounds(self) -> Box:
        return self.session.image.mask.bounds

    def what_is_at(self, point: Vec) -> str:
        return "solid" if self.session.image.mask.is_solid(*point.pixel) else "free"

    def backdrop(self, camera: Camera, style: Style) -> list[Shape]:
        image = self.session.image
        return mask_shapes(image.mask, image.picture, style, camera.visible)
