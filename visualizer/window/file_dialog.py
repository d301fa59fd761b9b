"""Choosing a file: the system's dialog where there is one, and a plain browser where not."""

import os
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from imgui_bundle import imgui, portable_file_dialogs
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.files import normalised
from visualizer.window import widgets
from visualizer.window.ui import FileRequest, Ui

_LINUX_DIALOGS = ("zenity", "matedialog", "qarma", "kdialog")


def has_system_dialog() -> bool:
    return sys.platform != "linux" or any(map(shutil.which, _LINUX_DIALOGS))


def _with_suffix(path: Path, request: FileRequest) -> Path:
    """The ".2" of "level 1.2" is no suffix."""
    is_whole = path.suffix[1:2].isalpha() or os.path.isdir(path)  # noqa: PTH112
    if is_whole or not request.saving:
        return path
    return path.with_name(path.name + request.suggestion.suffix)


def _system_dialog(request: FileRequest) -> Any:
    dialogs, title, start = portable_file_dialogs, request.title, str(request.suggestion)
    filters = ["Supported files", " ".join(request.patterns), "All files", "*"]
    if request.is_for_a_folder:
        return dialogs.select_folder(title, start)
    if not request.saving:
        return dialogs.open_file(title, start + os.sep, filters)
    # macOS takes all that it is given for the file's name.
    start = request.suggestion.name if sys.platform == "darwin" else start
    asking = dialogs.opt.none if request.replaces else dialogs.opt.force_overwrite
    return dialogs.save_file(title, start, filters, asking)


class FileDialog:
    def __init__(self) -> None:
        self._request: FileRequest | None = None
        self._native: Any = None
        self._typed = ""
        self._folder = Path()
        self._entries: list[tuple[Path, bool]] = []
        self._replacing: Path | None = None

    @property
    def needs_polling(self) -> bool:
        return self._native is not None

    def show(self, ui: Ui) -> None:
        if ui.file_request and self._native is None:
            self._begin(ui.file_request)
        ui.file_request = None
        if (request := self._request) is None:
            return
        chosen = self._poll_native() if self._native else self._browse(ui, request)
        if chosen is not None:
            self._request = self._native = None
        if chosen:
            self._deliver(ui, request, Path(chosen))

    def _deliver(self, ui: Ui, request: FileRequest, path: Path) -> None:
        """A system's dialog may give a name with no suffix, and has then not asked about ours."""
        whole = _with_suffix(path, request)
        if whole != path and request.replaces and os.path.lexists(whole):
            self._begin(replace(request, suggestion=whole))
        else:
            ui.do(request.chosen, whole)

    def _begin(self, request: FileRequest) -> None:
        self._request, suggestion = request, request.suggestion
        if has_system_dialog():
            self._native = _system_dialog(request)
        else:
            self._enter(suggestion.parent if request.saving else suggestion, request)
            self._typed = suggestion.name if request.saving else ""
            imgui.open_popup(request.title)

    def _poll_native(self) -> str | None:
        """None while the user chooses; empty if they cancel."""
        if not self._native.ready(0):
            return None
        result = self._native.result()
        return result if isinstance(result, str) else next(iter(result), "")

    def _enter(self, folder: Path, request: FileRequest) -> None:
        folder = next(filter(os.path.isdir, (folder, *folder.parents)), folder)
        self._folder, self._replacing = normalised(folder), None
        wanted = []
        with suppress(OSError):
            for path in (each for each in self._folder.iterdir() if each.name[0] != "."):
                is_known = any(fnmatch(path.name.lower(), each) for each in request.patterns)
                if is_known or path.is_dir():
                    wanted.append((path, path.is_dir()))
        wanted.sort(key=lambda entry: (not entry[1], entry[0].name.lower()))
        self._entries = [(self._folder / "..", True), *wanted]

    def _browse(self, ui: Ui, request: FileRequest) -> str | None:
        if not widgets.begin_modal(request.title, 560, 0.5):
            return ""
        picked: list[Path] = []
        ui.note(str(self._folder))
        entries = self._entries

        def row(index: int) -> str:
            path, is_folder = entries[index]
            return f"{icons.ICON_FA_FOLDER if is_folder else icons.ICON_FA_FILE}  {path.name}"

        ui.rows("Files", len(entries), -1, row, lambda i: picked.append(entries[i][0]), 16)
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
        hint = "A name or a path"
        entered, self._typed = imgui.input_text_with_hint("##path", hint, self._typed, flags)
        if self._replacing:
            ui.note(f"{self._replacing.name} exists. Save again to replace it.", ui.theme.warning)
        verb = "Save" if request.saving else "Open"
        entered |= imgui.button("Use this folder" if request.is_for_a_folder else verb)
        ui.describe("Confirm")
        if entered and self._typed.strip():
            picked.append(self._folder / os.path.expanduser(self._typed.strip()))  # noqa: PTH111
        imgui.same_line()
        cancelled = imgui.button("Cancel") or imgui.is_key_pressed(imgui.Key.escape)
        chosen = "" if cancelled else None
        if entered and request.is_for_a_folder:
            chosen = str(next(iter(picked), self._folder))
        elif picked and not cancelled:
            chosen = self._accept(picked[0], request)
        if chosen is not None:
            imgui.close_current_popup()
        imgui.end_popup()
        return chosen

    def _accept(self, path: Path, request: FileRequest) -> str | None:
        path = _with_suffix(path, request)
        would_replace = request.saving and request.replaces and os.path.lexists(path)
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a closed folder)
            self._enter(path, request)
        elif would_replace and self._replacing != path:
            self._replacing = path
            self._typed = widgets.printable(os.path.relpath(path, self._folder))
        else:
            return str(path)
        return None
