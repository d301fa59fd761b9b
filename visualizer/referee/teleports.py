"""Bodies that end far from anywhere that their step could have put them."""

import math

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import Phrase, phrase
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.faults import TELEPORT, Fault
from visualizer.referee.move import Axis, Move, Watch, side_towards
from visualizer.referee.overlaps import INSIDE_FROM_PX, deepest
from visualizer.referee.solids import OPPOSITE, OUTWARD, WAY_IN, Side, Solid, Solids, edge, escapes

_MARGIN_PX = 2.01
"""Some code leaves this much between a body and a solid."""
_STEEPEST = 2.0
"""Of the slopes that tiles have, as rise over run."""


def find_teleport(move: Move, watch: Watch, around: Solids) -> Fault | None:
    start, moved = move.start, move.moved
    far = Vec(start[2] / 2 - TOUCHING_PX, start[3] / 2 - TOUCHING_PX)
    if abs(moved[0]) < far[0] and abs(moved[1]) < far[1]:
        return None
    known = (move.wish, watch.wished, watch.moved) if move.is_logged else (move.wish,)
    steps = list(filter(None, known))
    span = Box.enclosing((ZERO, *steps))
    beyond = moved - span.nearest(moved)
    if abs(beyond.x) < far.x and abs(beyond.y) < far.y and move.wish is not None:
        return None
    asked = Box(*start.origin + span.origin, *start.size + span.size)
    near = around.near(asked.grown(1))
    give = _give(move, span, near)
    # With no wish to go by, a body that is in a wall could be run along it.
    lifted = 1 if move.wish is None and _is_in_a_wall(start, near) else None
    for axis in (each for each in (1, 0) if steps or lifted == each):
        distance = abs(moved[axis] if lifted == axis else beyond[axis])
        if distance - give[axis] < far[axis]:
            continue
        side, is_straight = side_towards(axis, moved[axis]), abs(beyond[1 - axis]) < far[1 - axis]
        thrower = _thrower(move, side, is_straight, _met(move, asked, near), around)
        if thrower or not move.is_logged or distance > 2 * far[axis] + 1:
            is_placed = move.is_logged and not thrower
            what = _words_for(move, axis, thrower, around)
            fault = TELEPORT.fault(what, distance, thrower, side, is_placed)
            return replace(fault, is_respawn=is_placed)
    return None


def _met(move: Move, asked: Box, near: list[Solid]) -> list[Solid]:
    boxes = asked, *move.tried[:-1]
    return [solid for solid in near if any(solid.depth(box) > -TOUCHING_PX for box in boxes)]


def _thrower(
    move: Move, side: Side, is_straight: bool, met: list[Solid], around: Solids
) -> Solid | None:
    """The solid that the body was put out of, if any was."""
    unpushed = move.end.moved(-move.pushed)
    if met and is_straight and (behind := _solid_behind(unpushed, side, around)):
        return behind
    # Code that throws a body puts it in line with a face of what it met, wherever that is.
    if lined_up := next((solid for solid in met if _is_in_line(move.end, side, solid)), None):
        return lined_up
    was_pushed_out = is_straight and move.is_by_collision and len(move.tried) > 1
    return deepest(move.tried[-2], met)[1] if was_pushed_out else None


def _words_for(move: Move, axis: Axis, thrower: Solid | None, around: Solids) -> Phrase:
    side, words = side_towards(axis, move.moved[axis]), "jumps {far} px {way}"
    if move.wish is not None:
        words += " on a step of {wish}"
    if thrower is None:
        words += ", with no solid to blame, as when the game places it" if move.is_logged else ""
    elif thrower.depth(move.end) > INSIDE_FROM_PX:
        words += ", along {solid}"
    elif _is_in_line(move.end, side, thrower) or thrower.is_sloping:
        words += ", to the {side} face of {solid}"
    else:
        words += ", from {solid}"
    facts = {"wish": move.wish, "side": side, "solid": thrower and around.name_of(thrower)}
    return phrase(words, far=abs(move.moved[axis]), way=WAY_IN[side], **facts)


def _give(move: Move, span: Box, near: list[Solid]) -> Vec:
    """How far beyond its step, on each axis, the solids may rightly put a body."""
    give = ZERO
    for across, down in {solid.movement for solid in near}:
        give += Vec(abs(across), abs(down))
    depth, solid = deepest(move.start, (solid for solid in near if not any(solid.movement)))
    if solid and solid.is_sloping:
        give += Vec(depth, depth) * math.hypot(1, _STEEPEST)
    elif solid:
        way_out = OUTWARD[escapes(move.start, solid.box).shortest()]
        give += Vec(abs(way_out.x), abs(way_out.y)) * depth
    if any(solid.is_sloping for solid in near):
        give += Vec(span.size.length, _STEEPEST * (span.width + give.x))
    return give


def _is_in_a_wall(box: Box, near: list[Solid]) -> bool:
    depth, solid = deepest(box, near)
    if solid is None or solid.is_sloping or depth <= INSIDE_FROM_PX:
        return False
    return escapes(box, solid.box).shortest() in ("left", "right")


def _is_in_line(end: Box, side: Side, solid: Solid) -> bool:
    return abs(edge(end, OPPOSITE[side]) - edge(solid.box, side)) <= _MARGIN_PX


def _solid_behind(end: Box, side: Side, around: Solids) -> Solid | None:
    """One that the body has just come out of, or is still in."""
    feeler = end.moved(OUTWARD[side] * -1.5)
    solids = around.near(feeler)
    return next((solid for solid in solids if solid.depth(feeler) > TOUCHING_PX), None)
