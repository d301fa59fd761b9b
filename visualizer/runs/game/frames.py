"""One frame of a game, as its agent reports it."""

from collections.abc import Sequence
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.guests.game_protocol import GameReply, Sort
from visualizer.guests.inputs import Input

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
