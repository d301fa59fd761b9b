"""Cutting a route down until a person could follow it."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from visualizer.hunts.finds import Find
from visualizer.hunts.game.bodies.examining import BodyExaminer
from visualizer.hunts.game.examining import LEAD_FRAMES, Examiner
from visualizer.hunts.game.recording import GameFind
from visualizer.hunts.game.sightings import RouteSighting
from visualizer.usercode.game.protocol import SETTLING_FRAMES, Route, holding, holds_of

_LASTING_FRAMES = 12

Check = Callable[[Route, int], Route | None]
"""Given a route and the first frame that was changed: the route up to its fault, if it has one."""


def shrunk(
    examiner: Examiner | BodyExaminer, find: GameFind, fixed: int, has_time: Callable[[], bool]
) -> GameFind:
    """It stays as it was, unless the shorter route has the same cause."""
    if find.fault.cause.deed in ("hung", "died") or not (find.repeats and find.symptom):
        return find  # Each try would take seconds, or tell nothing.
    symptom, shortest = find.symptom, dict[Route, RouteSighting]()

    def check(route: Route, changed: int) -> Route | None:
        since = max(min(changed, len(route) - LEAD_FRAMES), fixed, 3) - 3
        for seen in examiner.sightings(route, since):
            if symptom.is_like(seen.symptom):
                shortest[seen.route] = seen
                return seen.route
        return None

    whole = find.case.route[: min(find.last_tick, find.tick + _LASTING_FRAMES)]
    fixed = max([fixed, *(index + SETTLING_FRAMES for index in find.case.places)])
    route = _simplest(whole, fixed, check, has_time)
    again = route != whole and examiner.confirm(shortest[route], _LASTING_FRAMES)
    if isinstance(again, Find) and again.origin == find.origin:
        return replace(again, count=find.count)
    return find


def _simplest(route: Route, fixed: int, check: Check, has_time: Callable[[], bool]) -> Route:
    """The first `fixed` frames get into the game, and stay."""
    is_better = True
    while is_better:
        is_better = False
        for simpler in (_without_holds, _merged, _shortened):
            skipped = 0
            while has_time() and (tried := _nth(simpler(route[fixed:]), skipped)):
                at, rest = tried
                found = check(route[:fixed] + rest, fixed + at)
                if found and _cost(found) < _cost(route):
                    route, is_better = found, True
                else:
                    skipped += 1
    return route


def _cost(route: Route) -> tuple[int, int, int]:
    holds = holds_of(route)
    return len(holds), sum(len(hold[1]) for hold in holds), len(route)


def _nth(tries: Iterator[tuple[int, Route]], skipped: int) -> tuple[int, Route] | None:
    return next(itertools.islice(tries, skipped, None), None)


def _spans(route: Route) -> list[tuple[int, int]]:
    return list(itertools.pairwise([0, *itertools.accumulate(hold[0] for hold in holds_of(route))]))


def _without_holds(route: Route) -> Iterator[tuple[int, Route]]:
    """Many at once at first. The last keys are held on, in case the fault now comes later."""
    spans, size = _spans(route), len(_spans(route))
    while size := size // 2:
        for first in range(0, len(spans) - size, size):
            start, end = spans[first][0], spans[first + size - 1][1]
            yield start, route[:start] + route[end:] + route[-1:] * min(end - start, 60)


def _merged(route: Route) -> Iterator[tuple[int, Route]]:
    """A hold takes its neighbour's keys, or loses one of its own."""
    for start, end in _spans(route):
        keys = route[start].keys
        neighbours = route[max(start - 1, 0) : start] + route[end : end + 1]
        fewer = [holding(*{*keys} - {key}) for key in keys if len(keys) > 1]
        for held in dict.fromkeys([*neighbours, *fewer]):
            yield start, route[:start] + (held,) * (end - start) + route[end:] + route[-1:] * 10


def _shortened(route: Route) -> Iterator[tuple[int, Route]]:
    for start, end in _spans(route):
        if end - start > 12:
            yield start, route[: (start + end) // 2] + route[end:]
