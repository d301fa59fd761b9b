"""Terrain that the user changes: the brush, craters, cleaning, undo and saving."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from tests.helpers import HILLS, SAMPLES, examples, mask_of
from visualizer import InputError, load_mask
from visualizer.core.geometry import Vec
from visualizer.platformer.options import open_options
from visualizer.terrain.masks.mask import cleaned
from visualizer.tutorials.guide import Guide
from visualizer.workspace import files
from visualizer.workspace.files import open_file, reload_if_saved
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.workspace import Workspace


def stroke(workspace, tool, *points):
    workspace.terrain.choose(tool)
    first, *rest = (workspace.canvas.camera(workspace.mode).to_screen(Vec(*p)) for p in points)
    workspace.press(first)
    for at in rest:
        workspace.drag(at)
    workspace.release()


def opened(path, **options):
    workspace = Workspace(Preferences(magnifier=False))
    open_file(workspace, path, open_options(**options))
    return workspace


def groups_of(pixels, neighbours):
    """Worked out the slow way."""
    left = set(zip(*np.nonzero(pixels), strict=True))
    while left:
        group = [left.pop()]
        for row, column in group:
            near = left & {(row + down, column + across) for down, across in neighbours}
            left -= near
            group += near
        yield group


@given(arrays(bool, (9, 11)), st.integers(0, 12), st.sampled_from(["air", "solid", "extend"]))
def test_cleaning_agrees_with_a_flood_fill(solid, fewest, outside):
    wanted, around = solid.copy(), list(itertools.product((-1, 0, 1), repeat=2))
    for value, neighbours in ((True, around), (False, [n for n in around if 0 in n])):
        for group in list(groups_of(wanted == value, neighbours)):
            at_frame = any(row in (0, 8) or column in (0, 10) for row, column in group)
            if len(group) < fewest and not (at_frame and outside != ("air" if value else "solid")):
                wanted[tuple(zip(*group, strict=True))] = not value
    assert (cleaned(solid, fewest, outside) == wanted).all()


@pytest.fixture
def speckled(tmp_path):
    specks = mask_of(lambda x, y: (y > 32) ^ ((abs(x - 20) < 1) & (abs(y % 32 - 16) < 1)))
    (tmp_path / "specks.png").write_bytes(specks.to_png())
    return tmp_path / "specks.png"


def test_the_clean_flag_takes_only_what_is_smaller(cli, speckled, tmp_path):
    for fewest, is_plain in ((4, False), (5, True)):
        cli("mask", speckled, "--clean", fewest, "--out", tmp_path / "out.png")
        assert (
            load_mask(tmp_path / "out.png").solid[:, 20] == (np.arange(64) >= 32)
        ).all() == is_plain


def test_cleaning_in_the_window_is_undone_and_a_cleaned_mask_is_saved_clean(speckled, tmp_path):
    workspace = opened(speckled)
    workspace.terrain.clean()
    assert not workspace.session.image.mask.is_solid(20, 16)
    workspace.terrain.undo()
    assert (workspace.session.image.mask.solid == load_mask(speckled).solid).all()
    files.save_terrain(opened(speckled, clean=5), tmp_path / "out.png")
    assert (load_mask(tmp_path / "out.png").solid == load_mask(speckled, clean=5).solid).all()


POINTS = st.lists(st.tuples(st.floats(-9, 70), st.floats(-9, 70)), min_size=1, max_size=3)
EDITS = st.lists(st.tuples(st.sampled_from(["add", "dig"]), POINTS), min_size=1, max_size=3)


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("RGBA", {}),
        ("RGB", {"crop": (10, 20, 64, 64)}),
        ("RGB", {"solid": "alpha"}),
        ("P", {"invert": True}),
        ("L", {"solid": "light:90"}),
        ("1", {"solid": "dark"}),
    ],
)
@given(EDITS)
@examples(0.2)
def test_edits_are_saved_as_they_show_and_undone_whole(tmp_path_factory, mode, options, edits):
    folder = tmp_path_factory.mktemp("terrain")
    Image.open(SAMPLES / "keyed-sprite.png").convert(mode).save(folder / "in.png")
    original, workspace = (folder / "in.png").read_bytes(), opened(folder / "in.png", **options)
    before = workspace.session.image.mask.solid.copy()
    for tool, points in edits:
        stroke(workspace, tool, *points)
    image = workspace.session.image
    after = image.mask.solid.copy()
    assert image.solid_pixels == after.sum()
    x, y = Vec(*points[0]).pixel
    assert not image.mask.covers(x, y) or after[y, x] == (tool == "add")
    for move, wanted in ((workspace.terrain.undo, before), (workspace.terrain.redo, after)):
        for _ in edits:
            move()
        assert (workspace.session.image.mask.solid == wanted).all()
    files.save_terrain(workspace, folder / "out.png")
    saved = load_mask(folder / "out.png", **{**options, "solid": str(image.rule)})
    assert (saved.solid == after).all()
    assert (folder / "in.png").read_bytes() == original


def test_probe_walker_and_audit_follow_an_edit():
    workspace = opened(HILLS)
    workspace.probe.place(Vec(240, 170), snap=False)
    stroke(workspace, "dig", (220, 170), (260, 170))
    assert workspace.probe.result.normal_deg != pytest.approx(115, abs=10)
    workspace.set_mode("walk")
    workspace.mode.change(start=Vec(300, 50), duration=5)
    stroke(workspace, "add", (300, 60), (330, 60))
    assert workspace.mode.run.items[0].at.y == pytest.approx(52, abs=1)
    workspace.set_mode("audit")
    points = len(workspace.mode.audit.reference.points)
    stroke(workspace, "add", (400, 40))
    assert len(workspace.mode.audit.reference.points) == points + 64


def test_a_ball_blasts_one_crater_each_time_that_it_is_played():
    workspace = opened(HILLS)
    workspace.set_mode("ball")
    ball, depths = workspace.mode, []
    ball.change(start=Vec(240, 100), velocity=Vec(0, 5), crater=10)
    for _ in range(3):
        depths.append(ball.impact.y)
        ball.playhead.toggle_play()
        ball.playhead.advance(5, workspace.preferences)
    assert np.diff(depths) == pytest.approx([10, 10], abs=3)
    for _ in depths:
        workspace.terrain.undo()
    assert (ball.impact.y, workspace.terrain.is_unsaved) == (depths[0], False)


def test_unsaved_terrain_outlasts_a_new_rule_a_reload_and_another_file(tmp_path):
    (level := tmp_path / "level.png").write_bytes(HILLS.read_bytes())
    workspace = opened(level)
    stroke(workspace, "dig", (240, 250))
    workspace.masking.change(outside="solid")
    level.write_bytes((SAMPLES / "cave.png").read_bytes())
    assert any([reload_if_saved(workspace) for _ in range(2)])  # noqa: C419 (both must run)
    open_file(workspace, HILLS)
    assert (workspace.mode.title(), workspace.unsaved.question[0]) == ("level.png", "image")
    assert not workspace.session.image.mask.is_solid(240, 250)
    with pytest.raises(InputError, match="png"):
        files.save_terrain(workspace, tmp_path / "level.jpg")
    assert workspace.terrain.is_unsaved


def test_a_figure_of_painted_terrain_keeps_a_copy_of_it(tmp_path):
    guide = Guide(opened(HILLS))
    stroke(guide.workspace, "dig", (240, 250))
    guide.add_to_storyboard(tmp_path / "board.toml")
    assert not load_mask(guide.storyboard.figures[0].fields["image"]).is_solid(240, 250)
