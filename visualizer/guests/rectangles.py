"""Finding the rectangles among the user's variables, however they keep them."""

import re
from collections.abc import Mapping

from visualizer.core.geometry import ZERO, Box, Vec

_SPELLINGS = (
    ("x", "y", "w", "h"),
    ("x", "y", "width", "height"),
    ("left", "top", "width", "height"),
    ("left", "top", "w", "h"),
    ("l", "t", "w", "h"),
    ("X", "Y", "W", "H"),
)
_EDGES = (("left", "top", "right", "bottom"), ("l", "t", "r", "b"), ("x0", "y0", "x1", "y1"))
_MOTION = re.compile(r"^(d|v|vel|speed|step|delta|move|overlap|push|enter|leave)_?[xX]$")


def rectangles_in(numbers: Mapping[str, tuple[float, ...]], size: Vec) -> dict[str, Box]:
    """By name. A lone pair such as `new_x` and `new_y` is taken for a box of this size."""
    fours = ((name, parts) for name, parts in numbers.items() if len(parts) == 4)
    found = {name: Box(*parts) for name, parts in fours if min(parts[2:]) > 0}
    known = {name: parts[0] for name, parts in numbers.items() if len(parts) == 1}
    return found | dict(filter(None, (_scattered(name, known, size) for name in known)))


def _scattered(name: str, known: dict[str, float], size: Vec) -> tuple[str, Box] | None:
    """Numbers in variables of their own, whose names differ in one word: `sx, sy, sw, sh`."""
    pairs = []
    for words in (*_SPELLINGS, *_EDGES):
        if name.endswith(words[0]) and not _MOTION.match(name):
            names = [name.removesuffix(words[0]) + word for word in words]
            if all(each in known for each in names):
                left, top, across, down = (known[each] for each in names)
                far = Vec(across, down) - (Vec(left, top) if words in _EDGES else ZERO)
                return ", ".join(names[:2]), Box(left, top, *far)
            pairs += [names[:2]] if names[1] in known else []
    if not pairs:
        return None
    return ", ".join(pairs[0]), Box(known[pairs[0][0]], known[pairs[0][1]], *size)
