"""Editing a figure in its preview, and getting just that."""

import math
import re

import pytest
from PIL import Image

from visualizer import record
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.drawing import Text


class Author:
    def __init__(self, user):
        self.user, self.preview = user, user.app.export_dialog.preview

    def words(self):
        panes = self.preview.drawing.panes
        return {mark.text: mark.box for p in panes for mark in p.marks if isinstance(mark, Text)}

    def part(self, kind):
        panes = self.preview.drawing.panes
        return next(part.box for pane in panes for part in pane.parts if part.kind == kind)

    def drag(self, *points):
        self.user.drag_on_screen(*(self.preview.on_screen(Vec(*at)) for at in points))
        self.user.wait()

    def retype(self, old, new):
        self.drag(next(box for text, box in self.words().items() if text.startswith(old)).centre)
        self.user.type(new)
        self.user.wait()


@pytest.fixture
def author(user):
    user.drag((236, 168), (238, 166), (244, 164))
    user.press("LCTRL+E")
    user.wait()
    return Author(user)


def test_what_is_saved_is_the_edited_preview_and_a_storyboard_rebuilds_it(user, author, tmp_path):
    user.click("Crop")
    author.drag((100, 20), (300, 200), (540, 400))
    assert author.preview.drawing.size.x < 600
    user.click("Label", "Light")
    author.drag((400, 330), (380, 300), (330, 280))
    user.type("barrier")
    author.retype("a ball comes in", "the puck")
    author.retype("A ball that", "It's a {bounce}.")
    user.click("Move")
    author.drag(author.part("legend").origin + Vec(2, 2), (100, 200), (100, -50))
    words, size = author.words(), author.preview.drawing.size
    assert {"barrier", "the puck", "It's a {bounce}."} <= words.keys()
    assert "a ball comes in" not in words
    assert words["tested: free"].top < 30
    user.click("Save figure")
    (saved,) = (tmp_path / "shots").iterdir()
    assert Image.open(saved).size == size
    user.press("LCTRL+E")
    board = tmp_path / "board.toml"
    user.ui.guide.add_to_storyboard(board, **user.app.export_dialog.draft.fields())
    assert record(board)[0].read_bytes() == saved.read_bytes()


def test_an_animation_says_what_the_window_said_and_lasts_as_long_as_asked(user, author, tmp_path):
    mode = user.workspace.probe
    said = {mode.tell(index).sentence for index in range(mode.playhead.steps.last + 1)}
    user.click("Animation")
    user.wait()
    assert set(author.preview.film.captions) == said
    assert any(each.startswith("A rough guess") for each in said)
    user.fill("Length", "4 s")
    user.click("Play the preview")
    first = author.words()
    user.wait(4, seconds=0.5)
    assert author.words().keys() != first.keys()
    user.click("Save figure")
    with Image.open(next((tmp_path / "shots").iterdir())) as film:
        delays = [film.seek(frame) or film.info["duration"] for frame in range(film.n_frames)]
    assert sum(delays) == pytest.approx(4000, abs=60)


def test_the_whole_image_has_no_bands_and_its_magnifier_moves_and_hides(user, author):
    user.click("As shown")
    user.wait()
    seen = author.preview.drawing.panes[0].camera.visible
    assert seen == pytest.approx(user.workspace.mode.bounds(), abs=0.6)
    lens = author.part("magnifier")
    author.drag(lens.origin + Vec(5, 5), (300, 300), (-100, 900))
    moved = author.part("magnifier")
    assert moved.left < 20 < lens.left
    assert moved.top > lens.top
    user.click("Magnifier")
    user.wait()
    assert len([pane for pane in author.preview.drawing.panes if pane.camera]) == 1


