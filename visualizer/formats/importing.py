"""What the readers of other programs' levels share."""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.scenes.authoring.edits import new_character
from visualizer.scenes.model.tiles import EMPTY, Tilemap
from visualizer.solids.shapes import Tile

Cells = NDArray[np.uint32]
"""Tile ids, indexed [row, column]."""

_MOST_NAMED = 40


class Notes:
    """Collects what a scene cannot hold, so that nothing is dropped silently."""

    def __init__(self) -> None:
        self._sentences: dict[str, None] = {}
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def say(self, sentence: str) -> None:
        self._sentences[sentence] = None

    def count(self, heading: str, thing: str, amount: int = 1) -> None:
        self._counts[heading][thing] += amount

    def leave_out(self, thing: str, amount: int = 1) -> None:
        self.count("Left out", thing, amount)

    def told(self) -> tuple[str, ...]:
        lists = []
        for heading, things in self._counts.items():
            named = [f"{name} ({n:,})" if n > 1 else name for name, n in things.most_common()]
            more = f" and {len(named) - _MOST_NAMED:,} more" if len(named) > _MOST_NAMED else ""
            lists.append(f"{heading}: {', '.join(named[:_MOST_NAMED])}{more}.")
        return (*self._sentences, *lists)


def tally(cells: Cells) -> dict[int, int]:
    """How often each id occurs, but for the empty one."""
    ids, counts = np.unique(cells, return_counts=True)
    return {i: count for i, count in zip(ids.tolist(), counts.tolist(), strict=True) if i}


def tilemap_of(
    cells: Cells, tile_for: Callable[[int, int], Tile | None], size: Vec, offset: Vec
) -> Tilemap:
    """`tile_for` is asked once about each id, and is told how many cells hold it."""
    legend: dict[str, Tile] = {}
    characters: dict[Tile | None, str] = {None: EMPTY, Tile(): EMPTY}
    ids, codes = [0], [ord(EMPTY)]
    for tile_id, amount in tally(cells).items():
        if (tile := tile_for(tile_id, amount)) and tile not in characters:
            if len(legend) >= limits.TILE_KINDS:
                raise InputError(f"there are more kinds of tile than the limit of {len(legend):,}")
            characters[tile] = new_character(tile, legend)
            legend[characters[tile]] = tile
        ids.append(tile_id)
        codes.append(ord(characters[tile]))
    lines = np.array(codes, "<u4")[np.searchsorted(ids, cells)]
    return Tilemap(
        tuple(line.tobytes().decode("utf-32-le") for line in lines), legend, size, offset
    )
