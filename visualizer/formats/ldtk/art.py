"""What an LDtk level looks like. Its tiles may lie many deep in a cell, so all are one image."""

from functools import cache
from pathlib import Path

from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import warning
from visualizer.core.geometry import Box, clamp
from visualizer.formats.importing import Notes
from visualizer.formats.ldtk import model
from visualizer.formats.levels.images import Images
from visualizer.scenes.model.level import Stamp

_FLIPS = {1: Image.Transpose.FLIP_LEFT_RIGHT, 2: Image.Transpose.FLIP_TOP_BOTTOM}


def level_art(
    level: model.LdtkLevel, definitions: model.LdtkDefinitions, folder: Path, notes: Notes
) -> tuple[Stamp, ...]:
    images, stamps = Images(notes), []
    if (
        level.bg_rel_path
        and level.backdrop
        and (image := images.get(folder, level.bg_rel_path, ""))
    ):
        crop, (across, down) = Box(*level.backdrop.crop_rect), level.backdrop.scale
        if (
            (seen := crop.overlap(Box(0, 0, *image.size)))
            and min(seen.size) >= 1
            and min(across, down) > 0
        ):
            corner = limits.vector("the background's place", level.backdrop.top_left_px)
            part = image.crop((*seen.origin.pixel, *seen.end.pixel))
            stamps.append(Stamp(part, Box(*corner, part.width * across, part.height * down)))
    shown = [
        layer
        for layer in (level.layer_instances or [])[::-1]
        if layer.visible and layer.tileset_path
    ]
    sheets = [
        (layer, sheet)
        for layer in shown
        if (sheet := images.get(folder, layer.tileset_path or "", ""))
    ]
    if level.px_wid * level.px_hei > limits.ART_PIXELS:
        notes.say(warning(f"the art is not drawn, as it is over {limits.ART_PIXELS:,} pixels."))
    elif sheets and level.px_wid and level.px_hei:
        canvas = Image.new("RGBA", (level.px_wid, level.px_hei))
        sides = {tileset.uid: tileset.tile_grid_size for tileset in definitions.tilesets}
        for layer, sheet in sheets:
            _paste(
                canvas,
                layer,
                sheet,
                min(sides.get(layer.tileset_uid or -1, layer.grid), *sheet.size),
            )
        stamps.append(Stamp(canvas, Box(0, 0, *canvas.size)))
    return tuple(stamps)


def _paste(canvas: Image.Image, layer: model.LdtkLayer, sheet: Image.Image, side: int) -> None:
    @cache
    def sprite(left: int, top: int, flips: int, opacity: float) -> Image.Image:
        image = sheet.crop((left, top, left + side, top + side))
        for bit, flip in _FLIPS.items():
            image = image.transpose(flip) if flips & bit else image
        image.putalpha(image.getchannel("A").point([round(a * opacity) for a in range(256)]))
        return image

    for tile in (*layer.auto_layer_tiles, *layer.grid_tiles):
        place = tile.px[0] + layer.offset_x, tile.px[1] + layer.offset_y
        is_seen = -side < place[0] < canvas.width and -side < place[1] < canvas.height
        if is_seen and min(tile.src) >= 0:
            canvas.alpha_composite(
                sprite(*tile.src, tile.f & 3, clamp(tile.a * layer.opacity, 0, 1)), place
            )
