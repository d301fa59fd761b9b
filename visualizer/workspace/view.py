"""A view: all that it takes to show one thing again, as a value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.author_marks import AuthorMark
from visualizer.figures.draw.style import USUAL_TEXT_SIZE
from visualizer.formats.open_options import OpenOptions
from visualizer.normals.probing import SearchSettings
from visualizer.scenes.model.steps import Phase


@dataclass(frozen=True)
class Moment:
    """Where the playhead stands."""

    tick: int | None = None
    ticks: tuple[int, int] | None = None
    """The first and the last that an animation plays."""
    phase: Phase | None = None
    bounce: int | None = None
    at_step: int | str | None = None
    together: bool | None = None
    """Whether the detectors share their steps. They do, unless `at_step` counts single tests."""


@dataclass(frozen=True)
class Appearance:
    """None leaves the choice to the window's preferences, or to FIGURE_APPEARANCE."""

    crop: Box | None = None
    view: str = "both"
    overlays: tuple[str, ...] | None = None
    show: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    theme: str | None = None
    convention: str | None = None
    magnifier: bool | None = None
    text_size: float | None = None
    marks: tuple[AuthorMark, ...] = ()


FIGURE_APPEARANCE = Appearance(
    theme="light", convention="gamemaker", magnifier=False, text_size=USUAL_TEXT_SIZE
)


@dataclass(frozen=True)
class Presentation:
    """What only a recorded figure has."""

    size: Vec | None = None
    zoom: int | None = None
    scale: int = 1
    transparent: bool = False
    caption: str | None = None
    alt: str | None = None
    pace: float = 1
    hold: float = 2.5
    columns: int | None = None


@dataclass(frozen=True)
class View:
    path: Path
    settings: Any
    """Of one of the modes, which its type tells."""
    options: OpenOptions = field(default_factory=OpenOptions)
    search: SearchSettings = field(default_factory=SearchSettings)
    moment: Moment = field(default_factory=Moment)
    appearance: Appearance = field(default_factory=Appearance)
    presentation: Presentation = field(default_factory=Presentation)


class Figure(NamedTuple):
    views: Sequence[View]
    strip: Presentation | None = None
    """Of the whole, when the views are cells side by side."""
    vary: Mapping[str, Sequence[Any]] = {}
    """The values of each field that varies."""
    variants: Sequence[Sequence[View]] = ()
    """The views for each combination of those, with the last field changing fastest."""
