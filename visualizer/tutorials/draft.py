"""What an author has chosen for the figure that they are about to save."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.core.settings import checked
from visualizer.core.text import parse_number, parse_pair
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import AuthorMark
from visualizer.figures.draw.style import THEMES
from visualizer.tutorials.fields import FIELDS, read_vary
from visualizer.tutorials.film import IN_A_STRIP
from visualizer.tutorials.saving import NUMBERED_FRAMES
from visualizer.workspace.modes.registry import OVERLAYS
from visualizer.workspace.view import Presentation
from visualizer.workspace.workspace import Workspace

FORMATS = {
    "Picture": {"PNG": ".png", "SVG": ".svg"},
    "Animation": {
        **{name: f".{name.lower()}" for name in ("GIF", "APNG", "WebP", "MP4", "WebM")},
        "Numbered PNGs": NUMBERED_FRAMES,
    },
    "Web page": {"HTML": ".html"},
    "Screenshot": {"PNG": ".png"},
}
OUR_CAPTION, OWN_CAPTION, NO_CAPTION = "What is happening", "My own words", "None"
CLOSE_UP, AS_SHOWN = "Close-up", "As shown"
_OF_TICKS = {
    "ball": "Tick {tick}, at {speed:.1f} px a tick",
    "walk": "Tick {tick}: the normal is {normal}",
}
_OF_A_SEARCH = {"radius": "4, 8, 16", "step": "2, 8, 30", "method": "linear, gallop, refined"}
COMPARED = {
    "probe": _OF_A_SEARCH,
    "audit": _OF_A_SEARCH,
    "ball": {"restitution": "0.3, 0.6, 0.9", "friction": "0, 0.2, 0.6", **_OF_A_SEARCH},
    "scene": {"rules": "article, x-first, repaired"},
}
"""By tool, the fields that a set of pictures may differ in, each with values to begin from."""


class Crop(NamedTuple):
    box: Box
    zoom: float
    is_chosen: bool = True
    """False if it only holds the framing still."""


@dataclass
class FigureDraft:
    workspace: Workspace
    kind: str = "Picture"
    plays: str = "Many ticks"
    format: str = "PNG"
    scale: str = "1x"
    framing: str = CLOSE_UP
    crop: Crop | None = None
    """It outranks the framing."""
    name: str = ""
    caption: str = OUR_CAPTION
    own_words: str = ""
    theme: str | None = None
    has_magnifier: bool = True
    has_legend: bool = True
    has_bounce: bool = True
    has_marks: bool = True
    compared: tuple[str, str] | None = None
    """A field, and its values as they were typed."""
    seconds: float | None = None
    size: Vec | None = None
    """None suits the size to the picture."""
    ticks: Vec | None = None
    _subject: object = None

    def catch_up(self) -> None:
        """A crop, and the like, last for as long as the figure is of the same thing."""
        mode, hidden = self.workspace.mode, self.workspace.preferences.hidden
        place = getattr(mode.settings, mode.place_field) if mode.place_field else None
        if self._subject != (subject := (mode.name, mode.file.path, place, mode.chosen_bounce)):
            self._subject, self.crop, self.seconds, self.compared = subject, None, None, None
            self.ticks, self.has_bounce = None, True
            self.has_magnifier, self.has_legend = mode.magnifies, "legend" not in hidden
            if self.has_far_marks:
                self.framing = AS_SHOWN

    @property
    def suffix(self) -> str:
        """Or NUMBERED_FRAMES."""
        return FORMATS[self.kind][self.format]

    @property
    def is_cropped(self) -> bool:
        return self.crop is not None and self.crop.is_chosen

    @property
    def theme_in_force(self) -> str:
        """Unless the author chooses, the caption suits the picture above it."""
        inks = self.workspace.mode.inked(self.workspace.preferences.style).theme
        return self.theme or next(name for name, theme in THEMES.items() if theme is inks)

    @property
    def plays_ticks(self) -> bool:
        playhead = self.workspace.mode.playhead
        is_wanted = self.plays == "Many ticks" or not playhead.steps.last
        return self.kind != "Picture" and playhead.ticks.last > 0 and is_wanted

    @property
    def played_ticks(self) -> Vec:
        playhead = self.workspace.mode.playhead
        now, ticks = playhead.tick_number, playhead.ticks
        return self.ticks or Vec(max(ticks.first, now - 600), min(ticks.last, now + 240))

    @property
    def has_far_marks(self) -> bool:
        return self._close_marks() != self.workspace.canvas.marks

    def _close_marks(self) -> list[AuthorMark]:
        mode = self.workspace.mode
        is_opened = mode.chosen_bounce or mode.playhead.has_phases
        subject = (mode.close_framing() if is_opened else None) or mode.framing()
        near = subject.grown(max(subject.size) / 4)
        return [mark for mark in self.workspace.canvas.marks if mark.is_within(near)]

    def set_kind(self, kind: str) -> None:
        self.kind, self.format = kind, next(iter(FORMATS[kind]))

    def set_framing(self, framing: str) -> None:
        self.framing, self.crop = framing, None

    def set_seconds(self, seconds: float) -> None:
        self.seconds = checked(Presentation, {"seconds": seconds})["seconds"]

    def set_ticks(self, typed: Vec) -> None:
        self.ticks = Vec(*sorted(limits.TRACE_TICK.check("a tick", round(tick)) for tick in typed))

    def set_size(self, typed: str) -> None:
        size = parse_pair("the size", typed) if typed.strip() else None
        self.size = size and limits.vector("the size", size, limits.FIGURE_SIDE)

    def compare(self, name: str | None, typed: str = "") -> None:
        compared = (name, typed or COMPARED[self.workspace.mode.name][name]) if name else None
        _vary(compared)
        if bool(compared) != bool(self.compared):
            self.has_bounce = not compared  # It would crowd the small pictures.
        self.compared, self.crop = compared, self.crop if self.is_cropped else None

    def fields(self) -> dict[str, Any]:
        mode, preferences = self.workspace.mode, self.workspace.preferences
        hidden = (preferences.hidden & OVERLAYS.keys()) - {"legend"} | (
            set() if self.has_legend else {"legend"}
        )
        fields = {"scale": int(self.scale[0]), "caption": self._caption(), **self._framing()}
        fields |= {"theme": self.theme_in_force, "hide": tuple(sorted(hidden))}
        if not self.has_marks:
            fields["marks"] = ()
        if self.kind == "Web page":
            fields["legend_at"] = None
        if self.size:
            fields |= {"size": self.size, "zoom": None}
        if self.kind != "Picture":
            fields["seconds"] = self.seconds
        elif self.compared:
            fields["vary"] = _vary(self.compared)
            # Their searches differ in length, so the step goes by its name.
            if mode.probe and not (steps := mode.playhead.steps).at_end:
                fields["at_step"] = mode.tell(steps.index).line
        if mode is self.workspace.probe and not self.has_bounce:
            fields |= {"incoming": None, "example": None}
        if self.plays_ticks:
            fields["ticks"] = tuple(map(int, self.played_ticks))
        return fields

    def _framing(self) -> dict[str, Any]:
        mode, crop = self.workspace.mode, self.crop
        if crop is None and self.framing == CLOSE_UP:
            marks = tuple(self._close_marks())
            return {"crop": None, "size": None, "magnifier": False, "marks": marks}
        if crop is None:
            camera = self.workspace.canvas.camera(mode)
            crop = Crop(camera.visible.overlap(mode.bounds()) or camera.visible, camera.zoom)
        if self.kind == "Picture" and self.compared:
            cell = Camera.fitting(Box(0, 0, *IN_A_STRIP), crop.box, whole=mode.subject == "image")
            crop = crop._replace(zoom=min(crop.zoom, cell.zoom))
        focus = mode.focus()
        is_far = focus is not None and 3 * focus.width < min(crop.box.size)
        return {
            "crop": Box(*(round(part, 3) for part in crop.box)),
            "zoom": float(f"{crop.zoom:.4g}"),
            "size": None,
            "magnifier": self.has_magnifier and is_far,
        }

    def _caption(self) -> str:
        """A page says the sentence already, and those of passing ticks could not be read."""
        if self.caption == OWN_CAPTION:
            return self.own_words
        if self.caption == NO_CAPTION or self.kind == "Web page":
            return ""
        mode = self.workspace.mode
        if self.kind == "Picture" and self.compared:
            name, has_an_answer = self.compared[0], mode is self.workspace.probe and mode.probe
            return f"{name} {{{name}}}: {{accuracy}}, in {{tests}} tests" if has_an_answer else ""
        ball = self.workspace.ball
        if mode is ball and ball.run.items and not (self.plays_ticks or ball.chosen_bounce):
            return ball.flight_sentence()
        of_ticks = _OF_TICKS.get(mode.name, mode.tick_word + " {tick}")
        return of_ticks if self.plays_ticks else "{sentence}"


def _vary(compared: tuple[str, str] | None) -> dict[str, list[Any]]:
    if compared is None:
        return {}
    words = compared[1].replace(",", " ").split()
    values = [word if word[0].isalpha() else parse_number(word) for word in words]
    return read_vary({compared[0]: values}, FIELDS)
