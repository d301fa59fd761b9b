"""`fixed` is earned, and a find or an accepted cause outlives edits that mend nothing.

The finds and the accepted causes here were written by version 0.2.0.
"""

import json
import shutil

import pytest

from tests.helpers import DATA, SAMPLES, slow, slow_but_for_one
from tests.hunts import games
from tests.hunts.planted import disguised
from tests.hunts.reported import REPORTED
from visualizer.hunts.game.bodies.examining import BodyExaminer
from visualizer.hunts.game.choices import game_of
from visualizer.hunts.game.examining import Examiner
from visualizer.hunts.game.experiments.understanding import understand_game
from visualizer.hunts.game.hunting import hunt_game
from visualizer.hunts.game.replaying import retry
from visualizer.hunts.game.shrinking import shrunk
from visualizer.usercode.game.protocol import holding

STORED = DATA / "stored-by-0.2.0"
TOWERS, CEILING, OLD_BUG = (
    (STORED / f"{name}.py").read_text() for name in ("towers", "thin_ceiling", "old_bug")
)
MENDED = TOWERS.replace(" and dy < 3", "")
WIND = OLD_BUG.replace(" and dy < 3", "").replace(
    "    screen.fill", "    if fall > 3:\n        hero.x += 3\n    screen.fill"
)


def with_move_moved(source, folder):
    """To a file of its own."""
    start, end = source.index("def move"), source.index("while not")
    (folder / "physics.py").write_text(f"from __main__ import *\n{source[start:end]}")
    return f"{source[:start]}from physics import move\n{source[end:]}"


def after_the_level(code):
    return TOWERS.replace("hero =", f"{code}\nhero =")


@pytest.fixture
def replayed(cli, tmp_path):
    def run(source, find=STORED / "towers.find.json"):
        (tmp_path / "main.py").write_text(source)
        (tmp_path / "collision.toml").write_text("version = 1\nframes = 2000")
        outcome = cli("run", tmp_path / "main.py", "--replay", find, "--check", "--json")
        return outcome.status, outcome.lines[0]["outcome"], outcome.lines[0]["missing"]

    return run


UNMENDED = {
    "as it was": TOWERS,
    "comments": "# One.\n" + TOWERS.replace("    box.y", "    # Two.\n\n    box.y"),
    "a list renamed": TOWERS.replace("towers", "pillars"),
    "lists joined": OLD_BUG,
    "a list split": after_the_level("more = walls[5:]; del walls[5:]").replace("+ t", "+ more + t"),
    "lists swapped": after_the_level("walls, towers = towers, walls"),
    "a solid moved to the other list": after_the_level("walls.append(towers.pop())"),
}


@pytest.mark.parametrize("edit", slow_but_for_one(UNMENDED, "a list split"))
def test_an_edit_that_mends_nothing_leaves_the_fault_there(replayed, edit):
    assert replayed(UNMENDED[edit])[:2] == (1, "still there")


@pytest.mark.slow
def test_so_does_a_move_to_another_file(replayed, tmp_path):
    assert replayed(with_move_moved(TOWERS, tmp_path))[:2] == (1, "still there")


@pytest.mark.slow
def test_so_does_a_comment_above_a_test_that_never_fires(replayed):
    find = STORED / "thin_ceiling.find.json"
    assert replayed("# One.\n" + CEILING, find)[:2] == (1, "still there")


@pytest.mark.slow
@pytest.mark.parametrize("source", [MENDED, "# One.\n" + MENDED.replace("towers", "pillars")])
def test_a_mended_line_is_fixed(replayed, source):
    assert replayed(source)[:2] == (0, "fixed")


DODGED = {
    "the solid has gone": TOWERS.replace("[pygame.Rect(288, 192, 64, 128)]", "[]"),
    "the solid has moved": TOWERS.replace("Rect(288, 192", "Rect(488, 192"),
    "the solid no longer stops it": TOWERS.replace("walls + towers", "walls"),
    "the player starts elsewhere": TOWERS.replace("Rect(64, 290", "Rect(40, 290"),
    "the player is slower": TOWERS.replace("4 * (keys", "2 * (keys"),
    "the game ends": TOWERS.replace("frame += 1", "frame += 1\n    if frame > 70: break"),
}


@pytest.mark.parametrize("edit", slow_but_for_one(DODGED, "the solid no longer stops it"))
def test_a_fault_that_is_only_dodged_is_not_fixed(replayed, edit):
    status, outcome, _ = replayed(DODGED[edit])
    assert status != 0 and outcome != "fixed"


