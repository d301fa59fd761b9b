"""Random use of the real window: `python -m tests.window.monkey SEED ACTIONS`, with a display."""

import gc
import json
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from pyglet.window import key, mouse

from tests.helpers import HILLS, SAMPLES, finish_jobs
from tests.window.user import User
from visualizer import Mask, Scene
from visualizer.core.geometry import Vec
from visualizer.hunts.function.hunting import HuntOptions
from visualizer.platformer.traces.reader import Trace
from visualizer.tutorials.guide import Guide
from visualizer.window.hooks import Hooks
from visualizer.window.launch import open_window
from visualizer.workspace import hunting
from visualizer.workspace.files import open_file, reload_if_saved
from visualizer.workspace.modes.registry import MODES
from visualizer.workspace.recovery import Recovery
from visualizer.workspace.workspace import Workspace

KEYS = [
    *"SPACE LEFT RIGHT UP DOWN HOME END F Z M G T I P P B E L H R F1 ESCAPE ESCAPE DELETE".split(),  # noqa: SIM905
    *("EQUAL", "MINUS", "ENTER", "TAB", "LSHIFT+LEFT", "LSHIFT+RIGHT", "LSHIFT+SPACE"),
    *(f"LCTRL+{letter}" for letter in "ZYNSEBCKOQ"),
]
TEXTS = [
    "",
    "0",
    "-1",
    "3",
    "0.5",
    "90",
    "1e99",
    "nan",
    "é##%s",
    "4,5",
    "-300, 1e6",
    "0,0",
    "8,8,9,9",
]
SIZES = [(860, 540), (1024, 640), (1100, 560), (1280, 800), (300, 200)]


class Monkey:
    def __init__(self, user, folder, seed):
        self.user, self.folder = user, folder
        self.chance = random.Random(seed)
        self.files = sorted(p for p in folder.rglob("*.*") if p.suffix not in (".py", ".lua"))
        self.moves = sorted((folder / "moves").glob("[bs]*.py"))
        self.modes = set()

    def act(self):
        weights = {
            "control": 38,
            "click": 12,
            "drag": 14,
            "key": 22,
            "wheel": 4,
            "wait": 4,
            "file": 4,
            "resize": 1,
            "tab": 5,
            "code": 1,
            "crash": 1,
        }
        getattr(self, self.chance.choices(list(weights), list(weights.values()))[0])()
        self.modes.add(self.user.workspace.mode.name)

    def answer(self, ui):
        """In place of the file dialog, which could wander out of the test's folder."""
        request, ui.file_request = ui.file_request, None
        if request:
            own = self.folder / f"saved{request.suggestion.suffix}"
            ui.do(request.chosen, own if request.saving else self.chance.choice(self.files))

    def anywhere(self):
        width, height = self.user.app.window.get_size()
        return Vec(self.chance.uniform(-10, width + 10), self.chance.uniform(-10, height + 10))

    def inside(self, name):
        box = self.user.ui.landmarks[name]
        return box.origin + Vec(self.chance.random() * box.width, self.chance.random() * box.height)

    def control(self):
        name = self.chance.choice(sorted(self.user.ui.landmarks))
        self.user.drag_on_screen(self.inside(name))
        if name.endswith(" field"):
            self.user.type(self.chance.choice(TEXTS))

    def tab(self):
        self.user.press("ESCAPE")
        unseen = [n for n, mode in enumerate(MODES, 1) if mode.name not in self.modes]
        self.user.press(f"_{self.chance.choice(unseen or range(1, len(MODES) + 1))}")

    def click(self):
        self.user.drag_on_screen(self.inside("The canvas"), shift=self.chance.random() < 0.2)

    def drag(self):
        start = self.inside("The canvas") if self.chance.random() < 0.7 else self.anywhere()
        button = self.chance.choice([mouse.LEFT, mouse.LEFT, mouse.RIGHT])
        self.user.drag_on_screen(start, start + Vec(9, 5), self.anywhere(), button=button)

    def key(self):
        self.user.press(self.chance.choice(KEYS))

    def wheel(self):
        at = self.user.device(self.inside("The canvas"))
        self.user.send("on_mouse_motion", *at, 0, 0)
        self.user.send("on_mouse_scroll", *at, 0, self.chance.randint(-12, 12))

    def wait(self):
        self.user.send("on_key_press", key.D, 0)
        self.user.wait(3, seconds=0.2)
        self.user.send("on_key_release", key.D, 0)
        reload_if_saved(self.user.workspace)

    def file(self):
        self.user.send("on_file_drop", 0, 0, [str(self.chance.choice(self.files))])

    def code(self):
        workspace = self.user.workspace
        self.user.ui.do(hunting.use_move, workspace, str(self.chance.choice(self.moves)))
        if self.chance.random() < 0.15:
            workspace.scene.hunter.options = HuntOptions(moves=900)
            workspace.jobs.threaded = False
            self.user.ui.do(hunting.hunt, workspace)
            workspace.jobs.threaded = True
        self.user.wait()

    def crash(self):
        """As if the window had died and been opened again, with its unsaved work on offer."""
        ui = self.user.ui
        ui.recovery.keep_now()
        assert not ui.recovery.failure
        ui.recovery = None
        ui.recovery = Recovery(ui.workspace, ui.hooks.unsaved_folder)
        self.user.wait()

    def resize(self):
        self.user.resize(*self.chance.choice(SIZES))

    def holdings(self):
        """What is kept once the window is back where it began."""
        user, workspace = self.user, self.user.workspace
        user.resize(1024, 640)
        user.press("ESCAPE", "ESCAPE")
        workspace.preferences.hidden, user.ui.show_panels = frozenset(), True
        workspace.terrain.forget()
        workspace.show_new_scene(Scene())
        workspace.set_mode("probe")
        open_file(workspace, HILLS)
        user.wait(4)
        gc.collect()
        large = sum(type(thing) in (Mask, Scene, Trace) for thing in gc.get_objects())
        return {
            "textures": len(user.app.painter.tiles),
            "large": large,
            "blocks": sys.getallocatedblocks(),
        }


def run(folder, seed, actions):
    shutil.copytree(SAMPLES, folder / "files", ignore=shutil.ignore_patterns("__pycache__"))
    os.chdir(folder)
    workspace = Workspace()
    open_file(workspace, HILLS)
    app = open_window(Guide(workspace), Hooks(folder / "shots", unsaved_folder=folder / "unsaved"))
    monkey, jobs = Monkey(User(app, []), folder / "files", seed), workspace.jobs

    def wait_for_short_jobs():
        for job in jobs.visible():
            if job.title.startswith(("Recording", "Trying", "Hunting")):
                job.cancel()
        finish_jobs(jobs)

    app._file_dialog.show, monkey.user.finish_jobs = monkey.answer, wait_for_short_jobs
    for _ in range(4):
        for _ in range(actions // 4):
            monkey.act()
        print(json.dumps(monkey.holdings() | {"modes": len(monkey.modes)}), flush=True)
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(scratch), *map(int, sys.argv[1:]))
