"""Getting past a game's menus, by trying whatever makes it run lines that it has not run yet."""

import heapq
import itertools
from collections.abc import Iterator

from visualizer.core.geometry import Box, Vec
from visualizer.guests.game import Session
from visualizer.guests.inputs import IDLE, Input, Route, holding

_SETTLE, _LONG_WAIT = (IDLE,) * 30, (IDLE,) * 330
_MOST_SCREENS, _MOST_KEYS, _MOST_BUTTONS, _MOST_DEAD_ENDS = 24, 24, 10, 2
_FIRST_KEYS = ("return", "space")
NEVER_PRESSED = ("escape", "f4", "f11", "lalt", "ralt")


def openings(session: Session) -> Iterator[Route]:
    """Routes that end on different screens, the likeliest to be the game itself first."""
    seen = _lines_after(session, _SETTLE, 0) or set()
    serials = itertools.count()
    queue: list[tuple[int, int, Route]] = [(0, next(serials), _SETTLE)]

    def try_out(route: Route, actions: Iterator[Route]) -> None:
        for action in actions:
            # A key that joins a game, or types a letter, shows only in the frame of its press.
            pressed = _lines_after(session, route + action[:1], len(route)) or set()
            lines = _lines_after(session, longer := route + action + _SETTLE, len(route))
            if lines and (fresh := (lines | pressed) - seen):
                seen.update(fresh)
                heapq.heappush(queue, (-len(fresh), next(serials), longer))
                if len(fresh) > len(seen) / 3:
                    break  # So much that is new is very likely the next screen.

    dead_ends = list[Route]()
    for _ in range(_MOST_SCREENS):
        while dead_ends and not queue and session.about.has_mouse:
            try_out(dead_ends.pop(0), _clicks_all_over(session))
        if not queue:
            return
        route = heapq.heappop(queue)[2]
        yield route
        try_out(route, _actions(session, route))
        dead_ends = [*dead_ends, route][:_MOST_DEAD_ENDS]


def _clicks_all_over(session: Session) -> Iterator[Route]:
    """A menu may compare the mouse's place with bare numbers."""
    width, height = session.about.screen
    for across, down in itertools.product((3, 1, 5, 2, 4), range(1, 16)):
        yield _click(int(width * across / 6), int(height * down / 16))


def _lines_after(session: Session, route: Route, since: int) -> set[str] | None:
    reply = session.play(route, since, mark=True, covered=2)
    return None if reply.has_ended or reply.failure else set(reply.covered)


def _actions(session: Session, route: Route) -> Iterator[Route]:
    def tap(key: str) -> Route:
        return (holding(key),) * 3 + (IDLE,) * 12

    session.play(route, len(route))
    census, about = session.census().census, session.about
    keys = [
        key for key in dict.fromkeys((*_FIRST_KEYS, *about.keys, "a")) if key not in NEVER_PRESSED
    ]
    yield from map(tap, _FIRST_KEYS)
    if about.has_mouse:
        screen, singles = Box(0, 0, *about.screen), census.singles if census else {}
        named = sorted(
            singles, key=lambda name: not any(w in name.lower() for w in ("start", "play"))
        )
        buttons = [
            singles[name].box.centre for name in named if screen.contains(singles[name].box.centre)
        ]
        # The mouse is pressed in a corner, as some menus look at their buttons only then.
        press = route + _click(1, 1)[:3]
        tested = session.play(press, len(route), mark=True, is_exact=True).pointed_at
        buttons = [*(box.centre for box in tested[:_MOST_BUTTONS]), *buttons[:_MOST_BUTTONS]]
        column = [Vec(screen.centre.x, screen.height * share / 10) for share in (5, 4, 6, 3, 7, 8)]
        for x, y in dict.fromkeys(at.pixel for at in (*buttons, *column)):
            yield _click(x, y)
    yield _LONG_WAIT
    yield from map(tap, keys[len(_FIRST_KEYS) : _MOST_KEYS])
    yield tap("down") + tap("return")


def _click(x: int, y: int) -> Route:
    return tuple(Input((), (x, y, is_down)) for is_down in (False, False, True, True, False))
