"""The canvas without its window: a camera, a magnifier, and what presses and drags do."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import PAIR_GAP_PX, PAIR_WORDS_PX, code_pane, titled_pane
from visualizer.figures.draw.drawing import Drawing, Pane, Part, Path
from visualizer.figures.draw.labels import placed_in
from visualizer.figures.draw.layout import lay_out
from visualizer.figures.draw.shapes import AuthorMark, Shape, mark_shapes, outline
from visualizer.figures.draw.style import Style
from visualizer.figures.platformer.view import Pairing
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.mode import AnyMode, Pointer
from visualizer.workspace.view import Finish

_MARGIN = 12
_LENS_SHARE = 0.22
_LEGIBLE_PX = 170
"""A probe's focus needs this much of the screen to show its search."""
# A press that wanders less than this is a click.
_DRAG_FROM_PX = 4


class Canvas:
    """Positions here are screen pixels from the canvas's top left corner."""

    def __init__(self) -> None:
        self.box = Box(0, 0, 800, 600)
        self._chosen: Camera | None = None
        """None while the view follows the fit."""
        self._framed: Box | None = None
        """What the fit shows, if not everything."""
        self.tool = ""
        self.marks_by_tool = defaultdict[str, list[AuthorMark]](list)
        self.finish = Finish()
        self._pinned_lens: Box | None = None
        self.reframings = 0
        """How often the view was panned, zoomed or framed. Following does not count."""
        self._followed: Vec | None = None
        self._lens_corner = 0
        self._held_camera: Camera | None = None
        """While a drag lasts."""
        self._held_lens: Camera | None = None
        """While one that began in the lens lasts."""

    @property
    def marks(self) -> list[AuthorMark]:
        """Each tool has its own."""
        return self.marks_by_tool[self.tool]

    def forget_marks(self) -> None:
        self.marks_by_tool.clear()
        self.finish = Finish()

    def pin_lens(self, mode: AnyMode, is_pinned: bool) -> None:
        """While a slider is dragged, the lens neither moves nor closes."""
        lens = self.lens(mode) if is_pinned else None
        self._pinned_lens = lens.viewport if lens else None

    def chart_strip(self, mode: AnyMode) -> Box | None:
        box = self.box
        height = min(mode.chart_height, round(box.height * 0.45))
        return Box(box.left, box.bottom - height, box.width, height) if height else None

    def code_strip(self, mode: AnyMode) -> Box | None:
        box, charts = self.box, self.chart_strip(mode)
        width = min(mode.code_room.x, round(box.width * 0.5))
        height = box.height - (charts.height if charts else 0)
        return Box(box.right - width, box.top, width, height) if width else None

    def viewport(self, mode: AnyMode) -> Box:
        """The room, or the left one of the two pictures in it."""
        room = self._room(mode)
        if mode.pairing() is None:
            return room
        width, words = (room.width - PAIR_GAP_PX) // 2, min(PAIR_WORDS_PX, room.height // 2)
        return Box(room.left, room.top, width, room.height - words)

    def _room(self, mode: AnyMode) -> Box:
        """The canvas, less any charts and code."""
        charts, code = self.chart_strip(mode), self.code_strip(mode)
        size = self.box.size - Vec(code.width if code else 0, charts.height if charts else 0)
        return Box(*self.box.origin, *size)

    def camera(self, mode: AnyMode) -> Camera:
        if self._chosen is None:
            return self._held_camera or self._fitted(mode)
        if self._chosen.viewport != self.viewport(mode):
            self._chosen = replace(self._chosen, viewport=self.viewport(mode))
        return self._chosen

    def fit(self) -> None:
        self.frame(None)

    def frame(self, subject: Box | None) -> None:
        self._chosen, self._framed, self._followed = None, subject, None
        self.reframings += 1

    def look(self, camera: Camera) -> None:
        self._chosen = camera
        self.reframings += 1

    def follow(self, mode: AnyMode) -> None:
        """When the followed point moves, pan just enough to keep it off the edges."""
        before, self._followed = self._followed, mode.followed()
        is_fitted = self._chosen is None and self._framed is None
        if is_fitted or self._followed is None or before in (None, self._followed):
            return
        camera = self.camera(mode)
        view, bounds = camera.visible, mode.bounds()
        comfort = Box(*view.centre - view.size * 0.15, *view.size * 0.3)
        centre = camera.centre + self._followed - comfort.nearest(self._followed)
        # Never further out than it already is, so that a level's empty surroundings stay hidden.
        room = Vec(max(0, bounds.width - view.width), max(0, bounds.height - view.height))
        allowed = Box(*bounds.centre - room * 0.5, *room).union(Box(*camera.centre, 0, 0))
        self._chosen = replace(camera, centre=allowed.nearest(centre))

    def pan(self, mode: AnyMode, by: Vec) -> None:
        self.look(self.camera(mode).panned(by))

    def zoom(self, mode: AnyMode, factor: float, about: Vec | None = None) -> None:
        camera, lens = self.camera(mode), self.lens(mode)
        if about is not None and lens and lens.viewport.contains(about):
            about = camera.to_screen(lens.to_world(about))
        self.look(camera.zoomed(factor, about or self.viewport(mode).centre))

    def lens(self, mode: AnyMode) -> Camera | None:
        """The magnified view of the mode's focus, unless the main view is as good."""
        if self._held_lens:
            return self._held_lens
        focus, camera = mode.focus(), self.camera(mode)
        if focus is None or not mode.magnifies or mode.pairing():
            return None
        on_screen = camera.box_to_screen(focus)
        box = self._pinned_lens or self._lens_box(camera.viewport, on_screen, mode.lens_side)
        lens = Camera.fitting(box, focus)
        if lens.zoom >= 8:
            lens = replace(lens, zoom=round(lens.zoom))
        is_tiny = max(focus.size) * camera.zoom < _LEGIBLE_PX <= box.width
        is_better = (is_tiny or lens.zoom > camera.zoom * 1.6) and camera.zoom < mode.legible_zoom
        return lens if lens.viewport.width > 100 and (is_better or self._pinned_lens) else None

    def pointer(self, mode: AnyMode, at: Vec, shift: bool = False) -> Pointer:
        lens = self.lens(mode)
        in_lens = self._held_lens if self._held_camera else lens and lens.viewport.contains(at)
        camera = lens if lens and in_lens else self.camera(mode)
        return Pointer(camera.to_world(at), camera, shift)

    def hold(self, mode: AnyMode, at: Vec) -> None:
        """A drag stays in the view it began in. The lens holds still, or it would run away."""
        self.let_go()
        lens = self.lens(mode)
        self._held_lens = lens if lens and lens.viewport.contains(at) else None
        # An edit may change the bounds, and the view must not shift under the pointer.
        self._held_camera = self.camera(mode)

    def let_go(self) -> None:
        self._held_camera = self._held_lens = None

    def drawing(
        self, mode: AnyMode, style: Style, interactive: bool = True, over: Sequence[Shape] = ()
    ) -> Drawing:
        if interactive:
            style = replace(style, surround=style.theme.canvas)
        panes = self._pictures(mode, mode.inked(style), interactive, over)
        panes += mode.charts(strip, style) if (strip := self.chart_strip(mode)) else []
        if beside := self.code_strip(mode):
            line = mode.tell(mode.playhead.steps.index).line
            panes.append(code_pane(mode.listing(), line, beside, style))
        if pairing := mode.pairing():
            panes += self._beside(pairing, self.camera(mode), self._room(mode), style)
        return Drawing(self.box.size, panes)

    def _pictures(
        self, mode: AnyMode, style: Style, interactive: bool, over: Sequence[Shape]
    ) -> list[Pane]:
        """The main one, and the magnifier's if it is open."""
        camera, lens, theme = self.camera(mode), self.lens(mode), style.theme
        if lens and not interactive and (at := self.finish.magnifier_at):
            room = camera.viewport.grown(-_MARGIN)
            lens = replace(lens, viewport=placed_in(room, lens.viewport.size, at))
        close = [mark for mark in self.marks if lens and mark.is_within(lens.visible)]
        far = mark_shapes([mark for mark in self.marks if mark not in close], theme)
        shapes = [*mode.shapes(camera, style, interactive), *far, *over]
        if lens is None:
            return [lay_out(shapes, camera, style)]
        shapes.append(outline(lens.visible, theme.muted, 1))
        frame = lens.viewport.grown(1)
        # What the lens explains need not be said twice, and would not fit.
        quiet = style if mode.labels_beside_lens else style.without("labels", "legend")
        main = lay_out(shapes, camera, quiet, reserved=[frame])
        start = camera.box_to_screen(lens.visible).nearest(frame.centre)
        tether = Path((start, frame.nearest(start)), theme.muted.faded(0.8))
        border = Path(lens.viewport.grown(0.5).corners, theme.muted, closed=True)
        parts = [*main.parts, Part("magnifier", lens.viewport)]
        magnified = [*mode.shapes(lens, style, interactive), *mark_shapes(close, theme)]
        main = replace(main, marks=[*main.marks, tether, border], parts=parts)
        return [main, lay_out(magnified, lens, style)]

    def _beside(self, pairing: Pairing, camera: Camera, room: Box, style: Style) -> list[Pane]:
        left = camera.viewport
        right = left._replace(left=room.right - left.width)
        other = replace(camera, viewport=right)
        panes = [
            Pane(Box.between(left.right, room.top, right.left, room.bottom), style.theme.panel, ())
        ]
        panes.append(lay_out(pairing.other.shapes(other, style, None, False), other, style))
        for box, title, words in zip((left, right), pairing.titles, pairing.sentences, strict=True):
            below = Box.between(box.left, box.bottom, box.right, room.bottom)
            panes.append(titled_pane(title, words, below, style))
        return panes

    def _fitted(self, mode: AnyMode) -> Camera:
        is_image = isinstance(mode, ImageMode)
        subject, more = self._framed or mode.bounds(), mode.must_show()
        if more and more.touches(subject.grown(max(subject.size))):
            subject = subject.union(more)
        if self._framed:
            return Camera.fitting(self.viewport(mode), subject)
        camera = Camera.fitting(self.viewport(mode), subject, _MARGIN, whole=is_image)
        if not is_image or not mode.session.preferences.magnifier:
            return camera
        # Spare room goes to the top right, where the lens opens.
        spare = self.viewport(mode).grown(-_MARGIN).size - mode.bounds().size * camera.zoom
        return camera.panned(Vec(-spare.x / 2, 0) if spare.x > spare.y else Vec(0, spare.y / 2))

    def _lens_box(self, viewport: Box, focus: Box, largest: int) -> Box:
        """A corner of the canvas. The lens moves, or else shrinks, only to keep off its subject."""
        room = viewport.grown(-_MARGIN)
        usual = min(math.sqrt(_LENS_SHARE * viewport.width * viewport.height), *room.size, largest)
        for side in (round(usual * share) for share in (1, 0.85, 0.7, 0.55)):
            corners = [
                Box(left, top, side, side)
                for top in (room.top, room.bottom - side)
                for left in (room.right - side, room.left)
            ]
            for index in (self._lens_corner, *range(4)):
                if side > 0 and not corners[index].touches(focus.grown(6)):
                    self._lens_corner = index
                    return corners[index]
        return Box(*room.origin, 1, 1)


class Tool(Protocol):
    """Takes the pointer in the mode's place."""

    def press(self, pointer: Pointer) -> None: ...
    def drag(self, pointer: Pointer) -> None: ...
    def release(self) -> None: ...


class Gesture:
    """From a press to its release."""

    def __init__(self, mode: AnyMode, canvas: Canvas, at: Vec, tool: Tool | None) -> None:
        self._tool = tool or mode
        self._mode, self._canvas, self._start = mode, canvas, at
        self._is_dragging = False
        strip = canvas.chart_strip(mode)
        self._charts: Box | None = strip if strip and strip.contains(at) else None

    def press(self, shift: bool) -> None:
        if self._charts:
            self._mode.press_chart(self._charts, self._start)
        else:
            self._canvas.hold(self._mode, self._start)
            self._tool.press(self._canvas.pointer(self._mode, self._start, shift))

    def drag(self, at: Vec, shift: bool) -> None:
        self._is_dragging |= (at - self._start).length >= _DRAG_FROM_PX
        if self._charts:
            self._mode.press_chart(self._charts, at)
        elif self._is_dragging:
            self._tool.drag(self._canvas.pointer(self._mode, at, shift))

    def release(self) -> None:
        self._canvas.let_go()
        self._tool.release()
