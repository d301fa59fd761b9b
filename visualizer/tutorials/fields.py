"""The fields of storyboards and lessons, and the views that they describe."""

import itertools
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, choose
from visualizer.core.samples import referred_to
from visualizer.core.settings import (
    Fields,
    Reader,
    a_flag,
    a_text,
    a_word,
    built,
    readers_of,
    spelled,
)
from visualizer.core.tables import Table
from visualizer.formats.levels.choices import selectors_in
from visualizer.guests.function import split_spec
from visualizer.guests.moving import MOVE
from visualizer.normals.methods import CUSTOM
from visualizer.scenes.model.parts import USES
from visualizer.scenes.model.rules import RULE_SPECS, RuleValue, check_rule
from visualizer.tutorials.vary import combinations, read_vary
from visualizer.workspace.modes.registry import MODES, OVERLAYS, mode_of
from visualizer.workspace.sources import SUBJECTS
from visualizer.workspace.view import Figure, Presentation, View

FILES = (*SUBJECTS, "tileset", "shape")
_IMAGE_MODES = {mode.name: mode for mode in MODES if mode.subject == "image"}


def _overlays(table: Table, name: str) -> tuple[str, ...]:
    return tuple(choose(f"overlay in {name}:", word, OVERLAYS) for word in table.texts(name))


def _strip(table: Table, name: str) -> list[Any]:
    if not 1 <= len(cells := table.items(name)) <= limits.STRIP_CELLS:
        raise InputError(f"{name} must have from 1 to {limits.STRIP_CELLS} cells")
    return cells


def _a_rule(table: Table, name: str) -> RuleValue:
    return check_rule(name, table.raw(name))[1]


FIELDS: dict[str, Reader] = {
    **dict.fromkeys(SUBJECTS, a_text),
    "mode": a_word(_IMAGE_MODES),
    **{name: read for mode in MODES for name, read in readers_of(mode.first_settings).items()},
    **readers_of(View),
    # These are declared as texts, in packages that cannot know which texts are valid.
    **dict.fromkeys(USES, selectors_in),
    **dict.fromkeys(("overlays", "show", "hide"), _overlays),
    "strip": _strip,
    "vary": lambda table, name: read_vary(table.mapping(name), _VARIABLE),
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
        file, name = split_spec(spec, MOVE.usual_name)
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
