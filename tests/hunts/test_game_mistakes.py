"""Each classic mistake's wrong code gets its entry and its line, and its right code passes."""

import textwrap

import pytest

from tests.helpers import slow_but_for_one
from tests.hunts.games import RECTS, SOUND_MOVE, game, marked_line
from visualizer.hunts.game.choices import game_of
from visualizer.hunts.game.hunting import hunt_game
from visualizer.referee.mistakes import mistakes
from visualizer.referee.twins import mirror_of

HEAD = """
import pygame
pygame.init()
screen, clock = pygame.display.set_mode((320, 200)), pygame.time.Clock()
walls = [pygame.Rect(box) for box in (
    (0, 160, 320, 40), (0, -99, 30, 259), (290, -99, 30, 259), (30, -99, 260, 109),
    (60, 80, 50, 20), (200, 110, 6, 50),
)]
player, dy, on_ground, x, rest, frame = pygame.Rect(123, 130, 20, 30), 0, False, 123, 0, 0
{setup}
while True:
    pygame.event.pump()
    keys, frame = pygame.key.get_pressed(), frame + 1
    across = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
    dx, pace = 5 * across, -1 if frame // 100 % 2 else 1
"""
TAIL = """
    pygame.display.flip()
    clock.tick(60)
"""
JUMP = "dy, on_ground = -12 if on_ground and keys[pygame.K_SPACE] else min(dy + 1, 10), False\n"
ACROSS, DOWN = mistakes()["margin"].right, mistakes()["ceiling"].right
PUSH = ACROSS.partition("\n")[2]
BALL = """
bat.x = min(max(bat.x + dx, 0), 250)
ball.move_ip(side, down)
side = 3 if ball.left < 0 else -3 if ball.right > 320 else side
down = 3 if ball.top < 0 else down
if ball.top > 200:
    ball.topleft = 100, 20
"""
LIFT = "block = lift = pygame.Rect({}); walls[4:] = [block]"
# The rest of the game's loop, which goes before and after an entry's code, and any more to set up.
GAMES = {
    **dict.fromkeys(("margin", "cancelled-step", "untested-solid"), (JUMP, DOWN, "")),
    **dict.fromkeys(("long-step", "stale-copy"), (JUMP, DOWN, "")),
    **dict.fromkeys(("wrong-side", "ceiling"), (JUMP + ACROSS, "", "")),
    **dict.fromkeys(("rounding", "long-frame"), (JUMP, PUSH + DOWN, "")),
    **dict.fromkeys(("both-axes", "corner"), (JUMP, "", "")),
    "both-undone": ("down = keys[pygame.K_DOWN] - keys[pygame.K_UP]\n", "", "player.y = 120"),
    "resize": (JUMP + ACROSS + DOWN, "", ""),
    "blind-bounce": (
        BALL,
        "",
        "del walls, player\n"
        "bat, ball, side, down = pygame.Rect(99, 160, 70, 24), pygame.Rect(50, 20, 10, 10), 3, 3",
    ),
    "moving-solid": (
        JUMP,
        ACROSS.replace("if player", "if dx and player") + DOWN,
        LIFT.format("60, 20, 40, 140") + "; player.x = 180",
    ),
    "not-carried": (JUMP, ACROSS + DOWN, LIFT.format("60, 140, 90, 20") + "; player.y = 110"),
}


def hunted(folder, name, code):
    before, after, setup = GAMES[name]
    source = HEAD.format(setup=setup) + textwrap.indent(before + code + after, "    ") + TAIL
    (script := folder / "main.py").write_text(source)
    return source, hunt_game(*game_of(script, {"frames": 6000 if "bounce" in name else 2500}))


@pytest.mark.parametrize("name", slow_but_for_one(mistakes(), "resize"))
def test_the_wrong_code_is_one_row_with_its_entry_and_its_line(tmp_path, name):
    source, hunt = hunted(tmp_path, name, mistakes()[name].wrong)
    rows = [(f.to_dict()["mistake"], f.headline.split()[2]) for f in hunt.finds if f.is_serious]
    assert rows == [(name, str(marked_line(source, "# here")))]


@pytest.mark.slow
@pytest.mark.parametrize("name", mistakes())
def test_the_right_code_passes(tmp_path, name):
    _, hunt = hunted(tmp_path, name, mistakes()[name].right)
    assert ([find.fault.explanation for find in hunt.finds if find.is_serious], hunt.doubt) == (
        [],
        "",
    )


def test_two_pushes_that_one_test_picks_wrongly_are_one_row(tmp_path):
    code = """
rest = rest + max(-0.5, min(dx - rest, 0.5))
player.x += round(rest)
for wall in walls:
    if player.colliderect(wall):
        if across > 0:  # here
            player.right = wall.left
        else:
            player.left = wall.right
"""
    source, hunt = hunted(tmp_path, "margin", code)
    (find,) = (each for each in hunt.finds if each.is_serious)
    assert (find.fault.line_to_mend.line, bool(find.symptoms)) == (
        marked_line(source, "# here"),
        True,
    )


@pytest.mark.slow
def test_a_jump_that_a_ceiling_does_not_end_is_that_mistake(tmp_path):
    code = mistakes()["ceiling"].right.replace("dy, on_ground = 0,", "dy, on_ground = min(dy, 0),")
    _, hunt = hunted(
        tmp_path, "ceiling", code.replace("player.y += dy", "dy -= 0.5\nplayer.y += round(dy)")
    )
    assert [f.to_dict()["mistake"] for f in hunt.finds if f.is_serious] == ["ceiling"]


@pytest.mark.slow
def test_a_hang_of_a_sixth_of_a_second_is_seen(tmp_path):
    move = SOUND_MOVE.replace("SPACE] * (fall > 0)", "SPACE] if fall > 0 else fall")
    source = game(move, setup=RECTS + "walls += [pygame.Rect(32, 96, 256, 16)]")
    (tmp_path / "game.py").write_text(source)
    hunt = hunt_game(*game_of(tmp_path / "game.py", {"frames": 3000}))
    assert [find.fault.kind for find in hunt.finds if find.is_serious] == ["stuck"]


def test_a_line_says_when_the_other_axis_has_the_same():
    lines = ["dy = 0", "if hit:", "    dx = 0", "if hit:", "    dy = 0", "box.left = wall.right"]
    assert [mirror_of("a.py", lines, number) for number in (3, 5, 1, 6)] == [5, 3, None, None]


@pytest.mark.slow
def test_tiles_that_scroll_into_the_player_are_named(tmp_path):
    code = """
for wall in walls:
    wall.x += rest  # here
rest = -dx if player.x > 60 and dx > 0 or player.x < 200 and dx < 0 else 0
player.x += dx + rest
for wall in walls:
    if player.colliderect(wall) and across:
        player.x = wall.left - player.w if across > 0 else wall.right
"""
    source, hunt = hunted(tmp_path, "margin", code)
    mended = hunt.finds[0].fault.line_to_mend
    assert (mended.line, mended.mistake) == (marked_line(source, "# here"), "moving-solid")
