"""The referee on a game's own log, and following that log while it grows."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import DATA, SAMPLES
from visualizer import load_scene, run_scene
from visualizer.platformer.traces.lines import state_in
from visualizer.platformer.traces.reader import read_trace
from visualizer.workspace.files import open_file, reload_if_saved
from visualizer.workspace.workspace import Workspace

FAULTS = DATA / "faults"
FLOOR = {"floor": [-999, 32, 1998, 16]}


def text_of(lines, **heading):
    return "".join(json.dumps(line) + "\n" for line in ({"version": 1, **heading}, *lines))


def moves(places, wish=None, name="hero", **more):
    for tick, (x, y) in enumerate(places, 1):
        vectors = {"velocity": [x + 8, y + 8, *wish]} if wish else {}
        yield {"tick": tick, "boxes": {name: [x, y, 16, 16]}, "vectors": vectors, **more}


@pytest.fixture
def kinds(tmp_path):
    def judged(lines, **heading):
        (tmp_path / "t.jsonl").write_text(text_of(lines, **heading))
        return {
            span.first.kind for span in read_trace(tmp_path / "t.jsonl").faults if span.is_serious
        }

    return judged


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("climb", {"inside", "teleport"}),
        ("wide-box", {"inside", "teleport"}),
        ("tunnel", {"inside", "tunnel"}),
        ("jitter", {"jitter"}),
        ("truncation", {"bias"}),
        ("velocity-per-second", set()),
    ],
)
def test_the_known_faults(cli, name, expected):
    outcome = cli("run", FAULTS / f"{name}.jsonl", "--json", "--check")
    faults = [f for line in outcome.lines for f in line["objects"]["hero"].get("faults", ())]
    assert ({fault["kind"] for fault in faults}, outcome.status) == (expected, bool(expected))
    assert expected or not any("alerts" in line for line in outcome.lines)


def test_a_resize_is_not_a_move(cli):
    (entry,) = cli("run", FAULTS / "resize.jsonl", "--faults", "--json").lines
    assert (entry["phase"], "grew its box" in entry["explanation"]) == ("animate", True)


def test_a_speed_per_second_gets_a_hint_and_the_heading_settles_it(cli, tmp_path):
    path = FAULTS / "velocity-per-second.jsonl"
    assert '"velocities": "per second"' in cli("run", path).err
    declared = path.read_text().replace('"version": 1', '"version": 1, "velocities": "per second"')
    (tmp_path / "t.jsonl").write_text(declared)
    assert cli("run", tmp_path / "t.jsonl").err == ""
    for file in (path, tmp_path / "t.jsonl"):
        assert load_scene(file).bodies[1].velocity.x == pytest.approx(3.333, abs=0.001)


@given(st.floats(0.1, 9), st.floats(0, 1), st.sampled_from([math.floor, round]))
def test_code_that_carries_its_remainder_has_no_fault(tmp_path_factory, speed, x, rounded):
    lines = []
    for tick in range(1, 80):
        wish = speed if tick % 40 < 20 else -speed
        x += wish
        lines += [{**line, "tick": tick} for line in moves([(rounded(x), 16)], (wish, 0.4))]
    path = tmp_path_factory.mktemp("carry") / "t.jsonl"
    path.write_text(text_of(lines, scenery=FLOOR))
    assert read_trace(path).faults == []


def test_a_respawn_a_sensor_and_a_bump_into_another_body_are_no_serious_fault(kinds):
    assert kinds(moves([(400, 16), (402, 16), (8, 16), (10, 16)], (2, 1)), scenery=FLOOR) == set()
    assert kinds(moves([(x, 24) for x in range(20)], name="footSensor"), scenery=FLOOR) == set()
    held = [
        {**line, "boxes": line["boxes"] | {"crate": [24, 16, 16, 16]}}
        for line in moves([(8, 16)] * 9, (3, 0))
    ]
    assert kinds(held, scenery=FLOOR) == set()
    assert kinds(moves([(8, 16)] * 9, (3, 0)), scenery=FLOOR) == {"snag"}


def test_the_heading_says_what_each_box_is(kinds):
    rising = list(moves([(0, y) for y in range(60, 0, -6)], (0, -6)))
    assert "inside" in kinds(rising, scenery=FLOOR)
    assert (
        kinds(rising, scenery=FLOOR, one_way=["fl*"])
        == kinds(rising, scenery=FLOOR, ignore="hero")
        == set()
    )
    logged = [{**line, "boxes": line["boxes"] | {"slab": FLOOR["floor"]}} for line in rising]
    assert (kinds(logged), "inside" in kinds(logged, solid=["slab"])) == (set(), True)


def test_a_camera_offset_puts_lines_in_the_world(cli, tmp_path):
    lines = [
        *moves([(5, 5)], camera_offset=[100, 0]),
        {"tick": 2, "boxes": {"hero": [6, 5, 16, 16]}},
    ]
    (tmp_path / "t.jsonl").write_text(text_of(lines))
    printed = cli("run", tmp_path / "t.jsonl", "--json").lines
    assert [line["objects"]["hero"]["box"][0] for line in printed] == [105, 106]


def test_a_lift_stays_a_lift_and_saving_can_start_at_any_tick(cli, tmp_path):
    lift = load_scene(FAULTS / "rising-lift.jsonl").bodies[1]
    assert (lift.name, lift.group, lift.velocity) == ("lift", "static", (0, -2))
    game, saved = SAMPLES / "traces" / "tiny-game.jsonl", tmp_path / "s.toml"
    cli("run", game, "--from", 91, "--ticks", 1, "--save", saved, "--figure", tmp_path / "f.png")
    assert next(run_scene(load_scene(saved), 1)).boxes["hero"][:2] == pytest.approx(
        (196, 85.5), abs=0.01
    )


@given(st.lists(st.integers(0, 2000), max_size=6), st.sampled_from(["utf-8", "utf-16"]))
def test_a_file_read_in_any_pieces_is_the_file_read_whole(tmp_path_factory, cuts, encoding):
    data = (FAULTS / "truncation.jsonl").read_text().replace("\n", "\r\n").encode(encoding)
    path, ends = (
        tmp_path_factory.mktemp("live") / "t.jsonl",
        sorted(600 + 4 * cut + cut % 3 for cut in cuts),
    )
    path.write_bytes(data[:600])
    live = read_trace(path)
    for end in (*ends, len(data)):
        path.write_bytes(data[:end])
        assert not live.was_rewritten()
        live.read_on()
    whole = read_trace(path)
    assert (live.ticks, live.faults, live.notes) == (whole.ticks, whole.faults, [])
    assert all(live.tick(tick) == whole.tick(tick) for tick in whole.ticks)


def test_the_window_follows_a_running_game_stops_at_its_fault_and_sees_it_restart(tmp_path):
    lines = (SAMPLES / "traces" / "tiny-game.jsonl").read_text().splitlines(keepends=True)
    path, workspace = tmp_path / "t.jsonl", Workspace()
    path.write_text("".join(lines[:20]))
    open_file(workspace, path)
    run, first = workspace.trace.playhead, workspace.trace.run
    run.finish()
    for end in range(30, len(lines), 10):
        path.write_text("".join(lines[:end]))
        assert reload_if_saved(workspace)
    assert (run.run, run.tick_number, run.current_step.phase) == (first, 91, "land")
    path.write_text("".join(lines[:9]))
    reload_if_saved(workspace)
    assert run.ticks.last == 3


def test_the_ghost_parts_at_the_bug_and_state_is_plotted():
    workspace = Workspace()
    open_file(workspace, SAMPLES / "traces" / "tiny-game.jsonl")
    mode = workspace.trace
    mode.change(ghost="repaired", plot="on_ground")
    mode.go_to_divergence()
    assert (mode.playhead.tick_number, state_in(mode.lines_so_far)) == (91, {"on_ground": False})
    words = {getattr(mark, "text", "") for pane in workspace.drawing().panes for mark in pane.marks}
    assert {
        "ghost: where the rules “repaired” put it",
        "teleport",
        "on_ground",
        "true",
        "false",
    } <= words


ROOM = {
    "floor": [0, 32, 96, 16],
    "roof": [0, -64, 96, 16],
    "west": [-16, -64, 16, 112],
    "east": [96, -64, 16, 112],
}
BAT = {"bat": [100, -200, 12, 400]}


def test_a_body_that_cannot_walk_on_its_floor_is_stuck(kinds):
    assert kinds(moves([(0, 16)] * 12, (3, 1)), scenery=FLOOR) == {"stuck"}


@pytest.mark.parametrize(("xs", "expected"), [((88, 92) * 8, {"stuck"}), ((88, 92, 88, 84), set())])
def test_a_ball_may_overlap_as_it_bounces_but_not_rattle(kinds, xs, expected):
    xs = (*range(40, 88, 4), *xs, *range(80, 60, -4)) if not expected else (*range(40, 88, 4), *xs)
    places = [(x, 2 * tick) for tick, x in enumerate(xs)]
    assert kinds(moves(places, name="ball"), scenery=BAT) == expected


@pytest.mark.parametrize(("carried", "expected"), [(0, {"left-behind"}), (1, set())])
def test_a_platform_must_carry_what_stands_on_it(kinds, carried, expected):
    boxes = (
        {"hero": [40 + carried * t, min(t + 12, 16), 16, 16], "raft": [t, 32, 90, 8]}
        for t in range(30)
    )
    lines = [{"tick": tick, "boxes": each} for tick, each in enumerate(boxes, 1)]
    assert kinds(lines, solid=["raft"]) == expected


@pytest.mark.parametrize("waited", [1, 400])
@pytest.mark.parametrize("missing", [None, "roof"])
def test_only_a_closed_level_can_be_escaped(kinds, missing, waited):
    places = [*[(8, 16)] * waited, (9, 16), *((400, 300 + 4 * tick) for tick in range(9))]
    walls = {name: box for name, box in ROOM.items() if name != missing}
    assert ("escape" in kinds(moves(places), scenery=walls)) == (not missing)


@pytest.mark.parametrize(("rest", "expected"), [(20, {"floating"}), (16, set())])
def test_a_body_may_not_rest_sunk_in_a_one_way_platform(kinds, rest, expected):
    places = [(0, y) for y in (*range(-20, rest, 4), *[rest] * 12)]
    assert kinds(moves(places), scenery=FLOOR, one_way=["floor"]) == expected


def test_shaking_at_rest_is_jitter_though_the_wish_turns_too(kinds):
    ups = [next(moves([(0, y)], (0, by))) for y, by in ((16, 3), (13, -3))]
    lines = [ups[tick % 2] | {"tick": tick} for tick in range(1, 30)]
    assert kinds(lines, scenery=FLOOR) == {"jitter"}
