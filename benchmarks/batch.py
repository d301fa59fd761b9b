"""Batched `linear` beside Lua, LuaJIT and pygame-ce; and how an audit scales."""

import importlib.util
import shutil
import subprocess
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measure import best_times, compare, python, report, terrain
from visualizer import Mask, audit_mask
from visualizer.terrain.audit.reference import Reference, reference_of
from visualizer.terrain.export.source import export_source
from visualizer.terrain.normals.batch import estimate_all
from visualizer.terrain.normals.probing import SearchSettings

_LUA = """
local normal, side = dofile("normal.lua"), %d
local pixels, points = io.open("mask.bin", "rb"):read("*a"), {}
for line in io.lines("points.txt") do points[#points + 1] = tonumber(line) end
local function is_solid(i, j)
  return i >= 0 and j >= 0 and i < side and j < side and pixels:byte(j * side + i + 1) == 1
end
local best, total = math.huge, 0
for _ = 1, 5 do
  local start = os.clock()
  for n = 1, #points, 3 do
    total = total + (normal(is_solid, points[n], points[n + 1], points[n + 2]) or 0)
  end
  best = math.min(best, os.clock() - start)
end
print(best, total)
"""
_NOISE = """
import numpy, visualizer
noise = numpy.random.default_rng(0).integers(0, 2, (8192, 8192), bool)
visualizer.audit_mask(visualizer.Mask(noise))
"""


def _lua_seconds(program: str, outline: Reference, scratch: Path) -> float:
    (scratch / "normal.lua").write_text(export_source("lua", SearchSettings(), "gamemaker"))
    (scratch / "mask.bin").write_bytes(outline.mask.solid.tobytes())
    rows = np.stack([outline.points.real, outline.points.imag, outline.previous_deg], axis=1)
    np.savetxt(scratch / "points.txt", rows.ravel(), "%.3f")
    done = subprocess.run(
        [program, "-e", _LUA % outline.mask.width], cwd=scratch, capture_output=True, check=True
    )
    return float(done.stdout.split()[0])


def _pygame_seconds(outline: Reference) -> float:
    pygame = importlib.import_module("pygame")
    surface = pygame.image.frombuffer(
        outline.mask.solid.tobytes(), outline.mask.solid.shape[::-1], "P"
    )
    surface.set_colorkey(0)
    level, ball = pygame.mask.from_surface(surface), pygame.Surface((17, 17), pygame.SRCALPHA)
    pygame.draw.circle(ball, "white", (8, 8), 8)
    overlap, probe = level.overlap_area, pygame.mask.from_surface(ball)
    corners = [(int(point.real) - 8, int(point.imag) - 8) for point in outline.points]

    def gradients() -> list[tuple[int, int]]:
        return [
            (
                overlap(probe, (x + 1, y)) - overlap(probe, (x - 1, y)),
                overlap(probe, (x, y + 1)) - overlap(probe, (x, y - 1)),
            )
            for x, y in corners
        ]

    return best_times(gradients)[0]


def run(scratch: Path) -> None:
    outline = reference_of(Mask(terrain(2816)))
    batch = partial(
        estimate_all, outline.mask, outline.points, outline.previous_deg, SearchSettings()
    )
    rivals = {
        name: _lua_seconds(name, outline, scratch)
        for name in ("lua5.4", "luajit")
        if shutil.which(name)
    }
    if importlib.util.find_spec("pygame"):
        rivals["pygame-ce"] = _pygame_seconds(outline)
    ours = best_times(batch, rounds=9)[0]
    for name, seconds in rivals.items():
        compare(f"batched linear / {name}, {len(outline.points):,} points", ours, seconds, 1)
    if len(rivals) < 3:
        print("  (install lua5.4, luajit and pygame-ce to compare with all three)")

    masks = [Mask(terrain(side)) for side in (2816, 890)]
    long, short = best_times(*(partial(audit_mask, mask) for mask in masks))
    compare("audit of ten times the outline / of one", long, short, 12)
    report("audit of 8192x8192 noise, peak MB", python("-c", _NOISE).peak_bytes / 1e6, None)
