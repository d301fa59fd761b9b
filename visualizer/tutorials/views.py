"""Putting a workspace into a view, and reading its present view back."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.geometry import Box, Vec, wrap
from visualizer.figures.scene_words import phases_of
from visualizer.figures.style import OVERLAYS
from visualizer.formats.scene_files import load_scene
from visualizer.masks.rules import SolidRule
from visualizer.normals.probing import ProbeSettings, tilted_start
from visualizer.scenes.scene import Scene
from visualizer.scenes.tick import with_rules
from visualizer.tutorials.fields import View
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
        _apply_scene(workspace, view)
    else:
        workspace.show_image(source)
        _apply_probe(workspace, view)
    if "at_step" in view:
        _seek_step(workspace.mode, view["at_step"])
    if "crop" in view:
        workspace.stage.frame(view["crop"])


def _apply_probe(workspace: Workspace, view: View) -> None:
    workspace.set_mode("probe")
    mode, previous = workspace.probe, view.get("previous")
    mode.incoming, mode.first_previous_deg = view.get("incoming"), None
    if "at" in view:
        point = mode.snapped(view["at"]) if view.get("snap") else view["at"]
        if previous == "tilted":
            previous = tilted_start(workspace.shared.image.mask, point, workspace.preferences.probe)
        mode.show(point, None if previous is None else wrap(previous))
        mode.finish()


def _apply_scene(workspace: Workspace, view: View) -> None:
    mode = workspace.scene
    names = [body.name for body in mode.scene.bodies]
    mode.run.only_selected = not view.get("all_steps")
    if "body" in view:
        if view["body"] not in names:
            raise InputError(
                f"body: the scene has no '{view['body']}'. {suggest(view['body'], names)}"
            )
        mode.run.select(names.index(view["body"]))
    tick = view.get("tick") or view.get("ticks", (1, 1))[1]
    if tick * max(len(names), 1) > limits.FIGURE_BODY_TICKS:
        raise InputError(
            f"tick: {tick:,} ticks of {len(names):,} bodies are over the limit of "
            f"{limits.FIGURE_BODY_TICKS:,} in all"
        )
    mode.seek_tick(tick)
    if phase := view.get("phase"):
        if phase not in (phases := phases_of(mode.scene.rules)):
            raise InputError(
                f"phase: these rules have no phase '{phase}'. {suggest(phase, phases)}"
            )
        mode.run.go_to_phase(phase)
    workspace.stage.frame(mode.opening_view())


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
    view = _capture_scene(workspace) if mode is workspace.scene else _capture_image(workspace)
    if isinstance(mode, TickedMode):
        view["tick"] = mode.tick_number
    if not mode.steps.at_end:
        view["at_step"] = mode.steps.index
    camera = workspace.stage.camera(mode)
    return view | {
        "crop": Box(*(round(part, 3) for part in camera.visible)),
        "size": Vec(*(limits.FIGURE_SIDE.clamp(side) for side in camera.viewport.size)),
        "magnifier": workspace.stage.lens(mode) is not None,
        "theme": preferences.theme,
        "convention": preferences.convention,
        "hide": sorted(preferences.hidden & OVERLAYS.keys()),
    }


def _capture_image(workspace: Workspace) -> dict[str, Any]:
    image, preferences = workspace.shared.image, workspace.preferences
    view: dict[str, Any] = {
        "image": image.path,
        "solid": str(image.options.solid),
        "invert": image.options.invert,
        "outside": image.options.outside,
        "view": preferences.view,
        **{name: getattr(preferences.probe, name) for name in _PROBE_SETTINGS},
    }
    if result := workspace.probe.result:
        view |= {"at": result.point, "previous": result.previous_deg, "incoming": result.incoming}
    return {name: value for name, value in view.items() if value is not None}


def _capture_scene(workspace: Workspace) -> dict[str, Any]:
    mode, run = workspace.scene, workspace.scene.run
    view: dict[str, Any] = {
        "scene": mode.document.path or Path(mode.title()),
        "rules": mode.scene.rule_set,
    }
    if mode.scene.overrides:
        view["overrides"] = dict(mode.scene.overrides)
    if run.selected is not None:
        view["body"] = mode.scene.bodies[run.selected].name
    # A view counts the steps of the selected body alone, and with none selected, a player's.
    if (run.selected is None and mode.scene.has_player) or (
        run.selected is not None and not run.only_selected
    ):
        view["all_steps"] = True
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
