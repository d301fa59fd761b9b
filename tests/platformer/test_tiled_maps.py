import base64
import gzip
import json
import re
import shutil
import struct
import zlib

import numpy as np
import pytest
import zstandard
from hypothesis import given
from PIL import Image

from tests.helpers import (
    SAMPLES,
    SHARED,
    examples,
    needs_shared,
    opens_or_is_refused,
    same_run_when_saved,
)
from tests.mutations import mutated
from visualizer import InputError, load_mask, load_scene, run_scene
from visualizer.core.geometry import Box
from visualizer.figures.draw.style import Style
from visualizer.figures.platformer.ground import art_shapes
from visualizer.platformer.options import OpenOptions
from visualizer.referee.solids import CORNERS, PARTS, SOLID, Tile, slope_of
from visualizer.workspace.files import open_file, reload_if_saved
from visualizer.workspace.workspace import Workspace

MEADOW = SAMPLES / "levels" / "meadow.tmx"
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def solid_layers(scene):
    solid = {t.layer for t, how in scene.level.rulings.items() if how.use in ("walls", "one_way")}
    return tuple(name for name in scene.level.parts.layer_names if name in solid)


def packed(ids, compression=""):
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(ids)}I", *ids))).decode()


def layer(ids, width=None, name="ground", **more):
    width = width or len(ids)
    size = {"width": width, "height": len(ids) // width}
    return {"type": "tilelayer", "name": name, "data": ids, **size, **more}


def objects(*things, name="things"):
    return {"type": "objectgroup", "name": name, "objects": things}


def properties(**values):
    return {"properties": [{"name": name, "value": value} for name, value in values.items()]}


def shaped(tile_id, *points):
    return {
        "id": tile_id,
        "objectgroup": {"objects": [{"polygon": [{"x": x, "y": y} for x, y in points]}]},
    }


def document(*layers, tiles=(), size=(32, 32), **tileset):
    grid = {"tilewidth": size[0], "tileheight": size[1]}
    return {
        **grid,
        "layers": layers,
        "tilesets": [{"firstgid": 1, "tiles": tiles, **grid, **tileset}],
    }


@pytest.fixture
def tmj(tmp_path):
    def load(*layers, solid=None, **options):
        (tmp_path / "a.tmj").write_text(json.dumps(document(*layers, **options)))
        return load_scene(tmp_path / "a.tmj", layers=solid)

    return load


@pytest.fixture
def tmx(tmp_path):
    def load(inside, before="", attributes=""):
        head = f'<map tilewidth="32" tileheight="32" {attributes}><tileset firstgid="1"/>'
        (tmp_path / "a.tmx").write_text(f"{before}{head}{inside}</map>")
        return load_scene(tmp_path / "a.tmx")

    return load


def first_row(scene):
    return [scene.tilemaps[0].legend.get(character) for character in scene.tilemaps[0].rows[0]]


@pytest.mark.parametrize(
    "data",
    [
        '<data encoding="csv">\n0,1,\n1,0\n</data>',
        '<data><tile/><tile gid="1"/><tile gid="1"/><tile gid="0"/></data>',
        *(
            f'<data encoding="base64" compression="{c}">\n {packed([0, 1, 1, 0], c)}\n</data>'
            for c in PACKERS
        ),
    ],
    ids=["csv", "xml", *PACKERS],
)
def test_every_encoding(tmx, data):
    doctype = '<!DOCTYPE map SYSTEM "map.dtd">'
    scene = tmx(f'<layer name="a" width="2" height="2">{data}</layer>', doctype)
    assert scene.tilemaps[0].rows == (".#", "#.")


def test_an_infinite_map_in_groups_with_offsets(tmj):
    chunks = [{"x": -2, "y": 1, "width": 2, "height": 1, "data": [1, 0]}]
    chunks += [{"x": 2, "y": 2, "width": 1, "height": 1, "data": [1]}]
    inner = {"type": "tilelayer", "name": "ground", "chunks": chunks, "offsetx": 3}
    scene = tmj(
        {"type": "group", "name": "g", "offsetx": 2, "offsety": -1, "layers": [inner]}, size=(16, 8)
    )
    [tilemap] = scene.tilemaps
    assert (tilemap.rows, tilemap.offset, tilemap.tile_size) == (
        ("#....", "....#"),
        (-27, 7),
        (16, 8),
    )
    assert solid_layers(scene) == ("g/ground",)


@pytest.mark.parametrize("size", [(32, 32), (24, 12)])
def test_all_twenty_slopes_are_recognised(tmj, size):
    slopes = [Tile(True, corner, part) for corner in CORNERS for part in PARTS]
    tiles = [shaped(i, *slope_of(tile, Box(0, 0, *size)).region) for i, tile in enumerate(slopes)]
    scene = tmj(layer(list(range(1, 21))), tiles=tiles, size=size)
    assert first_row(scene) == slopes
    assert not any("nearest" in note for note in scene.notes)


def test_flips_turn_shapes_and_properties(tmj):
    tiles = [shaped(0, (0, 32), (32, 16), (32, 32)), {"id": 1, **properties(OneWay=True)}]
    tiles += [{"id": 2, **properties(slope="bottom_right", part="lower")}]
    flips = (ACROSS, DOWN, DIAGONAL, DIAGONAL | ACROSS, 1 << 28)
    row = first_row(tmj(layer([tile | flip for tile in (1, 3, 2) for flip in flips]), tiles=tiles))
    expected = [("bottom-left", "lower"), ("top-right", "upper"), ("bottom-right", "right")]
    expected += [("bottom-left", "left"), ("bottom-right", "lower")]
    assert [(tile.slope, tile.part) for tile in row[:10]] == expected * 2
    assert [tile.one_way for tile in row[10:]] == ["top", "bottom", "left", "right", "top"]


def test_other_shapes_are_boxes_or_pixel_ground(tmj):
    half = {"id": 1, "objectgroup": {"objects": [{"y": 16, "width": 32, "height": 16}]}}
    scene = tmj(layer([1, 2, 2]), tiles=[shaped(0, (0, 32), (16, 0), (32, 32)), half], name="set")
    assert [is_ground(scene, *at) for at in ((16, 4), (3, 4), (3, 31))] == [True, False, True]
    assert [body.box for body in scene.bodies[1:]] == [(32, 16, 64, 16)]


def is_ground(scene, x, y):
    (terrain,) = scene.terrains
    return terrain.mask.is_solid(int(x - terrain.offset.x), int(y - terrain.offset.y))


def test_properties_give_attributes_and_say_what_is_solid(tmj):
    said = [
        properties(collides=True),
        {},
        properties(Spikes=True),
        properties(ice=True, bouncy=True),
    ]
    tiles = [{"id": i, **fields} for i, fields in enumerate([*said, {"type": "Water"}])]
    assert first_row(tmj(layer([1, 2, 3, 4, 5]), tiles=tiles)) == [
        SOLID,
        None,
        Tile(attributes=("hurts",)),
        Tile(True, attributes=("ice", "bouncy")),
        Tile(attributes=("water",)),
    ]


@pytest.mark.parametrize(
    ("names", "guessed"),
    [
        (["Background", "Ground", "Foreground"], ("Ground",)),
        (["ground", "Collision"], ("Collision",)),
        (["sky", "Tile Layer 1", "Tile Layer 2"], ("Tile Layer 1",)),
        (["no collision", "walls", "platforms"], ("walls", "platforms")),
    ],
)
def test_the_guess_at_solid_layers(tmj, names, guessed):
    assert solid_layers(tmj(*(layer([0, 1], name=name) for name in names))) == guessed


def test_the_user_picks_the_layers(tmj):
    layers = layer([0, 1], name="ground"), layer([1, 0], name="Trees")
    assert [t.rows for t in tmj(*layers, solid=["trees"]).tilemaps] == [("#.",)]
    with pytest.raises(InputError, match=r"no layer 'grund'\. Did you mean 'ground'"):
        tmj(*layers, solid=["grund"])


def test_objects_become_bodies(tmj, tmp_path):
    box = {"x": 100, "y": 50, "width": 40, "height": 10}
    ramp = [{"x": 0, "y": 0}, {"x": 90, "y": 0}, {"x": 90, "y": -30}]
    scene = tmj(
        objects(
            {"name": "wall", **box},
            {"name": "wall", **box, "rotation": 90},
            {"class": "Coin", **box},
            {"type": "trigger", **box},
            {"ellipse": True, **box},
            {"x": 200, "y": 60, "polygon": ramp, **properties(solid=True)},
            {"name": "Spawn", "point": True, "x": 120, "y": 50},
        )
    )
    assert [(b.name, b.group, b.role, b.box) for b in scene.bodies] == [
        ("player", "moving", "none", (105, 20, 30, 30)),
        ("wall", "static", "none", (100, 50, 40, 10)),
        ("wall 2", "static", "none", (90, 50, 10, 40)),
        ("Coin", "touchable", "coin", (100, 50, 40, 10)),
        ("trigger", "touchable", "none", (100, 50, 40, 10)),
    ]
    assert (first_row(scene), scene.tilemaps[0].offset) == ([Tile(True, "bottom-right")], (200, 30))
    assert (is_ground(scene, 120, 55), is_ground(scene, 101, 50)) == (True, False)
    assert same_run_when_saved(scene, tmp_path, 30)


def test_templates_and_paths_saved_on_windows(tmx, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "set.tsx").write_text('<tileset tilewidth="8" tileheight="8"/>')
    (tmp_path / "parts" / "crate.tx").write_text(
        '<template><tileset firstgid="1" source="SET.tsx"/>'
        '<object name="crate" gid="1" width="20" height="12">'
        '<properties><property name="solid" value="true"/></properties></object></template>'
    )
    scene = tmx(
        r'<objectgroup><object template="Parts\Crate.tx" x="5" y="40" width="30"/></objectgroup>'
    )
    assert (scene.bodies[1].name, scene.bodies[1].box) == ("crate", (5, 28, 30, 12))


def test_art_is_cut_flipped_and_placed(tmj, tmp_path):
    sheet = np.zeros((6, 11, 3), np.uint8)
    sheet[1:5, 6:10] = 255, 0, 255
    sheet[1, 7] = 0, 255, 0
    Image.fromarray(sheet).save(tmp_path / "sheet.png")
    tileset = {"image": "sheet.png", "margin": 1, "spacing": 1, "transparentcolor": "#ff00ff"}
    turned = {"gid": 2, "x": 12, "y": 0, "width": 4, "height": 4, "rotation": 90}
    scene = tmj(layer([2, 2 | ACROSS, 2 | DIAGONAL]), objects(turned), size=(4, 4), **tileset)
    [pixels] = art_shapes(scene.art, Style())
    drawn = np.asarray(pixels.source.render((0, 0, 16, 4), 1))
    assert np.argwhere(drawn[..., 3]).tolist() == [[0, 1], [0, 6], [1, 8], [1, 15]]


def test_a_missing_image_is_a_warning_and_a_missing_tileset_an_error(cli, tmp_path):
    for name in ("meadow.tmx", "meadow.tsx"):
        shutil.copy(MEADOW.with_name(name), tmp_path)
    outcome = cli("run", tmp_path / "meadow.tmx", "--ticks", 1)
    assert outcome.status == 0
    assert re.search("Warning: .*meadow-tiles.png: no such file", outcome.err)
    (tmp_path / "meadow.tsx").unlink()
    outcome = cli("run", tmp_path / "meadow.tmx", "--ticks", 1)
    assert (outcome.status, "meadow.tsx: no such file" in outcome.err) == (2, True)


def test_a_saved_map_keeps_its_art_and_notes(tmp_path):
    scene = load_scene(MEADOW)
    assert same_run_when_saved(scene, tmp_path, 60)
    saved = load_scene(tmp_path / "saved.toml")
    assert (saved.art.bounds, saved.notes) == (scene.art.bounds, scene.notes)
    assert (load_mask(tmp_path / "saved.toml").solid == load_mask(MEADOW).solid).all()


@pytest.mark.parametrize("side", [4, 8, 16, 64, 128])
def test_the_player_does_not_fall_through_tiles_of_any_size(tmj, side):
    spawn = objects({"name": "player", "point": True, "x": side * 20, "y": -10 * side})
    *_, last = run_scene(tmj(layer([0] * 40 + [1] * 40, 40), spawn, size=(side, side)), 200)
    assert last.boxes["player"].bottom == pytest.approx(side, abs=0.01)


def data_layer(text, compression="", side=2):
    data = f'<data encoding="base64" compression="{compression}">{text}</data>'
    return f'<layer name="a" width="{side}" height="{side}">{data}</layer>'


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        (("", "", 'orientation="isometric"'), "this map is isometric"),
        ((data_layer(packed([1] * 3)),), "layer 'a': it has 3 tiles, but 2 by 2 needs 4"),
        *(((data_layer(packed([0] * 10**6, c), c),), "inflates past") for c in PACKERS if c),
        ((data_layer(packed([1] * 4), "zlib"),), "zlib data is damaged"),
        ((data_layer("", side=100_000),), "over the limit"),
        (("<layer",), "not valid XML"),
        (("<group>" * 5000,), "nested deeper"),
        (("&a;", '<!DOCTYPE map [<!ENTITY a "aaa">]>'), "entity 'a'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_map_says_why(tmx, parts, cause):
    with pytest.raises(InputError, match=f"a.tmx: .*{cause}"):
        tmx(*parts)


def test_deep_json_is_refused(tmp_path):
    for depth in (100, 100_000):
        text = '{"tilewidth":1,"tileheight":1,"layers":[' + '{"type":"group","layers":[' * depth
        (tmp_path / "a.json").write_text(text + "]}" * (depth + 1))
        with pytest.raises(InputError, match="nested deeper"):
            load_scene(tmp_path / "a.json")


JSON_MAP = document(
    layer([1, 2, 3, 4], 2),
    {
        **layer([1] * 4, 2, "walls"),
        "data": packed([1] * 4, "zlib"),
        "encoding": "base64",
        "compression": "zlib",
    },
    objects(
        {"gid": 1, "x": 3, "y": 4, "width": 5, "height": 6, "rotation": 7},
        {"width": 8, "height": 9},
    ),
    tiles=[shaped(0, (0, 32), (32, 0), (32, 32)), {"id": 1, **properties(one_way="left")}],
    image="meadow-tiles.png",
    margin=0,
    tileoffset={"x": 1, "y": 2},
)


@pytest.mark.parametrize("name", ["meadow.tmx", "meadow.tsx", "map.json"])
def test_a_damaged_file_opens_or_is_refused(name, tmp_path):
    shutil.copytree(MEADOW.parent, tmp_path, dirs_exist_ok=True)
    (tmp_path / "map.json").write_text(json.dumps(JSON_MAP))

    @examples(2.5)
    @given(mutated((tmp_path / name).read_text()))
    def check(damaged):
        (tmp_path / name).write_text(damaged, encoding="utf-8")
        assert opens_or_is_refused(tmp_path / name.replace("tsx", "tmx"))

    check()


@needs_shared
def test_every_orthogonal_map_of_the_outside_data_opens():
    opened = 0
    for path in (SHARED / "tiled").rglob("*"):
        text = path.read_text() if path.suffix in (".tmx", ".json") else ""
        is_map = re.search(r'<map [^>]*"orthogonal"|"type":\s*"map"', text) and "orthogonal" in text
        if is_map and path.parent.name not in ("json_invalid_tileset", "unknown_type"):
            assert len(list(run_scene(load_scene(path), 3))) == 3
            opened += 1
    assert opened > 50


@pytest.mark.parametrize(
    ("name", "tile", "role"),
    [
        ("Water", Tile(attributes=("water",)), None),
        ("One-Way", Tile(True, one_way="top"), None),
        ("Ice", Tile(True, attributes=("ice",)), None),
        ("Spikes", None, "hazard"),
        ("Coins", None, "coin"),
    ],
)
def test_an_object_goes_by_the_name_of_its_layer(tmj, name, tile, role):
    scene = tmj(objects({"width": 40, "height": 20}, name=name))
    assert [t.legend["a"] for t in scene.tilemaps] == [tile] * bool(tile)
    assert [(b.group, b.role) for b in scene.bodies[1:]] == [("touchable", role)] * bool(role)


def test_a_collision_layer_of_objects_leaves_the_ground_solid_and_a_room_is_no_wall(tmj):
    room, spawn = {"width": 96, "height": 64}, {"name": "player", "x": 40, "y": 20, "point": True}
    scene = tmj(layer([0] * 3 + [1] * 3, 3), objects(room, spawn, name="Collision"))
    *_, last = run_scene(scene, 40)
    assert last.boxes["player"].bottom == pytest.approx(32, abs=0.01)
    assert scene.bodies[1].group == "touchable"


def test_a_missing_image_does_not_move_its_shape(tmj):
    shape = {"objects": [{"y": 16, "width": 32, "height": 16}]}
    tile = {"id": 0, "image": "gone.png", "imagewidth": 32, "imageheight": 32, "objectgroup": shape}
    scene = tmj(layer([1, 2]), tiles=[tile, tile | {"id": 1}], tilewidth=200, tileheight=200)
    assert [body.box for body in scene.bodies[1:]] == [(0, 16, 64, 16)]


def test_class_properties_shaped_water_and_unknown_ids(tmj):
    water = shaped(1, (0, 8), (32, 8), (32, 32), (0, 32)) | properties(water=True)
    scene = tmj(
        layer([1, 2, 9]), tiles=[{"id": 0, **properties(physics={"ice": True})}, water], tilecount=2
    )
    assert first_row(scene)[:2] == [Tile(True, attributes=("ice",)), Tile(attributes=("water",))]
    assert "In no tileset: tile id 9." in scene.notes


def test_a_notch_in_a_large_polygon_stays_open(tmj):
    corners = [(0, 0), (500, 0), (500, 90), (530, 90), (530, 0), (1000, 0), (1000, 100), (0, 100)]
    scene = tmj(objects({"polygon": [{"x": x, "y": y} for x, y in corners]}, name="solid"))
    assert [is_ground(scene, x, 50) for x in (499, 500, 529, 530)] == [True, False, False, True]


def test_the_files_that_a_map_names_are_watched_and_never_written_over(cli, tmp_path):
    shutil.copytree(MEADOW.parent, tmp_path, dirs_exist_ok=True)
    path, art, tileset = (tmp_path / f"meadow{end}" for end in (".tmx", "-tiles.png", ".tsx"))
    assert "would be lost" in cli("run", path, "--ticks", 1, "--figure", art).err
    outcome = cli("mask", path, "--out", art)
    assert "would be lost" in outcome.err
    assert "Guessed to be solid" in outcome.err
    workspace = Workspace()
    open_file(workspace, path, OpenOptions(rules="repaired"))
    tileset.write_text(tileset.read_text().replace("hurts", "fire"))
    assert [reload_if_saved(workspace) for _ in range(3)] == [False, True, False]
    scene = workspace.scene.editor.scene
    assert (scene.rule_set, Tile(attributes=("fire",)) in scene.tilemaps[0].legend.values()) == (
        "repaired",
        True,
    )


def test_the_player_does_not_shift_the_mask(tmj, tmp_path):
    assert tmj(layer([1] * 6, 3)).bodies[0].box.top < 0
    assert load_mask(tmp_path / "a.tmj").bounds == (0, 0, 96, 64)
