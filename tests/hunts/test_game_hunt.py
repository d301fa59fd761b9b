"""Hunting whole games: the line, no false alarm, and a clear word where we cannot tell."""

import json
import re
import shutil

import pytest

from screenshots.build import mended_tower
from tests.helpers import SAMPLES, slow, slow_but_for_one
from tests.hunts import flawed_games, games
from tests.hunts.games import marked_line
from visualizer import record
from visualizer.hunts.game.choices import game_of
from visualizer.hunts.game.hunting import hunt_game

GAMES = SAMPLES / "games"


def test_from_a_find_to_its_fix(cli, hunted, board, tmp_path):
    source = (GAMES / "tower.py").read_text()
    outcome = hunted(source, frames=1500)
    assert (outcome.status, "The player is hero, 24x30" in outcome.err) == (1, True)
    assert "Solid: walls (42)" in outcome.err and "Not seen to stop it: coins" in outcome.err
    find = next(line for line in outcome.lines if "box.bottom = wall.top" in line["explanation"])
    assert (find["kind"], find["file"], find["line"], find["repeats"]) == (
        "teleport",
        "main.py",
        44,
        True,
    )
    assert len(find["keys"]) <= 10

    replay = "run", tmp_path / "main.py", "--replay", find["scene"], "--check", "--json"
    edits = {
        "still there": "# Moved down.\n" + source,
        "fixed": mended_tower(),
        "no longer reached": source.replace("4 * (keys", "0 * (keys").replace("K_SPACE", "K_F4"),
    }
    for (said, edited), status in zip(edits.items(), (1, 0, 2), strict=True):
        (tmp_path / "main.py").write_text(edited)
        again = cli(*replay)
        assert (again.lines[0]["outcome"], again.status) == (said, status)

    (tmp_path / "main.py").unlink()
    shown = cli("run", find["scene"], "--faults", "--check", "--json")
    assert (shown.status, shown.lines[0]["explanation"]) == (1, find["explanation"])
    assert record(board('out = "f.svg"', head=f'version = 1\ntrace = "{find["scene"]}"\n'))
    assert str(tmp_path) not in (tmp_path / find["scene"]).read_text()


@pytest.mark.slow
def test_a_sound_game_passes_and_its_files_are_left_alone(cli, tmp_path):
    shutil.copytree(GAMES / "caves", folder := tmp_path / "game")
    (folder / "score.txt").write_text("99")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    outcome = cli("hunt", folder / "main.py", "--frames", 6000, "--out", tmp_path, "--check")
    assert (outcome.status, "Solid: Rock in level.rocks (83)." in outcome.out) == (0, True), (
        outcome.out
    )
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


STYLES = {
    "fresh rectangles": (games.FRESH_RECTS_GAME, "teleport"),
    "masks": (games.MASK_GAME, "teleport"),
    "a push that shows a frame later": (games.LATE_PUSH_GAME, "teleport"),
    "a position that is a vector": (games.VECTOR_GAME, "gap"),
    "a rectangle that is moved for drawing": (games.FOLLOWED_BY_A_CAMERA_GAME, "gap"),
    "boxes of negative size": (games.INSIDE_OUT_GAME, "gap"),
    "from above": (games.TOP_DOWN_GAME, "teleport"),
    "a scrolling world": (
        (GAMES / "scroller.py").read_text().replace("dx = 0", "dx = 0  # !"),
        "gap",
    ),
    "a grid and loose numbers": (games.GRID_GAME, "gap"),
    "an exception": (games.game(then="1 / (hero.x > 35)  # !"), "error"),
}


@pytest.mark.parametrize("style", slow_but_for_one(STYLES, "a scrolling world"))
def test_the_line_is_named(hunted, style):
    source, kind = STYLES[style]
    outcome = hunted(source)
    (find,) = outcome.lines
    faults = {(each["kind"], each["line"]) for each in (find, *find["symptoms"])}
    # Each of its four pushes throws the player, who is also left inside.
    others = {("teleport", 24), ("teleport", 26), ("teleport", 27), ("inside", 22)}
    assert faults - (others if style == "from above" else set()) == {(kind, marked_line(source))}
    assert outcome.status == 1


