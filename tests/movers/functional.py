"""It writes over nothing. It takes the vertical move first, and knows one-way platforms."""

from typing import NamedTuple

HAIR = 1e-6


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float


def shares(low, size, other_low, other_size):
    return low < other_low + other_size - HAIR and other_low + HAIR < low + size


def fall(box, dy, solids):
    under = [s for s in solids if shares(box.x, box.w, s[0], s[2])]
    if dy > 0:
        floors = [s[1] - box.h for s in under if s[1] >= box.y + box.h - HAIR]
        return min([box.y + dy, *floors])
    roofs = [s[1] + s[3] for s in under if not s.one_way and s[1] + s[3] <= box.y + HAIR]
    return max([box.y + dy, *roofs])


def walk(box, dx, solids):
    beside = [s for s in solids if not s.one_way and shares(box.y, box.h, s[1], s[3])]
    if dx > 0:
        walls = [s[0] - box.w for s in beside if s[0] >= box.x + box.w - HAIR]
        return min([box.x + dx, *walls])
    walls = [s[0] + s[2] for s in beside if s[0] + s[2] <= box.x + HAIR]
    return max([box.x + dx, *walls])


def move(box, step, solids):
    start = Box(*box)
    fallen = Box(start.x, fall(start, step[1], solids), start.w, start.h)
    return walk(fallen, step[0], solids), fallen.y
