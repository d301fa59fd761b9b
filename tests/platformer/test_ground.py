"""Masks as the ground of scenes, scenes as masks, and parts of sprite sheets."""

import math
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.helpers import HILLS, SAMPLES, SCENES, same_run_when_saved, scene_of
from visualizer import InputError, Mask, load_mask, load_scene, probe, run_scene
from visualizer.core.geometry import Box, Vec
from visualizer.platformer.scene_writer import write_scene
from visualizer.platformer.scenes.ground import Terrain
from visualizer.platformer.scenes.rules import RULE_SETS
from visualizer.platformer.scenes.scene import Body, Keys
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.referee.solids import CORNERS, PARTS, SOLID
from visualizer.workspace.files import open_file
from visualizer.workspace.workspace import Workspace

Y, X = np.mgrid[:400, :400] + 0.5
RIGHT = bytes([Keys.RIGHT]) * 200


def on(solid, box=(20, 270, 16, 24), keys=RIGHT, offset=Vec(0, 0), **fields):
    scene = scene_of(None, {"box": list(box), "behaviour": "player"}, **fields)
    return replace(
        scene, terrains=(Terrain(Path("x.png"), None, Mask(solid), offset=offset),), keys=keys
    )


def ramp(degrees):
    return np.minimum(300, 300 - (X - 100) * math.tan(math.radians(degrees))) < Y


def faults(ticks):
    return {fault.kind for tick in ticks for fault in tick.report(0).faults}


@pytest.mark.parametrize("rules", ["article", "supertux-2010", "supertux-0.6", "repaired"])
@pytest.mark.parametrize("degrees", [10, 30, 50])
def test_a_player_runs_up_a_painted_slope_and_is_told_its_normal(rules, degrees):
    ticks = list(run_scene(on(ramp(degrees), rules=rules), 70))
    box, [hit] = ticks[-1].boxes["a"], ticks[-1].report(0).hits
    assert box.left > 240
    assert box.bottom == pytest.approx(
        300 - (box.right - 100) * math.tan(math.radians(degrees)), abs=2
    )
    assert hit.normal.degrees == pytest.approx(90 + degrees, abs=7)
    assert faults(ticks) == set()


@pytest.mark.parametrize("degrees", [75, 89.9])
def test_a_steep_face_is_a_wall_and_a_body_slides_down_it(degrees):
    ticks = list(run_scene(on(ramp(degrees)), 100))
    assert ticks[-1].boxes["a"].bottom > 290
    assert ticks[-1].report(0).was_hit("right")
    *_, slid = run_scene(on(ramp(degrees), (80, 100, 16, 24), b"\2" * 20), 150)
    assert (slid.boxes["a"].bottom > 290, faults(ticks)) == (True, set())


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_rule_set_stands_on_a_mask_with_an_offset(rules):
    *_, last = run_scene(on(Y > 300, keys=b"", offset=Vec(-7.5, 20.25), rules=rules), 60)
    assert last.boxes["a"].bottom == pytest.approx(320.25, abs=0.01)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("is_thin", [True, False])
def test_a_floor_holds_and_so_does_the_wall_that_meets_it(rules, is_thin):
    solid = (Y == 380.5) | (X == 200.5) if is_thin else (Y > 380) | (X > 200)
    *_, last = run_scene(on(solid, (20, 0, 16, 24), rules=rules), 150)
    assert last.boxes["a"].end == pytest.approx((200, 380), abs=0.01)


@pytest.mark.parametrize("rules", ["article", "supertux-0.6", "repaired"])
def test_a_press_crushes_on_a_mask_when_it_does_on_tiles(rules):
    painted = on(Y > 320, (20, 290, 30, 30), b"", rules=rules)
    painted = replace(
        painted, bodies=(*painted.bodies, Body("p", Box(0, 200, 99, 60), "static", Vec(0, 2)))
    )
    tiled = replace(
        painted, terrains=(), tilemaps=(Tilemap(("####",), {"#": SOLID}, offset=Vec(0, 320)),)
    )
    first = [
        next(t.tick for t in run_scene(scene, 60) if t.report(0).crushed)
        for scene in (painted, tiled)
    ]
    assert first[0] == first[1]