def test_a_set_compares_three_values_and_a_storyboard_keeps_it(user, author, tmp_path):
    user.pick("Compare", "radius")
    user.fill("Values", "3, 6 12")
    user.wait()
    said = [
        re.fullmatch(r"radius (\d+): [\d.]+° off, in \d+ tests", each) for each in author.words()
    ]
    assert [each[1] for each in said if each] == ["3", "6", "12"]
    user.fill("Values", "3, wide")
    assert "radius must be a number" in user.notice
    board = tmp_path / "board.toml"
    user.ui.guide.add_to_storyboard(board, **user.app.export_dialog.draft.fields())
    assert Image.open(record(board)[0]).size == author.preview.drawing.size


def test_the_pictures_of_a_set_stand_at_the_same_stage(user, author):
    user.press("LEFT", "T")
    user.pick("Compare", "step")
    user.wait()
    shots = author.preview.film.takes[0]
    assert [shot.told(0).line for shot in shots] == ["normal"] * 3
    assert user.workspace.preferences.theme == "dark"


def test_a_label_that_is_dragged_away_points_back_and_can_be_left_out(user, author):
    user.click("Label")
    author.drag((420, 330))
    user.type("rock")
    (placed,) = user.workspace.canvas.marks
    author.drag(author.words()["rock"].centre, (480, 340), (540, 360))
    (moved,) = user.workspace.canvas.marks
    assert (moved.to, moved.at.x > placed.at.x + 3) == (placed.at, True)
    user.click("My labels")
    user.wait()
    assert ("rock" in author.words(), user.workspace.canvas.marks) == (False, [moved])


def test_one_label_can_follow_another(user, author):
    user.click("Label")
    for at, words in (((420, 330), "rock"), ((120, 60), "open sky")):
        author.drag(at)
        user.type(words)
    assert [mark.text for mark in user.workspace.canvas.marks] == ["rock", "open sky"]


def test_ctrl_a_starts_the_words_again(user, author):
    author.drag(author.words()["reflected"].centre)
    user.send("on_text", "out")
    user.press("LCTRL+A")
    user.type("back")
    user.wait()
    assert "back" in author.words()


def test_the_wheel_and_a_drag_reframe_it_at_the_same_size(user, author):
    before = author.preview.drawing
    author.drag((600, 20), (560, 20), (500, 20))
    user.send("on_mouse_scroll", 0, 0, 0, -3, frames=3)
    old, new = (each.panes[0].camera for each in (before, author.preview.drawing))
    assert (new.viewport, new.zoom < old.zoom) == (old.viewport, True)
    assert not Box.around(old.centre, 1).contains(new.centre)


def test_letters_that_come_with_the_click_are_a_label_and_no_shortcut(user):
    user.press("L")
    at, keys = user.device(user.spot((100, 60))), user.keys
    user.send("on_mouse_motion", *at, 0, 0)
    for event in ("on_mouse_press", "on_mouse_release"):
        user.send(event, *at, 1, 0, frames=0)
    for letter in "barrier":
        user.send("on_key_press", getattr(keys, letter.upper()), 0, frames=0)
        user.send("on_text", letter, frames=0)
        user.send("on_key_release", getattr(keys, letter.upper()), 0, frames=0)
    user.wait(30)
    user.press("BACKSPACE", "ENTER")
    assert [mark.text for mark in user.workspace.canvas.marks] == ["barrie"]
    assert user.workspace.brush is None
    user.press("B")
    assert user.workspace.brush


def test_a_walk_that_ends_with_no_probe_can_be_filmed(user):
    user.click("Walk", (240, 170))
    user.workspace.mode.playhead.work(math.inf)
    user.press("END", "LCTRL+E")
    user.click("Animation")
    user.wait()
    assert (user.workspace.mode.probe, Author(user).preview.problem) == (None, "")


def test_the_preview_follows_the_file_and_the_tool(user, author):
    user.pick("Compare", "radius")
    user.workspace.set_mode("scene")
    user.wait(3)
    before = author.preview.film
    assert len(before.takes[0]) == 1
    user.workspace.scene.editor.set_gravity(0.5)
    user.wait(3)
    assert author.preview.film is not before
