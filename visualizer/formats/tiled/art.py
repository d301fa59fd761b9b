"""What a map looks like."""

from collections.abc import Iterator

from visualizer.core.geometry import Box, clamp
from visualizer.formats.tiled.layers import MapLayer, TiledMap
from visualizer.formats.tiled.objects import stays_put
from visualizer.scenes.model.level import Art, Stamp, TileArt


def art_of(tiled: TiledMap) -> Art | None:
    shown = (layer for layer in tiled.layers if layer.opacity > 0)
    pieces = tuple(piece for layer in shown for piece in _pieces(tiled, layer))
    return Art(tiled.path.absolute(), pieces) if pieces else None


def _pieces(tiled: TiledMap, layer: MapLayer) -> Iterator[Stamp | TileArt]:
    fields, opacity = layer.fields, clamp(layer.opacity, 0, 1)
    if (
        fields.tintcolor
        or fields.repeatx
        or fields.repeaty
        or (fields.parallaxx, fields.parallaxy) != (1, 1)
    ):
        tiled.notes.count("Drawn with no tint, repeat or parallax", layer.name)
    if fields.image and (
        image := tiled.images.get(tiled.path.parent, fields.image, fields.transparentcolor)
    ):
        yield Stamp(image, Box(*layer.offset, *image.size), 0, opacity)
    stamps = {
        gid: Stamp(tile.image, tiled.cell_place(tile), 0, opacity)
        for gid in layer.gids
        if (tile := tiled.tilesets.tile(gid)) and tile.image
    }
    if stamps:
        yield TileArt(layer.cells, stamps, tiled.tile_size, layer.offset)
    for thing in layer.things:
        if thing.tile and thing.tile.image and thing.fields.visible and stays_put(thing, layer):
            yield Stamp(thing.tile.image, thing.box, thing.degrees, opacity)
