"""Saying and guessing what collides, in Tiled and LDtk levels."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.helpers import (
    DATA,
    SAMPLES,
    SHARED,
    examples,
    needs_shared,
    opens_or_is_refused,
    same_run_when_saved,
    scene_of,
)
from tests.mutations import mutated
from tests.platformer.test_tiled_maps import document, layer, objects, properties, shaped
from visualizer import InputError, load_mask, load_scene, run_scene
from visualizer.core.geometry import Vec
from visualizer.workspace.files import choose_for_level, open_file, save_level_choices
from visualizer.workspace.workspace import Workspace

FAULTS, HALLS = DATA / "faults", SAMPLES / "levels" / "halls.ldtk"
CASES = sorted((SHARED / "levels").glob("*/case.json"))


@pytest.fixture
def level(tmp_path):
    def write(*layers, name="a.tmj", **options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(document(*layers, **options)))
        return tmp_path / name

    return write


def likeness(cli, case, out, with_selectors):
    """The share of the solid area that is right."""
    facts, flags = json.loads(case.read_text()), []
    for use in ("walls", "one_way", "hurts") if with_selectors else ():
        flags += [part for s in facts.get(use, ()) for part in (f"--{use.replace('_', '-')}", s)]
    flags += ["--level", facts["ldtk_level"]] if "ldtk_level" in facts else []
    (line,) = cli("mask", case.parent / facts["level"], *flags, "--out", out, "--json").lines
    answers = [
        path for name in ("solid.png", "one_way.png") if (path := case.with_name(name)).exists()
    ]
    wanted = np.logical_or.reduce(
        [np.array(Image.open(path).convert("L")) > 127 for path in answers]
    )
    x, y = (-int(at) for at in line["origin"])
    got = (np.array(Image.open(out).convert("L")) < 128)[y:, x:][: len(wanted), : wanted.shape[1]]
    return (got & wanted).sum() / (got | wanted).sum()


@needs_shared
def test_real_levels_with_their_selectors_and_without(cli, tmp_path):
    scores = {
        c.parent.name: [likeness(cli, c, tmp_path / "m.png", told) for told in (1, 0)]
        for c in CASES
    }
    print(scores)
    assert min(told for told, _ in scores.values()) >= 0.98
    assert sum(guessed >= 0.98 for _, guessed in scores.values()) >= 10


@pytest.mark.parametrize(
    ("name", "solid", "one_way"),
    [
        ("markers", 1024, 0),
        ("coin-shapes", 1024, 0),
        ("enum-none", 1024, 0),
        ("one-shaped-tile", 1280, 0),
        ("one-way-names", 1664, 640),
    ],
)
def test_the_guess(cli, name, solid, one_way):
    outcome = cli("mask", FAULTS / f"{name}.tmx", "--json")
    assert (outcome.lines[0]["solid_pixels"], outcome.lines[0]["one_way_pixels"]) == (
        solid,
        one_way,
    )
    assert "give --walls" in outcome.err


@pytest.mark.parametrize("name", ["polyline-ground", "polygon-hill"])
def test_a_drawn_shape_is_ground_and_can_be_saved(name, tmp_path):
    scene = load_scene(FAULTS / f"{name}.tmx")
    *_, last = run_scene(scene, 90)
    assert (last.boxes["player"].bottom < 41, last.after.states[0].grounded) == (True, True)
    assert same_run_when_saved(scene, tmp_path, 30)


def test_an_ellipse_and_an_open_line_cover_what_they_should(level):
    corner = [{"x": 0, "y": 0}, {"x": 50, "y": 0}, {"x": 50, "y": 50}]
    for shape, area in (
        ({"ellipse": True, "width": 100, "height": 60}, 4712),
        ({"polyline": corner}, 101),
    ):
        assert load_mask(level(objects(shape, name="solid"))).solid_pixels == pytest.approx(
            area, rel=0.01
        )


@pytest.mark.parametrize(
    ("flags", "cells", "one_way"),
    [
        ("--walls layer:A", 4, 0),
        ("--walls id:1-2", 3, 0),
        ("--walls layer:a+id:1", 1, 0),
        ("--walls class:ICE", 1, 0),
        ("--walls property:hard", 1, 0),
        ("--walls property:depth=2.0", 1, 0),
        ("--walls name:crate", 1, 0),
        ("--walls layer:a --hurts id:3 --one-way id:2-3 --free id:4", 2, 1),
    ],
)
def test_selectors(cli, level, flags, cells, one_way):
    tiles = [
        {"id": 1, "type": "Ice"},
        {"id": 2, **properties(hard=True, depth=2)},
        {"id": 3, **properties(hard=False)},
    ]
    crate = {"name": "crate", "x": 160, "width": 32, "height": 32}
    path = level(
        layer([1, 2, 3, 4, 0], name="a"),
        layer([0, 0, 0, 0, 1 | 1 << 31], name="b"),
        objects(crate),
        tiles=tiles,
    )
    (line,) = cli("mask", path, *flags.split(), "--json").lines
    assert (line["solid_pixels"], line["one_way_pixels"]) == (cells * 1024, one_way * 1024)


def test_a_selector_that_matches_nothing_lists_what_there_is(cli):
    outcome = cli("run", HALLS, "--ticks", 1, "--walls", "value:dirt")
    assert (outcome.status, "values stone, platform, spikes, ladder" in outcome.err) == (2, True)


@given(st.text("layerclassidvupropty:+=-0129 /é", max_size=24))
def test_any_selector_is_used_or_refused(selector):
    try:
        scene = load_scene(HALLS, walls=[selector])
    except InputError:
        return
    assert scene.level.guess == ""


def test_the_nearest_collision_toml_applies_and_flags_override_it(cli, level, tmp_path):
    path = level(layer([1, 0], name="ground"), layer([1, 1], name="x"), name="maps/a.tmj")
    (tmp_path / "collision.toml").write_text(
        'version = 1\nwalls = ["layer:x", "name:elsewhere"]\ntop_down = true'
    )
    assert (load_mask(path).solid_pixels, load_scene(path).top_down) == (2048, True)
    assert load_mask(path, walls="layer:ground").solid_pixels == 1024
    (tmp_path / "maps" / "collision.toml").write_text('version = 1\nwalls = ["layer:y"]')
    assert "collision.toml: walls layer:y matches nothing" in cli("mask", path).err


def test_pointing_changes_only_what_was_pointed_at_and_is_saved_for_the_game(tmp_path):
    shutil.copytree(HALLS.parent, tmp_path, dirs_exist_ok=True)
    (tmp_path / "collision.toml").write_text("# ours\nversion = 1\n")
    workspace = Workspace()
    open_file(workspace, tmp_path / HALLS.name)
    picker = workspace.scene.walls

    def uses(scene):
        return {s.name: r.use for s, r in scene.level.rulings.items() if s.form == "cell"}

    expected = {"stone": "walls", "platform": "one_way", "spikes": "hurts", "ladder": "free"}
    assert uses(workspace.scene.editor.scene) == expected
    for name, point, use in (
        ("ladder", (680, 170), "walls"),
        ("spikes", (240, 330), "walls"),
        ("stone", (5, 5), "free"),
    ):
        picker.pick(Vec(*point))
        choose_for_level(workspace, picker.choices_with(use))
        assert uses(workspace.scene.editor.scene) == (expected := expected | {name: use})
    assert "you chose value:stone" in picker.sentence
    save_level_choices(workspace)
    assert uses(load_scene(tmp_path / HALLS.name, level="mirror_hall")) == expected
    assert (tmp_path / "collision.toml").read_text().startswith("# ours")


def test_a_player_seen_from_above_walks_eight_ways_and_does_not_fall(tmp_path):
    keys = [
        {"from": 1, "to": 20, "keys": ["up", "right"]},
        {"from": 41, "to": 60, "keys": ["down"]},
    ]
    scene = scene_of([], {"box": [0, 0, 9, 9], "behaviour": "player"}, top_down=True, input=keys)
    places = [tick.boxes["a"].origin for tick in run_scene(scene, 60)]
    assert (places[19] - places[18]).length == pytest.approx(3.6)
    assert places[39] == places[30] == pytest.approx((places[30].x, -places[30].x))
    assert (places[59] - places[58], same_run_when_saved(scene, tmp_path, 60)) == (
        pytest.approx((0, 3.6)),
        True,
    )


def test_ldtk_worlds_external_levels_offsets_and_art(tmp_path):
    shutil.copytree(HALLS.parent, tmp_path, dirs_exist_ok=True)
    project = json.loads(HALLS.read_text())
    hall = project["levels"][1]
    hall["layerInstances"][1] |= {"__pxTotalOffsetX": 3, "__gridSize": 8}
    (tmp_path / "p").mkdir()
    (tmp_path / "p" / "M.ldtkl").write_text(json.dumps(hall))
    stub = hall | {"layerInstances": None, "externalRelPath": "p\\M.ldtkl"}
    worlds = [{"identifier": "W", "levels": [project["levels"][0], stub]}]
    (tmp_path / "p.ldtk").write_text(json.dumps(project | {"levels": [], "worlds": worlds}))
    for scene in (
        load_scene(tmp_path / "p.ldtk", level="W/Mirror_hall"),
        load_scene(tmp_path / "p" / "M.ldtkl"),
    ):
        assert (scene.tilemaps[0].offset, scene.tilemaps[0].tile_size) == ((3, 0), (8, 8))
        assert (scene.bodies[0].box, scene.art.bounds) == ((660, 322, 24, 30), (0, 0, 768, 384))
        assert (scene.tilemaps[0].legend["-"].one_way, scene.rules.light_touch) == ("top", 3.5)
        assert same_run_when_saved(scene, tmp_path, 5) and load_scene(tmp_path / "saved.toml").art
    with pytest.raises(InputError, match="The project has: Hall, Mirror_hall"):
        load_scene(HALLS, level="Attic")


def test_a_damaged_ldtk_file_opens_or_is_refused(tmp_path):
    shutil.copytree(HALLS.parent, tmp_path, dirs_exist_ok=True)
    project = json.loads(HALLS.read_text())
    del project["levels"][1:], project["levels"][0]["layerInstances"][1]["autoLayerTiles"][2:]

    @examples(2)
    @given(mutated(json.dumps(project)))
    def check(damaged):
        (tmp_path / "a.ldtk").write_text(damaged, encoding="utf-8")
        assert opens_or_is_refused(tmp_path / "a.ldtk")

    check()


def test_a_projects_classes_give_defaults_and_a_list_gets_a_note(level, tmp_path):
    members = [{"name": "solid", "type": "bool", "value": True}]
    types = [{"name": "Rock", "type": "class", "members": members}]
    (tmp_path / "g.tiled-project").write_text(json.dumps({"propertyTypes": types}))
    tiles = [
        {"id": 0, "type": "Rock"},
        {"id": 1, "type": "Rock", **properties(solid=False, loot=[1])},
    ]
    path = level(layer([1, 2, 3], name="x"), tiles=tiles, name="maps/a.tmj")
    assert load_mask(path).solid_pixels == 1024
    assert "Left out: the list property loot." in load_scene(path).notes


@pytest.mark.parametrize(
    ("tileset", "box"),
    [
        ({}, (0, 32, 64, 32)),
        ({"tilerendersize": "grid"}, (0, 32, 32, 32)),
        ({"tilerendersize": "grid", "fillmode": "preserve-aspect-fit"}, (0, 40, 32, 16)),
    ],
)
def test_a_large_tiles_shape_lies_where_its_art_does(level, tileset, box):
    tiles = [shaped(0, (0, 0), (64, 0), (64, 32), (0, 32))]
    solid = load_mask(level(layer([0, 0, 1, 0], 2), tiles=tiles, tilewidth=64, **tileset)).solid
    (top, left), (bottom, right) = np.argwhere(solid)[[0, -1]]
    assert (left, top, right + 1 - left, bottom + 1 - top) == box


def test_supertux_paths_wait_and_come_back_at_the_pace_that_they_went():
    _, still, shuttle = load_scene(FAULTS / "paths.stl").tilemaps
    assert (still.offset_at(50), shuttle.offset_at(64), shuttle.offset_at(128)) == (
        (200, 0),
        (264, 100),
        (200, 100),
    )
