"""A beginner's game: each wall is whatever drawing it returns."""

import pygame

pygame.init()
win = pygame.display.set_mode((360, 280))
x = 40
y = 40
vel = 2


def scene():
    return [
        pygame.draw.rect(win, "blue", each) for each in ((120, 0, 30, 180), (230, 100, 30, 180))
    ]


while not pygame.event.get(pygame.QUIT):
    pygame.time.delay(16)
    keys, before = pygame.key.get_pressed(), (x, y)
    x = min(max(x + vel * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]), 0), 336)
    # Bug: if pygame.Rect(x, y, 24, 24).collidelist(scene()) == 0:
    if pygame.Rect(x, y, 24, 24).collidelist(scene()) >= 0:
        x = before[0]
    y = min(max(y + vel * (keys[pygame.K_DOWN] - keys[pygame.K_UP]), 0), 256)
    if pygame.Rect(x, y, 24, 24).collidelist(scene()) >= 0:
        y = before[1]
    pygame.draw.rect(win, "red", (x, y, 24, 24))
    pygame.display.update()
