"""What the pointer does to a figure in its preview. Positions are in the figure's own pixels."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.figures.draw.camera import ZOOM, Camera
from visualizer.figures.draw.drawing import Drawing, Pane, Part
from visualizer.tutorials.draft import OUR_CAPTION, OWN_CAPTION, Crop, FigureDraft
from visualizer.workspace.mark_tool import Typing
from visualizer.workspace.modes.mode import Pointer

TOOLS = {
    "move": "Drag the picture, the key, the magnifier or your label. Click words to retype them.",
    "crop": "Drag round the part to keep. The wheel zooms in and out.",
    "label": "Click to add a label, and type. Drag from its place to what it points at.",
}
_DRAG_FROM_PX = 4
_CROPPED_ROOM = Vec(640, 440)


class Retouching:
    def __init__(self, draft: FigureDraft) -> None:
        self._draft, self._marking = draft, draft.workspace.marking
        self.tool = "move"
        self.selection: Box | None = None
        """While a crop is being drawn."""
        self._start, self._is_dragging = Vec(0, 0), False
        self._drag: Callable[[Vec], object] | None = None
        self._click: Callable[[], object] | None = None
        self._camera: Camera | None = None

    def part_at(self, drawing: Drawing, at: Vec) -> tuple[Pane, Part] | None:
        """The smallest, as words may lie on the key, and the key in the magnifier."""
        under = ((pane, p) for pane in drawing.panes for p in pane.parts if p.box.contains(at))
        found = min(under, key=lambda each: each[1].box.width * each[1].box.height, default=None)
        is_worded = self.tool == "label" and found is not None and bool(found[1].words)
        return found if self.tool == "move" or is_worded else None

    def part_being_typed(self, drawing: Drawing) -> Part | None:
        typing = self._marking.typing
        parts = (part for pane in drawing.panes for part in pane.parts if part.words)
        return next((p for p in parts if typing and p.words in (typing.ours, typing.words)), None)

    def press(self, drawing: Drawing, at: Vec) -> None:
        self._start, self._is_dragging, self._drag, self._click = at, False, None, None
        cameras = _cameras_at(drawing, at)
        self._camera = cameras[0] if cameras else None
        pointer = Pointer(cameras[-1].to_world(at), cameras[-1]) if cameras else None
        found = self.part_at(drawing, at)
        if self.tool == "crop":
            self._drag = self._select if cameras else None
        elif pointer and ((self.tool == "label" and not found) or self._marking.end_under(pointer)):
            self._hold_still()
            self._draft.has_marks = True
            self._marking.press(pointer)
            self._drag = lambda to: self._marking.drag(
                Pointer(cameras[-1].to_world(to), cameras[-1])
            )
        elif found:
            self._grip(*found)
        elif cameras:
            self._drag = lambda to: self._look(cameras[0].panned(to - at))

    def drag(self, at: Vec) -> None:
        self._is_dragging |= (at - self._start).length >= _DRAG_FROM_PX
        if self._drag and self._is_dragging:
            self._drag(at)

    def release(self) -> None:
        if self._click and not self._is_dragging:
            self._click()
        if (box := self.selection) and (camera := self._camera):
            kept = Box(*camera.to_world(box.origin), *box.size * (1 / camera.zoom))
            if min(box.size) >= limits.FIGURE_SIDE.low / 2:
                fitting = Camera.fitting(Box(0, 0, *_CROPPED_ROOM), kept).zoom
                self._draft.crop = Crop(kept, self._even(max(fitting, camera.zoom), math.floor))
        if self._drag and self.tool == "crop":
            self.tool = "move"
        self._marking.release()
        self._drag = self._click = self.selection = None

    def zoom(self, drawing: Drawing, at: Vec, factor: float) -> None:
        for camera in _cameras_at(drawing, at)[:1]:
            zoom = self._even(camera.zoom * factor, math.ceil if factor > 1 else math.floor)
            self._look(camera.zoomed(ZOOM.clamp(zoom) / camera.zoom, at))

    def reword(self, ours: str, theirs: str | None) -> None:
        """None brings ours back."""
        canvas = self._draft.workspace.canvas
        words = {**dict(canvas.finish.words), ours: theirs}
        kept = tuple((key, to) for key, to in words.items() if to is not None)
        canvas.finish = replace(canvas.finish, words=kept[-limits.MARKS :])

    def _grip(self, pane: Pane, part: Part) -> None:
        legends = (each for each in pane.parts if each.kind == "legend")
        held = next((each for each in legends if each.box.contains(self._start)), part)
        if held.kind in ("legend", "magnifier"):
            self._drag = partial(self._place, held, pane.box)
        if part.kind == "words":
            self._click = partial(self._retype, part.words, part.box == pane.box)
        elif part.kind == "mark" and (camera := pane.camera):
            marks, here = self._draft.workspace.canvas.marks, camera.to_world(self._start)
            alike = (index for index, mark in enumerate(marks) if mark.text == part.words)
            index = min(alike, key=lambda each: (marks[each].at - here).length, default=None)
            if index is not None:
                self._click = partial(self._marking.retype, index)
                self._drag = partial(self._carry, index, marks[index].at - here, camera)

    def _retype(self, ours: str, is_a_caption: bool) -> None:
        draft = self._draft
        is_one_text = draft.plays_ticks or (draft.caption != OUR_CAPTION and not draft.compared)

        def set_caption(words: str) -> None:
            draft.caption, draft.own_words = OWN_CAPTION, words

        apply = set_caption if is_a_caption and is_one_text else partial(self.reword, ours)
        self._marking.typing = Typing(ours, apply, ours)

    def _carry(self, index: int, grip: Vec, camera: Camera, to: Vec) -> None:
        self._hold_still()
        mark = self._draft.workspace.canvas.marks[index]
        # What it named stays where it is, and gets an arrow.
        self._marking.change(
            index, at=(camera.to_world(to) + grip).rounded(2), to=mark.to or mark.at
        )

    def _place(self, part: Part, room: Box, to: Vec) -> None:
        corner, spare = part.box.origin + to - self._start - room.origin, room.size - part.box.size
        shares = (clamp(at / max(most, 1), 0, 1) for at, most in zip(corner, spare, strict=True))
        canvas, at = self._draft.workspace.canvas, Vec(*shares).rounded(2)
        moved = {"legend": replace(canvas.finish, legend_at=at)}
        canvas.finish = moved.get(part.kind, replace(canvas.finish, magnifier_at=at))

    def _select(self, to: Vec) -> None:
        if self._camera:
            self.selection = Box.enclosing((self._start, self._camera.viewport.nearest(to)))

    def _hold_still(self) -> None:
        """A close-up would widen to take a label in, and so move under the pointer."""
        follows = self._draft.plays_ticks and self._draft.workspace.mode.followed()
        if self._camera and not (self._draft.crop or follows):
            self._draft.crop = Crop(self._camera.visible, self._camera.zoom, is_chosen=False)

    def _look(self, camera: Camera) -> None:
        self._draft.crop = Crop(camera.visible, camera.zoom)

    def _even(self, zoom: float, whole: Callable[[float], int]) -> float:
        """So that an image's pixels are all of one size."""
        is_of_pixels = self._draft.workspace.mode.subject == "image" and zoom >= 2
        return whole(zoom) if is_of_pixels else zoom


def _cameras_at(drawing: Drawing, at: Vec) -> list[Camera]:
    """The picture's, and then the magnifier's."""
    return [pane.camera for pane in drawing.panes if pane.camera and pane.box.contains(at)]
