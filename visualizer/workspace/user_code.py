"""Writing the estimator out as code, and running the user's own functions as they are saved."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from visualizer.core.errors import InputError
from visualizer.core.files import Reads, noting_reads
from visualizer.platformer.files import is_scene_file
from visualizer.terrain.audit.comparing import checks_from
from visualizer.terrain.export.definitions import ExportOptions, Solidity
from visualizer.terrain.export.source import demo_path, demo_source, export_source, save_source
from visualizer.terrain.normals.methods import CUSTOM
from visualizer.terrain.normals.own_function import use_function
from visualizer.usercode.moving import load_move
from visualizer.workspace.modes.mode import AnyMode
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.session import Session
from visualizer.workspace.settings import BallSettings
from visualizer.workspace.sources import FileWatch, OpenImage


class CodeChoice(NamedTuple):
    language: str = "lua"
    is_normal_only: bool = False
    has_vectors: bool = False
    has_demo: bool = False


class _Loaded(NamedTuple):
    spec: str
    load: Callable[[str], Path]
    watch: FileWatch


class UserCode:
    def __init__(
        self, session: Session, scene: SceneMode, ball: AnyMode, refresh: Callable[[], None]
    ) -> None:
        self._session, self._scene, self._ball, self._refresh = session, scene, ball, refresh
        self.convention = "gamemaker"
        """Of the angles that the function takes and returns."""
        self._loaded: dict[str, _Loaded] = {}
        """By what each is used as: a method or a move."""

    @property
    def ball(self) -> BallSettings:
        """An export bounces as the Ball tab does, whichever tab is showing."""
        settings: BallSettings = self._ball.settings
        return settings

    def export(self, choice: CodeChoice, path: Path) -> None:
        sources, image = {}, self._session.image
        if choice.has_demo and choice.language == "python":
            if is_scene_file(image.path) or not image.is_on_disk:
                raise InputError("A demo reads the image from its file, so save it as a PNG first.")
            sources[demo_path(path)] = demo_source(path, image.path, self._options(choice))

        def save(source: str) -> None:
            for file, text in {path: source, **sources}.items():
                self._session.notices.saved(file, save_source(text, choice.language, file))

        self.with_source(choice, path.name, save)

    def with_source(
        self, choice: CodeChoice, file_name: str, use: Callable[[str], None], lane: str = "export"
    ) -> None:
        """Test vectors need the whole outline, so the code is made in the background."""
        session, tuning = self._session, self._options(choice)
        settings, convention = session.preferences.search, session.preferences.convention
        mask = session.image.mask if choice.has_vectors else None

        def work(_: object) -> str:
            checks = checks_from(mask, settings) if mask else ()
            return export_source(choice.language, settings, convention, checks, file_name, tuning)

        session.jobs.start(lane, "Writing the code", work, use)

    def _options(self, choice: CodeChoice) -> ExportOptions:
        ball, solidity = self.ball, _solidity(self._session.opened_image)
        sprite = None if choice.is_normal_only else ball.sprite
        return ExportOptions(
            ball.restitution, ball.friction, sprite, solidity, choice.is_normal_only
        )

    def use_function(self, spec: str, convention: str | None = None) -> None:
        """Run FILE.py:FUNCTION as the method."""
        self.convention = convention or self.convention
        self._use("method", spec, lambda spec: use_function(spec, self.convention))
        preferences = self._session.preferences
        preferences.search = replace(preferences.search, method=CUSTOM)
        self._refresh()

    def set_convention(self, convention: str) -> None:
        if loaded := self._loaded.get("method"):
            self.use_function(loaded.spec, convention)

    def use_move(self, spec: str) -> None:
        self._use("move", spec, self._load_move)
        self._scene.editor.use_move(self._session.own_move)

    def drop_move(self) -> None:
        self._loaded.pop("move", None)
        self._session.own_move = None
        self._scene.editor.use_move(None)

    def reload_if_saved(self) -> bool:
        """If the new code cannot be loaded, the last good one stays."""
        notices = self._session.notices
        for use, (spec, load, watch) in self._loaded.items():
            if watch.changed():
                with notices.reporting(), noting_reads(watch.reported):
                    path = load(spec)
                    notices.dismiss()
                    can_retry = use == "move" and bool(self._scene.hunter.finds)
                    hint = " Press R to retry the finds." if can_retry else ""
                    notices.post(f"Reloaded {path.name}.{hint}")
                    self._refresh()
                return True
        return False

    def _use(self, use: str, spec: str, load: Callable[[str], Path]) -> None:
        reads: Reads = {}
        with noting_reads(reads):
            watch = FileWatch(load(spec))
        watch.reported.update(reads)
        self._loaded[use] = _Loaded(spec, load, watch)

    def _load_move(self, spec: str) -> Path:
        """A lesson may be showing another function, which then stays."""
        move = self._session.own_move = load_move(spec)
        if (running := self._scene.editor.move) and running.spec == move.spec:
            self._scene.editor.use_move(move)
        return move.file


def _solidity(image: OpenImage | None) -> Solidity:
    if image is None:
        return Solidity()
    used = image.options
    return Solidity(image.rule, used.invert, used.outside, used.crop, used.clean, image.sheet)
