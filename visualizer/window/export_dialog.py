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
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS, add_to_storyboard
from visualizer.window.painter import Painter
from visualizer.window.panels.guide import text_size_slider
from visualizer.window.ui import FileRequest, Ui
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
        if self._previewed is None and not all(
            self._is_close(ui, m) for m in ui.workspace.canvas.marks
        ):
            self.framing = "As shown"
        imgui.set_next_window_pos((screen.x / 2, 60), imgui.Cond_.appearing, (0.5, 0))
        imgui.set_next_window_size((_PREVIEW.x + _CHOICES_WIDTH + 36, 0))
        flags = imgui.WindowFlags_.no_collapse | imgui.WindowFlags_.no_resize
        ui.show_export = bool(imgui.begin("Save a figure", True, flags)[1])
        with imgui_ctx.begin_child(
            "Choices", imgui.ImVec2(_CHOICES_WIDTH, 0), imgui.ChildFlags_.auto_resize_y
        ):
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

    @staticmethod
    def _is_close(ui: Ui, mark: AuthorMark) -> bool:
        """Whether a label was placed in the close-up."""
        mode = ui.workspace.mode
        return mark.is_within(mode.close_framing() or mode.framing())

    def _choices(self, ui: Ui) -> None:
        widgets.segments(ui, self.kind, _KINDS, partial(setattr, self, "kind"))
        self.format = self.format if self.format in self._formats else next(iter(self._formats))
        if len(self._formats) > 1:
            widgets.picker(
                ui, "Format", self.format, list(self._formats), partial(setattr, self, "format")
            )
        if self.kind != "Screenshot":
            self._playing(ui)
            self._look(ui)
        widgets.label(ui, "Scale")
        widgets.segments(ui, self.scale, _SCALES, partial(setattr, self, "scale"))
        choose = partial(_set_folder, ui)
        widgets.label(ui, "Folder")
        imgui.set_next_item_width(-84)
        widgets.field(ui, "#Folder", str(ui.figure_folder), choose, str(ui.figure_folder))
        imgui.same_line(spacing=4)
        request = FileRequest("Choose a folder", (), choose, ui.figure_folder, is_for_a_folder=True)
        widgets.wide_button(ui, "Choose…", partial(setattr, ui, "file_request", request))
        if self.kind != "Screenshot":
            tip, usual = (
                "With no name, or one that is taken, it gets a number",
                ui.workspace.mode.file.path.stem,
            )
            widgets.field(ui, "File name", self.name, self._set_name, tip, usual)

    def _playing(self, ui: Ui) -> None:
        playhead = ui.workspace.mode.playhead
        if self.kind == "Picture":
            return
        if playhead.ticks.last and playhead.steps.last:
            widgets.label(ui, "Plays")
            widgets.segments(ui, self.plays, _PLAYS, partial(setattr, self, "plays"))
        elif not (playhead.ticks.last or playhead.steps.last):
            widgets.note(ui, "Nothing moves yet. Click in the picture first.", ui.theme.warning)
        if self._plays_ticks(ui):
            now, ticks = playhead.tick_number, playhead.ticks
            self.ticks = self.ticks or Vec(max(ticks.first, now - 600), min(ticks.last, now + 240))
            widgets.pair_field(ui, "Ticks", self.ticks, self._set_ticks, "The first and the last")
        tip = "At 1, there is time to read each sentence"
        widgets.slider(ui, "Speed", self.pace, Range(0.25, 8), self._set_pace, tip, 2, True, "×")

    def _plays_ticks(self, ui: Ui) -> bool:
        playhead = ui.workspace.mode.playhead
        is_wanted = self.plays == "Many ticks" or not playhead.steps.last
        return self.kind != "Picture" and playhead.ticks.last > 0 and is_wanted

    def _look(self, ui: Ui) -> None:
        widgets.label(ui, "Shows")
        widgets.segments(ui, self.framing, _FRAMINGS, partial(setattr, self, "framing"))
        if not all(self._is_close(ui, mark) for mark in ui.workspace.canvas.marks):
            widgets.note(ui, "You have a label outside the close-up, which only As shown includes.")
        widgets.picker(ui, "Caption", self.caption, _CAPTIONS, partial(setattr, self, "caption"))
        if self.caption == "My own words":
            tip = "A name in braces, such as {normal} or {tick}, is replaced by its value"
            widgets.field(ui, "Words", self.own_words, partial(setattr, self, "own_words"), tip)
        mark = COMMANDS["marks"]
        widgets.label(ui, "Labels")
        widgets.wide_button(ui, "Add labels and arrows", partial(_label, ui), mark.tip)
        text_size_slider(ui)
        size, tip = pair(self.size)[1:-1] if self.size else "", "Width and height, with the caption"
        widgets.field(ui, "Size", size, self._set_size, tip, "automatic")

    def _set_pace(self, pace: float) -> None:
        self.pace = checked(Presentation, {"pace": pace})["pace"]

    def _buttons(self, ui: Ui) -> None:
        imgui.dummy((0, 4))
        widgets.wide_button(ui, "Save figure", partial(self._save, ui), face="Save", lit=True)
        can_add = self.kind != "Screenshot" and self._formats[self.format] != NUMBERED_FRAMES
        tip = "So that it can be recorded again, with your other figures"
        widgets.wide_button(ui, "Add to a storyboard", partial(self._add, ui), tip, enabled=can_add)

    def _preview(self, ui: Ui, painter: Painter) -> None:
        workspace, kind = ui.workspace, self._formats[self.format]
        if self.kind == "Screenshot":
            widgets.note(ui, "The window is saved as it is, without this panel.")
            return
        if not workspace.mode.playhead.playing and not imgui.is_any_mouse_down():
            edits = workspace.session.opened_image and workspace.session.image.mask.edits
            wanted = kind, fields_to_save(workspace, kind, self._fields(ui)), len(edits or ())
            if wanted != self._previewed:
                self._previewed = wanted
                ui.do(preview_figure, workspace, kind, self._fields(ui), self._take_preview)
        box, corner = Box(0, 0, *_PREVIEW), Vec(*imgui.get_cursor_screen_pos())
        imgui.dummy(_PREVIEW)
        widgets.describe(ui, "Preview")
        if pixels := self._pixels:
            camera = Camera(
                box, pixels.bounds.centre, 1 / imgui.get_io().display_framebuffer_scale.x
            )
            painter.paint(Drawing(_PREVIEW, [Pane(box, None, [Raster(pixels, camera)])]), corner)
        widgets.note(ui, self._facts, None if self._pixels else ui.theme.failure)

    def _take_preview(self, found: Preview | InputError) -> None:
        if isinstance(found, InputError):
            self._pixels, self._facts = None, str(found)
            return
        image, frames, seconds = found
        self._facts = f"{image.width}×{image.height}"
        self._facts += f", {frames:,} frames, {seconds:.1f} s. The last frame is shown." * (
            frames > 1
        )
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
        plays_ticks = self._plays_ticks(ui)
        # A page says the sentence already, and those of passing ticks could not be read.
        usual = (
            ""
            if self.kind == "Web page"
            else _OF_TICKS.get(ui.workspace.mode.name, "Tick {tick}")
            if plays_ticks
            else "{sentence}"
        )
        caption = {"What is happening": usual, "My own words": self.own_words}.get(self.caption, "")
        fields: dict[str, Any] = {"scale": int(self.scale[0]), "caption": caption}
        if self.framing == "Close-up":
            marks = tuple(mark for mark in ui.workspace.canvas.marks if self._is_close(ui, mark))
            fields |= {"crop": None, "size": None, "magnifier": False, "marks": marks}
        fields |= {"size": self.size} if self.size else {}
        fields |= {"pace": self.pace} if self.kind != "Picture" else {}
        return fields | (
            {"ticks": tuple(map(int, self.ticks))} if plays_ticks and self.ticks else {}
        )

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
        widgets.button(ui, "Cancel", job.cancel)
    for notice in (each for each in ui.workspace.notices.current() if each.is_error):
        widgets.text(notice.text, ui.theme.failure)
        widgets.describe(ui, "Figure error")
