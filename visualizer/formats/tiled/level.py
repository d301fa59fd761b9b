"""A Tiled map as a scene: which layers are solid, and where the player starts."""

from dataclasses import replace
from pathlib import Path

from visualizer.core import limits
from visualizer.core.errors import blame
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.formats.importing import scene_of
from visualizer.formats.tiled.art import art_of
from visualizer.formats.tiled.layers import TiledMap
from visualizer.formats.tiled.object_layers import ObjectLayer, is_spawn
from visualizer.formats.tiled.solid_layers import guess_layers, named_layers
from visualizer.formats.tiled.tile_layers import (
    TileLayer,
)
from visualizer.scenes.authoring.spawn import with_player
from visualizer.scenes.model.level import Level, LevelOptions
from visualizer.scenes.model.scene import Body, Scene

_USUAL_SIDE = 30
# Under twice the usual light touch, a body would be nudged off every seam that it stood on.
_LEAST_SIDE = 15


def read(path: Path, options: LevelOptions) -> Scene:
    tiled = TiledMap(path)
    layers = [layer for layer in tiled.layers if layer.fields.type != "imagelayer"]
    solid = (
        guess_layers(tiled, layers)
        if options.layers is None
        else named_layers(options.layers, layers)
    )
    names, chosen = (tuple(dict.fromkeys(layer.name for layer in some)) for some in (layers, solid))
    if options.layers is None:
        others = ", ".join(name for name in names if name not in chosen)
        tiled.notes.say(
            f"Guessed to be solid: {', '.join(chosen) or 'no layer'}."
            + (f" Not solid: {others}." if others else "")
        )

    spawns = [t.box for layer in layers for t in layer.things if is_spawn(t, layer)]
    tilemaps, bodies = [], []
    for layer in layers:
        with blame(f"layer '{layer.name}'"):
            tiles = TileLayer(tiled, layer, layer in solid)
        objects = ObjectLayer(
            layer, layer in solid, spawns[0].centre if spawns else None, tiled.notes
        )
        is_used = tiles.tilemap.legend or (layer in solid and layer.cells.size)
        tilemaps += [*([tiles.tilemap] if is_used else []), *objects.tilemaps]
        bodies += [*tiles.bodies, *objects.bodies]
    scene = _with_player(replace(scene_of(tilemaps, bodies), art=art_of(tiled)), tiled, spawns)
    return replace(
        scene, level=Level(options, layers=names, solid_layers=chosen), notes=tiled.notes.told()
    )


def _with_player(scene: Scene, tiled: TiledMap, spawns: list[Box]) -> Scene:
    """Its size, gravity and jump suit the tiles."""
    side = max(_LEAST_SIDE, min(tiled.tile_size) * _USUAL_SIDE / 32)
    size, places = Vec(side, side), []
    if spawns and min(spawns[0].size) >= _LEAST_SIDE:
        size, places = spawns[0].size, [spawns[0].origin]
    elif spawns:
        feet = Vec(spawns[0].centre.x, spawns[0].bottom)
        places = [feet - Vec(side / 2, side), feet - size * 0.5, feet]
    if spawns[1:]:
        tiled.notes.leave_out("further spawn point", len(spawns) - 1)
    limits.vector("the spawn point's size", size, limits.SIZE)
    scale = round(clamp(min(size) / _USUAL_SIDE, 0.5, 2), 2)
    speed, jump = round(Body.speed * scale, 2), round(Body.jump * scale, 2)
    player = Body("player", Box(0, 0, *size), behaviour="player", speed=speed, jump=jump)
    scene = replace(scene, gravity=round(Scene.gravity * scale, 3))
    if scale < 0.75:
        scene = replace(scene, overrides={"speed_cap": min(size) // 2})
        tiled.notes.say(
            f"The speed cap is {min(size) // 2:g}, so that the small player does not tunnel."
        )
    scene, is_at_spawn = with_player(scene, player, places)
    if not is_at_spawn:
        cause = "Its spawn point is in a solid" if spawns else "No object is named player or spawn"
        tiled.notes.say(f"{cause}, so the player starts at a free spot.")
    return scene
