import json
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import DATA, FLOOR_ROWS, SCENES, scene_of
from visualizer import load_scene, run_scene
from visualizer.core.geometry import Box
from visualizer.core.toml import parse_toml
from visualizer.platformer.runs.simulated import History
from visualizer.platformer.scene_reader import scene_from
from visualizer.platformer.scene_writer import scene_text
from visualizer.platformer.scenes import edits
from visualizer.platformer.scenes.rules import RULE_SETS
from visualizer.platformer.scenes.scene import GROUPS, RESPONSES, Keys
from visualizer.referee import spatial_hash
from visualizer.referee.solids import CORNERS, PARTS, Tile, slope_of

CASES = [json.loads(line) for line in (DATA / "engine-cases.jsonl").read_text().splitlines()]


def last(scene, ticks, **options):
    return list(run_scene(scene, ticks, **options))[-1].to_dict()["objects"]


def events(scene, ticks):
    return [event for tick in run_scene(scene, ticks) for event in tick.report(0).events]


def reports(body):
    return (
        [(set(hit["sides"]), hit["crush"]) for hit in body.get("hits", [])],
        set(body.get("attributes", [])),
        [(contact["other"], set(contact["sides"])) for contact in body.get("contacts", [])],
    )


@pytest.mark.parametrize("rules", ["supertux-2010", "supertux-0.6"])
def test_the_engines_own_answers(rules):
    assert len(CASES) == 265
    for case in CASES:
        ticks = run_scene(scene_from(case["scene"]), case["ticks"], rules=rules)
        for tick, expected in zip(ticks, case["expected"][rules], strict=True):
            for name, body in tick.to_dict()["objects"].items():
                assert body["box"] == pytest.approx(expected[name]["box"], abs=0.01), case["id"]
                assert reports(body) == reports(expected[name]), case["id"]


def test_the_articles_first_pass_moves_in_y_only():
    # Stepping off a ledge: the engine sees no floor under the full move, and the wiki does.
    scene = scene_of(["...", "#.."], {"box": [20, 1.998, 30, 30], "velocity": [14, 2]})
    assert last(scene, 1)["a"]["box"][1] == pytest.approx(1.998)
    assert last(scene, 1, rules="supertux-2010")["a"]["box"][1] == pytest.approx(3.998)


def test_the_article_caps_every_direction_and_lets_only_static_touch():
    ghost = {"box": [40, 0, 10, 10], "velocity": [-40, 0], "group": "moving-only-static"}
    scene = scene_of([], ghost, {"box": [-5, 0, 35, 10], "group": "touchable"})
    ours, engine = last(scene, 1)["a"], last(scene, 1, rules="supertux-2010")["a"]
    assert (ours["box"][0], engine["box"][0]) == (24, 0)
    assert "contacts" in ours
    assert "contacts" not in engine


def test_the_article_tests_objects_in_order_of_entry():
    far, near = ({"box": [left, -10, 30, 50], "group": "static"} for left in (40, 34))
    scene = scene_of([], {"box": [0, 0, 30, 30], "velocity": [15, 0]}, far, near)
    steps = History(scene).tick(1).steps
    assert [s.solid.owner.index for s in steps if hasattr(s, "solid")][:2] == [2, 1]


def test_first_attempts_snag_on_the_seam():
    scene = load_scene(SCENES / "seam.toml")
    assert last(scene, 1)["hero"]["box"][0] == 40
    for rules in ("x-first", "shortest-axis"):
        snagging = scene_of(["...", "...", ".##"], {"box": [0.5, 33.5, 30, 30], "velocity": [3, 8]})
        assert last(snagging, 1, rules=rules)["a"]["box"][0] == pytest.approx(1.998)
    assert last(scene, 1, rules="x-first")["hero"]["hits"][0]["sides"] == ["right"]


@pytest.mark.parametrize("rules", ["article", "supertux-0.6"])
def test_platforms_and_tilemaps_carry(rules):
    rider = {"box": [1, 1.998, 30, 30], "behaviour": "falling"}
    platform = {"box": [0, 32, 32, 8], "group": "static", "velocity": [1, 0]}
    on_tiles = scene_of([".", "#"], rider)
    on_tiles = replace(
        on_tiles,
        tilemaps=(
            replace(on_tiles.tilemaps[0], velocity=scene_of([], platform).bodies[0].velocity),
        ),
    )
    for scene in (scene_of([], rider, platform), on_tiles):
        assert last(scene, 50, rules=rules)["a"]["box"][:2] == pytest.approx([51, 2], abs=1.01)


@pytest.mark.parametrize("corner", CORNERS)
@pytest.mark.parametrize("part", PARTS)
def test_a_slopes_region_holds_its_solid_corner_and_no_air(corner, part):
    slope = slope_of(Tile(True, corner, part), Box(0, 0, 32, 32))
    assert slope.corner_of(slope.cell) in slope.region
    assert all(slope.depth(point) > -1e-9 for point in slope.region)
    assert len(slope.region) in (3, 4)


