"""The paths that tilemaps and platforms follow."""

from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.formats.importing import Notes
from visualizer.formats.supertux.lisp import Entry
from visualizer.scenes.model.route import Route

TICKS_A_SECOND = 64
_SECONDS = limits.Range(0, 1e5)


class Travel(NamedTuple):
    start: Vec
    route: Route | None = None


def place_of(entry: Entry) -> Vec:
    return Vec(entry.number("x"), entry.number("y"))


def travel_of(owner: Entry, named_paths: dict[str, Entry], notes: Notes) -> Travel | None:
    """None for something with no path."""
    path = owner.first("path")
    if reference := owner.text("path-ref"):
        if reference not in named_paths:
            notes.leave_out(f"the missing path '{reference}'")
        path = named_paths.get(reference)
    path = path and (path.first("path") or path)
    if path is None or not (nodes := list(path.each("node"))):
        return None
    first, last = int(owner.number("starting-node")), len(nodes) - 1
    if not 0 <= first <= last:
        raise InputError(f"starting-node is {first}, but its path has nodes 0 to {last}")
    start = place_of(nodes[first])
    if not last:
        return Travel(start)
    if not owner.flag("running", True):
        notes.count("Standing still, as it waits for a script", owner.name)
        return Travel(start)
    if owner.name == "tilemap" and not owner.first("running"):
        notes.count("Moving from the first tick, though a script may start it", owner.name)
    if owner.first("handle") or any(_is_curved(node) for node in nodes):
        notes.count("Moving from node to node, with no curve, easing or handle", owner.name)

    mode = path.text("mode", "circular")
    order = list(range(first, last + 1))
    if mode == "pingpong":
        order += [*range(last - 1, 0, -1), *range(first + 1)]
    elif mode != "oneshot":
        order += range(first + 1)
    seconds = (nodes[index].number("time", 1, _SECONDS) for index in order[:-1])
    stops = order[1:] if mode == "oneshot" else order[1:-1]
    route = Route(
        tuple(place_of(nodes[index]) for index in stops),
        leg_ticks=tuple(time * TICKS_A_SECOND for time in seconds),
        once=mode == "oneshot",
    )
    return Travel(start, route if stops else None)


def _is_curved(node: Entry) -> bool:
    handles = (
        node.number(f"bezier_{end}_{axis}", node.number(axis)) != node.number(axis)
        for end in ("before", "after")
        for axis in "xy"
    )
    return node.text("easing", "EaseNone") != "EaseNone" or any(handles)
