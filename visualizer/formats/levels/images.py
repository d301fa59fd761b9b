"""The images that a level names."""

import re
from pathlib import Path

import numpy as np
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError, warning
from visualizer.core.files import find_file
from visualizer.formats.importing import Notes
from visualizer.masks.decode import read_picture

_MOST_WARNINGS = 3


class Images:
    """Each is read once. One that cannot be read is a warning."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._read: dict[tuple[Path, str, str], Image.Image | None] = {}
        self._pixels = self._failures = 0

    def get(self, folder: Path, reference: str, clear_colour: str) -> Image.Image | None:
        key = folder, reference, clear_colour
        if key not in self._read:
            self._read[key] = None
            try:
                self._read[key] = self._load(find_file(folder, reference), clear_colour)
            except InputError as error:
                if self._failures < _MOST_WARNINGS:
                    self._notes.say(warning(f"some art is not drawn. {error.brief}."))
                else:
                    self._notes.leave_out("further image that cannot be read")
                self._failures += 1
        return self._read[key]

    def _load(self, path: Path, clear_colour: str) -> Image.Image:
        picture = read_picture(path)
        self._pixels += picture.width * picture.height
        if self._pixels > limits.ART_PIXELS:
            raise InputError(f"{path}: the art is over the limit of {limits.ART_PIXELS:,} pixels")
        image = picture.rgba_image()
        if digits := re.fullmatch(r"#?(?:..)?([0-9a-fA-F]{6})", clear_colour):
            pixels = np.array(image)
            pixels[(pixels[..., :3] == list(bytes.fromhex(digits[1]))).all(axis=2)] = 0
            return Image.fromarray(pixels)
        return image
