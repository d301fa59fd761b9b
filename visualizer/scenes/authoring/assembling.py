"""A scene from parts that another program made."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.scenes.model.scene import Body, Scene
from visualizer.scenes.model.tiles import Tilemap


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
