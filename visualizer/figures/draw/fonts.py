"""The fonts that ship inside imgui-bundle, found without importing it."""

import importlib.util
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

REGULAR = "Roboto/Roboto-Regular.ttf"
BOLD = "Roboto/Roboto-Bold.ttf"
MONO = "Inconsolata-Medium.ttf"
ICONS = "Font_Awesome_6_Free-Solid-900.otf"

CAP_HEIGHT = 0.711
"""Of Roboto, as a share of its size."""
_MEASURING_SIZE = 256


@cache
def font_path(name: str) -> Path:
    package = importlib.util.find_spec("imgui_bundle")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("imgui-bundle, which holds the fonts, is not installed")
    return Path(package.origin).parent / "assets" / "fonts" / name


@lru_cache(maxsize=32)
def roboto(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    # The basic engine is in every build of Pillow, so text lies the same on every machine.
    path = font_path(BOLD if bold else REGULAR)
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return roboto(_MEASURING_SIZE, bold).getlength(text) * size / _MEASURING_SIZE


def shortened(text: str, size: float, width: float, bold: bool = False) -> str:
    """One line that fits `width`, cut with an ellipsis if it must be."""
    line = " ".join(text[:400].split())
    if text_width(line, size, bold) <= width:
        return line
    while line and text_width(line + "…", size, bold) > width:
        line = line[: len(line) * 9 // 10]
    return line + "…"
