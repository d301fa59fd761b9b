"""A circle among boxes that are plain tuples."""

import math

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((400, 300)), pygame.time.Clock()
RAILS = [(0, 0, 400, 24), (0, 276, 400, 24), (0, 0, 24, 300), (376, 0, 24, 300), (170, 110, 70, 70)]
cx, cy, size = 80.0, 140.0, 14
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    cx += 3 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    cy += 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])
    for left, top, width, height in RAILS:
        ox, oy = cx - min(max(cx, left), left + width), cy - min(max(cy, top), top + height)
        if 0 < (apart := math.hypot(ox, oy)) < size:
            cx += ox * (size / apart - 1)
            # Bug: cy += max(oy, 0) * (size / apart - 1)
            cy += oy * (size / apart - 1)
    cy = min(cy, 290)
    pygame.draw.circle(screen, "white", (cx, cy), size)
    pygame.display.flip()
    clock.tick(60)
