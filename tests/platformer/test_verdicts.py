"""`--check` passes only what was judged and was sound, in a trace and in a scene."""

import json
import math
import os
import subprocess
import sys

import pytest

from tests.helpers import FLOOR_ROWS, SAMPLES, SCENES, scene_of
from visualizer.platformer.scene_writer import write_scene

GAME = SAMPLES / "traces" / "tiny-game.jsonl"
HEADING, *LINES = map(json.loads, GAME.read_text().splitlines())
SOUND = [line for line in LINES if line["tick"] < 90]


@pytest.fixture
def checked(cli, tmp_path):
    def run(lines, heading=HEADING, edit=lambda text: text):
        text = "".join(f"{json.dumps(line)}\n" for line in (heading, *lines))
        (tmp_path / "t.jsonl").write_text(edit(text))
        return cli("run", tmp_path / "t.jsonl", "--faults", "--check", "--json")

    return run


def kinds(outcome):
    return [(line["kind"], line["tick"]) for line in outcome.lines if line["severity"] == "serious"]


def with_box(lines, name, box_of):
    return [{**line, "boxes": line["boxes"] | {name: box_of(line)}} for line in lines]


def test_a_verdict_says_what_was_judged(checked):
    sound, faulty = checked(SOUND), checked(LINES)
    assert (sound.status, faulty.status) == (0, 1)
    assert "89 ticks of hero against 3 solids" in sound.err
    assert "ticks of hero against 3 solids" in faulty.err


@pytest.mark.parametrize("key", ["box", "Rects", "hitboxes"])
def test_no_bodies(checked, key):
    outcome = checked(LINES, edit=lambda text: text.replace('"boxes"', f'"{key}"'))
    assert (outcome.status, f'"boxes", where the lines have "{key}"' in outcome.err) == (2, True)


@pytest.mark.parametrize(
    "change",
    [{"scenery": None}, {"scenery": []}, {"ignore": ["floor", "step", "tower"]}, {"ignore": "h*"}],
    ids=str,
)
def test_no_solids_or_no_body_left(checked, change):
    outcome = checked(SOUND, HEADING | change)
    assert (outcome.status, "no verdict" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    "name", ["PlatformPlayer", "wall_jumper", "Block", "CameraMan", "ray", "hero on lift"]
)
def test_a_box_that_solids_stop_is_a_body_whatever_its_name(checked, name):
    bystander = with_box(LINES, "bird", lambda line: [line["tick"], -50, 8, 8])
    outcome = checked(bystander, edit=lambda text: text.replace('"hero"', f'"{name}"'))
    assert (outcome.status, kinds(outcome)) == (1, [("teleport", 91)])


@pytest.mark.parametrize(
    ("name", "box_of"),
    [
        (
            "sensor_foot",
            lambda line: [line["boxes"]["hero"][0] + 4, line["boxes"]["hero"][1] + 18, 12, 12],
        ),
        ("cameraView", lambda line: [line["tick"] / 2, 0, 320, 180]),
        ("moving platform", lambda line: [280, 130 + line["tick"] / 3, 30, 8]),
    ],
)
def test_sensors_cameras_and_lifts_are_not_accused(checked, name, box_of):
    outcome = checked(with_box(SOUND, name, box_of))
    assert (outcome.status, f"because of its name: {name}" in outcome.err) == (0, True)


def test_a_box_that_may_be_a_body_and_would_fail_is_no_pass(checked):
    falling = with_box(SOUND, "PlatformPlayer", lambda line: [290, 100 + line["tick"], 20, 20])
    assert "list it under" in checked(falling).err
    headings = (HEADING | more for more in ({}, {"bodies": "Plat*"}, {"ignore": "Plat*"}))
    assert [checked(falling, heading).status for heading in headings] == [2, 1, 0]


def test_a_body_that_never_moves_from_inside_a_wall_is_no_pass(checked):
    stuck = [{"tick": tick, "boxes": {"hero": [220, 100, 20, 20]}} for tick in range(20)]
    assert [checked(stuck, HEADING | more).status for more in ({}, {"bodies": "hero"})] == [2, 1]


@pytest.mark.parametrize(
    "word", ["NaN", "-nan", "nan(ind)", "null", "Infinity", "-inf", "1e999", '"NaN"', "3e38"]
)
def test_a_body_at_no_place_is_an_error(checked, word):
    lost = [
        *SOUND,
        *({"tick": t, "phase": "move", "boxes": {"hero": [777, 1, 20, 20]}} for t in (90, 91)),
    ]
    outcome = checked(lost, edit=lambda text: text.replace("777", word))
    assert (outcome.status, kinds(outcome), outcome.lines[-1]["last_tick"]) == (
        1,
        [("error", 90)],
        91,
    )


