"""What the numbers and characters of a text level usually stand for.

These are conventions; docs/levels.md lists them.
"""

from collections.abc import Mapping

from visualizer.core.geometry import Vec
from visualizer.platformer.scenes.level import PartType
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
