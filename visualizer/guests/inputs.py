"""What is held in each frame of a game, and how a person would be told to do the same."""

import itertools
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from visualizer.core.text import count
from visualizer.guests.game_protocol import Hold, Mouse


class Input(NamedTuple):
    keys: tuple[str, ...] = ()
    mouse: Mouse | None = None
    ms: int = 0
    """How long the frame takes, if not as long as the game asks."""


Route = tuple[Input, ...]
"""From the game's start, with one for each frame."""
IDLE = Input()


@cache
def holding(*keys: str) -> Input:
    """The same object each time, which makes routes small and quick to compare."""
    return Input(tuple(sorted(set(keys))))


def holds_of(route: Iterable[Input]) -> list[Hold]:
    return [(len(list(frames)), *held) for held, frames in itertools.groupby(route)]


def route_of(holds: Iterable[Hold]) -> Route:
    return tuple(itertools.chain.from_iterable((Input(*hold[1:]),) * hold[0] for hold in holds))


def in_words(route: Sequence[Input], long_from_ms: int = 50) -> list[str]:
    def plain(held: Input) -> Input:
        mouse = held.mouse if held.mouse and held.mouse[2] else None
        return Input(held.keys, mouse, held.ms if held.ms >= long_from_ms else 0)

    steps = []
    for frames, keys, mouse, ms in holds_of(map(plain, route)):
        parts = [*keys, *([f"a click at {mouse[0]},{mouse[1]}"] if mouse else [])]
        length = count(frames, "frame") + (f" of {ms} ms" if ms else "")
        steps.append(f"{' + '.join(parts) or 'nothing'} for {length}")
    return steps
