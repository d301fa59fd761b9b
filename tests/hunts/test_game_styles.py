"""Games in unlike styles get the right verdict with no flag, whatever they call things."""

import json

import pytest
from PIL import Image

from tests.helpers import ROOT, unavailable
from tests.hunts import games
from tests.hunts.planted import disguised, variants_of
from visualizer.usercode.game.process import NO_FORK

pytestmark = pytest.mark.slow

# For each: what is said of its solids, and the kind of fault and the line that its first bug gives.
# The line counts from the planted one, as a missing test is blamed on the move that it should stop.
DOZEN = {
    "sprite_groups": ("Solid: Block in blocks (", "teleport", 0),
    "dict_tilemap": ("Solid: tilemap.tiles (56)", "inside", 23),
    "shifting_world": ("It scrolls by moving slabs", "teleport", 0),
    "small_hitboxes": ("Solid: Tree in ranger.forest (", "error", 0),
    "three_rooms": ("Solid: castle[n] (6)", "teleport", -4),
    "ramps": ("Slopes: Piece in ground (2)", "teleport", 0),
    "mask_maze": ("Solid: Mask in", "inside", 0),
    "shelves_and_ladder": ("only from above: shelves (2)", "teleport", 3),
    "menus_and_a_run_key": ("also moved with z, lshift", "tunnel", 5),
    "hazards": ("Not seen to stop it: spikes (2)", "teleport", 0),
    "one_step_a_press": ("steered with left (tapped)", "tunnel", 0),
    "sensor_and_half_steps": ("The player is cat.body", "bias", 1),
}
# A hunt with no flag plays about 40,000 frames of each.
_FRAMES = {
    "shifting_world": 8000,
    "three_rooms": 8000,
    "shelves_and_ladder": 8000,
    "hazards": 24_000,
}


def finds_of(outcome, line_of=lambda line: line):
    serious = [find for find in outcome.lines if find["severity"] == "serious"]
    places = (
        (find["kind"], each["line"]) for find in serious for each in (find, find["root"] or find)
    )
    return {(kind, line and line_of(line)) for kind, line in places}


@pytest.mark.parametrize("name", DOZEN)
def test_a_sound_game_passes(hunted, name):
    outcome = hunted(next(variants_of(name)).source, frames=3000)
    assert (outcome.status, DOZEN[name][0] in outcome.err) == (0, True), outcome.err


