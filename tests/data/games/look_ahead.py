"""Tiles as (image, rect), and a step that is cut short before it is taken."""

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
pygame.init()
screen, clock = pygame.display.set_mode((640, 360)), pygame.time.Clock()
dirt = pygame.Surface((40, 40))
spots = [(x * 40, y * 40) for y, row in enumerate(PLAN) for x, c in enumerate(row) if c == "#"]
tile_list = [(dirt, dirt.get_rect(topleft=at)) for at in spots]
guy, vel_y = pygame.Rect(83, 280, 26, 38), 0
while not pygame.event.get(pygame.QUIT):
    key = pygame.key.get_pressed()
    dx, vel_y = 6 * (key[pygame.K_RIGHT] - key[pygame.K_LEFT]), min(vel_y + 1, 10)
    for _, tile in tile_list:
        if tile.colliderect(guy.move(dx, 0)):
            # Bug: dx = 0
            dx = tile.left - guy.right if dx > 0 else tile.right - guy.left
    guy.x += dx
    dy = vel_y
    for _, tile in tile_list:
        if tile.colliderect(guy.move(0, dy)):
            is_falling = dy > 0
            dy = tile.top - guy.bottom if is_falling else tile.bottom - guy.top
            vel_y = -16 * (is_falling and key[pygame.K_SPACE])
    guy.y += dy
    screen.blits(tile_list)
    pygame.display.update()
    clock.tick(60)
