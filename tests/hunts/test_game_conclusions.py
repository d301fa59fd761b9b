"""What is worked out about games with odd habits. None of them is searched."""

import pytest

from tests.hunts.games import RECTS, SOUND_MOVE, game
from visualizer.hunts.game.choices import game_of
from visualizer.hunts.game.hunting import work_out
from visualizer.hunts.game.report import conclusions_of

pytestmark = pytest.mark.slow

_FROM_ABOVE = "    dy = 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])\n"
_SLABS = """
class Slab:
    def __init__(self, w, h, x, y):
        self.w, self.h, self.x, self.y = w, h, x, y
slabs = [Slab(320, 20, 160, 170), Slab(60, 10, 200, 115), Slab(40, 10, 280, 75)]
x, y, fall, is_standing = 64, 130, 0, False
"""
_ON_SLABS = """
    x, fall = x + dx, -11 * keys[pygame.K_SPACE] if is_standing else fall
    y += fall
    for slab in slabs:
        top, is_over = slab.y - slab.h // 2, abs(x + 10 - slab.x) < slab.w / 2 + 10
        if is_standing := is_over and 0 <= y + 30 - top <= max(fall, 0):
            y = top - 30
            break
    del slab
    pygame.draw.rect(screen, "red", (x - camera, y, 20, 30))
    for each in slabs:
        box = each.x - each.w // 2 - camera, each.y - each.h // 2, each.w, each.h
        pygame.draw.rect(screen, "white", box)
"""
_TILES = """
kinds = [type(f"Tile{n}", (pygame.sprite.Sprite,), {}) for n in range(6)]
tiles = [*(kinds[wall.x // 32 % 5]() for wall in walls), kinds[5]()]
for tile, wall in zip(tiles, [*walls, pygame.Rect(220, 100, 40, 8)]):
    tile.rect = wall
del walls, tile, wall
"""


def _pictured(picture, is_in_wall):
    """The player is two numbers, and only arithmetic says how large it is."""
    move = f"""
    for _ in range(3):
        x += dx // 3 * is_free(x + dx // 3, y)
        y += dy // 3 * is_free(x, y + dy // 3)
    pygame.draw.rect(screen, "red", ({picture}))
"""
    is_free = f"def is_free(x, y):\n    return not any({is_in_wall} for w in walls)"
    return game(_FROM_ABOVE + move, setup=RECTS + "x, y = 90, 90\ndel hero\n" + is_free)


