"""A figure ready to be recorded: its shots side by side, their captions, and its frames."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.figures.draw.captions import caption_height, caption_pane, wrapped
from visualizer.figures.draw.drawing import Drawing, Pane
from visualizer.tutorials.shot import Shot
from visualizer.tutorials.staging import Library
from visualizer.tutorials.vary import combinations, described, spoken
from visualizer.workspace.view import Figure, Presentation, View

_ALONE = Vec(640, 440)
_IN_A_STRIP = Vec(340, 340)
_ON_A_PAGE = Vec(460, 380)
"""Narrow, so that its words can still be read when a phone shrinks it."""
_GAP = 6
_SWEEP_MS = 4500


class Film:
    def __init__(
        self, figure: Figure, library: Library, is_animated: bool, is_web: bool = False
    ) -> None:
        if is_tiled := bool(figure.vary) and not is_animated:
            figure = _as_a_strip(figure)
        views, strip, vary, variants = figure
        whole = strip or views[0].presentation
        self.scale, self.vary = whole.scale, vary
        # An animation of variants shows each one at rest. A web page can play each one.
        plays_steps = is_web or (is_animated and not vary)
        self.takes = [
            _shots(each, library, plays_steps, is_web, bool(strip)) for each in variants or [views]
        ]
        self.opening_take = variants.index(views) if views in variants else 0
        for alike in self.takes if is_tiled else zip(*self.takes, strict=True):
            _frame_alike(alike)
        self.leads = [max(shots, key=lambda shot: len(shot.frames)) for shots in self.takes]
        self.frames = [
            (take, i) for take, lead in enumerate(self.leads) for i in range(len(lead.frames))
        ]
        lengths = [self.leads[take].frames[index].milliseconds for take, index in self.frames]
        if vary and not is_web:
            lengths = [clamp(_SWEEP_MS / len(lengths), 120, 1200) / whole.pace] * len(lengths)
        self.milliseconds: Sequence[int] = _whole_delays(lengths, whole.hold)
        is_story = (
            plays_steps
            and not strip
            and self.leads[0].playhead.has_phases
            and not views[0].moment.ticks
        )
        usual = "{sentence}" if is_story and not is_web else ""
        self._variants = combinations(vary)
        template = usual if whole.caption is None else whole.caption
        self.captions = [self._said(self.leads[take], template, take, i) for take, i in self.frames]
        if vary and not is_web and whole.caption is None:
            self.captions = [described(variant) for variant in self._variants]
        self._cell_captions = [
            [
                self._said(self.takes[t][cell], (strip and view.presentation.caption) or "", t, i)
                for t, i in self.frames
            ]
            for cell, view in enumerate(views)
        ]
        self.caption, last = self.captions[-1], self.frames[-1][1]
        alt, shots = (
            ("{sentence}", self.takes[-1]) if whole.alt is None else (whole.alt, self.leads[-1:])
        )
        self.alt = " ".join(shot.say("alt", alt, last) for shot in shots)
        self._arrange(whole, is_web)
        self._check_size(is_web)

    def _said(self, shot: Shot, template: str, take: int, frame: int) -> str:
        if "{" not in template and "}" not in template:
            return template
        varied = {name: spoken(value) for name, value in self._variants[take].items()}
        return shot.say("caption", template, frame, varied)

    def drawing(self, index: int) -> Drawing:
        (take, frame), whole = self.frames[index], Box(0, 0, *self.size)
        shots = self.takes[take]
        style = shots[0].style
        backing = None if style.transparent else style.theme.panel
        panes = [Pane(whole, backing, ())] if len(shots) > 1 else []
        for shot, box, captions in zip(shots, self._boxes, self._cell_captions, strict=True):
            panes += shot.drawing(frame, box).panes
            if self._cell_caption_height:
                below = Box(box.left, box.bottom, box.width, self._cell_caption_height)
                panes.append(caption_pane(captions[index], below, shot.style))
        if self._caption_height:
            below = Box(0, whole.bottom - self._caption_height, whole.width, self._caption_height)
            panes.append(caption_pane(self.captions[index], below, style))
        return Drawing(self.size, panes)

    def _arrange(self, whole: Presentation, is_web: bool) -> None:
        count, scale = len(self.takes[0]), self.takes[0][0].style.text_scale
        columns = min(
            count, whole.columns or (count if count <= 4 else math.ceil(math.sqrt(count)))
        )
        rows = math.ceil(count / columns)
        alone = _ON_A_PAGE if is_web else _ALONE
        room = alone if count == 1 else _IN_A_STRIP
        sizes = [shot.natural_size(room) for shots in self.takes for shot in shots]
        cell = Vec(max(size.x for size in sizes), max(size.y for size in sizes))
        width = whole.size.x // 1 if whole.size else columns * (cell.x + _GAP) - _GAP
        cell_width = (width + _GAP) // columns - _GAP

        # Every frame leaves room for the longest caption, so that the picture never jumps.
        self._caption_height = 0 if is_web else _height_for(self.captions, width, scale)
        self._cell_caption_height = _height_for(
            [c for own in self._cell_captions for c in own], cell_width, scale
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

    def _check_size(self, is_web: bool) -> None:
        width, height = (int(side * self.scale) for side in self.size)
        if max(width, height) > limits.FIGURE_SIDE.high:
            raise InputError(
                f"size, zoom and scale make {width:,}x{height:,} pixels; "
                f"the limit is {limits.FIGURE_SIDE.high:,} on a side"
            )
        if is_web and len(self.frames) > limits.WEB_FRAMES:
            raise InputError(
                f"{len(self.frames):,} frames in all are over a page's limit of "
                f"{limits.WEB_FRAMES:,}; use fewer variants or fewer ticks"
            )
        if not is_web and width * height * len(self.milliseconds) > limits.ANIMATION_PIXELS:
            raise InputError(
                f"size: {len(self.milliseconds):,} frames of {width}x{height} are over "
                f"the limit of {limits.ANIMATION_PIXELS:,} pixels in all"
            )


def _height_for(captions: list[str], width: float, scale: float) -> int:
    return caption_height(max(len(wrapped(c, width, scale)) for c in set(captions)), scale)


def _shots(
    views: Sequence[View], library: Library, is_animated: bool, is_web: bool, is_strip: bool
) -> list[Shot]:
    shots = []
    for serial, view in enumerate(views, 1):
        with blame(is_strip and f"strip cell {serial}"):
            shots.append(Shot(view, library, is_animated, is_web))
    return shots


def _as_a_strip(figure: Figure) -> Figure:
    """A still sets its variants side by side."""
    if figure.strip or len(figure.variants) > limits.STRIP_CELLS:
        raise InputError(f"vary: a still shows at most {limits.STRIP_CELLS} variants, and no strip")
    cells = [
        replace(view, presentation=replace(view.presentation, caption=_literal(described(variant))))
        for (view,), variant in zip(figure.variants, combinations(figure.vary), strict=True)
    ]
    return Figure(cells, figure.views[0].presentation)


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _frame_alike(shots: Sequence[Shot]) -> None:
    """Variants share one frame, so that the change shows, unless they are far apart."""
    shared = Box.covering(shot.subject for shot in shots)
    if len(shots) > 1 and max(shared.size) <= 2 * max(max(shot.subject.size) for shot in shots):
        for shot in shots:
            shot.subject = shared


def _whole_delays(lengths: Sequence[float], hold_seconds: float) -> list[int]:
    """Multiples of 10 ms, rounded so that the errors do not add up."""
    ends = [round(end / 10) * 10 for end in itertools.accumulate(lengths)]
    delays = [max(20, end - start) for start, end in itertools.pairwise([0, *ends])]
    return [*delays[:-1], max(delays[-1], round(hold_seconds * 100) * 10)]
