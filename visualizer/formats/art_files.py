"""The art that a scene file or a trace names."""

from pathlib import Path

from visualizer.core.errors import InputError, blame
from visualizer.core.samples import referred_to
from visualizer.formats.scene_files import is_scene_file
from visualizer.masks.decode import read_picture
from visualizer.scenes.level import Art, Stamp


def read_art(reference: str, folder: Path) -> tuple[Art | None, tuple[str, ...]]:
    """An image or a Tiled map; and a warning in its place if it cannot be read."""
    try:
        path = referred_to(reference, folder).absolute()
        if is_scene_file(path):
            from visualizer.formats.tiled.art import art_of
            from visualizer.formats.tiled.layers import TiledMap

            with blame(path):
                return art_of(TiledMap(path)), ()
        picture = read_picture(path)
        return Art(path, (Stamp(picture.rgba_image(), picture.bounds),)), ()
    except InputError as error:
        return None, (f"Warning: the art is not drawn. {error}.",)
