import threading

import pytest
from PIL import Image

from visualizer.tutorials import film
from visualizer.tutorials.saving import save_figure


def test_the_first_launch_offers_a_lesson_beside_a_live_canvas(user):
    user.workspace.preferences.welcomed = False
    user.wait(3)
    assert not user.ui.landmarks["The canvas"].touches(user.ui.landmarks["Start the lesson"])
    user.click("Start the lesson")
    user.wait()
    user.click("Next", "Next", "Back")
    assert user.ui.guide.page_index == 1
    user.click((150, 200))
    assert user.workspace.probe.result.x < 160


@pytest.mark.slow
def test_saving_the_window_the_canvas_and_an_animation(user, tmp_path):
    user.click((238, 166))
    for choices in (["Screenshot", "2x"], ["Picture", "1x", "As shown"], ["Animation", "Close-up"]):
        user.press("LCTRL+E")
        user.click(*choices, "Save figure")
    shots = tmp_path / "shots"
    assert Image.open(shots / "hills-001.png").width == 2 * user.app.window.width
    assert Image.open(shots / "hills-002.png").width > 900
    assert Image.open(shots / "hills-001.gif").n_frames > 20


def test_a_cancelled_recording_leaves_nothing(user, tmp_path, monkeypatch):
    gate, draw = threading.Event(), film.Film.drawing
    monkeypatch.setattr(film.Film, "drawing", lambda *arguments: gate.wait() and draw(*arguments))
    user.click((238, 166))
    save_figure(user.workspace, tmp_path / "shots", ".gif")
    user.app.frame(0)
    assert "Cancel" in user.ui.landmarks
    user.workspace.jobs.visible()[0].cancel()
    gate.set()
    user.wait()
    assert not (tmp_path / "shots").exists()


def test_a_storyboard_lists_its_figures_and_a_click_restores_one(user, tmp_path):
    path = tmp_path / "board.toml"
    path.write_text(
        'version = 1\n[[figure]]\nout = "a.png"\nimage = "sample:cave.png"\n'
        '[[figure]]\nout = "b.png"\nscene = "sample:scenes/gap.toml"\ntick = 3\n'
    )
    user.send("on_file_drop", 0, 0, [str(path)], frames=4)
    user.click("Figures/1")
    user.wait()
    assert (user.workspace.mode.title(), user.workspace.scene.playhead.tick_number) == (
        "gap.toml",
        3,
    )
    user.click("Add this view")
    assert path.read_text().count("[[figure]]") == 3


def test_a_figure_is_previewed_and_saved_at_its_size_under_its_name(user, tmp_path):
    user.click((238, 166))
    user.press("END")
    for _ in range(2):
        user.press("LCTRL+E")
        user.pick("Caption", "My own words")
        for name, text in (("Size", "300x200"), ("Words", "{nope}"), ("File name", "slope.png")):
            user.fill(name, text)
        assert "no value {nope}" in user.app.export_dialog.preview.problem
        user.fill("Words", "{normal}")
        user.wait(3)
        assert user.colour_at("Preview") != user.ui.theme.panel[:3]
        user.click("Save figure")
    sizes = {path.name: Image.open(path).size for path in (tmp_path / "shots").iterdir()}
    assert sizes == {"slope.png": (300, 200), "slope-001.png": (300, 200)}


def test_a_label_is_placed_and_named_by_hand(user):
    user.press("L")
    user.drag((100, 100), (120, 150), (150, 200))
    user.wait(3)
    user.type("the dip")
    (mark,) = user.workspace.canvas.marks
    assert (mark.text, mark.at.x, mark.to.y) == pytest.approx(("the dip", 100, 200), abs=1)
    assert user.workspace.probe.result is None
    user.click("Remove Label 1")
    assert user.workspace.canvas.marks == []


def test_every_page_fits_a_small_window_and_leaves_the_canvas_room(user):
    user.resize(1024, 640)
    for lesson in user.ui.guide.lessons:
        user.ui.guide.start(lesson)
        user.wait()
        assert user.ui.landmarks["The canvas"].height > 330
    user.ui.guide.start(user.ui.guide.lessons[0])
    user.wait()
    assert {"term mask", "term normal"} < user.ui.landmarks.keys()
