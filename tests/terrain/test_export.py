"""Exported code: the same answers in each language, and a ball that works in a game's loop."""

import math
import os
import random
import runpy
import subprocess
import sys
from itertools import pairwise, product

import numpy as np
import pygame
import pytest
from PIL import Image

import visualizer
from tests.helpers import SAMPLES, finish_jobs, installed, slow_but_for_one
from tests.terrain.exports import (
    HOOK_AND_DOT,
    READINGS,
    SETTINGS,
    check_answers,
    either_bounce,
    example_and_mask,
    examples_in,
    fly,
    free_ball,
    in_python,
    run_files,
    solid_rows,
    sprite_of,
    walled,
)
from visualizer.core.conventions import CONVENTIONS
from visualizer.core.geometry import ZERO, Vec, direction, turn_between
from visualizer.platformer.options import open_options
from visualizer.terrain.export.definitions import EXPORTABLE, ExportOptions
from visualizer.terrain.export.source import LANGUAGES, export_source
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.motion.ball import Ball
from visualizer.terrain.motion.bounce import nearest_pixel_point
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.workspace.files import open_file
from visualizer.workspace.user_code import CodeChoice
from visualizer.workspace.workspace import Workspace

MASKS = ["hills.png", "cave.png", "cliffs.png", "shapes.png", "thin-walls.png", "loop.png"]

LAWS = [(1, 0), (0.6, 0.2), (0, 0), (0.3, 5)]
SPRITES = [
    HOOK_AND_DOT,
    sprite_of("#"),
    sprite_of(".....", ".###.", ".#.#.", ".###.", "....."),
    sprite_of("#...", ".#..", "..#.", "...#"),
]
CRATE = sprite_of(*["####"] * 4)
SEEDS = slow_but_for_one(range(8), 0)


def floor(column, row):
    return row >= 10


@pytest.fixture
def bounce(tmp_path):
    return in_python(tmp_path)["bounce"]


@pytest.mark.parametrize("runtime", ["python", "lua", "node"])
@pytest.mark.parametrize("settings", SETTINGS, ids=lambda s: f"{s.method}-{s.radius}")
def test_each_language_gives_the_same_answers(runtime, settings, tmp_path, monkeypatch):
    check_answers(runtime, settings, tmp_path, monkeypatch)


@pytest.mark.parametrize("method", EXPORTABLE)
@pytest.mark.slow
def test_thousands_of_bounces_neither_sink_nor_stick_and_match_our_ball(method, tmp_path):
    bounce, rng, bounces, offs = (
        in_python(tmp_path, SearchSettings(method))["bounce"],
        random.Random(2),
        0,
        [],
    )
    for name in MASKS * 12:
        mask, _, is_solid = walled(name)
        at, radius, velocity = free_ball(mask, rng)
        places = []
        for (x, y, _, dx, dy), after in fly(bounce, is_solid, at, radius, velocity, 900):
            places.append(Vec(*(after or (x, y))[:2]))
            if not after:
                continue
            bounces += 1
            assert nearest_pixel_point(mask, places[-1], radius - 1e-6) is None
            assert math.hypot(*after[2:]) == pytest.approx(velocity.length)
            if bounces % 4 == 0:
                (ours,) = visualizer.bounce(
                    mask, (x - dx, y - dy), (dx, dy), ticks=1, ball=radius, method=method
                )
                offs.append(abs(turn_between(ours.velocity.degrees, Vec(*after[2:]).degrees)))
        steps = [(there - here).length for here, there in pairwise(places)]
        assert max(steps) < velocity.length + 1.5
        assert min(sum(steps[n : n + 10]) for n in range(len(steps) - 10)) > velocity.length
    assert bounces > 2000
    assert sum(off < 0.01 for off in offs) > 0.98 * len(offs)


def test_a_falling_ball_settles_on_the_ground_when_the_game_damps_it(bounce):
    mask, _, is_solid = walled("hills.png")
    for x in range(20, 460, 40):
        y, dx, dy = 20, 1, 0
        for _ in range(700):
            dy += 0.2
            x, y = x + dx, y + dy
            if after := bounce(is_solid, x, y, 4, dx, dy):
                x, y, dx, dy = after[0], after[1], 0.7 * after[2], 0.7 * after[3]
            assert not mask.is_solid(*Vec(x, y).pixel)
        assert math.hypot(dx, dy) < 1
        assert nearest_pixel_point(mask, Vec(x, y), 4 - 1e-6) is None


