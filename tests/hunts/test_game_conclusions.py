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
            "    walls[:] = (each for (each,) in kept)" + SOUND_MOVE,
            setup=RECTS + "kept = [*zip(walls)]",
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


@pytest.mark.parametrize("habit", HABITS)
def test_what_is_concluded(tmp_path, habit):
    source, words = HABITS[habit]
    (tmp_path / "main.py").write_text(source)
    said = " ".join(conclusions_of(work_out(*game_of(tmp_path / "main.py", {}))))
    assert words in said
