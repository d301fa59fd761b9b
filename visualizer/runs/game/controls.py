"""Which keys do what to the player."""

from collections.abc import Sequence

from msgspec import Struct

from visualizer.solids.sides import SIDES, Side


class Controls(Struct, frozen=True):
    directions: dict[Side, str]
    """The key that steers it each way. A jump is not one of these."""
    actions: tuple[str, ...] = ()
    """Other keys that move it, or may."""
    others: tuple[str, ...] = ()
    """The rest of those that the game reads."""
    minds_time: bool = False
    """Whether it goes further in a longer frame."""
    turns: bool = False
    """Whether left and right turn it, as they do a tank, while up and down drive it."""
    climbs: tuple[str, ...] = ()
    """Those of the others that are its up and down, which may be for a ladder or a door."""

    def way(self, axis: int, keys: Sequence[str], heading: float = 0) -> int:
        """That the keys send it along an axis. `heading` is how it last moved along that."""
        if self.turns or not self.directions:
            is_straight = (
                self._pressed(1, keys) and not self._pressed(0, keys) if self.turns else not axis
            )
            return (heading > 0) - (heading < 0) if is_straight else 0
        return self._pressed(axis, keys)

    def asks_for(self, side: Side, keys: Sequence[str]) -> bool:
        """Whether gravity or a key takes it that way."""
        is_falling = side == "bottom" and not self.is_top_down
        return is_falling or (self.directions.get(side) in keys and not self.turns)

    def is_kept(self, axis: int, before: Sequence[str], now: Sequence[str]) -> bool:
        """Whether the keys ask the same along an axis as they did."""
        axes = (0, 1) if self.turns else (axis,)
        return all(self._pressed(each, before) == self._pressed(each, now) for each in axes)

    def _pressed(self, axis: int, keys: Sequence[str]) -> int:
        low, high = self.directions.get(SIDES[2 * axis]), self.directions.get(SIDES[2 * axis + 1])
        return (high in keys) - (low in keys)

    @property
    def movers(self) -> Sequence[str]:
        """A player that runs by itself has only its actions."""
        return list(self.directions.values()) or self.actions

    @property
    def is_top_down(self) -> bool:
        return self.turns or ("top" in self.directions and "bottom" in self.directions)
