"""The fields of storyboards and lessons, and the views that they describe."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, choose, ignored
from visualizer.core.geometry import ZERO
from visualizer.core.samples import referred_to
from visualizer.core.settings import (
    Fields,
    Reader,
    a_flag,
    a_text,
    a_word,
    built,
    read_one,
    readers_of,
    spelled,
)
from visualizer.core.tables import Table, field_name
from visualizer.core.text import number
from visualizer.platformer.levels.choices import selectors_in
from visualizer.platformer.options import options_for
from visualizer.platformer.scenes.level import USES
from visualizer.platformer.scenes.rules import RULE_SPECS, RuleValue, check_rule
from visualizer.terrain.normals.methods import CUSTOM
from visualizer.usercode.function import split_spec
from visualizer.usercode.moving import MOVE
from visualizer.workspace.modes.registry import MODES, OVERLAYS, mode_of
from visualizer.workspace.sources import SUBJECTS
from visualizer.workspace.view import Figure, Presentation, View

FILES = (*SUBJECTS, "tileset", "shape")
_IMAGE_MODES = {mode.name: mode for mode in MODES if mode.subject == "image"}
PRESENTATION = spelled(Presentation())
STILL, ANIMATION, WEB_PAGE, PAGE = "a still", "an animation", "a web page", "a lesson's page"
_OF_THE_WHOLE = {"strip", "columns", "size", "scale", "transparent", "alt", "hold", "vary"}
_NEVER_VARIED = {*FILES, "move", "caption", "marks", "overrides", "pace", "zoom"}
_NEVER_VARIED |= {"words", "seconds"}
_ON_A_PAGE = ("size", "alt", "pace", "caption")


def read_vary(raw: Mapping[str, Any], readers: Mapping[str, Reader]) -> dict[str, list[Any]]:
    with blame("vary"):
        table = Table(raw, readers)
        listed = {name: _listed(name, table.raw(name)) for name in map(field_name, raw)}
        if (total := math.prod(map(len, listed.values()))) > limits.VARIANTS:
            sizes = " times ".join(f"{len(values):,}" for values in listed.values())
            limit = f"the limit is {limits.VARIANTS}"
            raise InputError(f"{sizes} values make {total:,} variants; {limit}")
        return {name: [read_one(readers[name], name, v) for v in listed[name]] for name in listed}


def _listed(name: str, raw: object) -> Sequence[Any]:
    if isinstance(raw, Mapping) and any(isinstance(end, list) for end in raw.values()):
        return _along_a_line(Table(raw, ("from", "to", "count")))
    if isinstance(raw, Mapping):
        span = Table(raw, ("from", "to", "by"))
        span.require("from", "to")
        first, last = (span.number(end, 0, limits.COORDINATE) for end in ("from", "to"))
        by = math.copysign(span.number("by", 1, limits.SIZE), last - first)
        if (total := math.floor((last - first) / by + 1e-9) + 1) > limits.VARIANTS:
            raise InputError(f"{name} takes {total:,} values; the limit is {limits.VARIANTS}")
        return [round(first + by * index, 9) for index in range(total)]
    if not isinstance(raw, list) or not raw:
        raise InputError(f"{name} must be a list of values, or {{ from = 2, to = 24, by = 2 }}")
    return raw


def _along_a_line(span: Table) -> list[list[float]]:
    span.require("from", "to", "count")
    first, last = span.vector("from", ZERO), span.vector("to", ZERO)
    total = span.whole("count", 2, limits.Range(2, limits.VARIANTS))
    points = (first.towards(last, index / (total - 1)) for index in range(total))
    return [[round(part, 2) for part in point] for point in points]


def combinations(vary: Mapping[str, Sequence[Any]]) -> list[Fields]:
    return [dict(zip(vary, values, strict=True)) for values in itertools.product(*vary.values())]


def spoken(value: object) -> str:
    """A value as a label shows it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return number(value, 4)
    return f"({', '.join(map(spoken, value))})" if isinstance(value, tuple) else str(value)


