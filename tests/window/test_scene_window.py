import pytest

from tests.helpers import SAMPLES
from visualizer import load_scene


@pytest.fixture
def mode(user):
    user.click("Platformer")
    user.ui.guide.open(SAMPLES / "scenes" / "corner.toml")
    user.wait()
    return user.workspace.scene


def test_keys_step_by_test_phase_and_tick(user, mode):
    user.press("DOWN", "DOWN", "RIGHT")
    assert (mode.playhead.current_step.phase, mode.playhead.steps.index) == ("vertical", 3)
    user.press("LSHIFT+RIGHT")
    assert mode.playhead.tick_number == 2
    user.click("Phase list/3")
    assert mode.playhead.current_step.phase == "horizontal"


def test_dragging_resizing_aiming_and_undoing(user, mode):
    original = mode.editor.scene.bodies[0]
    user.drag((40, 40), (35, 35), (30, 20))
    user.drag((48, 39), (38, 49))
    user.drag((38 + 56, 9 + 30), (38 + 16, 9))
    body = mode.editor.scene.bodies[0]
    assert (body.box, body.velocity) == ((18, 9, 20, 40), (4, 0))
    user.press("LCTRL+Z", "LCTRL+Z", "LCTRL+Z")
    assert mode.editor.scene.bodies[0] == original
    assert not mode.editor.is_unsaved
    user.press("LCTRL+Y")
    assert mode.editor.scene.bodies[0].box == (18, 9, 30, 30)


def test_adding_changing_deleting_and_painting(user, mode):
    user.click("Add")
    user.drag((100, 4), (110, 14), (120, 24))
    user.pick("Group", "touchable")
    assert (mode.editor.scene.bodies[1].box, mode.editor.scene.bodies[1].group) == (
        (100, 4, 20, 20),
        "touchable",
    )
    user.press("DELETE")
    assert len(mode.editor.scene.bodies) == 1
    user.click("Paint")
    user.drag((8, 8), (100, 8))
    user.click((8, 80), shift=True)
    assert mode.editor.scene.tilemaps[0].rows == ("####", "..#.", ".###")


def test_the_keyboard_plays(user, mode):
    user.sample("Scenes", "Playground")
    user.press("SPACE")
    user.send("on_key_press", user.keys.RIGHT, 0, frames=30)
    user.send("on_key_release", user.keys.RIGHT, 0)
    assert mode.playhead.playing
    assert mode.playhead.tick.boxes["hero"].left > 140


def test_unsaved_work_is_not_dropped_without_asking(user, mode, tmp_path, monkeypatch):
    monkeypatch.setattr("visualizer.window.file_dialog.has_system_dialog", lambda: False)
    user.drag((40, 40), (30, 20))
    user.sample("Scenes", "Seam")
    user.wait()
    user.click("Cancel")
    assert mode.title() == "corner.toml"
    user.send("on_close", frames=3)
    assert not user.ui.wants_to_quit
    user.click("Save")
    user.wait()
    user.type(str(tmp_path / "mine.toml"))
    assert load_scene(tmp_path / "mine.toml").bodies[0].box.top == 9
    assert user.ui.wants_to_quit


def test_a_fault_is_explained_and_cured_by_clicks(user, mode):
    user.click("Samples", "Classic faults")
    user.wait(3)
    user.click("Snag on a floor seam")
    user.wait(3)
    user.click("Faults list/0")
    assert "snags on the left face of tile (2,2)" in mode.caption()
    user.click("What would remove it?")
    user.wait(3)
    assert 0 < sum(mode.what_if.sweep.values()) <= 81
    user.click("Cures/0")
    assert mode.run.faults == []


def test_a_starter_file_is_saved_and_run(user, tmp_path):
    user.click("File", "Use my move function")
    user.wait(3)
    user.click("Lua", "Save a starter file")
    user.wait(3)
    user.type(str(tmp_path / "mine.lua"))
    assert user.workspace.scene.editor.move.file == tmp_path / "mine.lua"


def test_the_first_sample_lands_plainly_and_the_controls_stay_put(user):
    user.click("Platformer")
    user.press("DOWN", "DOWN")
    assert "bottom edge" in user.workspace.mode.caption()
    assert "counts as a hit" in user.workspace.mode.caption()
    places = set()
    for _ in range(12):
        user.press("RIGHT")
        places.add(user.ui.landmarks["Breakpoints"])
    assert len(places) == 1


def test_a_new_scene_has_a_hero_who_lands_and_its_tools_open(user):
    user.press("LCTRL+N")
    assert "Paint" in user.ui.landmarks
    user.workspace.scene.playhead.seek_tick(40)
    assert user.workspace.scene.playhead.tick.boxes["hero"].bottom == pytest.approx(224, abs=0.1)
