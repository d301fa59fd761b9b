"""The classic mistakes of collision code, which `samples/mistakes.toml` describes."""

from functools import cache

import msgspec
from msgspec import Struct

from visualizer.core.samples import samples_folder
from visualizer.referee.faults import Fault


class ClassicMistake(Struct, frozen=True):
    name: str
    seen: str
    """What a player would say."""
    why: str
    cure: str
    wrong: str
    right: str
    """Both are a few lines of a pygame game's loop."""


@cache
def mistakes() -> dict[str, ClassicMistake]:
    text = (samples_folder() / "mistakes.toml").read_bytes()
    entries = msgspec.toml.decode(text, type=dict[str, list[ClassicMistake]])["mistake"]
    return {each.name: each for each in entries}


def mistake_in(fault: Fault) -> ClassicMistake | None:
    return mistakes().get(fault.line_to_mend.mistake) if fault.line_to_mend else None
