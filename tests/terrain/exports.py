"""One set of answers for every exported language, and a driver that asks each for its own.

A driver reads mask.txt (rows of 0 and 1) and calls.txt (x, y, radius, dx, dy a line, where a radius
of 0 means the sprite). It prints the count from self_test, a floor's normal from godot_normal, and
then each call's result or "none".
"""

import math
import random
import re
import runpy
import shutil
import sys
import textwrap
from functools import cache

import pytest
from PIL import Image

from tests.helpers import DATA, SAMPLES
from tests.hosts import love_game, run_in
from visualizer import load_mask
from visualizer.core.geometry import Vec, direction
from visualizer.terrain.audit.comparing import checks_from
from visualizer.terrain.export.definitions import ExportOptions
from visualizer.terrain.export.source import export_source
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.sprite import Sprite
from visualizer.terrain.motion.bounce import nearest_pixel_point
from visualizer.terrain.normals.probing import SearchSettings

PYTHON = """
import n
rows = open("mask.txt").read().split()
def is_solid(i, j): return not (0 <= j < len(rows) and 0 <= i < len(rows[0])) or rows[j][i] == "1"
print(n.self_test())
print(n.godot_normal(lambda i, j: j >= 10, 50, 10, -1.3))
for line in open("calls.txt"):
    x, y, r, dx, dy = map(float, line.split())
    after = n.bounce(is_solid, x, y, r, dx, dy) if r else n.bounce_shape(is_solid, x, y, dx, dy)
    print(*after or ["none"])
"""
LUA = """
assert(require("n")(function() end, 5, 5) == nil)
local rows = {}
for row in io.lines("mask.txt") do rows[#rows + 1] = row end
local function is_solid(i, j)
  return i < 0 or i >= #rows[1] or not rows[j + 1] or rows[j + 1]:byte(i + 1) == 49
end
print(self_test())
print(godot_normal(function(_, j) return j >= 10 end, 50, 10, -1.3))
for line in io.lines("calls.txt") do
  local v = {}
  for word in line:gmatch("%S+") do v[#v + 1] = tonumber(word) end
  local after = v[3] > 0 and { bounce(is_solid, v[1], v[2], v[3], v[4], v[5]) }
    or { bounce_shape(is_solid, v[1], v[2], v[4], v[5]) }
  print(after[1] and table.concat(after, " ") or "none")
end
"""
JAVASCRIPT = """
import { readFileSync } from "node:fs";
import { bounce, bounce_shape, godot_normal, self_test } from "./n.mjs";
const lines = (name) => readFileSync(name, "utf8").trim().split("\\n");
const rows = lines("mask.txt"), isSolid = (i, j) => rows[j]?.[i] !== "0";
console.log(self_test());
console.log(godot_normal((i, j) => j >= 10, 50, 10, -1.3));
for (const line of lines("calls.txt")) {
  const [x, y, r, dx, dy] = line.split(" ").map(Number);
  const after = r ? bounce(isSolid, x, y, r, dx, dy) : bounce_shape(isSolid, x, y, dx, dy);
  console.log(after?.join(" ") ?? "none");
}
"""
GDSCRIPT = """extends SceneTree
const N = preload("n.gd")
class Floor:
	func is_solid(_i, j): return j >= 10
var rows
func is_solid(i, j):
	return i < 0 or j < 0 or j >= rows.size() or i >= rows[0].length() or rows[j][i] == "1"
func lines(name): return FileAccess.get_file_as_string(name).split("\\n", false)
func _init():
	rows = lines("mask.txt")
	print(N.self_test())
	print(N.godot_normal(Floor.new(), 50, 10, -1.3))
	for line in lines("calls.txt"):
		var v = JSON.parse_string("[%s]" % line.replace(" ", ","))
		var after = N.bounce(self, v[0], v[1], v[2], v[3], v[4]) if v[2] else null
		if not v[2]: after = N.bounce_shape(self, v[0], v[1], v[3], v[4])
		print("none" if after == null else "%.9f %.9f %.9f %.9f" % after)
	quit()
"""
CSHARP = """
using System; using System.IO; using System.Linq;
class Driver { static void Main() {
  var rows = File.ReadAllLines("mask.txt");
  Func<int, int, bool> isSolid = (i, j) =>
    i < 0 || j < 0 || j >= rows.Length || i >= rows[0].Length || rows[j][i] == '1';
  Console.WriteLine(PixelTerrain.SelfTest());
  Console.WriteLine(PixelTerrain.GodotNormal((i, j) => j >= 10, 50, 10, -1.3));
  foreach (var line in File.ReadAllLines("calls.txt")) {
    var v = line.Split(' ').Select(double.Parse).ToArray();
    var after = v[2] > 0 ? PixelTerrain.bounce(isSolid, v[0], v[1], v[2], v[3], v[4])
      : PixelTerrain.bounce_shape(isSolid, v[0], v[1], v[3], v[4]);
    if (after == null) { Console.WriteLine("none"); continue; }
    var ball = after.Value;
    Console.WriteLine(ball.x + " " + ball.y + " " + ball.dx + " " + ball.dy);
  }
} }
"""
# The language, the suffix, the driver, and the commands that run it.
RUNTIMES = {
    "python": ("python", "py", PYTHON, [[sys.executable, "driver.py"]]),
    "lua": ("lua", "lua", LUA, [["lua5.4", "driver.lua"]]),
    "luajit": ("lua", "lua", LUA, [["luajit", "driver.lua"]]),
    "love": ("lua", "lua", LUA, [["love", "."]]),
    "node": ("javascript", "mjs", JAVASCRIPT, [["node", "driver.mjs"]]),
    "godot": ("gdscript", "gd", GDSCRIPT, [["godot", "--headless", "-s", "driver.gd"]]),
    "mono": (
        "csharp",
        "cs",
        CSHARP,
        [["mcs", "-warnaserror", "driver.cs", "n.cs"], ["mono", "driver.exe"]],
    ),
}
# A solid rule, whether it is inverted, and the outside.
READINGS = [
    ("auto", False, "air"),
    ("key:#ff00ff", True, "solid"),
    ("colour:#010203,#040506,#ff00ff,#070809", False, "extend"),
    ("index:1,2", False, "air"),
    ("alpha:40", True, "extend"),
    ("dark:90", False, "solid"),
    ("light", True, "air"),
]
SETTINGS = [
    SearchSettings(method, radius, 3)
    for method in ("linear", "gallop", "refined")
    for radius in (8, 2.5)
]


