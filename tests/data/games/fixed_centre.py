"""The player never moves. The keys move the whole town past it."""

import pygame

PLAN = [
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
pygame.init()
screen, clock = pygame.display.set_mode((320, 240)), pygame.time.Clock()
cells = [(x, y) for y, line in enumerate(PLAN) for x, letter in enumerate(line) if letter == "#"]
houses = [pygame.Rect(x * 48 + 70, y * 48 + 40, 48, 48) for x, y in cells]
me = pygame.Rect(148, 108, 24, 24)


def slide(dx, dy):
    for house in houses:
        house.move_ip(-dx, -dy)


while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    across = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
    down = keys[pygame.K_DOWN] - keys[pygame.K_UP]
    for step in [(across, 0), (0, down)] * 3:
        slide(*step)
        # Bug: if me.collidelist(houses) >= 0 and step[1] <= 0:
        if me.collidelist(houses) >= 0:
            slide(-step[0], -step[1])
    pygame.draw.rect(screen, "red", me)
    pygame.display.flip()
    clock.tick(60)
