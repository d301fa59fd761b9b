"""The words beside a picture: a step's text, a caption with live values, and lit pseudo-code."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from visualizer.core.errors import InputError, suggest
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import Listing, number
from visualizer.figures.draw.drawing import Mark, Pane, Rects, Text
from visualizer.figures.draw.fonts import text_width
from visualizer.figures.draw.style import USUAL_TEXT_SIZE, Style

Values = Mapping[str, str | float | None]

_SIZE = 14.5
_LINE = 20
_MARGIN = 10
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([a-z_]+)(?::\.(\d)f)?\}")
_CODE_MARGIN = 12
PAIR_WORDS_PX, PAIR_GAP_PX = 104, 8


class StepText(NamedTuple):
    """One step in words."""

    line: str
    """The name of its line of pseudo-code."""
    brief: str
    """For a list of steps."""
    sentence: str


def fill_in(template: str, values: Values) -> str:
    """Replaces {name} and {name:.1f}. Doubled braces, and braces round anything else, are text."""

    def replace(found: re.Match[str]) -> str:
        name, decimals = found[1], found[2]
        if name is None:
            return found[0][0]
        if name not in values:
            raise InputError(
                f"there is no value {{{name}}}. {suggest(name, values)} For braces, write "
                f"{{{{{name}}}}}."
            )
        value = values[name]
        if isinstance(value, str) or value is None:
            return "none" if value is None else value
        return f"{value:z.{decimals}f}" if decimals else number(value)

    return _PLACEHOLDER.sub(replace, template)


def wrapped(words: str, width: float, scale: float = 1) -> list[str]:
    room = max((width - 2 * _MARGIN) / scale, _SIZE)
    lines: list[str] = []
    for paragraph in words.strip().splitlines():
        line = ""
        for word in paragraph.split():
            if line and text_width(f"{line} {word}", _SIZE) > room:
                lines.append(line)
                line = ""
            line = f"{line} {word}".lstrip()
            while len(line) > 1 and (excess := text_width(line, _SIZE) / room) > 1:
                fits = max(1, int(len(line) / excess * 0.9))
                lines.append(line[:fits])
                line = line[fits:]
        lines.append(line)
    return lines


def caption_height(lines: int, scale: float = 1) -> int:
    return round(lines * _LINE * scale) + 2 * _MARGIN if lines else 0


def caption_pane(words: str, box: Box, style: Style) -> Pane:
    scale = style.text_scale
    lines, size, pitch = wrapped(words, box.width, scale), _SIZE * scale, _LINE * scale
    top = box.centre.y - len(lines) * pitch / 2
    marks = []
    for index, line in enumerate(lines):
        width = text_width(line, size)
        place = Box(box.centre.x - width / 2, top + index * pitch, width, pitch)
        marks += [Text(place, line, style.theme.text, size)] if line else []
    return Pane(box, None if style.transparent else style.theme.panel, marks)


def titled_pane(title: str, words: str, box: Box, style: Style) -> Pane:
    """The words shrink to fit."""
    room, scales = box.grown(-_MARGIN), [1 - step / 20 for step in range(7)]
    heights = {scale: len(wrapped(words, room.width, scale)) * _LINE * scale for scale in scales}
    scale = next((each for each in scales if heights[each] <= room.height - _LINE), scales[-1])
    below = Box(room.left, room.top + _LINE, room.width, heights[scale])
    pane = caption_pane(words, below, replace(style, text_size=USUAL_TEXT_SIZE * scale))
    width = text_width(title, _SIZE, True)
    heading = Text(
        Box(box.centre.x - width / 2, room.top - 2, width, _LINE),
        title,
        style.theme.text,
        _SIZE,
        True,
    )
    return Pane(box, pane.background, [heading, *pane.marks])


def _indent(text: str, size: float) -> float:
    return (len(text) - len(text.lstrip())) * size / 2


def code_size(listing: Listing, size: float) -> Vec:
    """The room that it needs."""
    widths = (_indent(text, size) + text_width(text.strip(), size) for text, _ in listing.lines)
    inside = Vec(max(widths, default=0), len(listing.lines) * size * 1.6)
    return Vec(*(math.ceil(side + 2 * _CODE_MARGIN) for side in inside))


def code_pane(listing: Listing, current: str, box: Box, style: Style) -> Pane:
    needed, theme = code_size(listing, style.text_size), style.theme
    size = style.text_size * min(1, box.width / needed.x, box.height / needed.y)
    pitch, marks = size * 1.6, list[Mark]()
    top = box.centre.y - len(listing.lines) * pitch / 2
    for index, (text, name) in enumerate(listing.lines):
        row = Box(box.left + 5, top + index * pitch, box.width - 10, pitch)
        if name and name == current:
            marks.insert(0, Rects([row], theme.accent.faded(0.25), 3))
        left, words = box.left + _CODE_MARGIN + _indent(text, size), text.strip()
        place = Box(left, row.top, text_width(words, size), pitch)
        marks.append(Text(place, words, theme.text, size))
    return Pane(box, None if style.transparent else theme.panel, marks)
