"""Putting a workspace into a view, and reading its present view back."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.geometry import Box, Vec
from visualizer.figures.style import OVERLAYS
from visualizer.formats.scene_files import load_scene
from visualizer.masks.rules import SolidRule
from visualizer.normals.probing import ProbeSettings
from visualizer.scenes.scene import Scene
from visualizer.scenes.tick import with_rules
from visualizer.tutorials.fields import View, mode_of
from visualizer.tutorials.mode_views import MODE_VIEWS
from visualizer.workspace.mode import Mode, TickedMode
from visualizer.workspace.open_image import MaskOptions, OpenImage
from visualizer.workspace.workspace import Workspace

_PROBE_SETTINGS = [field.name for field in fields(ProbeSettings)]


class Library:
    """The files that views name, each read once."""

    def __init__(self) -> None:
        self.images: dict[tuple[Path, MaskOptions], OpenImage] = {}
        self.scenes: dict[Path, Scene] = {}

    def source_of(self, view: View) -> OpenImage | Scene:
        if path := view.get("scene"):
            if path not in self.scenes:
                with blame("scene"):
                    self.scenes[path] = load_scene(path)
            return with_rules(self.scenes[path], view.get("rules"), view.get("overrides"))
        if "image" not in view:
            raise InputError("the field 'image' or 'scene' is missing")
        rule = SolidRule.parse(view.get("solid", "auto"))
        key = (
            view["image"],
            MaskOptions(rule, view.get("invert", False), view.get("outside", "air")),
        )
        if key not in self.images:
            with blame("image"):
                self.images[key] = OpenImage.read(*key)
        return self.images[key]


def apply_view(workspace: Workspace, view: View, source: OpenImage | Scene) -> None:
    """Drops the open scene when `source` is one."""
    preferences = workspace.preferences
    preferences.probe = ProbeSettings(**{n: view[n] for n in _PROBE_SETTINGS if n in view})
    unlisted = OVERLAYS.keys() - view.get("overlays", OVERLAYS)
    preferences.hidden = frozenset(unlisted | set(view.get("hide", ())))
    preferences.view = view.get("view", "both")
    for name in ("theme", "convention", "magnifier"):
        setattr(preferences, name, view.get(name, getattr(preferences, name)))
    if isinstance(source, Scene):
        workspace.show_scene(source, view["scene"])
    else:
        workspace.show_image(source)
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
    view = {} if mode is workspace.scene else _capture_image(workspace)
    view |= {name: value for name, value in own.items() if value is not None}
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
    }
    return view


def library_of(workspace: Workspace, view: View) -> Library:
    """Holds what is open, so that a recording shows it even if the file differs."""
    library = Library()
    if "scene" in view:
        library.scenes[view["scene"]] = workspace.scene.scene
    else:
        image = workspace.shared.image
        library.images[view["image"], image.options] = image
    return library
