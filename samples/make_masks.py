"""Draw the sample levels and save them beside this script: python samples/make_masks.py

Each level is a boolean collision mask first. The art is painted afterwards and clipped to the
mask, so decoration can never change the shape. Coordinates are pixel indices, y pointing down.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Mask = NDArray[np.bool_]
Field = NDArray[np.float64]
Pixels = NDArray[np.uint8]

WIDTH, HEIGHT = 480, 300
Y, X = np.indices((HEIGHT, WIDTH))
DITHER = (np.array([[0, 2], [3, 1]])[Y % 2, X % 2] - 1.5) / 4

# Palettes run dark to light. They are muted to sit under bright overlays, and stop short of
# black and white so that outlines show on both dark and light canvases.
EARTH = (0x493638, 0x59413D, 0x6C4F43, 0x82614C, 0x9A7758, 0xB39169)
GRASS = (0x3B5745, 0x4C6F4A, 0x648850, 0x7FA05B, 0x9FB86E)
MOSS = (0x34504F, 0x41665B, 0x547E68, 0x6D9877, 0x90B28B)
SLATE = (0x2F3143, 0x393C50, 0x464A60, 0x575C73, 0x6D7389, 0x898FA2)
STONE = (0x4A4850, 0x5D5A60, 0x726D6F, 0x88817E, 0x9F978F, 0xB7AEA1)
STEEL = (0x566178, 0x67748B, 0x7B889E, 0x94A0B2)
JADE = (0x335A5C, 0x41736F, 0x538C82, 0x6BA595, 0x8CBDAA, 0xB5D6C3)
PLUM = (0x4D4168, 0x615281, 0x78679A, 0x9180B0, 0xAC9DC5, 0xC8BDD9)
GOLD = (0x7A5938, 0x96703F, 0xB18A4A, 0xC7A45C, 0xD9BD79, 0xE6D39E)
RUBY = (0x653843, 0x82444B, 0x9F5455, 0xB86A62, 0xCC8877, 0xDFAC96)
CREAM = (0x7D6257, 0xA68970, 0xC7AC8B, 0xDEC9A6, 0xEFE1C3)


def box(left: int, top: int, right: int, bottom: int) -> Mask:
    """Right and bottom are exclusive."""
    return (left <= X) & (right > X) & (top <= Y) & (bottom > Y)


def ellipse(x: float, y: float, radius_x: float, radius_y: float) -> Mask:
    # The extra 0.4 px avoids a lone pixel at each of the four poles.
    return np.asarray(np.hypot((X - x) / (radius_x + 0.4), (Y - y) / (radius_y + 0.4)) <= 1)


def disc(x: float, y: float, radius: float) -> Mask:
    return ellipse(x, y, radius, radius)


def polygon(*corners: tuple[float, float]) -> Mask:
    image = Image.new("1", (WIDTH, HEIGHT))
    ImageDraw.Draw(image).polygon([(round(x), round(y)) for x, y in corners], fill=1)
    return np.array(image)


def curve(*knots: tuple[float, float, float]) -> Field:
    """Height at every x of a cubic Hermite spline through (x, y, slope) knots."""
    xs, ys, slopes = np.array(knots, dtype=float).T
    i = np.clip(np.searchsorted(xs, X) - 1, 0, len(xs) - 2)
    span = xs[i + 1] - xs[i]
    t = np.clip((X - xs[i]) / span, 0, 1)
    bend = span * t * (1 - t) * (slopes[i] * (1 - t) - slopes[i + 1] * t)
    return np.asarray(ys[i] + (ys[i + 1] - ys[i]) * t * t * (3 - 2 * t) + bend)


def shifted(mask: Mask, dx: int, dy: int) -> Mask:
    """Move a mask, repeating its border so that the frame never counts as a surface."""
    return np.asarray(mask[np.clip(Y - dy, 0, HEIGHT - 1), np.clip(X - dx, 0, WIDTH - 1)])


def coverage(mask: Mask, radius: int) -> Field:
    """The solid fraction of a circle around each pixel."""
    reach = range(-radius, radius + 1)
    offsets = [(dx, dy) for dx in reach for dy in reach if np.hypot(dx, dy) <= radius + 0.4]
    return np.asarray(sum(shifted(mask, dx, dy) / len(offsets) for dx, dy in offsets))


def rounded(mask: Mask, radius: int) -> Mask:
    """Round off corners by majority vote; the small passes remove one-pixel bumps."""
    for pass_radius in (radius, 2, 2):
        mask = coverage(mask, pass_radius) > 0.5
    return mask


def rim(mask: Mask, dx: int, dy: int) -> Mask:
    """Solid pixels that have air at the offset (dx, dy)."""
    return mask & ~shifted(mask, -dx, -dy)


def outline(mask: Mask) -> Mask:
    return rim(mask, 1, 0) | rim(mask, -1, 0) | rim(mask, 0, 1) | rim(mask, 0, -1)


def noise(seed: int, cell_width: int, cell_height: int) -> Field:
    """Smooth value noise, roughly from -1 to 1."""
    size = (HEIGHT // cell_height + 1, WIDTH // cell_width + 1)
    grid = np.random.default_rng(seed).uniform(-1, 1, size).astype(np.float32)
    image = Image.fromarray(grid).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC)
    return np.array(image, dtype=float)


def bevel(mask: Mask) -> Field:
    """Tone steps for edges lit from the top left."""
    lit, shaded = rim(mask, 0, -1) | rim(mask, -1, 0), rim(mask, 0, 1) | rim(mask, 1, 0)
    return np.asarray(lit.astype(float) - shaded)


def blocks(labels: NDArray[np.int64], seed: int) -> Field:
    """Tone steps that turn regions of equal label into stones with dark joints and lit tops."""
    joints = (labels != np.roll(labels, -1, 0)) | (labels != np.roll(labels, -1, 1))
    tint = np.random.default_rng(seed).uniform(-0.6, 0.6, labels.max() + 1)[labels]
    return np.where(joints, -1.5, tint + 0.8 * shifted(joints, 0, 1))


def bricks(width: int, height: int, seed: int) -> Field:
    row = Y // height
    return blocks(row * WIDTH + (X + row % 2 * width // 2) // width, seed)


def cobbles(spacing: int, seed: int) -> Field:
    """Voronoi cells around a jittered grid, squashed to look like bedded rock."""
    rng = np.random.default_rng(seed)
    nearest, labels = np.full(X.shape, np.inf), np.zeros_like(X)
    sites = [(x, y) for x in range(0, WIDTH, spacing) for y in range(0, HEIGHT, spacing * 2 // 3)]
    for label, (x, y) in enumerate(sites + rng.uniform(0, spacing * 0.8, (len(sites), 2))):
        distance = (X - x) ** 2 + 2 * (Y - y) ** 2
        labels[distance < nearest] = label
        nearest = np.minimum(nearest, distance)
    return blocks(labels, seed)


class Level:
    """A collision mask and the colours painted on it."""

    def __init__(self, solid: Mask) -> None:
        self.solid = solid
        self.colours = np.zeros((HEIGHT, WIDTH, 3), dtype=np.uint8)

    def paint(self, area: Mask, palette: tuple[int, ...], tone: Field | float) -> None:
        """Fill an area; tone indexes the palette and dithers where it is near a half step."""
        steps = np.clip(np.rint(tone + 0.3 * DITHER), 0, len(palette) - 1).astype(int)
        rgb: Pixels = np.array([list(colour.to_bytes(3, "big")) for colour in palette], np.uint8)
        self.colours[area] = rgb[steps[area]]

    def scatter_pebbles(self, count: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        free = coverage(self.solid, 13) > 0.999  # Keep the surface, where overlays go, calm.
        free &= box(8, 0, WIDTH - 8, HEIGHT - 8)
        for _ in range(count):
            y, x = rng.choice(np.argwhere(free))
            radius = int(rng.choice([2, 2, 2, 3, 3, 5]))
            pebble = ellipse(x, y, radius, radius - 1)
            pebble |= shifted(pebble, int(rng.integers(-2, 3)), 1)
            self.paint(shifted(pebble, 1, 1), EARTH, 0)
            self.paint(pebble, STONE, np.rint(3.6 - y / 200) + bevel(pebble))
            free &= ~disc(x, y, 18)

    def grow_turf(self, palette: tuple[int, ...], thickness: Field) -> None:
        """Cap upward-facing surfaces, thinning out as they get steep."""
        depth, buried = np.zeros(X.shape), self.solid.copy()
        for step in range(1, 16):
            buried &= shifted(self.solid, 0, step)
            depth += buried
        fringe = np.random.default_rng(1).integers(0, 3, WIDTH)[X // 2]
        turf = self.solid & (depth < thickness + fringe) & (thickness > 0)
        shadow = shifted(turf, 0, 2) & ~turf
        self.colours[shadow] = self.colours[shadow] * 0.78
        tone = np.where(depth == 0, 4, 3.4 - 2.2 * depth / np.maximum(thickness, 3))
        self.paint(turf, palette, np.where(rim(turf, 0, 1) & (depth > 1), 0, tone))

    def image(self) -> Image.Image:
        rgba = np.dstack([self.colours, np.full(X.shape, 255)]) * self.solid[..., None]
        return Image.fromarray(rgba.astype(np.uint8))


def hills() -> Image.Image:
    # Three knots in line make a straight 27.5 degree slope through (240, 170).
    slope = [(x, 170 - 0.52 * (x - 240), -0.52) for x in (212, 240, 268)]
    west = [(0, 196, -0.2), (58, 176, 0), (150, 208, 0)]
    east = [(304, 144, 0), (340, 175, 1.35), (372, 204, 0.1), (446, 203, -0.15), (480, 188, -0.6)]
    surface = curve(*west, *slope, *east)
    ground = rounded((surface <= Y) & ~disc(412, 205, 29), 5)
    island_top = curve((66, 78, -0.5), (112, 68, 0), (178, 79, 0.4))
    keel = curve((66, 78, 3), (92, 108, 0), (126, 124, 0), (156, 104, -0.2), (178, 79, -3))
    island = rounded((island_top <= Y) & (keel > Y), 4)
    level = Level(ground | island)
    # Strata echo the hills faintly, as real folded beds do.
    bed = Y - 0.4 * surface + 5 * noise(2, 70, 40) + noise(3, 9, 9)
    strata = np.interp(bed, (85, 235), (4, 0.7)) + 0.45 * np.sin(bed / 3.6)
    level.paint(ground, EARTH, strata + bevel(ground))
    island_strata = (150 - Y) / 19 + 0.6 * np.sin(Y / 2 + 2 * noise(4, 18, 18))
    level.paint(island, EARTH, island_strata + bevel(island))
    level.scatter_pebbles(36, seed=5)
    level.grow_turf(GRASS, 7 + noise(6, 8, HEIGHT))
    return level.image()


def cave() -> Image.Image:
    ceiling = curve((0, 84, -0.6), (110, 42, 0), (220, 54, 0), (340, 34, 0), (480, 84, 0.7))
    floor = curve((0, 206, 0.5), (120, 250, 0), (230, 232, 0), (340, 262, 0), (480, 214, -0.6))
    stalactites = [(104, 15, 52), (134, 10, 28), (258, 16, 56), (286, 9, 26), (396, 13, 44)]
    stalagmites = [(92, 15, 46), (120, 10, 24), (278, 14, 40), (392, 16, 56)]
    for surface, direction, spikes in ((ceiling, 1, stalactites), (floor, -1, stalagmites)):
        for x, half_width, length in spikes:
            surface += direction * length * np.clip(1 - abs(X - x) / (1.5 * half_width), 0, 1) ** 2
    walls = abs(X - 240) + 10 * noise(7, 90, 45) < 208
    chamber = rounded(walls & ellipse(240, 148, 236, 170), 6)
    boulder = rounded(ellipse(330, 156, 36, 21) | ellipse(323, 148, 23, 21), 6)
    solid = rounded(~(chamber & (ceiling < Y) & (floor > Y)), 3) | boulder
    level = Level(solid)
    glow = np.clip(2 * (1 - coverage(solid, 16)), 0, 1) ** 0.6
    level.paint(solid, SLATE, 1.3 + 2.2 * glow + 0.7 * cobbles(24, seed=8) + bevel(solid))
    dome = 4.7 - np.hypot(X - 318, 1.3 * (Y - 138)) / 15
    level.paint(boulder, SLATE, np.maximum(dome, 2) + 0.4 * noise(9, 6, 4) + bevel(boulder))
    level.grow_turf(MOSS, 3.5 + 2 * noise(10, 22, HEIGHT))
    return level.image()


def loop() -> Image.Image:
    ground_y, centre_x, inner, outer = 244, 170, 72, 88
    centre_y = ground_y - inner - 1  # The inside of the ring is level with the ground.
    ring = disc(centre_x, centre_y, outer) & ~disc(centre_x, centre_y, inner)
    quarter_pipe = box(356, ground_y - 85, WIDTH, ground_y) & ~disc(356, ground_y - 85, 84)
    ground = (ground_y <= Y) | quarter_pipe
    level = Level(ground)
    checks = (X // 12 + (Y - ground_y) // 12) % 2
    tile_top = (Y - ground_y) % 12 == 0
    tone = np.where(ground_y + 36 <= Y, 1, 2) + checks + checks * tile_top
    level.paint(ground, EARTH, tone + bevel(ground))
    level.grow_turf(GRASS, np.full(X.shape, 6.0))
    level.solid = ground | ring  # Added after the turf, which runs on behind the ring.
    # The ring gets checks of its own that follow the curve, and a green track on the inside.
    radius = np.hypot(X - centre_x, Y - centre_y)
    sector = np.floor(np.arctan2(Y - centre_y, X - centre_x) / np.pi * 28 + 0.5)
    level.paint(ring, EARTH, 3 + (sector + (radius > 82)) % 2)
    level.paint(ring & (radius > outer - 1), EARTH, 1)
    level.paint(ring & (radius < inner + 5.4), GRASS, np.rint(inner + 4.9 - radius))
    return level.image()


def cliffs() -> Image.Image:
    solid = box(0, 252, WIDTH, HEIGHT) | box(0, 84, 48, 252) | box(0, 84, 108, 108)
    for step in range(3):
        solid |= box(48, 204 + 16 * step, 72 + 24 * step, 252)
    solid |= box(168, 0, 288, 252) & (X + Y >= 168 + 251) & (Y >= 192)  # 45 degrees up.
    solid |= box(288, 192, 336, 252)
    solid |= box(336, 168, WIDTH, 252) & (4 * (192 - Y) <= X - 336)  # 1 in 4 up.
    solid |= box(444, 96, WIDTH, 252)
    solid &= ~box(280, 192, 284, 240)  # The crevice.
    level = Level(solid)
    wear = 0.15 * noise(11, 5, 3) - np.clip((Y - 170) / 110, 0, 2)
    level.paint(solid, STONE, 2.9 + bricks(24, 12, seed=12) + wear)
    # A plain coping keeps brick joints from looking like notches in the outline.
    coping = solid & (coverage(solid, 3) < 0.999)
    level.paint(solid & (coverage(solid, 4) < 0.999), STONE, 1)
    level.paint(coping, STONE, 3 + bevel(solid))
    level.grow_turf(MOSS, 3 + 3 * noise(13, 20, HEIGHT))
    return level.image()


def thin_walls() -> Image.Image:
    floor = Y >= 252
    walls = disc(404, 176, 40) & ~disc(404, 176, 38)
    for i, thickness in enumerate((1, 2, 4, 8, 16)):
        left = 60 + 60 * i
        walls |= box(left, 152, left + thickness, 252)
    # (left end, run per unit of rise, thickness); thickness is measured vertically.
    for left, run, thickness in ((50, 1, 1), (130, 1, 2), (210, 2, 1), (320, 2, 2)):
        above_line = 105 - (X - left) // run - Y
        span = box(left, 0, left + 56 * run, HEIGHT)
        walls |= span & (above_line >= 0) & (above_line < thickness)
    level = Level(floor | walls)
    level.paint(floor, SLATE, 3 + bricks(24, 12, seed=14) - (Y - 252) / 40)
    level.paint(box(0, 252, WIDTH, 257), STEEL, 2.0 + (Y == 252) - 2 * (Y == 256))
    level.paint(walls, STEEL, 2)
    thick = walls & box(178, 152, 320, 252)
    level.paint(thick, STEEL, 2 + bevel(thick) - ((Y - 152) % 20 == 19))
    return level.image()


def facing_light(x: float, y: float, facets: int, turn: float = 0) -> Field:
    """From -1 to 1: how squarely each facet around (x, y) faces the top left."""
    step = 2 * np.pi / facets
    angle = (np.floor((np.arctan2(Y - y, X - x) - turn) / step) + 0.5) * step + turn
    return np.asarray(np.cos(angle + 0.65 * np.pi))


def shapes() -> Image.Image:
    orb, square = disc(96, 92, 48), box(244, 40, 332, 128)
    ring = disc(388, 208, 52) & ~disc(388, 208, 28)
    spokes = [(i * np.pi / 5, 24.5 if i % 2 else 64) for i in range(10)]
    star = polygon(*[(184 + r * np.sin(angle), 216 - r * np.cos(angle)) for angle, r in spokes])
    star = coverage(star, 1) > 0.5  # Blunt the one-pixel whiskers at the tips.
    level = Level(orb | square | star | ring)

    bounce_light = 1.0 * (orb & ~disc(92, 88, 48))
    level.paint(orb, JADE, np.maximum(4.9 - np.hypot(X - 80, Y - 72) / 15, 1) + bounce_light)
    level.paint(ellipse(78, 70, 5, 4), JADE, 5)

    level.paint(square, PLUM, np.rint(2.4 + 2 * facing_light(287.5, 83.5, 4, np.pi / 4)))
    table = box(259, 55, 317, 113)
    glint = (abs(X + Y - 348) < 6) | (abs(X + Y - 360) < 2)
    level.paint(table, PLUM, 3.3 - (X + Y - 314) / 90 + glint + 2 * bevel(table))

    # Each arm is a ridge, so its two facets tilt sideways, in opposite directions.
    ridge = np.floor(np.arctan2(X - 184, 216 - Y) / (np.pi / 5)).astype(int) % 10
    level.paint(star, GOLD, np.array([2, 4, 1, 3, 1, 2, 1, 4, 2, 5], dtype=float)[ridge])

    across_band = (np.hypot(X - 388, Y - 208) - 40) / 12
    tilt = np.where(abs(across_band) < 0.35, 0, np.sign(across_band))
    level.paint(ring, RUBY, np.rint(2.8 + 1.9 * tilt * facing_light(388, 208, 12)))

    for gem, palette in ((orb, JADE), (square, PLUM), (star, GOLD), (ring, RUBY)):
        level.paint(outline(gem), palette, 1)
    return level.image()


def keyed_sprite() -> Image.Image:
    cap = rounded(ellipse(48, 46, 39, 36) & (Y < 53), 5)
    gills = ellipse(48, 52, 31, 6)
    stem = rounded(ellipse(48, 74, 20, 26) & box(0, 52, 96, 88), 4)
    level = Level(cap | gills | stem)
    level.paint(gills, CREAM, np.where(X % 3 == 0, 1.0, 2.0))
    level.paint(stem, CREAM, np.where(Y < 59, 2, 4.3 - abs(X - 43) / 10))
    level.paint(outline(stem), CREAM, 0)
    level.paint(cap, RUBY, np.maximum(4.2 - np.hypot(X - 36, Y - 20) / 14, 1))
    for x, y, radius in ((33, 25, 7), (58, 20, 4), (69, 36, 6), (47, 41, 5), (20, 42, 4)):
        spot = ellipse(x, y, radius, radius - 1)
        level.paint(shifted(spot, 0, 1), RUBY, 1)
        level.paint(spot, CREAM, np.where(rim(spot, 1, 2), 3.0, 4.0) - (x > 60))
    level.paint(outline(cap), RUBY, 0)
    level.paint(gills & ~cap & ~stem & outline(level.solid), CREAM, 0)
    for side in (-1, 1):
        level.paint(ellipse(48 + 8 * side, 70, 2, 3), EARTH, 0)
        level.paint(box(47 + 8 * side, 68, 49 + 8 * side, 70), CREAM, 4)
        level.paint(ellipse(48 + 13 * side, 76, 2, 1), RUBY, 4)
    level.paint(rim(disc(48, 74, 3), 0, 1) & (Y > 75), EARTH, 0)
    level.colours[~level.solid] = (255, 0, 255)
    return Image.fromarray(level.colours[:96, :96])


def main() -> None:
    for draw in (hills, cave, loop, cliffs, thin_walls, shapes, keyed_sprite):
        path = Path(__file__).with_name(draw.__name__.replace("_", "-") + ".png")
        draw().save(path, optimize=True)
        print(f"{path.name}: {path.stat().st_size / 1000:.1f} KB")


if __name__ == "__main__":
    main()
