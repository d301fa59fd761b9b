"""A tiny platformer whose players say that the hero sometimes jumps onto the wall.

Space starts it and jumps, and Left and Right run. It needs pygame or pygame-ce.
"""

import pygame

LEVEL = [
    "#..................#",
    "#..................#",
    "#..................#",
    "#..................#",
    "#..................#",
    "#...............o..#",
    "#.....o............#",
    "#..................#",
    "#..................#",
    "#..................#",
    "####################",
]
TILE = 32

pygame.init()
screen = pygame.display.set_mode((640, 352))
clock = pygame.time.Clock()
font = pygame.font.Font(None, 40)

cells = [(x * TILE, y * TILE, sign) for y, row in enumerate(LEVEL) for x, sign in enumerate(row)]
walls = [pygame.Rect(x, y, TILE, TILE) for x, y, sign in cells if sign == "#"]
walls += [pygame.Rect(288, 192, 64, 128), pygame.Rect(480, 256, 96, 16)]
coins = [pygame.Rect(x + 8, y + 8, 16, 16) for x, y, sign in cells if sign == "o"]
hero = pygame.Rect(64, 290, 24, 30)
fall, on_ground, has_begun = 0, False, False


def move(box, dx, dy):
    """Returns whether it hit a floor or a ceiling."""
    has_hit = False
    box.x += dx
    box.y += dy
    for wall in walls:
        if box.colliderect(wall):
            if dy > 1 or box.bottom - wall.top <= 1:
                box.bottom = wall.top
                has_hit = True
            elif dx > 0:
                box.right = wall.left
            elif dx < 0:
                box.left = wall.right
            else:
                box.top = wall.bottom
                has_hit = True
    return has_hit


while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    screen.fill("#cfe8f5")
    if has_begun:
        fall = -13 if keys[pygame.K_SPACE] and on_ground else min(fall + 1, 12)
        has_hit = move(hero, 4 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]), fall)
        on_ground, fall = has_hit and fall > 0, 0 if has_hit else fall
        coins = [coin for coin in coins if not hero.colliderect(coin)]
        for wall in walls:
            pygame.draw.rect(screen, "#6b5b4b", wall)
        for coin in coins:
            pygame.draw.ellipse(screen, "#e8b020", coin)
        pygame.draw.rect(screen, "#d04a3a", hero, border_radius=6)
    else:
        screen.blit(font.render("Press Space", True, "#203040"), (240, 160))
        has_begun = keys[pygame.K_SPACE]
    pygame.display.flip()
    clock.tick(60)
