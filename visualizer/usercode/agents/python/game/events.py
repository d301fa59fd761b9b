"""The game's queue of events, and its timers, which run on our clock."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import pygame
from pygame.event import Event

from .clock import Time
from .patching import IS_CE

_MOST_EVENTS = 2000


class _Timer(NamedTuple):
    event: Event
    period: float
    due: float
    loops: int


class Events:
    def __init__(
        self, time: Time, on_look: Callable[..., None], on_wait: Callable[[], None]
    ) -> None:
        self._time, self.on_look, self._on_wait = time, on_look, on_wait
        self._queue = deque[Event](maxlen=_MOST_EVENTS)
        self._timers: dict[int, _Timer] = {}
        self.from_the_window = pygame.event.get
        self._unpumped, self._pumped = list[tuple[int, int]](), list[tuple[int, int]]()

    def note_change(self, kind: int, code: int) -> None:
        """A key or a button has gone down or up."""
        self._unpumped.append((kind, code))

    def just(self, kind: int) -> set[int]:
        """Those that did so between the game's last two looks at its events."""
        return {code for each, code in self._pumped if each == kind}

    def fire_timers(self) -> None:
        """In the order in which they fell due, each as often as it did."""
        while self._timers:
            event, period, due, loops = min(self._timers.values(), key=lambda timer: timer.due)
            if due > self._time.ms:
                return
            self.post(event)
            self._timers[event.type] = _Timer(event, period, due + period, loops - 1)
            if loops == 1:
                del self._timers[event.type]

    def _look(self, pump: bool = True) -> None:
        if not pygame.display.get_init():
            raise pygame.error("video system not initialized")
        self.on_look()
        self.fire_timers()
        if pump:
            self._pumped, self._unpumped = self._unpumped, []

    # In the place of pygame's own

    def post(self, event: Event) -> bool:
        if is_allowed := pygame.display.get_init() and not pygame.event.get_blocked(event.type):
            self._queue.append(event)
        return is_allowed

    def get(self, eventtype: Any = None, pump: bool = True, exclude: Any = None) -> list[Event]:
        self._look(pump)
        taken = list[Event]()
        for _ in range(len(self._queue)):
            event = self._queue.popleft()
            is_wanted = _is_of(event, eventtype, True) and not _is_of(event, exclude, False)
            (taken if is_wanted else self._queue).append(event)
        return taken

    def clear(self, eventtype: Any = None, pump: bool = True) -> None:
        self.get(eventtype, pump)

    def poll(self) -> Event:
        self._look()
        return self._queue.popleft() if self._queue else Event(pygame.NOEVENT)

    def wait(self, timeout: float = 0) -> Event:
        until = self._time.ms + timeout if timeout else float("inf")
        while not self._queue and self._time.ms < until:
            self._on_wait()
        return self.poll()

    def peek(self, eventtype: Any = None, pump: bool = True) -> bool | Event:
        self._look(pump)
        if eventtype is None and not IS_CE:
            return self._queue[0] if self._queue else Event(pygame.NOEVENT)
        return any(_is_of(event, eventtype, True) for event in self._queue)

    def set_timer(self, event: Any, millis: float, loops: int = 0) -> None:
        event = Event(event) if isinstance(event, int) else event
        self._timers.pop(event.type, None)
        if millis >= 1:
            self._timers[event.type] = _Timer(event, millis, self._time.ms + millis, loops)

    def take_over(self) -> None:
        vars(pygame.event).update(get=self.get, poll=self.poll, wait=self.wait, peek=self.peek)
        vars(pygame.event).update(post=self.post, clear=self.clear, pump=self._look)
        vars(pygame.time)["set_timer"] = self.set_timer


def _is_of(event: Event, kinds: Any, if_none: bool) -> bool:
    if kinds is None:
        return if_none
    return bool(event.type == kinds if isinstance(kinds, int) else event.type in kinds)
