"""Sends the window the events that a mouse and keyboard would."""

from imgui_bundle import imgui
from pyglet.event import EventDispatcher
from pyglet.window import key, mouse

from tests.helpers import finish_jobs
from visualizer.core.geometry import Vec
from visualizer.window.commands import COMMANDS

_MENUS = ("File", "Edit", "Samples", "View", "Lessons", "Help")


class User:
    keys = key

    def __init__(self, app, finished):
        self.app, self.ui, self.workspace = app, app.ui, app.workspace
        self.finished_probes = finished
        self.wait()

    def wait(self, frames=2, seconds=1 / 60):
        for _ in range(frames):
            self.app.frame(seconds)
            self.finish_jobs()

    def finish_jobs(self):
        finish_jobs(self.workspace.jobs)

    def send(self, event, *arguments, frames=1):
        EventDispatcher.dispatch_event(self.app.window, event, *arguments)
        self.wait(frames)

    def resize(self, width, height):
        self.app.window.set_size(width, height)
        self.app.window.flip()
        self.app.window.dispatch_events()
        self.wait()

    def spot(self, target, camera=None):
        """A control's name, or a point of the world, in logical window pixels."""
        if isinstance(target, str):
            return self._found(target)
        camera = camera or self.workspace.canvas.camera(self.workspace.mode)
        return camera.to_screen(Vec(*target)) + self.ui.landmarks["The canvas"].origin

    def _found(self, name):
        """It opens the panel's folds, and scrolls, as someone who is looking for it would."""
        landmarks = self.ui.landmarks
        for fold in [each for each, is_open in self.ui.unfolded.items() if not is_open]:
            if name not in landmarks and fold in landmarks:
                self.ui.unfolded[fold] = True
                self.wait()
                self.ui.unfolded[fold] = name in landmarks
        self.wait(name not in landmarks)
        panel = imgui.internal.find_window_by_name("Panel")
        at, room = landmarks[name].centre, panel.pos.y + panel.size.y
        is_in_the_panel = at.x < panel.size.x and name not in COMMANDS and "track" not in name
        if (
            is_in_the_panel
            and panel.scroll_max.y
            and not imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        ):
            by = at.y - room + 60 if at.y > room - 20 else min(0, at.y - panel.pos.y - 10)
            imgui.internal.set_scroll_y(
                panel, panel.scroll.y + by * (at.y > 34 or name not in _MENUS)
            )
            self.wait()
        return landmarks[name].centre

    def device(self, at):
        scale = self.app.window.scale
        return at.x * scale, self.app.window.height - at.y * scale

    def drag_on_screen(self, start, *path, button=mouse.LEFT, shift=False):
        modifiers = key.MOD_SHIFT if shift else 0
        self.send("on_mouse_motion", *self.device(start), 0, 0)
        self.send("on_mouse_press", *self.device(start), button, modifiers)
        for at in path:
            self.send("on_mouse_drag", *self.device(at), 0, 0, button, modifiers)
        self.send("on_mouse_release", *self.device((start, *path)[-1]), button, modifiers, frames=2)
        if shift:
            self.send("on_key_release", key.LSHIFT, 0)

    def drag(self, *targets, camera=None, **options):
        self.drag_on_screen(*(self.spot(target, camera) for target in targets), **options)

    def click(self, *targets, **options):
        for target in targets:
            self.drag(target, **options)

    def sample(self, group, name):
        self.click("Samples", group)
        self.wait(3)
        self.click(name)

    def pick(self, name, option):
        self.click(name, f"{name}/{option}")

    def press(self, *chords):
        for chord in chords:
            symbols = [getattr(key, name) for name in chord.split("+")]
            for symbol in symbols:
                self.send("on_key_press", symbol, 0)
            for symbol in reversed(symbols):
                self.send("on_key_release", symbol, 0)

    def type(self, text):
        self.send("on_text", text)
        self.press("ENTER")

    def fill(self, name, text):
        self.click(f"{name} field")
        self.type(text)

    def colour_at(self, target):
        self.wait(1)
        return self.app.picture().getpixel((self.spot(target) * self.app.window.scale).pixel)

    @property
    def notice(self):
        return self.workspace.notices.current()[-1].text
