"""How far a move function means a body to overlap solids, found by pushing it into a block."""

from weakref import WeakKeyDictionary

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.guests.function import Function
from visualizer.guests.moving import ask_moves, move_call
from visualizer.referee.insets import DEEPEST_SHARE, Rests
from visualizer.solids.sides import OUTWARD, SIDES
from visualizer.solids.solid import Owner, Solid

_PUSHES = (0.5, 1, 2, 3, 4, 6, 8)
_known: WeakKeyDictionary[Function, dict[Vec, Vec]] = WeakKeyDictionary()


def inset_kept_by(function: Function, size: Vec) -> Vec:
    by_size = _known.setdefault(function, {})
    if size not in by_size:
        inset = _measured(function, Box(1024, 1024, *size))
        by_size[size] = inset if any(inset) else ZERO
    return by_size[size]


def _measured(function: Function, box: Box) -> Vec:
    rests = Rests()
    for index, side in enumerate(SIDES):
        way, most = OUTWARD[side], DEEPEST_SHARE * box.size[index // 2]
        block = Solid(box.moved(way * box.size[index // 2]), Owner("object", 0))
        pushes = [*(push for push in _PUSHES if push < most), most + 1]
        answers = ask_moves(function, [move_call(box, way * p, [block]) for p in pushes], "spare")
        if any(answer.failure for answer in answers):
            return ZERO
        depth = max(((answer.place or box.origin) - box.origin).dot(way) for answer in answers)
        rests.add(side, depth if 0 < depth <= most else 0)
    return rests.inset
