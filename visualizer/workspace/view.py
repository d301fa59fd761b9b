"""A view: all that it takes to show one thing again, as a value."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, get_args

from visualizer.core import limits
from visualizer.core.conventions import CONVENTIONS
from visualizer.core.errors import InputError, blame
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.limits import Range
from visualizer.core.settings import (
    a_box,
    a_flag,
    a_number,
    a_text,
    a_vector,
    a_whole,
    a_word,
    read_one,
    setting,
    some_texts,
)
from visualizer.core.tables import Table
from visualizer.figures.draw.camera import ZOOM
from visualizer.figures.draw.shapes import AuthorMark
from visualizer.figures.draw.style import THEMES, USUAL_TEXT_SIZE
from visualizer.figures.terrain.layer import VIEWS
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.pipeline.steps import Phase
from visualizer.platformer.scenes.scene import GROUPS, RESPONSES
from visualizer.terrain.normals.probing import SearchSettings


def _at_step(table: Table, name: str) -> int | str | None:
    is_name = isinstance(table.raw(name), str)
    return table.text(name, "").lower() if is_name else table.whole(name, None, limits.COORDINATE)


def _ticks(table: Table, name: str) -> tuple[int, int]:
    if not isinstance(table.raw(name), list):
        return 1, table.whole(name, 1, limits.TICKS)
    first, last = map(int, a_vector(limits.TRACE_TICK)(table, name))
    if first > last:
        raise InputError(f"{name} must be [first, last], and {first} comes after {last}")
    return first, last


def _marks(table: Table, name: str) -> tuple[AuthorMark, ...]:
    marks = []
    for place, raw in table.each(name, limits.MARKS):
        with blame(place):
            own = Table(raw, AuthorMark._fields)
            own.require("at")
            text = unicodedata.normalize("NFC", a_text(own, "text"))
            marks.append(AuthorMark(own.vector("at", ZERO), text, own.vector("to", None)))
    return tuple(marks)


def _caption(table: Table, name: str) -> str:
    """Accents are joined to their letters, as the font would draw them apart."""
    typed = "{sentence}" if table.raw(name) is True else a_text(table, name)
    return unicodedata.normalize("NFC", typed)


def _words(table: Table, name: str) -> tuple[tuple[str, str], ...]:
    if len(given := table.mapping(name)) > limits.MARKS:
        raise InputError(f"{name} holds at most {limits.MARKS} entries")
    own = ((ours, read_one(a_text, name, theirs)) for ours, theirs in given.items())
    return tuple((ours, unicodedata.normalize("NFC", theirs)) for ours, theirs in own)


@dataclass(frozen=True)
class Finish:
    """An author's last touches to a figure."""

    words: tuple[tuple[str, str], ...] = setting((), _words)
    legend_at: Vec = setting(Vec(0, 1), a_vector(Range(0, 1)))
    magnifier_at: Vec | None = setting(None, a_vector(Range(0, 1)))


@dataclass(frozen=True)
class Moment:
    """Where the playhead stands."""

    tick: int | None = setting(None, a_whole(limits.TRACE_TICK))
    ticks: tuple[int, int] | None = setting(None, _ticks)
    """The first and the last that an animation plays."""
    phase: Phase | None = setting(None, a_word(get_args(Phase)))
    bounce: int | None = setting(None, a_whole(limits.PATH_TICKS))
    at_step: int | str | None = setting(None, _at_step)
    together: bool | None = setting(None, a_flag)
    """Whether the detectors share their steps. They do, unless `at_step` counts single tests."""


@dataclass(frozen=True)
class Appearance:
    """None leaves the choice to the window's preferences, or to FIGURE_APPEARANCE."""

    crop: Box | None = setting(None, a_box)
    view: str = setting("both", a_word(VIEWS))
    overlays: tuple[str, ...] | None = setting(None, some_texts)
    show: tuple[str, ...] = setting((), some_texts)
    hide: tuple[str, ...] = setting((), some_texts)
    theme: str | None = setting(None, a_word(THEMES))
    convention: str | None = setting(None, a_word(CONVENTIONS))
    magnifier: bool | None = setting(None, a_flag)
    text_size: float | None = setting(None, a_number(limits.TEXT_SIZE))
    marks: tuple[AuthorMark, ...] = setting((), _marks)
    finish: Finish = field(default_factory=Finish)


FIGURE_APPEARANCE = Appearance(
    theme="light", convention="gamemaker", magnifier=False, text_size=USUAL_TEXT_SIZE
)


@dataclass(frozen=True)
class Presentation:
    """What only a recorded figure has."""

    size: Vec | None = setting(None, a_vector(limits.FIGURE_SIDE))
    zoom: float | None = setting(None, a_number(ZOOM))
    scale: int = setting(1, a_whole(Range(1, 4)))
    transparent: bool = setting(False, a_flag)
    caption: str | None = setting(None, _caption)
    alt: str | None = setting(None, a_text)
    pace: float = setting(1, a_number(Range(0.05, 20)))
    seconds: float | None = setting(None, a_number(Range(1, 600)))
    """Of the whole animation, in place of a pace."""
    hold: float = setting(2.5, a_number(Range(0, 60)))
    columns: int | None = setting(None, a_whole(Range(1, limits.STRIP_CELLS)))


@dataclass(frozen=True)
class BodyChange:
    """How one body of a scene starts, where that is not as its file says."""

    name: str | None = setting(None, a_text, "change_body")
    group: str | None = setting(None, a_word(GROUPS))
    response: str | None = setting(None, a_word(RESPONSES))
    start_at: Vec | None = setting(None, a_vector())
    start_velocity: Vec | None = setting(None, a_vector(limits.SPEED))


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
    body_change: BodyChange = field(default_factory=BodyChange)


class Figure(NamedTuple):
    views: Sequence[View]
    strip: Presentation | None = None
    """Of the whole, when the views are cells side by side."""
    vary: Mapping[str, Sequence[Any]] = {}
    """The values of each field that varies."""
    variants: Sequence[Sequence[View]] = ()
    """The views for each combination of those, with the last field changing fastest."""


def as_plain_data(name: str, value: Any) -> Any:
    """A field's value as a file holds it."""
    if name == "marks":
        return [{key: to for key, to in mark._asdict().items() if to} for mark in value]
    if name in ("overrides", "words"):
        return dict(value)
    return str(value) if name in ("solid", "shape") else value
