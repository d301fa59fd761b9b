"""The fields that describe a view, in storyboards and in lessons."""

import itertools
import unicodedata
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.conventions import CONVENTIONS
from visualizer.core.errors import InputError, blame, choose
from visualizer.core.geometry import Box
from visualizer.core.limits import Range
from visualizer.core.samples import referred_to
from visualizer.figures.draw.style import OVERLAYS
from visualizer.figures.draw.theme import THEMES
from visualizer.figures.mask.audit import COLOURINGS
from visualizer.figures.mask.layer import VIEWS
from visualizer.figures.scene.tick_words import PHASE_TITLES
from visualizer.formats.scene_reader import read_rule_changes
from visualizer.formats.tables import Table
from visualizer.masks.mask import OUTSIDES
from visualizer.masks.rules import SolidRule
from visualizer.motion.ball import MOTIONS
from visualizer.normals.methods import BUILT_IN
from visualizer.scenes.model.rules import RULE_SETS

View = Mapping[str, Any]
"""Checked fields by name. A field that is None has been switched off."""

IMAGE_MODES = {"ball": "velocity", "walk": "speed", "audit": "colour_by", "probe": "at"}
"""Each with the field that implies it."""
SOURCES = ("image", "scene", "trace")
FILES = (*SOURCES, "tileset")
_LONGEST_TEXT = 2000
_Reader = Callable[[Table, str], Any]


def _word(valid: Collection[str]) -> _Reader:
    return lambda table, name: table.word(name, None, valid)


def _number(allowed: Range) -> _Reader:
    return lambda table, name: table.number(name, None, allowed)


def _whole(allowed: Range) -> _Reader:
    return lambda table, name: table.whole(name, None, allowed)


def _vector(allowed: Range = limits.COORDINATE) -> _Reader:
    return lambda table, name: table.vector(name, None, allowed)


def _flag(table: Table, name: str) -> bool | None:
    return table.flag(name, None)


def _box(table: Table, name: str) -> Box | None:
    return table.box(name, None)


def _text(table: Table, name: str) -> str:
    if len(text := table.text(name, "")) > _LONGEST_TEXT:
        raise InputError(f"{name} is longer than the limit of {_LONGEST_TEXT:,} characters")
    return text


def _caption(table: Table, name: str) -> str:
    """Accents are joined to their letters, as the font would draw them apart."""
    return (
        "{sentence}"
        if table.raw(name) is True
        else unicodedata.normalize("NFC", _text(table, name))
    )


def _solid(table: Table, name: str) -> str:
    with blame(name):
        return str(SolidRule.parse(table.text(name, "")))


def _overlays(table: Table, name: str) -> list[str]:
    return [choose(f"overlay in {name}:", word, OVERLAYS) for word in table.texts(name)]


def _previous(table: Table, name: str) -> float | str | None:
    if isinstance(table.raw(name), str):
        return table.word(name, None, ("tilted",))
    return table.number(name, None, limits.COORDINATE)


def _at_step(table: Table, name: str) -> int | str | None:
    is_name = isinstance(table.raw(name), str)
    return table.text(name, "").lower() if is_name else table.whole(name, None, limits.COORDINATE)


def _ticks(table: Table, name: str) -> tuple[int, int]:
    if not isinstance(table.raw(name), list):
        return 1, table.whole(name, 1, limits.TICKS)
    first, last = map(int, _vector(limits.TRACE_TICK)(table, name))
    if first > last:
        raise InputError(f"{name} must be [first, last], and {first} comes after {last}")
    return first, last


def _strip(table: Table, name: str) -> list[Any]:
    if not 1 <= len(cells := table.items(name)) <= limits.STRIP_CELLS:
        raise InputError(f"{name} must have from 1 to {limits.STRIP_CELLS} cells")
    return cells