@pytest.mark.parametrize("name", ["hills", "cave", "cliffs", "loop", "shapes", "thin-walls"])
def test_random_play_never_enters_the_pixels(name):
    mask, chance = load_mask(SAMPLES / f"{name}.png"), random.Random(name)
    for _ in range(4):
        keys = b"".join(bytes([chance.randrange(8)]) * chance.randint(3, 40) for _ in range(12))
        scene = on(mask.solid, keys=keys)
        starts = (
            scene.bodies[0].box._replace(left=chance.uniform(0, 460), top=chance.uniform(0, 200))
            for _ in range(999)
        )
        box = next(box for box in starts if not scene.terrains[0].overlaps(box))
        scene = replace(scene, bodies=(replace(scene.bodies[0], box=box),))
        for tick in run_scene(scene, len(keys)):
            assert not scene.terrains[0].overlaps(tick.boxes["a"].grown(-0.01)), (box, tick.tick)
            assert not tick.report(0).crushed


def test_stepping_into_the_test_opens_its_probe_and_the_scene_saves(tmp_path):
    workspace = Workspace()
    open_file(workspace, SCENES / "painted-hills.toml")
    workspace.scene.playhead.seek_tick(85)
    workspace.scene.playhead.go_to_phase("vertical")
    made = workspace.scene.probe
    workspace.step_into_probe()
    assert (workspace.mode.name, workspace.probe.result.lookups) == ("probe", made.lookups)
    assert same_run_when_saved(workspace.scene.editor.scene, tmp_path, 100)


def test_a_mask_is_found_from_wherever_the_scene_is_saved(tmp_path):
    (tmp_path / "Ground.png").write_bytes(HILLS.read_bytes())
    (tmp_path / "a.toml").write_text(
        'version = 1\n[[mask]]\nimage = "ground.PNG"\ninvert = true\nradius = 5\n'
    )
    write_scene(load_scene(tmp_path / "a.toml"), tmp_path / "deeper" / "b.toml")
    [terrain] = load_scene(tmp_path / "deeper" / "b.toml").terrains
    assert (terrain.mask.solid != load_mask(HILLS).solid).all()
    assert terrain.settings.radius == 5
    (tmp_path / "Ground.png").unlink()
    with pytest.raises(InputError, match=r"mask 1: .*no such file"):
        load_scene(tmp_path / "a.toml")


@pytest.mark.parametrize("corner", CORNERS)
@pytest.mark.parametrize("part", PARTS)
def test_a_slope_as_a_mask_has_its_exact_normal_beside_the_estimate(corner, part, tmp_path):
    scene = scene_of(["a"], legend={"a": {"slope": corner, "part": part}})
    write_scene(scene, tmp_path / "a.toml")
    result = probe(load_mask(tmp_path / "a.toml"), PARTS[part].centre * 32, method="disc", radius=6)
    across, down = {"whole": (1, 1), "left": (2, 1), "right": (2, 1)}.get(part, (1, 2))
    exact = Vec(-across if "right" in corner else across, -down if "bottom" in corner else down)
    assert result.exact_deg == pytest.approx(exact.degrees)
    assert result.normal_deg == pytest.approx(exact.degrees, abs=4)


def test_image_commands_take_a_level(cli):
    level = SAMPLES / "levels" / "meadow.tmx"
    [line] = cli("probe", level, "--at", "226,239", "--json").lines
    assert line["exact_deg"] == pytest.approx(116.565, abs=0.001)
    [line] = cli("mask", level, "--layers", "things", "--json").lines
    assert line["solid_pixels"] == 96 * 16


def test_a_cell_of_a_sprite_sheet(cli, tmp_path):
    sheet = np.zeros((16, 24, 4), np.uint8)
    sheet[12:16, 8:16] = 255
    Image.fromarray(sheet).save(path := tmp_path / "sheet.png")
    for flags in (("--grid", "8x8", "--cell", "1,1"), ("--crop", "8,8,8,8")):
        [line] = cli("mask", path, *flags, "--json").lines
        assert (line["width"], line["solid_pixels"]) == (8, 32)
        figure = "--figure", tmp_path / "cell.png"
        [line] = cli("probe", path, *flags, "--at", "4,4", "--radius", 3, *figure, "--json").lines
        assert line["normal_deg"] == 90
    assert "not inside the image" in cli("mask", path, "--grid", "8,8", "--cell", "3,0").err
    assert "go together" in cli("mask", path, "--cell", "1,1").err


def test_a_tilemap_with_no_cells_is_a_mask_with_nothing_solid(cli, tmp_path):
    (tmp_path / "a.toml").write_text("version = 1\n[[tilemap]]\nrows = []\n")
    outcome = cli("mask", tmp_path / "a.toml", "--json")
    assert (outcome.lines[0]["solid_pixels"], "Nothing is solid" in outcome.err) == (0, True)