@pytest.mark.parametrize("spell", [str.upper, str.title, lambda key: key.title().replace("_", "")])
def test_keys_in_any_case(checked, spell):
    heading = HEADING | {"one_way": ["step"], "velocities": "Per Tick"}
    respelled = [{spell(key): value for key, value in line.items()} for line in (heading, *LINES)]
    plain = checked(LINES, heading)
    assert (checked(respelled[1:], respelled[0]), plain.status) == (plain, 1)


@pytest.mark.parametrize("value", [None, [], {}, math.inf, -math.inf, math.nan, 7, "x"], ids=str)
@pytest.mark.parametrize("key", ["points", "camera_offset", "dt", "time_to_hit"])
def test_an_odd_value_costs_only_its_field(checked, key, value):
    outcome = checked([{**line, key: value} for line in LINES])
    assert (kinds(outcome), "Warning" in outcome.err) == ([("teleport", 91)], False)


def test_an_odd_entry_costs_only_itself_and_the_json_stays_json(checked, cli, tmp_path):
    odd = {"points": {"a": None, "b": [math.inf, 0], "c": [1, 2]}, "soon": math.inf, "alert": None}
    checked(with_box([line | odd for line in SOUND], "gone", lambda _: None))
    printed = cli("run", tmp_path / "t.jsonl", "--json", "--ticks", 1).out
    line = json.loads(printed, parse_constant=pytest.fail)
    assert (line["steps"][0]["points"], list(line["objects"])) == ({"c": [1, 2]}, ["hero"])


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-9], lambda text: text.replace(", 20, 20]", "]")]
)
@pytest.mark.parametrize("every", [2, 500])
def test_a_line_that_is_unread_is_no_pass(checked, damage, every):
    def edit(text):
        lines = text.splitlines()
        return (
            "\n".join(damage(line) if n % every == 1 else line for n, line in enumerate(lines))
            + "\n"
        )

    walk = [{"tick": t, "boxes": {"hero": [t / 4, 140, 20, 20]}} for t in range(200)]
    assert checked(walk, edit=edit).status == 2


def test_a_solid_that_cannot_be_read_is_no_pass_but_a_fault_is_still_a_fault(checked):
    heading = HEADING | {"scenery": HEADING["scenery"] | {"roof": [0, 0, "wide"]}}
    assert [checked(lines, heading).status for lines in (SOUND, LINES)] == [2, 1]


@pytest.mark.parametrize(
    ("rows", "group", "status"),
    [(FLOOR_ROWS, "moving", 0), ([], "moving", 2), (FLOOR_ROWS, "touchable", 2)],
)
def test_a_scene_needs_a_body_and_a_solid(cli, tmp_path, rows, group, status):
    write_scene(scene_of(rows, {"box": [0, 0, 9, 9], "group": group}), tmp_path / "s.toml")
    assert cli("run", tmp_path / "s.toml", "--check").status == status


def test_a_failure_before_the_first_tick_asked_for_is_still_told(cli, tmp_path):
    (move := tmp_path / "m.py").write_text("def move(box, step, solids): return 1 / 0")
    words = "run", SCENES / "corner.toml", "--move", move, "--from", 50, "--ticks", 2
    assert [cli(*words, *more).status for more in ((), ("--check",))] == [2, 1]


def test_a_pass_says_when_stops_could_not_be_judged(checked):
    unwished = [{**line, "vectors": {}} for line in SOUND]
    assert ["velocity" in checked(lines).err for lines in (SOUND, unwished)] == [False, True]


@pytest.mark.parametrize(
    ("words", "files"),
    [
        (["run", GAME, "--figure", "out/f.png"], "f.png"),
        (["hunt", "--rules", "x-first", "--moves", "900", "--out", "out"], "*.toml"),
    ],
    ids=["run", "hunt"],
)
@pytest.mark.parametrize("buffering", ["", "1"])
def test_a_closed_pipe_changes_neither_the_verdict_nor_the_files(tmp_path, words, files, buffering):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "visualizer", *words, "--check"]
    env = os.environ | {"PYTHONUNBUFFERED": buffering}
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, cwd=tmp_path, env=env)
    os.close(writer)
    assert (done.returncode, b"Error" in done.stderr) == (1, False)
    assert list((tmp_path / "out").glob(files))
