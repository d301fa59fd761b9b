"""Writing the estimator out as code, and running the user's own in its place."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from visualizer.audit.vectors import checks_from
from visualizer.core.reads import Reads, noting_reads
from visualizer.normals.custom import use_function
from visualizer.normals.export.source import export_source, save_source
from visualizer.normals.methods import CUSTOM
from visualizer.workspace.session import Session
from visualizer.workspace.watch import FileWatch


class UserCode:
    def __init__(self, session: Session, refresh: Callable[[], None]) -> None:
        self._session, self._refresh = session, refresh
        self.convention = "gamemaker"
        """Of the angles that the function takes and returns."""
        self._function: tuple[str, FileWatch] | None = None

    def export(self, language: str, with_vectors: bool, path: Path) -> None:
        def save(source: str) -> None:
            self._session.notices.post(f"Saved {path}{save_source(source, path)}")

        self.with_source(language, with_vectors, path.name, save)

    def with_source(
        self, language: str, with_vectors: bool, file_name: str, use: Callable[[str], None]
    ) -> None:
        """Test vectors need the whole outline, so the code is made in the background."""
        session, mask = self._session, self._session.image.mask
        settings, convention = session.preferences.search, session.preferences.convention

        def work(_: object) -> str:
            checks = checks_from(mask, settings) if with_vectors else ()
            return export_source(language, settings, convention, checks, file_name)

        session.jobs.start("export", "Exporting", work, use)

    def use_function(self, spec: str, convention: str | None = None) -> None:
        """Run FILE.py:FUNCTION as the method, and again whenever it or a neighbour is saved."""
        reads: Reads = {}
        with noting_reads(reads):
            watch = FileWatch(use_function(spec, convention or self.convention))
        watch.reported.update(reads)
        self._function, self.convention = (spec, watch), convention or self.convention
        preferences = self._session.preferences
        preferences.search = replace(preferences.search, method=CUSTOM)
        self._refresh()

    def set_convention(self, convention: str) -> None:
        if self._function:
            self.use_function(self._function[0], convention)

    def reload_if_saved(self) -> bool:
        if self._function is None or not self._function[1].changed():
            return False
        notices = self._session.notices
        with notices.reporting(), noting_reads(self._function[1].reported):
            path = use_function(self._function[0], self.convention)
            notices.dismiss()
            notices.post(f"Reloaded {path.name}")
            self._refresh()
        return True
