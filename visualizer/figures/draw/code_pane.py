"""Pseudo-code beside a picture, with its current line lit."""

import math

from visualizer.core.geometry import Box, Vec
from visualizer.core.listing import Listing
from visualizer.figures.draw.drawing import Mark, Pane, Rects, Text
from visualizer.figures.draw.fonts import text_width
from visualizer.figures.draw.style import Style

_MARGIN = 12


def _indent(text: str, size: float) -> float:
    return (len(text) - len(text.lstrip())) * size / 2


def code_size(listing: Listing, size: float) -> Vec:
    """The room that it needs."""
    widths = (_indent(text, size) + text_width(text.strip(), size) for text, _ in listing.lines)
    inside = Vec(max(widths, default=0), len(listing.lines) * size * 1.6)
    return Vec(*(math.ceil(side + 2 * _MARGIN) for side in inside))


def code_pane(listing: Listing, current: str, box: Box, style: Style) -> Pane:
    needed, theme = code_size(listing, style.text_size), style.theme
    size = style.text_size * min(1, box.width / needed.x, box.height / needed.y)
    pitch, marks = size * 1.6, list[Mark]()
    top = box.centre.y - len(listing.lines) * pitch / 2
    for index, (text, name) in enumerate(listing.lines):
        row = Box(box.left + 5, top + index * pitch, box.width - 10, pitch)
        if name and name == current:
            marks.insert(0, Rects([row], theme.accent.faded(0.25), 3))
        left, words = box.left + _MARGIN + _indent(text, size), text.strip()
        marks.append(
            Text(Box(left, row.top, text_width(words, size), pitch), words, theme.text, size)
        )
    return Pane(box, None if style.transparent else theme.panel, marks)
