"""A figure ready to be recorded: its shots side by side, their captions, and its frames."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.geometry import Box, Vec
from visualizer.core.progress import Progress, part_of, unwatched
from visualizer.figures.draw.captions import caption_height, caption_pane, wrapped
from visualizer.figures.draw.drawing import Drawing, Pane
from visualizer.figures.draw.encoders import FORMATS
from visualizer.tutorials.fields import View, merged
from visualizer.tutorials.shot import Shot
from visualizer.tutorials.views import Library

_ALONE = Vec(640, 440)
_IN_A_STRIP = Vec(340, 340)
_GAP = 6
_HOLD_SECONDS = 2.5
_NUMBERING = re.compile(r"(#{2,})")


class Film:
    """Making one checks everything, so that recording it cannot fail on bad input."""

    def __init__(self, view: View, out: Path, library: Library | None = None) -> None:
        if out.suffix.lower() not in FORMATS:
            raise InputError(f"'{out.name}' must end in one of {', '.join(FORMATS)}")
        self.out, self._format = out, FORMATS[out.suffix.lower()]
        self._is_numbered = not self._format.is_animated and bool(_NUMBERING.search(out.name))
        is_animated = self._format.is_animated or self._is_numbered
        self.scale: int = view.get("scale", 1)

        library = library or Library()
        self._shots: list[Shot] = []
        cells = [merged({**view, "caption": None}, cell) for cell in view.get("strip", [{}])]
        for serial, cell in enumerate(cells, 1):
            with blame(f"strip cell {serial}" if "strip" in view else None):
                self._shots.append(Shot(cell, library, is_animated))
        lead = max(self._shots, key=lambda shot: len(shot.moments))
        self.milliseconds: Sequence[int] = _whole_delays(lead, view.get("hold", _HOLD_SECONDS))

        frames = range(len(self.milliseconds))
        is_explained = (
            is_animated and "ticks" not in view and "strip" not in view and "image" not in view
        )
        template = view.get("caption", "{sentence}" if is_explained else "")
        self._captions = _said(lead, template, frames)
        self._cell_captions = [
            _said(s, c.get("caption", ""), frames) for s, c in zip(self._shots, cells, strict=True)
        ]
        self.caption = self._captions[-1]
        described = [lead] if "alt" in view else self._shots
        self.alt = " ".join(
            shot.say("alt", view.get("alt", "{sentence}"), frames[-1]) for shot in described
        )
        self._arrange(view)
        self._check_size()

    @property
    def paths(self) -> list[Path]:
        if not self._is_numbered:
            return [self.out]
        before, digits, after = _NUMBERING.split(self.out.name, maxsplit=1)
        serials = range(1, len(self.milliseconds) + 1)
        return [self.out.with_name(f"{before}{serial:0{len(digits)}}{after}") for serial in serials]

    def files(self, progress: Progress = unwatched) -> Iterator[tuple[Path, bytes]]:
        paths = self.paths
        for index, path in enumerate(paths):
            progress(index / len(paths))
            yield path, self._format.encode(self, index, part_of(progress, index, len(paths)))

    def drawing(self, index: int) -> Drawing:
        style = self._shots[0].style
        whole = Box(0, 0, *self.size)
        backing = None if style.transparent else style.theme.panel
        panes = [Pane(whole, backing, ())] if len(self._shots) > 1 else []
        for shot, box, captions in zip(self._shots, self._boxes, self._cell_captions, strict=True):
            panes += shot.drawing(index, box).panes
            if self._cell_caption_height:
                below = Box(box.left, box.bottom, box.width, self._cell_caption_height)
                panes.append(caption_pane(captions[index], below, shot.style))
        if self._caption_height:
            below = Box(0, whole.bottom - self._caption_height, whole.width, self._caption_height)
            panes.append(caption_pane(self._captions[index], below, style))
        return Drawing(self.size, panes)

    def _arrange(self, view: View) -> None:
        count = len(self._shots)
        columns = min(
            count, view.get("columns", count if count <= 4 else math.ceil(math.sqrt(count)))
        )
        rows = math.ceil(count / columns)
        sizes = [shot.natural_size(_ALONE if count == 1 else _IN_A_STRIP) for shot in self._shots]
        cell = Vec(max(size.x for size in sizes), max(size.y for size in sizes))
        width = view["size"].x // 1 if "size" in view else columns * (cell.x + _GAP) - _GAP
        cell_width = (width + _GAP) // columns - _GAP

        # Every frame leaves room for the longest caption, so that the picture never jumps.
        self._caption_height = _height_for(self._captions, width)
        self._cell_caption_height = _height_for(
            [c for own in self._cell_captions for c in own], cell_width
        )
        below = self._cell_caption_height + _GAP
        height = (
            view["size"].y // 1
            if "size" in view
            else rows * (cell.y + below) - _GAP + self._caption_height
        )
        cell_height = (height - self._caption_height + _GAP) // rows - below
        if min(cell_width, cell_height) < limits.FIGURE_SIDE.low / 2:
            raise InputError("size: there is no room for the picture beside its captions and cells")
        self.size = Vec(width, height)
        self._boxes = [
            Box(column * (cell_width + _GAP), row * (cell_height + below), cell_width, cell_height)
            for row, column in itertools.product(range(rows), range(columns))
        ][:count]

    def _check_size(self) -> None:
        width, height = (int(side * self.scale) for side in self.size)
        if max(width, height) > limits.FIGURE_SIDE.high:
            raise InputError(
                f"size, zoom and scale make {width:,}x{height:,} pixels; "
                f"the limit is {limits.FIGURE_SIDE.high:,} on a side"
            )
        if width * height * len(self.milliseconds) > limits.ANIMATION_PIXELS:
            raise InputError(
                f"size: {len(self.milliseconds):,} frames of {width}x{height} are over "
                f"the limit of {limits.ANIMATION_PIXELS:,} pixels in all"
            )


def _said(shot: Shot, template: str, frames: range) -> list[str]:
    if "{" not in template and "}" not in template:
        return [template] * len(frames)
    return [shot.say("caption", template, frame) for frame in frames]


def _height_for(captions: list[str], width: float) -> int:
    return caption_height(max(len(wrapped(caption, width)) for caption in set(captions)))


def _whole_delays(shot: Shot, hold_seconds: float) -> list[int]:
    """Multiples of 10 ms, rounded so that the errors do not add up."""
    ends = [
        round(end / 10) * 10 for end in itertools.accumulate(m.milliseconds for m in shot.moments)
    ]
    delays = [max(20, end - start) for start, end in itertools.pairwise([0, *ends])]
    return [*delays[:-1], max(delays[-1], round(hold_seconds * 100) * 10)]