@pytest.mark.parametrize(
    ("ball", "after"),
    [
        ((50, 5, 4, 3, 4), None),
        ((50, 6, 4, 3, 4), None),
        ((50, 8, 4, 3, 4), (50, 4, 3, -4)),
        ((50, 8, 4, 1, -1), (50, 6, 1, -1)),
        ((50, 8, 4, 0, 0), (50, 6, 0, 0)),
        ((50, 9, 4, 1, 1), (50, 6, 1, -1)),
        ((50, 30, 4, 0, 30), (50, -18, 0, -30)),
    ],
)
def test_on_a_floor(bounce, ball, after):
    assert bounce(floor, *ball) == (after and pytest.approx(after, abs=1e-4))


def test_a_buried_ball_comes_up(bounce):
    x, y, dx, dy = bounce(floor, 50, 25, 4, 1, 1)
    assert (x, dx, dy) == pytest.approx((50, 1, -1))
    assert 4 < y <= 6


def test_a_ball_past_a_thin_wall_goes_back_to_its_own_side(bounce):
    assert bounce(lambda i, j: i == 20, 22, 5, 4, 7, 0) == pytest.approx((10, 5, -7, 0), abs=1e-4)


def test_a_ball_leaves_a_slot_of_its_own_width(bounce):
    calls = list(fly(bounce, lambda i, j: not 0 <= j < 8, (0, 4), 4, (2, 1), 10))
    assert calls[-1][0][0] > 15


def test_a_grazing_ball_leaves_a_slope_as_from_a_mirror(bounce):
    rng, offs = random.Random(3), []
    for _ in range(300):
        normal, radius = direction(rng.uniform(0, 360)), rng.uniform(1, 6)
        velocity = direction(normal.degrees + 90 + rng.uniform(6, 20)) * 3

        def is_solid(i, j, normal=normal):
            return Vec(i + 0.5, j + 0.5).dot(normal) < 0

        *_, (call, _) = fly(bounce, is_solid, normal * (radius + 3), radius, velocity, 40)
        mirrored = velocity - normal * (2 * velocity.dot(normal))
        offs.append(abs(turn_between(mirrored.degrees, Vec(*call[3:]).degrees)))
    assert sum(off > 15 for off in offs) <= 0.03 * len(offs)


@pytest.mark.parametrize("name", sorted(set(CONVENTIONS) - {"gamemaker"}))
def test_a_wrapper_speaks_its_engines_angles(name, tmp_path):
    code, convention = in_python(tmp_path, convention=name), CONVENTIONS[name]
    for degrees in range(0, 360, 45):
        normal = direction(degrees)

        def is_solid(i, j, normal=normal):
            return Vec(i + 0.5, j + 0.5).dot(normal) < -1e-9

        ours = code["surface_normal"](is_solid, 0, 0, degrees)
        assert code[f"{name}_normal"](is_solid, 0, 0, convention.angle(degrees)) == pytest.approx(
            convention.angle(ours)
        )
    assert code[f"{name}_normal"](floor, 0, -50) is None


def test_conventions_against_the_engines_themselves():
    from pyglet.math import Vec2

    for degrees in (10, 90, 170, 200, 300):
        ours, pygames, pyglets = direction(degrees), CONVENTIONS["pygame"], CONVENTIONS["pyglet"]
        assert pygame.Vector2(pygames.vector(ours)).as_polar()[1] == pytest.approx(
            pygames.angle(degrees)
        )
        assert Vec2(*pyglets.vector(ours)).heading() == pytest.approx(pyglets.angle(degrees))


@pytest.mark.parametrize(
    ("name", "loading", "new_globals"),
    [
        ("n.mjs", "m = await import('./n.mjs')", ""),
        ("n.js", "m = require('./n.js')", ""),
        ("n.js", "m = await import('./n.js')", ""),
        (
            "n.js",
            "m = globalThis; vm.runInThisContext(fs.readFileSync('n.js', 'utf8') + 'let STEP')",
            "surface_normal,bounce",
        ),
    ],
)
def test_javascript_loads_every_way_and_leaks_nothing(cli, tmp_path, name, loading, new_globals):
    cli("export", "--language", "javascript", "--out", tmp_path / name)
    (tmp_path / "load.js").write_text(f"""
        const fs = require('fs'), vm = require('vm'), before = Object.keys(globalThis);
        (async () => {{
          let m; {loading};
          const added = Object.keys(globalThis).filter((key) => !before.includes(key));
          console.log(m.surface_normal((i, j) => j >= 10, 5, 10), typeof m.bounce, added.join());
        }})();""")
    said = subprocess.check_output([installed("node"), "load.js"], cwd=tmp_path, text=True)
    assert said.strip() == f"90 function {new_globals}".strip()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("method", EXPORTABLE)
