"""The game's keys, which are pressed by us, as on a keyboard with the layout of the US."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pygame
from pygame.event import Event

from .clock import Time
from .events import Events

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
    def __init__(self, time: Time, events: Events) -> None:
        self._time, self._events = time, events
        self._held: set[int] = set()
        self._names: Sequence[str] = ()
        self._mods, self._is_typing = 0, True
        self._repeating, self._repeat_at = 0, 0.0

    def begin_frame(self, names: Sequence[str]) -> None:
        if names is not self._names:
            before = self._held
            self._names, self._held = names, {CODES[name] for name in names if name in CODES}
            for code in sorted(before - self._held):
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
