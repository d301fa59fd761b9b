"""It wraps round the screen, and dashes."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((400, 240)), pygame.time.Clock()
plan = (-40, 210, 480, 30), (150, 150, 14, 60), (260, 140, 80, 14)
rocks, fox = [*map(pygame.Rect, plan)], pygame.Rect(60, 186, 18, 24)
fall, facing = 0, 1
while True:
    dashes = any(event.key == pygame.K_x for event in pygame.event.get(pygame.KEYDOWN))
    keys, fall = pygame.key.get_pressed(), min(fall + 1, 10)
    way = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
    facing = way or facing
    # Bug: steps = [64 * facing] if dashes else [3 * way]
    steps = [4 * facing] * 16 if dashes else [3 * way]
    for step in steps:
        fox.x += step
        for rock in rocks:
            if fox.colliderect(rock):
                fox.x = rock.left - fox.w if step > 0 else rock.right
    fox.centerx %= 400
    fox.y += fall
    for rock in rocks:
        if fox.colliderect(rock):
            fox.y = rock.top - fox.h if fall > 0 else rock.bottom
            fall = -13 * (keys[pygame.K_z] and fall > 0)
    pygame.draw.rect(screen, "orange", fox)
    pygame.display.flip()
    clock.tick(60)
