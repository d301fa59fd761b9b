"""The game's keys, mouse and events, which all come from us."""

from collections.abc import Callable, Iterator
from typing import Any

import pygame
from pygame.event import Event

from .clock import Time

CODES = {name[2:].lower(): code for name, code in vars(pygame).items() if name.startswith("K_")}
NAMES = {code: name for name, code in reversed(CODES.items())}
_MODIFIERS = {
    name: getattr(pygame, f"KMOD_{name.upper()}")
    for name in ("lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt")
}
_MOST_EVENTS = 256
_PASSED_ON = (pygame.QUIT,)
Mouse = tuple[int, int, bool]


class _Pressed:
    def __init__(self, codes: set[int], asked: set[int]) -> None:
        self._codes, self._asked = codes, asked

    def __getitem__(self, code: int) -> bool:
        self._asked.add(code)
        return code in self._codes

    def __repr__(self) -> str:
        return f"<keys: {', '.join(sorted(NAMES[code] for code in self._codes)) or 'none'}>"

    def __iter__(self) -> Iterator[bool]:
        return iter([True] * len(self._codes) + [False] * (len(self) - len(self._codes)))

    def __len__(self) -> int:
        return 512


class Controls:
    def __init__(
        self, time: Time, on_look: Callable[[], None], on_wait: Callable[[], None]
    ) -> None:
        self._time, self._on_look, self._on_wait = time, on_look, on_wait
        self.asked: set[int] = set()
        """The keys that the game has polled."""
        self._held, self._before = set[int](), set[int]()
        self._keys: list[str] = []
        self._mouse: Mouse = 0, 0, False
        self._queue: list[Event] = []
        self._timers: dict[int, tuple[Event, float, float, int]] = {}
        self._real_events, self._real_keys = pygame.event.get, set[str]()

    def read_the_player(self) -> tuple[list[str], Mouse | None]:
        """From the real window. A tap that is shorter than a frame lasts for one."""
        tapped, mouse, has_clicked = set[str](), self._mouse, False
        for event in self._real_events() if pygame.display.get_init() else ():
            if event.type == pygame.KEYDOWN and event.key in NAMES:
                self._real_keys.add(NAMES[event.key])
                tapped.add(NAMES[event.key])
            elif event.type == pygame.KEYUP:
                self._real_keys.discard(NAMES.get(event.key, ""))
            elif event.type == pygame.MOUSEMOTION:
                mouse = event.pos[0], event.pos[1], bool(event.buttons[0])
            elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button == 1:
                mouse = event.pos[0], event.pos[1], event.type == pygame.MOUSEBUTTONDOWN
                has_clicked |= mouse[2]
            elif event.type in _PASSED_ON:
                self._queue.append(event)
        mouse = mouse[0], mouse[1], mouse[2] or has_clicked
        return sorted(self._real_keys | tapped), mouse if mouse != self._mouse or mouse[2] else None

    def begin_frame(self, keys: list[str], mouse: Mouse | None) -> None:
        self._before = self._held
        if keys is not self._keys:
            self._keys, self._held = keys, {CODES[name] for name in keys}
        if self._before != self._held:
            for kind, codes in (
                (pygame.KEYUP, self._before - self._held),
                (pygame.KEYDOWN, self._held - self._before),
            ):
                for code in sorted(codes):
                    letter = chr(code) if code < 128 else ""
                    self.post(Event(kind, key=code, mod=self._mods(), unicode=letter, scancode=0))
                    if kind == pygame.KEYDOWN and letter.isalnum():
                        self.post(Event(pygame.TEXTINPUT, text=letter))
        if mouse or self._mouse[2]:
            self._move_mouse(mouse or (*self._mouse[:2], False))
        for kind, (event, period, due, loops) in list(self._timers.items()):
            if self._time.ms >= due:
                self.post(event)
                self._timers[kind] = event, period, max(due + period, self._time.ms), loops - 1
                if loops == 1:
                    del self._timers[kind]

    def _move_mouse(self, mouse: Mouse) -> None:
        (x, y, is_down), (was_x, was_y, was_down) = mouse, self._mouse
        if (x, y) != (was_x, was_y):
            moved = x - was_x, y - was_y
            self.post(Event(pygame.MOUSEMOTION, pos=(x, y), rel=moved, buttons=(was_down, 0, 0)))
        if is_down != was_down:
            kind = pygame.MOUSEBUTTONDOWN if is_down else pygame.MOUSEBUTTONUP
            self.post(Event(kind, pos=(x, y), button=1))
        self._mouse = x, y, is_down

    def _mods(self) -> int:
        return sum(bit for name, bit in _MODIFIERS.items() if CODES[name] in self._held)

    # In the place of pygame's own

    def post(self, event: Event) -> bool:
        self._queue = [*self._queue[1 - _MOST_EVENTS :], event]
        return True

    def get(self, eventtype: Any = None, pump: bool = True, exclude: Any = None) -> list[Event]:
        self._on_look()
        if not self._queue:
            return []
        wanted = [
            _is_of(event, eventtype, True) and not _is_of(event, exclude, False)
            for event in self._queue
        ]
        pairs = list(zip(self._queue, wanted, strict=True))
        self._queue = [event for event, is_taken in pairs if not is_taken]
        return [event for event, is_taken in pairs if is_taken]

    def poll(self) -> Event:
        self._on_look()
        return self._queue.pop(0) if self._queue else Event(pygame.NOEVENT)

    def wait(self, timeout: float = 0) -> Event:
        until = self._time.ms + timeout if timeout else float("inf")
        while not self._queue and self._time.ms < until:
            self._on_wait()
        return self.poll()

    def peek(self, eventtype: Any = None, pump: bool = True) -> bool:
        self._on_look()
        return any(_is_of(event, eventtype, True) for event in self._queue)

    def set_timer(self, event: Any, millis: float, loops: int = 0) -> None:
        event = Event(event) if isinstance(event, int) else event
        self._timers.pop(event.type, None)
        if millis > 0:
            self._timers[event.type] = event, millis, self._time.ms + millis, loops

    def _pressed(self, codes: set[int]) -> _Pressed:
        self._on_look()
        return _Pressed(codes, self.asked)

    def take_over(self) -> None:
        vars(pygame.event).update(get=self.get, poll=self.poll, wait=self.wait, peek=self.peek)
        vars(pygame.event).update(post=self.post, clear=self.get, pump=self._on_look)
        vars(pygame.time)["set_timer"] = self.set_timer
        vars(pygame.key).update(
            get_pressed=lambda: self._pressed(self._held),
            get_just_pressed=lambda: self._pressed(self._held - self._before),
            get_just_released=lambda: self._pressed(self._before - self._held),
            get_mods=self._mods,
            get_focused=lambda: True,
        )
        vars(pygame.mouse).update(
            get_pos=lambda *_, **__: self._mouse[:2],
            get_pressed=lambda num_buttons=3, **_: (self._mouse[2], *[False] * (num_buttons - 1)),
            get_focused=lambda: True,
        )


def _is_of(event: Event, kinds: Any, if_none: bool) -> bool:
    if kinds is None:
        return if_none
    return bool(event.type == kinds if isinstance(kinds, int) else event.type in kinds)
