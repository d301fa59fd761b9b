"""What a hunt of any kind has to tell."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, TypeVar

from visualizer.cli.accepting import Acceptance
from visualizer.core.errors import InputError
from visualizer.formats.accepted import Known
from visualizer.hunts.finds import FunctionFind
from visualizer.hunts.game.finds import GameFind
from visualizer.hunts.game.report import GameHunt
from visualizer.hunts.hunting import Hunt

AnyHunt = TypeVar("AnyHunt", Hunt, GameHunt)


class SavedFind(Protocol):
    @property
    def find(self) -> FunctionFind | GameFind: ...

    def to_dict(self) -> dict[str, Any]: ...


class Report(NamedTuple):
    lines: Sequence[SavedFind]
    summary: str
    is_interrupted: bool
    is_void: bool
    """Whether a pass would mean nothing."""
    opening: Sequence[str] = ()
    unsaved: InputError | None = None
    """Why a file could not be written."""


def without_accepted(result: AnyHunt, acceptance: Acceptance) -> AnyHunt:
    new = acceptance.new_among(
        result.finds, lambda f: Known(f.origin, f.fault.is_serious, f.fault.explanation)
    )
    return replace(result, finds=new, accepted=len(result.finds) - len(new))
