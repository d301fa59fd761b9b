"""Draw the sample sprites and save them in sprites/: python samples/make_sprites.py"""

from pathlib import Path

from PIL import Image, ImageDraw

INK, GLASS, STEEL = "#262b36", "#bfe3f2", "#94a0b2"


def grenade() -> Image.Image:
    image = Image.new("RGBA", (14, 18))
    draw = ImageDraw.Draw(image)
    draw.rectangle((4, 0, 9, 4), STEEL, INK)
    draw.ellipse((0, 3, 13, 17), "#6f9a4e", INK)
    for y in (8, 12):
        draw.line((2, y, 11, y), "#46683c")
    for x in (4, 9):
        draw.line((x, 5, x, 15), "#46683c")
    draw.point([(2, 7), (3, 6), (3, 7)], "#b9d68a")
    return image


def car() -> Image.Image:
    image = Image.new("RGBA", (44, 24))
    draw = ImageDraw.Draw(image)
    body = [(0, 9), (8, 7), (13, 0), (27, 0), (33, 7), (42, 9), (43, 16), (0, 16)]
    draw.polygon(body, "#d0604f", INK)
    draw.polygon([(11, 7), (14, 2), (19, 2), (19, 7)], GLASS)
    draw.polygon([(22, 7), (22, 2), (26, 2), (30, 7)], GLASS)
    draw.rectangle((40, 10, 42, 11), "#f4dc7a")
    for left in (4, 28):
        draw.ellipse((left, 12, left + 11, 23), "#3b4252", INK)
        draw.ellipse((left + 4, 16, left + 7, 19), STEEL)
    return image


def magnet() -> Image.Image:
    """Hollow, so that its centre is not part of it."""
    image = Image.new("RGBA", (24, 24))
    draw = ImageDraw.Draw(image)
    draw.pieslice((0, 0, 23, 23), 180, 360, "#d0604f")
    draw.rectangle((0, 12, 23, 23), "#d0604f")
    draw.rectangle((0, 18, 23, 23), "#d5dbe4")
    draw.ellipse((6, 6, 17, 17), (0, 0, 0, 0))
    draw.rectangle((6, 12, 17, 23), (0, 0, 0, 0))
    return image


if __name__ == "__main__":
    folder = Path(__file__).with_name("sprites")
    folder.mkdir(exist_ok=True)
    for sprite in (grenade, car, magnet):
        sprite().save(folder / f"{sprite.__name__}.png", optimize=True)