def test_a_file_is_plain_and_narrow_and_holds_the_settings(cli, tmp_path, language, method):
    out = tmp_path / "out"
    cli(
        "export",
        "--language",
        language,
        "--method",
        method,
        "--radius",
        6.5,
        "--convention",
        "pyglet",
        *("--shape", SAMPLES / "keyed-sprite.png", "--solid", "dark", "--invert"),
        "--out",
        out,
    )
    text = out.read_text(encoding="ascii")
    assert "radius = 6.5" in text.lower()
    assert [line for line in text.splitlines() if len(line.expandtabs(4)) > 100] == []


def test_the_pygame_example_plays(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(os.environ, "SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    cli("export", "--language", "python", "--out", "surface_normal.py")
    game = runpy.run_path(str(SAMPLES / "games" / "bouncing_balls.py"))
    pygame.init()
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(200, 200), button=3))
    balls, terrain = game["play"](frames=400, frames_a_second=0)
    assert not terrain.get_at((200, 200))
    assert len(balls) == 8
    assert all(ball.bounces and not terrain.get_at((ball.x, max(0, ball.y))) for ball in balls)


@pytest.mark.parametrize("speed", [9, 20, 75])
def test_a_long_move_does_not_jump_a_thin_wall(speed):
    exported = {}
    exec(export_source("python", SearchSettings(), "gamemaker"), exported)
    x, _, dx, _ = exported["bounce"](lambda column, row: column == 10, 6.5 + speed, 0, 3, speed, 0)
    assert (x, dx) == pytest.approx((7.5 - speed, -speed), abs=0.1)


def thin_cell(rng):
    """is_solid for a convex room whose wall is 1 px thick, and a test for being in the room."""
    slant, size = rng.choice([0, 0.3, 1]), rng.randint(11, 16)

    def is_within(i, j):
        return max(abs(i), abs(j)) + slant * min(abs(i), abs(j)) < size

    inside = {pixel for pixel in product(range(-size, size), repeat=2) if is_within(*pixel)}
    sides = (1, 0), (-1, 0), (0, 1), (0, -1)
    wall = {(i + di, j + dj) for i, j in inside for di, dj in sides} - inside
    return (lambda i, j: (i, j) in wall), inside.__contains__


def any_velocity(rng):
    """Many graze a wall or pass exactly through the corners of pixels."""
    degrees = 45 * rng.randrange(8) + rng.choice([0, rng.uniform(-2, 2), rng.uniform(0, 45)])
    velocity = direction(degrees) * rng.choice([0.7, 2, 5, 11, 30])
    return velocity if rng.random() < 0.7 else Vec(*map(round, velocity))


def covered(sprite, x, y):
    left, top = Vec(x, y) - sprite.size * 0.5
    offsets = list(product({math.floor(left), math.ceil(left)}, {math.floor(top), math.ceil(top)}))
    pixels = np.argwhere(sprite.mask.solid).tolist()
    return {(column + i, row + j) for row, column in pixels for i, j in offsets}


@pytest.mark.parametrize("seed", SEEDS)
def test_no_ball_leaves_a_thin_walled_room(seed, tmp_path):
    rng, bounces = random.Random(seed), 0
    for law in LAWS:
        bounce = in_python(tmp_path, tuning=ExportOptions(*law))["bounce"]
        for _ in range(12):
            (is_solid, is_inside), radius = thin_cell(rng), rng.choice([0, 0.3, 1, 2.5, 4])
            x, y = ZERO
            for _ in range(25):
                # A game that rounds its positions starts many moves a little way into the wall.
                if radius >= 1 and rng.random() < 0.5:
                    x, y = round(x), round(y)
                dx, dy = any_velocity(rng)
                after = bounce(is_solid, x + dx, y + dy, radius, dx, dy)
                x, y = after[:2] if after else (x + dx, y + dy)
                bounces += bool(after)
                assert is_inside(Vec(x, y).pixel)
    assert bounces > 200