@pytest.mark.parametrize("name", slow_but_for_one(flawed_games.BY_KIND, "a jump through a ceiling"))
def test_a_fault_that_looks_like_a_feature_does_not_pass(hunted, name):
    source, kinds = flawed_games.BY_KIND[name]
    outcome = hunted(source, frames=4000)
    lines = {
        each["line"] for f in outcome.lines if f["kind"] in kinds for each in (f, f["root"] or f)
    }
    assert (outcome.status, marked_line(source) in lines) == (1, True), outcome.out + outcome.err


@pytest.mark.slow
@pytest.mark.parametrize("name", flawed_games.BY_ROOT)
def test_a_throw_names_the_line_that_it_began_with(hunted, name):
    source = flawed_games.BY_ROOT[name]
    outcome = hunted(source, frames=6000 if name == "a ladder" else 1500)
    firsts = [
        (find["root"] or find)["line"] for find in outcome.lines if find["kind"] == "teleport"
    ]
    assert marked_line(source, "# <") in firsts, outcome.out + outcome.err


@pytest.mark.slow
def test_a_push_is_blamed_and_not_the_line_that_copies_it(hunted):
    source = flawed_games.TESTED_A_FRAME_LATE
    lines = {
        find["line"] for find in hunted(source, frames=1000).lines if find["kind"] == "teleport"
    }
    assert lines == {marked_line(source)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "solids"),
    [
        (games.TWO_LEVELS_GAME, "world.current_level.walls"),
        (games.ROOMS_GAME, "rooms[room_no]"),
        (games.HOUSES_GAME, "[each.walls for each in houses]"),
        (games.LOOP_VARIABLE_GAME, "world.things[0].walls"),
    ],
    ids=["levels", "rooms", "houses", "a loop's variable"],
)
def test_only_what_the_game_collides_with_is_solid(hunted, source, solids):
    outcome = hunted(source, frames=6000)
    assert (outcome.status, outcome.lines) == (0, []), outcome.err
    assert f"Solid: {solids} (" in outcome.err


@pytest.mark.slow
def test_a_side_that_was_never_met_counts_against_the_pass(hunted):
    """The game puts back a player that is above a line, so nothing can land on the shelf."""
    shelf = "walls, shelves = walls[:0] + [w for w in walls if w.x != 160 or w.y == 160], [Shelf()]"
    kind = "class Shelf:\n    rect = property(lambda self: pygame.Rect(120, 60, 60, 20))\n"
    move = games.SOUND_MOVE.replace("in walls", "in walls + [each.rect for each in shelves]")
    source = games.game(move, "hero.y = 130 if hero.y < 70 else hero.y", games.RECTS + kind + shelf)
    outcome = hunted(source)
    assert (outcome.status, "never met Shelf in shelves going" in outcome.err) == (2, True), (
        outcome.err
    )


@pytest.mark.slow
def test_a_player_that_lives_inside_its_solids_does_not_pass(hunted):
    setup = games.RECTS + "sheets, sheet = [walls, [pygame.Rect(0, 0, 320, 200)]], 0\ndel walls"
    move = games.SOUND_MOVE.replace("walls", "sheets[sheet]")
    outcome = hunted(games.game(move, setup=setup), "--solids", "sheets")
    assert (outcome.status, "starts inside sheets" in outcome.err) == (2, True), outcome.err


