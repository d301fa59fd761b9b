"""What a hunt of any kind has to tell."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from visualizer.hunts.finds import Find
from visualizer.hunts.game.finds import GameFind


class SavedFind(Protocol):
    @property
    def find(self) -> Find | GameFind: ...

    def to_dict(self) -> dict[str, Any]: ...


class Report(NamedTuple):
    lines: Sequence[SavedFind]
    summary: str
    is_interrupted: bool
    is_void: bool
    """Whether a pass would mean nothing."""
    opening: Sequence[str] = ()
