"""The promises of the rule set `repaired`, and the faults of the others."""

import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.arenas import SLOPES, room, with_a_moving_solid
from tests.helpers import DATA, SAMPLES, SCENES, examples, scene_of, serious, slow_but_for_one
from visualizer import load_scene, run_scene
from visualizer.core.geometry import Box, Vec
from visualizer.platformer.options import OpenOptions
from visualizer.referee.solids import slope_of
from visualizer.workspace.files import open_file
from visualizer.workspace.workspace import Workspace

LEGEND = {"#": {"solid": True}, **SLOPES}
GALLERY = sorted((SAMPLES / "faults").glob("*.toml"))


def depth_in_tiles(scene, box):
    """By separating axes on the tiles' polygons, apart from the engine's own measure."""
    tilemap, deepest = scene.tilemaps[0], 0
    for column, row, tile in tilemap.tiles_in(box, tilemap.offset):
        cell = tilemap.cell_box(column, row, tilemap.offset)
        slope = slope_of(tile, cell) if tile.slope else None
        overlaps = []
        for axis in (Vec(1, 0), Vec(0, 1), *([slope.normal] if slope else [])):
            ours, theirs = (
                [p.dot(axis) for p in shape]
                for shape in (box.corners, slope.region if slope else cell.corners)
            )
            overlaps.append(min(max(ours) - min(theirs), max(theirs) - min(ours)))
        deepest = max(deepest, min(overlaps))
    return deepest


def random_room(seed, count=1, behaviour="constant"):
    chance = random.Random(seed)
    inner = [
        "".join(
            chance.choice(
                [".", ".", ".", "#", chance.choice(list(SLOPES)), chance.choice(list(SLOPES))]
            )
            for _ in range(5)
        )
        for _ in range(5)
    ]
    inner[2] = inner[2][:2] + "." + inner[2][3:]
    rows = ["#" * 7, *(f"#{row}#" for row in inner), "#" * 7]
    empty, bodies = scene_of(rows, legend=LEGEND), []
    while len(bodies) < count:
        box = Box(
            chance.uniform(32, 170),
            chance.uniform(32, 170),
            chance.choice([6, 20, 30]),
            chance.choice([6, 20, 30]),
        )
        if depth_in_tiles(empty, box) <= 0:
            velocity = [chance.uniform(-1, 1) * chance.choice([3, 16]) for _ in "xy"]
            bodies.append({"box": list(box), "velocity": velocity, "behaviour": behaviour})
    return scene_of(rows, *bodies, legend=LEGEND, rules="repaired")


@given(st.integers(0, 10**6), st.sampled_from([1, 5]), st.sampled_from(["constant", "falling"]))
def test_never_crushed_and_never_inside(seed, count, behaviour):
    scene = random_room(seed, count, behaviour)
    for tick in run_scene(scene, 25):
        assert not any(report.crushed for report in tick.reports.values())
        assert max(depth_in_tiles(scene, box) for box in tick.boxes.values()) <= 0.5


@given(st.integers(0, 10**6), st.sampled_from(["constant", "falling"]))
def test_no_jitter(seed, behaviour):
    for tick in run_scene(random_room(seed, 1, behaviour), 90):
        assert "jitter" not in [fault.kind for fault in tick.report(0).faults]


@given(st.floats(1, 30), st.floats(0, 1), st.floats(0, 1), st.floats(1, 16), st.floats(1, 16))
def test_never_between_diagonal_tiles(size, x, y, across, down):
    body = {
        "box": [32 + x * (32 - size), 32 + y * (32 - size), size, size],
        "velocity": [across, down],
    }
    scene = scene_of(["####", "#.##", "##.#", "####"], body, rules="repaired")
    assert all(max(tick.boxes["a"].end) < 64.5 for tick in run_scene(scene, 12))


@pytest.mark.parametrize("name", ["wedge-slope-and-wall", "wedge-slope-and-ceiling"])
def test_the_wikis_wedges_come_to_rest(name):
    ticks = list(run_scene(load_scene(SCENES / f"{name}.toml"), 40, rules="repaired"))
    assert not any(tick.report(0).faults for tick in ticks)
    assert len({tick.boxes["hero"] for tick in ticks[15:]}) == 1


@pytest.mark.parametrize(
    ("rows", "box", "velocity", "ticks", "beyond"),
    [
        (
            ["....", "....", "..k#", "####"],
            [20, 65.9, 30, 30],
            [3, 1],
            30,
            lambda box: box.left > 90 and box.top < 35,
        ),
        (["...", "...", "###"], [0, 33.9, 30, 30], [4, 9], 10, lambda box: box.left > 39),
        (["....", "....", "#.##"], [22, 33.9, 30, 30], [3.3, 3], 14, lambda box: box.left > 66),
        (["....", "##.#", "....", "...."], [59, 68, 30, 30], [0, -12], 6, lambda box: box.top < 0),
    ],
    ids=["climbs", "slides", "crosses a hole", "is nudged"],
)
def test_it_still_moves_well(rows, box, velocity, ticks, beyond):
    scene = scene_of(rows, {"box": box, "velocity": velocity}, legend=LEGEND, rules="repaired")
    assert beyond(list(run_scene(scene, ticks))[-1].boxes["a"])


