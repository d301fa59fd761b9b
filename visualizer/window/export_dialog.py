"""The panel for saving a picture or an animation of what is shown, with a preview."""

import os
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from imgui_bundle import imgui, imgui_ctx
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.files import normalised
from visualizer.core.geometry import Box, Region, Vec
from visualizer.core.limits import Range
from visualizer.core.settings import checked
from visualizer.core.text import pair, parse_pair
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Drawing, Pane, Raster
from visualizer.figures.draw.shapes import AuthorMark
from visualizer.tutorials.saving import (
    NUMBERED_FRAMES,
    Preview,
    fields_to_save,
    file_stem,
    preview_figure,
    save_figure,
)
from visualizer.window.commands import COMMANDS, add_to_storyboard
from visualizer.window.painter import Painter
from visualizer.window.panels.guide import text_size_slider
from visualizer.window.ui import FileRequest, Ui
from visualizer.window.widgets import setter
from visualizer.workspace.view import Presentation

_KINDS = {
    "Picture": "What is shown now",
    "Animation": "A search, a tick or a flight, as it plays",
    "Web page": "One file, in which the reader plays it",
    "Screenshot": "The whole window",
}
_FORMATS = {
    "Picture": {"PNG": ".png", "SVG": ".svg"},
    "Animation": {
        **{name: f".{name.lower()}" for name in ("GIF", "APNG", "WebP", "MP4", "WebM")},
        "Numbered PNGs": NUMBERED_FRAMES,
    },
    "Web page": {"HTML": ".html"},
    "Screenshot": {"PNG": ".png"},
}
_PLAYS = {"Many ticks": "A range of ticks", "One tick": "This tick, test by test"}
_SCALES = {"1x": "The size as given", "2x": "Twice the size, for print and sharp screens"}
_FRAMINGS = {"Close-up": "On the probe, the path or the body", "As shown": "As on the canvas"}
_CAPTIONS = {"What is happening": "The sentence under the canvas", "My own words": "", "None": ""}
_OF_TICKS = {
    "ball": "Tick {tick}, at {speed:.1f} px a tick",
    "walk": "Tick {tick}: the normal is {normal}",
}
_PREVIEW = Vec(440, 380)
_CHOICES_WIDTH = 400


@dataclass(frozen=True, eq=False)
class _PreviewPixels:
    image: Image.Image
    is_opaque: bool = False

    @property
    def bounds(self) -> Box:
        return Box(0, 0, *self.image.size)

    def render(self, region: Region, shrink: int) -> Image.Image:
        return self.image.crop(region).convert("RGBA").reduce(shrink)


