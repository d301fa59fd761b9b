"""Games with one mistake each, of the kinds that are easily passed or blamed on the wrong line.

`# !` marks the line to blame, and `# <` the earlier line that the fault begins with.
"""

from tests.hunts.games import RECTS, SOUND_MOVE, game

_LEDGES = """
walls = [pygame.Rect(32, 160, 256, 32), pygame.Rect(32, 96, 256, 4)]
hero, fall = pygame.Rect(64, 150, 10, 10), 0
"""
_KEPT_ON_SCREEN = "hero.x = min(max(hero.x, 40), 260)"

ONE_WAY_WALLS = game(
    SOUND_MOVE.replace(
        "if hero.colliderect(wall):\n            hero.x",
        "if hero.colliderect(wall) and 0 < hero.right - wall.left <= dx:  # !\n            hero.x",
    ).replace(
        "if hero.colliderect(wall):\n",
        "if hero.colliderect(wall) and not hero.move(0, -fall).colliderect(wall):\n",
    )
)
_FAST_JUMP = SOUND_MOVE.replace("(wall):\n            hero.y", "(wall):  # !\n            hero.y")
# A jump of 24 px a frame is stopped by the ledge from some heights, and misses it from others.
JUMP_THROUGH_A_CEILING = game(
    _FAST_JUMP.replace("-12 *", "-(22 + hero.x % 5) *"),
    _KEPT_ON_SCREEN + "\nhero.y = 150 if hero.y == 86 else hero.y",
    _LEDGES,
)
# This one always misses it. Only a slower start shows that it is not one-way.
JUMP_THROUGH_A_FLOOR = game(
    _FAST_JUMP.replace("-12 *", "-37 *"),
    _KEPT_ON_SCREEN + "\nfall = max(fall, -3) if hero.y < 90 else fall",
    _LEDGES,
)
DASH_THROUGH_A_WALL = game(
    SOUND_MOVE.replace(
        "hero.x += dx", "hero.x += dx * (20 if keys[pygame.K_x] and not held else 1)"
    ).replace("if hero.colliderect(wall):", "if hero.colliderect(wall):  # !", 1),
    "held = keys[pygame.K_x]",
    RECTS + "held = False",
)
STALE_POSITION = game(
    """
    dy = 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])
    place += (dx, dy)
    hero.x = place.x
    for wall in walls:
        if hero.colliderect(wall) and dx:
            place.x = hero.x = wall.left - hero.w if dx > 0 else wall.right
    hero.y = place.y
    for wall in walls:
        if hero.colliderect(wall) and dy:
            hero.y = wall.top - hero.h if dy > 0 else wall.bottom  # <
""",
    setup=RECTS + "place = pygame.Vector2(64, 90)\nwalls += [pygame.Rect(0, 0, 320, 32)]",
)
BOTH_AXES_AT_ONCE = game(
    SOUND_MOVE.replace("hero.x += dx", "hero.move_ip(dx, fall)  # <")
    .replace("    hero.y += fall\n", "")
    .replace(
        "if hero.colliderect(wall):\n            hero.x",
        "if hero.colliderect(wall) and dx and fall > 1:\n            hero.x",
    )
)
LADDER_INTO_THE_FLOOR = game(
    "    if keys[pygame.K_DOWN] and hero.colliderect(ladder):\n"
    "        hero.y += 2  # <\n"
    "        dx = fall = 0\n"
    "    else:" + SOUND_MOVE.replace("\n    ", "\n        "),
    setup=RECTS + "ladder = pygame.Rect(230, 60, 20, 100)",
)
RUNNER = game(
    """
    for bar in bars:
        bar.x = (bar.x + 77) % 400 - 80
    fall = -4 if keys[pygame.K_SPACE] else min(fall, 4)
    hero.y += fall
    for wall in shell + bars:
        if hero.colliderect(wall):
            hero.y = wall.top - hero.h if fall > 0 else wall.bottom  # !
""",
    setup="""
shell = [pygame.Rect(-80, y, 480, 20) for y in (0, 180)]
bars = [pygame.Rect(x, y, 70, 24) for x, y in ((150, 70), (300, 110))]
hero, fall = pygame.Rect(40, 150, 20, 30), 0
""",
).replace("3 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])", "0")
ROUND_TANK = game(
    """
    heading += dx / 40
    speed = 3 * (keys[pygame.K_UP] - keys[pygame.K_DOWN])
    ball_x, ball_y = ball_x + speed * math.cos(heading), ball_y + speed * math.sin(heading)  # !
    for left, top, width, height in walls if speed > 0 else ():
        out_x = ball_x - min(max(ball_x, left), left + width)
        out_y = ball_y - min(max(ball_y, top), top + height)
        if 0 < (apart := math.hypot(out_x, out_y)) < ball_radius:
            ball_x += out_x * (ball_radius / apart - 1)
            ball_y += out_y * (ball_radius / apart - 1)
""",
    setup="""
import math
walls = [(0, 0, 320, 30), (0, 170, 320, 30), (0, 0, 30, 200), (290, 0, 30, 200), (170, 80, 30, 30)]
ball_x, ball_y, ball_radius, heading, fall = 80, 100, 12, 0, 0
""",
)

