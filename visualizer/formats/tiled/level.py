"""A Tiled map as a scene: which layers are solid, and where the player starts."""

from dataclasses import replace
from pathlib import Path

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.formats.importing import scene_of
from visualizer.formats.tiled import meanings
from visualizer.formats.tiled.art import art_of
from visualizer.formats.tiled.layers import Layer, TiledMap
from visualizer.formats.tiled.model import plain
from visualizer.formats.tiled.object_layers import ObjectLayer, is_plain_rectangle, is_spawn
from visualizer.formats.tiled.tile_layers import (
    TileLayer,
    is_marked_solid,
    is_surely_solid,
    tiles_of,
)
from visualizer.scenes.level import Level, LevelOptions
from visualizer.scenes.placing import with_player
from visualizer.scenes.scene import Body, Scene

_USUAL_SIDE = 30
# Under twice the usual light touch, a body would be nudged off every seam that it stood on.
_LEAST_SIDE = 15
_FULL_FROM = 0.95


def read(path: Path, options: LevelOptions) -> Scene:
    tiled = TiledMap(path)
    layers = [layer for layer in tiled.layers if layer.fields.type != "imagelayer"]
    solid = _guess(tiled, layers) if options.layers is None else _named(options.layers, layers)
    names, chosen = (tuple(dict.fromkeys(layer.name for layer in some)) for some in (layers, solid))
    if options.layers is None:
        others = ", ".join(name for name in names if name not in chosen)
        tiled.notes.say(
            f"Guessed to be solid: {', '.join(chosen) or 'no layer'}."
            + (f" Not solid: {others}." if others else "")
        )

    tilemaps, bodies = [], []
    for layer in layers:
        with blame(f"layer '{layer.name}'"):
            tiles = TileLayer(tiled, layer, layer in solid)
        objects = ObjectLayer(layer, layer in solid, tiled.notes)
        is_used = tiles.tilemap.legend or (layer in solid and layer.cells.size)
        tilemaps += [*([tiles.tilemap] if is_used else []), *objects.tilemaps]
        bodies += [*tiles.bodies, *objects.bodies]
    scene = _with_player(replace(scene_of(tilemaps, bodies), art=art_of(tiled)), tiled)
    return replace(
        scene, level=Level(options, layers=names, solid_layers=chosen), notes=tiled.notes.told()
    )


def _named(names: tuple[str, ...], layers: list[Layer]) -> list[Layer]:
    """A layer's own name, a group's, or the two together as in `level/ground`."""
    wanted = set()
    for name in names:
        found = [layer for layer in layers if layer.name == name] or [
            layer for layer in layers if f"/{name.lower()}/" in f"/{layer.name.lower()}/"
        ]
        if not found:
            known = [layer.name for layer in layers]
            raise InputError(f"there is no layer '{name}'. {suggest(name, known)}")
        wanted.update(found)
    return [layer for layer in layers if layer in wanted]


def _guess(tiled: TiledMap, layers: list[Layer]) -> list[Layer]:
    """The best kind of evidence that any layer has decides for all."""
    allowed = [layer for layer in layers if meanings.said_solid(layer.properties) is not False]
    plausible = [layer for layer in allowed if not meanings.SCENERY.search(plain(layer.name))]
    tiled_layers = [layer for layer in plausible if layer.cells.any()]
    # A layer with no gaps is a backdrop, or the floor of a map seen from above.
    gappy = [layer for layer in tiled_layers if (layer.cells > 0).mean() < _FULL_FROM]

    def is_named(layer: Layer) -> bool:
        return bool(meanings.LIKELY_SOLID.search(plain(layer.name)))

    sure = [layer for layer in allowed if is_surely_solid(layer)]
    marked = [layer for layer in tiled_layers if any(map(is_marked_solid, tiles_of(tiled, layer)))]
    one_way = [
        layer
        for layer in gappy
        if meanings.one_way_face(meanings.with_words(layer.properties, layer.fields.name))
    ]
    with_objects = [
        layer
        for layer in plausible
        if any(
            is_named(layer) or is_plain_rectangle(t) or meanings.said_solid(t.properties)
            for t in layer.things
        )
    ]
    tiles = (
        sure
        or marked + list(filter(is_named, gappy))
        or gappy[:1]
        or ([] if with_objects else tiled_layers[:1])
    )
    return [layer for layer in layers if layer in (*tiles, *one_way, *with_objects)]


def _with_player(scene: Scene, tiled: TiledMap) -> Scene:
    """Its size, gravity and jump suit the tiles."""
    side = max(_LEAST_SIDE, min(tiled.tile_size) * _USUAL_SIDE / 32)
    size, places = Vec(side, side), []
    spawns = [thing for layer in tiled.layers for thing in layer.things if is_spawn(thing)]
    if spawns and min(spawns[0].box.size) >= _LEAST_SIDE:
        size, places = spawns[0].box.size, [spawns[0].box.origin]
    elif spawns:
        feet = Vec(spawns[0].box.centre.x, spawns[0].box.bottom)
        places = [feet - Vec(side / 2, side), feet - size * 0.5, feet]
    if spawns[1:]:
        tiled.notes.leave_out("further spawn point", len(spawns) - 1)
    limits.vector("the spawn point's size", size, limits.SIZE)
    scale = round(clamp(min(size) / _USUAL_SIDE, 0.5, 2), 2)
    player = Body(
        "player",
        Box(0, 0, *size),
        behaviour="player",
        speed=round(Body.speed * scale, 2),
        jump=round(Body.jump * scale, 2),
    )
    scene = replace(scene, gravity=round(Scene.gravity * scale, 3))
    if scale < 0.75:
        scene = replace(scene, overrides={"speed_cap": min(size) // 2})
        tiled.notes.say(
            f"The speed cap is {min(size) // 2:g}, so that the small player does not tunnel."
        )
    scene, is_at_spawn = with_player(scene, player, places)
    if not is_at_spawn:
        tiled.notes.say(
            "No clear object is named player, spawn or start, so the player starts at a free spot."
        )
    return scene
