"""Exported code in Godot 4, LÖVE, Mono and LuaJIT, and the GDScript against gdtoolkit."""

import subprocess
import sys

import pytest

from tests.exports import SETTINGS, check_answers
from tests.helpers import SAMPLES
from visualizer.core.conventions import CONVENTIONS
from visualizer.normals.export.source import EXPORTABLE

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("runtime", ["godot", "love", "mono", "luajit"])
@pytest.mark.parametrize("settings", SETTINGS, ids=lambda s: f"{s.method}-{s.radius}")
def test_each_language_gives_the_same_answers(runtime, settings, tmp_path, monkeypatch):
    check_answers(runtime, settings, tmp_path, monkeypatch)


@pytest.mark.parametrize("method", EXPORTABLE)
def test_gdscript_is_godot_4s_in_syntax_and_style(cli, tmp_path, method):
    export = ("export", "--language", "gdscript", "--method", method)
    for name in CONVENTIONS:
        cli(*export, "--convention", name, "--out", tmp_path / f"{name}.gd")
    subprocess.run([sys.executable, "-m", "gdtoolkit.linter", tmp_path], check=True)
    cli(*export, "--test-vectors", SAMPLES / "hills.png", "--out", tmp_path / "all.gd")
    subprocess.run([sys.executable, "-m", "gdtoolkit.parser", tmp_path / "all.gd"], check=True)
