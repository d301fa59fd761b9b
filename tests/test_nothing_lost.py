"""Unsaved work, files that are written over, and output that cannot be written."""

import gc
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.helpers import HILLS, SAMPLES, SCENES
from visualizer import load_mask, load_scene
from visualizer.cli import expanded
from visualizer.core.geometry import Box, Vec
from visualizer.formats.open_options import OpenOptions
from visualizer.workspace.recovery import Recovery
from visualizer.workspace.workspace import Workspace


def after_a_crash(workspace, folder):
    Recovery(workspace, folder).keep_now()
    gc.collect()  # Its locks go with it, as they would with the process.
    fresh = Workspace()
    fresh.open(HILLS)
    return fresh, Recovery(fresh, folder)


@pytest.mark.parametrize(
    "name", ["scenes/painted-hills.toml", "levels/meadow.tmx", "levels/halls.ldtk"]
)
def test_edits_and_keys_come_back_unsaved(tmp_path, name):
    shutil.copytree(SAMPLES, tmp_path / "game")
    workspace, path = Workspace(), tmp_path / "game" / name
    workspace.open(path)
    workspace.scene.change_scene(gravity=0.75, keys=bytes([1, 1, 2, 0]))
    fresh, recovery = after_a_crash(workspace, tmp_path / "kept")
    recovery.restore(0)
    mode = fresh.mode
    assert (mode.scene.gravity, mode.scene.keys) == (0.75, bytes([1, 1, 2, 0]))
    assert (mode.scene.bodies, mode.document.path) == (workspace.scene.scene.bodies, path)
    assert (mode.is_unsaved, recovery.offers) == (True, [])
    fresh.save_scene(tmp_path / "saved.toml")
    assert recovery.keep_now() == list((tmp_path / "kept").iterdir()) == []
    fresh.open(tmp_path / "saved.toml")
    assert bool(fresh.scene.scene.art) == name.startswith("levels")


def test_terrain_comes_back_with_its_rule_and_crop(tmp_path):
    workspace = Workspace()
    workspace.open(HILLS, OpenOptions(invert=True, crop=Box(100, 0, 200, 250)))
    workspace.terrain.blast(Vec(20, 20), 9)
    fresh, recovery = after_a_crash(workspace, tmp_path)
    recovery.restore(0)
    assert np.array_equal(fresh.session.image.mask.solid, workspace.session.image.mask.solid)
    assert (fresh.terrain.is_unsaved, fresh.terrain.saved_path) == (True, None)


def test_an_offer_waits_until_it_is_answered(tmp_path):
    workspace = Workspace()
    workspace.open(SCENES / "corner.toml")
    workspace.scene.set_gravity(1)
    (tmp_path / "later.json").write_text(json.dumps({"version": 2}))
    after_a_crash(workspace, tmp_path)[1].forget()
    gc.collect()
    recovery = Recovery(Workspace(), tmp_path)
    assert [label.title for _, label in recovery.offers] == ["corner.toml"]
    recovery.discard(0)
    assert [path.name for path in tmp_path.iterdir()] == ["later.json"]


def test_a_copy_that_failed_is_not_taken_for_made(tmp_path):
    workspace, folder = Workspace(), tmp_path / "kept"
    workspace.open(SCENES / "corner.toml")
    workspace.scene.set_gravity(1)
    folder.write_text("a file in the folder's way")
    recovery = Recovery(workspace, folder)
    for _ in range(2):
        assert recovery.keep_now() == []
        assert "No copy" in recovery.failure
    folder.unlink()
    (copy,) = recovery.keep_now()
    assert (recovery.failure, load_scene(copy).gravity) == ("", 1)


def test_export_keeps_a_file_that_it_did_not_write(cli, tmp_path):
    (mine := tmp_path / "mine.py").write_text("precious = 1")
    said = [cli("export", "--language", "python", "--out", mine).err for _ in range(2)]
    assert ["mine.py.bak" in words for words in said] == [True, False]
    assert [path.read_text() for path in tmp_path.glob("*.bak")] == ["precious = 1"]


@pytest.mark.parametrize(
    "words",
    [
        ("export", "--language", "lua", "--out", "a.lua"),
        ("mask", HILLS, "--out", "a.png"),
        ("probe", HILLS, "--at", "240,170", "--figure", "a.svg"),
        ("run", SCENES / "corner.toml", "--ticks", 1, "--save", "a.toml"),
    ],
)
def test_no_command_replaces_a_read_only_file(cli, tmp_path, words):
    (path := tmp_path / words[-1]).write_text("precious")
    path.chmod(0o444)
    outcome = cli(*words[:-1], path)
    assert (outcome.status, "read-only" in outcome.err, path.read_text()) == (2, True, "precious")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(("redirect", "cause"), [(">/dev/full", "No space"), (">&-", "closed")])
@pytest.mark.parametrize(
    "words", ["run corner.toml --ticks 900 --json", "mask ../hills.png", "--help"]
)
def test_output_that_cannot_be_written(redirect, cause, words):
    line = f"{sys.executable} -m visualizer {words} {redirect}"
    done = subprocess.run(line, shell=True, cwd=SCENES, capture_output=True, text=True)
    (said,) = done.stderr.splitlines()
    assert (done.returncode, cause in said) == (2, True)


def test_patterns_that_a_windows_shell_leaves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("b.png", "a.png", "[x] 1.tmx"):
        (tmp_path / name).touch()
    given = ["*.png", "[x] ?.tmx", "*.gif", "~/a.png", "--at"]
    assert expanded(given) == ["a.png", "b.png", "[x] 1.tmx", "*.gif", f"{tmp_path}/a.png", "--at"]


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
