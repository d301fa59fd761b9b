"""What the modes that show a game's world share: framing one that is too large to see whole."""

from abc import abstractmethod
from typing import TypeVar

from visualizer.core.geometry import Box, Vec
from visualizer.workspace.modes.mode import Mode

S = TypeVar("S")

_OPENING_SIZE = Vec(640, 400)


class WorldMode(Mode[S]):
    place_field = "body"
    labels_beside_lens = False
    legible_zoom = 3

    @abstractmethod
    def world_bounds(self) -> Box: ...

    def bounds(self) -> Box:
        bounds = self.world_bounds()
        return bounds.grown(max(1, min(16, max(bounds.size) * 0.12)))

    def opening_view(self) -> Box | None:
        """A level too large to read whole opens on what is followed."""
        bounds, room = self.bounds(), _OPENING_SIZE * self.opening_scale
        if bounds.width <= 1.4 * room.x and bounds.height <= 1.4 * room.y:
            return None
        size = Vec(min(room.x, bounds.width), min(1.3 * room.y, bounds.height))
        return self._centred(Box(*bounds.origin, *size))

    @property
    def opening_scale(self) -> float:
        return 1

    @abstractmethod
    def subject_of_tick(self) -> Box | None: ...

    def close_framing(self) -> Box | None:
        """With enough of its surroundings to tell where it is."""
        subject, whole = self.subject_of_tick(), self.framing()
        if subject is None or subject.width > whole.width or subject.height > whole.height:
            return None
        return subject.grown(0.08 * max(subject.size) + 4)

    def framing(self) -> Box:
        return self.opening_view() or self.bounds()

    def tracking(self, framing: Box) -> Box:
        return framing if framing == self.bounds() else self._centred(framing)

    def reading_seconds(self, index: int) -> float:
        return 0.5 + len(self.tell(index).sentence) / 60

    def _centred(self, framing: Box) -> Box:
        bounds, followed = self.bounds(), self.followed()
        if followed is None:
            return framing
        corners = Box(*bounds.origin, *bounds.size - framing.size)
        return Box(*corners.nearest(followed - framing.size * 0.5), *framing.size)
