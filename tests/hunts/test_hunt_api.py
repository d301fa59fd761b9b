"""`visualizer.hunt`, and describing a game so that a hunt tries only what can happen in it."""

import subprocess
import sys

import pytest

import visualizer
from tests.helpers import SAMPLES
from visualizer.core.geometry import Vec
from visualizer.hunts.function.course import EXTRAS, course


def through_everything(box, step, solids):
    return box[0] + step[0], box[1] + step[1]


def on_a_grid(box, step, solids):
    """Sound for a game that moves one tile at a time, and for no other."""
    if any(number % 16 for number in (*box, *step, *(n for s in solids for n in s))):
        raise ValueError("off the grid")
    if step[1] or abs(step[0]) > 16:
        raise ValueError("too fast")
    x = box[0] + step[0]
    return box[:2] if (x, box[1]) in [solid[:2] for solid in solids] else (x, box[1])


@pytest.mark.slow
def test_a_function_that_does_one_wrong_thing_gives_one_find():
    (find,) = visualizer.hunt(through_everything, moves=900)
    assert (find.kind, find.is_serious, find.file) == ("inside", True, "test_hunt_api.py")
    assert find.line == through_everything.__code__.co_firstlineno + 1


@pytest.mark.slow
def test_only_what_can_happen_in_the_game_is_tried():
    game = {"body": (16, 16), "tile": 16, "step_unit": 16, "moves": 1800}
    assert visualizer.hunt(on_a_grid, max_step=(16, 1), **game) == []
    (find,) = visualizer.hunt(on_a_grid, max_step=(16, 16), **game)
    assert "too fast" in find.explanation


def test_a_course_of_small_tiles_has_the_outline_of_one_of_large_tiles():
    large, small = (course(Vec(24, 30), EXTRAS, tile).tilemaps[0] for tile in (32, 8))
    areas = [
        sum(
            tilemap.tile_size.x**2 * {"#": 1, "c": 0.25, "d": 0.75, ".": 0, "-": 0}.get(sign, 0.5)
            for row in tilemap.rows
            for sign in row
        )
        for tilemap in (large, small)
    ]
    assert areas[0] == areas[1]


@pytest.mark.parametrize(
    ("subject", "flags", "error", "words"),
    [
        (lambda box, step, solids: box, {}, visualizer.InputError, "top level of a file"),
        (on_a_grid, {"max_stpe": 3}, TypeError, "max_step"),
        (on_a_grid, {"tile": 0}, visualizer.InputError, "--tile"),
        (on_a_grid, {"max_step": 4, "step_unit": 16}, visualizer.InputError, "no step can be"),
    ],
)
def test_a_hunt_that_would_mean_nothing_raises(subject, flags, error, words):
    with pytest.raises(error, match=words):
        visualizer.hunt(subject, **flags)


@pytest.mark.slow
def test_a_script_may_hunt_its_own_function_with_no_main_guard(tmp_path):
    (script := tmp_path / "check.py").write_text(
        "import visualizer\n"
        "def move(box, step, solids): return box[0] + step[0], box[1] + step[1]\n"
        "print(visualizer.hunt(move, moves=300)[0].kind)\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "inside\n"


@pytest.mark.slow
def test_a_game():
    finds = visualizer.hunt(SAMPLES / "games" / "tower.py", frames=3000)
    assert ("teleport", 44) in [(find.kind, find.line) for find in finds]
