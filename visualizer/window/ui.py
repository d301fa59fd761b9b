"""What the panels share: the workspace, and the state that belongs to the window alone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import ParamSpec

from visualizer.core.geometry import Box
from visualizer.figures.draw.style import THEMES, Theme
from visualizer.tutorials.guide import Guide
from visualizer.window.hooks import Hooks
from visualizer.window.look import Fonts
from visualizer.workspace.playhead import TickMark
from visualizer.workspace.recovery import Recovery
from visualizer.workspace.workspace import Workspace

P = ParamSpec("P")


@dataclass(frozen=True)
class FileRequest:
    title: str
    patterns: tuple[str, ...]
    chosen: Callable[[Path], None]
    suggestion: Path
    """A folder to open from, or a file to save as."""
    saving: bool = False
    replaces: bool = True
    """Whether choosing a file that exists would lose it."""
    is_for_a_folder: bool = False


@dataclass
class Ui:
    guide: Guide
    hooks: Hooks
    fonts: Fonts
    recovery: Recovery | None = None
    show_help: bool = False
    show_glossary: bool = False
    show_panels: bool = True
    show_export: bool = False
    move_suffix: str = ""
    """Of the language that the move dialog shows, while it is open."""
    language: str = "lua"
    with_vectors: bool = False
    show_toasts: bool = True
    screenshot_scale: int = 0
    """Asks for a screenshot when it is not 0."""
    wants_to_quit: bool = False
    file_request: FileRequest | None = None
    landmarks: dict[str, Box] = field(default_factory=dict)
    """Where each named control was drawn in the last frame, for driving the window by script."""
    drafts: dict[int, str] = field(default_factory=dict)
    """Text being typed, by field."""
    spent_keys: set[str] = field(default_factory=set)
    unfolded: dict[str, bool] = field(default_factory=dict)
    unfolded_for: dict[str, object] = field(default_factory=dict)
    """Why each section last unfolded by itself."""
    shows_all_controls: bool = False
    """In a lesson."""
    returns_to_export: bool = False
    """Once the labels have been placed."""
    show_code_export: bool = False
    asks_what_to_hunt: bool = False
    tick_marks: tuple[object, list[TickMark]] = (None, [])
    """The timeline's marks, and the version that they were made for."""
    clicked_rows: dict[str, int] = field(default_factory=dict)
    followed: dict[str, object] = field(default_factory=dict)
    """The row that each list last scrolled to."""

    @property
    def workspace(self) -> Workspace:
        return self.guide.workspace

    @property
    def figure_folder(self) -> Path:
        chosen = self.workspace.preferences.figure_folder
        return (
            Path(chosen)
            if chosen and not self.hooks.is_shots_folder_given
            else self.hooks.shots_folder
        )

    @property
    def theme(self) -> Theme:
        return THEMES[self.workspace.preferences.theme]

    def do(self, action: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Run an action; bad input becomes a notice."""
        with self.workspace.notices.reporting():
            action(*args, **kwargs)
