"""One frame of a game as its agent reports it, and what the keys in it ask for."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.tolerances import FULL_SHARE
from visualizer.referee.solids import SIDES, Side
from visualizer.usercode.agents.python.game.spellings import TAPPED
from visualizer.usercode.game.protocol import GameReply, Input, PackedMask, RawFrame, SolidKind

_FURTHEST_MOVE_PX = 24
_PLAIN_CLASSES = ("Rect", "FRect", "ZRect", "tuple", "list", "dict", "int", "str", "bool", "float")


class Thing(NamedTuple):
    kind: SolidKind
    box: Box
    movement: Vec = ZERO
    mask: PackedMask | None = None
    """If it is not shaped like its box."""


class GameFrame(NamedTuple):
    held: Input
    player: Box | None
    near: Sequence[Thing] = ()
    """The same object for as long as nothing in it changes."""
    core: Box | None = None
    """Of a player that is a mask or a circle: a box that it fills."""
    lost: str = ""


def frames_in(
    reply: GameReply, held: Sequence[Input], near: Sequence[Thing] = ()
) -> list[GameFrame]:
    """`near` is that of the frame before, if the reply goes on from there."""
    frames, is_moving = [], any(thing.movement is not ZERO for thing in near)
    for raw, keys in zip(reply.frames, held, strict=False):
        if raw.near is not None:
            things = [
                Thing(reply.kinds[kind], Box(x, y, width, height))
                if mask is None
                else _shaped(reply.kinds[kind], Vec(x, y), reply.masks[mask])
                for kind, x, y, width, height, mask in raw.near
            ]
            near = _with_movements(things, near)
            is_moving = any(thing.movement is not ZERO for thing in near)
        elif is_moving:
            near, is_moving = [thing._replace(movement=ZERO) for thing in near], False
        frames.append(GameFrame(keys, raw.player, near, _core_of(raw, reply), raw.lost))
    return frames


def _with_movements(things: list[Thing], before: Sequence[Thing]) -> list[Thing]:
    """A box that is new has moved from one like it, close by, that has gone."""
    was, now = {thing.box for thing in before}, {thing.box for thing in things}
    gone = [thing for thing in before if thing.box not in now]
    for index, thing in enumerate(things if gone else ()):
        if (box := thing.box) not in was:
            alike = (t for t in gone if t.box[2:] == box[2:] and t.kind.holder == thing.kind.holder)
            moves = (box.origin - each.box.origin for each in alike)
            move = min(moves, key=lambda each: each.length, default=None)
            if move and move.length < min(max(box.size) / 2, _FURTHEST_MOVE_PX):
                things[index] = thing._replace(movement=move)
    return things


@lru_cache(256)
def pixels_of(mask: PackedMask) -> NDArray[np.bool_]:
    return np.frombuffer(zlib.decompress(mask.pixels), np.uint8).reshape(mask.height, -1) > 0


@lru_cache(256)
def _trimmed(mask: PackedMask, share: float) -> Box:
    """Its box, less one edge after another, until each edge has more than that share of pixels."""
    pixels, (left, top, right, bottom) = pixels_of(mask), (0, 0, mask.width, mask.height)
    while right - left > 1 and bottom - top > 1:
        part = pixels[top:bottom, left:right]
        filled = [edge.mean() for edge in (part[:, 0], part[0], part[:, -1], part[-1])]
        if min(filled) > share:
            break
        side = filled.index(min(filled))
        left, top = left + (side == 0), top + (side == 1)
        right, bottom = right - (side == 2), bottom - (side == 3)
    return Box(left, top, right - left, bottom - top)


@lru_cache(256)
def _is_a_block(mask: PackedMask) -> bool:
    """A large mask may be mostly rock, and is no block for that."""
    left, top, width, height = map(int, _trimmed(mask, 0))
    part = pixels_of(mask)[top : top + height, left : left + width]
    rim = max(min(width, height) // 8, 1)
    return bool(part.mean() >= FULL_SHARE and part[rim:-rim, rim:-rim].all())


def _shaped(kind: SolidKind, origin: Vec, mask: PackedMask) -> Thing:
    if _is_a_block(mask):
        return Thing(kind, _trimmed(mask, 0).moved(origin))
    return Thing(kind, Box(*origin, mask.width, mask.height), ZERO, mask)


def _core_of(raw: RawFrame, reply: GameReply) -> Box | None:
    if raw.player is None or (raw.mask is None and not raw.is_round):
        return None
    if raw.mask is None:
        return Box.around(raw.player.centre, raw.player.width / 8**0.5)
    return _trimmed(reply.masks[raw.mask], 0.999).moved(raw.player.origin)


def class_of(kind: SolidKind) -> str:
    """If it is one of the game's own."""
    name = str(kind.values[0]) if kind.values else ""
    return "" if name in _PLAIN_CLASSES or name.startswith(("int", "uint")) else name


def name_of(kind: SolidKind) -> str:
    return class_of(kind) or "solid"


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
    jump: str = ""
    """The one of its actions that lifts it most."""
    pause: int = 0
    """For how many frames it stands between two steps, if it steps to a beat."""

    def way(self, axis: int, keys: Sequence[str], heading: float = 0) -> int:
        """That the keys send it along an axis. `heading` is how it last moved along that."""
        onwards = (heading > 0) - (heading < 0)
        if self.turns:
            return onwards if self._pressed(1, keys) and not self._pressed(0, keys) else 0
        if not self.directions:
            return 0 if axis else onwards
        return self._pressed(axis, keys)

    def steering(self, keys: Sequence[str]) -> Vec:
        """Zero if another key is held too, which may make it run or crouch."""
        return ZERO if self.gait(keys) else self.heading(keys)

    def heading(self, keys: Sequence[str]) -> Vec:
        return ZERO if self.turns else Vec(self._pressed(0, keys), self._pressed(1, keys))

    def gait(self, keys: Sequence[str]) -> frozenset[str]:
        """Those that do not steer."""
        return frozenset(keys).difference(self.directions.values())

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
    def is_reversed(self) -> bool:
        return self.directions.get("left", "").removesuffix(TAPPED) in ("right", "d")

    @property
    def is_top_down(self) -> bool:
        return self.turns or ("top" in self.directions and "bottom" in self.directions)