@pytest.mark.parametrize("seed", SEEDS)
def test_a_short_move_cannot_cut_through_a_pixel(bounce, seed):
    rng, mask, cuts = random.Random(seed), Mask([[True]]), 0
    for _ in range(300):
        radius, side = rng.uniform(1, 5), direction(rng.uniform(0, 360))
        middle = Vec(0.5, 0.5) + side * (radius + rng.uniform(0, 0.5))
        move = side.perpendicular() * (radius * rng.uniform(1, 1.9))
        ends = middle - move * 0.5, middle + move * 0.5
        if not any(nearest_pixel_point(mask, end, radius) for end in ends):
            cuts += 1
            assert bounce(mask.is_solid, *ends[1], radius, *move)
    assert cuts > 50


@pytest.mark.parametrize("y", [6, 6.005, 7, 9.9, 10])
def test_a_ball_that_starts_in_the_floor_does_not_jump_a_wall(bounce, y):
    x, _, dx, _ = bounce(lambda i, j: j >= 10 or i == 20, 40, y - 9, 4, 40, -9)
    assert (x < 16, dx < 0) == (True, True)


def test_a_ball_aimed_at_a_seam_does_not_slip_through_it(bounce):
    for start, radius, speed in product(range(5), (1, 4), (21, 30 / math.sqrt(2))):
        x, *_ = bounce(lambda i, j: i == 12, start + speed, speed - 4, radius, speed, speed)
        assert x < 12


def test_a_ball_slides_along_a_floor_that_it_touches(bounce):
    assert [after for _, after in fly(bounce, floor, (0.3, 6), 4, (2.7, 0), 20)] == [None] * 20


