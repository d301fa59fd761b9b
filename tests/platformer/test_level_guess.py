"""Weighing the signs of what is solid, and of whose spawn point is the player's."""

import json

import pytest

from tests.platformer.test_tiled_maps import document, layer, objects, properties, shaped
from visualizer import load_mask, load_scene

MARKED = [{"id": 0, **properties(collides=True)}]
BAR = {"x": 0, "y": 0, "width": 128, "height": 8}
FLOOR = BAR | {"y": 56}
POST = FLOOR | {"width": 8}
LEDGES = [1, 1, 0, 1] + [0] * 4
TERRAIN = layer([0] * 4 + [1] * 4, 4, "Terrain")


@pytest.fixture
def tiled(tmp_path):
    def write(*layers, **options):
        (tmp_path / "a.tmj").write_text(json.dumps(document(*layers, **options)))
        return tmp_path / "a.tmj"

    return write


@pytest.fixture
def ldtk(tmp_path):
    def write(names, *grids, is_external=False):
        values = [{"value": n, "identifier": name} for n, name in enumerate(names.split(), 1)]
        levels = []
        for serial, cells in enumerate(grids):
            own = {"__identifier": "World", "__type": "IntGrid", "__gridSize": 16, "layerDefUid": 1}
            own |= {"__cWid": len(cells), "__cHei": 1, "intGridCsv": cells}
            levels.append({"identifier": f"L{serial}", "layerInstances": [own]})
            if is_external:
                (tmp_path / f"{serial}.ldtkl").write_text(json.dumps(levels[-1]))
                levels[-1] |= {"layerInstances": None, "externalRelPath": f"{serial}.ldtkl"}
        layers = [{"uid": 1, "identifier": "World", "intGridValues": values}]
        (tmp_path / "a.ldtk").write_text(json.dumps({"defs": {"layers": layers}, "levels": levels}))
        return tmp_path / "a.ldtk"

    return write


def walls_of(scene):
    return " ".join(s.name or s.layer for s, r in scene.level.rulings.items() if r.use == "walls")


@pytest.mark.parametrize("name", ["World", "background"])
@pytest.mark.parametrize(
    "colliders", [objects(BAR, name="Collisions"), objects(BAR | {"name": "wall"})]
)
def test_marked_tiles_count_beside_other_walls(tiled, name, colliders):
    path = tiled(layer([0] * 4 + [1, 1, 2, 1], 4, name), colliders, tiles=MARKED)
    assert load_mask(path).solid_pixels == 3 * 1024 + 128 * 8


def test_a_sign_that_was_outweighed_is_named_by_a_selector_until_the_user_decides(tiled):
    path = tiled(layer([1, 0, 1, 1], name="Walls"), objects(BAR, name="Collisions"))
    close = "A close choice: layer:Walls could be solid, since its layer is named like the ground."
    assert close in load_scene(path).notes
    for choice in ({"free": "layer:Walls"}, {"walls": "layer:Collisions"}):
        assert load_scene(path, **choice).level.close_choices == ()


@pytest.mark.parametrize(
    ("names", "cells", "walls", "close"),
    [
        (
            "Wall Fence Bush",
            [1, 2, 3, 0],
            "Wall Fence Bush",
            "value:Fence or value:Bush could be free",
        ),
        ("Wall Anvil Flower Water", [1, 2, 3, 4, 0], "Wall Anvil", "value:Anvil could be free"),
        ("Wall Ground Tree Mud", [1, 2, 3, 4], "Wall Tree", "value:Mud could be solid"),
        ("Wall Ground Sky Mud", [1, 2, 3, 4], "Wall Ground", "value:Mud could be solid"),
        ("Ground Fence Flower", [1, 2, 3, 0], "Ground", "value:Fence could be solid"),
    ],
)
def test_values_beside_a_wall(ldtk, names, cells, walls, close):
    scene = load_scene(ldtk(names, cells))
    assert (walls_of(scene), close in " ".join(scene.notes)) == (walls, True)


@pytest.mark.parametrize("is_external", [False, True])
def test_every_level_of_a_project_gets_the_same_guess(ldtk, is_external):
    path = ldtk("Wall Fence Flower", [1, 2, 3, 0], [2, 3, 3, 3], [3, 0], is_external=is_external)
    walls = [walls_of(load_scene(path, level=f"L{serial}")) for serial in range(3)]
    assert walls == ["Wall Fence", "Fence", ""]


@pytest.mark.parametrize(
    ("collider", "one_way"),
    [
        (objects(BAR, name="colliders"), 0),
        (objects({"polyline": [{"x": 0, "y": 0}, {"x": 128, "y": 0}]}, name="colliders"), 0),
        (layer([1] * 8, 4, "collision"), 0),
        (layer([0] * 4 + [1] * 4, 4, "collision"), 3 * 1024),
    ],
)
def test_platforms_are_art_where_colliders_cover_them(cli, tiled, collider, one_way):
    outcome = cli("mask", tiled(layer(LEDGES, 4, "platforms"), collider), "--json")
    assert outcome.lines[0]["one_way_pixels"] == one_way
    assert ("layer:platforms could be one-way" in outcome.err) == (not one_way)


def uses_in(scene, name):
    return {ruling.use for part, ruling in scene.level.rulings.items() if part.layer == name}