FIELDS: dict[str, _Reader] = {
    # What is shown
    "mode": _word(IMAGE_MODES),
    "image": _text,
    "scene": _text,
    "trace": _text,
    "sector": _text,
    "tileset": _text,
    "layers": Table.texts,
    "sprite": _box,
    "solid": _solid,
    "invert": _flag,
    "outside": _word(OUTSIDES),
    "at": _vector(),
    "snap": _flag,
    "previous": _previous,
    "incoming": _vector(),
    "method": _word(BUILT_IN),
    "radius": _number(limits.RADIUS),
    "step": _number(limits.STEP),
    "tolerance": _number(limits.TOLERANCE),
    "from": _vector(),
    "velocity": _vector(limits.BALL_VELOCITY),
    "ball": _number(limits.BALL_RADIUS),
    "gravity": _number(limits.GRAVITY),
    "restitution": _number(limits.RESTITUTION),
    "friction": _number(limits.FRICTION),
    "motion": _word(MOTIONS),
    "spray": _whole(limits.SPRAY),
    "bounce": _whole(limits.PATH_TICKS),
    "speed": _number(limits.WALK_SPEED),
    "compare": _word(BUILT_IN),
    "duration": _whole(limits.PATH_TICKS),
    "all_methods": _flag,
    "colour_by": _word(COLOURINGS),
    "max_tests": _number(limits.TEST_BUDGET),
    "rules": _word(RULE_SETS),
    "overrides": read_rule_changes,
    "ghost": _word(RULE_SETS),
    "body": _text,
    "all_steps": _flag,
    # When
    "tick": _whole(limits.TRACE_TICK),
    "ticks": _ticks,
    "phase": _word(PHASE_TITLES),
    "at_step": _at_step,
    "pace": _number(Range(0.05, 20)),
    "hold": _number(Range(0, 60)),
    # How it looks
    "crop": _box,
    "zoom": _whole(Range(1, 256)),
    "size": _vector(limits.FIGURE_SIDE),
    "scale": _whole(Range(1, 4)),
    "theme": _word(THEMES),
    "transparent": _flag,
    "view": _word(VIEWS),
    "convention": _word(CONVENTIONS),
    "overlays": _overlays,
    "hide": _overlays,
    "magnifier": _flag,
    "caption": _caption,
    "alt": _text,
    "strip": _strip,
    "columns": _whole(Range(1, limits.STRIP_CELLS)),
}
_OF_A_CELL = FIELDS.keys() - {"strip", "columns", "size", "scale", "transparent", "alt", "hold"}


def read_view(table: Table, folder: Path) -> dict[str, Any]:
    """`false` switches off a field that the defaults would supply."""
    view: dict[str, Any] = {
        name: None if table.raw(name) is False else read(table, name)
        for name, read in FIELDS.items()
        if name in table
    }
    for name in FILES:
        if (typed := view.get(name)) is not None:
            view[name] = referred_to(typed, folder)
    if len(sources := [name for name in SOURCES if view.get(name)]) > 1 and "out" in table:
        raise InputError(f"{' and '.join(sources)} contradict each other; give one")
    for index, cell in enumerate(view.get("strip") or ()):
        with blame(f"strip cell {index + 1}"):
            view["strip"][index] = read_view(Table(cell, _OF_A_CELL), folder)
    return view


def merged(defaults: View, own: View) -> dict[str, Any]:
    """A view's own source, and its own way of naming a time, displace the defaults' other one."""
    view = {**defaults, **own}
    for one, other in (*itertools.permutations(SOURCES, 2), ("tick", "ticks"), ("ticks", "tick")):
        if own.get(one) is not None and other not in own:
            view.pop(other, None)
    if view.get("image") and view.get("scene"):
        del view[
            "image" if {"tick", "ticks", "phase"} & own.keys() or not view.get("at") else "scene"
        ]
    implied = [mode for mode, field in IMAGE_MODES.items() if own.get(field) is not None]
    if implied and "mode" not in own:
        view["mode"] = implied[0]
    return {name: value for name, value in view.items() if value is not None}


def mode_of(view: View) -> str:
    implied = (mode for mode, field in IMAGE_MODES.items() if field in view)
    source = source_field(view)
    return source if source != "image" else str(view.get("mode") or next(implied, "probe"))


def source_field(view: View) -> str:
    """Which of SOURCES a view shows."""
    for name in reversed(SOURCES):
        if name in view:
            return name
    raise InputError("the field 'image', 'scene' or 'trace' is missing")
