"""What a search has seen go wrong, before any of it is examined."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from visualizer.hunts.game.frames import Controls, GameFrame
from visualizer.hunts.game.guessing.roles import GameRoles
from visualizer.hunts.game.judging import spans_in
from visualizer.referee.groups import Span
from visualizer.usercode.game.process import identity_of
from visualizer.usercode.game.protocol import GameReply, Route, holds_of
from visualizer.usercode.protocol import RawFailure

_MOST_EXAMPLES = 3
_KEPT_FRAMES = 40


class Symptom(NamedTuple):
    kind: str
    is_serious: bool
    detail: tuple[object, ...]
    rank: int = 0
    """Of its size, in doublings."""

    def is_like(self, other: "Symptom") -> bool:
        return self[:3] == other[:3] and self.rank <= other.rank


class Sighting(NamedTuple):
    symptom: Symptom
    route: Route
    """Up to its worst frame."""
    what: Span | RawFailure
    frames: Sequence[GameFrame]
    """The last of the route, to show should it not repeat."""

    @property
    def lasted(self) -> int:
        """How many frames before the route's end it began."""
        return self.what.worst_tick - self.what.tick if isinstance(self.what, Span) else 0

    @property
    def cost(self) -> float:
        return len(holds_of(self.route)) + len(self.route) / 40


def symptom_of(what: Span | RawFailure) -> Symptom:
    if isinstance(what, RawFailure):
        return Symptom("error", True, identity_of(what))
    fault = what.first
    detail = fault.side, fault.solid and fault.solid.sort, bool(fault.cause.condition)
    rank = int(math.log2(max(fault.size, 1))) if fault.kind == "teleport" else 0
    return Symptom(fault.kind, what.is_serious, detail, rank)


def sightings_in(
    route: Route,
    since: int,
    reply: GameReply,
    frames: Sequence[GameFrame],
    roles: GameRoles,
    controls: Controls,
) -> Iterator[Sighting]:
    for span in spans_in(frames, since + 1, roles, controls)[0]:
        shown = frames[max(span.worst_tick - since - _KEPT_FRAMES, 0) : span.worst_tick - since]
        yield Sighting(symptom_of(span), route[: span.worst_tick], span, shown)
    if reply.failure and reply.failure.kind != "unsupported":
        played = route[: max(since + reply.played, 1)] if reply.played else route
        yield Sighting(symptom_of(reply.failure), played, reply.failure, frames[-_KEPT_FRAMES:])


class Suspicion:
    def __init__(self) -> None:
        self.times = 0
        self._simplest: list[Sighting] = []
        self._latest: list[Sighting] = []

    @property
    def examples(self) -> list[Sighting]:
        """Each at another place. The simplest may be meant, and a later one a fault."""
        return _at_other_places([*self._simplest, *self._latest])

    def add(self, seen: Sighting) -> None:
        self.times += 1
        by_cost = sorted([*self._simplest, seen], key=lambda each: each.cost)
        self._simplest = _at_other_places(by_cost)[:_MOST_EXAMPLES]
        self._latest = _at_other_places([seen, *self._latest])[:_MOST_EXAMPLES]


def _at_other_places(sightings: Sequence[Sighting]) -> list[Sighting]:
    by_place: dict[object, Sighting] = {}
    for each in sightings:
        solid = each.what.first.solid if isinstance(each.what, Span) else None
        by_place.setdefault(solid.box if solid else len(each.route), each)
    return list(by_place.values())