def check_its_bug(hunted, name, also_in_disguise):
    (_, kind, offset), (_, bug, *_) = DOZEN[name], variants_of(name)
    frames = _FRAMES.get(name, 3000)
    found = finds_of(hunted(bug.source, frames=frames))
    assert (kind, bug.line + offset) in found
    if also_in_disguise:
        again = hunted(disguised(bug.source), frames=frames)
        assert finds_of(again, lambda line: line // 2) == found


@pytest.mark.parametrize("name", DOZEN)
def test_its_bug_is_found(hunted, name):
    """test_disguises.py has the rest of them under other names."""
    check_its_bug(hunted, name, name in ("sprite_groups", "mask_maze", "one_step_a_press"))


def test_a_game_is_worked_out_without_a_fork(hunted, monkeypatch):
    monkeypatch.setenv(NO_FORK, "1")
    statuses = [hunted(each.source, frames=2000).status for each in variants_of("string_grid")]
    assert statuses == [0, 1]


def test_a_find_says_where_the_player_was_put_and_replays_from_there(cli, hunted, tmp_path):
    sound, bug = variants_of("shifting_world")
    (find,) = hunted(bug.source, frames=8000).lines
    assert sum(step.startswith("the player is put at (") for step in find["keys"]) == 1
    assert len(json.loads((tmp_path / find["scene"]).read_text())["places"]) == 1
    for source, outcome in ((disguised(bug.source), "still there"), (sound.source, "fixed")):
        (tmp_path / "main.py").write_text(source)
        again = cli("run", tmp_path / "main.py", "--replay", find["scene"], "--json")
        assert again.lines[0]["outcome"] == outcome


def test_a_crash_in_a_part_that_the_keys_do_not_reach_is_no_pass(hunted):
    source = next(variants_of("shifting_world")).source.replace(
        "    shift =",
        "    1 / (kid.x - slabs[0].x < 1500 or not keys[pygame.K_SPACE])\n    shift =",
    )
    assert [find["kind"] for find in hunted(source, frames=8000).lines] == ["error"]


def test_a_body_that_a_lift_presses_into_a_ledge_is_found(hunted):
    """Only stepping off the ledge just as the lift comes in shows it."""
    setup = games.RECTS + (
        "walls = [pygame.Rect(0, 160, 600, 40), pygame.Rect(300, 40, 90, 50)]\n"
        "lift, age = pygame.Rect(600, 40, 60, 30), 0\nwalls.append(lift)"
    )
    then = """
        age += 1
        lift.x += 1 if age // 200 % 2 else -1
        if lift.colliderect(hero):
            hero.x = lift.left - hero.w if hero.centerx < lift.centerx else lift.right
        hero.x = min(max(hero.x, 0), 580)
    """
    source = games.game(games.SOUND_MOVE.replace("(wall):", "(wall) and dx:", 1), then, setup)
    assert "teleport" in {find["kind"] for find in hunted(source, frames=24_000).lines}


def test_a_slower_diagonal_is_a_bias(hunted):
    move = """
    way = pygame.Vector2(dx, 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP]))
    way = way.normalize() * 5 if way else way
    hero.x += way.x  # !
    hero.x = min(max(hero.x, 0), 2000)
    hero.y += round(way.y)
    hero.y = min(hero.y, walls[0].top - hero.h) if hero.colliderect(walls[0]) else hero.y
"""
    source = games.game(
        move,
        setup="hero, fall = pygame.Rect(900, 0, 20, 20), 0\n"
        "walls = [pygame.Rect(0, 400, 3000, 900)]",
    )
    assert finds_of(hunted(source)) == {("bias", games.marked_line(source))}


def test_pygame_zero(hunted, tmp_path):
    if not (python := ROOT / ".venv" / "pygame" / "bin" / "python").exists():
        unavailable("there is no environment with Pygame Zero")
    (tmp_path / "images").mkdir()
    Image.new("RGB", (30, 40)).save(tmp_path / "images" / "elf.png")
    source = """
import pgzrun
WIDTH, HEIGHT = 400, 300
class Elf(Actor):
    def walk(self):
        before = self.x
        self.x += 7 * (keyboard.d - keyboard.a)
        if self.collidelist(hedges) >= 0:
            self.x = before  # !
hedges, elf = [Rect(x, 0, 40, 300) for x in (0, 360)], Elf("elf", (199, 150))
def update():
    elf.walk()
def draw():
    elf.draw()
pgzrun.go()
"""
    assert finds_of(hunted(source, "--python", python)) == {("gap", games.marked_line(source))}


LOCKED = games.game(
    then="1 / (hero.x < 200 or hero.y > 20)\nhero.x = min(hero.x, 140) if hero.y > 20 else hero.x",
    setup=games.RECTS
    + """
walls.append(pygame.Rect(160, 51, 32, 45))
typed = []
while typed[-3:] != [pygame.K_q, pygame.K_z, (7, 9)]:
    for event in pygame.event.get((pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN)):
        typed.append(event.key if event.type == pygame.KEYDOWN else event.pos)
    pygame.display.flip()
    clock.tick(60)
""",
)


def test_an_opening_and_a_start_can_be_given_as_flags_or_in_the_file(hunted, tmp_path):
    outcome = hunted(LOCKED, "--opening", "q,Z,click:7,9", frames=1000)
    assert outcome.status == 0, outcome.err
    said = 'version = 1\nopening = "q, z, click:7,9"\nstart = ["220,0"]\nseconds = 600'
    (tmp_path / "collision.toml").write_text(said)
    (find,) = hunted(LOCKED, frames=1000).lines
    assert (find["kind"], "the player is put at (220, 0)" in find["keys"]) == ("error", True)


def test_a_hunt_that_the_clock_cuts_short_is_no_pass(hunted):
    outcome = hunted(games.game(), "--seconds", 3, frames=100_000_000)
    assert (outcome.status, "Allow more with --seconds" in outcome.err) == (2, True), outcome.err
