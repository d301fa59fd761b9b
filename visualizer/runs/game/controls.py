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

    def way(self, axis: int, keys: Sequence[str]) -> int:
        low, high = self.directions.get(SIDES[2 * axis]), self.directions.get(SIDES[2 * axis + 1])
        return (high in keys) - (low in keys)

    @property
    def is_top_down(self) -> bool:
        return "top" in self.directions and "bottom" in self.directions
