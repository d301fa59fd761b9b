"""The choices of a level from another program, and what was left out of it."""

from collections.abc import Sequence
from functools import partial

from visualizer.core.errors import is_warning
from visualizer.window import widgets
from visualizer.window.ui import Ui


def level_choices(ui: Ui) -> None:
    workspace = ui.workspace
    level = workspace.scene.run.history.scene.level
    if (path := workspace.scene.document.path) is None or path.suffix.lower() == ".toml":
        return
    if len(level.sectors) > 1:
        tip = "A SuperTux level's rooms"
        go, current = workspace.reread_level, level.sector
        widgets.picker(ui, "Sector", current, level.sectors, lambda name: go(sector=name), tip)

    def set_solid(name: str, on: bool) -> None:
        workspace.reread_level(
            layers=tuple(n for n in level.layers if (on if n == name else n in level.solid_layers))
        )

    if level.layers and widgets.fold(ui, "Solid layers", opened=len(level.layers) <= 6):
        for name in level.layers:
            face = f"{widgets.literal(name)}##layer"
            widgets.switch(ui, face, name in level.solid_layers, partial(set_solid, name), name)


def file_notes(ui: Ui, notes: Sequence[str]) -> None:
    if notes and widgets.fold(ui, "Notes on this file"):
        for note in notes:
            widgets.note(ui, note, ui.theme.warning if is_warning(note) else None)
