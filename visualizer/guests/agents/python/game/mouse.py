"""The game's mouse, which is moved by us."""

from collections.abc import Sequence
from typing import Any

import pygame
from pygame.event import Event

from .events import Events

Pointer = tuple[int, int, bool]
"""Its place, and whether its left button is down."""
BUTTONS = {"middle click": 2, "right click": 3, "wheel up": 4, "wheel down": 5}
"""The others, which are held like keys. The wheel turns a notch in each frame."""
_WHEEL = {4: 1, 5: -1}


class Mouse:
    def __init__(self, events: Events) -> None:
        self._events = events
        self.place = self._last_read = 0, 0
        self._held: set[int] = set()

    def begin_frame(self, pointer: Pointer | None, names: Sequence[str]) -> None:
        if pointer:
            self._move_to(pointer[:2])
        before, self._held = self._held, {BUTTONS[name] for name in names if name in BUTTONS}
        self._held |= {1} if pointer and pointer[2] else set()
        for button in sorted(before - self._held):
            self._change(pygame.MOUSEBUTTONUP, button)
        for button in sorted(self._held - before):
            self._change(pygame.MOUSEBUTTONDOWN, button)
            if turn := _WHEEL.get(button):
                self._change(pygame.MOUSEBUTTONUP, button)
                more = {"precise_x": 0.0, "precise_y": float(turn), "pos": self.place}
                self._post(pygame.MOUSEWHEEL, x=0, y=turn, flipped=False, **more)
                self._held.remove(button)

    def _change(self, kind: int, button: int) -> None:
        self._post(kind, pos=self.place, button=button)
        if button not in _WHEEL:
            self._events.note_change(kind, button)

    def _move_to(self, place: Any, y: float | None = None) -> None:
        x, y = map(int, place if y is None else (place, y))
        if any(moved := (x - self.place[0], y - self.place[1])):
            self.place, buttons = (x, y), tuple(map(int, _flags(self._held, 3)))
            self._post(pygame.MOUSEMOTION, pos=self.place, rel=moved, buttons=buttons)

    def _post(self, kind: int, **about: Any) -> None:
        self._events.post(Event(kind, about, touch=False, window=None))

    def _moved(self) -> tuple[int, int]:
        (x, y), self._last_read = self._last_read, self.place
        return self.place[0] - x, self.place[1] - y

    def take_over(self) -> None:
        vars(pygame.mouse).update(
            get_pos=lambda *_, **__: self.place,
            set_pos=self._move_to,
            get_rel=self._moved,
            get_pressed=lambda num_buttons=3, **_: _flags(self._held, num_buttons),
            get_focused=lambda: True,
        )
        if hasattr(pygame.mouse, "get_just_pressed"):
            vars(pygame.mouse).update(
                get_just_pressed=lambda: _flags(self._events.just(pygame.MOUSEBUTTONDOWN), 5),
                get_just_released=lambda: _flags(self._events.just(pygame.MOUSEBUTTONUP), 5),
            )


def _flags(buttons: set[int], count: int) -> tuple[bool, ...]:
    return tuple(button in buttons for button in range(1, count + 1))