@pytest.mark.parametrize("name", ["platforms", "Ledges 2", "level/Platform"])
@pytest.mark.parametrize(
    "others",
    [
        [objects(FLOOR, name="Collisions")],
        [objects(POST, name="Collisions")],
        [objects(POST | {"type": "platform"}, name="Collisions")],
        [objects(FLOOR) | properties(collides=True)],
        [objects(FLOOR, name="Ground")],
        [objects(FLOOR | {"name": "wall"})],
        [TERRAIN, objects(FLOOR, name="Collisions")],
    ],
)
def test_platforms_are_art_beside_a_layer_of_collision_shapes(tiled, name, others):
    path = tiled(layer(LEDGES, 4, name), *others)
    scene = load_scene(path)
    assert uses_in(scene, name) == {"free"}
    assert f"layer:{name} could be one-way" in scene.level.close_choices[0]
    assert uses_in(load_scene(path, one_way=f"layer:{name}"), name) == {"one_way"}
    assert uses_in(load_scene(path, layers=[name, others[-1]["name"]]), name) == {"walls"}


@pytest.mark.parametrize(
    "others",
    [
        [TERRAIN],
        [objects(POST | {"name": "wall"})],
        [TERRAIN, objects(POST | {"name": "wall"})],
        [TERRAIN, objects(*(POST | {"x": x} | properties(solid=True) for x in (0, 120)))],
        [TERRAIN, objects(POST | {"gid": 1}, name="Obstacles")],
        [TERRAIN, objects(name="Collisions")],
    ],
)
def test_a_few_solid_objects_leave_platforms_one_way(tiled, others):
    scene = load_scene(tiled(layer(LEDGES, 4, "platforms"), *others))
    assert uses_in(scene, "platforms") == {"one_way"}


@pytest.mark.parametrize(
    ("of_layer", "tile", "use"),
    [
        (properties(one_way=True), {}, "one_way"),
        (properties(collides=True), {}, "one_way"),
        ({}, properties(one_way=True), "one_way"),
        ({}, properties(collides=True), "walls"),
        ({}, {"type": "platform"}, "one_way"),
        ({}, shaped(0, (0, 0), (32, 0), (32, 8), (0, 8)), "one_way"),
    ],
)
def test_platforms_with_more_than_a_layers_name_are_no_art(tiled, of_layer, tile, use):
    layers = layer(LEDGES, 4, "platforms", **of_layer), objects(FLOOR, name="Collisions")
    assert uses_in(load_scene(tiled(*layers, tiles=[{"id": 0, **tile}])), "platforms") == {use}


@pytest.mark.parametrize("collision", ["IntGrid", "Entities"])
@pytest.mark.parametrize(
    ("kind", "use"), [("Tiles", "free"), ("AutoLayer", "free"), ("IntGrid", "one_way")]
)
def test_platforms_beside_the_collision_layer_of_ldtk(tmp_path, collision, kind, use):
    def instance(name, kind, row):
        box = {"__identifier": "Box", "px": [0, 16 * row], "width": 16, "height": 16}
        filling = {
            "IntGrid": {"intGridCsv": [1 - row, 0, row, 0]},
            "Entities": {"entityInstances": [box]},
            "Tiles": {"gridTiles": [{"px": [0, 0]}]},
            "AutoLayer": {"autoLayerTiles": [{"px": [0, 0]}]},
        }
        size = {"__gridSize": 16, "__cWid": 2, "__cHei": 2}
        return {"__identifier": name, "__type": kind, **size, **filling[kind]}

    layers = [instance("Platforms", kind, 0), instance("Collisions", collision, 1)]
    levels = [{"identifier": "Both", "layerInstances": layers}]
    if collision == "IntGrid":  # It speaks for the whole project.
        levels.append({"identifier": "Bare", "layerInstances": layers[:1]})
    (path := tmp_path / "a.ldtk").write_text(json.dumps({"defs": {}, "levels": levels}))
    for level in levels:
        assert uses_in(load_scene(path, level=level["identifier"]), "Platforms") == {use}


@pytest.mark.parametrize(
    ("spawn", "is_taken", "note"),
    [
        ({"type": "spawn", "name": "potion"}, False, "something else: potion"),
        ({"type": "spawn", **properties(item="Potion")}, False, "something else: potion"),
        ({"type": "slime", "name": "spawn"}, False, "something else"),
        ({"type": "spawn"}, True, "does not say whose it is"),
        ({"type": "spawn", **properties(entity="Player", facing="left")}, True, ""),
        ({"type": "spawn", "name": "hero"}, True, ""),
        ({"type": "checkpoint", "name": "start"}, True, ""),
    ],
)
def test_whose_spawn_point_it_is(tiled, spawn, is_taken, note):
    place = {"x": 200, "y": -90, "width": 30, "height": 30}
    scene = load_scene(tiled(layer([1, 1, 0]), objects(spawn | place)))
    assert (scene.bodies[0].box.left == 200) == is_taken
    told = " ".join(own for own in scene.notes if "player" in own.lower() or "spawn" in own)
    assert note in told and bool(told) == bool(note)


def test_the_players_own_spawn_point_comes_before_a_bare_one(tiled):
    spawns = objects({"type": "spawn", "x": 100, "y": -50}, {"name": "Player", "x": 15, "y": -50})
    assert load_scene(tiled(layer([1, 1, 0]), spawns)).bodies[0].box.left == 0
