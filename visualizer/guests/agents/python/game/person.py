"""What a person does in the game's real window, as keys that can be played again."""

import pygame

from .events import Events
from .keyboard import NAMES
from .mouse import BUTTONS, Pointer

_BUTTON_NAMES = {number: name for name, number in BUTTONS.items()} | {1: "click"}
_PASSED_ON = (pygame.QUIT, pygame.WINDOWCLOSE, pygame.VIDEORESIZE, pygame.WINDOWRESIZED)


class Person:
    def __init__(self, events: Events) -> None:
        self._events, self._held, self._place = events, set[str](), (0, 0)

    def read(self) -> tuple[list[str], Pointer | None]:
        """A tap that is shorter than a frame lasts for one."""
        tapped, was = set[str](), self._place
        for event in self._events.from_the_window() if pygame.display.get_init() else ():
            if event.type in (pygame.KEYDOWN, pygame.KEYUP):
                name = NAMES.get(event.key, "")
            elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION):
                name, self._place = _BUTTON_NAMES.get(getattr(event, "button", 0), ""), event.pos
            else:
                if event.type in _PASSED_ON or event.type >= pygame.USEREVENT:
                    self._events.post(event)
                continue
            if event.type not in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
                self._held.discard(name)
            elif name and name not in self._held:
                self._held.add(name)
                tapped.add(name)
        held = self._held | tapped
        pointer = (*self._place, "click" in held)
        return sorted(held - {"click"}), pointer if pointer[2] or self._place != was else None
