"""The side panel as a list of sections, of which most are folded away until they are wanted."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from imgui_bundle import imgui

from visualizer.tutorials.controls import named_in
from visualizer.window.ui import Ui
from visualizer.window.widgets import Action, setter


class Section(NamedTuple):
    title: str
    draw: Action
    controls: tuple[str, ...] = ()
    """Their names. A lesson's page shows the section only if it names the title or one of these."""
    look: Literal["folded", "plain", "result"] = "folded"
    """A plain one is always open. So is a result, which a lesson always shows too."""
    matters: object = None
    """It unfolds by itself whenever this becomes something true."""


def draw_sections(ui: Ui, sections: Iterable[Section]) -> None:
    guide = ui.guide
    page = guide.lesson.pages[guide.page_index] if guide.lesson else None
    mode = ui.workspace.mode
    for section in list(sections):
        if ui.workspace.mode is not mode:
            return  # A click in the last one has changed the tool.
        names = filter(None, (section.title, *section.controls))
        is_named = page is not None and bool(named_in(page.to_try, names))
        if page and not (is_named or section.look == "result" or ui.shows_all_controls):
            continue
        reason = section.matters or (is_named and page)
        if reason and reason != ui.unfolded_for.get(section.title):
            ui.unfolded[section.title] = True
        ui.unfolded_for[section.title] = reason
        if section.look != "folded" and section.title:
            ui.heading(section.title)
        if section.look != "folded" or ui.fold(section.title):
            section.draw()
    if page:
        imgui.dummy((0, 6))
        show = setter(ui, "shows_all_controls")
        ui.switch("Show every control", ui.shows_all_controls, show)
