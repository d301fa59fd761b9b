"""Rows of letters and arithmetic, with no rectangle at all."""

import pygame

DUNGEON = [
    "##############",
    "#            #",
    "#   ##   #   #",
    "#        #   #",
    "#            #",
    "#  #    ###  #",
    "#  #         #",
    "#            #",
    "##############",
]


def blocked(x, y):
    # Bug: corners = [(x, y), (x + 21, y), (x, y + 21)]
    corners = [(x, y), (x + 21, y), (x, y + 21), (x + 21, y + 21)]
    return any(DUNGEON[b // 40][a // 40] == "#" for a, b in corners)


pygame.init()
screen, clock = pygame.display.set_mode((560, 360)), pygame.time.Clock()
picture = pygame.Surface((22, 22))
rogue_x = 53
rogue_speed = 5
rogue_y = 57
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    east, south = keys[pygame.K_d] - keys[pygame.K_a], keys[pygame.K_s] - keys[pygame.K_w]
    for _ in range(rogue_speed):
        if not blocked(rogue_x + east, rogue_y):
            rogue_x += east
        if not blocked(rogue_x, rogue_y + south):
            rogue_y += south
    screen.blit(picture, (rogue_x, rogue_y))
    pygame.display.flip()
    clock.tick(60)
