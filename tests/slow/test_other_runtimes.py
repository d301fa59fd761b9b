"""Exported code in Godot 4, LÖVE, Mono and LuaJIT, and the GDScript against gdtoolkit."""

import subprocess
import sys

import pytest
from PIL import Image

from tests.helpers import SAMPLES
from tests.hosts import love_game, run_in
from tests.terrain.exports import (
    READINGS,
    RUNTIMES,
    SETTINGS,
    check_answers,
    example_and_mask,
    run_files,
    solid_rows,
)
from visualizer.core.conventions import CONVENTIONS
from visualizer.terrain.export.definitions import EXPORTABLE

pytestmark = pytest.mark.slow

# Each prints what an example of is_solid says of terrain.png and two pixels round it.
LOVE_ROWS = """
for j = -2, pixels:getHeight() + 1 do
  for i = -2, pixels:getWidth() + 1 do io.write(is_solid(i, j) and 1 or 0) end
  print()
end
"""
GODOT_ROWS = """
func _init():
    for j in range(-2, image.get_height() + 2):
        var line = ""
        for i in range(-2, image.get_width() + 2): line += "1" if is_solid(i, j) else "0"
        print(line)
    quit()
"""
CANVAS = """
const canvas = { width: %d, height: %d };
const context = { getImageData: () => ({ ...canvas, data: require("fs").readFileSync("rgba") }) };
%s
for (let j = -2; j < height + 2; j++) {
  console.log(Array.from({ length: width + 4 }, (_, i) => +isSolid(i - 2, j)).join(""));
}
"""
# One colour with the fields of all three engines, and an image that throws outside its bounds.
CSHARP_ENGINE = """
using System; using System.IO; using System.Linq;
public struct Colour { public byte r, g, b, a; public byte R => r; public byte G => g;
  public byte B => b; public byte A => a; public int R8 => r; public int G8 => g;
  public int B8 => b; public int A8 => a; }
public class Game {
  const int width = %d, height = %d;
  public Colour[] pixels = new Colour[width * height];
  Game image => this;
  Colour GetPixel(int i, int j) => pixels[i < 0 || i >= width ? -1 : j * width + i];
  %s
  static void Main() {
    var game = new Game();
    var d = File.ReadAllBytes("rgba");
    for (int n = 0; n < d.Length; n += 4)
      game.pixels[n / 4] = new Colour { r = d[n], g = d[n + 1], b = d[n + 2], a = d[n + 3] };
    for (int j = -2; j < height + 2; j++) Console.WriteLine(
      string.Concat(Enumerable.Range(-2, width + 4).Select(i => game.IsSolid(i, j) ? 1 : 0)));
  }
}
"""


@pytest.mark.parametrize("runtime", ["godot", "love", "mono", "luajit"])
@pytest.mark.parametrize("settings", SETTINGS, ids=lambda s: f"{s.method}-{s.radius}")
def test_each_language_gives_the_same_answers(runtime, settings, tmp_path, monkeypatch):
    check_answers(runtime, settings, tmp_path, monkeypatch)


@pytest.mark.parametrize("method", EXPORTABLE)
def test_gdscript_is_godot_4s_in_syntax_and_style(cli, tmp_path, method):
    export = ("export", "--language", "gdscript", "--method", method)
    for name in CONVENTIONS:
        cli(*export, "--convention", name, "--out", tmp_path / f"{name}.gd")
    cli(*export, "--shape", SAMPLES / "keyed-sprite.png", "--out", tmp_path / "shape.gd")
    subprocess.run([sys.executable, "-m", "gdtoolkit.linter", tmp_path], check=True)
    cli(*export, "--test-vectors", SAMPLES / "hills.png", "--out", tmp_path / "all.gd")
    subprocess.run([sys.executable, "-m", "gdtoolkit.parser", tmp_path / "all.gd"], check=True)


def check_rows(printed, mask):
    assert printed.split()[-mask.height - 4 :] == solid_rows(mask)


@pytest.mark.parametrize("reading", READINGS, ids=str)
def test_the_example_for_love_reads_the_image_as_we_do(cli, tmp_path, reading):
    (example, *_), mask = example_and_mask(cli, tmp_path, "lua", *reading)
    check_rows(run_files(tmp_path, love_game(example + LOVE_ROWS), [["love", "."]]), mask)


@pytest.mark.parametrize("reading", READINGS, ids=str)
def test_the_example_for_godot_reads_the_image_as_we_do(cli, tmp_path, reading):
    (example, *_), mask = example_and_mask(cli, tmp_path, "gdscript", *reading)
    (tmp_path / "export").rename(tmp_path / "surface_normal.gd")
    (tmp_path / "project.godot").write_text("config_version=5\n")
    assert run_in(tmp_path, "godot", "--headless", "--import").returncode == 0
    files = {"driver.gd": f"extends SceneTree\n{example}{GODOT_ROWS}"}
    check_rows(run_files(tmp_path, files, RUNTIMES["godot"][3]), mask)


@pytest.mark.parametrize("reading", READINGS, ids=str)
def test_the_example_for_a_canvas_reads_the_image_as_we_do(cli, tmp_path, reading):
    (example, *_), mask = example_and_mask(cli, tmp_path, "javascript", *reading)
    (tmp_path / "rgba").write_bytes(Image.open(tmp_path / "terrain.png").convert("RGBA").tobytes())
    files = {"rows.js": CANVAS % (mask.width, mask.height, example)}
    check_rows(run_files(tmp_path, files, [["node", "rows.js"]]), mask)


@pytest.mark.parametrize("reading", READINGS, ids=str)
def test_the_examples_for_csharp_read_the_image_as_we_do(cli, tmp_path, reading):
    (example, *engines), mask = example_and_mask(cli, tmp_path, "csharp", *reading)
    image = Image.open(tmp_path / "terrain.png").convert("RGBA")
    from_the_bottom = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    for colour_at, pixels in zip(engines[:3], (from_the_bottom, image, image), strict=True):
        (tmp_path / "rgba").write_bytes(pixels.tobytes())
        files = {"rows.cs": CSHARP_ENGINE % (mask.width, mask.height, example + colour_at)}
        # The alpha rule leaves the other channels unused.
        commands = [["mcs", "-nowarn:219", "rows.cs"], ["mono", "rows.exe"]]
        check_rows(run_files(tmp_path, files, commands), mask)
