"""Draws the tileset of the sample Tiled map: `python samples/make_tiles.py`."""

import random
from pathlib import Path

from PIL import Image, ImageDraw

SIDE = 32
EARTH, PEBBLE, GRASS, LEAF = "#9a6a43", "#7d5335", "#6cc04a", "#4a9a3c"
# The height of the grass at the left and the right edge; plain earth has it out of sight.
GROUNDS = ((0, 0), (-16, -16), (32, 0), (32, 16), (16, 0))


def ground(pen: ImageDraw.ImageDraw, left: int, right: int) -> None:
    chance = random.Random(left + right)
    pebbles = {(chance.randrange(16), chance.randrange(16)) for _ in range(14)}
    for x in range(SIDE):
        for y in range(SIDE):
            depth = y + 0.5 - left - (right - left) * (x + 0.5) / SIDE
            soil = PEBBLE if (x // 2, y // 2) in pebbles else EARTH
            if depth >= 0:
                pen.point((x, y), GRASS if depth < 5 else LEAF if depth < 7 + x // 2 % 2 else soil)


def draw_tiles() -> Image.Image:
    tiles = [Image.new("RGBA", (SIDE, SIDE)) for _ in range(10)]
    *grounds, plank, spikes, water, bush, cloud = map(ImageDraw.Draw, tiles)
    for pen, heights in zip(grounds, GROUNDS, strict=True):
        ground(pen, *heights)
    plank.rectangle((0, 0, 31, 8), "#d9a866", PEBBLE)
    for left in (0, 11, 21):
        spikes.polygon([(left, 31), (left + 5, 10), (left + 10, 31)], "#b8c0cc")
    water.rectangle((0, 0, 31, 31), "#4aa3e0a0")
    for box in ((1, 18, 17, 38), (14, 20, 30, 38), (8, 12, 24, 34)):
        bush.ellipse(box, LEAF)
    for box in ((0, 15, 14, 25), (7, 8, 24, 25), (17, 14, 31, 25)):
        cloud.ellipse(box, "#c9d8ea")
    sheet = Image.new("RGBA", (SIDE * len(tiles), SIDE))
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index * SIDE, 0))
    return sheet


if __name__ == "__main__":
    draw_tiles().save(Path(__file__).parent / "levels" / "meadow-tiles.png", optimize=True)
