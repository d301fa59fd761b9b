"""The one object that holds what is open, with a method for each action."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from visualizer.audit.vectors import checks_from
from visualizer.core.errors import InputError
from visualizer.core.files import PathLike, write_whole
from visualizer.core.geometry import Box, Vec
from visualizer.core.samples import default_sample, default_scene, is_sample
from visualizer.figures.drawing import Drawing
from visualizer.formats.scene_files import is_scene_file, load_scene
from visualizer.normals.custom import use_function
from visualizer.normals.export import export_source
from visualizer.normals.methods import CUSTOM
from visualizer.scenes.scene import Scene
from visualizer.scenes.tiles import Tile, Tilemap
from visualizer.workspace.audit_mode import AuditMode
from visualizer.workspace.ball_mode import BallMode
from visualizer.workspace.mode import ImageMode, Mode
from visualizer.workspace.open_image import MaskOptions, OpenImage
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.probe_mode import ProbeMode
from visualizer.workspace.scene_mode import SceneMode
from visualizer.workspace.shared import Shared
from visualizer.workspace.stage import Stage
from visualizer.workspace.walk_mode import WalkMode
from visualizer.workspace.watch import FileWatch

# A press that wanders less than this is a click.
_DRAG_FROM_PX = 4


class Workspace:
    def __init__(self, preferences: Preferences | None = None) -> None:
        self.preferences = preferences or Preferences()
        self.shared = Shared(self.preferences)
        self.notices, self.jobs = self.shared.notices, self.shared.jobs
        self.probe, self.scene = ProbeMode(self.shared), SceneMode(self.shared)
        self.ball, self.walk = BallMode(self.shared), WalkMode(self.shared)
        self.audit = AuditMode(self.shared, self.open_probe)
        modes = (self.probe, self.ball, self.walk, self.audit, self.scene)
        self.modes: dict[str, Mode] = {mode.name: mode for mode in modes}
        self.mode: Mode = self.probe
        self.mask_options = MaskOptions()
        """What was last asked for; a large image takes a moment to catch up."""
        self.eyedropper: str | None = None
        """The kind of rule that the next click picks a colour for."""
        self.awaiting_consent: Callable[[], object] | None = None
        """An action that would drop the unsaved scene, until the user says what to do."""
        self._stages = {mode.subject: Stage() for mode in self.modes.values()}
        self._watches: dict[str, FileWatch] = {}
        self._function: tuple[str, FileWatch] | None = None
        self._pressed_at: Vec | None = None
        self._held_charts: Box | None = None
        self._dragging = False

    @property
    def stage(self) -> Stage:
        return self._stages[self.mode.subject]

    def drawing(self) -> Drawing:
        self.stage.follow(self.mode)
        return self.stage.drawing(self.mode, self.preferences.style)

    def set_mode(self, name: str) -> None:
        """A mode with nothing to show opens a sample."""
        mode = self.modes[name]
        if isinstance(mode, ImageMode) and self.shared.opened_image is None:
            self.show_image(OpenImage.read(default_sample(), MaskOptions()))
        elif mode is self.scene and not self.scene.is_open:
            self.show_scene(load_scene(default_scene()), default_scene())
        self._switch_to(mode)

    def open_probe(self, point: Vec, previous_deg: float) -> None:
        self.probe.show(point, previous_deg)
        self._switch_to(self.probe)
        self.probe.steps.restart(self.probe.steps.last)

    def _switch_to(self, mode: Mode) -> None:
        self.release()
        self.mode, self.eyedropper = mode, None
        mode.refresh()

    # Files

    def open(self, path: PathLike, options: MaskOptions | None = None) -> None:
        """Open any file that we can read. If it is bad, what was open stays as it is."""
        watch = FileWatch(Path(path).absolute())

        def opened(found: OpenImage | Scene) -> None:
            if isinstance(found, Scene):
                self.show_scene(found, watch.path)
            else:
                self.show_image(found)
            self._watches[self.mode.subject] = watch
            if not is_sample(watch.path):
                self.preferences.remember(watch.path)

        title = f"Opening {Path(path).name}"
        if is_scene_file(path):
            self.jobs.start(
                "open",
                title,
                lambda _: load_scene(path),
                lambda scene: self.with_consent(partial(opened, scene)),
            )
        else:
            self.jobs.start(
                "open", title, lambda _: OpenImage.read(path, options or MaskOptions()), opened
            )

    def show_image(self, image: OpenImage) -> None:
        self.jobs.cancel("mask")
        self.jobs.cancel("reload")
        self._watches[ImageMode.subject] = FileWatch(image.path)
        for mode in self.modes.values():
            if isinstance(mode, ImageMode):
                mode.clear()
        self._stages[ImageMode.subject].fit()
        self.shared.opened_image, self.mask_options = image, image.options
        self._switch_to(self.mode if isinstance(self.mode, ImageMode) else self.probe)

    def show_scene(self, scene: Scene, path: Path | None) -> None:
        """Drops the open scene: go through `with_consent`."""
        self.jobs.cancel("reload")
        self._watches.pop(self.scene.subject, None)
        self.scene.open(scene, path)
        self._switch_to(self.scene)
        self.stage.frame(self.scene.opening_view())

    def new_scene(self) -> None:
        room = Tilemap(("." * 12,) * 7 + ("#" * 12,), {"#": Tile(solid=True)})
        self.with_consent(partial(self.show_scene, Scene(tilemaps=(room,)), None))

    def save_scene(self, path: Path) -> None:
        if path.suffix.lower() != ".toml":
            raise InputError(
                f"{path.name}: a scene's name must end in .toml, so that it opens again"
            )
        self.scene.save(path)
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
        watch, options = self._watches.get(self.mode.subject), self.mask_options
        if watch is None or self.jobs.busy or not watch.changed():
            return self._reload_function()
        path, is_scene = watch.path, self.mode is self.scene

        def reloaded(found: OpenImage | Scene) -> None:
            self.notices.dismiss()
            if isinstance(found, OpenImage):
                self._replace_image(found)
            elif self.scene.is_unsaved:
                self.notices.post(
                    f"{path.name} changed on disk. Your unsaved version is kept.", True
                )
                return
            else:
                self.scene.open(found, path, keep_place=True)
            self.notices.post(f"Reloaded {path.name}")

        def failed(error: InputError) -> None:
            kind = "scene" if is_scene else "image"
            self.notices.post(f"Keeping the last good {kind}. {error}", is_error=True)

        def read(_: object) -> OpenImage | Scene:
            return load_scene(path) if is_scene else OpenImage.read(path, options)

        self.jobs.start("reload", f"Reloading {path.name}", read, reloaded, failed)
        return True

    # Code

    def export_code(self, language: str, with_vectors: bool, path: Path) -> None:
        mask, settings, convention = (
            self.shared.image.mask,
            self.preferences.probe,
            self.preferences.convention,
        )

        def work(_: object) -> None:
            checks = checks_from(mask, settings) if with_vectors else ()
            write_whole(path, export_source(language, settings, convention, checks).encode())

        self.jobs.start("export", "Exporting", work, lambda _: self.notices.post(f"Saved {path}"))

    def use_function(self, spec: str) -> None:
        """Run the user's FILE.py:FUNCTION as the method, and again whenever it is saved."""
        self._function = spec, FileWatch(use_function(spec))
        self.set_probe_settings(method=CUSTOM)

    def _reload_function(self) -> bool:
        if self._function is None or not self._function[1].changed():
            return False
        with self.notices.reporting():
            path = use_function(self._function[0])
            self.notices.dismiss()
            self.notices.post(f"Reloaded {path.name}")
            self.mode.refresh()
        return True

    # Settings

    def set_mask_options(self, options: MaskOptions) -> None:
        image = self.shared.image

        def work(_: object) -> OpenImage:
            return OpenImage.of(image.path, image.picture, options)

        def failed(error: InputError) -> None:
            self.mask_options = self.shared.image.options
            self.notices.post(str(error), is_error=True)

        self.mask_options = options
        self.jobs.start("mask", "Applying the rule", work, self._replace_image, failed)

    def choose_rule(self, kind: str) -> None:
        """A rule that needs a colour starts from the corner pixel, and arms the eyedropper."""
        options = self.shared.image.options_for(kind)
        self.set_mask_options(options)
        self.eyedropper = kind if kind in ("key", "colour", "index") else None

    def set_probe_settings(self, **changes: Any) -> None:
        self.preferences.probe = replace(self.preferences.probe, **changes)
        self.mode.refresh()

    def _replace_image(self, image: OpenImage) -> None:
        self.shared.opened_image, self.mask_options = image, image.options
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
        if self.eyedropper:
            self._pick(self.eyedropper, self.stage.pointer(self.mode, at).at, add=shift)
            return
        strip = self.stage.chart_strip(self.mode)
        if strip and strip.contains(at):
            self._held_charts = strip
            self.mode.press_chart(strip, at)
            return
        self.stage.hold(self.mode, at)
        self._pressed_at, self._dragging = at, False
        self.mode.press(self.stage.pointer(self.mode, at, shift))

    def drag(self, at: Vec, shift: bool = False) -> None:
        if self._held_charts:
            self.mode.press_chart(self._held_charts, at)
        elif self._pressed_at is not None:
            self._dragging |= (at - self._pressed_at).length >= _DRAG_FROM_PX
            if self._dragging:
                self.mode.drag(self.stage.pointer(self.mode, at, shift))

    def release(self) -> None:
        self._held_charts = None
        if self._pressed_at is not None:
            self._pressed_at = None
            self.stage.let_go()
            self.mode.release()

    def _pick(self, kind: str, at: Vec, add: bool) -> None:
        image = self.shared.image
        if image.mask.covers(*at.pixel):
            self.set_mask_options(image.options_for(kind, at.pixel, add))
            self.eyedropper = kind if add else None
