"""One frame of a game as its agent reports it, and what the keys in it ask for."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.referee.solids import SIDES, Side
from visualizer.usercode.game.protocol import GameReply, Input, Sort

_FURTHEST_MOVE_PX = 24


class Thing(NamedTuple):
    sort: Sort
    box: Box
    movement: Vec = ZERO


class GameFrame(NamedTuple):
    held: Input
    player: Box | None
    near: Sequence[Thing] = ()
    """The same object for as long as nothing in it changes."""
    mask: tuple[Box, list[Box]] | None = None
    tests: Sequence[tuple[int, bool]] = ()
    lost: str = ""
    is_round: bool = False


def frames_in(
    reply: GameReply, held: Sequence[Input], near: Sequence[Thing] = ()
) -> list[GameFrame]:
    """`near` is that of the frame before, if the reply goes on from there."""
    frames, is_moving = [], any(thing.movement is not ZERO for thing in near)
    for raw, keys in zip(reply.frames, held, strict=False):
        if raw.near is not None:
            near = _with_movements(
                [Thing(reply.sorts[each[0]], Box(*each[1:])) for each in raw.near], near
            )
            is_moving = any(thing.movement is not ZERO for thing in near)
        elif is_moving:
            near, is_moving = [Thing(*thing[:2]) for thing in near], False
        frames.append(
            GameFrame(keys, raw.player, near, raw.mask, raw.tests or (), raw.lost, raw.is_round)
        )
    return frames


def _with_movements(things: list[Thing], before: Sequence[Thing]) -> list[Thing]:
    """A box that is new has moved from one like it, close by, that has gone."""
    was, now = {thing.box for thing in before}, {thing.box for thing in things}
    gone = [thing for thing in before if thing.box not in now]
    for index, (sort, box, _) in enumerate(things if gone else ()):
        if box not in was:
            reach = min(max(box.size) / 2, _FURTHEST_MOVE_PX)
            alike = (t.box for t in gone if t.box[2:] == box[2:] and t.sort.sources == sort.sources)
            move = min(
                (box.origin - old.origin for old in alike), key=lambda v: v.length, default=None
            )
            things[index] = Thing(sort, box, move if move and move.length < reach else ZERO)
    return things


def name_of(sort: Sort) -> str:
    return sort.class_name or "solid"


class Controls(Struct, frozen=True):
    """Which keys do what to the player."""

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
