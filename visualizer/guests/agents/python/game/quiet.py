"""No sound, no browser and no chance that we did not seed."""

import importlib
import importlib.util
import os
import random
import sys
import webbrowser
from typing import Any

import pygame


def _nothing(*_: object, **__: object) -> int:
    return 0


class _Silent:
    """A sound or a channel. It is never busy, as that would depend on the real clock."""

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _nothing

    def play(self, *_: object, **__: object) -> "_Silent":
        return _Silent()

    def get_length(self) -> float:
        return 1.0


def silence() -> None:
    mixer, init = vars(pygame.mixer), pygame.init
    for names in (mixer, vars(pygame.mixer.music)):
        is_a_function = (name for name, value in names.items() if callable(value))
        names.update({name: _nothing for name in is_a_function if name[0].islower()})
    mixer.update(Sound=_Silent, Channel=_Silent, find_channel=_Silent)
    mixer.update(get_init=lambda: (44100, -16, 2), get_num_channels=lambda: 8)
    vars(pygame).update(Sound=_Silent, Channel=_Silent, init=lambda: (init()[0], 0))
    vars(pygame.sndarray)["make_sound"] = _Silent
    vars(webbrowser).update(open=_nothing, open_new=_nothing, open_new_tab=_nothing)
    vars(os).update(system=_nothing, startfile=_nothing)


def seed_chance(seed: int) -> None:
    """A game that asks for a fresh seed gets the next of ours."""
    seeds, reseed = random.Random(seed), random.Random.seed

    def seeded(chance: random.Random, a: Any = None, version: int = 2) -> None:
        reseed(chance, seeds.getrandbits(64) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign,assignment]
    vars(random)["seed"] = vars(random)["_inst"].seed
    random.seed(seed)
    # pygame imports numpy where there is one, and numpy loads its chance only when asked.
    if "numpy" in sys.modules:
        numpy = importlib.import_module("numpy.random")
        make = numpy.default_rng
        numpy.seed(seed % 2**32)
        vars(numpy)["default_rng"] = lambda seed=None: make(
            seeds.getrandbits(64) if seed is None else seed
        )
