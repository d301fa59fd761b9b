"""The fields of storyboards and lessons, and the views that they describe."""

import itertools
import unicodedata
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.conventions import CONVENTIONS
from visualizer.core.errors import InputError, blame, choose
from visualizer.core.geometry import ZERO, Box
from visualizer.core.limits import Range
from visualizer.core.samples import referred_to
from visualizer.figures.draw.author_marks import AuthorMark
from visualizer.figures.draw.theme import THEMES
from visualizer.figures.mask.layer import VIEWS
from visualizer.figures.scene.tick_words import PHASE_TITLES
from visualizer.formats.levels.choices import selectors_in
from visualizer.formats.scene_reader import read_rule_changes
from visualizer.formats.settings import (
    Fields,
    Reader,
    a_flag,
    a_number,
    a_text,
    a_vector,
    a_whole,
    a_word,
    built,
    readers_of,
    spelled,
)
from visualizer.formats.tables import Table
from visualizer.masks.mask import OUTSIDES
from visualizer.masks.rules import SolidRule
from visualizer.normals.methods import CUSTOM, METHODS
from visualizer.scenes.model.parts import USES
from visualizer.scenes.model.rules import RULE_SETS, RULE_SPECS, RuleValue, check_rule
from visualizer.scenes.resolvers.own_contract import USUAL_NAME
from visualizer.tutorials.vary import combinations, read_vary
from visualizer.usercode.loading import split_spec
from visualizer.workspace.modes.registry import MODES, OVERLAYS, mode_of
from visualizer.workspace.sources import SUBJECTS
from visualizer.workspace.view import Figure, Presentation, View

FILES = (*SUBJECTS, "tileset")
_IMAGE_MODES = {mode.name: mode for mode in MODES if mode.subject == "image"}


def _box(table: Table, name: str) -> Box | None:
    return table.box(name, None)


def _caption(table: Table, name: str) -> str:
    """Accents are joined to their letters, as the font would draw them apart."""
    typed = "{sentence}" if table.raw(name) is True else a_text(table, name)
    return unicodedata.normalize("NFC", typed)


def _solid(table: Table, name: str) -> SolidRule:
    with blame(name):
        return SolidRule.parse(table.text(name, ""))


def _overlays(table: Table, name: str) -> tuple[str, ...]:
    return tuple(choose(f"overlay in {name}:", word, OVERLAYS) for word in table.texts(name))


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


def _strip(table: Table, name: str) -> list[Any]:
    if not 1 <= len(cells := table.items(name)) <= limits.STRIP_CELLS:
        raise InputError(f"{name} must have from 1 to {limits.STRIP_CELLS} cells")
    return cells


def _marks(table: Table, name: str) -> tuple[AuthorMark, ...]:
    marks = []
    for place, raw in table.each(name, limits.MARKS):
        with blame(place):
            own = Table(raw, AuthorMark._fields)
            own.require("at")
            text = unicodedata.normalize("NFC", a_text(own, "text"))
            marks.append(AuthorMark(own.vector("at", ZERO), text, own.vector("to", None)))
    return tuple(marks)


def _a_rule(table: Table, name: str) -> RuleValue:
    return check_rule(name, table.raw(name))[1]


FIELDS: dict[str, Reader] = {
    # What is shown
    **dict.fromkeys((*FILES, "sector"), a_text),
    "layers": lambda table, name: tuple(table.texts(name)),
    "level": a_text,
    **dict.fromkeys(USES, selectors_in),
    "top_down": a_flag,
    "sprite": _box,
    "solid": _solid,
    "invert": a_flag,
    "clean": a_whole(limits.SPECK_PIXELS),
    "outside": a_word(OUTSIDES),
    "rules": a_word(RULE_SETS),
    "overrides": lambda table, name: tuple(read_rule_changes(table, name).items()),
    "move": a_text,
    "method": a_word(METHODS),
    "radius": a_number(limits.RADIUS),
    "step": a_number(limits.STEP),
    "tolerance": a_number(limits.TOLERANCE),
    "mode": a_word(_IMAGE_MODES),
    **{name: read for mode in MODES for name, read in readers_of(mode.first_settings).items()},
    # When
    "tick": a_whole(limits.TRACE_TICK),
    "ticks": _ticks,
    "phase": a_word(PHASE_TITLES),
    "bounce": a_whole(limits.PATH_TICKS),
    "at_step": _at_step,
    "together": a_flag,
    "pace": a_number(Range(0.05, 20)),
    "hold": a_number(Range(0, 60)),
    # How it looks
    "crop": _box,
    "zoom": a_whole(Range(1, 256)),
    "size": a_vector(limits.FIGURE_SIDE),
    "scale": a_whole(Range(1, 4)),
    "theme": a_word(THEMES),
    "transparent": a_flag,
    "view": a_word(VIEWS),
    "convention": a_word(CONVENTIONS),
    "overlays": _overlays,
    "show": _overlays,
    "hide": _overlays,
    "magnifier": a_flag,
    "text_size": a_number(limits.TEXT_SIZE),
    "marks": _marks,
    "caption": _caption,
    "alt": a_text,
    "strip": _strip,
    "vary": lambda table, name: read_vary(table.mapping(name), _VARIABLE),
    "columns": a_whole(Range(1, limits.STRIP_CELLS)),
}
_OF_A_CELL = FIELDS.keys() - {
    "strip",
    "columns",
    "size",
    "scale",
    "transparent",
    "alt",
    "hold",
    "vary",
}
_VARIABLE: dict[str, Reader] = {
    name: FIELDS[name]
    for name in sorted(
        _OF_A_CELL - {*FILES, "move", "caption", "marks", "overrides", "pace", "zoom"}
    )
} | dict.fromkeys(RULE_SPECS, _a_rule)


