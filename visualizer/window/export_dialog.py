"""The panel for saving a picture or an animation of what is shown, with a preview."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from imgui_bundle import imgui, imgui_ctx
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Region, Vec
from visualizer.core.text import pair, parse_pair
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Drawing, Pane, Raster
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
from visualizer.window.panels.marks import text_size_slider
from visualizer.window.ui import Ui

_SUBJECTS = {
    "canvas": "The canvas as it is now",
    "window": "The whole window",
    "steps": "An animation of the current probe or tick, step by step",
    "ticks": "An animation of a range of ticks",
}
_STILLS = {"PNG": ".png", "SVG": ".svg"}
_ANIMATIONS = {
    **{name: f".{name.lower()}" for name in ("GIF", "APNG", "WebP", "MP4", "WebM")},
    "Web page": ".html",
    "Numbered PNGs": NUMBERED_FRAMES,
}
_SCALES = {"1x": "The size as given", "2x": "Twice the size, for print and sharp screens"}
_FRAMINGS = {"subject": "Close on the probe, the path or the body", "as shown": "As on the canvas"}
_PREVIEW = Vec(400, 330)
_CHOICES_WIDTH = 290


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
    subject: str = "canvas"
    format: str = "PNG"
    scale: str = "1x"
    framing: str = "subject"
    name: str = ""
    caption: str = "{sentence}"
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
        imgui.end()

    @property
    def _formats(self) -> dict[str, str]:
        return {"canvas": _STILLS, "window": {"PNG": ".png"}}.get(self.subject, _ANIMATIONS)

    def _choices(self, ui: Ui) -> None:
        playhead = ui.workspace.mode.playhead
        has = {"steps": playhead.steps.last > 0, "ticks": playhead.ticks.last > 0}
        subjects = {name: tip for name, tip in _SUBJECTS.items() if has.get(name, True)}
        self.subject = self.subject if self.subject in subjects else "canvas"
        widgets.segments(ui, self.subject, subjects, partial(setattr, self, "subject"))
        self.format = self.format if self.format in self._formats else next(iter(self._formats))
        widgets.picker(
            ui, "Format", self.format, list(self._formats), partial(setattr, self, "format")
        )
        widgets.label(ui, "Scale")
        widgets.segments(ui, self.scale, _SCALES, partial(setattr, self, "scale"))
        if self.subject == "window":
            return
        if self.subject == "ticks":
            now, ticks = playhead.tick_number, playhead.ticks
            self.ticks = self.ticks or Vec(max(ticks.first, now - 600), min(ticks.last, now + 240))
            widgets.pair_field(
                ui, "Range", self.ticks, self._set_ticks, "The first and the last tick"
            )
        widgets.label(ui, "Frame")
        widgets.segments(ui, self.framing, _FRAMINGS, partial(setattr, self, "framing"))
        size = pair(self.size)[1:-1] if self.size else ""
        widgets.field(
            ui, "Size", size, self._set_size, "Width and height, with the caption", "to suit"
        )
        tip = (
            "Words under the picture. {sentence} is the step's own, and {normal} or {tick} a value."
        )
        widgets.field(ui, "Caption", self.caption, partial(setattr, self, "caption"), tip, "none")
        tip = "A name that is taken gets a number"
        widgets.field(
            ui, "File name", self.name, self._set_name, tip, ui.workspace.mode.file.path.stem
        )
        text_size_slider(ui)
        mark = COMMANDS["marks"]
        widgets.wide_button(ui, "Add labels and arrows", partial(mark.run, ui), mark.tip)

    def _buttons(self, ui: Ui) -> None:
        widgets.note(ui, f"It is saved in {ui.hooks.shots_folder}")
        widgets.wide_button(ui, "Save figure", partial(self._save, ui), face="Save", lit=True)
        can_add = self.subject != "window" and self._formats[self.format] != NUMBERED_FRAMES
        tip = "So that it can be recorded again, with your other figures"
        widgets.wide_button(ui, "Add to a storyboard", partial(self._add, ui), tip, enabled=can_add)

    def _preview(self, ui: Ui, painter: Painter) -> None:
        workspace, kind = ui.workspace, self._formats[self.format]
        if self.subject == "window":
            widgets.note(ui, "The window is saved as it is, without this panel.")
            return
        if not workspace.mode.playhead.playing and not imgui.is_any_mouse_down():
            edits = workspace.session.opened_image and workspace.session.image.mask.edits
            wanted = kind, fields_to_save(workspace, kind, self._fields), len(edits or ())
            if wanted != self._previewed:
                self._previewed = wanted
                ui.do(preview_figure, workspace, kind, self._fields, self._take_preview)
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
        self._facts += f", {frames:,} frames, {seconds:.1f} s. This is the last." * (frames > 1)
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

    @property
    def _fields(self) -> dict[str, Any]:
        caption = self.caption
        if caption == ExportDialog.caption and self.subject == "ticks":
            caption = "Tick {tick}"
        if self.caption == ExportDialog.caption and self._formats[self.format] == ".html":
            caption = ""  # A page says the sentence already.
        fields: dict[str, Any] = {"scale": int(self.scale[0]), "caption": caption}
        if self.framing == "subject":
            fields |= {"crop": None, "size": None, "magnifier": False}
        if self.size:
            fields["size"] = self.size
        if self.subject == "ticks" and self.ticks:
            fields["ticks"] = tuple(map(int, self.ticks))
        return fields

    def _save(self, ui: Ui) -> None:
        ui.show_export = False
        if self.subject == "window":
            ui.screenshot_scale = int(self.scale[0])
        else:
            kind = self._formats[self.format]
            save_figure(ui.workspace, ui.hooks.shots_folder, kind, self.name, **self._fields)

    def _add(self, ui: Ui) -> None:
        ui.show_export = False
        add_to_storyboard(ui, self._formats[self.format], name=self.name, **self._fields)
