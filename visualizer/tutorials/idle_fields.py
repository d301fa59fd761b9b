"""Fields that cannot apply where they stand. They are warned of, as released files must open."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from visualizer.core.errors import InputError, ignored
from visualizer.core.settings import Fields, spelled
from visualizer.formats.open_options import options_for
from visualizer.scenes.model.rules import RULE_SPECS
from visualizer.tutorials.fields import figure_of, merged
from visualizer.workspace.modes.registry import mode_of
from visualizer.workspace.view import Presentation, View

PRESENTATION = spelled(Presentation())
STILL, ANIMATION, PAGE = "a still", "an animation", "a lesson's page"


def unfit_for(name: str, view: View, medium: str) -> str | None:
    """What it is about a view that leaves a field with nothing to do, if anything does."""
    mode, own = mode_of(view.settings), spelled(view.settings)
    is_image = mode.subject == "image"
    if name == "vary":
        return None
    if name in RULE_SPECS:
        return unfit_for("overrides", view, medium)
    if name in PRESENTATION or name == "strip":
        is_timing = name in ("pace", "hold")
        is_for_the_web = name in ("size", "alt", "pace", "caption")
        return (
            medium
            if (medium == PAGE and not is_for_the_web) or (medium == STILL and is_timing)
            else None
        )
    if name in spelled(view.body_change):
        return None if mode.subject == "scene" else f"{mode.name} mode"
    if name in spelled(view.options):
        return None if name in options_for(mode.subject, view.path) else view.path.name
    if name in spelled(view.search) and is_image:
        is_used = own.get("all_methods") or own.get("compare") or "tilted" in own.values()
        is_idle = name in view.search.idle and not is_used
        return f"the method {view.search.method}" if is_idle else None
    if name == "phase" and name in mode.moment_fields and view.moment.at_step is not None:
        return "a view whose 'at_step' names the step"
    if name == "slack" and name in own and own["max_tests"] is None and medium != PAGE:
        return "an audit with no 'max_tests'"
    if name == "ball" and own.get("shape"):
        return "a view with a 'shape'"
    if name == "view" and not is_image:
        return f"{mode.name} mode"
    if name in own or name in mode.moment_fields:
        # On a page, the reader may yet click.
        needs_place = is_image and medium != PAGE and mode.place_field
        is_unplaced = needs_place and getattr(view.settings, needs_place) is None
        return (
            f"a {mode.name} with no '{next(n for n in own if 'shape' not in n)}'"
            if is_unplaced
            else None
        )
    is_common = (
        name in spelled(view.appearance) or name == mode.subject or (name == "mode" and is_image)
    )
    return None if is_common else f"{mode.name} mode"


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
