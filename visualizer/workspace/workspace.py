"""The one object that holds what is open, with a method for each action."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from visualizer.core.errors import InputError, is_warning
from visualizer.core.files import PathLike
from visualizer.core.geometry import Vec
from visualizer.core.limits import fits_an_image
from visualizer.core.progress import unwatched
from visualizer.core.samples import default_scene, is_sample
from visualizer.figures.draw.drawing import Drawing
from visualizer.figures.draw.shapes import Circle
from visualizer.figures.mask.layer import sheet_grid
from visualizer.formats.open_options import OpenOptions
from visualizer.formats.traces.as_scene import scene_at
from visualizer.masks.rules import SolidRule
from visualizer.scenes.authoring.raster import image_box, picture_of
from visualizer.scenes.hunt.course import course
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.steps import Tested
from visualizer.scenes.model.tiles import SOLID, Tilemap
from visualizer.workspace.canvas import Canvas
from visualizer.workspace.gestures import Gesture
from visualizer.workspace.mark_tool import MarkTool
from visualizer.workspace.mask_editor import CELL, MaskEditor
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.mode import AnyMode
from visualizer.workspace.modes.probe.mode import ProbeMode
from visualizer.workspace.modes.registry import MODES
from visualizer.workspace.modes.scene.mode import UNTITLED, SceneMode
from visualizer.workspace.modes.trace.mode import TraceMode
from visualizer.workspace.open_image import OpenImage
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.session import Finding, Session
from visualizer.workspace.sources import SUBJECTS, OpenFile, Source, read_noting, subject_of
from visualizer.workspace.terrain_editor import TerrainEditor
from visualizer.workspace.user_code import UserCode
from visualizer.workspace.user_move import UserMove
from visualizer.workspace.watch import FileWatch


class Workspace:
    def __init__(self, preferences: Preferences | None = None) -> None:
        self.preferences = preferences or Preferences()
        self.session = Session(
            self.preferences, self.open_finding, lambda *at: self.terrain.blast(*at), self.open_find
        )
        self.terrain: TerrainEditor = TerrainEditor(self.session, self._terrain_changed)
        self.notices, self.jobs = self.session.notices, self.session.jobs
        self.modes = {kind.name: kind(self.session) for kind in MODES}
        self.probe = cast(ProbeMode, self.modes["probe"])
        self.scene = cast(SceneMode, self.modes["scene"])
        self.trace = cast(TraceMode, self.modes["trace"])
        self.mode: AnyMode = self.probe
        self.marking = MarkTool(lambda: self.canvas.marks)
        self.masking = MaskEditor(self.session, self._replace_image)
        self.code = UserCode(self.session, lambda: self.mode.refresh())
        self.moving = UserMove(self.session, self.scene)
        self.awaiting_consent: tuple[str, Callable[[], object]] | None = None
        """A subject with unsaved work, and the action that would drop it."""
        self.hover: Vec | None = None
        """The point of the world under the mouse."""
        self._canvases = {subject: Canvas() for subject in SUBJECTS}
        self._watches: dict[str, FileWatch | None] = {}
        """For each subject that is open."""
        self._gesture: Gesture | None = None

    @property
    def canvas(self) -> Canvas:
        return self._canvases[self.mode.subject]

    def drawing(self) -> Drawing:
        self.canvas.follow(self.mode)
        style, masking = self.preferences.style, self.masking
        is_picking = masking.picking == CELL
        grid = sheet_grid(self.mode.bounds(), masking.grid, style) if is_picking else []
        grid += self.marking.handle_shapes(style.theme)
        if self.brush and self.hover and not self.marking.is_on:
            ring = self.hover, self.brush.radius
            grid += [Circle(*ring, style.theme.paper, 3.5), Circle(*ring, style.theme.text, 1.4)]
        return self.canvas.drawing(self.mode, style, over=grid)

    @property
    def brush(self) -> TerrainEditor | None:
        """While a drag on the canvas paints."""
        return self.terrain if self.terrain.tool != "off" and self.mode.subject == "image" else None

    def set_mode(self, name: str) -> None:
        """A mode with nothing to show takes the user's scene as its mask, or opens a sample."""
        mode = self.modes[name]
        if mode.subject == "image" and self._scene_displaces_sample:
            self.scene_as_mask(mode)
        elif mode.subject in self._watches:
            self._switch_to(mode)
        else:
            path, options = SUBJECTS[mode.subject].sample(), OpenOptions()
            source = SUBJECTS[mode.subject].read(path, options, unwatched)
            self.show(OpenFile(source, path, options), mode)

    @property
    def _scene_displaces_sample(self) -> bool:
        image, path = self.session.opened_image, self.scene.document.path
        return (
            self.mode.subject == "scene"
            and not (path and is_sample(path))
            and (image is None or (is_sample(image.path) and not self.terrain.is_unsaved))
            and fits_an_image(*image_box(self.scene.scene).size)
        )

    def open_probe(self, point: Vec, previous_deg: float | None) -> None:
        """One that was made elsewhere, looking as it did there."""
        self.probe.shows_example = False
        self.probe.change(at=point, snap=False, previous=previous_deg)
        self._switch_to(self.probe)
        self.probe.playhead.steps.restart()

    def open_finding(self, finding: Finding) -> None:
        """At its end, where the failure shows."""
        self.open_probe(finding.at, finding.previous_deg)
        self.probe.finding = finding
        self.probe.playhead.finish()

    def _switch_to(self, mode: AnyMode) -> None:
        self.release()
        self.mode, self.masking.picking, self.terrain.tool = mode, None, "off"
        mode.refresh()

    # Files

    def open(self, path: PathLike, options: OpenOptions | None = None) -> None:
        """Open any file that we can read. If it is bad, what was open stays as it is."""
        watch, subject = FileWatch(Path(path).absolute(), options), subject_of(path)
        work = partial(read_noting, subject, path, watch.options, watch.reported)

        def opened(found: Source) -> None:
            self.show(OpenFile(found, watch.path, watch.options), self._mode_for(subject))
            self._watches[subject] = watch
            if not is_sample(watch.path):
                self.preferences.remember(watch.path)
            if not isinstance(found, OpenImage):
                self._mention(found.notes, found.level.guess if isinstance(found, Scene) else "")

        def read(found: Source) -> None:
            self.with_consent(partial(opened, found), subject)

        self.jobs.start("open", f"Opening {Path(path).name}", work, read)

    def _mode_for(self, subject: str) -> AnyMode:
        return next(mode for mode in (self.mode, *self.modes.values()) if mode.subject == subject)

    def _mention(self, notes: Sequence[str], guess: str) -> None:
        warnings = list(filter(is_warning, notes))
        if guess:
            self.notices.post(f"{guess} If not, choose Walls, on the left.")
        if warnings or (notes and not guess):
            words = warnings[0] if warnings else "Some of this file was left out or guessed."
            self.notices.post(f"{words} See Notes on this file, on the left.", bool(warnings))

    def watch_of(self, subject: str) -> FileWatch | None:
        return self._watches.get(subject)

    def show(self, file: OpenFile, mode: AnyMode, settings: object = None) -> None:
        """It drops unsaved work: go through `with_consent`."""
        self.jobs.cancel("reload")
        self.release()
        self._start_afresh(mode.subject)
        self._watches[mode.subject] = None
        if isinstance(file.source, OpenImage):
            self.jobs.cancel("mask")
            self.terrain.forget()
            self.masking.is_rule_accepted = False
            self._watches[mode.subject], self.masking.options = FileWatch(file.path), file.options
        mode.open(file)
        if settings:
            mode.borrow(settings)
        self._switch_to(mode)
        self.canvas.frame(mode.opening_view())
        self.canvas.marks, self.marking.is_on = [], False

    def _start_afresh(self, subject: str) -> None:
        for mode in self.modes.values():
            if mode.subject == subject:
                mode.start_afresh()

    def show_image(self, image: OpenImage, mode: AnyMode | None = None) -> None:
        self.show(OpenFile(image, image.path, image.options), mode or self._mode_for("image"))

    def show_new_scene(self, scene: Scene) -> None:
        self.show(OpenFile(scene, UNTITLED, OpenOptions()), self.scene)

    def show_unsaved_scene(self, scene: Scene, path: Path | None) -> None:
        self.show(OpenFile(scene, path or UNTITLED, OpenOptions()), self.scene)
        self.scene.document.mark_unsaved()

    def show_unsaved_image(self, image: OpenImage) -> None:
        self.show_image(replace(image, is_on_disk=False))
        self.terrain.mark_unsaved()

    def new_scene(self) -> None:
        room = Tilemap(("." * 12,) * 7 + ("#" * 12,), {"#": SOLID})
        self.with_consent(partial(self.show_new_scene, Scene(tilemaps=(room,))))

    # From one kind of thing to another

    def scene_as_mask(self, then: AnyMode | None = None) -> None:
        """Open the scene's solids as an image, to probe, bounce on and audit."""
        mode, scene = self.scene, self.scene.scene
        path, corner = mode.document.path, image_box(scene).origin
        is_on_disk = path is not None and not mode.document.is_changed
        options, view = OpenOptions(level=scene.level.options), self.canvas.camera(mode).visible

        def work(_: object) -> OpenImage:
            return OpenImage.of(path or Path(mode.title()), picture_of(scene), options, is_on_disk)

        def done(image: OpenImage) -> None:
            self.show_image(image, then)
            if mode.opening_view():
                self.canvas.frame(view.moved(-corner))
            if any(corner):
                self.notices.post(image.mask.notes[0])

        self.with_consent(partial(self.jobs.start, "open", "Making the mask", work, done), "image")

    def step_into_probe(self) -> None:
        """Open the probe that the scene's current test made of a painted terrain."""
        step, probe = self.scene.run.current_step, self.scene.probe
        terrain = step.obstacle.terrain(self.scene.scene) if isinstance(step, Tested) else None
        if terrain is None or probe is None:
            raise InputError("This step made no probe. Only a test against a [[mask]] does.")
        mask = terrain.mask
        options = OpenOptions(SolidRule.parse(mask.rule), terrain.invert, mask.outside)

        def go() -> None:
            self.show_image(OpenImage.of(terrain.path, terrain.picture, options))
            self.preferences.search = probe.settings
            self.open_probe(probe.point, probe.previous_deg)
            self.notices.post("The Scene tab goes back to where you were.")

        self.with_consent(go, "image")

    def trace_as_scene(self) -> None:
        scene = scene_at(self.trace.run.trace, self.trace.run.index)
        self.with_consent(partial(self.show_new_scene, scene))

    # The hunt

    def open_course(self) -> None:
        self.with_consent(partial(self.show_new_scene, course()))

    def use_move(self, spec: str) -> None:
        """With no scene of the user's open, it gets the course to play on."""
        self.moving.use(spec)
        path = self.scene.document.path
        is_idle = "scene" not in self._watches or (path and path == default_scene())
        if is_idle and not self.scene.is_unsaved:
            self.open_course()
        self._switch_to(self.scene)

    def hunt(self) -> None:
        self.back_to_level()
        self.scene.playhead.seek_tick(1)
        self.scene.hunter.start(self.scene.scene)
        self.canvas.fit()

    def open_find(self, index: int) -> None:
        self.scene.open_find(index)
        if subject := self.scene.subject_of_tick():
            self.canvas.frame(subject.union(self.scene.hunter.finds[index].start).grown(24))

    def back_to_level(self) -> None:
        if self.scene.hunter.opened is not None:
            self.scene.back_to_level()
            self.canvas.fit()

    # Saving and reloading

    def save_scene(self, path: Path) -> None:
        self.scene.save(path)
        self._watches[self.scene.subject] = FileWatch(path)
        self.preferences.remember(path)

    def save_terrain(self, path: Path) -> None:
        self._replace_image(image := self.terrain.save(path))
        self._watches["image"] = FileWatch(path)
        self.preferences.remember(path)
        rule = f"{image.rule}{', inverted' * image.options.invert}"
        self.notices.post(f"Saved {path}. Its solid rule is {rule}.")

    def is_unsaved(self, subject: str) -> bool:
        return subject != "trace" and self.editor_of(subject).is_unsaved

    def editor_of(self, subject: str) -> SceneMode | TerrainEditor:
        return self.scene if subject == "scene" else self.terrain

    def with_consent(self, action: Callable[[], object], subject: str = "scene") -> None:
        """Do something that drops what is open: at once if it is saved, or else once asked."""
        if subject == "scene" and self.is_unsaved(subject) and not self.scene.document.is_changed:
            self.back_to_level()  # It is the level that would be saved, not its find.
        if self.is_unsaved(subject):
            self.mode.playhead.pause()
            self.awaiting_consent = subject, action
        else:
            action()

    def reload_if_saved(self) -> bool:
        """Call a few times a second. True when another program's save was noticed."""
        mode, watch = self.mode, self._watches.get(self.mode.subject)
        if self.moving.reload_if_saved():
            return True
        if watch is None or self.jobs.busy:
            return self.code.reload_if_saved()
        if mode is self.trace and not self.trace.run.trace.was_rewritten():
            return self.trace.run.read_on()
        # A game that has started again never lets its file hold still.
        if not watch.changed(must_settle=mode is not self.trace):
            return self.code.reload_if_saved()
        path = watch.path
        options = self.masking.options if mode.subject == "image" else watch.options

        def reloaded(found: Source) -> None:
            self.notices.dismiss()
            with self.notices.reporting():
                if self.is_unsaved(mode.subject):
                    raise InputError(f"{path.name} changed on disk. Your unsaved version is kept.")
                if isinstance(found, OpenImage):
                    self.terrain.forget()
                    self._replace_image(found)
                else:
                    mode.open(OpenFile(found, path, options), keep_place=True)
                self.notices.post(f"Reloaded {path.name}")

        def failed(error: InputError) -> None:
            self.notices.post(f"Keeping the last good {mode.subject}. {error}", is_error=True)

        read = partial(read_noting, mode.subject, path, options, watch.reported)
        self.jobs.start("reload", f"Reloading {path.name}", read, reloaded, failed)
        return True

    # Settings

    def change_search(self, **changes: Any) -> None:
        self.preferences.search = replace(self.preferences.search, **changes)
        self.mode.refresh()

    def _terrain_changed(self, is_finished: bool) -> None:
        if isinstance(self.mode, ImageMode) and (is_finished or self.mode.follows_strokes):
            self.mode.refresh()

    def _replace_image(self, image: OpenImage) -> None:
        if image.options.crop != self.session.image.options.crop:
            self._start_afresh("image")
            self._canvases["image"].fit()
        self.session.opened_image, self.masking.options = image, image.options
        self.mode.refresh()

    # The view

    def show_overlay(self, name: str, shown: bool) -> None:
        self.preferences.show_overlay(name, shown)
        if self.mode is self.probe:
            self.probe.refresh()  # The example vector comes and goes with its overlay.

    def set_together(self, together: bool) -> None:
        self.preferences.together = together
        self.mode.refresh()

    def frame_focus(self) -> None:
        if focus := self.mode.focus():
            self.canvas.frame(focus.grown(max(focus.size) * 0.1))

    # The pointer, in canvas pixels

    def press(self, at: Vec, shift: bool = False) -> None:
        if self.masking.picking:
            self.masking.pick(self.canvas.pointer(self.mode, at).at, add=shift)
            return
        tool = self.marking if self.marking.is_on else self.brush
        self._gesture = Gesture(self.mode, self.canvas, at, tool)
        self._gesture.press(shift)

    def drag(self, at: Vec, shift: bool = False) -> None:
        if self._gesture:
            self._gesture.drag(at, shift)

    def release(self) -> None:
        if gesture := self._gesture:
            self._gesture = None
            gesture.release()
