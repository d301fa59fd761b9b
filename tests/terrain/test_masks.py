import json
import re
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.helpers import HILLS, SAMPLES, SHARED, needs_shared, png_bytes
from visualizer import InputError, Mask, load_mask
from visualizer.core.geometry import Vec
from visualizer.terrain.masks.outline import nearest_outline_point


@pytest.fixture
def solid_of(tmp_path):
    def read(content, rule="auto", name="image.png", **options):
        path = tmp_path / name
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            Image.fromarray(np.array(content, np.uint8)).save(path)
        return load_mask(path, solid=rule, **options)

    return read


def words(*values):
    return struct.pack(f">{len(values)}H", *values)


@pytest.mark.parametrize(
    ("depth", "colour_type", "row", "chunks", "rule", "expected"),
    [
        (16, 0, words(0x0200, 0x7F00, 0x8100), {}, "dark", [1, 1, 0]),
        (16, 0, words(0x1234, 0x1235, 0xFFFF), {"tRNS": words(0x1234)}, "alpha", [0, 1, 1]),
        (4, 0, b"\x05\xf0", {"tRNS": words(5)}, "alpha", [1, 0, 1]),
        (2, 0, bytes([0b00_01_11_00]), {"tRNS": words(3)}, "alpha", [1, 1, 0]),
        (1, 0, bytes([0b101_00000]), {"tRNS": words(1)}, "alpha", [0, 1, 0]),
        (8, 0, b"\0\1\0", {"tRNS": words(0)}, "alpha", [0, 1, 0]),
        (8, 2, b"\1\2\3\1\2\4\0\0\0", {"tRNS": words(1, 2, 3)}, "alpha", [0, 1, 1]),
        (
            16,
            2,
            words(*[0x1234] * 3, *[0x1200] * 3, *[0x3434] * 3),
            {"tRNS": words(*[0x1234] * 3)},
            "alpha",
            [0, 1, 1],
        ),
        (16, 4, words(0, 0x7F00, 0, 0x8000, 0xFFFF, 0xFFFF), {}, "dark", [0, 1, 0]),
        (8, 3, b"\0\1\2", {"PLTE": bytes(6) + b"\xff" * 3, "tRNS": b"\0"}, "alpha", [0, 1, 1]),
        (8, 3, b"\0\1\2", {"PLTE": bytes(9)}, "index:0,2", [1, 0, 1]),
        (8, 4, b"\0\xff\x09\xff\x09\0", {}, "key:#000000", [0, 1, 0]),
        (
            8,
            0,
            b"\0\xff\0",
            {"zTXt": b"k\0\0" + zlib.compress(b"x" * 3_000_000)},
            "dark",
            [1, 0, 1],
        ),
    ],
    ids=lambda value: value if isinstance(value, str | int) else "",
)
def test_png_layouts(solid_of, depth, colour_type, row, chunks, rule, expected):
    mask = solid_of(png_bytes(3, 1, depth, colour_type, [row], **chunks), rule)
    assert mask.solid[0].tolist() == [bool(value) for value in expected]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("alpha", [1, 1, 1, 0, 0]),
        ("alpha:1", [1, 1, 1, 1, 0]),
        ("alpha:0", [1, 1, 1, 1, 1]),
        ("dark", [1, 0, 1, 0, 0]),
        ("dark:50", [1, 0, 0, 0, 0]),
        ("light", [0, 1, 0, 0, 0]),
        ("KEY:#FF00ff", [1, 1, 0, 0, 0]),
        ("colour:#000000,#ff00ff", [1, 0, 1, 0, 0]),
    ],
)
def test_rules(solid_of, rule, expected):
    pixels = [
        [(0, 0, 0, 255), (255, 255, 255, 128), (255, 0, 255, 255), (0, 0, 0, 127), (0, 0, 0, 0)]
    ]
    assert solid_of(pixels, rule).solid[0].astype(int).tolist() == expected
    assert (~solid_of(pixels, rule, invert=True).solid[0]).astype(int).tolist() == expected


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("alpah", "Did you mean 'alpha'"),
        ("alpha:256", "0 to 255"),
        ("dark:x", "whole number"),
        ("key", "key:#ff00ff"),
        ("key:#ff00", "#RRGGBB"),
        ("index:1", "needs a palette"),
    ],
)
def test_bad_rules(solid_of, rule, message):
    with pytest.raises(InputError, match=message):
        solid_of([[(0, 0, 0)]], rule)


@pytest.mark.parametrize(
    ("sky", "ground", "rule"),
    [
        ((0, 0, 0, 0), (255, 0, 255, 255), "alpha"),
        ((255, 0, 255, 255), (0, 0, 0, 255), "key:#ff00ff"),
        ((255, 255, 255), (0, 0, 0), "dark"),
        ((0, 0, 0), (200, 90, 30), "key:#000000"),
        ((120, 180, 250), (90, 60, 30), "key:#78b4fa"),
        ((255, 255, 255), (190, 190, 190), "key:#ffffff"),
        ((0, 0, 0, 0), (9, 9, 9, 90), "alpha:1"),
    ],
)
def test_auto_finds_the_ground(solid_of, sky, ground, rule):
    mask = solid_of([[sky] * 40] * 10 + [[ground] * 40] * 20)
    assert mask.rule == rule
    assert mask.solid[10:].all()
    assert not mask.solid[:10].any()