@pytest.mark.parametrize("velocity", [[0, 2], [2, 0]])
def test_a_real_press_still_crushes(velocity):
    press = {
        "box": [0, -10, 128, 32] if velocity[1] else [10, -40, 32, 104],
        "group": "static",
        "velocity": velocity,
    }
    scene = scene_of(["...#", "...#", "####"], {"box": [55, 33.9, 30, 30]}, press, rules="repaired")
    crushes = [tick.report(0).crushed for tick in run_scene(scene, 16)]
    assert (any(crushes[:5]), crushes[-1]) == (False, True)


def kinds_in(scene, **options):
    return {
        f.kind for tick in run_scene(scene, scene.ticks, **options) for f in tick.report(0).faults
    }


@pytest.mark.parametrize("path", GALLERY, ids=lambda path: path.stem)
def test_each_classic_fault_shows_and_is_cured(path):
    scene, kind = load_scene(path), path.stem.split("-")[0]
    assert kind in kinds_in(scene)
    assert kinds_in(scene, overrides=scene.cure) == set()


@pytest.mark.parametrize("path", slow_but_for_one(GALLERY, GALLERY[0]), ids=lambda path: path.stem)
def test_the_window_finds_the_cure_of_each_classic_fault(path):
    scene, kind, workspace = load_scene(path), path.stem.split("-")[0], Workspace()
    open_file(workspace, path)
    workspace.scene.playhead.work(math.inf)
    what_if = workspace.scene.what_if
    kinds = [span.first.kind for span in workspace.scene.run.faults]
    workspace.scene.playhead.go_to_fault(kinds.index(kind))
    assert workspace.scene.playhead.current_step.phase != "commit"
    assert any(character.isdigit() for character in workspace.scene.caption())
    what_if.investigate()
    assert set(scene.cure) <= {cure.rule for cure in what_if.cures}
    assert what_if.sweep[0, 0]


def test_the_gallery_has_many_kinds_and_sound_scenes_have_none():
    assert len(GALLERY) >= 10
    assert len({path.stem.split("-")[0] for path in GALLERY}) == 7
    for name in ("seam", "corner", "gap", "groups", "playground"):
        assert kinds_in(load_scene(SCENES / f"{name}.toml")) == set()


def test_the_ghost_parts_at_the_deciding_step():
    workspace = Workspace()
    open_file(workspace, SCENES / "wedge-slope-and-wall.toml")
    mode = workspace.scene
    mode.editor.change_scene(rule_set="repaired")
    mode.change(ghost="article")
    mode.go_to_divergence()
    assert (mode.playhead.tick_number, mode.playhead.current_step.phase) == (2, "repair")


def test_run_prints_the_blame(cli):
    outcome = cli("run", SCENES / "crusher.toml", "--ticks", 43, "--json")
    assert outcome.lines[-1]["objects"]["hero"]["faults"][0]["explanation"] == (
        "hero is crushed in the horizontal pass: 22 px between press and tile (4,2), for a "
        "body 30 wide; the tolerance is 7."
    )


def test_a_body_lifted_into_a_ceiling_is_told_why():
    legend = {"#": {"solid": True}, "a": {"slope": "bottom-right"}}
    body = {"box": [20, 47.9, 24, 48], "velocity": [3, 1]}
    scene = scene_of(["######", "......", "...a##", "######"], body, legend=legend)
    told = [
        f.explanation
        for t in run_scene(scene, 30)
        for f in t.report(0).faults
        if f.kind == "inside"
    ]
    assert "the floor wins" in told[-1]


@examples(5)
@given(st.integers(0, 10**6))
def test_no_moving_solid_of_any_type_causes_a_serious_fault(seed):
    assert serious(with_a_moving_solid(seed, rules="repaired"), 20) == set()


@given(st.integers(0, 10**6))
def test_nor_does_a_room_of_any_tiles(seed):
    assert serious(room(seed, "####--" + "".join(SLOPES), rules="repaired"), 50) == set()


@pytest.mark.parametrize(
    ("name", "ticks", "body", "place"),
    [
        ("slow-wall", 3, "body", (-0.3, 0)),
        ("wall-through-body", 3, "body", (-2, 0)),
        ("thin-lift", 5, "rider", (40, 341.998)),
        ("rising-one-way", 40, "rider", (40, 129.998)),
    ],
)
def test_a_moving_solid_pushes_or_carries(name, ticks, body, place):
    *_, last = run_scene(load_scene(DATA / "faults" / f"{name}.toml"), ticks)
    assert last.boxes[body][:2] == pytest.approx(place, abs=0.011)


def test_it_does_not_float_on_a_peak():
    ticks = run_scene(load_scene(DATA / "faults" / "repaired-floats-on-peak.toml"), 145)
    assert [fault for tick in ticks for fault in tick.faults()] == []


def test_each_of_its_steps_lights_a_line_of_its_own_pseudo_code():
    workspace, lit = Workspace(), set()
    for name in ("crusher", "wedge-slope-and-wall"):
        open_file(workspace, SCENES / f"{name}.toml", OpenOptions(rules="repaired"))
        for tick in range(1, 45):
            workspace.scene.playhead.seek_tick(tick)
            lit |= {
                workspace.scene.tell(i).line for i in range(workspace.scene.playhead.steps.last)
            }
    listed = {name for _, name in workspace.scene.listing().lines}
    assert {"repair keep", "repair move", "repair crush"} <= lit & listed
