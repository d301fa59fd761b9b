"""Getting past a game's menus, by trying whatever makes it run lines that it has not run yet."""

import heapq
import itertools
from collections.abc import Iterator

from visualizer.core.geometry import Box, Vec
from visualizer.guests.game import Session
from visualizer.guests.inputs import IDLE, Input, Route, holding

_SETTLE, _LONG_WAIT = (IDLE,) * 30, (IDLE,) * 330
_MOST_SCREENS, _MOST_KEYS, _MOST_BUTTONS = 24, 24, 10
_FIRST_KEYS = ("return", "space")
NEVER_PRESSED = ("escape", "f4", "f11", "lalt", "ralt")


def openings(session: Session) -> Iterator[Route]:
    """Routes that end on different screens, the likeliest to be the game itself first."""
    seen = _lines_after(session, _SETTLE, 0) or set()
    serials = itertools.count()
    queue: list[tuple[int, int, Route]] = [(0, next(serials), _SETTLE)]
    for _ in range(_MOST_SCREENS):
        if not queue:
            return
        route = heapq.heappop(queue)[2]
        yield route
        for action in _actions(session, route):
            lines = _lines_after(session, longer := route + action + _SETTLE, len(route))
            if fresh := (lines or set()) - seen:
                seen |= fresh
                heapq.heappush(queue, (-len(fresh), next(serials), longer))
                if len(fresh) > len(seen) / 3:
                    break  # So much that is new is very likely the next screen.


def _lines_after(session: Session, route: Route, since: int) -> set[str] | None:
    reply = session.play(route, since, mark=True, covered=2)
    return None if reply.has_ended or reply.failure else set(reply.covered)


def _actions(session: Session, route: Route) -> Iterator[Route]:
    def tap(key: str) -> Route:
        return (holding(key),) * 3 + (IDLE,) * 12

    session.play(route, len(route))
    census, about = session.census().census, session.about
    keys = [key for key in dict.fromkeys((*_FIRST_KEYS, *about.keys)) if key not in NEVER_PRESSED]
    yield from map(tap, _FIRST_KEYS)
    if about.has_mouse:
        screen, singles = Box(0, 0, *about.screen), census.singles if census else {}
        named = sorted(
            singles, key=lambda name: not any(w in name.lower() for w in ("start", "play"))
        )
        buttons = [
            singles[name].box.centre for name in named if screen.contains(singles[name].box.centre)
        ]
        column = [Vec(screen.centre.x, screen.height * share / 10) for share in (5, 4, 6, 3, 7, 8)]
        for x, y in dict.fromkeys(at.pixel for at in (*buttons[:_MOST_BUTTONS], *column)):
            yield tuple(Input((), (x, y, is_down)) for is_down in (False, False, True, True, False))
    yield _LONG_WAIT
    yield from map(tap, keys[len(_FIRST_KEYS) : _MOST_KEYS])
    yield tap("down") + tap("return")
