"""What a search of a game has seen go wrong, before any of it is examined."""

import math
from collections.abc import Iterator, Sequence

from visualizer.hunts.finds import Sighting, Symptom
from visualizer.hunts.game.frames import Controls, GameFrame
from visualizer.hunts.game.judging import spans_in
from visualizer.hunts.game.kinds import Kinds
from visualizer.referee.groups import Span
from visualizer.usercode.game.process import identity_of
from visualizer.usercode.game.protocol import GameReply, Route, has_edits, holds_of, is_unsettled
from visualizer.usercode.protocol import RawFailure

_KEPT_FRAMES = 40
PLACING_COST = 1000
"""Any keys are easier for a person to follow than a place that they cannot put the player in."""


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
    cost = len(holds_of(route)) + len(route) / 40 + PLACING_COST * has_edits(route)
    symptom, place = symptom_of(what), solid.box if solid else len(route)
    if isinstance(what, Span) and solid and frames:
        # What is meant at one kind of solid must not crowd out a fault at another.
        things = (thing for thing in frames[-1].near if thing.box.overlap(solid.box))
        if thing := next(things, None):
            symptom = symptom._replace(detail=(*symptom.detail, thing.kind.holder))
    return RouteSighting(route, what, frames, symptom=symptom, cost=cost, place=place)


def symptom_of(what: Span | RawFailure) -> Symptom:
    if isinstance(what, RawFailure):
        return Symptom("error", True, identity_of(what))
    fault = what.first
    detail = fault.side, fault.solid and fault.solid.feature, bool(fault.cause.condition)
    rank = int(math.log2(max(fault.size, 1))) if fault.kind == "teleport" else 0
    return Symptom(fault.kind, what.is_serious, detail, rank)


def sightings_in(
    route: Route,
    since: int,
    reply: GameReply,
    frames: Sequence[GameFrame],
    kinds: Kinds,
    controls: Controls,
) -> Iterator[RouteSighting]:
    """`frames` are those of the route from that index on."""
    for span in spans_in(frames, since + 1, kinds, controls)[0]:
        shown = frames[max(span.worst_tick - since - _KEPT_FRAMES, 0) : span.worst_tick - since]
        yield sighted(route[: span.worst_tick], span, shown)
    if reply.failure and reply.failure.kind != "unsupported":
        played = route[: max(since + reply.played, 1)] if reply.played else route
        if not is_unsettled(played):
            yield sighted(played, reply.failure, frames[-_KEPT_FRAMES:])
