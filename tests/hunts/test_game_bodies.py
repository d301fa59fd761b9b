"""Balls, bullets and foes are held to what they usually do, and a player to what it may expect."""

import pytest

from tests.hunts import games
from tests.hunts.planted import disguised, variants_of
from tests.hunts.reported import REPORTED

pytestmark = pytest.mark.slow

# For each: the body and the kind of its find, and how far its line is from the planted one.
PLANTED = {
    "court-1": ("(x, y)", "stuck", 0),
    "court-2": ("(x, y)", "tunnel", -7),
    "loose_bat-1": ("(ball[0], ball[1])", "escape", -3),
    "loose_bat-2": ("(ball[0], ball[1])", "stuck", 0),
    "haunted_yard-1": ("foes", "teleport", 0),
    "haunted_yard-2": ("arrows", "tunnel", 1),
    "wall_jumps-1": ("player", "stuck", -2),
    "wall_jumps-2": ("player", "floating", 0),
    "lifts-1": ("player", "left-behind", 1),
}


def variant(name):
    return next(each for each in variants_of(name.partition("-")[0]) if each.name == name)


def serious_in(outcome):
    finds = (find for find in outcome.lines if find["severity"] == "serious")
    return {(find["body"], find["kind"], find["line"]) for find in finds}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_bug_is_the_only_find(hunted, name):
    (body, kind, offset), bug = PLANTED[name], variant(name)
    line = None if offset is None else bug.line + offset
    assert serious_in(hunted(bug.source, frames=8000)) == {(body, kind, line)}


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("court", "Not judged: theirs."),
        ("loose_bat", "against the bat, the screen's edge, bricks."),
        ("haunted_yard", "Also judged: foes, against fences."),
        ("wall_jumps", "only from above: shelves"),
        ("lifts", "only from above: Lift in lifts"),
    ],
)
def test_a_ghost_a_lost_ball_a_wall_slide_and_a_ride_are_meant(hunted, name, said):
    outcome = hunted(variant(name).source, frames=8000)
    assert (outcome.status, said in outcome.err) == (0, True), outcome.err


@pytest.mark.parametrize("name", ["paddle", "bullets"])
def test_a_bodys_find_replays_under_other_names_and_on_the_fix(cli, hunted, tmp_path, name):
    bug, fixed = ((REPORTED / f"{name}{end}.py").read_text() for end in ("", "_fixed"))
    find, *_ = hunted(bug).lines
    for source, outcome in ((disguised(bug), "still there"), (fixed, "fixed")):
        (tmp_path / "main.py").write_text(source)
        again = cli("run", tmp_path / "main.py", "--replay", find["scene"], "--json")
        assert again.lines[0]["outcome"] == outcome, again.err


def test_only_the_bodies_that_are_named_are_judged(hunted, tmp_path):
    source = variant("haunted_yard-1").source
    outcome = hunted(source, "--bodies", "arrows")
    assert (outcome.status, "Not judged: foes." in outcome.err) == (0, True), outcome.err
    (tmp_path / "collision.toml").write_text('version = 1\nbodies = "foes"')
    assert {body for body, _, _ in serious_in(hunted(source))} == {"foes"}


def test_named_bodies_that_cannot_be_judged_are_no_pass(hunted):
    outcome = hunted(variant("haunted_yard").source, "--bodies", "wolves")
    assert (outcome.status, "wolves" in outcome.err) == (2, True), outcome.err


def test_a_player_that_gets_out_of_a_closed_room_escapes(hunted):
    """It goes by a corner, and so through no face."""
    source = variant("haunted_yard").source.replace(
        "    foes.update()",
        "    if archer.rect.topleft == (30, 30):\n        archer.rect.topleft = -400, -400\n"
        "    foes.update()",
    )
    assert "escape" in {kind for _, kind, _ in serious_in(hunted(source, frames=8000))}


def test_a_gap_of_two_pixels_is_minor_beside_a_large_sprite(hunted):
    move = games.SOUND_MOVE.replace("wall.left - hero.w if dx > 0 else wall.right", "hero.x - dx")
    room = "hero, fall = pygame.Rect(102, 0, {0}, {0}), 0\nwalls = [pygame.Rect(each) for each in"
    room += " ((0, 150, 320, 50), (0, -300, 40, 450), (280, -300, 40, 450))]"
    statuses = [hunted(games.game(move, setup=room.format(side))).status for side in (20, 80)]
    assert statuses == [1, 0]


def test_a_foe_that_is_born_far_from_the_start_is_judged_and_replayed(cli, hunted, tmp_path):
    source = variant("haunted_yard-1").source.replace(
        "for top in (100, 150, 200):", "def wake(top):"
    )
    source = source.replace("Ghost((400", "0 and Ghost((400").replace(
        "    foes.update()",
        "    if archer.rect.x > 260 and pygame.time.get_ticks() // 17 % 30 == 0:\n"
        "        wake(150)\n    foes.update()",
    )
    (find,) = hunted(source, frames=16_000).lines
    again = cli("run", tmp_path / "main.py", "--replay", find["scene"], "--json").lines[0]
    assert (find["body"], again["outcome"]) == ("foes", "still there")


