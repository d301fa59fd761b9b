"""The art that a scene file or a trace names."""

from pathlib import Path

from visualizer.core.errors import InputError, blame, warning
from visualizer.core.samples import referred_to
from visualizer.formats.scene_formats import LDTK_LEVEL, LDTK_PROJECT, TILED, format_of
from visualizer.masks.decode import read_picture
from visualizer.scenes.model.level import Art, Stamp


def read_art(
    reference: str, folder: Path, level: str | None = None
) -> tuple[Art | None, tuple[str, ...]]:
    """An image or a level; and a warning in its place if it cannot be read."""
    try:
        path = referred_to(reference, folder).absolute()
        if (kind := format_of(path)) == TILED:
            from visualizer.formats.tiled.art import art_of
            from visualizer.formats.tiled.layers import TiledMap

            with blame(path):
                return art_of(TiledMap(path)), ()
        if kind in (LDTK_PROJECT, LDTK_LEVEL):
            from visualizer.formats.ldtk.level import read_level_file

            with blame(path):
                return read_level_file(path, level).art, ()
        picture = read_picture(path)
        return Art(path, (Stamp(picture.rgba_image(), picture.bounds),)), ()
    except InputError as error:
        return None, (warning(f"the art is not drawn. {error.brief}."),)
