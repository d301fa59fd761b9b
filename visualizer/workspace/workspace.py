"""The one object that holds what is open. `files`, `hunting` and `sprites` act on it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import fits_an_image
from visualizer.core.progress import unwatched
from visualizer.core.samples import is_sample
from visualizer.figures.draw.drawing import Drawing
from visualizer.figures.draw.shapes import Circle
from visualizer.figures.terrain.layer import sheet_grid
from visualizer.figures.terrain.tones import solid_and_free
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.pipeline.steps import Tested
from visualizer.platformer.scenes.raster import image_box, picture_of
from visualizer.platformer.scenes.scene import Body, Scene
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.referee.solids import SOLID
from visualizer.terrain.masks.rules import SolidRule
from visualizer.workspace.canvas import Canvas, Gesture
from visualizer.workspace.curves import Curves
from visualizer.workspace.history import ImageHistory
from visualizer.workspace.image_memory import ImageMemory
from visualizer.workspace.mark_tool import MarkTool
from visualizer.workspace.mask_editor import CELL, MaskEditor, TerrainEditor
from visualizer.workspace.modes.audit import AuditMode
from visualizer.workspace.modes.ball import BallMode
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.mode import AnyMode
from visualizer.workspace.modes.probe import ProbeMode
from visualizer.workspace.modes.registry import MODES, PLACES
from visualizer.workspace.modes.scene.editor import UNTITLED, SceneEditor
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.modes.trace import TraceMode
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.session import AuditedProbe, Session
from visualizer.workspace.sources import SUBJECTS, FileWatch, OpenFile, OpenImage
from visualizer.workspace.unsaved import UnsavedWork
from visualizer.workspace.user_code import UserCode


class Workspace:
    def __init__(self, preferences: Preferences | None = None) -> None:
        self.preferences = preferences or Preferences()
        self.session = Session(
            self.preferences,
            self.open_audited,
            lambda *at: self.terrain.blast(*at),
            self.open_find,
            lambda throw: self.history.note(throw),
        )
        self.terrain: TerrainEditor = TerrainEditor(self.session, self._terrain_changed)
        self.notices, self.jobs = self.session.notices, self.session.jobs
        self.modes = {kind.name: kind(self.session) for kind in MODES}
        self.probe = cast(ProbeMode, self.modes["probe"])
        self.ball = cast(BallMode, self.modes["ball"])
        self.audit = cast(AuditMode, self.modes["audit"])
        self.curves = Curves(self.session)
        self.history = ImageHistory(self.terrain, self.ball)
        self.scene = cast(SceneMode, self.modes["scene"])
        self.trace = cast(TraceMode, self.modes["trace"])
        self.trace.on_new_run = lambda: self._canvases["trace"].frame(self.trace.opening_view())
        self.mode: AnyMode = self.probe
        self.marking = MarkTool(lambda: self.canvas.marks)
        self.masking = MaskEditor(self.session, self.replace_image)
        self.code = UserCode(self.session, self.scene, self.ball, lambda: self.mode.refresh())
        self.unsaved = UnsavedWork(self.scene.editor, self.terrain)
        self.watches: dict[str, FileWatch | None] = {}
        """For each subject that is open."""
        self.small_image: tuple[Path, Callable[[], object]] | None = None
        """One that was opened and may be a sprite, and what would make it the terrain."""
        self.hover: Vec | None = None
        """The point of the world under the mouse."""
        self._canvases = {subject: Canvas() for subject in SUBJECTS}
        self._gesture: Gesture | None = None
        self._last_tools: dict[str, str] = {}
        self.memory = ImageMemory(self.session, self.masking, self._canvases["image"], self.modes)

    @property
    def canvas(self) -> Canvas:
        return self._canvases[self.mode.subject]

    def drawing(self) -> Drawing:
        self.canvas.follow(self.mode)
        style, masking = self.preferences.style, self.masking
        is_picking = masking.picking == CELL
        grid = sheet_grid(self.mode.bounds(), masking.grid, style) if is_picking else []
        inks = self.mode.inked(style).theme
        grid += self.marking.handle_shapes(inks)
        if self.mode.subject == "image" and masking.is_in_doubt:
            grid += solid_and_free(self.session.image.mask, inks)
        if self.brush and self.hover and not self.marking.is_on:
            ring = self.hover, self.brush.radius
            grid += [Circle(*ring, inks.paper, 3.5), Circle(*ring, inks.text, 1.4)]
        return self.canvas.drawing(self.mode, style, over=grid)

    @property
    def brush(self) -> TerrainEditor | None:
        """While a drag on the canvas paints."""
        return self.terrain if self.terrain.tool != "off" and self.mode.subject == "image" else None

    def undo(self, is_redo: bool = False) -> None:
        editor: ImageHistory | SceneEditor | TerrainEditor = self.unsaved.editors[self.mode.subject]
        if self.mode is self.ball:
            editor = self.history
        (editor.redo if is_redo else editor.undo)()

    def set_mode(self, name: str) -> None:
        """A mode with nothing to show takes the user's scene as its mask, or opens a sample."""
        mode = self.modes[name]
        if mode.subject == "image" and self._scene_displaces_sample:
            self.scene_as_mask(mode)
        elif mode.subject in self.watches:
            self.switch_to(mode)
        else:
            path, options = SUBJECTS[mode.subject].sample(), OpenOptions()
            if is_an_image := mode.subject == "image":
                options = self.memory.options_for(path, options)
            source = SUBJECTS[mode.subject].read(path, options, unwatched)
            self.show(OpenFile(source, path, options), mode)
            if is_an_image:
                self.recall_image()

    def recall_image(self) -> None:
        self.memory.recall()
        self.probe.shows_example = True
        self.mode.refresh()
        self.probe.recalled = self.probe.result

    def go_to_place(self, place: str) -> None:
        """To the tool that was last used there."""
        self.set_mode(self._last_tools.get(place, PLACES[place][0].name))

    def open_probe(self, point: Vec, previous_deg: float | None) -> None:
        """One that was made elsewhere, looking as it did there."""
        self.probe.shows_example = False
        self.probe.settings = replace(self.probe.settings, at=point, snap=False, shape=None)
        self.probe.set_previous(previous_deg)
        self.probe.playhead.reading_seconds = None
        self.switch_to(self.probe)
        self.probe.playhead.steps.restart()

    def open_audited(self, audited: AuditedProbe) -> None:
        """At its end, where the failure shows."""
        self.open_probe(audited.at, audited.previous_deg)
        self.probe.audited = audited
        self.probe.playhead.finish()

    def switch_to(self, mode: AnyMode) -> None:
        self.release()
        self.mode, self.masking.picking, self.terrain.tool = mode, None, "off"
        self._last_tools[mode.place_name], self.canvas.tool = mode.name, mode.name
        mode.refresh()

    # Files

    def with_consent(self, action: Callable[[], object], subject: str = "scene") -> None:
        """Do something that drops what is open: at once if it is saved, or else once asked."""
        is_a_scene = subject == "scene" and subject in self.unsaved
        if is_a_scene and not self.scene.editor.document.is_changed:
            self.back_to_level()  # It is the level that would be saved, not its find.
        if subject in self.unsaved:
            self.mode.playhead.pause()
            self.unsaved.question = subject, action
        else:
            action()

    def note_shown(self, subject: str, watch: FileWatch | None) -> None:
        self.watches[subject] = watch
        self.unsaved.set_exercise(subject, False)

    def mode_for(self, subject: str) -> AnyMode:
        return next(mode for mode in (self.mode, *self.modes.values()) if mode.subject == subject)

    def show(self, file: OpenFile, mode: AnyMode, settings: object = None) -> None:
        """It drops unsaved work: go through `with_consent`."""
        self.jobs.cancel("reload")
        self.release()
        if mode.subject == "image":
            self.memory.put_away()
        self._start_afresh(mode.subject)
        self.note_shown(mode.subject, None)
        if isinstance(file.source, OpenImage):
            self.jobs.cancel("mask")
            self.terrain.forget()
            self.history.forget()
            self.masking.is_rule_accepted = file.options.invert
            self.note_shown(mode.subject, FileWatch(file.path))
            self.masking.options = file.options
        mode.open(file)
        if settings:
            mode.borrow(settings)
        self.switch_to(mode)
        self.canvas.frame(mode.opening_view())
        self.canvas.forget_marks()
        self.marking.is_on = False

    def _start_afresh(self, subject: str) -> None:
        for mode in self.modes.values():
            if mode.subject == subject:
                mode.start_afresh()

    def show_image(self, image: OpenImage, mode: AnyMode | None = None) -> None:
        self.show(OpenFile(image, image.path, image.options), mode or self.mode_for("image"))

    def show_new_scene(self, scene: Scene, path: Path | None = None) -> None:
        self.show(OpenFile(scene, path or UNTITLED, OpenOptions()), self.scene)

    def show_unsaved_scene(self, scene: Scene, path: Path | None) -> None:
        self.show_new_scene(scene, path)
        self.scene.editor.document.mark_unsaved()

    def show_unsaved_image(self, image: OpenImage) -> None:
        self.show_image(replace(image, is_on_disk=False))
        self.terrain.mark_unsaved()
        self.recall_image()

    def new_scene(self) -> None:
        room = Tilemap(("." * 12,) * 7 + ("#" * 12,), {"#": SOLID})
        hero = Body("hero", Box(68, 160, 24, 30), behaviour="player")
        scene = Scene(tilemaps=(room,), bodies=(hero,))
        self.with_consent(partial(self.show_new_scene, scene))

    # One kind of thing as another

    @property
    def _scene_displaces_sample(self) -> bool:
        image, path = self.session.opened_image, self.scene.editor.document.path
        return (
            self.mode.subject == "scene"
            and not (path and is_sample(path))
            and (image is None or (is_sample(image.path) and not self.terrain.is_unsaved))
            and fits_an_image(*image_box(self.scene.editor.scene).size)
        )

    def scene_as_mask(self, then: AnyMode | None = None) -> None:
        """Open the scene's solids as an image, to probe, bounce on and audit."""
        mode, scene = self.scene, self.scene.editor.scene
        path, corner = mode.editor.document.path, image_box(scene).origin
        is_on_disk = path is not None and not mode.editor.document.is_changed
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
        step, probe, scene = self.scene.step, self.scene.probe, self.scene.editor.scene
        terrain = scene.terrain_of(step.solid) if isinstance(step, Tested) else None
        if terrain is None or probe is None:
            raise InputError("This step made no probe. Only a test against a [[mask]] does.")
        mask = terrain.mask
        options = OpenOptions(SolidRule.parse(mask.rule), terrain.invert, mask.outside)

        def go() -> None:
            self.show_image(OpenImage.of(terrain.path, terrain.picture, options))
            self.preferences.search = probe.settings
            self.open_probe(probe.point, probe.previous_deg)
            self.notices.post("Platformer, at the top, goes back to where you were.")

        self.with_consent(go, "image")

    def trace_as_scene(self) -> None:
        scene = self.trace.run.scene_at(self.trace.playhead.tick_number)
        self.with_consent(partial(self.show_new_scene, scene))

    # Finds

    def open_find(self, index: int) -> None:
        self.scene.hunter.open(index)
        start = self.scene.hunter.finds[index].start
        if subject := self.scene.subject_of_tick():
            self.canvas.frame(subject.union(start or subject).grown(24))

    def back_to_level(self) -> None:
        if self.scene.hunter.opened is not None:
            self.scene.hunter.back_to_level()
            self.canvas.fit()

    # Settings

    def change_search(self, **changes: Any) -> None:
        self.preferences.search = replace(self.preferences.search, **changes)
        self.mode.refresh()

    def _terrain_changed(self, is_finished: bool) -> None:
        if isinstance(self.mode, ImageMode) and (is_finished or self.mode.follows_strokes):
            self.mode.refresh()

    def replace_image(self, image: OpenImage) -> None:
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