def sprite_of(*rows):
    return Sprite(Mask([[pixel == "#" for pixel in row] for row in rows]))


HOOK_AND_DOT = sprite_of("####..#", "#......", "#..#...", "####...")


def in_python(folder, settings=SearchSettings(), convention="gamemaker", tuning=None):  # noqa: B008
    path = folder / "reference.py"
    path.write_text(export_source("python", settings, convention, tuning=tuning))
    return runpy.run_path(str(path))


@cache
def walled(name):
    mask = load_mask(SAMPLES / name, outside="solid")
    rows = [
        "".join("01"[bit] for bit in row)
        for row in mask.region((0, 0, mask.width, mask.height)).tolist()
    ]

    def is_solid(i, j):
        return not (0 <= j < len(rows) and 0 <= i < len(rows[0])) or rows[j][i] == "1"

    return mask, rows, is_solid


def free_ball(mask, rng):
    while True:
        at, radius = (
            Vec(rng.uniform(0, mask.width), rng.uniform(0, mask.height)),
            rng.uniform(1.5, 6),
        )
        if nearest_pixel_point(mask, at, radius) is None:
            return at, radius, direction(rng.uniform(0, 360)) * rng.uniform(0.6, 1.9) * radius


def fly(bounce, is_solid, at, radius, velocity, ticks, gravity=0):
    """A game's loop. Yields each call and its result."""
    (x, y), (dx, dy) = at, velocity
    for _ in range(ticks):
        dy += gravity
        call = (x + dx, y + dy, radius, dx, dy)
        after = bounce(is_solid, *call)
        x, y, dx, dy = after or (*call[:2], dx, dy)
        yield call, after