def read_fields(table: Table, folder: Path) -> dict[str, Any]:
    """`false` switches off a field that the defaults would supply, which is then None."""
    fields: dict[str, Any] = {
        name: None if table.raw(name) is False and read is not a_flag else read(table, name)
        for name, read in FIELDS.items()
        if name in table
    }
    refuse_code(fields)
    for variant in combinations(fields.get("vary") or {}):
        refuse_code(variant)
    for name in FILES:
        if (typed := fields.get(name)) is not None:
            fields[name] = referred_to(typed, folder)
    if spec := fields.get("move"):
        file, name = split_spec(spec, USUAL_NAME)
        fields["move"] = f"{referred_to(file, folder).absolute()}:{name}"
    if len(sources := [name for name in SUBJECTS if fields.get(name)]) > 1 and "out" in table:
        raise InputError(f"{' and '.join(sources)} contradict each other; give one")
    for index, cell in enumerate(fields.get("strip") or ()):
        with blame(f"strip cell {index + 1}"):
            fields["strip"][index] = read_fields(Table(cell, _OF_A_CELL), folder)
    return fields


def refuse_code(fields: Fields) -> None:
    if CUSTOM in (fields.get("method"), fields.get("compare")):
        raise InputError("a storyboard never runs code, so it cannot hold your own function")


def merged(defaults: Fields, own: Fields) -> dict[str, Any]:
    """A view's own source, and its own way of naming a time, displace the defaults' other one."""
    fields = {**defaults, **own}
    for one, other in (*itertools.permutations(SUBJECTS, 2), ("tick", "ticks"), ("ticks", "tick")):
        if own.get(one) is not None and other not in own:
            fields.pop(other, None)
    if fields.get("image") and fields.get("scene"):
        is_of_scene = {"tick", "ticks", "phase"} & own.keys() or not fields.get("at")
        del fields["image" if is_of_scene else "scene"]
    if "mode" not in own and (implied := _implied_mode(own)):
        fields["mode"] = implied
    return {name: value for name, value in fields.items() if value is not None}


def _implied_mode(fields: Fields) -> str | None:
    plainest, *others = _IMAGE_MODES.values()
    return next((m.name for m in (*others, plainest) if fields.get(m.implied_by) is not None), None)


def cells_of(fields: Fields) -> list[Fields]:
    if "strip" not in fields:
        return [fields]
    return [merged({**fields, "caption": None}, cell) for cell in fields["strip"]]


def view_of(fields: Fields) -> View:
    subject = next((name for name in reversed(SUBJECTS) if name in fields), None)
    if subject is None:
        raise InputError("the field 'image', 'scene' or 'trace' is missing")
    mode = next(mode for mode in MODES if mode.subject == subject)
    if subject == "image":
        mode = _IMAGE_MODES[fields.get("mode") or _implied_mode(fields) or mode.name]
    settings = built(type(mode.first_settings), fields)
    view: View = built(View, {**fields, "path": fields[subject], "settings": settings})
    return view


def figure_of(fields: Fields) -> Figure:
    whole, vary = built(Presentation, fields) if "strip" in fields else None, fields.get("vary", {})
    variants = [
        [view_of(_varied(cell, variant)) for cell in cells_of(fields)]
        for variant in combinations(vary)
    ]
    # Where a figure gives a varied field a value of its own, that is where it opens.
    own = {**dict(fields.get("overrides", ())), **fields}
    first = {name: own.get(name, values[0]) for name, values in vary.items()}
    views = [view_of(_varied(cell, first)) for cell in cells_of(fields)]
    return Figure(views, whole, vary, variants if vary else ())


def _varied(fields: Fields, variant: Fields) -> Fields:
    """A rule's name stands for an entry of `overrides`."""
    rules = {name: value for name, value in variant.items() if name not in FIELDS}
    overrides = {**dict(fields.get("overrides", ())), **rules}
    return {**fields, **variant, "overrides": tuple(overrides.items())}


def fields_of(view: View) -> dict[str, Any]:
    """The opposite of `view_of`, with every field, whether it applies or not."""
    mode, fields = mode_of(view.settings), spelled(view)
    del fields["path"], fields["settings"]
    return {"mode": mode.name, mode.subject: view.path, **spelled(view.settings), **fields}