# For each: the game, and what is said of it.
HABITS = {
    "a lone wall beside the start": (
        game(
            _FROM_ABOVE + "    if not hero.move(dx, dy).colliderect(post): hero.move_ip(dx, dy)",
            setup="hero, fall, post = pygame.Rect(60, 60, 30, 30), 0, pygame.Rect(93, 66, 8, 8)",
        ),
        "Solid: post.",
    ),
    "solids that are kept by their sizes and middles": (
        game(_ON_SLABS, setup=_SLABS + "camera = 0"),
        "only from above: Slab in slabs (3)",
    ),
    "solids that put themselves back in their list": (
        game(
            "    walls[:] = kept()" + SOUND_MOVE,
            setup=RECTS + "kept = [*walls].copy",
        ),
        "Solid: walls (",
    ),
    "a wall that puts the player back by several steps": (
        game(
            _FROM_ABOVE
            + "    hero.move_ip((dx, dy) if hero.collidelist(walls) < 0 else (-3 * dx, -3 * dy))",
            setup=RECTS.replace("64, 130", "70, 100"),
        ),
        "Solid: walls (",
    ),
    "a place that is the middle, under a camera": (
        _pictured("x + 7, y + 3, 20, 30", "-10 < x - w.x < 42 and -15 < y - w.y < 47"),
        "The player is (x - 10, y - 15, 20, 30)",
    ),
    "a picture that is larger than the hitbox": (
        _pictured("x, y, 30, 30", "-20 < x - w.x < 32 and -22 < y - w.y < 32"),
        "The player is (x, y, 20, 22)",
    ),
    "a shelf among many kinds of block": (
        game(
            SOUND_MOVE.replace("walls", "(t.rect for t in tiles if type(t) != kinds[5])"),
            """
            for wall in (t.rect for t in tiles if type(t) == kinds[5]):
                if hero.colliderect(wall) and hero.bottom - fall <= wall.top:
                    hero.bottom, fall = wall.top, 0
            del wall
            """,
            RECTS + _TILES,
        ),
        "only from above: Tile5 in tiles",
    ),
    "a level that is not in play": (
        game(
            SOUND_MOVE + "    del wall\n",
            setup=RECTS + "later = [wall.move(0, 32 * (wall.y < 99)) for wall in walls * 2]\n"
            "coins = [pygame.Rect(x, 40, 8, 8) for x in (60, 90)]",
            then="hero.collidelist(coins)",
        ),
        "Solid: walls (22). Not seen to stop it: coins (2).",
    ),
    "a box that is also tested before its step": (
        game(
            """
    pygame.Rect(x, y, 4, 30).colliderect(0, 0, 1, 1)
    speed = 4 * dx // 3 or speed
    x += speed * (pygame.Rect(x + speed, y, 4, 30).collidelist(walls) < 0)
    for _ in range(fall):
        y += pygame.Rect(x, y + 1, 4, 30).collidelist(walls) < 0
""",
            setup=RECTS + "x, y, speed = 64, 130, 0\ndel hero",
        ),
        "The player is (x, y, 4, 30)",
    ),
    "foes that fall as the player does": (
        game(
            then="""
            for foe in foes:
                foe.y += fall * (hero.y < 0)
                foe.colliderect(hero)
            del foe
            """,
            setup=RECTS + "foes = [pygame.Rect(x, -900, 20, 30) for x in (60, 110)]",
        ),
        "Not seen to stop it: foes (2)",
    ),
    "a circle that is drawn in the middle of its cell": (
        game(
            _FROM_ABOVE
            + """
    if not GRID[y + dy // 3][x + dx // 3]:
        x, y = x + dx // 3, y + dy // 3
    pygame.draw.circle(screen, "red", (32 * x + 16, 32 * y + 16), 16)
""",
            setup="x, y, fall = 2, 3, 0\nGRID[0] = [1] * 10",
        ),
        "The player is (x * 32 + 16, y * 32 + 16, 16)",
    ),
    "a row before a column": (
        game(
            """
    to = at[0] + keys[pygame.K_DOWN] - keys[pygame.K_UP], at[1] + dx // 3
    at = at if GRID[to[0]][to[1]] or (to[0] != at[0] and dx) or to[0] < 0 else to
    del to
    pygame.draw.rect(screen, "red", (at[1] * 32, at[0] * 32, 32, 32))
""",
            setup="at, fall = (2, 2), 0",
        ),
        "The player is (at[1] * 32, at[0] * 32, 32, 32)",
    ),
    "a player in a dict of classes": (
        game(
            "    hero = kept[pygame.Rect]" + SOUND_MOVE + "    del hero\n",
            setup=RECTS + "kept = {pygame.Rect: hero}\ndel hero",
        ),
        "The player is kept[list(kept)[0]], 20x30",
    ),
    "a key that starts the level again": (
        game(then="hero.topleft = (40, 20) if keys[pygame.K_r] else hero.topleft"),
        "and also moved with space.",
    ),
    "a fall that goes on only while it walks": (
        game(
            """
    hero.move_ip(dx, 4 * bool(dx))
    for shelf in shelves:
        if hero.colliderect(shelf) and hero.bottom <= shelf.top + 4:
            hero.bottom = shelf.top
""",
            setup="hero, fall = pygame.Rect(64, 130, 20, 30), 0\n"
            "shelves = [pygame.Rect(x, 60, 50, 9) for x in (0, 100, 200)]\n"
            "hero.bottom = 160",
        ).replace("4 * bool(dx))", "4 * (dx and hero.bottom < 160))"),
        "only from above: shelves (3)",
    ),
    "a list that may never be short": (
        game(then="while len(walls) < 22: pass"),
        "Solid: walls (22)",
    ),
    "a foe that chases the player": (
        game(
            _FROM_ABOVE
            + """
    if all(max(abs(x + dx - w.centerx), abs(y + dy - w.centery)) >= 26 for w in walls):
        x, y = x + dx, y + dy
    foe.x += round(2 * (x - foe.x) / (1 + abs(x - foe.x) + abs(y - foe.y)))
    pygame.draw.rect(screen, "red", foe)
    pygame.draw.circle(screen, "white", (x, y), 10)
""",
            setup="foe = pygame.Rect(100, 70, 16, 16)\n" + RECTS + "x, y = 90, 90\ndel hero",
        ),
        "The player is (x, y, 10)",
    ),
    "a camera that eases after the player": (
        game(
            _FROM_ABOVE
            + """
    if pygame.Rect(x + dx, y + dy, 20, 20).collidelist(walls) < 0:
        x, y = x + dx, y + dy
    view_x, view_y = view_x + (x - view_x) / 14, view_y + (y - view_y) / 14
    for box in (*walls, pygame.Rect(x, y, 20, 20)):
        pygame.draw.rect(screen, "red", box.move(160 - view_x, 100 - view_y))
    del box
""",
            setup="view_x = view_y = 90.0\n" + RECTS + "x, y = 90, 90\ndel hero",
        ),
        "The player is (x, y, 20, 20)",
    ),
}


