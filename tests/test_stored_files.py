"""What version 0.1.0 saved opens whole."""

import json
import shutil

import msgspec
import pytest

from tests.helpers import DATA, SCENES, slow
from visualizer import load_scene, record
from visualizer.workspace.preferences import PreferencesFile
from visualizer.workspace.recovery import Recovery
from visualizer.workspace.workspace import Workspace


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(DATA / "stored-by-0.1.0", tmp_path / "stored")


def test_settings(stored):
    file, was = PreferencesFile(stored / "settings.json"), (stored / "settings.json").read_text()
    now = json.loads(msgspec.json.encode(file.load())) | {"version": 1}
    assert ({key: now[key] for key in json.loads(was)}, file.complaint) == (json.loads(was), "")


def test_unsaved_work(stored):
    recovery = Recovery(workspace := Workspace(), stored / "unsaved")
    recovery.restore(0)
    recovery.restore(0)
    scene, mask = workspace.scene.editor.scene, workspace.session.image.mask
    assert (scene.gravity, scene.keys) == (0.75, bytes([1, 1, 2, 0]))
    assert len(scene.bodies) == len(load_scene(SCENES / "playground.toml").bodies)
    assert (mask.width, mask.height, mask.solid_pixels) == (60, 60, 3344)


@pytest.mark.parametrize(
    ("name", "files"),
    [("01-normal", 1), slow("06-phases", 1), slow("16-hunt", 1), slow("storyboard", 19)],
)
def test_lessons_and_storyboards(stored, name, files):
    assert len(record(stored / f"{name}.toml")) == files
