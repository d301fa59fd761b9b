"""What the panels share: the workspace, and the state that belongs to the window alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from imgui_bundle import imgui

from visualizer.tutorials.guide import Guide
from visualizer.window.hooks import Hooks
from visualizer.window.look import Fonts
from visualizer.window.widgets import Apply, Widgets
from visualizer.workspace.playhead import TickMark
from visualizer.workspace.recovery import Recovery
from visualizer.workspace.user_code import CodeChoice


@dataclass(frozen=True)
class FileRequest:
    title: str
    patterns: tuple[str, ...]
    chosen: Apply[Path]
    suggestion: Path
    """A folder to open from, or a file to save as."""
    saving: bool = False
    replaces: bool = True
    """Whether choosing a file that exists would lose it."""
    is_for_a_folder: bool = False


class Ui(Widgets):
    show_panels = True
    show_help = show_glossary = show_export = show_code_export = False
    asks_what_to_hunt = wants_to_quit = False
    recovery: Recovery | None = None
    file_request: FileRequest | None = None
    code_choice = CodeChoice()
    shown_code: tuple[object, str] = None, ""
    """What it was made from, and its text."""
    move_suffix = ""
    """Of the language that the move dialog shows, while it is open."""
    screenshot_scale = 0
    """Asks for a screenshot when it is not 0."""
    shows_all_controls = False
    """In a lesson."""

    def __init__(self, guide: Guide, hooks: Hooks, fonts: Fonts) -> None:
        super().__init__(guide.workspace, fonts)
        self.guide, self.hooks = guide, hooks
        self.spent_keys, self.clicked_rows = set[str](), dict[str, int]()
        self.unfolded_for: dict[str, object] = {}
        """Why each section last unfolded by itself."""
        self.tick_marks: tuple[object, list[TickMark]] = None, []
        """The timeline's marks, and the version that they were made for."""

    @property
    def figure_folder(self) -> Path:
        chosen, hooks = self.workspace.preferences.figure_folder, self.hooks
        return Path(chosen) if chosen and not hooks.is_shots_folder_given else hooks.shots_folder

    @property
    def _usual_folder(self) -> Path:
        recent = self.workspace.preferences.recent
        return Path(recent[0]).parent if recent else Path.cwd()

    def copy(self, text: str, what: str) -> None:
        imgui.set_clipboard_text(text)
        self.workspace.notices.post(f"Copied {what}")

    def ask_for_a_file(self, title: str, suffixes: Iterable[str], use: Apply[Path]) -> None:
        patterns = tuple(f"*{suffix}" for suffix in suffixes)
        self.file_request = FileRequest(title, patterns, use, self._usual_folder)

    def ask_where_to_save(self, title: str, name: str, save: Apply[Path], **how: bool) -> None:
        patterns, path = (f"*{Path(name).suffix}",), self._usual_folder / name
        self.file_request = FileRequest(title, patterns, save, path, saving=True, **how)
