"""What the numbers and characters of a text level usually stand for.

These are conventions; docs/levels.md lists them.
"""

from collections.abc import Mapping

import numpy as np

from visualizer.core.geometry import Vec
from visualizer.platformer.scenes.level import (
    CellLayer,
    CloseChoice,
    LevelGuess,
    PartType,
    Ruling,
    Use,
)
from visualizer.platformer.scenes.outlines import Outline

LAYER, WALLS = "tiles", "#Xx=█▓■"
_CLASSES = {
    "wall": WALLS,
    "one-way": "-",
    "spikes": "^",
    "water": "~",
    "coin": "oc$*",
    "slope": "/\\",
}
_USES: dict[str, Use] = {"wall": "walls", "slope": "walls", "one-way": "one_way", "spikes": "hurts"}
_PLAYERS = "@Pp"
_AIR = "._·"
_FEWEST_SPACES, _LEAST_AIR = 0.05, 0.2
"""Shares of the cells. A few empty ones may be only the ends of short rows."""


def types_of(amounts: Mapping[str, int], size: Vec) -> dict[str, PartType]:
    """`amounts` says how many cells hold each symbol. The empty text is among them."""
    blanks = _blanks(amounts)
    player = next((symbol for symbol in _PLAYERS if amounts.get(symbol) == 1), None)
    corners = {"/": Vec(size.x, 0), "\\": Vec(0, 0)}
    types = {}
    for symbol in filter(None, amounts):
        classes = [name for name, own in _CLASSES.items() if symbol in own and symbol not in blanks]
        top = corners.get(symbol)
        types[symbol] = PartType(
            LAYER,
            "symbol",
            symbol,
            ("player",) if symbol == player else tuple(classes),
            id=int(symbol) if symbol.isascii() and symbol.isdigit() else None,
            outlines=() if top is None else (Outline((top, size, Vec(0, size.y))),),
            is_blank=symbol in blanks or symbol == player,
        )
    return types


def _blanks(amounts: Mapping[str, int]) -> set[str]:
    """Where -1 is empty, as in Tiled's export, 0 is a tile. With neither, the commonest is."""
    negative = {symbol for symbol in amounts if symbol.startswith("-") and symbol[1:]}
    blanks = (negative or {"0"} & amounts.keys()) | ({*_AIR} & amounts.keys())
    cells, others = sum(amounts.values()), [s for s in amounts if s not in WALLS]
    commonest = max(others, key=amounts.__getitem__, default="")
    has_air = blanks or amounts[""] > _FEWEST_SPACES * cells
    is_most = amounts[commonest] == max(amounts.values())
    if commonest and _LEAST_AIR * cells <= amounts[commonest] < cells:
        blanks |= {commonest} if not has_air or (is_most and commonest in "-0") else set()
    return blanks


def guess_symbols(grid: CellLayer) -> LevelGuess:
    """A level of numbers or characters has no names to go by."""
    joined = _in_runs(grid)
    rulings = {part: _ruling(part, cell in joined) for cell, (part,) in grid.types.items()}
    unknown = [part for part in rulings if not (part.classes or part.is_blank)]
    lone = [part for part in unknown if rulings[part].use == "free"]
    close = [CloseChoice(lone, "walls", "it is not an empty cell")]
    if blanks := [part for part in rulings if part.is_blank and part.id]:
        close.append(CloseChoice(blanks, "walls", "only its being the commonest makes it empty"))
    if any(part.name == "-1" for part in rulings):
        zeros = [part for part in unknown if part.id == 0]
        close.append(CloseChoice(zeros, "free", "some games take 0 to be empty, as well as -1"))
    return LevelGuess(rulings, close)


def _ruling(part: PartType, is_in_runs: bool) -> Ruling:
    if part.classes:
        return Ruling(_USES.get(part.classes[0], "free"), f"it usually means '{part.classes[0]}'")
    if part.is_blank:
        return Ruling("free", "it stands for an empty cell")
    if part.id is not None:
        return Ruling("walls", "it is a number, and not that of an empty cell")
    if is_in_runs:
        return Ruling("walls", "it lies in runs, as walls do")
    return Ruling("free", "it stands alone, as enemies and things to collect do")


def _in_runs(grid: CellLayer) -> set[int]:
    """The numbers of which most cells have a neighbour of the same number."""
    cells = grid.cells
    has_a_twin = np.zeros(cells.shape, np.bool_)
    for own, twins in ((cells, has_a_twin), (cells.T, has_a_twin.T)):
        is_same = own[1:] == own[:-1]
        twins[1:] |= is_same
        twins[:-1] |= is_same
    amounts = np.bincount(cells.ravel())
    joined = np.bincount(cells[has_a_twin], minlength=len(amounts))
    return set(np.flatnonzero(2 * joined > amounts).tolist())