def test_auto_cuts_a_soft_edge_between_two_colours_half_way(solid_of):
    shares = np.clip((np.arange(200)[:, None] - 60.5 - np.arange(60) / 6) / 4 + 0.5, 0, 1)[
        ..., None
    ]
    mask = solid_of(np.round((1 - shares) * (120, 40, 40) + shares * (220, 210, 180)))
    assert mask.rule == "dark:137"
    assert np.mean(mask.solid != (shares[..., 0] < 0.5)) < 0.001


def test_auto_calls_a_texture_solid_throughout(solid_of):
    mask = solid_of(np.random.default_rng(0).integers(90, 170, (32, 32, 3)))
    assert "Everything is solid" in mask.warning()


@pytest.mark.parametrize("suffix", ["bmp", "gif", "tiff", "tga", "jpg"])
def test_other_formats(solid_of, suffix):
    mask = solid_of([[255] * 16] * 8 + [[0] * 16] * 8, name=f"image.{suffix}")
    assert mask.solid_pixels == 128
    assert mask.solid[8:].all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"hello", "not an image"),
        (HILLS.read_bytes()[:20], "cut off"),
        (HILLS.read_bytes()[:3000], "cut off"),
        (png_bytes(16385, 16384, 1, 0, []), "too large at 16385x16384"),
        (png_bytes(65537, 1, 1, 0, []), "65,536 on a side"),
    ],
    ids=["empty", "text", "header", "pixels", "area", "side"],
)
def test_bad_files_are_named(solid_of, content, message):
    with pytest.raises(InputError, match=f"image.png: .*{message}"):
        solid_of(content)


def test_the_largest_mask_opens(solid_of):
    rows = [b"\xff" * 8192] * 4095 + [bytes(8192)]
    assert solid_of(png_bytes(65536, 4096, 1, 0, rows)).solid_pixels == 65536


@pytest.mark.parametrize("outside", ["air", "solid", "extend"])
def test_outside(outside):
    mask = Mask([[1, 0], [0, 1]], outside=outside)
    expected = {"air": [False, False], "solid": [True, True], "extend": [True, False]}[outside]
    assert [mask.is_solid(-1, -5), mask.is_solid(7, 0)] == expected
    one_by_one = [[mask.is_solid(x, y) for x in range(-2, 4)] for y in range(-2, 3)]
    assert mask.region((-2, -2, 4, 3)).tolist() == one_by_one


@given(st.integers(0, 999), st.floats(-400, 700), st.floats(-400, 700))
def test_snapping_finds_the_nearest_edge_of_any_speck(seed, x, y):
    specks = np.random.default_rng(seed).choice([5, 126, 127, 128, 129, 256, 290], (3, 2))
    solid = np.zeros((300, 300), bool)
    solid[specks[:, 1], specks[:, 0]] = True
    point = Vec(x, y)
    gaps = np.hypot(*(np.clip(point, specks, specks + 1) - point).T)
    if gaps.min() > 0:
        assert (nearest_outline_point(Mask(solid), point) - point).length == pytest.approx(
            gaps.min()
        )


def test_the_frame_is_not_outline():
    assert nearest_outline_point(Mask(np.ones((9, 9))), Vec(0, 0)) is None
    assert nearest_outline_point(Mask([[0] * 9] + [[1] * 9] * 8), Vec(4.5, 20)) == (4.5, 1)


def test_every_sample_has_a_surface():
    masks = [load_mask(path) for path in SAMPLES.glob("*.png")]
    assert len(masks) >= 6
    assert not any(mask.warning() for mask in masks)


@needs_shared
def test_pngsuite():
    for name, expected in json.loads((SHARED / "pngsuite-expected.json").read_text()).items():
        for rule in ("alpha", "dark"):
            least, most = expected[rule]
            assert (
                least <= load_mask(SHARED / "pngsuite" / name, solid=rule).solid_pixels <= most
            ), name


@needs_shared
def test_auto_agrees_with_real_games():
    index = (SHARED / "masks" / "INDEX.md").read_text()
    entries = re.findall(r"\| (\S+png) \| `(.*?)` \| (\d+)", index)
    assert len(entries) == 17
    for name, rule, solid_pixels in entries:
        ours, theirs = (load_mask(SHARED / "masks" / name, solid=r).solid for r in ("auto", rule))
        assert theirs.sum() == int(solid_pixels)
        assert (ours & theirs).sum() / (ours | theirs).sum() >= 0.9, name


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "tiff"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_ignored_as_games_ignore_it(tmp_path, suffix, orientation):
    pixels, exif = np.full((32, 64), 255, np.uint8), Image.Exif()
    pixels[:16, :16], exif[274] = 0, orientation
    Image.fromarray(pixels).save(path := tmp_path / f"a.{suffix}", exif=exif)
    assert np.array_equal(load_mask(path, solid="dark").solid, pixels == 0)


def test_an_apngs_default_image_is_the_one_read(tmp_path):
    default, *frames = (Image.new("L", (8, 8), shade) for shade in (0, 255, 254))
    default.save(tmp_path / "a.png", save_all=True, append_images=frames, default_image=True)
    assert load_mask(tmp_path / "a.png", solid="dark").solid_pixels == 64
