"""What Update writes: only that which the user has changed since the figure was shown."""

from dataclasses import replace

from visualizer.core.errors import InputError
from visualizer.core.settings import Fields, spelled
from visualizer.tutorials.fields import view_of
from visualizer.tutorials.idle_fields import PRESENTATION
from visualizer.tutorials.outputs import is_animated
from visualizer.tutorials.shot import plays_ticks
from visualizer.tutorials.staging import capture_fields
from visualizer.tutorials.storyboard import FigureEntry
from visualizer.workspace.view import Moment
from visualizer.workspace.workspace import Workspace

_MOMENT = spelled(Moment())


def snapshot(workspace: Workspace) -> Fields:
    """For comparing. The window's size, and the camera's own following, make no difference."""
    own = {"crop": workspace.canvas.reframings, "magnifier": workspace.preferences.magnifier}
    return capture_fields(workspace) | own


def changes_to(figure: FigureEntry, before: Fields, workspace: Workspace) -> Fields:
    """`before` is a snapshot. None takes a field away."""
    if "strip" in figure.fields:
        raise InputError(f"{figure.out} is a strip, which only the file can describe")
    now, after, view = capture_fields(workspace), snapshot(workspace), view_of(figure.fields)
    names = {name for name in (*before, *after) if before.get(name) != after.get(name)}
    if varied := sorted(names & figure.fields.get("vary", {}).keys()):
        raise InputError(f"{figure.out} varies {', '.join(varied)}: change its values in the file")
    if type(view.settings) is not type(workspace.mode.settings):
        names |= {"crop", "tick", *figure.fields} - {"theme", "convention", "magnifier"}
    names -= {*PRESENTATION, "vary"}
    moment = replace(view.moment, bounce=now.get("bounce"))
    updated = replace(view, settings=workspace.mode.settings, moment=moment)
    if "bounce" in names:
        names |= {"bounce", "ticks", "crop"}
        names -= {"tick"}
        now = {name: to for name, to in now.items() if name != "crop"}
    elif is_animated(figure.out) and plays_ticks(updated):
        names -= _MOMENT.keys()
    elif "tick" in names:
        names |= _MOMENT.keys()
        # The camera may have followed the action out of the old crop.
        names |= {"crop"} if view.appearance.crop and workspace.mode.followed() else set()
    elif "at_step" in names:
        names |= {"phase", "together"}
    if is_animated(figure.out) and not {"at_step", "phase"} & figure.fields.keys():
        names.discard("at_step")  # It plays them all, wherever the playhead is.
    if "crop" in names:
        names.add("zoom")
    if {"hide", "show"} & names and "overlays" in figure.fields:
        names |= {"hide", "show", "overlays"}
    return {name: now.get(name) for name in (*now, *figure.fields) if name in names}
