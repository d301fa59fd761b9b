"""Traces of real games: slopes, terrain, changes of level, insets, source lines and respawns."""

import json
import random
import shutil
from dataclasses import replace

import pytest

from tests.arenas import room
from tests.helpers import DATA, SAMPLES
from visualizer.core.geometry import Vec
from visualizer.platformer.pipeline.tick import run_scene
from visualizer.usercode.moving import load_move
from visualizer.workspace.files import open_file
from visualizer.workspace.workspace import Workspace

REFEREE = DATA / "referee"
FLOOR = {"floor": [0, 100, 400, 20]}


@pytest.fixture
def judged(cli, tmp_path):
    """Each tick is a list of lines; a line is a place for a 20x20 hero, or a whole object."""

    def run(ticks, *flags, **heading):
        lines = [{"version": 1, "scenery": FLOOR} | heading]
        for tick, steps in enumerate(ticks, 1):
            for serial, step in enumerate(steps):
                more = step if isinstance(step, dict) else {"at": step}
                boxes = {"boxes": {"hero": [*more["at"], 20, 20]}} if "at" in more else {}
                lines.append({"tick": tick, "phase": f"phase {serial}"} | boxes | more)
        (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return cli("run", tmp_path / "t.jsonl", "--faults", "--check", "--json", *flags)

    return run


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("cannot-walk-on-rising-lift", "snag", "the phase slope too steep"),
        ("long-frame-tunnel", "tunnel", "0.1 s, which is 6 times the usual"),
        ("slope-in-trace-as-polygon", "snag", "part of the way up ramp"),
        ("vibrates-at-rest", "jitter", "by 1.08 px"),
    ],
)
def test_bugs_from_public_reports(cli, name, kind, words):
    (fault,) = cli("run", REFEREE / f"{name}.jsonl", "--faults", "--json").lines
    assert (fault["kind"], fault["severity"], words in fault["explanation"]) == (
        kind,
        "serious",
        True,
    )


def test_an_image_is_solid_as_terrain_under_the_mask_flags(cli, tmp_path):
    shutil.copy(REFEREE / "ball-stuck-cave.png", tmp_path)
    drawn = REFEREE / "ball-stuck-in-pixel-ground.jsonl"
    (solid := tmp_path / "t.jsonl").write_text(
        drawn.read_text().replace('"background"', '"terrain"')
    )
    assert cli("run", drawn, "--check").status == 2
    ticks = [
        [
            (f["kind"], f["tick"])
            for f in cli("run", solid, "--faults", "--json", *flags).lines
            if f["severity"] == "serious"
        ]
        for flags in ([], ["--invert"])
    ]
    assert (("inside", 9) in ticks[0], ("inside", 1) in ticks[1]) == (True, True)


def test_a_level_is_solid_as_terrain(judged):
    sinking = [[(40, y)] for y in range(0, 400, 4)]
    outcome = judged(sinking, scenery={}, terrain="sample:levels/meadow.tmx")
    assert (outcome.status, "tile (" in outcome.lines[0]["explanation"]) == (1, True)
    assert judged([[(0, 80)], [(1, 80)]], terrain="gone.png").status == 2


def test_scenery_in_a_line_holds_from_that_tick_on(judged):
    lower = {"scenery": [[0, 200, 400, 20]], "terrain": "ice", "source": "keyboard"}
    fall = [[(0, y)] for y in range(80, 181, 4)]
    assert [judged([[(0, 80)], [change], *fall]).status for change in (lower, {})] == [0, 1]


def test_a_thin_slanting_polygon_is_solid(judged):
    bar = {"bar": [[0, 0], [4, 0], [104, 100], [100, 100]]}
    assert [
        judged([[(x, y)] for x in range(-30, 40, 2)], scenery=bar).status for y in (10, 70)
    ] == [1, 0]


def test_an_inset_that_is_said_or_kept_everywhere_is_meant(judged):
    sunk = [[(x, 82)] for x in range(12)]
    at_a_wall = {**FLOOR, "wall": [29, 0, 20, 100]}
    assert (judged(sunk).status, judged(sunk, inset=2).lines) == (1, [])
    assert judged(sunk + [[(11, 82)]] * 9, scenery=at_a_wall).lines == []