@dataclass
class ExportDialog:
    kind: str = "Picture"
    plays: str = "Many ticks"
    format: str = "PNG"
    scale: str = "1x"
    framing: str = "Close-up"
    name: str = ""
    caption: str = "What is happening"
    own_words: str = ""
    pace: float = 1
    size: Vec | None = None
    """None suits the size to the picture."""
    ticks: Vec | None = None
    _previewed: object = None
    _pixels: _PreviewPixels | None = None
    _facts: str = ""

    def show(self, ui: Ui, painter: Painter) -> None:
        if not ui.show_export:
            self.ticks = self._previewed = self._pixels = None
            return
        screen = imgui.get_io().display_size
        if self._previewed is None and _close_marks(ui) != ui.workspace.canvas.marks:
            self.framing = "As shown"
        imgui.set_next_window_pos((screen.x / 2, 60), imgui.Cond_.appearing, (0.5, 0))
        imgui.set_next_window_size((_PREVIEW.x + _CHOICES_WIDTH + 36, 0))
        flags = imgui.WindowFlags_.no_collapse | imgui.WindowFlags_.no_resize
        ui.show_export = bool(imgui.begin("Save a figure", True, flags)[1])
        size = imgui.ImVec2(_CHOICES_WIDTH, 0)
        with imgui_ctx.begin_child("Choices", size, imgui.ChildFlags_.auto_resize_y):
            self._choices(ui)
            self._buttons(ui)
        imgui.same_line(spacing=12)
        with imgui_ctx.begin_group():
            self._preview(ui, painter)
        _news(ui)
        imgui.end()

    @property
    def _formats(self) -> dict[str, str]:
        return _FORMATS[self.kind]

    def _choices(self, ui: Ui) -> None:
        ui.segments(self.kind, _KINDS, setter(self, "kind"))
        self.format = self.format if self.format in self._formats else next(iter(self._formats))
        if len(self._formats) > 1:
            ui.picker("Format", self.format, list(self._formats), setter(self, "format"))
        if self.kind != "Screenshot":
            self._playing(ui)
            self._look(ui)
        ui.label("Scale")
        ui.segments(self.scale, _SCALES, setter(self, "scale"))
        choose = partial(_set_folder, ui)
        ui.label("Folder")
        imgui.set_next_item_width(-84)
        ui.field("#Folder", str(ui.figure_folder), choose, str(ui.figure_folder))
        imgui.same_line(spacing=4)
        request = FileRequest("Choose a folder", (), choose, ui.figure_folder, is_for_a_folder=True)
        ui.wide_button("Choose…", partial(setattr, ui, "file_request", request))
        if self.kind != "Screenshot":
            tip = "With no name, or one that is taken, it gets a number"
            ui.field("File name", self.name, self._set_name, tip, ui.workspace.mode.file.path.stem)

    def _playing(self, ui: Ui) -> None:
        playhead = ui.workspace.mode.playhead
        if self.kind == "Picture":
            return
        if playhead.ticks.last and playhead.steps.last:
            ui.label("Plays")
            ui.segments(self.plays, _PLAYS, setter(self, "plays"))
        elif not (playhead.ticks.last or playhead.steps.last):
            ui.note("Nothing moves yet. Click in the picture first.", ui.theme.warning)
        if self._plays_ticks(ui):
            now, ticks = playhead.tick_number, playhead.ticks
            self.ticks = self.ticks or Vec(max(ticks.first, now - 600), min(ticks.last, now + 240))
            ui.pair_field("Ticks", self.ticks, self._set_ticks, "The first and the last")
        tip = "At 1, there is time to read each sentence"
        ui.slider("Speed", self.pace, Range(0.25, 8), self._set_pace, tip, 2, True, "×")

    def _plays_ticks(self, ui: Ui) -> bool:
        playhead = ui.workspace.mode.playhead
        is_wanted = self.plays == "Many ticks" or not playhead.steps.last
        return self.kind != "Picture" and playhead.ticks.last > 0 and is_wanted

    def _look(self, ui: Ui) -> None:
        ui.label("Shows")
        ui.segments(self.framing, _FRAMINGS, setter(self, "framing"))
        if _close_marks(ui) != ui.workspace.canvas.marks:
            ui.note("You have a label outside the close-up, which only As shown includes.")
        ui.picker("Caption", self.caption, _CAPTIONS, setter(self, "caption"))
        if self.caption == "My own words":
            tip = "A name in braces, such as {normal} or {tick}, is replaced by its value"
            ui.field("Words", self.own_words, setter(self, "own_words"), tip)
        mark = COMMANDS["marks"]
        ui.label("Labels")
        ui.wide_button("Add labels and arrows", partial(_label, ui), mark.tip)
        text_size_slider(ui)
        size, tip = pair(self.size)[1:-1] if self.size else "", "Width and height, with the caption"
        ui.field("Size", size, self._set_size, tip, "automatic")

    def _set_pace(self, pace: float) -> None:
        self.pace = checked(Presentation, {"pace": pace})["pace"]

    def _buttons(self, ui: Ui) -> None:
        imgui.dummy((0, 4))
        ui.wide_button("Save figure", partial(self._save, ui), face="Save", lit=True)
        can_add = self.kind != "Screenshot" and self._formats[self.format] != NUMBERED_FRAMES
        tip = "So that it can be recorded again, with your other figures"
        ui.wide_button("Add to a storyboard", partial(self._add, ui), tip, enabled=can_add)

    def _preview(self, ui: Ui, painter: Painter) -> None:
        workspace, kind = ui.workspace, self._formats[self.format]
        if self.kind == "Screenshot":
            ui.note("The window is saved as it is, without this panel.")
            return
        if not workspace.mode.playhead.playing and not imgui.is_any_mouse_down():
            edits = workspace.session.opened_image and workspace.session.image.mask.edits
            wanted = kind, fields_to_save(workspace, kind, self._fields(ui)), len(edits or ())
            if wanted != self._previewed:
                self._previewed = wanted
                ui.do(preview_figure, workspace, kind, self._fields(ui), self._take_preview)
        box, corner = Box(0, 0, *_PREVIEW), Vec(*imgui.get_cursor_screen_pos())
        imgui.dummy(_PREVIEW)
        ui.describe("Preview")
        if pixels := self._pixels:
            zoom = 1 / imgui.get_io().display_framebuffer_scale.x
            camera = Camera(box, pixels.bounds.centre, zoom)
            painter.paint(Drawing(_PREVIEW, [Pane(box, None, [Raster(pixels, camera)])]), corner)
        ui.note(self._facts, None if self._pixels else ui.theme.failure)

    def _take_preview(self, found: Preview | InputError) -> None:
        if isinstance(found, InputError):
            self._pixels, self._facts = None, str(found)
            return
        image, frames, seconds = found
        self._facts = f"{image.width}×{image.height}"
        if frames > 1:
            self._facts += f", {frames:,} frames, {seconds:.1f} s. The last frame is shown."
        room = _PREVIEW * imgui.get_io().display_framebuffer_scale.x
        image.thumbnail((round(room.x), round(room.y)), Image.Resampling.LANCZOS)
        self._pixels = _PreviewPixels(image)

    def _set_ticks(self, typed: Vec) -> None:
        self.ticks = Vec(*sorted(limits.TRACE_TICK.check("a tick", round(tick)) for tick in typed))

    def _set_size(self, typed: str) -> None:
        size = parse_pair("the size", typed) if typed.strip() else None
        self.size = size and limits.vector("the size", size, limits.FIGURE_SIDE)

    def _set_name(self, typed: str) -> None:
        self.name = file_stem(typed)

    def _fields(self, ui: Ui) -> dict[str, Any]:
        fields: dict[str, Any] = {"scale": int(self.scale[0]), "caption": self._caption(ui)}
        if self.framing == "Close-up":
            marks = tuple(_close_marks(ui))
            fields |= {"crop": None, "size": None, "magnifier": False, "marks": marks}
        if self.size:
            fields["size"] = self.size
        if self.kind != "Picture":
            fields["pace"] = self.pace
        if self._plays_ticks(ui) and self.ticks:
            fields["ticks"] = tuple(map(int, self.ticks))
        return fields

    def _caption(self, ui: Ui) -> str:
        """A page says the sentence already, and those of passing ticks could not be read."""
        if self.caption == "My own words":
            return self.own_words
        if self.caption == "None" or self.kind == "Web page":
            return ""
        mode, is_running = ui.workspace.mode, self._plays_ticks(ui)
        return _OF_TICKS.get(mode.name, mode.tick_word + " {tick}") if is_running else "{sentence}"

    def _save(self, ui: Ui) -> None:
        """The dialog stays until the file is written, so that it can say what went wrong."""
        close = partial(setattr, ui, "show_export", False)
        ui.workspace.notices.dismiss()
        if self.kind == "Screenshot":
            ui.screenshot_scale = int(self.scale[0])
            close()
        else:
            kind, fields = self._formats[self.format], self._fields(ui)
            save_figure(ui.workspace, ui.figure_folder, kind, self.name, close, **fields)

    def _add(self, ui: Ui) -> None:
        ui.show_export = False
        add_to_storyboard(ui, self._formats[self.format], name=self.name, **self._fields(ui))


def _close_marks(ui: Ui) -> list[AuthorMark]:
    """The labels that were placed in the close-up."""
    mode, marks = ui.workspace.mode, ui.workspace.canvas.marks
    return [mark for mark in marks if mark.is_within(mode.close_framing() or mode.framing())]


def _label(ui: Ui) -> None:
    COMMANDS["marks"].run(ui)
    ui.returns_to_export = True


def _set_folder(ui: Ui, typed: str | Path) -> None:
    folder = normalised(Path(os.path.expanduser(str(typed).strip())))  # noqa: PTH111
    ui.workspace.preferences.figure_folder = str(folder) if str(typed).strip() else ""
    ui.hooks = replace(ui.hooks, is_shots_folder_given=False)


def _news(ui: Ui) -> None:
    """Progress and errors, which the dialog would otherwise hide."""
    for job in ui.workspace.jobs.visible():
        imgui.progress_bar(job.progress or -imgui.get_time(), (200, 0), job.title)
        imgui.same_line()
        ui.button("Cancel", job.cancel)
    for notice in (each for each in ui.workspace.notices.current() if each.is_error):
        ui.text(notice.text, ui.theme.failure)
        ui.describe("Figure error")
