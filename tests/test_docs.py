"""The manual's examples are run, and what it shows them printing is compared."""

import re
import shlex

import pytest

import visualizer
from screenshots.build import mistakes_page
from tests.helpers import ROOT, slow
from visualizer.platformer.scenes.rules import RULE_SETS, RULE_SPECS
from visualizer.terrain.normals.methods import METHODS
from visualizer.tutorials.fields import FIELDS
from visualizer.usercode.moving import load_move
from visualizer.window.commands import COMMANDS
from visualizer.workspace.modes.registry import OVERLAYS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "path",
    [slow(p) if p.stem in ("games", "hunt") else p for p in PAGES],
    ids=lambda path: path.name,
)
def test_links_and_examples(path, cli, tmp_path, monkeypatch):
    text = path.read_text(encoding="utf-8")
    for target in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (path.parent / target).exists(), target
    monkeypatch.chdir(tmp_path)
    printed = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            (tmp_path / "example.py").write_text(block, encoding="utf-8")
            exec(block, names := {})
            for test in (value for name, value in names.items() if name.startswith("test_")):
                test()
        elif language == "lua":
            (tmp_path / "example.lua").write_text(block, encoding="utf-8")
            assert "function move" not in block or load_move("example.lua").takes_state
        elif language == "toml":
            name = "storyboard.toml" if "[[figure]]" in block else "scene.toml"
            name = "lesson.toml" if "[[page]]" in block else name
            (tmp_path / name).write_text(block, encoding="utf-8")
            assert name != "scene.toml" or visualizer.load_scene(name).bodies
        elif language == "text":
            shown = " ".join(block.split()).split("...")
            assert re.search(".*".join(re.escape(part.strip()) for part in shown), printed), block
        commands = re.findall(r"^collision-visualizer (.*)", block, re.MULTILINE)
        outcomes = [cli(*shlex.split(command)) for command in commands]
        assert [outcome.err for outcome in outcomes if outcome.status] == []
        printed = " ".join(" ".join(o.out + o.err for o in outcomes).split()) or printed


def test_the_page_of_mistakes_is_up_to_date():
    assert page("mistakes") == mistakes_page()


def test_every_key_is_listed():
    assert all(f"| {c.keys} | {c.title} |" in page("window") for c in COMMANDS.values())


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("normals", METHODS),
        ("rules", [*RULE_SETS, *RULE_SPECS]),
        ("figures", [*FIELDS, *OVERLAYS]),
        ("interface", visualizer.__all__),
    ],
)
def test_every_name_is_documented(name, words):
    assert [word for word in words if not re.search(f"`{word}[`(]", page(name))] == []


def test_every_public_name_imports():
    assert all(getattr(visualizer, name).__doc__ for name in visualizer.__all__)
