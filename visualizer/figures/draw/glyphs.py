"""Roboto's letters as outlines, and as a small web font, for machines that do not have it."""

import io
import threading
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from visualizer.core.text import number
from visualizer.figures.draw.fonts import BOLD, REGULAR, font_path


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
    return Glyph(f"roboto{'-bold' * bold}-{ord(character):x}", pen.getCommands())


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
