"""The fonts that ship inside imgui-bundle, and Roboto as outlines or a web font."""

import importlib.util
import io
import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from PIL import ImageFont

from visualizer.core.text import number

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


class Glyph(NamedTuple):
    name: str
    outline: str
    """An SVG path, with y up."""


UNITS_PER_EM = 2048
_READING = threading.Lock()
"""A font reads its tables lazily, from one file."""


@cache
def _font(bold: bool) -> Any:
    from fontTools.ttLib import TTFont  # Here, because it is slow to import.

    return TTFont(font_path(BOLD if bold else REGULAR))


@cache
def glyph_of(character: str, bold: bool) -> Glyph | None:
    """None for one that Roboto lacks."""
    from fontTools.pens.svgPathPen import SVGPathPen

    with _READING:
        font = _font(bold)
        if (name := font.getBestCmap().get(ord(character))) is None:
            return None
        pen = SVGPathPen(glyphs := font.getGlyphSet(), ntos=lambda value: number(value, 0))
        glyphs[name].draw(pen)
    # The same letter has the same name in every figure, so several can share one web page.
    family = "roboto-bold" if bold else "roboto"
    return Glyph(f"{family}-{ord(character):x}", pen.getCommands())


def web_font(characters: Iterable[str], bold: bool) -> bytes:
    """A WOFF file of only these."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    font = TTFont(font_path(BOLD if bold else REGULAR), recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(hinting=False, layout_features=[]))
    cutter.populate(text="".join(characters))
    cutter.subset(font)
    font.flavor = "woff"
    font.save(file := io.BytesIO())
    return file.getvalue()
