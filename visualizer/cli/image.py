"""What the commands that probe one image share."""

from pathlib import Path
from typing import TypeVar

from visualizer.cli import figure, options, probe_options
from visualizer.core.settings import Fields
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.workspace.view import View

S = TypeVar("S")

image_options = options.together(
    probe_options.method, options.mask_options, figure.option, options.json_option
)


def open_and_draw(image: str, kind: type[S], flags: Fields) -> tuple[Mask, S, SearchSettings]:
    """The mask, the settings of a mode and the search. Any figure of them is saved first."""
    reading, search = options.reading(flags), probe_options.search(flags)
    mask, settings = options.read_mask(image, reading), options.given(kind, flags)
    figure.save(flags["figure_file"], View(Path(image), settings, reading, search))
    return mask, settings, search
