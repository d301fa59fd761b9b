"""Exported code: the same answers in each language, and a ball that works in a game's loop."""

import math
import os
import random
import runpy
import subprocess
from itertools import pairwise

import pygame
import pytest

import visualizer
from tests.exports import SETTINGS, check_answers, fly, free_ball, in_python, walled
from tests.helpers import SAMPLES, installed, slow_but_for_one
from visualizer.core.conventions import CONVENTIONS
from visualizer.core.geometry import Vec, direction, turn_between
from visualizer.motion.surface import nearest_pixel_point
from visualizer.normals.export.source import EXPORTABLE, LANGUAGES, export_source
from visualizer.normals.probing import SearchSettings

MASKS = ["hills.png", "cave.png", "cliffs.png", "shapes.png", "thin-walls.png", "loop.png"]


def floor(column, row):
    return row >= 10


@pytest.fixture
def bounce(tmp_path):
    return in_python(tmp_path)["bounce"]


@pytest.mark.parametrize("runtime", ["python", "lua", "node"])
@pytest.mark.parametrize("settings", SETTINGS, ids=lambda s: f"{s.method}-{s.radius}")
def test_each_language_gives_the_same_answers(runtime, settings, tmp_path, monkeypatch):
    check_answers(runtime, settings, tmp_path, monkeypatch)


@pytest.mark.parametrize("method", slow_but_for_one(EXPORTABLE, "linear"))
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