def _worked_out(folder, source):
    (folder / "main.py").write_text(source)
    return work_out(*game_of(folder / "main.py", {}))


@pytest.mark.parametrize("habit", HABITS)
def test_what_is_concluded(tmp_path, habit):
    source, words = HABITS[habit]
    assert words in " ".join(conclusions_of(_worked_out(tmp_path, source)))


def test_a_true_place_is_moved_though_it_is_copied_only_while_the_player_walks(tmp_path):
    move = """
    if dx and man.box.move(dx, 0).collidelist(walls) < 0:
        man.x += dx
        man.box.x = man.x
    man.box.y += man.box.move(0, 1).collidelist(walls) < 0
"""
    setup = RECTS + "import types\nman = types.SimpleNamespace(box=hero, x=64.0)\ndel hero"
    handles = _worked_out(tmp_path, game(move, setup=setup)).watched.handles
    assert "man.x" in {handle.number for handle in handles}


def test_a_goal_that_ends_play_in_one_step_is_known_to_be_no_wall(tmp_path):
    move = """
    for event in pygame.event.get(pygame.KEYDOWN):
        a, b = WAYS.get(event.key, (0, 0))
        if (x, y) != (2, 3) and MAZE[y + b][x + a] != "#":
            x, y = x + a, y + b
    pygame.draw.rect(screen, "red", box := pygame.Rect(20 * x + 5, 20 * y + 5, 10, 10))
"""
    setup = """
MAZE, x, y, fall = ["######", "#    #", "#  # #", "##E###"], 4, 1, 0
WAYS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
"""
    known = _worked_out(tmp_path, game(move, setup=setup)).kinds.known
    roles = {kind.values[1]: conduct.role for kind, conduct in known.items()}
    assert (roles.get("#"), roles.get("E")) == ("solid", "prop")


def test_a_menu_is_passed_though_the_player_is_named(tmp_path):
    menu = "while not pygame.key.get_pressed()[pygame.K_RETURN]:\n    pygame.event.pump()\n"
    (tmp_path / "main.py").write_text(game(setup=RECTS + menu + "    pygame.display.flip()"))
    known = work_out(*game_of(tmp_path / "main.py", {"player": "hero"}))
    assert "return" in {key for held in known.opening for key in held.keys}
