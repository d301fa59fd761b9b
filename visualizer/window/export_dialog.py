"""The panel for saving a picture or an animation of what is shown, with a preview."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from imgui_bundle import imgui, imgui_ctx

from visualizer.core.files import normalised
from visualizer.core.geometry import Vec
from visualizer.core.limits import Range
from visualizer.core.text import pair
from visualizer.figures.draw.style import THEMES
from visualizer.tutorials.draft import (
    AS_SHOWN,
    CLOSE_UP,
    COMPARED,
    FORMATS,
    NO_CAPTION,
    OUR_CAPTION,
    OWN_CAPTION,
    FigureDraft,
)
from visualizer.tutorials.saving import NUMBERED_FRAMES, file_stem, save_figure
from visualizer.window.commands import add_to_storyboard
from visualizer.window.figure_preview import FigurePreview
from visualizer.window.painter import Painter
from visualizer.window.panels.guide import mark_fields, removable_field, text_size_slider
from visualizer.window.ui import FileRequest, Ui
from visualizer.window.widgets import NO_SCROLLING, setter
from visualizer.workspace.workspace import Workspace

_KINDS = {
    "Picture": "What is shown now",
    "Animation": "A search, a tick or a flight, as it plays",
    "Web page": "One file, in which the reader plays it",
    "Screenshot": "The whole window",
}
_PLAYS = {"Many ticks": "A range of ticks", "One tick": "This tick, test by test"}
_SCALES = {"1x": "The size as given", "2x": "Twice the size, for print and sharp screens"}
_FRAMINGS = {CLOSE_UP: "On the probe, the path or the body", AS_SHOWN: "As on the canvas"}
_CAPTIONS = {OUR_CAPTION: "The sentence under the canvas", OWN_CAPTION: "", NO_CAPTION: ""}
_LARGEST, _CHOICES_WIDTH, _BUTTONS_PX = Vec(1380, 800), 340, 62


class ExportDialog:
    def __init__(self, workspace: Workspace) -> None:
        self.draft = FigureDraft(workspace)
        self.preview = FigurePreview(self.draft)
        self._is_open = False

    def show(self, ui: Ui, painter: Painter) -> None:
        was_open, self._is_open = self._is_open, ui.show_export
        if not ui.show_export:
            self.preview.close()
            return
        if not was_open:
            playhead = ui.workspace.mode.playhead
            if playhead.steps.playing:
                playhead.steps.seek(playhead.steps.last)
            playhead.pause()
            self.draft.ticks = None
        self.draft.catch_up()
        size = Vec(*map(min, Vec(*imgui.get_io().display_size) - Vec(24, 48), _LARGEST))
        imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), pivot=(0.5, 0.48))
        imgui.set_next_window_size(size)
        flags = imgui.WindowFlags_.no_collapse | imgui.WindowFlags_.no_resize | NO_SCROLLING
        ui.show_export = bool(imgui.begin("Save a figure", True, flags)[1])
        with imgui_ctx.begin_child("Side", imgui.ImVec2(_CHOICES_WIDTH, 0), 0, NO_SCROLLING):
            with imgui_ctx.begin_child("Choices", imgui.ImVec2(0, -_BUTTONS_PX)):
                self._choices(ui)
            self._buttons(ui)
        imgui.same_line(spacing=12)
        with imgui_ctx.begin_child("Figure", imgui.ImVec2(0, 0), 0, NO_SCROLLING):
            _news(ui)
            if self.draft.kind == "Screenshot":
                ui.note("The window is saved as it is, without this panel.")
            else:
                self.preview.show(ui, painter)
        imgui.end()

    def _choices(self, ui: Ui) -> None:
        draft = self.draft
        ui.segments(draft.kind, _KINDS, draft.set_kind)
        if len(formats := FORMATS[draft.kind]) > 1:
            ui.picker("Format", draft.format, list(formats), setter(draft, "format"))
        if draft.kind != "Screenshot":
            (self._comparing if draft.kind == "Picture" else self._playing)(ui)
            self._look(ui)
            self._words(ui)
            ui.heading("The file")
            tip = "Width and height, with the caption"
            size = pair(draft.size)[1:-1] if draft.size else ""
            ui.field("Size", size, draft.set_size, tip, "automatic")
        ui.label("Scale")
        ui.segments(draft.scale, _SCALES, setter(draft, "scale"))
        choose = partial(_set_folder, ui)
        ui.label("Folder")
        imgui.set_next_item_width(-84)
        ui.field("#Folder", str(ui.figure_folder), choose, str(ui.figure_folder))
        imgui.same_line(spacing=4)
        request = FileRequest("Choose a folder", (), choose, ui.figure_folder, is_for_a_folder=True)
        ui.wide_button("Choose…", partial(setattr, ui, "file_request", request))
        if draft.kind != "Screenshot":
            tip = "With no name, or one that is taken, it gets a number"
            ui.field("File name", draft.name, self._set_name, tip, ui.workspace.mode.file.path.stem)
            self._own_words(ui)

    def _comparing(self, ui: Ui) -> None:
        draft, names = self.draft, COMPARED.get(ui.workspace.mode.name, {})
        name, typed = draft.compared or (None, "")
        if names:
            tip = "Make a set of pictures side by side, which differ in this"
            ui.optional_picker("Compare", name, list(names), draft.compare, tip)
        if name:
            ui.field("Values", typed, partial(draft.compare, name), "One for each picture")

    def _playing(self, ui: Ui) -> None:
        draft, playhead = self.draft, ui.workspace.mode.playhead
        if playhead.ticks.last and playhead.steps.last:
            ui.label("Plays")
            ui.segments(draft.plays, _PLAYS, setter(draft, "plays"))
        elif not (playhead.ticks.last or playhead.steps.last):
            ui.note("Nothing moves yet. Click in the picture first.", ui.theme.warning)
        if draft.plays_ticks:
            ui.pair_field("Ticks", draft.played_ticks, draft.set_ticks, "The first and the last")
        tip = "Of the whole animation. At first, there is time to read each sentence."
        seconds = draft.seconds or round(self.preview.seconds, 1)
        ui.slider("Length", seconds, Range(2, 60), draft.set_seconds, tip, 1, True, " s")

    def _look(self, ui: Ui) -> None:
        draft, preferences = self.draft, ui.workspace.preferences
        ui.heading("The picture")
        ui.label("Shows")
        ui.segments("" if draft.is_cropped else draft.framing, _FRAMINGS, draft.set_framing)
        if draft.has_far_marks and draft.framing == CLOSE_UP and not draft.crop:
            ui.note("You have a label outside the close-up, which only As shown includes.")
        ui.label("Theme")
        ui.segments(draft.theme_in_force, list(THEMES), setter(draft, "theme"))
        if ui.workspace.mode.subject == "image" and ui.workspace.session.image.tones:
            tip = "Off, the image is drawn in the theme's colours"
            own = preferences.view != "mask"
            ui.switch("The image's own colours", own, partial(_keep_colours, ui), tip)
        ui.switch("Key", draft.has_legend, setter(draft, "has_legend"), "What the marks mean")
        imgui.same_line(spacing=20)
        tip = "It opens when the picture is too far off to show the detail"
        ui.switch("Magnifier", draft.has_magnifier, setter(draft, "has_magnifier"), tip)
        if ui.workspace.mode is ui.workspace.probe:
            imgui.same_line(spacing=20)
            tip = "The arrows of a ball that comes in and is reflected"
            ui.switch("Reflection", draft.has_bounce, setter(draft, "has_bounce"), tip)

    def _words(self, ui: Ui) -> None:
        draft = self.draft
        ui.heading("The words")
        ui.picker("Caption", draft.caption, _CAPTIONS, setter(draft, "caption"))
        if draft.caption == OWN_CAPTION:
            tip = "A name in braces, such as {normal} or {tick}, is replaced by its value"
            ui.field("Words", draft.own_words, setter(draft, "own_words"), tip)
        text_size_slider(ui)

    def _own_words(self, ui: Ui) -> None:
        """They come last, as each new one would push down all that followed it."""
        draft, reword = self.draft, self.preview.retouching.reword
        if ui.workspace.canvas.marks:
            tip = "Off, they are left out of this figure, and kept for others"
            ui.switch("My labels", draft.has_marks, setter(draft, "has_marks"), tip)
        mark_fields(ui)
        for serial, (ours, theirs) in enumerate(ui.workspace.canvas.finish.words, 1):
            change, restore = partial(reword, ours), partial(reword, ours, None)
            removable_field(ui, f"Wording {serial}", theirs, change, restore, f"Was: {ours}")

    def _buttons(self, ui: Ui) -> None:
        ui.wide_button("Save figure", partial(self._save, ui), face="Save", lit=True)
        can_add = self.draft.kind != "Screenshot" and self.draft.suffix != NUMBERED_FRAMES
        tip = "So that it can be recorded again, with your other figures"
        ui.wide_button("Add to a storyboard", partial(self._add, ui), tip, enabled=can_add)

    def _set_name(self, typed: str) -> None:
        self.draft.name = file_stem(typed)

    def _save(self, ui: Ui) -> None:
        """The dialog stays until the file is written, so that it can say what went wrong."""
        draft, close = self.draft, partial(setattr, ui, "show_export", False)
        ui.workspace.notices.dismiss()
        if draft.kind == "Screenshot":
            ui.screenshot_scale = int(draft.scale[0])
            close()
        else:
            folder = ui.figure_folder
            save_figure(ui.workspace, folder, draft.suffix, draft.name, close, **draft.fields())

    def _add(self, ui: Ui) -> None:
        ui.show_export = False
        add_to_storyboard(ui, self.draft.suffix, name=self.draft.name, **self.draft.fields())


def _keep_colours(ui: Ui, is_kept: bool) -> None:
    ui.workspace.preferences.view = "both" if is_kept else "mask"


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
