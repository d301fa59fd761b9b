"""Opening one kind of thing as another: a scene as a mask, or a trace as a scene."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from visualizer.core.errors import InputError
from visualizer.core.limits import fits_an_image
from visualizer.core.samples import is_sample
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.pipeline.steps import Tested
from visualizer.platformer.scenes.raster import image_box, picture_of
from visualizer.terrain.masks.rules import SolidRule
from visualizer.workspace.modes.mode import AnyMode
from visualizer.workspace.sources import OpenImage

if TYPE_CHECKING:
    from visualizer.workspace.workspace import Workspace


class Conversions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def scene_displaces_sample(self) -> bool:
        workspace = self._workspace
        image, path = workspace.session.opened_image, workspace.scene.editor.document.path
        return (
            workspace.mode.subject == "scene"
            and not (path and is_sample(path))
            and (image is None or (is_sample(image.path) and not workspace.terrain.is_unsaved))
            and fits_an_image(*image_box(workspace.scene.editor.scene).size)
        )

    def scene_as_mask(self, then: AnyMode | None = None) -> None:
        """Open the scene's solids as an image, to probe, bounce on and audit."""
        workspace = self._workspace
        mode, scene = workspace.scene, workspace.scene.editor.scene
        path, corner = mode.editor.document.path, image_box(scene).origin
        is_on_disk = path is not None and not mode.editor.document.is_changed
        options, view = (
            OpenOptions(level=scene.level.options),
            workspace.canvas.camera(mode).visible,
        )

        def work(_: object) -> OpenImage:
            return OpenImage.of(path or Path(mode.title()), picture_of(scene), options, is_on_disk)

        def done(image: OpenImage) -> None:
            workspace.show_image(image, then)
            if mode.opening_view():
                workspace.canvas.frame(view.moved(-corner))
            if any(corner):
                workspace.notices.post(image.mask.notes[0])

        workspace.files.with_consent(
            partial(workspace.jobs.start, "open", "Making the mask", work, done), "image"
        )

    def step_into_probe(self) -> None:
        """Open the probe that the scene's current test made of a painted terrain."""
        workspace = self._workspace
        step, probe = workspace.scene.step, workspace.scene.probe
        terrain = (
            workspace.scene.editor.scene.terrain_of(step.solid)
            if isinstance(step, Tested)
            else None
        )
        if terrain is None or probe is None:
            raise InputError("This step made no probe. Only a test against a [[mask]] does.")
        mask = terrain.mask
        options = OpenOptions(SolidRule.parse(mask.rule), terrain.invert, mask.outside)

        def go() -> None:
            workspace.show_image(OpenImage.of(terrain.path, terrain.picture, options))
            workspace.preferences.search = probe.settings
            workspace.open_probe(probe.point, probe.previous_deg)
            workspace.notices.post("Platformer, at the top, goes back to where you were.")

        workspace.files.with_consent(go, "image")

    def trace_as_scene(self) -> None:
        workspace = self._workspace
        scene = workspace.trace.run.scene_at(workspace.trace.playhead.tick_number)
        workspace.files.with_consent(partial(workspace.show_new_scene, scene))
