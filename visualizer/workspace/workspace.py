"""The one object that holds what is open, with a method for each action."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from visualizer.core.errors import InputError, is_warning
from visualizer.core.files import PathLike
from visualizer.core.geometry import Vec
from visualizer.core.limits import fits_an_image
from visualizer.core.progress import Progress
from visualizer.core.reads import noting_reads
from visualizer.core.samples import default_sample, default_scene, default_trace, is_sample
from visualizer.figures.draw.drawing import Drawing
from visualizer.figures.mask.layer import sheet_grid
from visualizer.formats.open_options import OpenOptions
from visualizer.formats.scene_files import load_scene
from visualizer.formats.trace import Trace, read_trace
from visualizer.formats.trace_scene import scene_at
from visualizer.masks.rules import SolidRule
from visualizer.scenes.authoring.raster import image_box, picture_of
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.steps import Tested
from visualizer.scenes.model.tiles import SOLID, Tilemap
from visualizer.workspace.audit_mode import AuditMode
from visualizer.workspace.ball_mode import BallMode
from visualizer.workspace.gestures import Gesture
from visualizer.workspace.mask_editor import CELL, MaskEditor
from visualizer.workspace.mode import ImageMode, Mode
from visualizer.workspace.open_image import OpenImage
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.probe_mode import ProbeMode
from visualizer.workspace.scene_mode import SceneMode
from visualizer.workspace.shared import Shared
from visualizer.workspace.sources import Source, read_source
from visualizer.workspace.stage import Stage
from visualizer.workspace.trace_mode import TraceMode
from visualizer.workspace.user_code import UserCode
from visualizer.workspace.walk_mode import WalkMode
from visualizer.workspace.watch import FileWatch


class Workspace:
    def __init__(self, preferences: Preferences | None = None) -> None:
        self.preferences = preferences or Preferences()
        self.shared = Shared(self.preferences)
        self.notices, self.jobs = self.shared.notices, self.shared.jobs
        self.probe, self.scene = ProbeMode(self.shared), SceneMode(self.shared)
        self.ball, self.walk = BallMode(self.shared), WalkMode(self.shared)
        self.trace = TraceMode(self.shared)
        self.audit = AuditMode(self.shared, self.open_probe)
        modes = (self.probe, self.ball, self.walk, self.audit, self.scene, self.trace)
        self.modes: dict[str, Mode] = {mode.name: mode for mode in modes}
        self.mode: Mode = self.probe
        self.masking = MaskEditor(self.shared, self._replace_image)
        self.code = UserCode(self.shared, lambda: self.mode.refresh())
        self.awaiting_consent: Callable[[], object] | None = None
        """An action that would drop the unsaved scene, until the user says what to do."""
        self._stages = {mode.subject: Stage() for mode in self.modes.values()}
        self._watches: dict[str, FileWatch] = {}
        self._scene_options = OpenOptions()
        self._gesture: Gesture | None = None

    @property
    def stage(self) -> Stage:
        return self._stages[self.mode.subject]

    def drawing(self) -> Drawing:
        self.stage.follow(self.mode)
        style, masking = self.preferences.style, self.masking
        grid = (
            sheet_grid(self.mode.bounds(), masking.grid, style) if masking.picking == CELL else []
        )
        return self.stage.drawing(self.mode, style, over=grid)

    def set_mode(self, name: str) -> None:
        """A mode with nothing to show takes the user's scene as its mask, or opens a sample."""
        mode = self.modes[name]
        if isinstance(mode, ImageMode) and self._scene_displaces_sample:
            self.scene_as_mask(mode)
            return
        if isinstance(mode, ImageMode) and self.shared.opened_image is None:
            self.show_image(OpenImage.read(default_sample(), OpenOptions()))
        elif mode is self.scene and not self.scene.is_open:
            self.show_scene(load_scene(default_scene()), default_scene())
        elif mode is self.trace and self.trace.opened is None:
            self.show(read_trace(default_trace()), default_trace())
        self._switch_to(mode)

    @property
    def _scene_displaces_sample(self) -> bool:
        image, path = self.shared.opened_image, self.scene.document.path
        return (
            self.mode is self.scene
            and not (path and is_sample(path))
            and (image is None or is_sample(image.path))
            and fits_an_image(*image_box(self.scene.scene).size)
        )

    def open_probe(self, point: Vec, previous_deg: float | None) -> None:
        self.probe.shows_example = False
        self.probe.show(point, previous_deg)
        self._switch_to(self.probe)
        self.probe.steps.restart(self.probe.steps.last)

    def _switch_to(self, mode: Mode) -> None:
        self.release()
        self.mode, self.masking.picking = mode, None
        mode.refresh()

    # Files

    def open(self, path: PathLike, options: OpenOptions | None = None) -> None:
        """Open any file that we can read. If it is bad, what was open stays as it is."""
        watch, options = FileWatch(Path(path).absolute()), options or OpenOptions()

        def work(progress: Progress) -> Source:
            with noting_reads(watch.reported):
                return read_source(path, options, progress)

        def opened(found: Source) -> None:
            self.show(found, watch.path)
            self._watches[self.mode.subject] = watch
            if isinstance(found, Scene):
                self._scene_options = options
            if not is_sample(watch.path):
                self.preferences.remember(watch.path)
            if not isinstance(found, OpenImage):
                self._mention(found.notes)

        def read(found: Source) -> None:
            if isinstance(found, Scene):
                self.with_consent(partial(opened, found))
            else:
                opened(found)

        self.jobs.start("open", f"Opening {Path(path).name}", work, read)

    def _mention(self, notes: Sequence[str]) -> None:
        warnings = list(filter(is_warning, notes))
        if notes:
            words = warnings[0] if warnings else "Some of this file was left out or guessed."
            self.notices.post(f"{words} See Notes on this file, on the left.", bool(warnings))

    def reread_level(self, **choices: Any) -> None:
        """With another sector, or other solid layers."""
        path, level = self.scene.document.path, self.scene.scene.level
        if path is not None:
            self.open(path, replace(self._scene_options, level=replace(level.options, **choices)))

    def show(self, source: Source, path: Path) -> None:
        if isinstance(source, Scene):
            self.show_scene(source, path)
        elif isinstance(source, OpenImage):
            self.show_image(source)
        else:
            self.jobs.cancel("reload")
            self._watches.pop(self.trace.subject, None)
            self.trace.open(source)
            self._switch_to(self.trace)
            self.stage.frame(self.trace.opening_view())

    def show_image(self, image: OpenImage) -> None:
        self.jobs.cancel("mask")
        self.jobs.cancel("reload")
        self._watches[ImageMode.subject] = FileWatch(image.path)
        self._forget_positions()
        self.shared.opened_image, self.masking.options = image, image.options
        self._switch_to(self.mode if isinstance(self.mode, ImageMode) else self.probe)

    def _forget_positions(self) -> None:
        for mode in self.modes.values():
            if isinstance(mode, ImageMode):
                mode.clear()
        self._stages[ImageMode.subject].fit()

    def show_scene(self, scene: Scene, path: Path | None) -> None:
        """Drops the open scene: go through `with_consent`."""
        self.jobs.cancel("reload")
        self._watches.pop(self.scene.subject, None)
        self._scene_options = OpenOptions(level=scene.level.options)
        self.scene.open(scene, path)
        self._switch_to(self.scene)
        self.stage.frame(self.scene.opening_view())

    def new_scene(self) -> None:
        room = Tilemap(("." * 12,) * 7 + ("#" * 12,), {"#": SOLID})
        self.with_consent(partial(self.show_scene, Scene(tilemaps=(room,)), None))

    # From one kind of thing to another

    def scene_as_mask(self, then: Mode | None = None) -> None:
        """Open the scene's solids as an image, to probe, bounce on and audit."""
        mode, scene = self.scene, self.scene.scene
        path, corner = mode.document.path, image_box(scene).origin
        is_on_disk = path is not None and not mode.document.is_changed
        options, view = OpenOptions(level=scene.level.options), self.stage.camera(mode).visible

        def work(_: object) -> OpenImage:
            return OpenImage.of(path or Path(mode.title()), picture_of(scene), options, is_on_disk)

        def done(image: OpenImage) -> None:
            self.show_image(image)
            self._switch_to(then or self.mode)
            if mode.opening_view():
                self.stage.frame(view.moved(-corner))
            if any(corner):
                self.notices.post(image.mask.notes[0])

        self.jobs.start("open", "Making the mask", work, done)

    def step_into_probe(self) -> None:
        """Open the probe that the scene's current test made of a painted terrain."""
        step, probe = self.scene.run.step, self.scene.probe
        terrain = step.obstacle.terrain(self.scene.scene) if isinstance(step, Tested) else None
        if terrain is None or probe is None:
            raise InputError("This step made no probe. Only a test against a [[mask]] does.")
        mask = terrain.mask
        options = OpenOptions(SolidRule.parse(mask.rule), terrain.invert, mask.outside)
        self.show_image(OpenImage.of(terrain.path, terrain.picture, options))
        self.preferences.probe = probe.settings
        self.open_probe(probe.point, probe.previous_deg)
        self.notices.post("The Scene tab goes back to where you were.")

    def trace_as_scene(self) -> None:
        scene = scene_at(self.trace.trace, self.trace.index)
        self.with_consent(partial(self.show_scene, scene, None))

    # Saving and reloading

    def save_scene(self, path: Path) -> None:
        self.scene.save(path)
        self._scene_options = OpenOptions()
        self._watches[self.scene.subject] = FileWatch(path)
        self.preferences.remember(path)

    def with_consent(self, action: Callable[[], object]) -> None:
        """Do something that drops the open scene: at once if it is saved, or else once asked."""
        if self.scene.is_unsaved:
            self.scene.run.go_on_from_here()
            self.awaiting_consent = action
        else:
            action()

    def reload_if_saved(self) -> bool:
        """Call a few times a second. True when another program's save was noticed."""
        mode, watch = self.mode, self._watches.get(self.mode.subject)
        if watch is None or self.jobs.busy or not watch.changed():
            return self.code.reload_if_saved()
        path = watch.path

        def reloaded(found: Source) -> None:
            self.notices.dismiss()
            if isinstance(found, OpenImage):
                self._replace_image(found)
            elif isinstance(found, Trace):
                self.trace.open(found, keep_place=True)
            elif self.scene.is_unsaved:
                self.notices.post(
                    f"{path.name} changed on disk. Your unsaved version is kept.", True
                )
                return
            else:
                self.scene.open(found, path, keep_place=True)
            self.notices.post(f"Reloaded {path.name}")

        def failed(error: InputError) -> None:
            self.notices.post(f"Keeping the last good {mode.subject}. {error}", is_error=True)

        def read(progress: Progress) -> Source:
            with noting_reads(watch.reported):
                if isinstance(mode, ImageMode):
                    return OpenImage.read(path, self.masking.options)
                return read_source(path, self._scene_options, progress)

        self.jobs.start("reload", f"Reloading {path.name}", read, reloaded, failed)
        return True

    # Settings

    def set_probe_settings(self, **changes: Any) -> None:
        self.preferences.probe = replace(self.preferences.probe, **changes)
        self.mode.refresh()

    def _replace_image(self, image: OpenImage) -> None:
        if image.options.crop != self.shared.image.options.crop:
            self._forget_positions()
        self.shared.opened_image, self.masking.options = image, image.options
        self.mode.refresh()

    # The view

    def show_overlay(self, name: str, shown: bool) -> None:
        self.preferences.show_overlay(name, shown)
        self.probe.refresh()

    def frame_focus(self) -> None:
        if focus := self.mode.focus():
            self.stage.frame(focus.grown(max(focus.size) * 0.1))

    # The pointer, in canvas pixels

    def press(self, at: Vec, shift: bool = False) -> None:
        if self.masking.picking:
            self.masking.pick(self.stage.pointer(self.mode, at).at, add=shift)
            return
        self._gesture = Gesture(self.mode, self.stage, at)
        self._gesture.press(shift)

    def drag(self, at: Vec, shift: bool = False) -> None:
        if self._gesture:
            self._gesture.drag(at, shift)

    def release(self) -> None:
        if gesture := self._gesture:
            self._gesture = None
            gesture.release()
