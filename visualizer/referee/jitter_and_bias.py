"""Faults that no single move shows: jitter and bias."""

import itertools
import math

from msgspec.structs import replace

from visualizer.core.geometry import Vec
from visualizer.core.text import phrase
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.faults import BIAS, JITTER, Fault
from visualizer.referee.move import Move, Pace, Watch, side_towards
from visualizer.referee.solids import WAY_IN, Solids

_VISIBLE_PX, _RESTING_PX, _BOBBING_SHARE = 0.1, 0.5, 0.25
# A reversal adds two and a calm tick takes one, so shaking with a period of three counts too.
JITTER_FROM = 7
# Code that carries its remainder cannot round one way this often, and then the other way too.
_STEADY_TICKS = 4
_MOST_PACES = 8
_SERIOUS_SHARE = 0.1


def shaking_after(wish: Vec | None, moved: Vec, watch: Watch, is_at_rest: bool = False) -> int:
    along = moved[0] * watch.shaken[0] + moved[1] * watch.shaken[1]
    has_reversed = (
        along < 0
        and moved.length > _VISIBLE_PX
        and along < -0.5 * moved.length * watch.shaken.length
        and (is_at_rest or _is_steady(wish, watch.wished))
    )
    return min(watch.shaking + 2, 2 * JITTER_FROM) if has_reversed else max(watch.shaking - 1, 0)


def _is_steady(wish: Vec | None, before: Vec | None) -> bool:
    """A body that turns round of its own accord is not being shaken."""
    if wish is None or before is None:
        return True
    return wish.x * before.x >= 0 and wish.y * before.y >= 0


def is_at_rest(move: Move, around: Solids) -> bool:
    """Whether it only bobs on a floor. One under a low ceiling may be hopping on purpose."""
    if not abs(move.moved.x) < abs(move.moved.y) <= _BOBBING_SHARE * move.end.height:
        return False
    swept = move.start.union(move.end).grown(-TOUCHING_PX)
    feelers = (swept.moved(Vec(0, by)) for by in (-_RESTING_PX, _RESTING_PX))
    above, below = ({s for s in around.near(f) if s.is_firm and s.depth(f) > 0} for f in feelers)
    return bool(below) and above <= below


def last_seen(moved: Vec, watch: Watch) -> Vec:
    return moved if math.hypot(*moved) > _VISIBLE_PX else watch.shaken


def find_jitter(move: Move, before: Watch, watch: Watch, around: Solids) -> Fault | None:
    """It is told in the ticks that push the body back, and not in those that it falls in."""
    moved, size = move.moved, move.moved.length
    if watch.shaking < JITTER_FROM or size <= _VISIBLE_PX:
        return None
    if move.wish is None and not around.near(move.end.grown(size + 1)):
        return None
    asked = move.wish or (move.tried[0].origin - move.start.origin if move.tried else None)
    axis, was_steady = int(abs(moved.y) >= abs(moved.x)), _is_steady(move.wish, before.wished)
    is_asked = asked and abs(moved[axis] - asked[axis]) <= _VISIBLE_PX
    if is_asked and (was_steady or moved[axis] > 0):
        return None
    wish = "" if move.wish is None or not was_steady else ", though it asks for {wish} each tick"
    what = phrase("jitters by {size} px" + wish, size=size, wish=move.wish)
    is_undrawn = move.start.origin.pixel == move.end.origin.pixel
    return JITTER.fault(what, size, None, side_towards(axis, moved[axis]), is_undrawn)


def paces_after(move: Move, watch: Watch) -> tuple[Pace, ...]:
    """The steady ones, and then those of this tick. Only code that rounds has any."""
    assert move.wish is not None
    fresh = []
    for axis, (wished, moved) in enumerate(zip(move.wish, move.moved, strict=True)):
        is_standing = axis == 1 and moved == 0
        if TOUCHING_PX < abs(moved - wished) < 1 and move.end[axis] % 1 == 0 and not is_standing:
            pace = Pace(axis, round(wished, 3), round(moved, 3))
            earlier = next((p.ticks for p in watch.paces if _is_same(p, pace)), 0)
            fresh.append(replace(pace, ticks=min(earlier + 1, _STEADY_TICKS)))
    older = (pace for pace in watch.paces if not any(_is_same(pace, new) for new in fresh))
    steady = [pace for pace in older if pace.ticks == _STEADY_TICKS]
    return (*steady[-_MOST_PACES:], *fresh)


def _is_same(one: Pace, other: Pace) -> bool:
    return (one.axis, one.wished, one.moved) == (other.axis, other.wished, other.moved)


def find_bias(move: Move, paces: tuple[Pace, ...]) -> Fault | None:
    steady = [pace for pace in paces if pace.ticks == _STEADY_TICKS]
    for now, other in itertools.permutations(steady, 2):
        is_now = move.wish is not None and round(move.wish[now.axis], 3) == now.wished
        is_mirror = (other.axis, other.wished) == (now.axis, -now.wished)
        if is_now and is_mirror and (difference := abs(now.moved + other.moved)) > TOUCHING_PX:
            sides = [side_towards(now.axis, pace.wished) for pace in (now, other)]
            here, there = (WAY_IN[side] for side in sides)
            words = "moves {far} px a tick {here} but {other} {there}, on the same wish of {wish}"
            far, other_far, wish = abs(now.moved), abs(other.moved), abs(now.wished)
            what = phrase(words, far=far, here=here, other=other_far, there=there, wish=wish)
            is_slight = difference < _SERIOUS_SHARE * abs(now.wished)
            return BIAS.fault(what, difference, None, sides[0], is_slight)
    return None
