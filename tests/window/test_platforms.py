"""Our handlers, given what pyglet's source sends on macOS and what Windows' dialogs do."""

import sys
from types import SimpleNamespace

import pyglet
import pytest
from imgui_bundle import imgui

from tests.helpers import SCENES
from visualizer.window import launch, mends
from visualizer.window.widgets import literal
from visualizer.workspace.files import open_file
from visualizer.workspace.recovery import Recovery
from visualizer.workspace.workspace import Workspace


@pytest.fixture
def dialogs(monkeypatch):
    """Stands in for the system's Save dialog. Each one opened gives the next of the answers."""
    log = SimpleNamespace(starts=[], answers=[], meanwhile=lambda: None)

    def save_file(title, start, filters, asking):
        log.starts.append(start)
        answer = log.answers.pop(0)
        return SimpleNamespace(ready=lambda _: log.meanwhile() or True, result=lambda: answer)

    monkeypatch.setattr("visualizer.window.file_dialog.has_system_dialog", lambda: True)
    monkeypatch.setattr("visualizer.window.file_dialog.portable_file_dialogs.save_file", save_file)
    return log


def edit_a_scene(user):
    open_file(user.workspace, SCENES / "corner.toml")
    user.wait()
    user.workspace.scene.editor.set_gravity(1)


@pytest.mark.parametrize("typed", ["mine", "level 1.2"])
def test_a_name_with_no_suffix_is_saved(user, dialogs, tmp_path, typed):
    edit_a_scene(user)
    dialogs.answers = [str(tmp_path / typed)]
    user.press("LCTRL+S")
    assert (tmp_path / f"{typed}.toml").exists()


def test_but_not_over_a_file_that_the_system_did_not_ask_about(user, dialogs, tmp_path):
    edit_a_scene(user)
    (tmp_path / "mine.toml").write_text("precious")
    dialogs.answers = [str(tmp_path / "mine"), ""]
    user.press("LCTRL+S")
    assert dialogs.starts[1] == str(tmp_path / "mine.toml")
    assert (tmp_path / "mine.toml").read_text() == "precious"


def test_a_dialog_that_delivers_events_starts_no_second_frame(user, dialogs, tmp_path):
    edit_a_scene(user)
    dialogs.answers, frames = [str(tmp_path / "a.toml")], []

    def redraw():
        before = imgui.get_frame_count()
        user.app.on_refresh(0)
        frames.append(imgui.get_frame_count() - before)

    dialogs.meanwhile = redraw
    user.press("LCTRL+S")
    assert frames == [0]


def test_macos_is_given_only_the_files_name(user, dialogs, monkeypatch):
    edit_a_scene(user)
    dialogs.answers = [""]
    monkeypatch.setattr("visualizer.window.file_dialog.sys", SimpleNamespace(platform="darwin"))
    user.press("LCTRL+S")
    assert dialogs.starts == ["corner.toml"]


@pytest.mark.parametrize("is_cmd_first", [True, False])
def test_no_key_sticks_though_cmd_swallows_its_release(user, is_cmd_first):
    key = user.keys
    presses = [(key.LCOMMAND, key.MOD_COMMAND), (key.EQUAL, key.MOD_COMMAND * is_cmd_first)]
    for press in presses if is_cmd_first else presses[::-1]:
        user.send("on_key_press", *press)
    user.send("on_key_release", key.LCOMMAND, 0, frames=3)
    camera = user.workspace.canvas.camera(user.workspace.mode)
    user.wait(10, seconds=0.2)
    assert user.workspace.canvas.camera(user.workspace.mode) == camera
    assert not imgui.is_key_down(imgui.Key.equal)


def test_a_cmd_shortcut_works_twice_in_one_hold(user):
    key, scene = user.keys, user.workspace.scene.editor
    edit_a_scene(user)
    scene.change_scene(ticks=77)
    imgui.get_io().config_mac_osx_behaviors = True
    user.send("on_key_press", key.LCOMMAND, key.MOD_COMMAND)
    for _ in range(2):
        user.send("on_key_press", key.Z, key.MOD_COMMAND, frames=4)
    assert not scene.is_unsaved


def test_quitting_from_the_dock_asks_first(user, monkeypatch):
    methods, delegates = {}, []
    subclass = SimpleNamespace(method=lambda _: lambda f: methods.update({f.__name__: f}))
    cocoa = SimpleNamespace(_AppDelegate_Implementation=SimpleNamespace(_AppDelegate=subclass))
    loop = SimpleNamespace(NSApp=SimpleNamespace(setDelegate_=delegates.append), appdelegate="it")
    monkeypatch.setitem(sys.modules, "pyglet.app.cocoa", cocoa)
    monkeypatch.setattr(pyglet.app, "platform_event_loop", loop)
    mends.ask_before_quitting(user.app.may_quit)
    monkeypatch.undo()
    should_terminate = methods["applicationShouldTerminate_"]
    edit_a_scene(user)
    assert (should_terminate(None, None), delegates[-1]) == (0, "it")
    user.wait()
    user.click("Cancel")
    user.workspace.scene.editor.undo()
    assert should_terminate(None, None) == 1


def test_the_idle_timer_is_slowed(monkeypatch):
    intervals = []
    loop = SimpleNamespace(nsapp_start=intervals.append)
    monkeypatch.setattr(pyglet.app, "platform_event_loop", loop)
    mends.slow_the_idle_timer(0.01)
    loop.nsapp_start(0)
    assert intervals == [0.01]


def test_the_first_window_leaves_room_for_the_bars(monkeypatch):
    monkeypatch.setattr(launch, "sys", SimpleNamespace(platform="win32"))
    assert launch.fitted((1360, 840), 1366, 768) == (1350, 664)
    assert launch.fitted((1360, 840), 1920, 1080) == (1360, 840)


@pytest.mark.parametrize("name", ["a##b###c", "###", "ends in #"])
def test_a_name_with_hashes_is_shown_whole(user, name):
    shown = imgui.calc_text_size(f"{literal(name)}###id", hide_text_after_double_hash=True)
    assert shown.x == imgui.calc_text_size(name).x


def test_unsaved_work_is_offered_on_the_first_screen(user, tmp_path):
    earlier = Workspace()
    open_file(earlier, SCENES / "corner.toml")
    earlier.scene.editor.set_gravity(1)
    Recovery(earlier, tmp_path).keep_now()
    user.ui.recovery = Recovery(user.workspace, tmp_path)
    user.wait()
    user.click("Restore")
    assert (user.workspace.mode.editor.scene.gravity, user.app.title) == (1, "corner.toml*")


@pytest.mark.parametrize(
    ("choice", "then"),
    [
        ("Start the lesson", lambda ui: ui.guide.lesson is ui.guide.lessons[0]),
        ("Find a bug in my game", lambda ui: "Open my game" in ui.landmarks),
        ("Open my own image", lambda ui: "Confirm" in ui.landmarks),
    ],
)
def test_the_first_screen_leads_to_each_job(user, monkeypatch, choice, then):
    monkeypatch.setattr("visualizer.window.file_dialog.has_system_dialog", lambda: False)
    user.workspace.preferences.welcomed = False
    user.wait()
    user.click(choice)
    assert then(user.ui)
