"""One set of answers for every exported language, and a driver that asks each for its own.

A driver reads mask.txt (rows of 0 and 1) and calls.txt (x, y, radius, dx, dy a line). It prints the
count from self_test, a floor's normal from godot_normal, and then each call's result or "none".
"""

import math
import random
import runpy
import sys
from functools import cache

import pytest

from tests.helpers import DATA, SAMPLES
from tests.hosts import love_game, run_in
from visualizer import load_mask
from visualizer.audit.vectors import checks_from
from visualizer.core.geometry import Vec, direction
from visualizer.motion.surface import nearest_pixel_point
from visualizer.normals.export.source import export_source
from visualizer.normals.probing import SearchSettings

PYTHON = """
import n
rows = open("mask.txt").read().split()
def is_solid(i, j): return not (0 <= j < len(rows) and 0 <= i < len(rows[0])) or rows[j][i] == "1"
print(n.self_test())
print(n.godot_normal(lambda i, j: j >= 10, 50, 10, -1.3))
for line in open("calls.txt"):
    print(*n.bounce(is_solid, *map(float, line.split())) or ["none"])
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
  local after = { bounce(is_solid, v[1], v[2], v[3], v[4], v[5]) }
  print(after[1] and table.concat(after, " ") or "none")
end
"""
JAVASCRIPT = """
import { readFileSync } from "node:fs";
import { bounce, godot_normal, self_test } from "./n.mjs";
const lines = (name) => readFileSync(name, "utf8").trim().split("\\n");
const rows = lines("mask.txt"), isSolid = (i, j) => rows[j]?.[i] !== "0";
console.log(self_test());
console.log(godot_normal((i, j) => j >= 10, 50, 10, -1.3));
for (const line of lines("calls.txt")) {
  console.log(bounce(isSolid, ...line.split(" ").map(Number))?.join(" ") ?? "none");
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
		var after = N.bounce(self, v[0], v[1], v[2], v[3], v[4])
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
    var after = PixelTerrain.bounce(isSolid, v[0], v[1], v[2], v[3], v[4]);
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
SETTINGS = [
    SearchSettings(method, radius, 3)
    for method in ("linear", "gallop", "refined")
    for radius in (8, 2.5)
]


def in_python(folder, settings=SearchSettings(), convention="gamemaker"):  # noqa: B008
    path = folder / "reference.py"
    path.write_text(export_source("python", settings, convention))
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


def check_answers(runtime, settings, folder, monkeypatch):
    language, suffix, driver, commands = RUNTIMES[runtime]
    monkeypatch.setattr("visualizer.audit.vectors._COUNT", 600)
    checks = checks_from(load_mask(DATA / "listing-cases.png"), settings)
    name, bounce, rng = f"n.{suffix}", in_python(folder, settings)["bounce"], random.Random(1)
    mask, rows, is_solid = walled("cave.png")
    flights = (fly(bounce, is_solid, *free_ball(mask, rng), 150) for _ in range(20))
    calls = [call for flight in flights for call, after in flight if after or rng.random() < 0.02]
    # Balls dropped anywhere, buried ones too.
    calls += [(rng.uniform(0, mask.width), rng.uniform(0, mask.height), 3, 1, 2) for _ in range(60)]
    files = {
        name: export_source(language, settings, "godot", checks, name),
        f"driver.{suffix}": driver,
        "mask.txt": "\n".join(rows),
        "calls.txt": "\n".join(" ".join(map(str, call)) for call in calls),
    }
    if runtime == "love":
        files |= love_game('require("driver")')
    for file, text in files.items():
        (folder / file).write_text(text, newline="\n")
    for program, *arguments in commands:
        done = run_in(folder, program, *arguments)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
    passed, floor, *results = done.stdout.strip().splitlines()[-len(calls) - 2 :]
    assert (passed, float(floor)) == ("600", pytest.approx(-math.pi / 2, abs=0.04))
    for call, result in zip(calls, results, strict=True):
        expected = bounce(is_solid, *call)
        given = None if result == "none" else tuple(map(float, result.split()))
        assert given == (expected and pytest.approx(expected, abs=1e-5)), call
