import threading

from PIL import Image

from visualizer.tutorials import film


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


def test_saving_the_window_the_canvas_and_an_animation(user, tmp_path):
    user.click((238, 166))
    for choices in (["Window", "2x"], ["Canvas", "1x"], ["Steps"]):
        user.press("LCTRL+E")
        user.click(*choices, "Save figure")
    shots = tmp_path / "shots"
    assert Image.open(shots / "hills-001.png").width == 2 * user.app.window.width
    assert Image.open(shots / "hills-002.png").width == user.ui.landmarks["The canvas"].width
    assert Image.open(shots / "hills-001.gif").n_frames > 20


def test_a_cancelled_recording_leaves_nothing(user, tmp_path, monkeypatch):
    gate, draw = threading.Event(), film.Film.drawing
    monkeypatch.setattr(film.Film, "drawing", lambda *arguments: gate.wait() and draw(*arguments))
    user.click((238, 166))
    user.ui.guide.save_figure(tmp_path / "shots", ".gif")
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
