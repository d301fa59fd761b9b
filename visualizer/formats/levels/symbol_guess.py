"""Guessing what is solid in a level of numbers or characters, which has no names to go by."""

import numpy as np

from visualizer.scenes.model.parts import CellLayer, CloseChoice, LevelGuess, PartType, Ruling, Use

_USES: dict[str, Use] = {"wall": "walls", "slope": "walls", "one-way": "one_way", "spikes": "hurts"}


def guess_symbols(grid: CellLayer) -> LevelGuess:
    joined = _in_runs(grid)
    rulings = {sort: _ruling(sort, cell in joined) for cell, (sort,) in grid.sorts.items()}
    unknown = [sort for sort in rulings if not (sort.classes or sort.is_blank)]
    lone = [sort for sort in unknown if rulings[sort].use == "free"]
    close = [CloseChoice(lone, "walls", "it is not an empty cell")]
    if blanks := [sort for sort in rulings if sort.is_blank and sort.id]:
        close.append(CloseChoice(blanks, "walls", "only its being the commonest makes it empty"))
    if any(sort.name == "-1" for sort in rulings):
        zeros = [sort for sort in unknown if sort.id == 0]
        close.append(CloseChoice(zeros, "free", "some games take 0 to be empty, as well as -1"))
    return LevelGuess(rulings, close)


def _ruling(sort: PartType, is_in_runs: bool) -> Ruling:
    if sort.classes:
        return Ruling(_USES.get(sort.classes[0], "free"), f"it usually means '{sort.classes[0]}'")
    if sort.is_blank:
        return Ruling("free", "it stands for an empty cell")
    if sort.id is not None:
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
