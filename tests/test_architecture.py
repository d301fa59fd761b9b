"""What docs/architecture.md says of the code is so, and its recipes work."""

import ast
import pickle
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

from tests.helpers import SCENES, installed, scene_of
from visualizer import load_scene, run_scene
from visualizer.platformer.pipeline.resolvers import RESOLVERS, Resolver
from visualizer.platformer.pipeline.tick import run_tick
from visualizer.platformer.scenes.world import first_world
from visualizer.usercode import function
from visualizer.usercode.languages import Language
from visualizer.usercode.moving import load_move

ROOT = Path(__file__).parent.parent
SOURCES = {path: path.read_text("utf-8") for path in (ROOT / "visualizer").rglob("*.py")}


def test_every_file_and_name_on_the_page_exists():
    quoted = set(re.findall(r"`([\w./]+)`", (ROOT / "docs/architecture.md").read_text("utf-8")))
    paths = {word for word in quoted if "/" in word or word.endswith(".py")}
    ours = {path.as_posix() for path in SOURCES}
    is_there = {p for p in paths if (ROOT / p).exists() or any(f"/{p}" in own for own in ours)}
    assert paths - is_there == set()
    words = set(re.findall(r"\w+", " ".join(SOURCES.values())))
    assert {word for word in quoted - paths if word.isidentifier()} - words == set()


def type_names(source):
    for node in ast.parse(source).body:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign):
            yield from filter(
                re.compile(r"[A-Z][a-z]\w*").fullmatch, map(ast.unparse, node.targets)
            )


def test_a_public_type_has_a_name_that_no_other_has():
    own = (source for path, source in SOURCES.items() if path.parent.name != "logic")
    uses = Counter(name for source in own for name in type_names(source) if name[0] != "_")
    assert [name for name, times in uses.items() if times > 1] == []


def test_no_imports_run_in_a_circle():
    """Those for type checking count, and those inside functions."""
    graph = grimp.build_graph("visualizer", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_a_tick_takes_the_wikis_steps_in_its_order():
    scene = load_scene(SCENES / "corner.toml")
    phases = [step.phase for step in run_tick(scene, first_world(scene), 0, record=True).steps]
    assert " ".join(dict.fromkeys(phases)) == (
        "start destinations vertical horizontal crush attributes touchables pairs commit"
    )


NODE_AGENT = """
let move;
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  for (const asked of JSON.parse(line)) {
    if (asked.do === "load") move = new Function(`${asked.source}; return ${asked.name}`)();
    const value = asked.do === "move" ? move(asked.box, asked.step, asked.solids) : null;
    console.log(JSON.stringify({ value }));
  }
});
"""


def test_a_language_is_an_agent_and_one_entry(monkeypatch, cli, tmp_path):
    monkeypatch.setitem(
        function.LANGUAGES,
        ".node",
        Language("Node", lambda _: (installed("node"), "-e", NODE_AGENT), "[x, y]"),
    )
    (tmp_path / "m.node").write_text(
        "const move = (box, step) => [box[0] + step[0], box[1] + step[1]]"
    )
    outcome = cli(
        "run", SCENES / "corner.toml", "--move", tmp_path / "m.node", "--faults", "--json"
    )
    assert "inside" in {line["kind"] for line in outcome.lines}


def test_a_scene_with_the_users_function_is_plain_data():
    scene = replace(
        load_scene(SCENES / "corner.toml"), move=load_move("sample:moves/sound_swept.py")
    )
    runs = [
        [tick.boxes for tick in run_scene(s, 3)] for s in (scene, pickle.loads(pickle.dumps(scene)))
    ]
    assert runs[0] == runs[1]


def test_a_resolver_is_one_entry(monkeypatch):
    monkeypatch.setitem(RESOLVERS, "limits", Resolver(lambda mover: mover.start, ()))
    scene = scene_of(None, {"box": [0, 0, 9, 9], "velocity": [3, 0]})
    assert next(run_scene(scene, 1)).boxes["a"] == (0, 0, 9, 9)


NEW_MODE = """
import sys
from dataclasses import dataclass
from visualizer.figures.draw.captions import StepText
from visualizer.core.settings import a_text, setting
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
