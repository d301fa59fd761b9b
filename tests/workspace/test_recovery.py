"""Unsaved work comes back after a crash."""

import gc
import json
import shutil

import numpy as np
import pytest

from tests.helpers import HILLS, SAMPLES, SCENES
from visualizer import load_scene
from visualizer.core.geometry import Box, Vec
from visualizer.platformer.options import OpenOptions
from visualizer.workspace import files
from visualizer.workspace.files import open_file
from visualizer.workspace.recovery import Recovery
from visualizer.workspace.workspace import Workspace


def after_a_crash(workspace, folder):
    Recovery(workspace, folder).keep_now()
    gc.collect()  # Its locks go with it, as they would with the process.
    fresh = Workspace()
    open_file(fresh, HILLS)
    return fresh, Recovery(fresh, folder)


@pytest.mark.parametrize(
    "name", ["scenes/painted-hills.toml", "levels/meadow.tmx", "levels/halls.ldtk"]
)
def test_edits_and_keys_come_back_unsaved(tmp_path, name):
    shutil.copytree(SAMPLES, tmp_path / "game")
    workspace, path = Workspace(), tmp_path / "game" / name
    open_file(workspace, path)
    workspace.scene.editor.change_scene(gravity=0.75, keys=bytes([1, 1, 2, 0]))
    fresh, recovery = after_a_crash(workspace, tmp_path / "kept")
    recovery.restore(0)
    mode = fresh.mode
    assert (mode.editor.scene.gravity, mode.editor.scene.keys) == (0.75, bytes([1, 1, 2, 0]))
    assert (mode.editor.scene.bodies, mode.editor.document.path) == (
        workspace.scene.editor.scene.bodies,
        path,
    )
    assert (mode.editor.is_unsaved, recovery.offers) == (True, [])
    files.save_scene(fresh, tmp_path / "saved.toml")
    assert recovery.keep_now() == list((tmp_path / "kept").iterdir()) == []
    open_file(fresh, tmp_path / "saved.toml")
    assert bool(fresh.scene.editor.scene.art) == name.startswith("levels")


def test_terrain_comes_back_with_its_rule_and_crop(tmp_path):
    workspace = Workspace()
    open_file(workspace, HILLS, OpenOptions(invert=True, crop=Box(100, 0, 200, 250)))
    workspace.terrain.blast(Vec(20, 20), 9)
    fresh, recovery = after_a_crash(workspace, tmp_path)
    recovery.restore(0)
    assert np.array_equal(fresh.session.image.mask.solid, workspace.session.image.mask.solid)
    assert (fresh.terrain.is_unsaved, fresh.terrain.saved_path) == (True, None)


def test_an_offer_waits_until_it_is_answered(tmp_path):
    workspace = Workspace()
    open_file(workspace, SCENES / "corner.toml")
    workspace.scene.editor.set_gravity(1)
    (tmp_path / "later.json").write_text(json.dumps({"version": 2}))
    after_a_crash(workspace, tmp_path)[1].forget()
    gc.collect()
    recovery = Recovery(Workspace(), tmp_path)
    assert [label.title for _, label in recovery.offers] == ["corner.toml"]
    recovery.discard(0)
    assert [path.name for path in tmp_path.iterdir()] == ["later.json"]


def test_a_copy_that_failed_is_not_taken_for_made(tmp_path):
    workspace, folder = Workspace(), tmp_path / "kept"
    open_file(workspace, SCENES / "corner.toml")
    workspace.scene.editor.set_gravity(1)
    folder.write_text("a file in the folder's way")
    recovery = Recovery(workspace, folder)
    for _ in range(2):
        assert recovery.keep_now() == []
        assert "No copy" in recovery.failure
    folder.unlink()
    (copy,) = recovery.keep_now()
    assert (recovery.failure, load_scene(copy).gravity) == ("", 1)
