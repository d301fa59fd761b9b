import json
import subprocess
import sys

import pytest
from hypothesis import given

from tests.helpers import SAMPLES, examples, opens_or_is_refused
from tests.mutations import mutated
from visualizer import InputError, load_scene, record, run_scene
from visualizer.platformer.traces.reader import read_trace
from visualizer.workspace.files import open_file
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.workspace import Workspace

FOLDER = SAMPLES / "traces"
GAME = FOLDER / "tiny-game.jsonl"
HEAD = '{"version": 1}\n'


def logged(tick, x=0, **more):
    return json.dumps({"tick": tick, "boxes": {"a": [x, 0, 10, 10]}, **more}) + "\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "t.jsonl"


@pytest.fixture
def opened(file):
    def open_text(text):
        file.write_text(text)
        workspace = Workspace()
        open_file(workspace, file)
        return workspace.trace

    return open_text


def test_the_example_game_writes_the_sample_and_its_bug_is_the_one_fault(file):
    subprocess.run([sys.executable, "-B", FOLDER / "tiny_game.py", file], check=True)
    assert file.read_text() == GAME.read_text()
    assert [(s.tick, s.first.kind) for s in read_trace(file).faults] == [(91, "teleport")]


def test_a_cut_off_last_line_loses_only_itself(cli, file):
    file.write_text(HEAD + logged(1) + logged(2, 3) + logged(3)[:-9])
    outcome = cli("run", file, "--ticks", 9, "--json")
    assert [line["objects"]["a"]["box"][0] for line in outcome.lines] == [0, 3]
    assert (outcome.status, "line 4 is left out: it is cut off" in outcome.err) == (0, True)


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_trace_as_windows_saves_it(file, encoding, end):
    file.write_bytes(
        (HEAD + logged(1, note="x") + "\n").replace('x"', 'é"').replace("\n", end).encode(encoding)
    )
    trace = read_trace(file)
    assert (trace.tick(0).steps[0].note, trace.notes) == ("é", [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (logged(1), "must begin with"),
        ('{"version": 2}\n', "newer than this program"),
        (HEAD, "no line with a tick"),
        (HEAD + logged(5) + logged(4), "line 3: tick 4 comes after tick 5"),
        (HEAD + "x" * 2_000_000, "line 2 is over the limit"),
        ("[" * 100_000, "not a trace's heading"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_trace_says_why(file, text, cause):
    file.write_text(text)
    with pytest.raises(InputError, match=f"t.jsonl: .*{cause}"):
        read_trace(file)


def test_stepping_runs_on_over_gaps_in_the_ticks(opened):
    lines = [logged(0, phase="a"), logged(0, phase="a"), logged(0, phase="b"), logged(7), logged(7)]
    mode, visited = opened(HEAD + "".join(lines)), []
    mode.playhead.rewind()
    for move, by in [
        (mode.playhead.step_phase, 1),
        (mode.playhead.step, 1),
        (mode.playhead.step, 1),
        (mode.playhead.step, 1),
        (mode.playhead.step_tick, -1),
    ]:
        move(by)
        visited.append((mode.playhead.tick_number, mode.playhead.steps.index))
    assert visited == [(0, 2), (7, 0), (7, 1), (7, 1), (0, 2)]


def test_play_stops_at_an_alert_and_goes_on_from_it(opened):
    mode = opened(HEAD + "".join(logged(n, alert=n == 4, note="why") for n in range(1, 10)))
    for expected in (4, 9):
        mode.playhead.toggle_play()
        mode.playhead.advance(3, Preferences())
        assert (mode.playhead.tick_number, mode.playhead.playing) == (expected, False)


def test_the_game_may_overwrite_an_open_trace(opened, file):
    mode = opened(HEAD + logged(1) + logged(2, 5))
    file.write_text("")
    mode.playhead.seek_tick(2)
    assert mode.playhead.tick.boxes["a"].left == 5


def test_our_pipeline_stops_the_hero_that_the_game_teleports():
    workspace = Workspace()
    open_file(workspace, GAME)
    workspace.trace.playhead.go_to_fault(0)
    workspace.trace_as_scene()
    [tick] = run_scene(workspace.scene.editor.scene, 1)
    assert tick.boxes["hero"][:2] == pytest.approx((196, 85.5), abs=0.01)


def test_figures_of_a_trace(tmp_path):
    (tmp_path / "s.toml").write_text(
        'version = 1\ntrace = "sample:traces/tiny-game.jsonl"\n'
        '[[figure]]\nout = "a.svg"\ntick = 91\ncaption = "{phase} at {y}"\n'
        '[[figure]]\nout = "b.gif"\nticks = [88, 92]\n'
    )
    still, animation = record(tmp_path / "s.toml")
    assert "land at 44" in still.read_text(encoding="utf-8")
    assert animation.read_bytes().startswith(b"GIF89a")


def test_a_damaged_trace_opens_or_is_refused(file):
    @examples(2.5)
    @given(mutated("".join(GAME.read_text().splitlines(keepends=True)[:5])))
    def check(damaged):
        file.write_text(damaged, encoding="utf-8")
        assert opens_or_is_refused(file)

    check()


def test_loose_types_lose_nothing(file):
    file.write_text(
        '{"version": 1, "background": null}\n' + logged(1, phase=2, note=None, alert="stuck")
    )
    trace = read_trace(file)
    assert (trace.tick(0).steps[0].phase, trace.events[0].detail, trace.notes) == (
        "2",
        "stuck",
        [],
    )


def test_velocities_in_a_scene_made_from_a_trace(file):
    boxes = {"a": [0, 0, 10, 10], "zone": [20, -50, 99, 99], "b": [30, 0, 8, 8]}
    first = json.dumps({"tick": 0, "boxes": boxes, "vectors": {"velocity": [34, 4, 1, 2]}})
    file.write_text(f"{HEAD}{first}\n{logged(10, 50)}")
    assert [(b.group, b.velocity) for b in load_scene(file).bodies] == [
        ("moving", (5, 0)),
        ("static", (0, 0)),
        ("moving", (1, 2)),
    ]