@given(st.integers(0, 9999), st.sampled_from(list(RULE_SETS)))
def test_the_grid_changes_no_result(seed, rules):
    chance = random.Random(seed)
    bodies = [
        {
            "box": [
                chance.uniform(0, 200),
                chance.uniform(0, 200),
                chance.choice([12, 20, 400]),
                14,
            ],
            "velocity": [chance.uniform(-9, 9), chance.uniform(-9, 9)],
            "group": chance.choice(list(GROUPS)),
            "response": chance.choice(list(RESPONSES)),
        }
        for _ in range(24)
    ]
    scanned = last(scene_of([], *bodies), 3, rules=rules)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spatial_hash, "_SCAN_UP_TO", 0)
        assert last(scene_of([], *bodies), 3, rules=rules) == scanned


PLAYER = {"box": [4, 33.998, 24, 30], "behaviour": "player"}
RUN_RIGHT = [{"from": 1, "to": 200, "keys": ["right"]}]


def test_a_player_collects_a_coin_once_and_spikes_hurt():
    coin = {"box": [60, 40, 16, 16], "group": "touchable", "role": "coin"}
    scene = scene_of(["......", "....^.", "######"], PLAYER, coin, input=RUN_RIGHT)
    assert events(scene, 45) == ["collected", "hurt"]
    assert last(scene, 45)["b"]["gone"]


def test_holding_jump_jumps_higher():
    def apex(held):
        scene = scene_of(FLOOR_ROWS, PLAYER, input=[{"from": 2, "to": 2 + held, "keys": ["jump"]}])
        return min(tick.boxes["a"].top for tick in run_scene(scene, 60))

    assert apex(40) < apex(4) - 30 < 0


def test_a_crushed_player_stays_on_show_then_starts_again():
    press = {"box": [0, -20, 64, 40], "group": "static", "velocity": [0, 2]}
    ticks = list(run_scene(scene_of(FLOOR_ROWS, PLAYER, press), 70))
    crush = next(tick.tick for tick in ticks if tick.report(0).crushed)
    assert ticks[crush + 20].boxes["a"] == ticks[crush].boxes["a"]
    assert "respawned" in ticks[crush + 44].report(0).events


def test_a_patrol_turns_at_walls_and_ledges():
    scene = scene_of(
        ["#....", "####."], {"box": [60, 11.9, 20, 20], "velocity": [2, 0], "behaviour": "patrol"}
    )
    lefts = [tick.boxes["a"].left for tick in run_scene(scene, 200)]
    assert (min(lefts), max(lefts)) == pytest.approx((32, 108), abs=2.1)


def test_a_path_comes_back_to_its_start():
    scene = scene_of(
        [], {"box": [0, 0, 9, 9], "behaviour": "path", "path": [[30, 0], [30, 40]], "speed": 2}
    )
    assert [last(scene, ticks)["a"]["box"][:2] for ticks in (20, 60)] == [[30, 10], [0, 0]]


def test_the_playground_can_be_won():
    keys = bytes(Keys.RIGHT | (Keys.JUMP if tick % 21 > 4 else 0) for tick in range(900))
    assert "won" in events(replace(load_scene(SCENES / "playground.toml"), keys=keys), 900)


@pytest.mark.parametrize("name", ["wedge-slope-and-wall", "wedge-slope-and-ceiling", "crusher"])
def test_the_crushing_samples_crush(name):
    scene = load_scene(SCENES / f"{name}.toml")
    assert any(tick.report(0).crushed for tick in run_scene(scene, scene.ticks))


def test_a_block_shields_from_the_spikes_behind_it():
    scene = load_scene(SCENES / "spikes-behind-block.toml")
    assert "attributes" not in last(scene, 1)["hero"]
    assert last(replace(scene, bodies=scene.bodies[:1]), 1)["hero"]["attributes"] == ["hurts"]


@given(
    st.lists(st.tuples(st.integers(1, 200), st.integers(0, 7)), min_size=1, max_size=4),
    st.integers(1, 220),
)
def test_history_agrees_with_a_straight_run_after_any_rewinding(presses, visit):
    history = History(scene_of(FLOOR_ROWS, PLAYER))
    for number, keys in presses:
        history.press(number, keys)
        history.world_after(number + 20)
    straight = History(replace(history.scene, keys=bytes(history.keys)))
    assert history.world_after(visit) == straight.world_after(visit)
    assert history.world_after(230) == straight.world_after(230)
    assert history.events == straight.events


@given(st.integers(1, 150), st.booleans(), st.booleans())
def test_a_path_goes_on_from_where_a_run_is_cut(cut, once, is_timed):
    pace = {"leg_ticks": [20, 7, 31][: 3 - once]} if is_timed else {"speed": 1.5}
    lift = {"box": [0, 0, 9, 9], "group": "static", "behaviour": "path", "once": once, **pace}
    ticks = list(run_scene(scene_of([], {**lift, "path": [[30, 0], [30, -20]]}), cut + 70))
    rest = edits.start_from(ticks[0].scene, ticks[cut - 1].after)
    saved = scene_from(parse_toml(scene_text(rest)))
    for whole, tick in zip(ticks[cut:], run_scene(saved, 70), strict=True):
        assert tick.boxes["a"] == pytest.approx(whole.boxes["a"], abs=1e-6)
