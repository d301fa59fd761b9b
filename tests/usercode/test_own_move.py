"""The user's move function: its contract, its lines, its mistakes, and who may run it."""

import os

import pytest

from tests.helpers import SAMPLES, SCENES, scene_of
from visualizer import InputError, record
from visualizer.platformer.scene_writer import write_scene
from visualizer.platformer.scenes.scene import Keys
from visualizer.tutorials.guide import Guide
from visualizer.workspace import hunting
from visualizer.workspace.files import open_file, reload_if_saved
from visualizer.workspace.workspace import Workspace

CLIMB = SCENES / "wall-climb.toml"
BUGGY = SAMPLES / "moves" / "bug_both_axes_at_once.py"


@pytest.fixture
def mine(tmp_path):
    def write(body, head=""):
        path = tmp_path / "mine.py"
        stamp = path.stat().st_mtime + 1 if path.exists() else None
        path.write_text(f"{head}\ndef move(box, step, solids):\n    {body}\n")
        os.utime(path, stamp and (stamp, stamp))
        return f"{path}:move"

    return write


def test_what_it_is_given(cli, mine, tmp_path):
    legend = {"#": {"solid": True}, "-": {"one_way": "top"}, "a": {"slope": "bottom-right"}}
    crate, far = ({"box": [x, 0, 4, 4], "group": "static", "velocity": [1, 0]} for x in (0, 900))
    scene = scene_of(
        [".a", "#-"], crate, {"box": [8, 2, 24, 24], "velocity": [30, 1]}, far, legend=legend
    )
    write_scene(scene, tmp_path / "s.toml")
    spec = mine(
        "print(box, step, [(s[:2], s.one_way, s.corners) for s in solids]); return 1, 2, ['left']"
    )
    outcome = cli("run", tmp_path / "s.toml", "--ticks", 1, "--move", spec, "--json")
    assert outcome.err.startswith(
        "(8.0, 2.0, 24.0, 24.0) (30.0, 1.0) [((32.0, 0.0), None, "
        "[(64.0, 32.0), (32.0, 32.0), (64.0, 0.0)]), "
        "((0.0, 32.0), None, None), ((32.0, 32.0), 'top', None), ((1.0, 0.0), None, None)]"
    )
    body = outcome.lines[0]["objects"]["b"]
    assert (body["box"], body["hits"][0]["sides"]) == ([1, 2, 24, 24], ["left"])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return (1 / (box[0] < 9), 0) and (box[0] + 1, box[1])", "ZeroDivisionError at line 3"),
        ("while True: pass", "was stopped after"),
        ("return float('nan'), 0", "not a place"),
        ("return None", "returned None, not (left, top)"),
        ("return box", "not (left, top)"),
        ("return 0, 0, ['up']", "name them left, right"),
        ("sys.exit(0)", "called sys.exit at line 3"),
    ],
)
def test_a_mistake_is_a_fault_at_its_tick_and_the_json_stays_whole(
    cli, mine, short_patience, body, words
):
    outcome = cli(
        "run", CLIMB, "--ticks", 9, "--move", mine(body, "import sys; print(1)"), "--json"
    )
    (fault,) = outcome.lines[-1]["objects"]["hero"]["faults"]
    assert (outcome.status, fault["kind"], len(outcome.lines)) == (2, "error", 1 + ("1 /" in body))
    assert words in fault["explanation"] and words in outcome.err


def test_a_function_of_another_shape_is_refused_by_name(cli, tmp_path):
    (tmp_path / "m.py").write_text("def move(rect, walls): pass")
    assert "must take (box, step, solids)" in cli("hunt", "--move", tmp_path / "m.py").err


def test_the_deciding_line_is_found_inside_a_helper_and_through_pygame(cli, tmp_path):
    source = (SAMPLES / "moves" / "with_pygame.py").read_text()
    (tmp_path / "m.py").write_text(
        source.replace("rect.right = wall.left", "rect.left = wall.right")
    )
    outcome = cli("run", CLIMB, "--ticks", 1, "--move", tmp_path / "m.py", "--json")
    fault = outcome.lines[0]["objects"]["hero"]["faults"][0]
    assert (fault["kind"], fault["line"]) == ("teleport", 12)


def test_its_lines_are_steps_with_their_rectangles():
    workspace = Workspace()
    open_file(workspace, CLIMB)
    hunting.use_move(workspace, str(BUGGY))
    workspace.scene.playhead.go_to_fault(0)
    step = workspace.scene.playhead.current_step
    assert (step.source.text, dict(step.source.variables)["x"]) == ("y = solid[1] - h", "9")
    assert (step.box, dict(step.rectangles)) == ((9, 29, 24, 30), {"solid": (32, 0, 32, 64)})


def test_saving_replays_the_same_keys_and_a_broken_save_keeps_the_old_code(mine):
    workspace = Workspace()
    hunting.use_move(workspace, mine("return box[0] + step[0], box[1]"))
    playhead = workspace.scene.playhead
    for tick in range(1, 6):
        workspace.scene.run.press(tick, Keys.RIGHT)
    playhead.seek_tick(5)
    gone = playhead.tick.boxes["hero"].left - 33
    for body in ("return box[0] + 2 * step[0], box[1]", "return ("):
        mine(body)
        reload_if_saved(workspace), reload_if_saved(workspace)
        assert playhead.tick.boxes["hero"].left - 33 == pytest.approx(2 * gone) != 0


def test_a_storyboard_runs_code_only_if_the_user_says_so(board, mine, tmp_path):
    spec = mine("return box[:2]", f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    path = board(
        'out = "f.png"\nmove = "mine.py:move"',
        head='version = 1\nscene = "sample:scenes/corner.toml"\n',
    )
    for attempt in (lambda: record(path), lambda: Guide(Workspace()).open(path)):
        with pytest.raises(InputError, match="run only if you say so"):
            attempt()
    assert not (tmp_path / "ran").exists()
    assert record(path, move=spec) == [tmp_path / "f.png"]
