"""Finding the rectangles among the user's variables, however they keep them."""

from collections.abc import Mapping

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.guests.agents.python.values import SPELLINGS

_EDGES = (("left", "top", "right", "bottom"), ("l", "t", "r", "b"), ("x0", "y0", "x1", "y1"))


def rectangles_in(numbers: Mapping[str, tuple[float, ...]]) -> dict[str, Box]:
    """By name."""
    known = {name: parts[0] for name, parts in numbers.items() if len(parts) == 1}
    found = {name: Box(*parts) for name, parts in numbers.items() if len(parts) == 4}
    found |= dict(filter(None, (_scattered(name, known) for name in known)))
    return {name: box for name, box in found.items() if min(box.size) > 0}


def _scattered(name: str, known: dict[str, float]) -> tuple[str, Box] | None:
    """Numbers in variables of their own, whose names differ in one word: `sx, sy, sw, sh`."""
    for words in (*SPELLINGS, *_EDGES):
        names = [name.removesuffix(words[0]) + word for word in words]
        if name.endswith(words[0]) and all(each in known for each in names):
            left, top, across, down = (known[each] for each in names)
            far = Vec(across, down) - (Vec(left, top) if words in _EDGES else ZERO)
            return ", ".join(names[:2]), Box(left, top, *far)
    return None
