"""A game that scrolls by moving all of its tiles."""

from collections import Counter
from typing import Any

import pygame

from .boxes import box_of, members_of

_FRESH_FRAMES = 32


class Scroll:
    """How far the game has moved all its tiles, if that is how it scrolls."""

    def __init__(self) -> None:
        self.x = self.y = 0.0
        self._container, self._length, self._age = None, 0, 0
        self._seen: dict[int, tuple[Any, float, float]] = {}

    @property
    def anchor(self) -> Any:
        """The box of one of the tiles."""
        return next((box_of(each) for each, _, _ in self._seen.values()), None)

    def follow(self, container: Any) -> None:
        """It costs almost nothing in a game that does not scroll."""
        length = len(container) if hasattr(container, "__len__") else -1
        first = next(iter(self._seen.values()), None)
        if (
            first
            and container is self._container
            and length == self._length
            and self._age < _FRESH_FRAMES
        ):
            box, self._age = box_of(first[0]), self._age + 1
            if box and (box[0], box[1]) == first[1:]:
                return
        self._container, self._length, self._age = container, length, 0
        listed = (
            list(container) if isinstance(container, list | pygame.sprite.AbstractGroup) else []
        )
        some = members_of(listed[:: len(listed) // 6 + 1] if listed else container)[:12]
        seen = {id(each): (each, *box_of(each)[:2]) for each in some}
        present = {*map(id, listed)} if seen.keys().isdisjoint(self._seen) else seen
        moves = Counter(
            (box[0] - x, box[1] - y)
            for key, (each, x, y) in self._seen.items()
            if key in present and (box := box_of(each))
        )
        if moves:
            ((across, down), times), self._seen = moves.most_common(1)[0], seen
            if times > 0.7 * moves.total():  # Or else they move each by itself.
                self.x, self.y = self.x + across, self.y + down
        elif seen:
            self.x, self.y, self._seen = 0, 0, seen  # A new level.
