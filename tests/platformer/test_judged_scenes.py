"""Sound code raises no serious fault, and each classic mistake raises its own."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.arenas import SLOPES, room
from tests.helpers import DATA, SAMPLES, SCENES, examples, scene_of, serious
from visualizer import load_scene, run_scene
from visualizer.platformer.pipeline.tick import run_tick
from visualizer.platformer.scene_writer import write_scene
from visualizer.usercode.moving import load_move

FAULTS = DATA / "faults"
SEEDS = st.integers(0, 10**6)


def moved_by(name, scene):
    return replace(scene, move=load_move(f"sample:moves/{name}.py"))


@pytest.mark.parametrize(
    ("name", "tiles", "speed"),
    [
        ("sound_axis_by_axis", "#-", 80),
        ("sound_pixel_by_pixel", "#", 20),
        ("sound_swept", "#", 80),
        ("sound_small_steps", "###--" + "".join(SLOPES), 12),
        ("sound_while_slow", "#", 12),
        ("with_pygame", "#", 12),
    ],
    ids=lambda value: str(value)[:20],
)
@examples(0.4)
@given(seed=SEEDS)
def test_sound_code_raises_no_serious_fault(name, tiles, speed, seed):
    assert serious(moved_by(name, room(seed, tiles, "pixel" in name, speed)), 40) == set()


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("both_axes_at_once", "teleport"),
        ("cancels_the_move", "snag"),
        ("stops_short", "gap"),
        ("no_ceiling", "inside"),
    ],
)
def test_ordinary_play_shows_a_mistake(name, kind):
    assert any(kind in serious(moved_by(f"bug_{name}", room(seed)), 50) for seed in range(12))


@pytest.mark.parametrize("rules", ["article", "supertux-0.6", "repaired"])
@pytest.mark.parametrize("level", ["ice-cave.stl", "meadow.tmx"])
def test_ordinary_play_of_a_level_raises_nothing_serious(level, rules):
    chance = random.Random(2)
    keys = b"".join(bytes([chance.choice([2, 2, 6, 6, 1, 5, 4])]) * 17 for _ in range(50))
    scene = replace(load_scene(SAMPLES / "levels" / level), keys=keys)
    assert serious(scene, len(keys), rules=rules) == set()


@pytest.mark.parametrize(
    ("name", "ticks"), [("through-one-way", 2), ("leaves-sealed-room", 6), ("wall-through-body", 3)]
)
def test_a_tunnel_is_seen(name, ticks):
    assert "tunnel" in serious(load_scene(FAULTS / f"{name}.toml"), ticks, rules="article")


def test_a_fault_that_lasts_is_one_entry_with_its_true_cause(cli):
    outcome = cli("run", FAULTS / "lift.toml", "--ticks", 83, "--faults", "--check", "--json")
    early, long = outcome.lines
    assert (early["tick"], early["severity"], outcome.status) == (5, "minor", 1)
    assert "box1 is tested where it stood" in early["explanation"]
    assert (long["tick"], long["last_tick"], long["severity"]) == (61, 83, "serious")
    assert "leave too little room, the floor wins" in long["explanation"]


def test_a_real_press_is_minor_and_a_crush_with_room_is_serious(cli):
    statuses = [
        cli("run", SCENES / f"{name}.toml", "--ticks", ticks, "--check", "--rules", rules).status
        for name, ticks, rules in (
            ("crusher", 50, "repaired"),
            ("wedge-slope-and-wall", 8, "article"),
        )
    ]
    assert statuses == [0, 1]


@examples(2.5)
@given(
    SEEDS, st.sampled_from(["article", "supertux-2010"]), st.booleans(), st.sampled_from([3, 15])
)
def test_the_shortcut_gives_the_answers_of_the_passes_and_of_the_referee(seed, rules, whole, speed):
    scene = room(seed, "########-k", whole, speed, rules=rules)
    for quick in run_scene(scene, 40):
        full = run_tick(scene, quick.before, scene.keys_in(quick.tick), record=True)
        assert (quick.to_dict(), quick.after.states) == (full.to_dict(), full.after.states)


@given(SEEDS)
def test_pairs_in_a_crowd_come_in_list_order(seed):
    chance, spread = random.Random(seed), 150 + seed % 3 * 200
    boxes = [[chance.uniform(0, spread), chance.uniform(0, spread), 20, 20] for _ in range(40)]
    scene = scene_of([], *({"box": box, "name": str(box)} for box in boxes))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("visualizer.platformer.pipeline.tick.neighbours_of", lambda *_: None)
        plain = [tick.boxes for tick in run_scene(scene, 3)]
    assert [tick.boxes for tick in run_scene(scene, 3)] == plain


@pytest.mark.parametrize(
    ("rows", "bodies", "words"),
    [
        ([], [{"box": [0, 0, 9, 9], "name": str(n)} for n in range(2000)], "a pile of bodies"),
        (["#" * 300] * 300, [{"box": [0, 0, 9000, 9000]}], "covers more cells"),
    ],
    ids=["pile", "giant"],
)
def test_a_tick_that_would_hang_ends_the_run(cli, tmp_path, rows, bodies, words):
    write_scene(scene_of(rows, *bodies), tmp_path / "s.toml")
    outcome = cli("run", tmp_path / "s.toml", "--ticks", 50, "--json")
    assert (outcome.status, len(outcome.lines), words in outcome.err) == (2, 1, True)
