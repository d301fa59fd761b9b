"""A figure ready to be recorded: its shots side by side, their captions, and its frames."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.figures.draw.captions import caption_height, caption_pane, wrapped
from visualizer.figures.draw.drawing import Drawing, Pane, Part
from visualizer.figures.draw.style import Style
from visualizer.tutorials.fields import combinations, described, spoken
from visualizer.tutorials.shot import Shot, WebShare
from visualizer.tutorials.staging import Library
from visualizer.workspace.view import Figure, View

_ALONE = Vec(640, 440)
IN_A_STRIP = Vec(340, 340)
PHONE = Vec(340, 300)
"""A page's picture is drawn once more for a phone, so that its words can be read on both."""
ON_A_PAGE = Vec(640, 400)
_GAP = 6
_SWEEP_MS = 4500
_SAME_LEGEND = {"radius", "step", "tolerance"}
_DRAGGED_FAR = {"at", "from", "velocity", "start_at"}
_MOST_GROWTH_DRAGGED = 6


class Layout(NamedTuple):
    size: Vec
    boxes: Sequence[Box]
    """Of the cells."""
    caption_height: int
    cell_caption_height: int
    is_narrow: bool = False


class Film:
    def __init__(
        self, figure: Figure, library: Library, is_animated: bool, is_web: bool = False
    ) -> None:
        if is_tiled := bool(figure.vary) and not is_animated:
            figure = _as_a_strip(figure)
        self._figure, self._whole = figure, figure.strip or figure.views[0].presentation
        self.scale, self.vary = self._whole.scale, figure.vary
        self.is_sized = bool(self._whole.size or self._whole.zoom)
        """Whether its author has said how large it is."""
        self.variants = combinations(figure.vary)
        self._is_web = is_web
        # An animation of variants shows each one at rest. A web page can play each one.
        self._is_a_sweep = bool(figure.vary) and not is_web
        self._plays_steps = is_web or (is_animated and not figure.vary)
        self._shoot(library, is_tiled)
        self._check_length()
        self.milliseconds: Sequence[int] = self._timed()
        self._write_words()
        self.layouts = [self._arranged()]
        """On a web page, one that is too wide for a phone is followed by one that is not."""
        self.size = self.layouts[0].size
        if is_web and self.size.x > PHONE.x:
            self.layouts.append(self._narrowed())
        self._check_size()

    def _shoot(self, library: Library, is_tiled: bool) -> None:
        """A take is the shots of one variant, and its lead is the longest of them."""
        views, strip, vary, variants = self._figure
        self.opening_take = variants.index(views) if views in variants else 0
        self.takes, most = list[list[Shot]](), limits.WEB_FRAMES // (len(variants) or 1)
        for take, each in enumerate(variants or [views]):
            web = WebShare(most, take == self.opening_take) if self._is_web else None
            self.takes.append(_shots(each, library, self._plays_steps, web, bool(strip)))
        dragged = vary.keys() & _DRAGGED_FAR if self._is_web else set()
        for alike in self.takes if is_tiled else zip(*self.takes, strict=True):
            if not _frame_alike(alike, _MOST_GROWTH_DRAGGED if dragged else 2) and dragged:
                # At least the picture holds still while a handle is dragged.
                for others in combinations({n: own for n, own in vary.items() if n not in dragged}):
                    pairs = zip(alike, self.variants, strict=True)
                    group = [shot for shot, own in pairs if others.items() <= own.items()]
                    _frame_alike(group, _MOST_GROWTH_DRAGGED)
        self.leads = [max(shots, key=lambda shot: len(shot.frames)) for shots in self.takes]
        leads = enumerate(self.leads)
        self.frames = [(take, index) for take, lead in leads for index in range(len(lead.frames))]

    def _timed(self) -> list[int]:
        lengths = [self.leads[take].frames[index].milliseconds for take, index in self.frames]
        if self._is_a_sweep:
            lengths = [clamp(_SWEEP_MS / len(lengths), 120, 1200) / self._whole.pace] * len(lengths)
        hold = self._whole.hold
        if (seconds := self._whole.seconds) and (moving := sum(lengths[:-1])):
            hold = min(hold, seconds / 4)
            lengths = [each * (seconds - hold) * 1000 / moving for each in lengths[:-1]] + [0]
        return _whole_delays(lengths, hold)

    def _write_words(self) -> None:
        (views, strip, *_), whole = self._figure, self._whole
        is_one_tick = self.leads[0].playhead.has_phases and not views[0].moment.ticks
        is_a_story = is_one_tick and self._plays_steps and not (strip or self._is_web)
        usual = "{sentence}" if is_a_story else ""
        self._ours = self._said(self.leads, usual if whole.caption is None else whole.caption)
        if self._is_a_sweep and whole.caption is None:
            self._ours = [described(variant) for variant in self.variants]
        self.captions = list(map(self.leads[0].style.worded, self._ours))
        templates = [(view.presentation.caption or "") if strip else "" for view in views]
        self._cell_captions = list(map(self._said, zip(*self.takes, strict=True), templates))
        take = self.opening_take if self._is_web else len(self.takes) - 1
        at = self.leads[take].opening_frame if self._is_web else self.frames[-1][1]
        self.caption = self.captions[self.frames.index((take, at))]
        self.alt = self.own_alt(take) or ""
        if whole.alt is None:
            self.alt = " ".join(shot.say("alt", "{sentence}", at) for shot in self.takes[take])

    def _said(self, shots: Sequence[Shot], template: str) -> list[str]:
        """For each frame. There is a shot for each take."""
        if "{" not in template and "}" not in template:
            return [template] * len(self.frames)
        return [shots[t].say("caption", template, at, self._varied(t)) for t, at in self.frames]

    def _varied(self, take: int) -> dict[str, str]:
        return {name: spoken(value) for name, value in self.variants[take].items()}

    def own_alt(self, take: int) -> str | None:
        """The author's alt text, for one variant."""
        lead, alt = self.leads[take], self._whole.alt
        return alt and lead.say("alt", alt, len(lead.frames) - 1, self._varied(take))

    def drawing(self, index: int, layout: Layout | None = None) -> Drawing:
        size, boxes, under_all, under_each, is_narrow = layout or self.layouts[0]
        (take, frame), whole = self.frames[index], Box(0, 0, *size)
        shots = self.takes[take]
        style = shots[0].style
        backing = None if style.transparent else style.theme.panel
        panes = [Pane(whole, backing, ())] if len(shots) > 1 else []
        for shot, box, captions in zip(shots, boxes, self._cell_captions, strict=True):
            panes += shot.drawing(frame, box, is_narrow).panes
            if under_each:
                below = Box(box.left, box.bottom, box.width, under_each)
                panes.append(_caption_pane(captions[index], below, shot.style))
        if under_all:
            below = Box(0, whole.bottom - under_all, whole.width, under_all)
            panes.append(_caption_pane(self._ours[index], below, style))
        return Drawing(size, panes)

    def _narrowed(self) -> Layout:
        """The cells go one under another."""
        height = max(shot.size_on_a_page(PHONE).y for shots in self.takes for shot in shots)
        under = self._height_under_cells(PHONE.x)
        pitch, count = height + under + _GAP, len(self.takes[0])
        boxes = [Box(0, row * pitch, PHONE.x, height) for row in range(count)]
        return Layout(Vec(PHONE.x, count * pitch - _GAP), boxes, 0, under, is_narrow=True)

    def _height_under_cells(self, width: float) -> int:
        style = self.takes[0][0].style
        captions = [style.worded(caption) for own in self._cell_captions for caption in own]
        return _height_for(captions, width, style.text_scale)

    def _arranged(self) -> Layout:
        whole, is_web = self._whole, self._is_web
        count, scale = len(self.takes[0]), self.takes[0][0].style.text_scale
        usual_columns = count if count <= 4 else math.ceil(math.sqrt(count))
        columns = min(count, whole.columns or usual_columns)
        rows = math.ceil(count / columns)
        room = (ON_A_PAGE if is_web else _ALONE) if count == 1 else IN_A_STRIP
        sizes = [shot.natural_size(room) for shots in self.takes for shot in shots]
        cell = Vec(max(size.x for size in sizes), max(size.y for size in sizes))
        width = whole.size.x // 1 if whole.size else columns * (cell.x + _GAP) - _GAP
        cell_width = (width + _GAP) // columns - _GAP

        # Every frame leaves room for the longest caption, so that the picture never jumps.
        under_all = 0 if is_web else _height_for(self.captions, width, scale)
        under_each = self._height_under_cells(cell_width)
        below = under_each + _GAP
        natural_height = rows * (cell.y + below) - _GAP + under_all
        height = whole.size.y // 1 if whole.size else natural_height
        cell_height = (height - under_all + _GAP) // rows - below
        if min(cell_width, cell_height) < limits.FIGURE_SIDE.low / 2:
            raise InputError("size: there is no room for the picture beside its captions and cells")
        boxes = [
            Box(column * (cell_width + _GAP), row * (cell_height + below), cell_width, cell_height)
            for row, column in itertools.product(range(rows), range(columns))
        ]
        return Layout(Vec(width, height), boxes[:count], under_all, under_each)

    def _check_length(self) -> None:
        if len(self.frames) > (most := limits.WEB_FRAMES if self._is_web else limits.FRAMES):
            raise InputError(
                f"{len(self.frames):,} frames in all are over the limit of {most:,}; "
                "use fewer variants or fewer ticks"
            )

    def _check_size(self) -> None:
        width, height = (int(side * self.scale) for side in self.size)
        if max(width, height) > limits.FIGURE_SIDE.high:
            raise InputError(
                f"size, zoom and scale make {width:,}x{height:,} pixels; "
                f"the limit is {limits.FIGURE_SIDE.high:,} on a side"
            )
        if not self._is_web and width * height * len(self.frames) > limits.ANIMATION_PIXELS:
            raise InputError(
                f"size: {len(self.milliseconds):,} frames of {width}x{height} are over "
                f"the limit of {limits.ANIMATION_PIXELS:,} pixels in all"
            )