SHOTS = """
class Shot:
    def __init__(self):
        self.x, self.y, self.rect, self.owner = hero.right - 9, hero.y + 9, hero.copy(), hero
shots, hero.x = [], 33
"""
FLIGHT = """
    shots += [Shot()] * (keys[pygame.K_x] and not shots)
    for shot in shots:
        shot.x += {speed}  # !
        pygame.draw.rect(screen, "red", (shot.x, shot.y, 5, 16))
    shots = [s for s in shots if s.x < 320 and not any(w.collidepoint(s.x, s.y) for w in walls)]
    globals().pop("shot", None)
"""


@pytest.mark.parametrize("speed", [2, 38])
def test_a_bullet_is_judged_by_its_numbers_and_may_be_tested_by_one_corner(hunted, speed):
    source = games.game(then=FLIGHT.format(speed=speed), setup=games.RECTS + SHOTS)
    outcome = hunted(source, frames=12_000)
    assert "Also judged: shots, against walls." in outcome.err
    assert serious_in(outcome) == (
        {("shots", "tunnel", games.marked_line(source))} if speed > 2 else set()
    )


@pytest.mark.parametrize(
    ("was", "now"),
    [
        # A goal in the middle of the top edge.
        (
            "    if y < 6 or y > 294:",
            "    y = 150 if y < -30 else y\n    if (y < 6 and not 200 < x < 300) or y > 294:",
        ),
        # It turns only once it is out of sight, and waits there to be served.
        ("    if y < 6 or y > 294:", "    if y < 6 or y > 308:"),
        ("    if not -20 < x < 520:\n", "    if not 0 < x < 500:\n        pygame.time.delay(40)\n"),
    ],
)
def test_a_ball_may_leave_by_a_goal(hunted, was, now):
    assert was in (source := variant("court").source)
    assert serious_in(hunted(source.replace(was, now), frames=20_000)) == set()


def test_a_bias_may_need_the_run_key(hunted):
    move = games.SOUND_MOVE.replace(
        "hero.x += dx", "hero.x += dx * (1 + keys[pygame.K_z] / 2)  # !"
    )
    room = "hero, fall = pygame.Rect(900, 130, 20, 30), 0\nwalls = [pygame.Rect(0, 160, 2000, 40)]"
    source = games.game(move, setup=room)
    assert serious_in(hunted(source)) == {("player", "bias", games.marked_line(source))}


@pytest.mark.parametrize(
    ("name", "sound"), [("lifts-1", "lifts"), ("haunted_yard-1", "haunted_yard")]
)
def test_a_ride_and_a_foes_turn_are_seen_to_be_mended(cli, hunted, tmp_path, name, sound):
    (find,) = hunted(variant(name).source, frames=8000).lines
    (tmp_path / "main.py").write_text(variant(sound).source)
    again = cli("run", tmp_path / "main.py", "--replay", find["scene"], "--json")
    assert again.lines[0]["outcome"] == "fixed"


def test_a_bullet_that_only_flies_at_another_speed_is_not_mended(cli, hunted, tmp_path):
    """It shares its first place with the find, and then hits the wall by luck."""
    source = games.game(then=FLIGHT.format(speed=38), setup=games.RECTS + SHOTS)
    (find,) = hunted(source, frames=12_000).lines
    slowing = "(38 if shot.x < hero.right else {})"
    outcomes = set()
    for speed in (35, 41, 44):
        (tmp_path / "main.py").write_text(source.replace("+= 38", f"+= {slowing.format(speed)}"))
        again = cli("run", tmp_path / "main.py", "--replay", find["scene"], "--json")
        outcomes.add(again.lines[0]["outcome"])
    assert "fixed" not in outcomes


def test_an_accepted_rattle_does_not_hide_a_leak(hunted, tmp_path):
    aiming = "speed = [(ball[0] - across - 25) / 9, -3.0]"
    rattling = variant("loose_bat").source.replace(aiming, aiming.replace("-3.0", "-speed[1]"))
    accepting = "--accept", tmp_path / "known.toml"
    hunted(rattling, *accepting, "--accept-all", frames=12_000)
    assert "stuck" in (tmp_path / "known.toml").read_text()
    leaking = rattling.replace("not 0 < ball[0] < 390", "-2 < ball[0] <= 0 or 390 <= ball[0] < 392")
    outcome = hunted(leaking, *accepting, frames=12_000)
    assert (outcome.status, {kind for _, kind, _ in serious_in(outcome)}) == (1, {"escape"})


@pytest.mark.slow
def test_a_bullets_find_is_not_fixed_by_taking_its_wall_away(cli, tmp_path):
    (script := tmp_path / "main.py").write_text(source := (REPORTED / "bullets.py").read_text())
    (tmp_path / "collision.toml").write_text("version = 1\nframes = 3000")
    find = cli("hunt", script, "--json", "--out", tmp_path).lines[0]
    script.write_text(
        source.replace(
            "while ", "walls[:] = [w.inflate(60, 0) if w.w < 20 else w for w in walls]\nwhile ", 1
        )
    )
    assert cli("run", script, "--replay", find["scene"], "--json").lines[0]["outcome"] != "fixed"