def test_a_source_line_is_blamed_and_shown(judged, tmp_path):
    (tmp_path / "game.py").write_text("move()\nland()\n")
    throw = [{"at": (2, 81), "source": "game.py:1"}, {"at": (2, 120), "Source": "game.py:2"}]
    fault = judged([[(0, 80)], [(0, 80)], throw]).lines[0]
    assert (fault["file"], fault["line"], "line 2 of game.py" in fault["explanation"]) == (
        "game.py",
        2,
        True,
    )
    workspace = Workspace()
    open_file(workspace, tmp_path / "t.jsonl")
    workspace.trace.playhead.go_to_fault(0)
    assert (
        "  2  land()",
        workspace.trace.tell(workspace.trace.playhead.steps.index).line,
    ) in workspace.trace.listing().lines


def test_respawns_are_counted_and_a_throw_by_the_collision_code_is_not_one(judged):
    walk = [[(x, 81), (x, 80)] for x in range(200, 210)]
    outcome = judged([*walk, [(10, 0)], [(10, 1)], [(300, 10)]])
    assert (outcome.status, outcome.lines, "2 times, as at a respawn" in outcome.err) == (
        0,
        [],
        True,
    )
    assert [fault["kind"] for fault in judged([*walk, [(210, 81), (210, -40)]]).lines] == [
        "teleport"
    ]


def test_one_cause_is_one_entry_with_its_worst_case(judged):
    dips = [[(x, 80 + depth)] for x, depth in enumerate([0, 2, *[0] * 6, 8, *[0] * 6, 3, 0])]
    (fault,) = judged(dips).lines
    assert [fault[key] for key in ("count", "tick", "ticks", "severity")] == [
        3,
        9,
        [2, 9, 16],
        "serious",
    ]


@pytest.mark.parametrize(
    "name",
    [
        "bug_cancels_the_move",
        "bug_no_ceiling",
        "bug_pushed_too_far",
        "bug_cut_to_whole_pixels",
        "bug_both_axes_at_once",
        "sound_swept",
    ],
)
def test_the_shortcut_passes_only_what_the_referee_would(judged, monkeypatch, name):
    move = load_move(str(SAMPLES / "moves" / f"{name}.py"))
    for seed in range(3):
        scene, ticks = replace(room(seed), move=move), []
        for tick in run_scene(scene, 100):
            start, watch = tick.before.states[0].box, tick.after.watches[0]
            wish = {"velocity": [*start.centre, *(watch.wished or (0, 0))]}
            ticks.append([{"boxes": {"a": start}, "vectors": wish}, {"boxes": tick.boxes}])
        rows = enumerate(scene.tilemaps[0].rows)
        walls = [[32 * x, 32 * y, 32, 32] for y, row in rows for x, c in enumerate(row) if c == "#"]
        told = []
        for first_in_full in (0, 1000):
            monkeypatch.setattr(
                "visualizer.platformer.traces.judging._FIRST_IN_FULL", first_in_full
            )
            told.append(judged(ticks, scenery=walls).lines)
        assert told[0] == told[1]


@pytest.mark.parametrize("seed", range(6))
def test_nor_does_it_pass_more_of_a_body_that_wanders_and_is_thrown(judged, monkeypatch, seed):
    chance, place, step, ticks = random.Random(seed), Vec(80, 80), Vec(0, 0), []
    for _ in range(200):
        step = Vec(chance.randint(-3, 3), chance.randint(-3, 3)) if chance.random() < 0.1 else step
        wish = {"velocity": [*(place + Vec(10, 10)), *step]}
        ticks.append([{"at": place, "vectors": wish}])
        place += step * chance.choices([1, 0, -1, 40], [90, 6, 2, 2])[0]
        ticks[-1].append(place)
    walls = [[0, 0, 200, 8], [0, 192, 200, 8], [0, 0, 8, 200], [192, 0, 8, 200], [110, 60, 4, 60]]
    told = []
    for first_in_full in (0, 1000):
        monkeypatch.setattr("visualizer.platformer.traces.judging._FIRST_IN_FULL", first_in_full)
        told.append(judged(ticks, scenery=walls).lines)
    assert told[0] == told[1] != []
