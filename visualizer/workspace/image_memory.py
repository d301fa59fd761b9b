"""Noting the user's work on the open image, and bringing it back when that is opened again."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from visualizer.platformer.options import OpenOptions
from visualizer.terrain.normals.methods import CUSTOM
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.workspace.canvas import Canvas
from visualizer.workspace.image_store import ImageStore, ImageWork
from visualizer.workspace.mask_editor import MaskEditor
from visualizer.workspace.modes.mode import AnyMode
from visualizer.workspace.session import Session
from visualizer.workspace.settings import SpriteChoice


class ImageMemory:
    def __init__(
        self, session: Session, masking: MaskEditor, canvas: Canvas, modes: Mapping[str, AnyMode]
    ) -> None:
        self._session, self._masking, self._canvas = session, masking, canvas
        self._modes = {name: mode for name, mode in modes.items() if mode.subject == "image"}
        self.store = ImageStore()
        self.is_paused = False
        """While a lesson's or a storyboard's settings are in force."""
        self._is_the_users = False

    def work_on(self, path: Path) -> ImageWork | None:
        with self._session.notices.reporting():
            return self.store.load(path.resolve())
        return None

    def options_for(self, path: Path, given: OpenOptions) -> OpenOptions:
        """As it was read last time, but for what the user says now."""
        self.keep()
        usual, work = vars(OpenOptions()), self.work_on(path)
        said = {name: to for name, to in vars(given).items() if to != usual[name]}
        said |= {"invert": given.invert} if "solid" in said else {}
        return replace(work.options, **said) if work else given

    def keep(self) -> None:
        if self.is_paused or not self._is_the_users:
            return
        image, search = self._session.image, self._session.preferences.search
        work = ImageWork(
            image.options,
            self._masking.is_rule_accepted,
            # The user's own code runs only when they ask for it.
            replace(search, method=SearchSettings.method) if search.method == CUSTOM else search,
            self._canvas.finish,
            {name: mode.settings for name, mode in self._modes.items()},
            {name: tuple(marks) for name, marks in self._canvas.marks_by_tool.items() if marks},
        )
        with self._session.notices.reporting():
            self.store.save(image.path.resolve(), work)

    def put_away(self) -> None:
        """Another image is about to be shown."""
        self.keep()
        self._is_the_users = False

    def recall(self) -> None:
        """The user has just opened this image."""
        image, preferences = self._session.image, self._session.preferences
        self._is_the_users = True
        if (work := self.work_on(image.path)) is None:
            return
        self._masking.is_rule_accepted, self._canvas.finish = work.is_rule_accepted, work.finish
        if preferences.search.method != CUSTOM:
            preferences.search = work.search
        self._canvas.marks_by_tool.update({name: [*own] for name, own in work.marks.items()})
        for name, settings in work.settings.items():
            mode = self._modes[name]
            mode.settings = self._with_a_sprite_that_opens(settings)
            if work.options.crop != image.options.crop:  # Its places mean nothing in another part.
                mode.start_afresh()

    def _with_a_sprite_that_opens(self, settings: Any) -> Any:
        with self._session.notices.reporting():
            _ = isinstance(settings, SpriteChoice) and settings.sprite
            return settings
        return replace(settings, shape=None, shape_crop=None)

    def adopt(self) -> None:
        """What is on show is the user's work on this file from now on."""
        self._is_the_users = True
