"""Putting a workspace into a view, and reading its present view back."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.geometry import Box, Vec
from visualizer.core.reads import Reads, noting_reads
from visualizer.figures.draw.style import OVERLAYS
from visualizer.formats.open_options import OpenOptions, open_options
from visualizer.formats.scene_files import read_scene
from visualizer.formats.trace import read_trace
from visualizer.normals.probing import SearchSettings
from visualizer.scenes.model.level import LEVEL_OPTIONS
from visualizer.scenes.model.scene import Scene, with_rules
from visualizer.tutorials.fields import View, mode_of, source_field
from visualizer.tutorials.mode_views import MODE_VIEWS
from visualizer.workspace.mode import ImageMode, Mode, TickedMode
from visualizer.workspace.open_image import OpenImage
from visualizer.workspace.sources import Source
from visualizer.workspace.workspace import Workspace

_PROBE_SETTINGS = [field.name for field in fields(SearchSettings)]
_READERS: dict[str, Callable[[Path, OpenOptions], Source]] = {
    "image": OpenImage.read,
    "scene": lambda path, options: read_scene(path, options.level),
    "trace": lambda path, _: read_trace(path),
}


class Library:
    """The files that views name, each read once."""

    def __init__(self) -> None:
        self._sources: dict[tuple[str, Path, OpenOptions], Source] = {}
        self.files: Reads = {}
        """With those that they name in turn."""

    def hold(self, view: View, source: Source) -> None:
        self._sources[_key(view)] = source

    def source_of(self, view: View) -> Source:
        field, path, options = key = _key(view)
        if key not in self._sources:
            with blame(field), noting_reads(self.files):
                self._sources[key] = _READERS[field](path, options)
        source = self._sources[key]
        if isinstance(source, Scene):
            return with_rules(source, view.get("rules"), view.get("overrides"))
        return source


def _key(view: View) -> tuple[str, Path, OpenOptions]:
    field = source_field(view)
    names = ("solid", "invert", "outside", *LEVEL_OPTIONS) if field == "image" else LEVEL_OPTIONS
    crop = view.get("sprite") if field == "image" else None
    return field, view[field], open_options(crop=crop, **{n: view[n] for n in names if n in view})


def apply_view(workspace: Workspace, view: View, source: Source) -> None:
    """Drops the open scene when `source` is one."""
    preferences = workspace.preferences
    preferences.probe = SearchSettings(**{n: view[n] for n in _PROBE_SETTINGS if n in view})
    unlisted = OVERLAYS.keys() - view.get("overlays", OVERLAYS)
    preferences.hidden = frozenset(unlisted | set(view.get("hide", ())))
    preferences.view = view.get("view", "both")
    for name in ("theme", "convention", "magnifier"):
        setattr(preferences, name, view.get(name, getattr(preferences, name)))
    workspace.show(source, view[source_field(view)])
    workspace.set_mode(mode_of(view))
    MODE_VIEWS[workspace.mode.name].apply(workspace, view)
    if "at_step" in view:
        _seek_step(workspace.mode, view["at_step"])
    if "crop" in view:
        workspace.stage.frame(view["crop"])


def _seek_step(mode: Mode, wanted: int | str) -> None:
    """A number, counted from the end if negative, or the last step of a line of pseudo-code."""
    count = mode.steps.last + 1
    if isinstance(wanted, str):
        lines = {mode.tell(index).line: index for index in range(count)}
        if wanted not in lines:
            raise InputError(f"at_step: there is no step '{wanted}' here. {suggest(wanted, lines)}")
        wanted = lines[wanted]
    if not -count <= wanted < count:
        raise InputError(f"at_step: there is no step {wanted}; the last is {count - 1}")
    mode.seek_step(wanted % count)


def capture_view(workspace: Workspace) -> dict[str, Any]:
    """What is on the canvas, as the fields that would bring it back."""
    mode, preferences = workspace.mode, workspace.preferences
    own = MODE_VIEWS[mode.name].capture(workspace)
    view = _capture_image(workspace) if isinstance(mode, ImageMode) else {}
    view = {name: value for name, value in (view | own).items() if value is not None}
    if isinstance(mode, TickedMode) and mode.ticks.last:
        view["tick"] = mode.tick_number
    if not mode.steps.at_end:
        view["at_step"] = mode.steps.index
    camera = workspace.stage.camera(mode)
    return view | {
        "crop": Box(*(round(part, 3) for part in camera.visible)),
        "size": Vec(*(limits.FIGURE_SIDE.clamp(side) for side in workspace.stage.canvas.size)),
        "magnifier": workspace.stage.lens(mode) is not None,
        "theme": preferences.theme,
        "convention": preferences.convention,
        "hide": sorted(preferences.hidden & OVERLAYS.keys()),
    }


def _capture_image(workspace: Workspace) -> dict[str, Any]:
    image, preferences = workspace.shared.image, workspace.preferences
    view: dict[str, Any] = {
        "mode": workspace.mode.name,
        "image": image.path,
        "solid": str(image.options.solid),
        "invert": image.options.invert,
        "outside": image.options.outside,
        "view": preferences.view,
        **{name: getattr(preferences.probe, name) for name in _PROBE_SETTINGS},
        "sprite": image.options.crop,
        **vars(image.options.level),
    }
    return view


def library_of(workspace: Workspace, view: View) -> Library:
    """Holds what is open, so that a recording shows it even if the file differs."""
    library = Library()
    opened = {
        "image": workspace.shared.opened_image,
        "scene": workspace.scene.scene,
        "trace": workspace.trace.opened,
    }
    if source := opened[source_field(view)]:
        library.hold(view, source)
    return library
