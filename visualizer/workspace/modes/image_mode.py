"""What the modes that work on the open image share."""

from dataclasses import replace
from typing import ClassVar, TypeVar

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.layer import mask_shapes
from visualizer.figures.terrain.probe import DETAIL_FROM_PX, probe_extent, probe_radius
from visualizer.figures.terrain.probe_words import ProbeStory
from visualizer.figures.terrain.tones import Tones
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.normals.methods import METHODS
from visualizer.usercode.protocol import SourceLine
from visualizer.workspace.modes.mode import Mode
from visualizer.workspace.sources import OpenFile, OpenImage

S = TypeVar("S")


class ImageMode(Mode[S]):
    subject, place_name = "image", "Terrain"
    follows_strokes: ClassVar[bool] = True
    """Whether it is quick enough to refresh while the brush is down."""
    _story: ProbeStory | None = None

    @property
    def mask(self) -> Mask:
        return self.session.image.mask

    @property
    def story(self) -> ProbeStory | None:
        """Of the probe whose steps are on the timeline."""
        probe, together, known = self.probe, self.preferences.together, self._story
        if known is None or known.probe is not probe or known.together != together:
            self._story = ProbeStory(probe, self.mask, together) if probe else None
        return self._story

    @property
    def is_answered(self) -> bool:
        """Whether the playhead has come to the probe's result."""
        return self.story is not None and self.playhead.steps.index >= self.story.concluded

    @property
    def source(self) -> SourceLine | None:
        if (story := self.story) is None:
            return None
        return story.source(self.playhead.steps.index) or story.source(story.concluded)

    def listing(self) -> Listing:
        return METHODS[self.preferences.search.method].listing

    @property
    def file(self) -> OpenFile:
        image = self.session.image
        return OpenFile(image, image.path, image.options)

    def open(self, file: OpenFile, keep_place: bool = False) -> None:
        assert isinstance(file.source, OpenImage)
        self.session.opened_image = file.source

    def notes(self) -> list[str]:
        image = self.session.image
        return [*image.mask.notes, *filter(None, [image.warning])]

    def bounds(self) -> Box:
        return self.mask.bounds

    def focus(self) -> Box | None:
        return probe_extent(self.probe) if self.probe else None

    def is_close(self, camera: Camera, style: Style) -> bool:
        """Whether a view has room to show the probe's search."""
        if self.probe is None:
            return False
        return style.is_close_up or probe_radius(self.probe) * camera.zoom >= DETAIL_FROM_PX

    def what_is_at(self, point: Vec) -> str:
        return "solid" if self.mask.is_solid(*point.pixel) else "free"

    def backdrop(self, camera: Camera, style: Style) -> list[Shape]:
        image = self.session.image
        return mask_shapes(image.mask, image.picture, self._tones(style), style, camera.visible)

    def inked(self, style: Style) -> Style:
        return replace(style, theme=tones.inks) if (tones := self._tones(style)) else style

    def _tones(self, style: Style) -> Tones | None:
        return None if style.view == "mask" or style.transparent else self.session.image.tones
