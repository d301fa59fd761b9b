"""A maze in which a key moves one cell, however long it is held. It starts in a corridor."""

import pygame

MAZE = ["#######", "# #   #", "# # # #", "#   # #", "#######"]
STEPS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1)}
STEPS[pygame.K_DOWN] = 0, 1
pygame.init()
screen, clock = pygame.display.set_mode((280, 200)), pygame.time.Clock()
column, row = 1, 1
while True:
    for event in pygame.event.get(pygame.KEYDOWN):
        across, down = STEPS.get(event.key, (0, 0))
        # Bug: if MAZE[row + down][column + across] == " " or (across > 0 and column == 3):
        if MAZE[row + down][column + across] == " ":
            column, row = column + across, row + down
    pygame.draw.rect(screen, "red", (column * 40, row * 40, 40, 40))
    pygame.display.flip()
    clock.tick(30)
