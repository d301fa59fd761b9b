"""What a newcomer meets: few controls, a picture that holds still, and questions in time."""

import shutil

import pytest
from PIL import Image

from tests.helpers import SAMPLES
from visualizer.core.geometry import Vec
from visualizer.hunts.function.hunting import HuntOptions
from visualizer.workspace import hunting
from visualizer.workspace.files import open_file
from visualizer.workspace.sample_menu import sample_groups


def test_a_fresh_window_shows_three_settings(user):
    fields = {name for name in user.ui.landmarks if name.endswith(" field")}
    assert fields == {"Radius field", "Step field"}
    user.fill("Radius", "12 px")
    assert user.workspace.preferences.search.radius == 12
    user.click("Reset")
    assert user.workspace.preferences.search.radius == 8


def test_the_picture_stays_put_when_the_tool_changes(user):
    before = user.spot((100, 100))
    for tool in ("Ball", "Walk", "Audit"):
        user.click(tool)
        assert user.spot((100, 100)) == before


def test_a_slider_keeps_the_magnifier_while_it_is_dragged(user):
    user.click((150, 204))
    canvas, knob = user.workspace.canvas, user.spot("Radius")
    lens = canvas.lens(user.workspace.mode).viewport
    user.send("on_mouse_motion", *user.device(knob), 0, 0)
    user.send("on_mouse_press", *user.device(knob), 1, 0, frames=2)
    user.send("on_mouse_drag", *user.device(knob + Vec(200, 0)), 0, 0, 1, 0, frames=2)
    assert user.workspace.preferences.search.radius == 64
    assert canvas.lens(user.workspace.mode).viewport == lens


def test_a_small_image_dropped_on_the_ball_can_be_its_sprite(user, tmp_path):
    shutil.copy(SAMPLES / "sprites" / "car.png", mine := tmp_path / "mine.png")
    user.click("Ball")
    user.send("on_file_drop", 0, 0, [str(mine)], frames=4)
    user.click("It is a sprite")
    user.drag((300, 60), (300, 80))
    assert user.workspace.mode.title() == "hills.png"
    assert (
        user.workspace.mode.bounces[0][1].centre.y < user.workspace.mode.bounces[0][1].contact.y - 5
    )
    user.click("Probe", (150, 198))
    assert len(user.workspace.probe.result.overlap.contacts) == 2


def test_a_label_stays_with_its_tool_and_a_bad_folder_is_told_in_the_dialog(user, tmp_path):
    user.click((150, 204))
    user.press("END", "L")
    user.click((100, 60))
    user.type("the sky")
    user.press("LCTRL+E")
    (tmp_path / "file").write_text("")
    user.fill("Folder", str(tmp_path / "file" / "under"))
    user.click("Save figure")
    user.wait()
    assert "Figure error" in user.ui.landmarks
    user.fill("Folder", str(tmp_path / "mine"))
    user.click("Save figure")
    zoom = user.workspace.canvas.camera(user.workspace.mode).zoom
    whole = user.workspace.mode.bounds().width * zoom
    assert Image.open(tmp_path / "mine" / "hills-001.png").width == pytest.approx(whole, abs=1)
    user.click("Ball")
    assert user.workspace.canvas.marks == []


def test_a_hunt_with_none_of_the_users_code_asks_first(user):
    user.click("Platformer", "Hunt")
    user.wait(3)
    assert user.workspace.scene.hunter.result is None
    user.workspace.scene.hunter.options = HuntOptions(moves=300)
    user.click("The built-in rules")
    assert user.workspace.scene.hunter.result.moves > 0
    user.pick("Rules", "repaired")
    assert user.workspace.scene.hunter.result is None


def test_the_blamed_line_is_shown_and_the_thrown_box_is_in_view(user):
    open_file(user.workspace, SAMPLES / "scenes" / "wall-climb.toml")
    user.wait()
    hunting.use_move(user.workspace, "sample:moves/bug_both_axes_at_once.py")
    user.wait(3)
    user.click("Faults list/0")
    mode = user.workspace.mode
    assert "line to mend" in user.ui.landmarks
    assert user.workspace.canvas.camera(mode).visible.contains(
        mode.playhead.tick.boxes["hero"].origin
    )


def test_the_menu_lists_each_sample_and_no_other_file():
    listed = {s.path for groups in sample_groups().values() for own in groups.values() for s in own}
    patterns = ("*.png", "sprites/*", "faults/*", "moves/bug_*", "moves/sound_*")
    assert {path for pattern in patterns for path in SAMPLES.glob(pattern)} <= listed
    assert all(path.is_file() for path in listed)
