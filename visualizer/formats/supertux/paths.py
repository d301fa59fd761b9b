"""The paths that tilemaps and platforms follow."""

import itertools
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.geometry import Vec, clamp
from visualizer.formats.importing import Notes
from visualizer.formats.supertux.lisp import SExpression
from visualizer.scenes.model.route import Route

TICKS_A_SECOND = 64
_SECONDS = limits.Range(0, 1e5)


class Travel(NamedTuple):
    start: Vec
    route: Route | None = None


def place_of(entry: SExpression) -> Vec:
    return Vec(entry.number("x"), entry.number("y"))


def travel_of(
    owner: SExpression, named_paths: dict[str, SExpression], notes: Notes
) -> Travel | None:
    """None for something with no path."""
    path = owner.first("path")
    if reference := owner.text("path-ref"):
        if reference not in named_paths:
            notes.leave_out(f"the missing path '{reference}'")
        path = named_paths.get(reference)
    path = path and (path.first("path") or path)
    if path is None or not (nodes := list(path.each("node"))):
        return None
    last = len(nodes) - 1
    first = int(clamp(owner.number("starting-node"), 0, last))
    if owner.first("handle"):
        notes.count("Placed by its corner, as a path's handle is not used", owner.name)
    start = place_of(nodes[first])
    if not last:
        return Travel(start)
    if not owner.flag("running", owner.name != "tilemap"):
        notes.count("Standing still, as it waits for a script", owner.name)
        return Travel(start)
    if any(_is_curved(node) for node in nodes):
        notes.count("Moving from node to node, with no curve or easing", owner.name)

    mode = path.text("mode", "circular")
    order = list(range(first, last + 1))
    if mode == "pingpong":
        order += [*range(last - 1, 0, -1), *range(first + 1)]
    elif mode != "oneshot":
        order += range(first + 1)
    # A stretch takes the same time both ways.
    timed = map(min, itertools.pairwise(order)) if mode == "pingpong" else order[:-1]
    seconds = (nodes[index].number("time", 1, _SECONDS) for index in timed)
    stops = order[1:] if mode == "oneshot" else order[1:-1]
    route = Route(
        tuple(place_of(nodes[index]) for index in stops),
        leg_ticks=tuple(time * TICKS_A_SECOND for time in seconds),
        once=mode == "oneshot",
    )
    return Travel(start, route if stops else None)


def _is_curved(node: SExpression) -> bool:
    handles = (
        node.number(f"bezier_{end}_{axis}", node.number(axis)) != node.number(axis)
        for end in ("before", "after")
        for axis in "xy"
    )
    return node.text("easing", "EaseNone") != "EaseNone" or any(handles)
