"""Its walls are a set of pairs, and the level does not begin at the window's corner."""

import pygame

PLAN = [
    "################",
    "#              #",
    "#              #",
    "#        ###   #",
    "#              #",
    "#   ###      # #",
    "#            # #",
    "#       #    # #",
    "################",
]
filled = {(x, y) for y, line in enumerate(PLAN) for x, letter in enumerate(line) if letter == "#"}


def is_clear(box):
    columns = range((box.left - 70) // 24, (box.right - 71) // 24 + 1)
    rows = range((box.top - 50) // 24, (box.bottom - 51) // 24 + 1)
    return not any((x, y) in filled for x in columns for y in rows)


def advance(box, step, times):
    for _ in range(times):
        if not is_clear(box.move(step)):
            return False
        box.move_ip(step)
    return True


pygame.init()
screen, clock = pygame.display.set_mode((520, 300)), pygame.time.Clock()
frog, fall = pygame.Rect(121, 220, 14, 18), 0
while not pygame.event.get(pygame.QUIT):
    keys, fall = pygame.key.get_pressed(), min(fall + 1, 9)
    way = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
    # Bug: advance(frog, (7 * way, 0), 1)
    advance(frog, (way, 0), 3)
    if not advance(frog, (0, 1 if fall > 0 else -1), abs(fall)):
        fall = -13 * (keys[pygame.K_SPACE] and fall > 0)
    pygame.draw.rect(screen, "green", frog)
    pygame.display.flip()
    clock.tick(60)