def either_bounce(code):
    """A radius of 0 means the sprite."""

    def bounce(is_solid, x, y, radius, dx, dy):
        if radius:
            return code["bounce"](is_solid, x, y, radius, dx, dy)
        return code["bounce_shape"](is_solid, x, y, dx, dy)

    return bounce


def run_files(folder, files, commands):
    """What the last command printed."""
    for file, text in files.items():
        (folder / file).write_text(text, newline="\n")
    for program, *arguments in commands:
        done = run_in(folder, program, *arguments)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def examples_in(source):
    """The indented blocks of the comment at the top of an export."""
    head = re.sub(r"(?m)^(#|--|//) ?", "", source.partition("\n\n")[0])
    return [textwrap.dedent(block) for block in re.findall(r"(?m)^  .*\n(?:(?:  .*)?\n)*", head)]


def solid_rows(mask):
    """With a margin of two pixels of the outside."""
    rows = mask.region((-2, -2, mask.width + 2, mask.height + 2)).tolist()
    return ["".join("01"[bit] for bit in row) for row in rows]


def example_and_mask(cli, folder, language, rule, invert, outside):
    """The examples from the command line, and our own mask of folder/terrain.png."""
    image = folder / "terrain.png"
    shutil.copy(SAMPLES / "keyed-sprite.png", image)
    if rule.startswith("index"):
        Image.open(image).quantize(8).save(image)
    elif rule.startswith(("alpha", "dark", "light")):
        Image.frombytes("RGBA", (40, 30), random.Random(4).randbytes(4800)).save(image)
    flags = ["--solid", rule, "--outside", outside, *["--invert"] * invert]
    flags += ["--test-vectors", image] * rule.startswith(("auto", "index"))
    outcome = cli("export", "--language", language, *flags, "--out", folder / "export")
    assert outcome.status == 0
    assert "ignored" not in outcome.err
    mask = load_mask(image, solid=rule, invert=invert, outside=outside)
    assert 0 < mask.solid_pixels < mask.solid.size
    return examples_in((folder / "export").read_text()), mask


def check_answers(runtime, settings, folder, monkeypatch):
    language, suffix, driver, commands = RUNTIMES[runtime]
    monkeypatch.setattr("visualizer.terrain.audit.comparing._COUNT", 600)
    checks = checks_from(load_mask(DATA / "listing-cases.png"), settings)
    tuning = ExportOptions(*((1, 0) if settings.radius == 8 else (0.8, 0.05)), HOOK_AND_DOT)
    bounce = either_bounce(in_python(folder, settings, tuning=tuning))
    name, rng = f"n.{suffix}", random.Random(1)
    mask, rows, is_solid = walled("cave.png")
    balls = [free_ball(mask, rng) for _ in range(12)]
    balls += [(at, 0, velocity) for at, _, velocity in balls[:8]]
    flights = (fly(bounce, is_solid, *ball, 120) for ball in balls)
    calls = [call for flight in flights for call, after in flight if after or rng.random() < 0.02]
    # Balls dropped anywhere, buried ones too.
    for radius in [3] * 40 + [0] * 10:
        calls.append((rng.uniform(0, mask.width), rng.uniform(0, mask.height), radius, 1, 2))
    files = {
        name: export_source(language, settings, "godot", checks, name, tuning),
        f"driver.{suffix}": driver,
        "mask.txt": "\n".join(rows),
        "calls.txt": "\n".join(" ".join(map(str, call)) for call in calls),
    }
    if runtime == "love":
        files |= love_game('require("driver")')
    printed = run_files(folder, files, commands)
    passed, floor, *results = printed.strip().splitlines()[-len(calls) - 2 :]
    assert (passed, float(floor)) == ("600", pytest.approx(-math.pi / 2, abs=0.04))
    for call, result in zip(calls, results, strict=True):
        expected = bounce(is_solid, *call)
        given = None if result == "none" else tuple(map(float, result.split()))
        assert given == (expected and pytest.approx(expected, abs=1e-5)), call
