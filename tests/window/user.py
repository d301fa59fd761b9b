"""Sends the window the events that a mouse and keyboard would."""

from pyglet.event import EventDispatcher
from pyglet.window import key, mouse

from tests.helpers import finish_jobs
from visualizer.core.geometry import Vec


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
            return self.ui.landmarks[target].centre
        camera = camera or self.workspace.canvas.camera(self.workspace.mode)
        return camera.to_screen(Vec(*target)) + self.ui.landmarks["The canvas"].origin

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