@pytest.mark.slow
def test_boxes_that_are_only_numbers_are_found(hunted):
    outcome = hunted(games.TABLES_GAME)
    assert (outcome.status, "is (pos[0][0], pos[0][1], 20, 30), 20x30" in outcome.err) == (
        0,
        True,
    ), outcome.err
    outcome = hunted(flawed_games.ROUND_TANK.replace("speed > 0", "speed"))
    assert (outcome.status, outcome.lines, "turned with left, right" in outcome.err) == (
        0,
        [],
        True,
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", games.MEANT)
def test_what_a_game_means_is_no_fault(hunted, name):
    outcome = hunted(games.game(then=games.MEANT[name]), frames=6000)
    assert (outcome.status, outcome.lines) == (0, [])


@pytest.mark.parametrize("name", games.SOUND)
@pytest.mark.slow
def test_a_sound_game_of_another_style_is_understood(hunted, name):
    outcome = hunted(games.SOUND[name], frames=2000)
    assert (outcome.status, outcome.lines) == (0, []), outcome.err
    assert re.search(r"Solid: (walls \(|GRID \(|Block in blocks \()", outcome.err)


@pytest.mark.slow
def test_a_game_whose_ground_is_mostly_unseen_does_not_pass(hunted):
    outcome = hunted(games.HALF_SEEN_GAME)
    assert (outcome.status, "where we see no solid" in outcome.err) == (2, True), outcome.err


@pytest.mark.slow
def test_the_same_seed_gives_the_same_finds(hunted):
    first, again = (hunted(games.MASK_GAME, frames=1500).out for _ in range(2))
    assert first == again != ""


@pytest.mark.slow
def test_a_game_that_does_not_repeat_still_fails(hunted):
    # Three numbers, so that two runs are most unlikely to be alike.
    chancy = "[40 + luck(64), 130], (21 - luck(8), 30 - luck(8))"
    luck = "import os\ndef luck(n): return os.urandom(1)[0] % n"
    outcome = hunted(luck + games.FRESH_RECTS_GAME.replace("[64, 130], (20, 30)", chancy))
    assert (outcome.status, "do not always play the same" in outcome.err) == (1, True)


@pytest.mark.slow
def test_solids_that_cannot_be_taken_away_are_still_judged(hunted, tmp_path):
    """As version 0.2 suggested them for a grid."""
    cells = "for y, row in enumerate(GRID) for x, tile in enumerate(row) if tile in [1]"
    said = f'solids = "[(x * 32, y * 32, 32, 32) {cells}]"\nplayer = "player_x, player_y, 20, 30"'
    (tmp_path / "collision.toml").write_text(f"version = 1\n{said}")
    found = {(find["kind"], find["line"]) for find in hunted(games.GRID_GAME).lines}
    assert found == {("gap", marked_line(games.GRID_GAME))}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import pygame, no_such_package", "--python"),
        ("import pygame; pygame.image.load('art/hero.png')", "name that with --cwd"),
        ("import pygame, os; open(os.path.basename(os.getcwd()) + '/main.py')", "found with --cwd"),
        ("import pygame; pygame.image.load('Main.PY')", "The file is main.py"),
        ("print('Not a game.')", "not on pygame"),
    ],
)
def test_a_game_that_does_not_start_gets_the_flag_that_helps(hunted, source, words):
    outcome = hunted(source)
    assert (outcome.status, words in outcome.err, outcome.err.count("\n")) == (2, True, 1)


@pytest.mark.parametrize(
    "code",
    [
        slow("open('ran', 'w')"),
        "[0 for next in [open] for _ in [next('ran', 'w')]]",
        slow("hero.__class__"),
    ],
)
def test_a_file_cannot_ask_for_code_to_be_run(cli, hunted, tmp_path, code):
    find = json.loads((GAMES / "tower.find.json").read_text())
    find["cast"]["watched"]["player"] = code
    (tmp_path / "a.find.json").write_text(json.dumps(find))
    (tmp_path / "main.py").write_text(games.game("    pass"))  # So that the find's names are tried.
    said = cli("run", tmp_path / "main.py", "--replay", tmp_path / "a.find.json").out
    assert "can no longer be worked out" in said
    (tmp_path / "collision.toml").write_text(f'version = 1\nplayer = "{code}"')
    assert "would run code" in hunted(games.game()).err


def test_the_lessons_find_is_still_in_its_game(cli):
    outcome = cli("run", GAMES / "tower.py", "--replay", GAMES / "tower.find.json", "--json")
    kept = cli("run", GAMES / "tower.find.json", "--faults", "--json").lines[0]
    assert [outcome.lines[0][key] for key in ("outcome", "line")] == ["still there", kept["line"]]


@pytest.mark.slow
def test_a_hunt_shows_its_reach_as_it_goes():
    glimpses = []
    result = hunt_game(*game_of(GAMES / "tower.py", {"frames": 3000}), show=glimpses.append)
    assert 0 < len(glimpses[0].reach.places) < len(result.reach.places)
