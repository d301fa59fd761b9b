"""Which layers of a map are solid: those that the user names, or else a guess."""

from visualizer.core.errors import InputError, suggest
from visualizer.formats.tiled import meanings
from visualizer.formats.tiled.layers import Layer, TiledMap
from visualizer.formats.tiled.model import plain
from visualizer.formats.tiled.object_layers import looks_solid
from visualizer.formats.tiled.tile_layers import is_marked_solid, tiles_of

_FULL_FROM = 0.95


def named_layers(names: tuple[str, ...], layers: list[Layer]) -> list[Layer]:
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


def guess_layers(tiled: TiledMap, layers: list[Layer]) -> list[Layer]:
    plausible = [layer for layer in layers if _is_plausible(layer)]
    of_objects = [layer for layer in plausible if any(looks_solid(t, layer) for t in layer.things)]
    of_tiles = [layer for layer in plausible if layer.cells.any()]
    # A layer with no gaps is a backdrop, or the floor of a map seen from above.
    gappy = [layer for layer in of_tiles if (layer.cells > 0).mean() < _FULL_FROM]

    sure = [layer for layer in of_tiles if layer.is_surely_solid]
    likely = [layer for layer in gappy if layer.is_likely_solid]
    likely += [layer for layer in of_tiles if any(map(is_marked_solid, tiles_of(tiled, layer)))]
    is_covered = any(layer.is_surely_solid for layer in of_objects)
    first = gappy[:1] if gappy or of_objects else of_tiles[:1]
    last_resort = [] if is_covered else first
    one_way = [layer for layer in gappy if meanings.one_way_face(layer.meant)]
    chosen = {*(sure or likely or last_resort), *one_way, *of_objects}
    return [layer for layer in layers if layer in chosen]


def _is_plausible(layer: Layer) -> bool:
    if meanings.said_solid(layer.properties) is False:
        return False
    return layer.is_surely_solid or not meanings.SCENERY.search(plain(layer.name))
