"""How figures look: a colour for each thing in a dark and a light theme, and the user's choices.

The hues follow Okabe and Ito's palette for colour-blind readers, and nothing relies on hue alone.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from visualizer.core.conventions import CONVENTIONS, Convention
from visualizer.core.geometry import Vec

COMMON_OVERLAYS = {
    "code": "The pseudo-code beside the picture, with its current line lit",
    "labels": "Names and numbers on the canvas",
    "legend": "What the marks mean",
    "grid": "The pixel grid, once pixels are large, or the tile grid",
}

USUAL_TEXT_SIZE = 12.5
EXTRA_OVERLAYS = frozenset({"reference", "components", "code", "numbers", "beside"})
"""Off until they are asked for."""


class Colour(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int = 255

    def faded(self, opacity: float) -> Colour:
        return Colour(self.red, self.green, self.blue, round(self.alpha * opacity))

    def mixed(self, other: Colour, share: float) -> Colour:
        return Colour(*(round(a + (b - a) * share) for a, b in zip(self, other, strict=True)))


def rgb(value: int) -> Colour:
    return Colour(value >> 16, value >> 8 & 255, value & 255)


@dataclass(frozen=True)
class Theme:
    canvas: Colour
    paper: Colour
    """The air inside an image or a scene."""
    panel: Colour
    control: Colour
    border: Colour
    text: Colour
    muted: Colour
    accent: Colour
    solid: Colour
    left: Colour
    right: Colour
    normal: Colour
    incoming: Colour
    reflected: Colour
    previous: Colour
    warning: Colour
    failure: Colour


THEMES = {
    "dark": Theme(
        canvas=rgb(0x101318),
        paper=rgb(0x181C23),
        panel=rgb(0x1E232B),
        control=rgb(0x2C333F),
        border=rgb(0x353D4A),
        text=rgb(0xE8EBF0),
        muted=rgb(0x9AA4B4),
        accent=rgb(0x4C8DF6),
        solid=rgb(0x56637A),
        left=rgb(0x5BC0FA),
        right=rgb(0xFFA630),
        normal=rgb(0x35E0A8),
        incoming=rgb(0xF4EA5C),
        reflected=rgb(0xF594CB),
        previous=rgb(0xB9AEF5),
        warning=rgb(0xFFC857),
        failure=rgb(0xFF7358),
    ),
    "light": Theme(
        canvas=rgb(0xE6E9EE),
        paper=rgb(0xFFFFFF),
        panel=rgb(0xF6F7F9),
        control=rgb(0xE1E5EB),
        border=rgb(0xC9CFD8),
        text=rgb(0x1C222B),
        muted=rgb(0x5B6575),
        accent=rgb(0x2468D8),
        solid=rgb(0xC2CAD6),
        left=rgb(0x0069B4),
        right=rgb(0xC85A00),
        normal=rgb(0x00845C),
        incoming=rgb(0x86700A),
        reflected=rgb(0xB23A86),
        previous=rgb(0x6A58C4),
        warning=rgb(0x9C6500),
        failure=rgb(0xC9301A),
    ),
}


@dataclass(frozen=True)
class Style:
    """The user's choices about how figures look."""

    theme: Theme = THEMES["light"]
    convention: Convention = CONVENTIONS["gamemaker"]
    hidden: frozenset[str] = frozenset()
    view: str = "both"
    transparent: bool = False
    extras: frozenset[str] = frozenset()
    text_size: float = USUAL_TEXT_SIZE
    is_close_up: bool = False
    """Whether a probe is the subject, and so shows its search however small it is."""
    surround: Colour | None = None
    """What lies round an image in the window. In a figure, its free space goes on."""
    legend_at: Vec | None = Vec(0, 1)
    """In shares of the room that it can move in. None leaves it to a page, which has it apart."""
    words: tuple[tuple[str, str], ...] = ()
    """Our own, each with the author's in its place."""

    @property
    def text_scale(self) -> float:
        return self.text_size / USUAL_TEXT_SIZE

    def shows(self, overlay: str) -> bool:
        return overlay in self.extras if overlay in EXTRA_OVERLAYS else overlay not in self.hidden

    def worded(self, ours: str) -> str:
        return dict(self.words).get(ours, ours)

    def without(self, *overlays: str) -> Style:
        return replace(self, hidden=self.hidden.union(overlays))
