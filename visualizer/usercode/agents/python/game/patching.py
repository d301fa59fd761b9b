"""Telling pygame from pygame-ce, and replacing the methods of a class that is written in C."""

import gc
import sys
from typing import Any

import pygame

IS_CE = hasattr(pygame, "IS_CE")


def replace_methods(kind: type, **methods: Any) -> None:
    """A subclass would not do, as C makes objects of the class itself."""
    gc.get_referents(vars(kind))[0].update(methods)
    sys._clear_type_cache()
