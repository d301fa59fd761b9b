"""A sprite on pixel terrain: its contacts, its way out and its flight."""

import itertools
import math
import random

import numpy as np
import pytest
from PIL import Image

from tests.helpers import SAMPLES
from visualizer import InputError, Mask, bounce, load_mask, probe
from visualizer.terrain.masks.sprite import read_sprite

CAR = SAMPLES / "sprites" / "car.png"
Y, X = np.indices((120, 160)) + 0.5
BOX = Mask(np.ones((12, 12)))
DISC = Mask(np.hypot(*np.indices((12, 12)) - 5.5) < 6)


def overlaps(terrain, shape, x, y):
    """By squares, and slowly."""
    left, top = x - shape.width / 2, y - shape.height / 2
    places = ({math.floor(at + 1e-6), math.ceil(at - 1e-6)} for at in (left, top))
    return any(
        terrain.is_solid(column + across, row + down)
        for column, row in itertools.product(*places)
        for down, across in np.argwhere(shape.solid).tolist()
    )


def ragged(chance):
    """Hollow, or in pieces."""
    rows = [[chance.random() < 0.4 for _ in range(7)] for _ in range(chance.randint(1, 8))]
    rows[0][0] = True
    return Mask(rows)


def test_a_disc_in_a_floor_has_its_contact_under_its_middle():
    found = probe(Mask(Y > 60), (80, 57), shape=DISC).to_dict()
    assert (found["contact"], found["way_out"], found["normal_deg"]) == ([80, 60], [0, -3], 90)
    assert found["overlap_pixels"] == DISC.solid[-3:].sum()
    assert found["first_pixel"] == [75, 60]


@pytest.mark.parametrize(
    ("terrain", "at", "normals"),
    [
        ((Y > 60) | (X > 100), (91, 51), [90, 180]),
        ((Y > 60) & (X > 100), (91, 51), [135]),
        (90 - abs(X - 80) < Y, (80, 69), [45, 135]),
        ((Y > 60) & (np.hypot(X - 80, Y - 60) > 50), (80, 99), [90]),
        (100 - X * math.tan(math.radians(30)) < Y, (80, 38), [120]),
        (abs(X - 80.5) < 0.6, (71, 50), [180]),
    ],
    ids=["corner", "ledge", "valley", "crater", "slope", "thin wall"],
)
def test_contacts(terrain, at, normals):
    contacts = probe(
        Mask(terrain), at, shape=Mask(np.ones((24, 24))), method="refined", radius=5
    ).to_dict()["contacts"]
    assert sorted(each["normal_deg"] for each in contacts) == pytest.approx(normals, abs=16)


def test_a_car_stands_on_two_wheels(cli, tmp_path):
    (tmp_path / "floor.png").write_bytes(Mask(Y > 60).to_png())
    at = ("--at", "80,50", "--at", "80,20")
    touching, clear = cli("probe", tmp_path / "floor.png", "--shape", CAR, *at, "--json").lines
    assert [each["normal_deg"] for each in touching["contacts"]] == [90, 90]
    assert (clear["overlap_pixels"], clear["contact"], clear["way_out"]) == (0, None, [0, 0])


def test_the_way_out_frees_it_and_no_shorter_one_does():
    chance, terrain = random.Random(1), load_mask(SAMPLES / "cave.png")
    tried = 0
    while tried < 25:
        shape, x, y = ragged(chance), chance.randrange(960) / 2, chance.uniform(0, 300)
        found = probe(terrain, (x, y), shape=shape).to_dict()
        if found["overlap_pixels"] and (out := found["way_out"]) and math.hypot(*out) < 5:
            tried += 1
            assert not overlaps(terrain, shape, x + out[0], y + out[1])
            shorter = (
                e
                for e in itertools.product(np.arange(-5, 5, 0.5), repeat=2)
                if math.hypot(*e) < math.hypot(*out) - 1e-6
            )
            assert all(overlaps(terrain, shape, x + dx, y + dy) for dx, dy in shorter)


