"""A user's comments survive in each TOML file that we change."""

import random
import re
from dataclasses import replace

import pytest

from tests.helpers import HEAD, SCENES
from visualizer import load_scene
from visualizer.core.toml import parse_toml
from visualizer.platformer.levels.choices import write_fields
from visualizer.platformer.scene_writer import save_scene, scene_text
from visualizer.tutorials.storyboard import change_everywhere, read_storyboard, update_figure
from visualizer.workspace import files
from visualizer.workspace.files import open_file
from visualizer.workspace.workspace import Workspace

CHOICES = """# Our game
version = 1
walls = [  # All of the ground
  "id:1",  # rock
  # Only in the caves:
  "id:2",  # ice
  "name:#",  # bricks
]
Top-Down = false  # for now
"""
SCENE = """# My scene
version = 1
gravity = 0.5  # heavy
ticks = 120  # as usual

[[tilemap]]
rows = [
  "#..",  # sky
  "###",  # floor
]
legend."#" = { solid = true }  # rock

# The hero
[[object]]
name = "hero"
box = [40, 0, 9, 9]  # small
behaviour = "player"
speed = 3.6  # tuned

# The crate
[[object]]
name = "crate"
box = [70, 0, 9, 9]
"""


def comments(text):
    return sorted(re.findall(r"# \w.*", text))


@pytest.fixture
def scene_file(tmp_path):
    (tmp_path / "mine.toml").write_text(SCENE)
    return tmp_path / "mine.toml"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_games_choices(tmp_path, newline):
    (path := tmp_path / "collision.toml").write_text(CHOICES, newline=newline)
    write_fields(path, {"walls": ["id:1", "name:#", "id:7"], "top_down": True})
    wanted = CHOICES.replace('  "id:2",  ', "").replace("false", "true")
    wanted = wanted.replace("bricks\n", 'bricks\n  "id:7",\n')
    assert path.read_bytes() == wanted.replace("\n", newline).encode()
    assert list(tmp_path.iterdir()) == [path]


def test_comments_that_were_read_by_a_guess_are_kept_in_a_copy(tmp_path):
    (path := tmp_path / "collision.toml").write_bytes(
        old := "# Стены\nversion = 1".encode("cp1251")
    )
    write_fields(path, {"top_down": True})
    assert (tmp_path / "collision.toml.bak").read_bytes() == old


def test_a_storyboard(board):
    first = "out = 'a.png'\nradius = 5  # a\nprevious = 0  # b\nincoming = [\n3,  # x\n4,  # y\n]"
    path = board(f"{first}\n# Next", "out = 'b.png'", head=f"{HEAD}previous = 9\n")
    before = path.read_text()
    changes = {"incoming": (3, 5), "radius": None, "previous": None, "step": 2}
    change_everywhere(update_figure(read_storyboard(path), 0, changes), 1, {"tolerance": 2})
    after = path.read_text()
    assert comments(after) == comments(before)
    assert re.search(r"(?s)previous = false  # b\n.*5,  # y\n.*step = 2\n# Next\n", after)


def test_a_scene_in_the_window_changes_only_where_it_was_edited(scene_file):
    workspace = Workspace()
    open_file(workspace, scene_file)
    workspace.scene.editor.set_gravity(0.75)
    for path in (scene_file, scene_file.with_name("other.toml")):
        files.save_scene(workspace, path)
        assert path.read_text() == SCENE.replace("0.5", "0.75")
    assert not list(scene_file.parent.glob("*.bak"))


def test_a_comment_stays_with_its_row_and_its_body(scene_file):
    scene = load_scene(scene_file)
    tilemap = replace(scene.tilemaps[0], rows=("#.#", "###"))
    hero = replace(scene.bodies[0], role="enemy", behaviour="falling")
    save_scene(replace(scene, tilemaps=(tilemap,), bodies=(hero, scene.bodies[1])), scene_file)
    text = scene_file.read_text()
    assert ('"#.#",  # sky' in text, "# The crate\n[[object]]" in text) == (True, True)
    assert ({*comments(SCENE)} - {*comments(text)}, load_scene(scene_file).bodies[0]) == (
        set(),
        hero,
    )


def test_run_saves_over_a_scene_with_comments(cli, scene_file):
    for tick in (1, 2, 3):
        cli("run", SCENES / "corner.toml", "--from", tick, "--save", scene_file)
    text = scene_file.read_text()
    assert comments(text) == sorted([*comments(SCENE), text.splitlines()[-1]])
    assert [path.read_text() for path in scene_file.parent.glob("*.bak")] == [SCENE]


def test_any_scene_saved_over_another_is_exact_and_keeps_its_comments(scene_file):
    for file in random.Random(1).sample(sorted(SCENES.glob("*.toml")), 8):
        scene_file.write_text(SCENE)
        save_scene(scene := load_scene(file), scene_file)
        saved = (parse_toml(scene_text(each, None)) for each in (scene, load_scene(scene_file)))
        assert next(saved) == next(saved)
        assert {*comments(SCENE)} <= {*comments(scene_file.read_text())}
