"""The figure as it will be saved, which can be played and edited where it stands."""

import bisect
import itertools

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.drawing import Drawing, Pane, scaled
from visualizer.figures.draw.layout import with_keys_below
from visualizer.tutorials.draft import FigureDraft
from visualizer.tutorials.film import Film
from visualizer.tutorials.retouching import TOOLS, Retouching
from visualizer.tutorials.saving import fields_to_save, preview_figure
from visualizer.window.look import packed
from visualizer.window.painter import Painter
from visualizer.window.ui import Ui
from visualizer.window.widgets import setter, wheel_zoom

_UNDER_PX = 58


class FigurePreview:
    def __init__(self, draft: FigureDraft) -> None:
        self._draft, self.retouching = draft, Retouching(draft)
        self.film: Film | None = None
        self.is_playing = False
        self._asked: object = None
        self.problem = ""
        self._share = 1.0
        """Of the animation's length."""
        self._drawn: tuple[Film, int, Drawing] | None = None
        self._corner, self._scale = Vec(0, 0), 1.0

    @property
    def seconds(self) -> float:
        return sum(self.film.milliseconds) / 1000 if self.film else 0

    @property
    def drawing(self) -> Drawing | None:
        if (film := self.film) is None:
            return None
        ends = list(itertools.accumulate(film.milliseconds))
        index = min(bisect.bisect(ends, self._share * ends[-1]), len(ends) - 1)
        if self._drawn is None or self._drawn[:2] != (film, index):
            drawing, style = film.drawing(index), film.leads[0].style
            is_apart = style.legend_at is None and style.shows("legend")
            self._drawn = film, index, with_keys_below(drawing, style) if is_apart else drawing
        return self._drawn[2]

    def on_screen(self, at: Vec) -> Vec:
        return self._corner + at * self._scale

    def close(self) -> None:
        self.film = self._asked = self._drawn = None
        self.is_playing, self._share = False, 1

    def show(self, ui: Ui, painter: Painter) -> None:
        self._catch_up(ui)
        tool = self.retouching.tool
        hint = "Type the words, and then press Enter." if ui.workspace.marking.typing else ""
        imgui.begin_child("Tools", (216, imgui.get_frame_height()))
        ui.segments(tool, TOOLS, setter(self.retouching, "tool"))
        imgui.end_child()
        imgui.same_line(spacing=10)
        imgui.align_text_to_frame_padding()
        ui.note(hint or TOOLS[tool], ui.theme.text if hint else None)
        size = Vec(*imgui.get_content_region_avail()) - Vec(0, _UNDER_PX)
        room = Box(*Vec(*imgui.get_cursor_screen_pos()), max(size.x, 1), max(size.y, 1))
        imgui.invisible_button("Preview", room.size)
        ui.describe("Preview")
        target = imgui.get_window_draw_list()
        target.add_rect_filled(room.origin, room.end, packed(ui.theme.control), 4)
        if drawing := self.drawing:
            inner = room.grown(-8)
            self._scale = min(1, inner.width / drawing.size.x, inner.height / drawing.size.y)
            self._corner = (room.centre - drawing.size * (self._scale / 2)).rounded()
            # The painter leaves the first pane's background to the window.
            panes = [Pane(Box(0, 0, 1, 1), None, ()), *scaled(drawing, self._scale).panes]
            painter.paint(Drawing(room.size, panes), self._corner)
            ui.do(self._take_the_pointer, ui, drawing)
        self._transport(ui)

    def _catch_up(self, ui: Ui) -> None:
        workspace, draft = ui.workspace, self._draft
        edits = workspace.session.opened_image and workspace.session.image.mask.edits
        fields = fields_to_save(workspace, draft.suffix, draft.fields())
        asked = draft.suffix, fields, workspace.mode.file.source, len(edits or ())
        # A job that is always replaced by a newer one would show nothing during a drag.
        if asked != self._asked and not workspace.jobs.is_running("preview"):
            self._asked = asked
            ui.do(preview_figure, workspace, draft.suffix, draft.fields(), self._take)

    def _take(self, found: Film | InputError) -> None:
        self.film, self.problem = (found, "") if isinstance(found, Film) else (None, str(found))

    def _take_the_pointer(self, ui: Ui, drawing: Drawing) -> None:
        io, retouching, left = imgui.get_io(), self.retouching, imgui.MouseButton_.left
        at = (Vec(*io.mouse_pos) - self._corner) * (1 / self._scale)
        if imgui.is_item_activated():
            self.is_playing = False
            retouching.press(drawing, at)
        elif imgui.is_item_deactivated():
            retouching.release()
        elif imgui.is_item_active() and imgui.is_mouse_down(left):
            retouching.drag(at)
        if imgui.is_item_hovered() and io.mouse_wheel:
            retouching.zoom(drawing, at, wheel_zoom())
        is_free = imgui.is_item_hovered() and not imgui.is_item_active()
        found = retouching.part_at(drawing, at) if is_free else None
        part = retouching.part_being_typed(drawing) or (found and found[1])
        if box := retouching.selection or (part and part.box.grown(2)):
            corners = self.on_screen(box.origin), self.on_screen(box.end)
            imgui.get_window_draw_list().add_rect(*corners, packed(ui.theme.accent), 3, thickness=2)

    def _transport(self, ui: Ui) -> None:
        if (film := self.film) is None:
            ui.note(self.problem, ui.theme.failure)
            return
        facts = "×".join(str(int(side * film.scale)) for side in film.size)
        if len(film.frames) > 1:
            facts += f", {len(film.frames):,} frames, {self.seconds:.1f} s"
            if self.is_playing:
                self._share = (self._share + imgui.get_io().delta_time / self.seconds) % 1
            face = icons.ICON_FA_PAUSE if self.is_playing else icons.ICON_FA_PLAY
            ui.button("Play the preview", self._toggle, face=face, lit=True, width=34)
            imgui.same_line()
            imgui.set_next_item_width(-1)
            is_moved, self._share = imgui.slider_float("##Time", self._share, 0, 1, "")
            ui.describe("Preview time")
            self.is_playing &= not is_moved
        else:
            self.is_playing = False
        ui.note(facts + (f". It is shown at {self._scale:.0%}." if self._scale < 1 else ""))

    def _toggle(self) -> None:
        self.is_playing, self._share = not self.is_playing, self._share % 1