def _caption_pane(ours: str, box: Box, style: Style) -> Pane:
    return replace(caption_pane(style.worded(ours), box, style), parts=[Part("words", box, ours)])


def _height_for(captions: list[str], width: float, scale: float) -> int:
    return caption_height(max(len(wrapped(c, width, scale)) for c in set(captions)), scale)


def _shots(
    views: Sequence[View], library: Library, is_animated: bool, web: WebShare | None, is_strip: bool
) -> list[Shot]:
    shots = []
    for serial, view in enumerate(views, 1):
        with blame(is_strip and f"strip cell {serial}"):
            shots.append(Shot(view, library, is_animated, web))
    return shots


def _as_a_strip(figure: Figure) -> Figure:
    """A still sets its variants side by side."""
    if figure.strip or len(figure.variants) > limits.STRIP_CELLS:
        raise InputError(f"vary: a still shows at most {limits.STRIP_CELLS} variants, and no strip")
    whole, cells = figure.views[0].presentation, []
    # A caption that quotes what varies is true of one cell only.
    is_of_each = any(f"{{{name}}}" in (whole.caption or "") for name in figure.vary)
    for (view,), variant in zip(figure.variants, combinations(figure.vary), strict=True):
        caption = (whole.caption or "") if is_of_each else _literal(described(variant))
        for name, value in variant.items() if is_of_each else ():
            caption = caption.replace(f"{{{name}}}", _literal(spoken(value)))
        cells.append(replace(view, presentation=replace(view.presentation, caption=caption)))
    if figure.vary.keys() <= _SAME_LEGEND:  # What is said in the first holds for all.
        look = cells[0].appearance
        bare = replace(look, hide=(*look.hide, "legend"), marks=())
        cells[1:] = (replace(cell, appearance=bare) for cell in cells[1:])
    return Figure(cells, replace(whole, caption=None) if is_of_each else whole)


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _frame_alike(shots: Sequence[Shot], most_growth: float) -> bool:
    """Variants share one frame, so that the change shows, unless they are far apart."""
    shared = Box.covering(shot.subject for shot in shots)
    largest = max(max(shot.subject.size) for shot in shots)
    if is_near := max(shared.size) <= most_growth * largest:
        for shot in shots if len(shots) > 1 else ():
            shot.subject = shared
    return is_near


def _whole_delays(lengths: Sequence[float], hold_seconds: float) -> list[int]:
    """Multiples of 10 ms, rounded so that the errors do not add up."""
    ends = [round(end / 10) * 10 for end in itertools.accumulate(lengths)]
    delays = [max(20, end - start) for start, end in itertools.pairwise([0, *ends])]
    return [*delays[:-1], max(delays[-1], round(hold_seconds * 100) * 10)]