PUT_BACK_TOO_FAR = game(
    SOUND_MOVE.replace(
        "wall.left - hero.w if dx > 0 else wall.right",
        "wall.left - hero.w - 14 if dx > 0 else wall.right  # !",
    )
)
DASH_WITH_NO_TESTS = game(
    "    dashing = max(dashing - 1, 8 * (keys[pygame.K_x] and not dashing))\n"
    "    if dashing > 2:\n"
    "        hero.x = min(max(hero.x + 3 * dx, 32), 268)  # !\n"
    "    else:" + SOUND_MOVE.replace("\n    ", "\n        "),
    setup=RECTS + "dashing = 0",
)
BACKED_OUT_UPWARDS = game(
    SOUND_MOVE.partition("    hero.y += fall")[0]
    + """
    hero.y += fall
    if hero.collidelist(walls) >= 0:
        while hero.collidelist(walls) >= 0:
            hero.y -= 1  # !
        fall = -12 * keys[pygame.K_SPACE]
""",
    setup=RECTS + "walls += [pygame.Rect(40, 80, 60, 20)]",
)
NO_CAP_ON_TIME = game(
    SOUND_MOVE.replace("+= dx", "+= round(dx * clock.get_time() / 8)").replace(
        "(wall):", "(wall):  # !", 1
    ),
    setup=RECTS
    + (
        "walls = [w for w in walls if w.x != 160 or w.y == 160] + [pygame.Rect(160, 0, 4, "
        "160)]\nhero.w = 10"
    ),
)

BY_KIND = {
    "a floor that is only ever leapt": (JUMP_THROUGH_A_FLOOR, {"tunnel"}),
    "a push back that goes too far": (PUT_BACK_TOO_FAR, {"gap"}),
    "a dash that makes no tests": (DASH_WITH_NO_TESTS, {"inside"}),
    "a loop that backs out the wrong way": (BACKED_OUT_UPWARDS, {"teleport"}),
    "no cap on a frame's time": (NO_CAP_ON_TIME, {"tunnel"}),
    "walls that hold one way only": (ONE_WAY_WALLS, {"inside", "tunnel"}),
    "a jump through a ceiling": (JUMP_THROUGH_A_CEILING, {"tunnel"}),
    "a dash through a wall": (DASH_THROUGH_A_WALL, {"tunnel"}),
    "a player that runs by itself": (RUNNER, {"teleport"}),
    "a round tank": (ROUND_TANK, {"inside"}),
}
PUT_BACK_TOO_LITTLE = game(
    """
    hero.x += dx
    for wall in walls:
        if hero.colliderect(wall) and dx > 0:
            hero.centerx = wall.left  # <
        elif hero.colliderect(wall):
            hero.left = wall.right
    hero.y += fall
    for wall in walls:
        if hero.colliderect(wall):
            hero.y = wall.top - hero.h if fall > 0 else wall.bottom
            fall = -12 * keys[pygame.K_SPACE] * (fall > 0)
            break
"""
)
RESTS_IN_THE_FLOOR = game(
    """
    hero.x += dx
    for wall in [each for each in walls if hero.colliderect(each)]:
        if dx > 0:
            hero.right = wall.left
        if dx < 0:
            hero.left = wall.right
    hero.y += fall
    if (hit := hero.collidelist(walls)) >= 0 and fall > 0:
        hero.bottom = walls[hit].top + 1  # <
        fall = -12 * keys[pygame.K_SPACE]
    hero.clamp_ip((32, 0, 256, 200))
"""
)
STEP_HANDED_TO_A_FUNCTION = game(
    "    fall = -12 * keys[pygame.K_SPACE] if move(hero, dx * 1, fall) else fall\n",
    setup=RECTS
    + """
def move(box, dx, dy):
    box.x += dx  # <
    box.y += dy
    hit = box.collidelist(walls)
    if hit >= 0 and dy > 0:
        box.bottom = walls[hit].top
    box.clamp_ip((32, 0, 256, 200))
    return hit >= 0
""",
)
BY_ROOT = {
    "a step that is handed to a function": STEP_HANDED_TO_A_FUNCTION,
    "a rest in the floor": RESTS_IN_THE_FLOOR,
    "a short put-back": PUT_BACK_TOO_LITTLE,
    "a stale position": STALE_POSITION,
    "both axes at once": BOTH_AXES_AT_ONCE,
    "a ladder": LADDER_INTO_THE_FLOOR,
}
# Nothing ever stops it, as each push is to the far side.
ALWAYS_THROWN = game(
    """
    hero.move_ip(dx, 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP]))
    for wall in walls:
        if hero.colliderect(wall):
            hero.x = wall.right if hero.centerx < wall.centerx else wall.left - hero.w  # !
    hero.clamp_ip((0, 0, 320, 200))
""",
    setup="hero, fall = pygame.Rect(150, 94, 12, 12), 0\n"
    "walls = [pygame.Rect(x, 20, 50, 160) for x in (30, 240)]",
)
BY_KIND["walls that throw at every touch"] = ALWAYS_THROWN, {"teleport"}
# It tests where it was a frame ago, and is lifted on to a kerb that it has walked into. That push
# also undoes a fall of 10 px, so only the copy into `hero` is of the size of the jump that is seen.
TESTED_A_FRAME_LATE = game(
    """
    place += (dx, 10)
    if (hit := hero.collidelist(walls)) >= 0:
        place.y = walls[hit].top + 1  # !
    place.x = min(max(place.x, 10), 310)
    hero.midbottom = place
""",
    setup="hero, fall, place = pygame.Rect(0, 0, 10, 16), 0, pygame.Vector2(64, 151)\n"
    "walls = [pygame.Rect(120, 146, 80, 14), pygame.Rect(0, 160, 320, 40)]",
)
