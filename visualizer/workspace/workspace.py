"""The one object that holds what is open, with a method for each action."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from visualizer.core.errors import InputError
from visualizer.core.files import PathLike
from visualizer.core.geometry import Vec
from visualizer.core.samples import samples_folder
from visualizer.figures.drawing import Drawing
from visualizer.workspace.mode import ImageMode, Mode
from visualizer.workspace.open_image import MaskOptions, OpenImage
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.probe_mode import ProbeMode
from visualizer.workspace.shared import Shared
from visualizer.workspace.stage import Stage
from visualizer.workspace.watch import FileWatch

# A press that wanders less than this is a click.
_DRAG_FROM_PX = 4


class Workspace:
    def __init__(self, preferences: Preferences | None = None) -> None:
        self.preferences = preferences or Preferences()
        self.shared = Shared(self.preferences)
        self.notices, self.jobs = self.shared.notices, self.shared.jobs
        self.probe = ProbeMode(self.shared)
        self.modes: dict[str, Mode] = {mode.name: mode for mode in (self.probe,)}
        self.mode: Mode = self.probe
        self._stages = {mode.subject: Stage() for mode in self.modes.values()}
        self.mask_options = MaskOptions()
        """What was last asked for; a large image takes a moment to catch up."""
        self.eyedropper: str | None = None
        """The kind of rule that the next click picks a colour for."""
        self._watch: FileWatch | None = None
        self._pressed_at: Vec | None = None
        self._dragging = False

    @property
    def stage(self) -> Stage:
        return self._stages[self.mode.subject]

    def drawing(self) -> Drawing:
        return self.stage.drawing(self.mode, self.preferences.style)

    # Files

    def open(self, path: PathLike, options: MaskOptions | None = None) -> None:
        """Open a file. If it is bad, what was open stays as it is."""
        watch = FileWatch(Path(path).absolute())

        def opened(image: OpenImage) -> None:
            self._watch = watch
            self.show_image(image)
            if image.path.parent != samples_folder():
                self.preferences.remember(image.path)

        title = f"Opening {Path(path).name}"
        self.jobs.start(
            "open", title, lambda _: OpenImage.read(path, options or MaskOptions()), opened
        )

    def show_image(self, image: OpenImage) -> None:
        self.jobs.cancel("mask")
        self.jobs.cancel("reload")
        for mode in self.modes.values():
            if isinstance(mode, ImageMode):
                mode.clear()
        self._stages[ImageMode.subject].fit()
        self.eyedropper = None
        self._replace_image(image)

    def reload_if_saved(self) -> bool:
        """Call a few times a second. True when a save was noticed."""
        if self._watch is None or self.jobs.busy or not self._watch.changed():
            return False
        path, options = self._watch.path, self.mask_options

        def reloaded(image: OpenImage) -> None:
            self._replace_image(image)
            self.notices.dismiss()
            self.notices.post(f"Reloaded {path.name}")

        def failed(error: InputError) -> None:
            self.notices.post(f"Keeping the last good image. {error}", is_error=True)

        title = f"Reloading {path.name}"
        self.jobs.start("reload", title, lambda _: OpenImage.read(path, options), reloaded, failed)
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

    def frame_focus(self) -> None:
        if focus := self.mode.focus():
            self.stage.frame(focus.grown(max(focus.size) * 0.1))

    # The pointer, in canvas pixels

    @property
    def pointer_held(self) -> bool:
        return self._pressed_at is not None

    def press(self, at: Vec, shift: bool = False) -> None:
        if self.eyedropper:
            self._pick(self.eyedropper, self.stage.pointer(self.mode, at).at, add=shift)
            return
        self.stage.hold(self.mode, at)
        self._pressed_at, self._dragging = at, False
        self.mode.press(self.stage.pointer(self.mode, at, shift))

    def drag(self, at: Vec, shift: bool = False) -> None:
        if self._pressed_at is not None:
            self._dragging |= (at - self._pressed_at).length >= _DRAG_FROM_PX
            if self._dragging:
                self.mode.drag(self.stage.pointer(self.mode, at, shift))

    def release(self) -> None:
        if self._pressed_at is not None:
            self._pressed_at = None
            self.stage.let_go()
            self.mode.release()

    def _pick(self, kind: str, at: Vec, add: bool) -> None:
        image = self.shared.image
        if image.mask.covers(*at.pixel):
            self.set_mask_options(image.options_for(kind, at.pixel, add))
            self.eyedropper = kind if add else None
