"""Sound code, in unlike styles and on every sort of solid, is not accused."""

import random
from dataclasses import replace

import pytest

from tests.arenas import keys, room
from tests.helpers import ROOT, SAMPLES, scene_of, serious
from visualizer.usercode.moving import load_move

MOVERS = ROOT / "tests" / "movers"
KNOWS = {
    MOVERS / "actor.py": ["--with-one-way"],
    MOVERS / "functional.py": ["--with-one-way"],
    MOVERS / "heights.py": ["--with-one-way", "--with-slopes"],
    MOVERS / "sprite.py": ["--with-one-way", "--with-moving"],
}


@pytest.mark.parametrize("path", KNOWS, ids=lambda path: path.stem)
@pytest.mark.slow
def test_a_hunt_finds_nothing_serious(cli, tmp_path, path):
    outcome = cli(
        "hunt", "--move", path, *KNOWS[path], "--moves", 5000, "--check", "--out", tmp_path
    )
    assert outcome.status == 0, outcome.out


@pytest.mark.parametrize("path", KNOWS, ids=lambda path: path.stem)
def test_nor_does_play_in_random_rooms(path):
    tiles, move = "##-" + "ab" * ("--with-slopes" in KNOWS[path]), load_move(str(path))
    for seed in range(12):
        assert not serious(replace(room(seed, tiles, whole=True), move=move), 60), seed


@pytest.mark.parametrize(
    "path",
    [MOVERS / "heights.py", SAMPLES / "moves" / "sound_axis_by_axis.py"],
    ids=lambda path: path.stem,
)
def test_nor_does_play_on_random_hills_of_pixels(path):
    move = load_move(str(path))
    for seed in range(5):
        chance = random.Random(seed)
        hill = [[x, 100 + chance.randrange(40)] for x in range(0, 401, 40)]
        ground = {
            "polygons": [[[0, 0], *hill, [400, 0], [420, 0], [420, 200], [-20, 200], [-20, 0]]]
        }
        hero = {"box": [190, 60, 16, 24], "behaviour": "player"}
        scene = scene_of([], hero, mask=[ground], input=keys(chance, 100))
        assert not serious(replace(scene, move=move), 100), seed