@pytest.mark.slow
def test_a_find_outlives_a_change_of_every_name(replayed):
    assert replayed(disguised(TOWERS)) == (1, "still there", [])
    assert replayed(disguised(MENDED)) == (0, "fixed", [])


@pytest.mark.slow
def test_a_game_that_can_no_longer_be_worked_out_is_not_fixed(replayed):
    assert replayed(TOWERS.replace("4 * (keys", "0 * (keys").replace("K_SPACE", "K_F4")) == (
        2,
        "no longer reached",
        ["hero"],
    )


@pytest.mark.parametrize("is_of_0_2", [True, slow(False)])
def test_an_accepted_cause_is_known_by_its_line_to_mend(cli, tmp_path, is_of_0_2):
    known = tmp_path / "known.toml"

    def status_of(source, *flags):
        (tmp_path / "old_bug.py").write_text(source)
        usual = "--frames", 800, "--out", tmp_path / "finds", "--accept", known, "--check"
        return cli("hunt", tmp_path / "old_bug.py", *usual, *flags).status

    if is_of_0_2:
        shutil.copy(STORED / "known.toml", known)
    else:
        known.write_text("version = 1  # Ours.\n")
        assert (status_of(OLD_BUG, "--accept-all"), "# Ours." in known.read_text()) == (0, True)
    edited = with_move_moved(OLD_BUG.replace("+= dx", "+= dx  # Across."), tmp_path)
    assert [status_of(edited), status_of(WIND)] == [0, 1]


@pytest.mark.parametrize("number", [1e300, -1e12])
def test_a_find_with_a_box_beyond_any_level_is_damaged(cli, tmp_path, number):
    find = json.loads((STORED / "towers.find.json").read_text())
    find["frames"][-2][0][0] = number
    (path := tmp_path / "far.find.json").write_text(json.dumps(find))
    outcome = cli("run", path, "--figure", tmp_path / "f.svg")
    assert (outcome.status, "it is damaged" in outcome.err) == (2, True)


@pytest.mark.slow
def test_a_fix_that_leaves_a_symptom_is_not_a_fix(replayed):
    source = (SAMPLES / "games" / "tower.py").read_text()
    half = source.replace("dy > 1 or box.bottom - wall.top <= 1", "0 < box.bottom - wall.top <= dy")
    assert replayed(half, SAMPLES / "games" / "tower.find.json")[:2] == (1, "still there")


@pytest.mark.slow
def test_a_bias_gets_a_short_walk_which_is_enough_to_show_its_fix(tmp_path):
    (script := tmp_path / "main.py").write_text(games.game().replace("+= dx", "+= dx * 1.5"))
    (find,) = hunt_game(*game_of(script, {"frames": 600})).finds
    walk = [held for held in find.case.route[: find.tick] if held.keys]
    assert (find.fault.kind, len(walk) < 30) == ("bias", True)
    late = "+= dx * 1.5 * (dx > 0 or pygame.time.get_ticks() > 2500)"
    script.write_text(games.game().replace("+= dx", late))
    assert retry(find, *game_of(script, {"frames": 600})).outcome != "fixed"
    script.write_text(games.game())
    again = retry(find, *game_of(script, {"frames": 600}))
    assert (again.outcome, again.searched) == ("fixed", 0)


@pytest.mark.slow
def test_a_bullets_find_loses_its_needless_keys_and_the_rest_show_its_fix(tmp_path):
    shutil.copy(REPORTED / "bullets.py", script := tmp_path / "main.py")
    game, choices = game_of(script, {"frames": 600})
    with Examiner(game) as examiner:
        known = understand_game(examiner.plain, choices, ())
        keys = ["up"] * 5 + ["down"] * 5 + ["right"] * 4 + ["space"] * 14
        route, bodies = (*known.opening, *map(holding, keys)), BodyExaminer(examiner, known)
        seen, *_ = bodies.sightings(route, 0)
        find = shrunk(bodies, bodies.confirm(seen), len(known.opening), lambda: True)
    assert find.fault.kind == "tunnel"
    assert {key for held in find.case.route for key in held.keys}.isdisjoint({"up", "down"})
    shutil.copy(REPORTED / "bullets_fixed.py", script)
    again = retry(find, game, choices)
    assert (again.outcome, again.searched) == ("fixed", 0)
