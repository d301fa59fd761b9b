"""A view is a value: Update changes only what was changed, and nothing leaks or is ignored."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.helpers import HILLS, ROOT, SAMPLES, SCENES, examples
from visualizer import record
from visualizer.core.geometry import Box, Vec
from visualizer.tutorials.fields import FIELDS, fields_of
from visualizer.tutorials.guide import Guide
from visualizer.tutorials.lessons import bundled_lessons
from visualizer.tutorials.staging import capture_fields
from visualizer.tutorials.storyboard import read_storyboard
from visualizer.workspace.modes.ball import BallMode
from visualizer.workspace.modes.registry import MODES
from visualizer.workspace.view import View
from visualizer.workspace.workspace import Workspace

IMAGE = 'image = "sample:hills.png"\n'
BALL = IMAGE + "from = [200, 70]\nvelocity = [3, 2]\nduration = 12\n"
CORNER = 'scene = "sample:scenes/corner.toml"\n'
MANUAL = ROOT / "screenshots" / "storyboard.toml"


@pytest.fixture
def opened(tmp_path):
    def open_board(*figures, head="", kind="figure"):
        path = tmp_path / "board.toml"
        tables = "".join(f"[[{kind}]]\n{figure}\n" for figure in figures)
        path.write_text(f"version = 1\n{head}\n{tables}", encoding="utf-8")
        guide = Guide(Workspace())
        guide.open(path)
        return guide, path

    return open_board


def written(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))["figure"][-1]


def frames(path):
    with Image.open(record(path)[0]) as image:
        return image.n_frames, image.size


@pytest.mark.slow
def test_update_with_nothing_changed_leaves_every_figure_of_the_manual_alone(tmp_path):
    path = tmp_path / "board.toml"
    path.write_bytes(MANUAL.read_bytes())
    guide = Guide(Workspace())
    guide.open(path)
    for index, figure in enumerate(guide.storyboard.figures):
        if "strip" not in figure.fields:
            guide.show_figure(index)
            guide.workspace.canvas.box = Box(0, 0, 500 + index, 300)
            guide.workspace.drawing()
            guide.update_figure()
    assert path.read_bytes() == MANUAL.read_bytes()


def test_update_keeps_a_balls_animation_its_size_and_its_crop(opened):
    guide, path = opened(f'out = "b.gif"\n{BALL}size = [120, 90]\ncrop = [190, 60, 80, 60]')
    before, film = written(path), frames(path)
    guide.workspace.mode.change(gravity=0.3)
    guide.workspace.mode.playhead.seek_tick(5)
    guide.update_figure()
    assert written(path) == before | {"gravity": 0.3}
    assert frames(path) == film == (12, (120, 90))


def test_update_writes_a_crop_only_when_the_view_was_moved(opened):
    guide, path = opened(f'out = "p.png"\n{IMAGE}at = [240, 170]\nsize = [99, 99]', head="zoom = 9")
    guide.workspace.canvas.frame(Box(200, 150, 80, 60))
    guide.update_figure()
    assert [written(path)[name] for name in ("crop", "zoom", "size")] == [
        [200, 150, 80, 60],
        False,
        [99, 99],
    ]


def test_update_replaces_a_phase_that_the_playhead_has_left(opened):
    guide, path = opened(f'out = "s.png"\n{CORNER}PHASE = "vertical"')
    guide.workspace.mode.playhead.step_phase(1)
    caption = guide.workspace.mode.caption()
    guide.update_figure()
    guide.show_figure(0)
    assert guide.workspace.mode.caption() == caption
    assert "PHASE" not in written(path)


def test_update_can_turn_a_probe_into_a_whole_flight(opened):
    guide, path = opened(f'out = "p.gif"\n{IMAGE}at = [240, 170]\nsize = [120, 90]')
    guide.workspace.set_mode("ball")
    guide.workspace.mode.change(start=Vec(200, 70), duration=9)
    guide.update_figure()
    assert (frames(path), guide.storyboard.warnings) == ((9, (120, 90)), ())


def test_a_figure_added_from_the_window_keeps_snap(opened):
    guide, path = opened(f'out = "p.png"\n{IMAGE}at = [240, 160]\nsnap = true')
    guide.add_to_storyboard(path)
    assert (written(path)["at"], written(path)["snap"]) == ([240, 160], True)
    for snap in (False, True):
        guide.workspace.probe.place(Vec(100, 150), snap)
        guide.add_to_storyboard(path)
        assert written(path).get("snap", False) is snap


@pytest.mark.slow
@pytest.mark.parametrize("lesson", bundled_lessons(), ids=lambda lesson: lesson.title)
def test_a_page_is_the_same_whatever_came_before_it(lesson):
    used = Guide(Workspace())
    for mode, changes in (
        ("scene", {"ghost": "x-first"}),
        ("walk", {"duration": 7}),
        ("ball", {"spray": 3}),
    ):
        used.workspace.set_mode(mode)
        used.workspace.mode.change(**changes)
    for index in reversed([index for index, page in enumerate(lesson.pages) if page.fields]):
        fresh = Guide(Workspace())
        for guide in (used, fresh):
            guide.start(lesson, index)
        assert capture_fields(used.workspace) == capture_fields(fresh.workspace)
    assert lesson.warnings == ()


def test_a_page_leaves_nothing_behind_for_the_next_page_or_the_next_file(opened):
    pages = (f'{CORNER}ghost = "x-first"\ntheme = "light"', BALL, IMAGE)
    guide, _ = opened(*(f'text = "."\n{page}' for page in pages), kind="page")
    workspace = guide.workspace
    guide.turn_page(1)
    assert (workspace.preferences.theme, workspace.mode.duration) == ("dark", 12)
    guide.turn_page(1)
    guide.open(SCENES / "gap.toml")
    assert workspace.scene.settings.ghost is None
    assert workspace.modes["ball"].settings == BallMode.first_settings


@pytest.mark.parametrize(
    ("fields", "name", "cause"),
    [
        (f'{IMAGE}mode = "probe"\nat = [9, 9]\nvelocity = [1, 1]', "velocity", "probe mode"),
        (f"{IMAGE}velocity = [1, 1]", "velocity", "a ball with no 'from'"),
        (f"{CORNER}restitution = 0", "restitution", "scene mode"),
        (f"{CORNER}radius = 3", "radius", "scene mode"),
        (f"{CORNER}invert = true", "invert", "corner.toml"),
        ('scene = "sample:levels/meadow.tmx"\nsector = "main"', "sector", "meadow.tmx"),
        ('trace = "sample:traces/tiny-game.jsonl"\nrules = "article"', "rules", "tiny-game.jsonl"),
        (f"{IMAGE}tolerance = 3", "tolerance", "the method linear"),
        (f"{IMAGE}pace = 3", "pace", "a still"),
        (f"{IMAGE}columns = 3", "columns", "a figure with no strip"),
        (f"{IMAGE}strip = [{{ ghost = 'article' }}]", "strip cell 1: ghost", "probe mode"),
    ],
)
def test_a_field_that_cannot_apply_is_named(opened, cli, fields, name, cause):
    guide, path = opened(f'out = "f.svg"\n{fields}')
    words = f"figure 1 (f.svg): {name} does not apply to {cause}, and is ignored."
    outcome = cli("record", path)
    assert (outcome.status, outcome.err.splitlines()[0]) == (0, f"Warning: {path}: {words}")
    assert words in guide.workspace.notices.current()[-1].text


def test_a_default_is_idle_only_if_no_figure_can_use_it(opened):
    guide, _ = opened(
        f'out = "a.png"\n{BALL}', f'out = "b.png"\n{CORNER}', head="ball = 2\nspeed = 2"
    )
    assert [warning.split()[1] for warning in guide.storyboard.warnings] == ["speed"]
    assert read_storyboard(MANUAL).warnings == ()


@pytest.mark.parametrize(
    ("arguments", "flag"),
    [
        (("run", SAMPLES / "levels/meadow.tmx", "--ticks", 1, "--sector", "a"), "--sector"),
        (("run", SAMPLES / "levels/ice-cave.stl", "--ticks", 1, "--layers", "a"), "--layers"),
        (
            ("run", SAMPLES / "traces/tiny-game.jsonl", "--ticks", 1, "--rules", "article"),
            "--rules",
        ),
        (("run", SAMPLES / "traces/tiny-game.jsonl", "--ticks", 1, "--set", "repair=on"), "--set"),
        (("mask", HILLS, "--tileset", "t.strf"), "--tileset"),
        (("probe", HILLS, "--at", "1,1", "--method", "disc", "--step", 2), "--step"),
    ],
)
def test_a_flag_that_cannot_apply_is_named(cli, arguments, flag):
    with_it, without = cli(*arguments), cli(*arguments[:-2])
    assert (with_it.status, with_it.out) == (0, without.out)
    assert f"Warning: {flag} does not apply" in with_it.err
    assert "does not apply" not in without.err


def test_every_field_belongs_to_a_view():
    views = (View(HILLS, mode.first_settings) for mode in MODES)
    assert {name for view in views for name in fields_of(view)} == FIELDS.keys() - {"strip", "vary"}


@pytest.mark.parametrize("name", [mode.name for mode in MODES if mode.moment_fields])
@given(
    st.lists(
        st.sampled_from(
            [
                "step",
                "step_phase",
                "step_tick",
                "toggle_play",
                "toggle_steps",
                "rewind",
                "finish",
                "advance",
            ]
        ),
        max_size=12,
    ),
    st.sampled_from([-1, 1]),
)
@examples(0.2)
def test_the_playhead_stays_on_a_step_that_can_be_told(name, moves, by):
    workspace = Workspace()
    workspace.set_mode(name)
    mode, playhead = workspace.mode, workspace.mode.playhead
    if mode.subject == "image":
        lasting = {"duration": 60} if playhead.has_ticks else {}
        mode.change(**{mode.place_field: Vec(230, 150)}, **lasting)
    for move in moves:
        arguments = {"advance": (0.3, workspace.preferences)}.get(
            move, (by,) * move.startswith("step")
        )
        getattr(playhead, move)(*arguments)
        assert 0 <= playhead.steps.index <= playhead.steps.last
        assert (
            not playhead.has_ticks
            or playhead.ticks.first <= playhead.tick_number <= playhead.ticks.last
        )
        assert mode.caption()


def test_update_writes_a_bounce_that_was_picked(opened):
    guide, path = opened(f'out = "f.gif"\n{BALL.replace("12", "90")}')
    guide.workspace.mode.choose_bounce(0)
    guide.update_figure()
    assert written(path)["bounce"] == 1


def test_edited_terrain_is_copied_once_and_undo_brings_the_original_back(opened):
    guide, path = opened(f'out = "f.png"\n{IMAGE}at = [240, 170]')
    guide.workspace.terrain.blast(Vec(240, 170), 9)
    guide.update_figure()
    guide.add_to_storyboard(path)
    assert [copy.name for copy in path.parent.glob("*.png")] == [written(path)["image"]]
    guide.workspace.terrain.undo()
    guide.update_figure()
    assert written(path)["image"] == "sample:hills.png"


def test_a_phase_that_a_step_overrules_is_named(opened):
    guide, _ = opened(f'out = "f.png"\n{CORNER}phase = "vertical"\nat_step = 3')
    assert "phase" in "".join(guide.storyboard.warnings)
