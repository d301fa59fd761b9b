"""Tiled and LDtk levels are read as their editors mean them."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.helpers import DATA, SAMPLES, same_run_when_saved, scene_of
from tests.platformer.test_tiled_maps import document, layer, objects, properties
from visualizer import InputError, load_mask, load_scene, run_scene
from visualizer.core.geometry import Box

LEVELS = DATA / "levels"
BASE = {"x": 0, "y": 8, "width": 32, "height": 24}
TOP = {"x": 0, "y": 0, "width": 32, "height": 8}


@pytest.fixture
def written(tmp_path):
    def write(content, name="a.tmj"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path / name

    return write


def hurts_at(scene, x, y):
    """Whether a small player that is held there gets hurt."""
    player = replace(scene.bodies[0], box=Box(x - 1, y - 1, 2, 2))
    (tick,) = run_scene(replace(scene, bodies=(player, *scene.bodies[1:]), gravity=0), 1)
    return tick.after.states[0].hurt > 0


def tile_of(*shapes, **more):
    return {"id": 1, "objectgroup": {"objects": shapes}, **more}


@pytest.mark.parametrize(
    ("name", "pixels"),
    [
        ("two_shapes.tmx", 5632),
        ("stack.ldtk", 1536),
        ("groups.ldtk", 1536),
        ("nots.ldtk", 1536),
        ("asjson.json", 1536),
        ("automap.tmx", 6144),
        ("list.tmx", 6144),
        ("tpl.tmx", 211),
    ],
)
def test_solid_pixels(name, pixels):
    assert load_mask(LEVELS / name).solid_pixels == pixels


@pytest.mark.parametrize(
    "name", ["grid_size_offset", "grid_nonsquare", "obj_fit_offset", "obj_diag"]
)
def test_a_tiles_shape_lies_where_tiled_draws_it(name):
    drawn = np.array(Image.open(LEVELS / f"{name}_ref.png").convert("RGBA"))[..., 3] > 127
    assert np.array_equal(load_mask(LEVELS / f"{name}.tmx", walls="layer:w").solid, drawn)


@pytest.mark.parametrize(
    "tile",
    [
        tile_of(BASE | {"type": "solid"}, TOP | {"type": "spikes"}),
        tile_of(TOP | {"name": "hazard"}, BASE),
        tile_of(BASE | properties(solid=True), TOP | properties(hurts=True)),
        tile_of(BASE | {"type": "solid"}, TOP, type="Spikes"),
        tile_of(BASE | properties(hurts=False), TOP, **properties(hurts=True)),
    ],
)
@pytest.mark.parametrize("is_an_object", [False, True])
def test_each_shape_of_a_tile_has_its_own_meaning(written, tile, is_an_object):
    placed = [{"gid": 2, "x": x, "y": 32} for x in (32, 64)]
    layers = [layer([1, 2, 2, 0], name="ground")]
    if is_an_object:
        layers = [layer([1, 0, 0], name="solid"), objects(*placed, name="collision")]
    path = written(document(*layers, tiles=[tile]))
    scene = load_scene(path)
    assert load_mask(path).solid_pixels == 1024 + 2 * 32 * 24
    assert (hurts_at(scene, 48, 4), hurts_at(scene, 48, 34)) == (True, False)


@pytest.mark.parametrize(
    ("top", "solid", "one_way"),
    [({"type": "one_way"}, 2048, 256), (properties(sensor=True), 1792, 0)],
)
def test_a_tiles_other_shape_may_be_one_way_or_free(cli, written, top, solid, one_way):
    path = written(document(layer([1, 2, 0]), tiles=[tile_of(BASE, TOP | top)]))
    (line,) = cli("mask", path, "--json").lines
    assert (line["solid_pixels"], line["one_way_pixels"]) == (solid, one_way)


def test_a_selector_takes_one_shape_of_a_tile():
    assert load_mask(LEVELS / "two_shapes.tmx", walls="class:spikes").solid_pixels == 512


def test_a_hazard_keeps_its_shape_also_when_saved(tmp_path):
    scene = load_scene(LEVELS / "hurt_shape.tmx")
    assert same_run_when_saved(scene, tmp_path, 5)
    for each in (scene, load_scene(tmp_path / "saved.toml")):
        assert [hurts_at(each, *at) for at in ((96, 61), (96, 50))] == [True, False]
        assert [hurts_at(each, *at) for at in ((140, 45), (175, 15))] == [True, False]


@pytest.mark.parametrize(
    ("shape", "inside", "outside"),
    [
        ({"ellipse": True, "width": 60, "height": 60}, (30, 30), (4, 4)),
        ({"width": 80, "height": 10, "rotation": 45}, (25, 30), (50, 10)),
        (
            {"polyline": [{"x": x, "y": y} for x, y in ((0, 0), (60, 0), (60, 60))]},
            (30, 0),
            (45, 15),
        ),
    ],
)
def test_any_drawn_hazard_hurts_only_where_it_is(written, shape, inside, outside):
    scene = load_scene(written(document(objects(shape | {"type": "hazard"}))))
    assert (hurts_at(scene, *inside), hurts_at(scene, *outside)) == (True, False)


def test_thousands_of_shaped_hazards_keep_their_shapes(written):
    path = written(document(layer([2] * 6000, 100), tiles=[tile_of(TOP, type="spikes")]))
    scene = load_scene(path)
    assert (hurts_at(scene, 16, 2), hurts_at(scene, 16, 20)) == (True, False)


@pytest.mark.parametrize("outline", [[[0, 0]], [[0, 0], [2, 1]], [1, 2]])
def test_a_bad_outline_is_refused(outline):
    with pytest.raises(InputError, match="outline"):
        scene_of([], {"box": [0, 0, 9, 9], "group": "touchable", "outline": outline})


def test_an_instances_shape_and_class_replace_its_templates(written):
    written(
        '<template><object type="coin" width="40" height="40"><ellipse/></object></template>',
        "t.tx",
    )
    thing = '<object template="t.tx" class="wall"><polygon points="0,0 40,0 40,20 0,20"/></object>'
    text = f'<map tilewidth="8" tileheight="8"><objectgroup name="o">{thing}</objectgroup></map>'
    assert load_mask(written(text, "a.tmx")).solid_pixels == 800


def test_tileds_own_tiles_are_left_out_and_an_unused_tileset_may_be_missing(written):
    made = document(layer([1, 10, 0]))
    made["tilesets"] += [
        {"firstgid": 10, "source": "qrc:/automap-tiles.tsx"},
        {"firstgid": 20, "source": "gone.tsx"},
    ]
    assert load_mask(written(made)).solid_pixels == 1024


def test_a_stack_of_tiles_is_all_that_its_tiles_are(written):
    project = json.loads((LEVELS / "stack.ldtk").read_text())
    project["defs"]["tilesets"][0]["enumTags"].append({"enumValueId": "Spikes", "tileIds": [1]})
    path = written(project, "a.ldtk")
    attributes = [
        tile.attributes for own in load_scene(path).tilemaps for tile in own.legend.values()
    ]
    assert (load_mask(path).solid_pixels, sorted(attributes)) == (1536, [(), ("hurts",)])


def test_a_group_of_values_is_their_class():
    assert load_mask(LEVELS / "groups.ldtk", walls="class:Walls").solid_pixels == 1536


def test_ldtk_files_named_json_open_whole(cli, tmp_path, written):
    shutil.copytree(SAMPLES / "levels", tmp_path, dirs_exist_ok=True)
    project = json.loads((tmp_path / "halls.ldtk").read_text())
    path, level = written(project, "p.json"), written(project["levels"][1], "p/m.json")
    assert "ignored" not in cli("mask", path, "--level", "Mirror_hall").err
    scene = load_scene(path, level="Mirror_hall")
    assert load_scene(level).tilemaps[0].rows == scene.tilemaps[0].rows
    assert same_run_when_saved(scene, tmp_path, 2) and load_scene(tmp_path / "saved.toml").art


def test_the_player_suits_a_level_that_has_only_tiles():
    assert load_scene(LEVELS / "big.ldtk").bodies[0].box.size == (60, 60)
