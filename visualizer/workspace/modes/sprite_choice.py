"""The settings that name a sprite, which the probe and the ball share."""

from dataclasses import dataclass
from pathlib import Path

from visualizer.core.errors import blame
from visualizer.core.geometry import Box
from visualizer.core.settings import a_box, a_text, setting
from visualizer.core.tables import Table
from visualizer.formats.sprite_files import read_sprite
from visualizer.masks.sprite import Sprite


def _a_file(table: Table, name: str) -> Path | str:
    given = table.raw(name)
    return given if isinstance(given, Path) else a_text(table, name)


@dataclass(frozen=True, kw_only=True)
class SpriteChoice:
    shape: Path | None = setting(None, _a_file)
    shape_crop: Box | None = setting(None, a_box)

    @property
    def sprite(self) -> Sprite | None:
        with blame("shape"):
            return read_sprite(self.shape, self.shape_crop) if self.shape else None