def described(variant: Fields) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {spoken(value)}" for name, value in variant.items())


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
_OF_A_CELL = FIELDS.keys() - _OF_THE_WHOLE
_VARIABLE: dict[str, Reader] = {name: FIELDS[name] for name in sorted(_OF_A_CELL - _NEVER_VARIED)}
_VARIABLE |= dict.fromkeys(RULE_SPECS, _a_rule)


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
    cells = cells_of(fields)
    variants = [[view_of(_varied(cell, each)) for cell in cells] for each in combinations(vary)]
    # Where a figure gives a varied field a value of its own, that is where it opens.
    own = {**dict(fields.get("overrides", ())), **fields}
    first = {name: own.get(name, values[0]) for name, values in vary.items()}
    views = [view_of(_varied(cell, first)) for cell in cells]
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


def unfit_for(name: str, view: View, medium: str) -> str | None:
    """What it is about a view that leaves a field with nothing to do, if anything does."""
    mode, name = mode_of(view.settings), "overrides" if name in RULE_SPECS else name
    if name in (*PRESENTATION, "strip"):
        is_idle = {PAGE: name not in _ON_A_PAGE, STILL: name in ("pace", "hold", "seconds")}
        return medium if is_idle.get(medium) else None
    if name == "legend_at" and medium == WEB_PAGE:
        return f"{medium}, which has its key under the picture"
    if name in spelled(view.options):
        return None if name in options_for(mode.subject, view.path) else view.path.name
    if name in spelled(view.search) and mode.subject == "image":
        return _unfit_for_the_search(name, view)
    if name in spelled(view.settings) or name in mode.moment_fields:
        return _unfit_for_the_mode(name, view, medium)
    common = {"vary", mode.subject, *spelled(view.appearance)} - {"view"}
    own = {"image": ("mode", "view"), "scene": spelled(view.body_change)}.get(mode.subject, ())
    return None if name in common or name in own else f"{mode.name} mode"


def _unfit_for_the_search(name: str, view: View) -> str | None:
    own = spelled(view.settings)
    is_used = own.get("all_methods") or own.get("compare") or "tilted" in own.values()
    return f"the method {view.search.method}" if name in view.search.idle and not is_used else None


def _unfit_for_the_mode(name: str, view: View, medium: str) -> str | None:
    mode, own = mode_of(view.settings), spelled(view.settings)
    if name == "phase" and view.moment.at_step is not None:
        return "a view whose 'at_step' names the step"
    if name == "ball" and own.get("shape"):
        return "a view with a 'shape'"
    if medium == PAGE:  # The reader may yet click.
        return None
    if name == "slack" and own["max_tests"] is None:
        return "an audit with no 'max_tests'"
    place = mode.place_field
    if mode.subject == "image" and place and getattr(view.settings, place) is None:
        return f"a {mode.name} with no '{next(each for each in own if 'shape' not in each)}'"
    return None


def idle_fields(defaults: Fields, tables: Iterable[tuple[str, Fields, str]]) -> Iterator[str]:
    """A sentence for each. A table is its name in messages, its own fields and its medium."""
    everywhere: list[tuple[View, str]] = []
    for place, own, medium in tables:
        fields = merged(defaults, own)
        with suppress(InputError):  # Said when it is shown.
            figure = figure_of(fields)
            views = [(view, medium) for view in itertools.chain(figure.views, *figure.variants)]
            yield from _idle(place, own, views)
            yield from _idle(f"{place}: vary", own.get("vary") or {}, views)
            for index, cell in enumerate(own.get("strip") or ()):
                yield from _idle(f"{place}: strip cell {index + 1}", cell, [views[index]])
            if own.get("columns") and not {"strip", "vary"} & fields.keys() and medium != PAGE:
                yield ignored(f"{place}: columns", "a figure with no strip")
            everywhere += views
    yield from _idle("defaults", defaults, everywhere)


def _idle(place: str, fields: Fields, views: Sequence[tuple[View, str]]) -> Iterator[str]:
    for name, value in fields.items():
        causes = dict.fromkeys(unfit_for(name, view, medium) for view, medium in views)
        if value is not None and value is not False and causes and None not in causes:
            yield ignored(f"{place}: {name}", " or ".join(filter(None, causes)))
