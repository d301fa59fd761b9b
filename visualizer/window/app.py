"""The running window: when to draw a frame, and what happens around one."""

import sys
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any

import pyglet
from imgui_bundle import imgui
from PIL import Image

from visualizer.core.files import unused_path
from visualizer.core.geometry import clamp
from visualizer.core.processes import ENDING_SIGNALS, on_signals
from visualizer.core.saving import save_output
from visualizer.figures.draw.encoders import png_bytes
from visualizer.figures.draw.style import Theme
from visualizer.terrain.normals.probing import Probe
from visualizer.tutorials.guide import Guide
from visualizer.window import look, mends, widgets
from visualizer.window.backend import Backend
from visualizer.window.commands import COMMANDS, run_pressed
from visualizer.window.export_dialog import ExportDialog
from visualizer.window.file_dialog import FileDialog
from visualizer.window.hooks import Hooks
from visualizer.window.painter import Painter, clear, off_screen
from visualizer.window.screen import lay_out_window
from visualizer.window.ui import Ui
from visualizer.workspace.files import reload_if_saved
from visualizer.workspace.recovery import Recovery

_FRAME_SECONDS = 1 / 60
_WATCH_SECONDS = 0.2
# Long enough after the last event for a tooltip to appear.
_AWAKE_SECONDS = 0.7
_LONGEST_FRAME_SECONDS = 0.25
_WAKING_EVENTS = [
    *(f"on_mouse_{kind}" for kind in ("motion", "drag", "press", "release", "scroll")),
    *("on_key_press", "on_key_release", "on_text", "on_file_drop"),
    *("on_resize", "on_scale", "on_expose", "on_activate", "on_deactivate"),
]


def rescue_work(ui: Ui) -> None:
    """There is no asking, so keep a copy and say where."""
    copies = ui.recovery.keep_now() if ui.recovery else []
    if ui.recovery is None or ui.recovery.failure:
        folder = Path(tempfile.gettempdir()) / f"collision-visualizer-{uuid.uuid4().hex[:8]}"
        copies = Recovery(ui.workspace, folder).keep_now()
    for path in copies:
        ui.hooks.tell(f"Your unsaved work is kept as {path}")


