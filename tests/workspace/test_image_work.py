"""An image keeps its colours and the work that was done on it."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from tests.helpers import DATA, HILLS, SAMPLES
from visualizer import tune_mask
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.drawing import Raster, Rects, Text
from visualizer.figures.draw.shapes import AuthorMark
from visualizer.platformer.options import open_options
from visualizer.tutorials.guide import Guide
from visualizer.tutorials.saving import preview_figure
from visualizer.workspace import sprites
from visualizer.workspace.files import open_file, save_terrain
from visualizer.workspace.view import Finish
from visualizer.workspace.workspace import Workspace


@pytest.fixture
def road(tmp_path):
    """White on black, with soft edges."""
    image = Image.new("L", (240, 160))
    ImageDraw.Draw(image).ellipse((20, 20, 220, 140), outline=255, width=30)
    image.filter(ImageFilter.GaussianBlur(1.2)).save(tmp_path / "road.png")
    return tmp_path / "road.png"


@pytest.fixture
def start(tmp_path):
    def window(path, options=None):
        workspace = Workspace()
        workspace.memory.store.folder = tmp_path / "images"
        open_file(workspace, path, options)
        return workspace

    return window


def marks_of(workspace, kind):
    return [m for pane in workspace.drawing().panes for m in pane.marks if isinstance(m, kind)]


def throw(workspace, at, to):
    camera = workspace.canvas.camera(workspace.mode)
    workspace.press(camera.to_screen(Vec(*at)))
    workspace.drag(camera.to_screen(Vec(*to)))
    workspace.release()


def test_it_is_drawn_in_its_two_colours_and_says_which_is_solid_while_in_doubt(start, road):
    workspace = start(road)
    drawn = np.asarray(marks_of(workspace, Raster)[0].source.render((0, 0, 240, 160), 1))[..., 0]
    solid, camera = workspace.session.image.mask.solid, workspace.canvas.camera(workspace.mode)
    assert (set(drawn[solid]), set(drawn[~solid])) == ({0}, {255})
    places = {text.text: camera.to_world(text.box.centre) for text in marks_of(workspace, Text)}
    assert {name: workspace.mode.what_is_at(at) for name, at in places.items()} == {
        "solid": "solid",
        "free": "free",
    }
    workspace.masking.is_rule_accepted = True
    assert marks_of(workspace, Text) == []


def test_a_painting_keeps_its_colours_and_a_click_adds_its_grass(start, tmp_path):
    pixels = np.zeros((120, 200, 3), np.uint8)
    pixels[:] = np.linspace((90, 160, 245), (170, 210, 245), 120)[:, None]
    pixels[80:], pixels[88:], pixels[40:48, 90:130] = (70, 180, 60), (130, 85, 45), (200, 70, 50)
    Image.fromarray(pixels).save(tmp_path / "meadow.png")
    workspace = start(tmp_path / "meadow.png", open_options("dark"))
    workspace.masking.picking = "solid"
    workspace.masking.pick(Vec(20, 84), add=False)
    solid = workspace.session.image.mask.solid
    assert (solid[80:].all(), solid[:40].any()) == (True, False)
    drawn = np.asarray(marks_of(workspace, Raster)[0].source.render((0, 0, 200, 120), 1))[..., :3]
    assert (drawn[solid] == pixels[solid]).all()
    assert len(np.unique(drawn[~solid], axis=0)) > 20


def test_a_plate_on_the_terrain_has_a_rim_and_few_are_on_its_edge(start):
    workspace, shares = start(HILLS), []
    for x in range(30, 460, 20):
        workspace.probe.place(Vec(x, 180), snap=True)
        workspace.probe.playhead.finish()
        pane = workspace.drawing().panes[-1]
        source = pane.marks[0].source
        plates = [mark for mark in pane.marks if isinstance(mark, Rects) and mark.rounding == 4]
        for plate in plates[1:]:  # The first is the legend's.
            (box,) = plate.boxes
            seen = Box(*pane.camera.to_world(box.origin), *box.size * (1 / pane.camera.zoom))
            shares.append(source.solid_share(seen))
            assert (plate.fill.alpha == 255) == (shares[-1] > 0)
    assert len(shares) > 60
    assert np.mean([0 < share < 1 for share in shares]) < 0.05


def test_a_detector_is_named_by_where_it_starts(start):
    workspace = start(HILLS)
    workspace.change_search(method="refined")
    workspace.probe.place(Vec(240, 170), snap=True)
    workspace.probe.playhead.seek_step(2)
    said = " ".join([*(text.text for text in marks_of(workspace, Text)), workspace.mode.tell(1)[2]])
    assert ("−66°" in said, "+66°" in said, "90°" in said) == (True, True, False)


@pytest.mark.parametrize("method", ["linear", "disc"])
def test_following_the_curves_comes_near_the_best_score(start, road, method):
    workspace = start(road)
    workspace.change_search(method=method)
    for name in ("radius", "step", "radius") if method == "linear" else ("radius",):
        workspace.curves.catch_up(slack=2)
        lowest = min(workspace.curves.by_setting[name], key=lambda score: score.score_deg)
        workspace.change_search(**vars(lowest.settings))
    tuning = tune_mask(workspace.session.image.mask, method=method)
    assert lowest.score_deg == pytest.approx(tuning.best.score_deg, rel=0.25)
    workspace.change_search(**vars(tuning.best.settings))
    workspace.curves.catch_up(slack=2)
    assert tuning.best in workspace.curves.by_setting["radius"]


@pytest.mark.parametrize("step", [1, 4])
def test_a_probes_animation_is_short_and_no_sentence_lingers(start, step):
    workspace, films = start(HILLS), []
    workspace.change_search(step=step)
    workspace.probe.place(Vec(240, 170), snap=True)
    preview_figure(workspace, ".gif", {"caption": "{sentence}"}, films.append)
    shown = dict.fromkeys(films[0].captions, 0)
    for caption, milliseconds in zip(films[0].captions, films[0].milliseconds, strict=True):
        shown[caption] += milliseconds / 1000
    assert sum(shown.values()) == pytest.approx(15, abs=1.9)
    assert all(len(caption) / 30 < seconds < 3.2 for caption, seconds in shown.items())


def state_of(workspace):
    return (
        workspace.session.image.options,
        workspace.preferences.search,
        {name: workspace.modes[name].settings for name in ("probe", "ball", "walk")},
        workspace.canvas.marks_by_tool["probe"],
        workspace.canvas.finish,
    )


def work_on(workspace):
    workspace.masking.change(invert=True, outside="solid")
    workspace.change_search(method="gallop", radius=11)
    workspace.probe.place(Vec(120, 50), snap=True)
    workspace.ball.change(start=(100, 80), velocity=(2, -1), friction=0.3)
    workspace.canvas.marks.append(AuthorMark(Vec(9, 9), 'a "kerb" é', Vec(30, 40)))
    workspace.canvas.finish = Finish((("reflected", "out"),), Vec(1, 0))
    return state_of(workspace)


def test_work_comes_back_after_a_switch_and_after_a_restart(start, road):
    workspace = start(road)
    done = work_on(workspace)
    open_file(workspace, HILLS)
    assert (workspace.canvas.marks, workspace.probe.result) == ([], None)
    workspace.change_search(radius=3)
    open_file(workspace, road)
    assert state_of(workspace) == state_of(start(road)) == done
    assert workspace.probe.is_answered
    assert not start(road, open_options("dark")).session.image.options.invert


def test_a_lesson_gives_back_what_was_open(start, road):
    guide = Guide(workspace := start(road))
    done = work_on(workspace)
    open_file(workspace, SAMPLES / "scenes" / "gap.toml")
    workspace.set_mode("ball")
    for lesson in ("01-normal", "06-phases"):
        guide.start(next(each for each in guide.lessons if each.name == lesson))
        workspace.change_search(radius=30)
        workspace.memory.keep()
    guide.close_lesson()
    assert (workspace.mode.name, workspace.scene.title()) == ("ball", "gap.toml")
    assert state_of(workspace) == done


def test_an_image_that_has_changed_or_lost_its_sprite_still_opens(start, road, tmp_path):
    workspace = start(road, open_options(crop=(100, 50, 100, 100)))
    sprites.use(workspace, shutil.copy(SAMPLES / "keyed-sprite.png", tmp_path / "s.png"))
    workspace.ball.change(friction=0.4)
    workspace.memory.keep()
    (tmp_path / "s.png").unlink()
    again = start(road)
    assert (again.ball.settings.shape, again.ball.settings.friction) == (None, 0.4)
    assert "s.png" in again.notices.current()[0].text
    Image.open(road).resize((60, 40)).save(road)
    assert start(road).mode.bounds().size == (60, 40)


@pytest.mark.parametrize("damage", ["{", "[]", '{"version": 2}', '{"version": 1, "ball": 3}'])
def test_a_record_that_cannot_be_read_is_kept_aside(start, road, tmp_path, damage):
    start(road).memory.keep()
    (file,) = (tmp_path / "images").iterdir()
    file.write_text(damage)
    workspace = start(road)
    workspace.memory.keep()
    assert "road.png were set aside" in workspace.notices.current()[0].text
    assert damage in [each.read_text() for each in file.parent.iterdir() if each != file]


def test_version_1_of_the_record_opens_whole(start, road, tmp_path):
    done = work_on(workspace := start(road))
    workspace.memory.keep()
    (file,) = (tmp_path / "images").iterdir()
    stored = json.loads((DATA / "image-work-1.json").read_text())
    file.write_text(json.dumps(stored | {"image": str(road)}))
    assert state_of(start(road)) == done


def test_throws_and_strokes_are_undone_in_their_order(start):
    workspace, seen = start(HILLS), []
    workspace.set_mode("ball")

    def now():
        return workspace.ball.throw, workspace.session.image.solid_pixels

    for act in (
        lambda: throw(workspace, (100, 60), (130, 60)),
        lambda: workspace.terrain.blast(Vec(240, 200), 9),
        lambda: throw(workspace, (300, 40), (280, 20)),
    ):
        seen.append(now())
        act()
    last = now()
    assert [workspace.undo() or now() for _ in seen] == seen[::-1]
    assert [workspace.undo(is_redo=True) or now() for _ in seen] == [*seen[1:], last]


def test_a_click_on_a_bounce_opens_it_under_its_number(start):
    workspace = start(HILLS)
    workspace.set_mode("ball")
    throw(workspace, (100, 60), (120, 60))
    ball, before = workspace.ball, workspace.ball.throw
    contact = ball.bounces[1][1].contact
    throw(workspace, contact, contact)
    assert (ball.throw, ball.chosen_bounce, ball.playhead.playing) == (before, 2, False)
    assert ball.caption().startswith("Bounce 2")
    assert "bounce 2" in [text.text for text in marks_of(workspace, Text)]


def test_a_sprite_leaves_a_ghost_at_each_bounce(start):
    workspace = start(HILLS)
    workspace.set_mode("ball")
    sprites.use(workspace, SAMPLES / "keyed-sprite.png")
    throw(workspace, (60, 60), (85, 60))
    workspace.ball.playhead.finish()
    ghosts = [
        each for each in marks_of(workspace, Raster) if getattr(each.source, "opacity", 1) < 1
    ]
    corners = [each.camera.origin for each in ghosts]
    camera, sprite = workspace.canvas.camera(workspace.mode), workspace.ball.settings.sprite
    for _, bounce in workspace.ball.bounces[:2]:
        at = camera.to_screen(sprite.box_at(bounce.centre).origin)
        assert min((at - corner).length for corner in corners) < 2


def test_a_new_throw_or_stroke_ends_what_could_be_redone(start):
    workspace = start(HILLS)
    workspace.set_mode("ball")
    acts = [
        lambda: workspace.terrain.blast(Vec(240, 200), 9),
        lambda: throw(workspace, (100, 60), (130, 60)),
    ]
    for undone, done in (acts, acts[::-1]):
        undone()
        workspace.undo()
        done()
        now = workspace.ball.throw, workspace.session.image.solid_pixels
        workspace.undo(is_redo=True)
        assert (workspace.ball.throw, workspace.session.image.solid_pixels) == now
        workspace.undo()


def after_a_storyboard(workspace, folder):
    guide = Guide(workspace)
    guide.add_to_storyboard(folder / "board.toml")
    guide.show_figure(0)
    guide.close_storyboard()


def saved_from_a_scene(workspace, folder):
    open_file(workspace, SAMPLES / "scenes" / "gap.toml")
    workspace.scene_as_mask()
    save_terrain(workspace, folder / "new.png")


@pytest.mark.parametrize("way_in", [after_a_storyboard, saved_from_a_scene])
def test_work_is_kept_however_the_image_came_to_be_open(start, road, tmp_path, way_in):
    way_in(workspace := start(road), tmp_path)
    workspace.canvas.marks.append(mark := AuthorMark(Vec(9, 9), "kerb"))
    workspace.memory.keep()
    assert start(workspace.mode.file.path).canvas.marks == [mark]


def test_neither_a_flag_nor_a_second_window_wipes_the_work(start, road):
    other = start(road)
    open_file(other, HILLS)
    done = work_on(workspace := start(road))
    workspace.memory.keep()
    open_file(other, road)
    assert state_of(other) == done
    flagged = start(road, open_options(outside="extend"))
    assert state_of(flagged) == (replace(done[0], outside="extend"), *done[1:])
