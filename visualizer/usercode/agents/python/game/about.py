"""What can be told of a game without playing it: its keys, its files and its window."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..values import Message
from .devices import ASKED, CODES, NAMES
from .display import screen

_KEY_NAME = r"\b(?:K_|keyboard\.|keys\.)(\w+)"
"""As pygame spells one, or Pygame Zero."""
_MOUSE = r"MOUSEBUTTON|on_mouse_|mouse\.get_(just_)?(pressed|released)"
_MASKS = r"\b(from_surface|from_threshold|collide_mask|Mask)\b"


def about(files: Iterable[str]) -> Message:
    text = "\n".join(_text_of(file) for file in dict.fromkeys(files) if file.endswith(".py"))
    named = (name.lower() for name in re.findall(_KEY_NAME, text))
    polled = (NAMES[code] for code in sorted(ASKED) if code in NAMES)
    return {
        "keys": list(dict.fromkeys(name for name in (*polled, *named) if name in CODES)),
        "all_keys": list(CODES),
        "has_mouse": bool(re.search(_MOUSE, text)),
        "has_masks": bool(re.search(_MASKS, text)),
        "screen": window.get_size() if (window := screen()) else (0, 0),
    }


@cache
def _text_of(file: str) -> str:
    return Path(file).read_text("latin-1")
