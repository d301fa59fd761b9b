"""The Godot logger, as the child of the hero of a game that plays itself."""

import json
import re
import shutil
from pathlib import Path
from statistics import median

import pytest

from tests.hosts import located, run_in
from tests.platformer.loggers import GAMES
from visualizer.core.geometry import Box
from visualizer.platformer.traces.loggers import LOGGERS
from visualizer.platformer.traces.reader import read_trace

pytestmark = pytest.mark.slow


@pytest.fixture
def play(tmp_path):
    def run(most_kilobytes="unlimited", **options):
        shutil.copy(GAMES / "game.gd", tmp_path)
        LOGGERS["gdscript"].save(tmp_path / "trace_logger.gd")
        (tmp_path / "project.godot").touch()
        limited = f'trap "" XFSZ; ulimit -f {most_kilobytes}; exec "$@"'
        godot = (located("godot"), "--headless", "--fixed-fps", 60, "-s", "game.gd")
        done = run_in(tmp_path, "bash", "-c", limited, "-", *godot, OPTIONS=json.dumps(options))
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def written(output):
    [path] = re.findall("writing (.*)", output)
    return Path(path)


@pytest.mark.parametrize("shape", ["box", "capsule", "circle"])
@pytest.mark.parametrize(
    "level", [{}, {"map": "TileMap", "start": 420, "seed": 3}, {"boundary": True, "start": 840}]
)
def test_a_sound_game_passes(play, cli, shape, level):
    outcome = cli("run", written(play(shape=shape, **level)), "--check", "--faults")
    assert "fault was found in 3,000 ticks of Hero" in outcome.err
    # A round body slips past a ledge's corner, where its box would have landed.
    assert shape != "box" or outcome.out == ""
    assert (outcome.status, "Warning" in outcome.err) == (0, False)


@pytest.mark.parametrize(
    ("bug", "kind"), [("ledge", "teleport"), ("dash", "inside"), ("nan", "error")]
)
def test_a_planted_bug_is_found_in_the_games_own_code(play, cli, bug, kind):
    outcome = cli("run", written(play(bug=bug)), "--check", "--faults", "--json")
    assert outcome.status == 1
    assert (kind, "script") in [(line["kind"], line["phase"]) for line in outcome.lines]


def what_is_at(scenery, x, y):
    """In the level's own coordinates."""
    speck = Box(x + 100, y + 50, 0.5, 0.5)
    for _, solid in scenery.pieces:
        if speck.touches(solid.box) and solid.depth(speck) > 0 and not solid.one_way:
            return "solid"
    return "one way" if any(speck.touches(s.box) and s.one_way for _, s in scenery.pieces) else ""


@pytest.mark.parametrize("kind", ["TileMapLayer", "TileMap"])
def test_the_scenery_is_what_the_body_can_meet(play, kind):
    trace = read_trace(written(play(map=kind, start=640, ticks=1500)))
    places = {
        "under a slope": (348, 284, "solid"),
        "over it": (324, 260, ""),
        "under a flipped slope": (484, 284, "solid"),
        "over that": (508, 260, ""),
        "a slope upside down": (924, 36, "solid"),
        "below it": (900, 60, ""),
        "a transposed slope": (36, 36, "solid"),
        "below that": (60, 60, ""),
        "a ledge": (170, 195, "one way"),
        "a tile on another layer": (560, 208, ""),
        "the crate": (230, 276, "solid"),
        "the tip of the tilted box": (760, 268, "solid"),
        "beside the tip": (744, 274, ""),
        "the boulder": (580, 276, "solid"),
        "the shelf": (70, 150, "one way"),
        "a body on another layer": (130, 270, ""),
        "a disabled shape": (170, 270, ""),
        "an area": (280, 270, ""),
        "a tile that will be erased": (688, 272, "solid"),
    }
    found = {name: what_is_at(trace.scenery_at(90), *at[:2]) for name, at in places.items()}
    assert found == {name: at[2] for name, at in places.items()}
    assert what_is_at(trace.scenery_at(1500), 688, 272) == ""
    roles = [trace.roles.of(f"Level/{name}") for name in ("Ferry (moving)", "Lift (one way)")]
    assert roles == ["solid", "one-way"]


def test_the_wish_is_the_velocity_before_the_move(play):
    trace = read_trace(written(play(ticks=600)))
    ticks = [trace.tick(tick).steps for tick in trace.ticks[1:]]
    standing = [
        wish.vectors["velocity"][3]
        for wish, move in ticks
        if wish.boxes["Hero"][1] == move.boxes["Hero"][1] == pytest.approx(310, abs=0.1)
    ]
    # The floor takes all of one tick's gravity, so afterwards the velocity is 0.
    assert median(standing) == pytest.approx(900 / 60**2, abs=0.01)


def test_a_restarted_level_goes_on_in_the_same_trace(play):
    trace = read_trace(written(play(restart=100, ticks=200)))
    assert (trace.ticks[0], trace.ticks[-1], trace.faults) == (1, 200, [])


@pytest.mark.parametrize("trouble", [{"path": "/no/such/folder/t.jsonl"}, {"most_kilobytes": 40}])
def test_a_file_that_cannot_be_written_is_told_once(play, trouble):
    assert play(restart=500, ticks=600, **trouble).count("Trace logger: nothing") == 1
