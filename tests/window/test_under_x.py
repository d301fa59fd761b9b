"""The installed command on a real X server, driven from outside."""

import json
import os
import re
import select
import signal
import subprocess
import sys
import time

import pytest

from tests.helpers import HILLS, ROOT, SCENES, slow_but_for_one
from visualizer import load_mask, load_scene
from visualizer.workspace.recovery import Recovery
from visualizer.workspace.workspace import Workspace

PATIENCE_SECONDS = 60


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_click_screenshot_and_quit(display, tmp_path):
    work, config, shots = (tmp_path / name for name in ("work", "config", "shots"))
    work.mkdir()
    environment = os.environ | {"DISPLAY": display, "XDG_CONFIG_HOME": str(config)}

    def xdotool(*words):
        subprocess.run(["xdotool", *words], env=environment, check=True, timeout=PATIENCE_SECONDS)

    command = [
        sys.executable,
        "-m",
        "visualizer",
        HILLS,
        "--json",
        "--radius",
        "10",
        "--shots",
        shots,
    ]
    with subprocess.Popen(
        command, cwd=work, env=environment, stdout=subprocess.PIPE, text=True
    ) as program:
        try:
            xdotool("search", "--sync", "--name", "hills.png")
            xdotool("mousemove", "660", "520", "sleep", "0.3", "click", "1")
            assert select.select([program.stdout], [], [], PATIENCE_SECONDS)[0]
            result = json.loads(program.stdout.readline())
            assert (result["status"], result["radius"]) == ("ok", 10)
            xdotool("key", "Escape", "t", "F12")
            until(lambda: list(shots.glob("*.png")))
            xdotool("key", "ctrl+q")
            assert program.wait(PATIENCE_SECONDS) == 0
        finally:
            program.kill()
    assert not list(work.iterdir())
    assert json.loads(next(config.rglob("settings.json")).read_text())["theme"] == "light"


def test_with_no_arguments_it_opens_where_it_was_left(display, tmp_path):
    environment = os.environ | {"DISPLAY": display, "XDG_CONFIG_HOME": str(tmp_path)}
    cave = HILLS.with_name("cave.png")

    def visit(arguments, title, *keys):
        command = [sys.executable, "-m", "visualizer", *arguments]
        with subprocess.Popen(command, env=environment) as program:
            try:
                found = (
                    "search",
                    "--sync",
                    "--name",
                    title,
                    "mousemove",
                    "660",
                    "520",
                    "sleep",
                    "0.3",
                )
                for words in (found, *(("key", key, "sleep", "0.3") for key in (*keys, "ctrl+q"))):
                    subprocess.run(["xdotool", *words], env=environment, timeout=PATIENCE_SECONDS)
                assert program.wait(PATIENCE_SECONDS) == 0
            finally:
                program.kill()
        return json.loads(next(tmp_path.rglob("settings.json")).read_text())

    left = visit([cave], "cave.png", "2")
    assert (left["last_file"], left["last_tool"]) == (str(cave), "ball")
    assert visit([], "cave.png") == left


@pytest.mark.slow
def test_old_opengl_is_named(display):
    environment = os.environ | {"DISPLAY": display, "MESA_GL_VERSION_OVERRIDE": "2.1"}
    command = [sys.executable, "-m", "visualizer"]
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.returncode == 2
    assert "OpenGL 3.3" in done.stderr


def use_at_random(display, seed, actions):
    command = [sys.executable, "-m", "tests.window.monkey", str(seed), str(actions)]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | {"DISPLAY": display}, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.slow
def test_random_use_raises_nothing(display):
    assert use_at_random(display, seed=1, actions=60)[-1]["modes"] >= 3


@pytest.mark.slow
def test_long_random_use_leaks_nothing(display):
    held = use_at_random(display, seed=2, actions=2000)
    # Caches fill and empty, but a leak would lift the whole second half above the first.
    for name, slack in (("textures", 0), ("large", 6), ("blocks", 60_000)):
        amounts = [quarter[name] for quarter in held]
        assert min(amounts[2:]) <= max(amounts[:2]) + slack


CRASH = """
import sys
from visualizer.cli import main
from visualizer.workspace.modes.scene.mode import SceneMode

def caption(mode):
    mode.editor.change_scene(gravity=0.75)
    raise {}

SceneMode.caption = caption
main([sys.argv[1]])
"""


@pytest.mark.parametrize(
    ("error", "status"), [("ZeroDivisionError", 1), ("KeyboardInterrupt", 130)]
)
def test_an_unexpected_end_keeps_the_unsaved_scene(display, tmp_path, error, status):
    # Nor can the settings be saved: their folder is a file.
    (tmp_path / "config").touch()
    places = {
        "DISPLAY": display,
        "TMPDIR": str(tmp_path),
        "XDG_CONFIG_HOME": str(tmp_path / "config"),
    }
    command = [sys.executable, "-c", CRASH.format(error), SCENES / "painted-hills.toml"]
    done = subprocess.run(
        command, env=os.environ | places, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    kept = re.search("kept as (.*)", done.stderr)[1]
    assert (done.returncode, load_scene(kept).gravity) == (status, 0.75)
    assert ("Traceback" in done.stderr) == (status == 1)
    assert "the settings were not saved" in done.stderr


@pytest.mark.parametrize("name", slow_but_for_one(["SIGTERM", "SIGHUP", "SIGKILL"], "SIGTERM"))
@pytest.mark.slow
def test_a_killed_window_leaves_its_work_to_be_offered(display, tmp_path, name):
    environment = os.environ | {"DISPLAY": display, "XDG_CONFIG_HOME": str(tmp_path)}
    folder, number = tmp_path / "collision-visualizer" / "unsaved", getattr(signal, name)
    command = [sys.executable, "-m", "visualizer", HILLS]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as program:
        try:
            dig = "search --sync --name hills.png mousemove 660 600 sleep 1 key e sleep 0.3 click 1"
            for words in (dig, r"search --sync --name hills.png\*"):
                subprocess.run(
                    ["xdotool", *words.split()], env=environment, timeout=PATIENCE_SECONDS
                )
            if name == "SIGKILL":
                until(lambda: list(folder.glob("*.json")))
                assert Recovery(Workspace(), folder).offers == []
            program.send_signal(number)
            assert program.wait(PATIENCE_SECONDS) == (-9 if name == "SIGKILL" else 128 + number)
            assert "Traceback" not in program.stderr.read()
        finally:
            program.kill()
    recovery = Recovery(workspace := Workspace(), folder)
    recovery.restore(0)
    assert workspace.session.image.path == HILLS
    assert workspace.session.image.solid_pixels < load_mask(HILLS).solid_pixels


DRAG = """
from visualizer.window.launch import _create_window

window = _create_window((900, 600), headless=False)
from pyglet.libs.x11 import xlib

def send(kind, *data):
    event = xlib.XEvent()
    event.xclient.type, event.xclient.display = xlib.ClientMessage, window._x_display
    event.xclient.message_type = window._xdnd_atoms[kind]
    event.xclient.data.l[: len(data)] = data
    window.dispatch_platform_event(event)

files = window._xdnd_atoms["text/uri-list"]
for offered in (files, xlib.XInternAtom(window._x_display, b"text/plain", False)):
    send("XdndEnter", window._window, 5 << 24, offered)
    send("XdndDrop", window._window)
    print(window._xdnd_format == files)
"""


def test_a_drag_that_offers_few_types(display):
    command, environment = [sys.executable, "-c", DRAG], os.environ | {"DISPLAY": display}
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert (done.stdout.split(), done.stderr) == (["True", "False"], "")