@pytest.mark.parametrize("seed", range(12))
def test_swept_it_never_sinks_in_nor_leaves_a_room_with_walls_of_one_pixel(seed):
    chance = random.Random(seed)
    inner = [
        abs(X - 80) + abs(Y - 60) < 50,
        np.hypot(X - 80, Y - 60) < 45,
        (abs(X - 80) < 60) & (abs(Y - 60) < 40),
    ][seed % 3]
    wall = ~inner & np.any([np.roll(inner, by, axis) for by in (-1, 1) for axis in (0, 1)], axis=0)
    specks = np.random.default_rng(seed).random(wall.shape) < 0.002
    terrain, shape, speed = Mask(wall | specks), ragged(chance), chance.choice((2, 9, 60))
    velocity = chance.choice([(speed, speed), (speed, 0), (chance.uniform(-1, 1) * speed, speed)])
    physics = {"gravity": chance.choice((0, 0.4)), "restitution": chance.choice((0, 0.6, 1))}
    ticks = list(
        bounce(terrain, (80, 60), velocity, shape=shape, ticks=600 // (10 + speed), **physics)
    )
    assert any(tick.bounces for tick in ticks)
    for tick in ticks:
        assert not overlaps(terrain, shape, *tick.at)
        assert inner[math.floor(tick.at.y - shape.height / 2 + 0.5), math.floor(tick.at.x - 3)]


def test_it_bounces_as_high_as_it_fell_and_with_losses_comes_to_rest():
    floor, drop = Mask(Y > 100), {"shape": BOX, "gravity": 0.25, "ticks": 400}
    lively = list(bounce(floor, (80, 30), (0, 0), **drop))
    assert min(tick.at.y for tick in lively[300:]) == pytest.approx(30, abs=0.3)
    *_, last = bounce(floor, (80, 30), (1, 0), restitution=0.5, friction=0.3, **drop)
    assert (last.status, last.at.y) == ("resting", pytest.approx(94))


@pytest.mark.parametrize("degrees", [15, 30, 60])
def test_it_slides_down_a_slope_unless_friction_holds_it(degrees):
    tangent = math.tan(math.radians(degrees))
    slope, drop = (
        Mask(30 + (X - 20) * tangent < Y),
        {"shape": BOX, "gravity": 0.2, "restitution": 0},
    )
    slid, held = (
        list(bounce(slope, (26, 23.5), (0, 0), friction=mu, ticks=25, **drop))[-1].at.x - 26
        for mu in (0, 1.5 * tangent)
    )
    smooth = 0.2 * 25**2 / 2 * math.sin(2 * math.radians(degrees)) / 2
    assert (slid, held) == (pytest.approx(smooth, rel=0.3), pytest.approx(0, abs=2))


def test_discrete_motion_tunnels_where_swept_does_not():
    wall = Mask(abs(X - 80.5) < 0.6)
    ends = {
        motion: list(bounce(wall, (35, 60), (30, 0), shape=BOX, ticks=3, motion=motion))
        for motion in ("swept", "discrete")
    }
    assert ends["swept"][-1].velocity == pytest.approx((-30, 0))
    assert [tick.fault.kind for tick in ends["discrete"] if tick.fault] == ["tunnelled"]


@pytest.mark.parametrize(
    ("size", "colour", "words"),
    [((8, 8), (0, 0, 0, 0), "no solid pixel"), ((600, 8), "red", "choose one cell")],
)
def test_a_sprite_that_cannot_be_used(tmp_path, size, colour, words):
    Image.new("RGBA", size, colour).save(tmp_path / "s.png")
    with pytest.raises(InputError, match=words):
        read_sprite(tmp_path / "s.png")


@pytest.mark.parametrize(("mode", "colour"), [("RGBA", "white"), ("RGB", "white"), ("RGB", "red")])
def test_an_opaque_block_is_solid_all_over(tmp_path, mode, colour):
    Image.new(mode, (5, 4), colour).save(tmp_path / "s.png")
    assert read_sprite(tmp_path / "s.png").mask.solid_pixels == 20


def test_a_start_with_no_room():
    with pytest.raises(InputError, match="no room for the sprite"):
        bounce(Mask(Y > 0, outside="solid"), (80, 60), (1, 0), shape=BOX, ticks=1)
