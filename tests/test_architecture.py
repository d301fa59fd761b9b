"""The shape that docs/architecture.md describes."""

import ast
import inspect
import re
import subprocess
import sys

import pytest

from tests.helpers import ROOT, scene_of
from visualizer import run_scene
from visualizer.scenes.pipeline.tick import run_tick
from visualizer.scenes.resolvers import wiki
from visualizer.scenes.resolvers.registry import RESOLVERS, Resolver

PACKAGE = ROOT / "visualizer"
SOURCES = {path: path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def test_every_folder_is_described_and_every_file_and_name_exists():
    quoted = set(re.findall(r"`([\w/.]+)`", PAGE))
    folders = {
        path.parent.relative_to(PACKAGE).as_posix() for path in PACKAGE.glob("*/__init__.py")
    }
    assert folders <= quoted
    paths = [w for w in quoted if ("/" in w or w.endswith(".py")) and not (ROOT / w).exists()]
    everything = [
        path.as_posix()
        for top in ("visualizer", "samples", ".ci")
        for path in (ROOT / top).rglob("*")
    ]
    assert [p for p in paths if not any(e.endswith(f"/{p.strip('/')}") for e in everything)] == []
    code = "\n".join(SOURCES.values())
    names = [word for word in quoted if re.fullmatch(r"[A-Z]\w+|[a-z]+(_[a-z]+)+", word)]
    assert [name for name in names if not re.search(rf"\b{name}\b", code)] == []


@pytest.mark.parametrize(("function", "number"), [(run_tick, r"\d"), (wiki.resolve, r"2\.\d")])
def test_the_wikis_steps_are_called_in_its_order(function, number):
    listed = re.findall(rf"^\| {number} \|.*`(\w+)` \|$", PAGE, re.MULTILINE)
    called = re.findall(r"(\w+)\(", inspect.getsource(function))
    assert len(listed) >= 3
    assert [name for name in called if name in listed] == listed


def test_no_conditional_expression_holds_another():
    nested = [
        f"{path.name}:{node.lineno}"
        for path, source in SOURCES.items()
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.IfExp) and sum(isinstance(n, ast.IfExp) for n in ast.walk(node)) > 1
    ]
    assert nested == []


def test_a_resolver_is_one_entry(monkeypatch):
    monkeypatch.setitem(RESOLVERS, "limits", Resolver(lambda mover: mover.start, ()))
    scene = scene_of(None, {"box": [0, 0, 9, 9], "velocity": [3, 0]})
    assert next(run_scene(scene, 1)).boxes["a"] == (0, 0, 9, 9)


NEW_MODE = """
import sys
from dataclasses import dataclass
from visualizer.figures.draw.step_text import StepText
from visualizer.formats.settings import a_text, setting
from visualizer.workspace.modes import registry
from visualizer.workspace.modes.image_mode import ImageMode

@dataclass(frozen=True)
class Settings:
    motto: str = setting("", a_text)

class Motto(ImageMode):
    name = implied_by = "motto"
    summary, overlays, first_settings, press = "", {}, Settings(), None
    def shapes(self, camera, style, interactive): return self.backdrop(camera, style)
    def tell(self, index): return StepText("", "", self.settings.motto)

registry.MODES += (Motto,)

from visualizer.tutorials.guide import Guide
from visualizer.workspace.workspace import Workspace

guide = Guide(Workspace())
guide.open(sys.argv[1])
guide.workspace.mode.change(motto="new")
guide.update_figure()
guide.record_storyboard()
"""


def test_a_mode_needs_only_its_own_code_and_a_line_in_the_registry(tmp_path):
    board = tmp_path / "board.toml"
    board.write_text(
        'version = 1\n[[figure]]\nout = "m.svg"\nimage = "sample:cave.png"\nmotto = "old"\n'
    )
    subprocess.run([sys.executable, "-c", NEW_MODE, board], check=True)
    assert "<title>new</title>" in (tmp_path / "m.svg").read_text(encoding="utf-8")