class App:
    def __init__(self, window: Any, guide: Guide, hooks: Hooks) -> None:
        self.window, self.workspace = window, guide.workspace
        self.workspace.jobs.threaded = True
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        imgui.get_io().set_ini_filename(None)
        self.ui = Ui(guide, hooks, look.load_fonts())
        if hooks.unsaved_folder:
            self.ui.recovery = Recovery(self.workspace, hooks.unsaved_folder)
        self._status, self._is_in_frame, self._is_failure_told = 0, False, False
        self.painter = Painter(self.ui.fonts)
        self._backend = Backend(window)
        self._file_dialog = FileDialog()
        self.export_dialog = ExportDialog(self.workspace)
        self._theme: Theme | None = None
        self.title = ""
        self._reported: Probe | None = None
        self._notices_drawn: object = None
        self._saved_preferences: object = None
        self._awake_until, self._is_asleep = 0.0, False
        self._wake()
        self._corner = self.workspace.preferences.window_at
        window.push_handlers(self.on_close, self.on_file_drop, self.on_refresh, self.on_move)
        window.push_handlers(**dict.fromkeys(_WAKING_EVENTS, self._wake))

    def run(self) -> int:
        """Returns the exit status."""
        self._is_asleep = True
        self._wake()
        pyglet.clock.schedule_interval(self._watch, _WATCH_SECONDS)
        if sys.platform == "darwin":
            mends.ask_before_quitting(self.may_quit)
            mends.slow_the_idle_timer(_FRAME_SECONDS / 2)
        on_signals(self._interrupt, "SIGINT", *ENDING_SIGNALS)
        try:
            pyglet.app.run(None)
            if self.ui.recovery and not self._status:
                self.ui.recovery.forget()
        except BaseException:
            rescue_work(self.ui)
            raise
        finally:
            self.close()
        return self._status

    def may_quit(self) -> bool:
        """For a system that wants an answer at once. If not, the user is being asked."""
        self.on_close()
        self._save_preferences()
        return self.ui.wants_to_quit

    def close(self) -> None:
        self._save_preferences()
        pyglet.clock.unschedule(self._tick)
        pyglet.clock.unschedule(self._watch)
        self.window.switch_to()
        self.painter.tiles.end_frame()
        self._backend.shutdown()
        imgui.destroy_context(self._context)
        self.window.close()

    def on_close(self) -> bool:
        COMMANDS["quit"].run(self.ui)
        self._wake()
        return True

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        if paths:
            self.ui.do(self.ui.guide.open, paths[0])

    def on_move(self, x: int, y: int) -> None:
        self._corner = self.window.get_location()

    def on_refresh(self, seconds: float) -> None:
        """pyglet calls this while the system holds our loop, as it does during a resize."""
        self.frame(seconds)

    @property
    def needs_frame(self) -> bool:
        """An idle window draws nothing."""
        workspace = self.workspace
        return (
            time.monotonic() < self._awake_until
            or workspace.mode.playhead.busy
            or workspace.jobs.busy
            or self._file_dialog.needs_polling
            or self.export_dialog.preview.is_playing
            or workspace.notices.current() != self._notices_drawn
        )

    def frame(self, seconds: float) -> None:
        """Advance by `seconds` and draw, without showing the result yet."""
        # On Windows a file dialog delivers the window's events while a frame is asking after it.
        if self._is_in_frame:
            return
        self._is_in_frame = True
        try:
            self._advance_and_draw(seconds)
        finally:
            self._is_in_frame = False

    def _advance_and_draw(self, seconds: float) -> None:
        ui, workspace = self.ui, self.workspace
        self.window.switch_to()
        if workspace.jobs.busy or workspace.mode.playhead.busy:
            self._wake(seconds=0.1)
        ui.do(workspace.jobs.poll)
        passed = min(seconds, _LONGEST_FRAME_SECONDS)
        ui.do(workspace.mode.playhead.advance, passed, workspace.preferences)
        self._draw(seconds)
        if scale := ui.screenshot_scale:
            ui.screenshot_scale = 0
            ui.do(self._save_screenshot, scale)
        self._report_probe()
        unsaved = "*" if workspace.mode.subject in workspace.unsaved else ""
        if (title := widgets.printable(workspace.mode.title()) + unsaved) != self.title:
            self.title = title
            self.window.set_caption(f"{title} - Collision Visualizer")

    def picture(self, scale: int = 1) -> Image.Image:
        """The window drawn afresh, off screen and without its passing notices."""
        width, height = self.window.get_framebuffer_size()
        with off_screen(width * scale, height * scale) as read:
            self._draw(0, scale, has_toasts=False)
            return read()

    def _draw(self, seconds: float, magnify: int = 1, has_toasts: bool = True) -> None:
        ui = self.ui
        if (theme := ui.theme) is not self._theme:
            self._theme = theme
            look.apply_theme(theme)
        self._backend.begin_frame(seconds, magnify)
        ui.landmarks.clear()
        run_pressed(ui)
        canvas = lay_out_window(ui, self.painter, has_toasts)
        self.export_dialog.show(ui, self.painter)
        self._file_dialog.show(ui)
        imgui.render()
        clear(theme.panel, canvas.box, canvas.background or theme.canvas)
        self._backend.render(imgui.get_draw_data())
        self.painter.tiles.end_frame()
        if (notices := self.workspace.notices.current()) != self._notices_drawn:
            self._notices_drawn = notices
            self._wake(seconds=0.1)
        # imgui takes queued input a little each frame, and repeats a held key.
        if self._context.input_events_queue.size() or self._backend.any_key_down:
            self._wake()

    def _tick(self, seconds: float) -> None:
        if self._is_in_frame:
            return
        if self.needs_frame:
            self.frame(seconds)
            self.window.flip()
        else:
            # Not only on the way out, so that they survive being killed.
            self._save_preferences()
            pyglet.clock.unschedule(self._tick)
            self._is_asleep = True
        if self.ui.wants_to_quit:
            pyglet.app.exit()

    def _watch(self, seconds: float) -> None:
        if self._is_in_frame:
            return
        if reload_if_saved(self.workspace):
            self._wake()
        if recovery := self.ui.recovery:
            recovery.keep_soon()
            if recovery.failure and not self._is_failure_told:
                self._is_failure_told = True
                self.workspace.notices.post(recovery.failure, is_error=True)
        if self.needs_frame or self.ui.wants_to_quit:
            self._wake(seconds=0)

    def _save_preferences(self) -> None:
        workspace, preferences = self.workspace, self.workspace.preferences
        width, height = (round(clamp(side, 400, 16384)) for side in imgui.get_io().display_size)
        preferences.window_size, preferences.window_at = (width, height), self._corner
        if not workspace.memory.is_paused:
            paths = {name: str(watch.path) for name, watch in workspace.watches.items() if watch}
            preferences.last_file = paths.get(workspace.mode.subject, "")
            preferences.last_image = paths.get("image", "")
            preferences.last_tool = workspace.mode.name
        workspace.memory.keep()
        if (preferences := self.ui.guide.own_preferences) != self._saved_preferences:
            self._saved_preferences = preferences
            self.ui.hooks.save_preferences(preferences)

    def _wake(self, *_event: object, seconds: float = _AWAKE_SECONDS) -> None:
        self._awake_until = max(self._awake_until, time.monotonic() + seconds)
        if self._is_asleep:
            self._is_asleep = False
            pyglet.clock.schedule_interval(self._tick, _FRAME_SECONDS)

    def _interrupt(self, status: int) -> None:
        """A second signal does not wait for the frame to end."""
        if self._status:
            sys.exit(status)
        self._status, self.ui.wants_to_quit = status, True
        rescue_work(self.ui)

    def _report_probe(self) -> None:
        """A probe is finished once the user has let go of the mouse."""
        result = self.workspace.probe.result
        is_new = result is not self._reported and result is not self.workspace.probe.recalled
        if result is not None and is_new and not imgui.is_any_mouse_down():
            self._reported = result
            self.ui.hooks.probe_finished(result)

    def _save_screenshot(self, scale: int) -> None:
        stem = Path(self.workspace.mode.title()).stem
        path = unused_path(self.ui.figure_folder, stem, ".png")
        save_output(path, png_bytes(self.picture(scale)))
        self.workspace.notices.post(f"Saved {path}")
        self.ui.hooks.tell(f"Saved {path}")
