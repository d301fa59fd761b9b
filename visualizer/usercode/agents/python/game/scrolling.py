"""A game that scrolls by moving all of its tiles."""

from collections import Counter
from typing import Any

from ..values import Message
from .boxes import box_of
from .members import Member, members_of
from .names import Names
from .spy import FAR_PX

_FRESH_FRAMES, _MOST_FOLLOWED, _FEW = 32, 12, 48
_MOST = 0.6
"""Of the tiles must move alike, or else they move each by itself."""


class Scroll:
    """How far the game has moved all the members of one source."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self.begin(None)

    def begin(self, source: Message | None) -> None:
        self.source, self.x, self.y = source, 0.0, 0.0
        self._holder, self._length, self._age = None, 0, 0
        self._seen: list[tuple[Member, tuple[float, float]]] = []

    def follow(self) -> None:
        """It costs almost nothing in a game that does not scroll."""
        if self.source is None:
            return
        holder = self._names.value_or_none(self.source["holder"])
        length = len(holder) if hasattr(holder, "__len__") else -1
        self._age += 1
        is_same = holder is self._holder and length == self._length and self._age < _FRESH_FRAMES
        # A tile that has left the window may have been replaced, and then no longer moves.
        witnesses = self._seen[len(self._seen) // 2 :][:1] + self._seen[-1:]
        if is_same and all(self._place_of(member) == at for member, at in witnesses):
            return
        if is_same and length > _FEW:
            members = kept = [member for member, _ in self._seen]
        else:
            self._holder, self._length, self._age = holder, length, 0
            kept = members_of(holder)
            members = kept[:: len(kept) // _MOST_FOLLOWED + 1]
        present = {id(member.value) for member in kept}
        moves = Counter(
            (now[0] - x, now[1] - y)
            for member, (x, y) in self._seen
            if id(member.value) in present and (now := self._place_of(member))
        )
        if moves.total() >= min(len(members), 2) > 0:  # The player may outlive its level.
            (across, down), times = moves.most_common(1)[0]
            if times > _MOST * moves.total():
                self.x, self.y = self.x + across, self.y + down
        elif members:
            self.x = self.y = 0  # A new level.
        if members:
            self._seen = [(member, at) for member in members if (at := self._place_of(member))]

    @property
    def anchor(self) -> Any:
        """The rectangle of one of the tiles."""
        members = (member for member, _ in self._seen)
        return self.source and next(map(self._names.reader(self.source["box"]), members), None)

    def _place_of(self, member: Member) -> tuple[float, float] | None:
        box = box_of(self._names.reader(self.source["box"])(member)) if self.source else None
        return box[:2] if box and box[0] < FAR_PX / 2 else None  # Or else we have moved it off.
