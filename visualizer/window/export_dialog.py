"""The panel for saving a picture or an animation of what is shown."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from imgui_bundle import imgui

from visualizer.core import limits
from visualizer.core.geometry import Vec
from visualizer.tutorials.guide import NUMBERED_FRAMES
from visualizer.window import widgets
from visualizer.window.commands import add_to_storyboard
from visualizer.window.ui import Ui

_SUBJECTS = {
    "canvas": "The canvas as it is now",
    "window": "The whole window",
    "steps": "An animation of the current probe or tick, step by step",
    "ticks": "An animation of a range of ticks",
}
_STILLS = {"PNG": ".png", "SVG": ".svg"}
_ANIMATIONS = {"GIF": ".gif", "APNG": ".apng", "WebP": ".webp", "Numbered PNGs": NUMBERED_FRAMES}
_SCALES = {"1x": "The size on screen", "2x": "Twice the size, for print and sharp screens"}


@dataclass
class ExportDialog:
    subject: str = "canvas"
    format: str = "PNG"
    scale: str = "1x"
    captioned: bool = True
    ticks: Vec | None = None

    def show(self, ui: Ui) -> None:
        if not ui.show_export:
            self.ticks = None
            return
        screen = imgui.get_io().display_size
        imgui.set_next_window_pos((screen.x / 2, 60), imgui.Cond_.appearing, (0.5, 0))
        imgui.set_next_window_size((340, 0))
        flags = imgui.WindowFlags_.no_collapse | imgui.WindowFlags_.no_resize
        ui.show_export = bool(imgui.begin("Save a figure", True, flags)[1])
        self._choices(ui)
        widgets.note(ui, f"It is saved under a new name in {ui.hooks.shots_folder}")
        widgets.wide_button(ui, "Save figure", partial(self._save, ui), face="Save", lit=True)
        can_add = self.subject != "window" and self._formats[self.format] != NUMBERED_FRAMES
        tip = "So that it can be recorded again, with your other figures"
        widgets.wide_button(ui, "Add to a storyboard", partial(self._add, ui), tip, enabled=can_add)
        imgui.end()

    @property
    def _formats(self) -> dict[str, str]:
        return {"canvas": _STILLS, "window": {"PNG": ".png"}}.get(self.subject, _ANIMATIONS)

    def _choices(self, ui: Ui) -> None:
        playhead = ui.workspace.mode.playhead
        has = {
            "steps": playhead.steps.last > 0,
            "ticks": playhead.ticks.last > 0,
        }
        subjects = {name: tip for name, tip in _SUBJECTS.items() if has.get(name, True)}
        self.subject = self.subject if self.subject in subjects else "canvas"
        widgets.segments(ui, self.subject, subjects, partial(setattr, self, "subject"))
        self.format = self.format if self.format in self._formats else next(iter(self._formats))
        widgets.picker(
            ui, "Format", self.format, list(self._formats), partial(setattr, self, "format")
        )
        widgets.label(ui, "Scale")
        widgets.segments(ui, self.scale, _SCALES, partial(setattr, self, "scale"))
        if self.subject == "ticks":
            self.ticks = self.ticks or Vec(
                max(playhead.ticks.first, playhead.tick_number - 600),
                min(playhead.ticks.last, playhead.tick_number + 240),
            )
            widgets.pair_field(
                ui, "Range", self.ticks, self._set_ticks, "The first and the last tick"
            )
        if self.subject != "window":
            widgets.switch(
                ui, "With the caption", self.captioned, partial(setattr, self, "captioned")
            )

    def _set_ticks(self, typed: Vec) -> None:
        self.ticks = Vec(*sorted(limits.TRACE_TICK.check("a tick", round(tick)) for tick in typed))

    @property
    def _fields(self) -> dict[str, Any]:
        caption = "Tick {tick}" if self.subject == "ticks" else "{sentence}"
        fields: dict[str, Any] = {
            "scale": int(self.scale[0]),
            "caption": caption if self.captioned else "",
        }
        if self.subject == "ticks" and self.ticks:
            fields["ticks"] = tuple(map(int, self.ticks))
        return fields

    def _save(self, ui: Ui) -> None:
        ui.show_export = False
        if self.subject == "window":
            ui.screenshot_scale = self._fields["scale"]
        else:
            ui.guide.save_figure(ui.hooks.shots_folder, self._formats[self.format], **self._fields)

    def _add(self, ui: Ui) -> None:
        ui.show_export = False
        add_to_storyboard(ui, self._formats[self.format], **self._fields)
