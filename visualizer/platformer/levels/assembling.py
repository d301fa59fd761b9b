"""A scene from parts that another program made, and its player."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.geometry import Box, Vec
from visualizer.platformer.pipeline.state import TickSolids, TickState
from visualizer.platformer.scenes.scene import Body, Scene
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.platformer.scenes.world import first_world

_MOST_SPOTS = 2000
_TICKS = 240
_INVITATION = "Press Space to play, and steer with the arrow keys."


def with_player(scene: Scene, player: Body, places: list[Vec]) -> tuple[Scene, bool]:
    """At the first of `places` that is clear, or else at a free spot; and whether it was one."""
    start = TickState(scene, first_world(scene), 0, None)
    start.offsets = scene.maps.offsets
    solids, size = TickSolids(start, start.obstacle_grid(start.starts)), player.box.size

    def is_clear(place: Vec) -> bool:
        box = Box(*place, *size)
        return all(solid.depth(box) <= 0.5 for solid in solids.near(box) if solid.is_wall)

    spots = sorted(_standing_spots(scene, size), key=lambda spot: _unfitness(scene, spot, places))
    above = Vec(scene.bounds.centre.x, scene.bounds.top - size.y - 1)
    place = next(filter(is_clear, itertools.chain(places, spots[:_MOST_SPOTS])), above)
    taken = {body.name for body in scene.bodies}
    name = player.name
    while name in taken:
        name += "+"
    bodies = (replace(player, name=name, box=Box(*place, *size)), *scene.bodies)
    return replace(scene, bodies=bodies, ticks=_TICKS, about=_INVITATION), place in places


def _unfitness(scene: Scene, spot: Vec, wanted: list[Vec]) -> tuple[bool, float]:
    """The roof comes last."""
    bounds = scene.bounds
    near = wanted[0] if wanted else Vec(bounds.left + min(bounds.width / 8, 96), bounds.centre.y)
    return spot.y < bounds.top, (spot - near).length


def _standing_spots(scene: Scene, size: Vec) -> Iterator[Vec]:
    grounds = [body.box for body in scene.bodies if body.group == "static"]
    for tilemap in scene.tilemaps:
        solid = tilemap.solid_cells()
        solid[1:] &= ~solid[:-1]
        tops = np.argwhere(solid.T)
        for column, row in tops[:: len(tops) // (10 * _MOST_SPOTS) + 1].tolist():
            grounds.append(tilemap.cell_box(column, row, tilemap.offset))
    for terrain in scene.terrains:
        solid, stride = terrain.mask.solid, max(1, int(size.x), terrain.mask.width // 500)
        edges = np.diff(solid[:, ::stride].astype(np.int8), axis=0, prepend=0) > 0
        for row, column in np.argwhere(edges)[: 10 * _MOST_SPOTS].tolist():
            # A slope is higher under one end of the body than under its middle.
            lifted = (Box(column * stride, row - lift, 1, 1) for lift in (0, size.x))
            grounds += [box.moved(terrain.offset) for box in lifted]
    return (Vec(ground.centre.x - size.x / 2, ground.top - size.y - 0.5) for ground in grounds)


def scene_of(tilemaps: Iterable[Tilemap], bodies: list[Body]) -> Scene:
    """Within the limits of a scene file, and with a name of its own for each body."""
    kept = tuple(tilemaps)
    for what, amount, most in (
        ("solid tilemaps", len(kept), limits.TILEMAPS),
        ("bodies", len(bodies) + 1, limits.BODIES),
    ):
        if amount > most:
            raise InputError(f"{amount:,} {what} are over the limit of {most:,}")
    limits.check_cells(sum(tilemap.columns * len(tilemap.rows) for tilemap in kept))
    for tilemap in kept:
        limits.vector("a tilemap's offset", tilemap.offset)
    return Scene(tuple(_named_apart(bodies)), kept)


def _named_apart(bodies: list[Body]) -> Iterable[Body]:
    taken, serials = set[str](), Counter[str]()
    for body in bodies:
        name = stem = body.name.strip() or "box"
        while name in taken:
            serials[stem] += 1
            name = f"{stem} {serials[stem] + 1}"
        taken.add(name)
        with blame(name):
            limits.vector("the position", body.box.origin)
            limits.vector("the size", body.box.size, limits.SIZE)
        yield replace(body, name=name)
