"""Changes to a scene. Each returns a new scene, so undoing is keeping the old one."""

import itertools
import string
from dataclasses import replace
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.scenes.route import Tour
from visualizer.platformer.scenes.scene import Body, Scene
from visualizer.platformer.scenes.tiles import EMPTY, Tilemap
from visualizer.platformer.scenes.world import World
from visualizer.referee.solids import Tile

_DOWN_AND_BACK = Tour((Vec(0, 96),), speed=3)
PRESETS = {
    body.name: body
    for body in (
        Body("box", Box(0, 0, 30, 30)),
        Body("player", Box(0, 0, 24, 30), behaviour="player"),
        Body("lift", Box(0, 0, 64, 12), "static", behaviour="path", route=Tour((Vec(0, -96),))),
        Body("crusher", Box(0, 0, 48, 48), "static", behaviour="path", route=_DOWN_AND_BACK),
        Body("coin", Box(0, 0, 16, 16), "touchable", role="coin"),
    )
}
_ATTRIBUTE_CHARACTERS = {"hurts": "^", "water": "~", "ice": "=", "fire": "*"}


def change_body(scene: Scene, index: int, **changes: Any) -> Scene:
    body = replace(scene.bodies[index], **changes)
    if not body.name.strip():
        raise InputError("a name must not be empty")
    if any(other.name == body.name for i, other in enumerate(scene.bodies) if i != index):
        raise InputError(f"there is already a body named '{body.name}'")
    limits.vector("the position", body.box.origin)
    limits.vector("the size", body.box.size, limits.SIZE)
    limits.vector("the velocity", body.velocity, limits.SPEED)
    if body.behaviour == "path":
        route = body.route or Tour((body.box.origin + Vec(96, 0),))
        body = replace(body, route=route, velocity=ZERO)
    else:
        body = replace(body, route=None)
    return replace(scene, bodies=(*scene.bodies[:index], body, *scene.bodies[index + 1 :]))


def add_body(scene: Scene, corner: Vec, preset: str = "box") -> Scene:
    if len(scene.bodies) >= limits.BODIES:
        raise InputError(f"a scene holds at most {limits.BODIES:,} bodies")
    taken = {body.name for body in scene.bodies}
    name = next(name for n in itertools.count(1) if (name := f"{preset}{n}") not in taken)
    model = PRESETS[preset]
    route = model.route and replace(model.route, points=(corner + model.route.points[0],))
    body = replace(model, name=name, box=model.box.moved(corner), route=route)
    return replace(scene, bodies=(*scene.bodies, body))


def remove_body(scene: Scene, index: int) -> Scene:
    return replace(scene, bodies=scene.bodies[:index] + scene.bodies[index + 1 :])


def start_from(scene: Scene, world: World) -> Scene:
    """A scene that begins where this world stands, to cut a long run down to its fault."""
    tick = world.tick
    bodies = tuple(
        replace(
            body,
            box=state.box,
            velocity=ZERO if body.route else state.velocity,
            wishes=body.wishes[tick:],
            state=state.memory,
            route=body.route and body.route.from_tick(body.box.origin, tick),
        )
        for body, state in zip(scene.bodies, world.states, strict=True)
        if not state.gone
    )
    tilemaps = tuple(
        replace(t, offset=t.offset_at(tick), route=t.route and t.route.from_tick(t.offset, tick))
        for t in scene.tilemaps
    )
    return replace(scene, bodies=bodies, tilemaps=tilemaps, keys=scene.keys[tick:])


def paint(scene: Scene, layer: int, column: int, row: int, tile: Tile | None) -> Scene:
    """Set one cell, or empty it. The map grows to reach it; the scene gets a map if it has none."""
    tilemaps = scene.tilemaps or (Tilemap((), {}),)
    tilemap = tilemaps[layer]
    is_inside = 0 <= row < len(tilemap.rows) and 0 <= column < len(tilemap.rows[row])
    if (tilemap.legend.get(tilemap.rows[row][column]) if is_inside else None) == tile:
        return scene
    left, top = max(0, -column), max(0, -row)
    width, height = max(tilemap.columns, column + 1) + left, max(len(tilemap.rows), row + 1) + top
    others = sum(t.columns * len(t.rows) for t in tilemaps if t is not tilemap)
    if width * height + others > limits.CELLS:
        raise InputError(f"the tilemaps would have more than the limit of {limits.CELLS:,} cells")

    legend = dict(tilemap.legend)
    if (filler := legend.pop(EMPTY, None)) is not None:
        # The file gave "." a meaning, but new cells must be empty.
        renamed = _character_for(filler, legend)
        legend[renamed] = filler
        respelled = tuple(line.replace(EMPTY, renamed) for line in tilemap.rows)
        tilemap = replace(tilemap, rows=respelled)
    character = EMPTY if tile is None else _character_for(tile, legend)
    rows = [""] * top + [EMPTY * left + line for line in tilemap.rows]
    rows = [line.ljust(width, EMPTY) for line in rows + [""] * (height - len(rows))]
    line = rows[row + top]
    rows[row + top] = line[: column + left] + character + line[column + left + 1 :]
    shift = Vec(-left * tilemap.tile_size.x, -top * tilemap.tile_size.y)
    offset, route = tilemap.offset + shift, tilemap.route
    route = route and replace(route, points=tuple(point + shift for point in route.points))
    legend |= {character: tile} if tile else {}
    painted = replace(tilemap, rows=tuple(rows), legend=legend, offset=offset, route=route)
    return replace(scene, tilemaps=(*tilemaps[:layer], painted, *tilemaps[layer + 1 :]))


def _character_for(tile: Tile, legend: dict[str, Tile]) -> str:
    known = (character for character, each in legend.items() if each == tile)
    return next(known, None) or new_character(tile, legend)


def new_character(tile: Tile, legend: dict[str, Tile]) -> str:
    """An unused character, which looks like its tile where it can."""
    likeness = list(filter(None, map(_ATTRIBUTE_CHARACTERS.get, tile.attributes)))
    if not tile.slope and not tile.attributes:
        likeness.append("-" if tile.one_way else "#")
    beyond_ascii = map(chr, itertools.count(0x100 + len(legend)))
    spare = itertools.chain(likeness, string.ascii_letters, string.digits, beyond_ascii)
    return next(character for character in spare if character not in legend)
