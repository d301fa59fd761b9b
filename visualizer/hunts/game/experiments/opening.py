"""Getting past a game's menus, by trying whatever makes it run or draw something new."""

import heapq
import itertools
from collections.abc import Iterator

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.experiments.lab import Lab
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import IDLE, Route, click, holding, tap

_SETTLE, _SHORT_WAIT, _LONG_WAIT = (IDLE,) * 30, (IDLE,) * 120, (IDLE,) * 330
_MOST_SCREENS, _MOST_KEYS, _MOST_BUTTONS, _MOST_DEAD_ENDS = 24, 24, 10, 2
_SOON_FRAMES, _LONGEST_WAITS = 7, 6
_ALIVE = ""
"""It stands for the lines of a screen that waits for a key, and so runs none."""
_FIRST_KEYS = ("return", "space")
NEVER_PRESSED = ("escape", "f4", "f11", "lalt", "ralt")


def openings(lab: Lab) -> Iterator[Route]:
    """Routes that end on different screens, the likeliest to be the game itself first."""
    process, screens, dead_ends = lab.process, _Screens(lab.process), list[Route]()
    screens.try_out((), iter([()]))
    for _ in range(_MOST_SCREENS):
        while dead_ends and not screens.queue:
            screens.try_out(dead_ends.pop(0), _last_resorts(process))
        if not screens.queue:
            return
        novelty, _, route = heapq.heappop(screens.queue)
        yield route
        if screens.is_much(-novelty) and len(route) > len(_SETTLE):
            yield route + _SHORT_WAIT  # A level may take no keys until it has faded in.
        screens.try_out(route, _actions(lab, route))
        dead_ends = [*dead_ends, route][:_MOST_DEAD_ENDS]


def without_detours(lab: Lab, opening: Route) -> Route:
    """Less each key or click that makes no difference to where a key then takes the player."""

    def start_after(route: Route) -> list[Box | None]:
        reply = lab.run(route, (holding(lab.controls.movers[0]),) * _SOON_FRAMES)
        return [frame.player for frame in reply.frames]

    if len({*(wanted := start_after(opening))}) < 2:
        return opening
    presses = [at for at in range(1, len(opening)) if opening[at - 1] == IDLE != opening[at]]
    for first, last in reversed(list(itertools.pairwise(presses))):
        # Its time may still be needed, as a screen may be fading.
        tries = (opening[:first] + wait + opening[last:] for wait in ((), (IDLE,) * (last - first)))
        opening = next((each for each in tries if start_after(each) == wanted), opening)
    return opening


class _Screens:
    def __init__(self, process: GameProcess) -> None:
        self._process, self._seen, self._serials = process, set[str](), itertools.count()
        self.queue: list[tuple[int, int, Route]] = []

    def try_out(self, route: Route, actions: Iterator[Route]) -> None:
        for action in actions:
            whole = route + action + _SETTLE
            # A key that joins a game, or types a letter, shows only in the frame of its press.
            pressed = self._lines(whole[: len(route) + 1], len(route))
            early = self._lines(soon := whole[: len(route) + _SOON_FRAMES], len(route) + 1)
            late = self._lines(whole, len(soon))
            fresh = self._add(whole, late | pressed if late else set())
            # A game that is lost within a second of its start is on its next screen by then.
            if len(early - late) > len(early) / 2 and soon[-1] == IDLE:
                fresh += self._add(soon, early)
            if self.is_much(fresh):
                break

    def is_much(self, fresh: int) -> bool:
        """So much that is new is very likely the next screen."""
        return fresh > len(self._seen) / 3

    def _add(self, route: Route, lines: set[str]) -> int:
        if fresh := len(lines - self._seen):
            self._seen |= lines
            heapq.heappush(self.queue, (-fresh, next(self._serials), route))
        return fresh

    def _lines(self, route: Route, since: int) -> set[str]:
        """Of its last frames, and the sizes that it drew, as a library's submenus share lines."""
        is_first = len(route) == since + 1
        reply = self._process.play(route, since, is_first, is_rough=True, covered=2, spied=1)
        sizes = {str(box.size) for box, _ in reply.drawn}
        return set() if reply.has_ended or reply.failure else {*reply.covered, *sizes, _ALIVE}


def _last_resorts(process: GameProcess) -> Iterator[Route]:
    """A game may be showing its maze being built, or compare the mouse with bare numbers."""
    yield _LONG_WAIT * _LONGEST_WAITS
    width, height = process.about.screen
    for across, down in itertools.product((3, 1, 5, 2, 4), range(1, 16)):
        if process.about.has_mouse:
            yield click(int(width * across / 6), int(height * down / 16))


def _actions(lab: Lab, route: Route) -> Iterator[Route]:
    state, about = lab.scan(route).state, lab.process.about
    named = dict.fromkeys((*_FIRST_KEYS, *about.keys, "a"))
    keys = [key for key in named if key not in NEVER_PRESSED]
    yield from map(tap, _FIRST_KEYS)
    # What follows a menu often moves on by itself.
    is_first = len(route) <= len(_SETTLE)
    yield from [_LONG_WAIT] * (not is_first)
    if about.has_mouse:
        screen, boxes = Box(0, 0, *about.screen), state.boxes.values() if state else ()
        buttons = [box.centre for box in boxes if screen.contains(box.centre)]
        # The mouse is pressed in a corner, as some menus look at their buttons only then.
        press = click(int(screen.width) - 1, int(screen.height) - 1)[:3]
        tested = lab.run(route, press, spied=1).pointed_at
        buttons = [*(box.centre for box in tested[:_MOST_BUTTONS]), *buttons[:_MOST_BUTTONS]]
        column = [Vec(screen.centre.x, screen.height * share / 10) for share in (5, 4, 6, 3, 7, 8)]
        for x, y in dict.fromkeys(at.pixel for at in (*buttons, *column)):
            yield click(x, y)
    yield from [_LONG_WAIT] * is_first
    yield from map(tap, keys[len(_FIRST_KEYS) : _MOST_KEYS])
    yield tap("down") + tap("return")
