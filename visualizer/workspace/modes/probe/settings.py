"""The settings of probe mode."""

from dataclasses import dataclass
from typing import Literal

from visualizer.core import limits
from visualizer.core.geometry import Vec
from visualizer.core.settings import a_flag, a_vector, setting
from visualizer.core.tables import Table
from visualizer.workspace.modes.sprite_choice import SpriteChoice


def _a_previous(table: Table, name: str) -> float | str | None:
    if isinstance(table.raw(name), str):
        return table.word(name, None, ("tilted",))
    return table.number(name, None, limits.COORDINATE)


@dataclass(frozen=True)
class ProbeSettings(SpriteChoice):
    at: Vec | None = setting(None, a_vector())
    snap: bool = setting(False, a_flag)
    previous: float | Literal["tilted"] | None = setting(None, _a_previous)
    incoming: Vec | None = setting(None, a_vector())
    all_methods: bool = setting(False, a_flag)
