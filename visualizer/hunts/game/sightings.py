"""What a search of a game has seen go wrong, before any of it is examined."""

import math
from collections.abc import Iterator, Sequence

from visualizer.hunts.finds import Sighting, Symptom
from visualizer.hunts.game.frames import GameFrame
from visualizer.hunts.game.guessing.roles import GameRoles
from visualizer.hunts.game.judging import spans_in
from visualizer.referee.groups import Span
from visualizer.usercode.game.process import identity_of
from visualizer.usercode.game.protocol import GameReply, Route, holds_of
from visualizer.usercode.protocol import RawFailure

_KEPT_FRAMES = 40


class RouteSighting(Sighting):
    route: Route
    """Up to its worst frame."""
    what: Span | RawFailure
    frames: Sequence[GameFrame]
    """The last of the route, to show should it not repeat."""


def sighted(
    route: Route, what: Span | RawFailure, frames: Sequence[GameFrame] = ()
) -> RouteSighting:
    solid = what.first.solid if isinstance(what, Span) else None
    cost, place = len(holds_of(route)) + len(route) / 40, solid.box if solid else len(route)
    return RouteSighting(route, what, frames, symptom=symptom_of(what), cost=cost, place=place)


def symptom_of(what: Span | RawFailure) -> Symptom:
    if isinstance(what, RawFailure):
        return Symptom("error", True, identity_of(what))
    fault = what.first
    detail = fault.side, fault.solid and fault.solid.feature, bool(fault.cause.condition)
    rank = int(math.log2(max(fault.size, 1))) if fault.kind == "teleport" else 0
    return Symptom(fault.kind, what.is_serious, detail, rank)


def sightings_in(
    route: Route, since: int, reply: GameReply, frames: Sequence[GameFrame], roles: GameRoles
) -> Iterator[RouteSighting]:
    """`frames` are those of the route from that index on."""
    for span in spans_in(frames, since + 1, roles)[0]:
        shown = frames[max(span.worst_tick - since - _KEPT_FRAMES, 0) : span.worst_tick - since]
        yield sighted(route[: span.worst_tick], span, shown)
    if reply.failure and reply.failure.kind != "unsupported":
        played = route[: max(since + reply.played, 1)] if reply.played else route
        yield sighted(played, reply.failure, frames[-_KEPT_FRAMES:])
