"""Masks from formulas, and PNG files of kinds that Pillow cannot write."""

import os
import shutil
import struct
import time
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image, ImageSequence

from visualizer import InputError, Mask, load_scene, run_scene
from visualizer.core.geometry import Box, direction, turn_between
from visualizer.figures.draw.png_painter import paint_image
from visualizer.platformer.scene_reader import scene_from
from visualizer.platformer.scene_writer import write_scene
from visualizer.workspace.files import open_file
from visualizer.workspace.workspace import Workspace

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
SAMPLES = ROOT / "samples"
HILLS = SAMPLES / "hills.png"
SHARED = ROOT.parent / "shared" / "data"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the outside test data is absent")


def slow_but_for_one(cases, quick):
    return [pytest.param(case, marks=() if case == quick else pytest.mark.slow) for case in cases]


def mask_of(formula, size=64, outside="air"):
    """`formula` takes the x and y of pixel centres."""
    y, x = np.mgrid[:size, :size] + 0.5
    return Mask(np.broadcast_to(formula(x, y), (size, size)), outside=outside)


def edge(normal_deg, at=(32, 32), thickness=np.inf):
    normal = direction(normal_deg)

    def formula(x, y):
        height = (x - at[0]) * normal.x + (y - at[1]) * normal.y
        return (height < 0) & (height >= -thickness)

    return mask_of(formula)


def off_by(degrees, expected):
    return abs(turn_between(degrees, expected))


def png_bytes(width, height, depth, colour_type, rows, **chunks):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    parts = {"IHDR": header, **chunks, "IDAT": pixels, "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(k.encode(), data) for k, data in parts.items())


SCENES = SAMPLES / "scenes"
FLOOR_ROWS = ["........", "........", "########"]
LEGEND = {"#": {"solid": True}, "^": {"attributes": ["hurts"]}}


def scene_of(rows, *bodies, legend=LEGEND, **fields):
    """The bodies are named a, b, c and so on."""
    objects = [{"name": chr(ord("a") + index), **body} for index, body in enumerate(bodies)]
    tilemaps = [{"rows": rows, "legend": legend}] if rows else []
    return scene_from({"version": 1, "tilemap": tilemaps, "object": objects, **fields})


def same_run_when_saved(scene, folder, ticks):
    write_scene(scene, folder / "saved.toml")
    saved = load_scene(folder / "saved.toml")
    runs = [[tick.to_dict() for tick in run_scene(one, ticks)] for one in (scene, saved)]
    places = [[tilemap.offset_at(ticks) for tilemap in one.tilemaps] for one in (scene, saved)]
    return runs[0] == runs[1] and places[0] == places[1]


def opens_or_is_refused(path):
    """It opens, draws and can be saved, or the message names it. Anything else raises."""
    workspace = Workspace()
    try:
        open_file(workspace, path)
    except InputError as error:
        return str(error).startswith(str(path))
    workspace.canvas.box = Box(0, 0, 160, 120)
    paint_image(workspace.drawing(), 1)
    if workspace.mode is workspace.scene:
        return same_run_when_saved(workspace.scene.editor.scene, path.parent, 2)
    return bool(workspace.mode.caption())


def unavailable(reason):
    """In CI a test may not skip for want of a program or a window."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def installed(program):
    return shutil.which(program) or unavailable(f"{program} is not installed")


def finish_jobs(jobs):
    while jobs.busy:
        time.sleep(0.002)
        jobs.poll()


HEAD = 'version = 1\nimage = "sample:hills.png"\nat = [240, 170]\n'


def frames_of(path):
    with Image.open(path) as image:
        return [
            (np.asarray(f.convert("RGBA")), f.info.get("duration"))
            for f in ImageSequence.Iterator(image)
        ]


def texts_of(path):
    return [
        element.text
        for element in ElementTree.parse(path).iter()
        if element.tag.endswith(("text", "title"))
    ]


def serious(scene, ticks, **options):
    """The kinds of serious fault in a run."""
    faults = (fault for tick in run_scene(scene, ticks, **options) for fault in tick.faults())
    return {fault.kind for fault in faults if fault.is_serious}


def examples(share):
    """Settings for a property test that makes this many times the profile's examples."""
    return settings(max_examples=round(share * settings().max_examples))


def slow(*values):
    """One case of a parametrized test that is left to the slow checks."""
    return pytest.param(*values, marks=pytest.mark.slow)
