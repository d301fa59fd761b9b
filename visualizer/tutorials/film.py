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
from visualizer.tutorials.shot import Shot
from visualizer.tutorials.staging import Library
from visualizer.workspace.view import Figure, Presentation

_ALONE = Vec(640, 440)
_IN_A_STRIP = Vec(340, 340)
_GAP = 6

_NUMBERING = re.compile(r"(#{2,})")


def is_animated(name: str) -> bool:
    """Numbered stills are an animation too."""
    known = FORMATS.get(Path(name).suffix.lower())
    return bool(known and known.is_animated) or bool(_NUMBERING.search(Path(name).name))


class Film:
    """Making one checks everything, so that recording it cannot fail on bad input."""

    def __init__(self, figure: Figure, out: Path, library: Library | None = None) -> None:
        if out.suffix.lower() not in FORMATS:
            raise InputError(f"'{out.name}' must end in one of {', '.join(FORMATS)}")
        self.out, self._format = out, FORMATS[out.suffix.lower()]
        (views, strip), moves = figure, is_animated(out.name)
        whole, library = strip or views[0].presentation, library or Library()
        self._is_numbered, self.scale = moves and not self._format.is_animated, whole.scale
        self._shots: list[Shot] = []
        for serial, view in enumerate(views, 1):
            with blame(strip and f"strip cell {serial}"):
                self._shots.append(Shot(view, library, moves))
        lead = max(self._shots, key=lambda shot: len(shot.frames))
        self.milliseconds: Sequence[int] = _whole_delays(lead, whole.hold)
        frames = range(len(self.milliseconds))
        is_story = moves and not strip and lead.playhead.has_phases and not views[0].moment.ticks
        usual = "{sentence}" if is_story else ""
        self._captions = _said(lead, usual if whole.caption is None else whole.caption, frames)
        self._cell_captions = [
            _said(shot, (strip and view.presentation.caption) or "", frames)
            for shot, view in zip(self._shots, views, strict=True)
        ]
        self.caption = self._captions[-1]
        alt, described = ("{sentence}", self._shots) if whole.alt is None else (whole.alt, [lead])
        self.alt = " ".join(shot.say("alt", alt, frames[-1]) for shot in described)
        self._arrange(whole)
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

    def _arrange(self, whole: Presentation) -> None:
        count = len(self._shots)
        columns = min(
            count, whole.columns or (count if count <= 4 else math.ceil(math.sqrt(count)))
        )
        rows = math.ceil(count / columns)
        sizes = [shot.natural_size(_ALONE if count == 1 else _IN_A_STRIP) for shot in self._shots]
        cell = Vec(max(size.x for size in sizes), max(size.y for size in sizes))
        width = whole.size.x // 1 if whole.size else columns * (cell.x + _GAP) - _GAP
        cell_width = (width + _GAP) // columns - _GAP

        # Every frame leaves room for the longest caption, so that the picture never jumps.
        self._caption_height = _height_for(self._captions, width)
        self._cell_caption_height = _height_for(
            [c for own in self._cell_captions for c in own], cell_width
        )
        below = self._cell_caption_height + _GAP
        natural_height = rows * (cell.y + below) - _GAP + self._caption_height
        height = whole.size.y // 1 if whole.size else natural_height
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
        round(end / 10) * 10 for end in itertools.accumulate(f.milliseconds for f in shot.frames)
    ]
    delays = [max(20, end - start) for start, end in itertools.pairwise([0, *ends])]
    return [*delays[:-1], max(delays[-1], round(hold_seconds * 100) * 10)]
