"""The game's keyboard and mouse, which we work, or a person does in its real window."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pygame
from pygame.event import Event

from .clock import Time
from .events import Events
from .spellings import TAPPED

CODES = {name[2:].lower(): code for name, code in vars(pygame).items() if name.startswith("K_")}
NAMES = {code: name for name, code in reversed(CODES.items())}
_MODIFIERS = {
    CODES[name]: getattr(pygame, f"KMOD_{name.upper()}")
    for name in ("lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt")
}
_SHIFTED = str.maketrans("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?')
_IS_A_SCANCODE, _SCANCODES = 1 << 30, 512
ASKED: set[int] = set()
"""The keys that the game has polled."""
_MouseState = tuple[int, int, bool]
"""Its place, and whether its left button is down."""
BUTTONS = {"middle click": 2, "right click": 3, "wheel up": 4, "wheel down": 5}
"""The others, which are held like keys. The wheel turns a notch in each frame."""
_WHEEL = {4: 1, 5: -1}
_BUTTON_NAMES = {number: name for name, number in BUTTONS.items()} | {1: "click"}
_PASSED_ON = (pygame.QUIT, pygame.WINDOWCLOSE, pygame.VIDEORESIZE, pygame.WINDOWRESIZED)


@dataclass(frozen=True, repr=False)
class _Pressed:
    """As pygame's own, it is indexed by a key's code, and is otherwise a tuple by scancode."""

    _codes: frozenset[int]

    def __getitem__(self, code: int) -> bool:
        ASKED.add(code)
        return code in self._codes

    def __repr__(self) -> str:
        return f"<keys: {', '.join(sorted(NAMES[code] for code in self._codes)) or 'none'}>"

    def __iter__(self) -> Iterator[bool]:
        down = set(map(_scancode, self._codes))
        return (index in down for index in range(len(self)))

    def __len__(self) -> int:
        return _SCANCODES

    def count(self, value: bool) -> int:
        return tuple(self).count(value)

    def index(self, value: bool) -> int:
        return tuple(self).index(value)


class Keyboard:
    """The game's keys, which are pressed by us, as on a keyboard with the layout of the US."""

    def __init__(self, time: Time, events: Events) -> None:
        self._time, self._events = time, events
        self._held: set[int] = set()
        self._mods, self._is_typing = 0, True
        self._repeating, self._repeat_at = 0, 0.0

    def begin_frame(self, names: Sequence[str]) -> None:
        tapped = {CODES.get(name.removesuffix(TAPPED), 0) for name in names if TAPPED in name}
        was, before = self._held, self._held - tapped
        self._held = {CODES[n] for n in names if n in CODES} | tapped
        for code in sorted(was - (self._held - tapped)):
            self._mods &= ~_MODIFIERS.get(code, 0)
            self._post(pygame.KEYUP, code)
        # A person presses Shift first.
        for code in sorted(self._held - before, key=lambda c: (c not in _MODIFIERS, c)):
            self._mods |= _MODIFIERS.get(code, 0)
            self._mods ^= pygame.KMOD_CAPS if code == pygame.K_CAPSLOCK else 0
            self._post(pygame.KEYDOWN, code)
            if pygame.display.get_init() and (delay := pygame.key.get_repeat()[0]):
                self._repeating, self._repeat_at = code, self._time.ms + delay
        while self._repeating in self._held and self._repeat_at <= self._time.ms:
            if not (interval := pygame.display.get_init() and pygame.key.get_repeat()[1]):
                self._repeating = 0
                break
            self._repeat_at += interval
            self._post(pygame.KEYDOWN, self._repeating, is_repeated=True)

    def _post(self, kind: int, code: int, is_repeated: bool = False) -> None:
        letter, is_shifted = chr(code) if code < 128 else "", bool(self._mods & pygame.KMOD_SHIFT)
        letter = letter.translate(_SHIFTED) if is_shifted else letter
        letter = letter.upper() if is_shifted != bool(self._mods & pygame.KMOD_CAPS) else letter
        about = {"key": code, "mod": self._mods, "scancode": _scancode(code), "window": None}
        self._events.post(Event(kind, about, unicode=letter))
        if is_repeated:
            return
        self._events.note_change(kind, code)
        is_text = letter and letter.isprintable() and not self._mods & pygame.KMOD_CTRL
        if kind == pygame.KEYDOWN and is_text and self._is_typing:
            self._events.post(Event(pygame.TEXTINPUT, text=letter, window=None))

    def _pressed(self, codes: set[int]) -> _Pressed:
        self._events.on_look(may_change=False)
        return _Pressed(frozenset(codes))

    def take_over(self) -> None:
        vars(pygame.key).update(
            get_pressed=lambda: self._pressed(self._held),
            get_mods=lambda: self._mods,
            set_mods=lambda mods: setattr(self, "_mods", mods),
            start_text_input=lambda: setattr(self, "_is_typing", True),
            stop_text_input=lambda: setattr(self, "_is_typing", False),
            get_focused=lambda: True,
        )
        if hasattr(pygame.key, "get_just_pressed"):
            vars(pygame.key).update(
                get_just_pressed=lambda: self._pressed(self._events.just(pygame.KEYDOWN)),
                get_just_released=lambda: self._pressed(self._events.just(pygame.KEYUP)),
            )


def _scancode(code: int) -> int:
    name = NAMES[code].upper().replace("QUOTE", "APOSTROPHE").replace("BACKAPOSTROPHE", "GRAVE")
    return code - _IS_A_SCANCODE if code > _IS_A_SCANCODE else getattr(pygame, f"KSCAN_{name}", 0)


class Mouse:
    """The game's mouse, which is moved by us."""

    def __init__(self, events: Events) -> None:
        self._events = events
        self.place = self._last_read = 0, 0
        self._held: set[int] = set()

    def begin_frame(self, pointer: _MouseState | None, names: Sequence[str]) -> None:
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


class Person:
    """What a person does in the game's real window, as keys that can be played again."""

    def __init__(self, events: Events) -> None:
        self._events, self._held, self._place = events, set[str](), (0, 0)

    def read(self) -> tuple[list[str], _MouseState | None]:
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