@pytest.mark.parametrize(("restitution", "friction"), LAWS)
@pytest.mark.parametrize("radius", [2, 0], ids=["ball", "sprite"])
def test_a_bounce_follows_the_law_of_our_ball(cli, tmp_path, restitution, friction, radius):
    Image.new("RGBA", (9, 4), "red").save(tmp_path / "sheet.png")
    shape = "--shape", tmp_path / "sheet.png", "--shape-crop", "5,0,4,4"
    law = "--restitution", restitution, "--friction", friction
    cli("export", "--language", "python", *law, *shape, "--out", tmp_path / "n.py")
    bounce = either_bounce(runpy.run_path(str(tmp_path / "n.py")))
    ours = Ball(Vec(0, 0), Vec(0, 0), restitution=restitution, friction=friction)
    leaving = ours.rebound(Vec(3, 4), Vec(0, -1))
    expected = (*Vec(48.5, 8) + leaving * 0.5, *leaving)
    assert bounce(floor, 50, 10, radius, 3, 4) == pytest.approx(expected, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("radius", [4, 0], ids=["ball", "sprite"])
def test_restitution_and_friction_slow_a_falling_body_to_a_creep(tmp_path, radius):
    bounce = either_bounce(in_python(tmp_path, tuning=ExportOptions(0.5, 1, CRATE)))
    _, _, is_solid = walled("hills.png")
    for x in range(20, 460, 40):
        flight = list(fly(bounce, is_solid, (x, 20), radius, (1, 0), 900, gravity=0.2))
        assert math.dist(flight[-60][0][:2], flight[-1][0][:2]) < 4


@pytest.mark.parametrize("seed", SEEDS)
def test_no_sprite_ends_in_solid_or_leaves_a_thin_walled_room(seed, tmp_path):
    rng, bounces = random.Random(seed), 0
    for sprite, law in zip(SPRITES, rng.sample(LAWS, 4), strict=True):
        bounce_shape = in_python(tmp_path, tuning=ExportOptions(*law, sprite))["bounce_shape"]
        for _ in range(10):
            (is_wall, is_inside), x, y = thin_cell(rng), 0, 0
            specks = {(rng.randint(-9, 9), rng.randint(-9, 9)) for _ in range(8)}
            specks -= covered(sprite, x, y)

            def is_solid(i, j, is_wall=is_wall, specks=specks):
                return is_wall(i, j) or (i, j) in specks

            for _ in range(40):
                dx, dy = any_velocity(rng)
                after = bounce_shape(is_solid, x + dx, y + dy, dx, dy)
                x, y = after[:2] if after else (x + dx, y + dy)
                bounces += bool(after)
                assert all(is_inside(at) and at not in specks for at in covered(sprite, x, y))
                assert not after or math.hypot(*after[2:]) <= math.hypot(dx, dy) + 1e-9
    assert bounces > 400


@pytest.mark.parametrize(
    ("is_solid", "call", "after"),
    [
        (floor, (50, 8, 3, 4), None),
        (floor, (50.3, 8, 2.7, 0), None),
        (floor, (50, 8 + 1e-9, 0, 0), (50, 8, 0, 0)),
        (floor, (50.25, 20, 0, 0), (50.25, 8, 0, 0)),
        (lambda i, j: True, (50, 20, 1, 2), (49, 18, -1, -2)),
        (lambda i, j: not 6 <= j < 10, (53, 9, 3, 1), (53, 8, 3, 0)),
        (lambda i, j: i == 20, (100, 5, 90, 0), (-64, 5, -90, 0)),
        (lambda i, j: (i, j) == (20, 5), (30, 5, 20, 0), (6, 5, -20, 0)),
    ],
)
def test_a_crate(tmp_path, is_solid, call, after):
    bounce_shape = in_python(tmp_path, tuning=ExportOptions(sprite=CRATE))["bounce_shape"]
    assert bounce_shape(is_solid, *call) == (after and pytest.approx(after, abs=1e-12))


def test_a_sprite_leaves_a_slope_as_from_a_mirror(tmp_path):
    bounce = either_bounce(in_python(tmp_path, tuning=ExportOptions(sprite=CRATE)))
    rng, offs = random.Random(3), []
    for _ in range(100):
        normal = direction(rng.uniform(0, 360))
        velocity = direction(normal.degrees + 90 + rng.uniform(10, 170)) * 3

        def is_solid(i, j, normal=normal):
            return Vec(i + 0.5, j + 0.5).dot(normal) < 0

        *_, (call, _) = fly(bounce, is_solid, normal * 6, 0, velocity, 20)
        mirrored = velocity - normal * (2 * velocity.dot(normal))
        offs.append(abs(turn_between(mirrored.degrees, Vec(*call[3:]).degrees)))
    assert sum(off > 15 for off in offs) <= 5


def test_a_shape_is_checked_before_anything_is_written(cli, tmp_path):
    export, sprite = ("export", "--language", "lua", "--out"), tmp_path / "sprite.png"
    Image.new("RGBA", (4, 4), "red").save(sprite)
    assert "needs --shape" in cli(*export, tmp_path / "n", "--shape-crop", "0,0,2,2").err
    assert "would be lost" in cli(*export, sprite, "--shape", sprite).err
    assert list(tmp_path.iterdir()) == [sprite]


def rows_by_pygame(example, image, mask):
    code = {"image": pygame.image.load(image)}
    exec(example, code)
    columns, rows = range(-2, mask.width + 2), range(-2, mask.height + 2)
    return ["".join("01"[code["is_solid"](i, j)] for i in columns) for j in rows]


@pytest.mark.parametrize("reading", READINGS, ids=str)
def test_the_example_for_pygame_reads_the_image_as_we_do(cli, tmp_path, reading):
    (example, *_), mask = example_and_mask(cli, tmp_path, "python", *reading)
    assert rows_by_pygame(example, tmp_path / "terrain.png", mask) == solid_rows(mask)


def test_the_example_says_what_it_cannot_do(cli, tmp_path):
    image, out = Image.open(SAMPLES / "keyed-sprite.png").quantize(8), tmp_path / "n.py"
    image.putpalette([9] * 24)
    image.save(tmp_path / "twins.png")
    flags = "--solid", "index:1", "--crop", "1,2,90,90", "--clean", 3, "--out", out
    cli("export", "--language", "python", "--test-vectors", tmp_path / "twins.png", *flags)
    text = out.read_text().replace("\n#", "")
    for words in ("You must write palette_index", "1, 2, 90, 90", "fewer than 3 pixels"):
        assert words in text


def test_the_window_exports_its_ball_and_its_rule(tmp_path):
    image, workspace, sources = SAMPLES / "keyed-sprite.png", Workspace(), []
    open_file(workspace, image, open_options(invert=True, outside="solid"))
    finish_jobs(workspace.jobs)
    ball = {"restitution": 0.25, "friction": 0.5, "shape": str(image), "shape_crop": [40, 40, 6, 5]}
    workspace.modes["ball"].change(**ball)
    workspace.code.with_source(CodeChoice("python"), "n.py", sources.append)
    finish_jobs(workspace.jobs)
    code, mask = {}, workspace.session.image.mask
    exec(sources[0], code)
    assert [code[name] for name in ("RESTITUTION", "FRICTION", "SHAPE_WIDTH")] == [0.25, 0.5, 6]
    assert mask.solid_pixels == 96 * 96 - 4156
    assert rows_by_pygame(examples_in(sources[0])[0], image, mask) == solid_rows(mask)


@pytest.mark.parametrize("lua", slow_but_for_one(["lua5.4", "luajit"], "lua5.4"))
def test_two_lua_exports_keep_their_own_functions(tmp_path, lua):
    files = {
        f"{name}.lua": export_source("lua", SearchSettings(), "godot", tuning=ExportOptions(share))
        for name, share in (("lively", 1), ("dull", 0.5))
    }
    files["game.lua"] = """
        local function floor(_, j) return j >= 10 end
        local function rise(f) return ("%g"):format(select(4, f(floor, 50, 8, 4, 0, 4))) end
        local lively, dull = require("lively"), require("dull")
        print(rise(lively.bounce), rise(dull.bounce), rise(bounce), dull(floor, 5, 10) == 90)
        package.loaded.lively = nil
        print(require("lively").bounce == bounce, dull.surface_normal(floor, 5, 10) == 90)"""
    printed = run_files(tmp_path, files, [[lua, "game.lua"]])
    assert printed.split() == ["-4", "-2", "-4", "true", "true", "true"]


@pytest.mark.parametrize("method", EXPORTABLE)
@pytest.mark.parametrize(
    ("language", "name", "command"),
    [
        ("python", "n.py", [sys.executable, "-c", "import n; print(n.self_test())"]),
        ("lua", "n.lua", ["lua5.4", "-e", "print(require('n').self_test())"]),
        ("javascript", "n.js", ["node", "-p", "require('./n.js').self_test()"]),
    ],
)
def test_the_normal_alone_gives_the_same_answers(cli, tmp_path, method, language, name, command):
    flags = "--only", "normal", "--method", method, "--test-vectors", SAMPLES / "cave.png"
    assert cli("export", "--language", language, *flags, "--out", tmp_path / name).status == 0
    assert "bounce" not in (tmp_path / name).read_text().lower()
    assert run_files(tmp_path, {}, [command]).strip() == "24"


def test_the_linear_normal_in_python_is_short_enough_to_teach_from(cli, tmp_path):
    cli("export", "--language", "python", "--only", "normal", "--out", tmp_path / "n.py")
    assert len((tmp_path / "n.py").read_text().splitlines()) <= 70


WATCH_THE_DEMO = """
import random, runpy, sys, pygame
class Clock:
    frames = rises = 0
    def tick(self, rate):
        demo = sys._getframe(1).f_globals
        assert not any(demo["is_solid"](int(x // 1), int(y // 1)) for x, y, _, _ in demo["balls"])
        self.frames, self.rises = self.frames + 1, self.rises + any(b[3] < 0 for b in demo["balls"])
        if self.frames == 200:
            print(self.rises, sum(demo["is_solid"](x, 90) for x in range(demo["width"])))
            pygame.event.post(pygame.event.Event(pygame.QUIT))
pygame.time.Clock = Clock
random.seed(1)
sys.path.insert(0, "out")
runpy.run_path("out/n_demo.py")
"""


@pytest.mark.parametrize(
    ("flags", "reading"),
    [
        ((), {}),
        (("--only", "normal", "--invert"), {"invert": True}),
        (("--crop", "40,30,300,200"), {"crop": (40, 30, 300, 200)}),
    ],
)
def test_the_demo_throws_balls_on_the_image(cli, tmp_path, monkeypatch, flags, reading):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    image = tmp_path / "my $cave é 😀.png"
    image.write_bytes((SAMPLES / "cave.png").read_bytes())
    out = tmp_path / "out" / "n.py"
    assert cli("export", "--language", "python", "--demo", image, *flags, "--out", out).status == 0
    printed = run_files(tmp_path, {"watch.py": WATCH_THE_DEMO}, [[sys.executable, "watch.py"]])
    rises, solid = map(int, printed.split()[-2:])
    assert (rises > 20, solid) == (True, visualizer.load_mask(image, **reading).solid[90].sum())


@pytest.mark.parametrize(
    ("language", "name", "said"),
    [("lua", "n.lua", "--language python"), ("python", "a-b.py", "import")],
)
def test_a_demo_that_could_not_run_is_refused(cli, tmp_path, language, name, said):
    flags = "--demo", SAMPLES / "cave.png", "--out", tmp_path / name
    outcome = cli("export", "--language", language, *flags)
    assert (outcome.status, said in outcome.err, [*tmp_path.glob("*.py")]) == (2, True, [])
