"""Spikes that kill, a guard that knocks back, a spring and a door. None of them is solid."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((560, 300)), pygame.time.Clock()
plan = (0, 270, 560, 30), (0, 0, 20, 270), (540, 0, 20, 270), (20, 230, 50, 40), (400, 200, 90, 16)
bricks = [*map(pygame.Rect, plan)]
spikes = [pygame.Rect(x, 260, 16, 10) for x in (200, 216)]
guard, spring = pygame.Rect(300, 242, 20, 28), pygame.Rect(130, 262, 20, 8)
door, spy = pygame.Rect(510, 230, 24, 40), pygame.Rect(35, 202, 18, 28)
fall = knock = dying = age = 0
while not pygame.event.get(pygame.QUIT):
    keys, age = pygame.key.get_pressed(), age + 1
    guard.x += 1 if age // 60 % 2 else -1
    if dying:
        dying, spy.y = dying - 1, spy.y + 3
        spy.topleft = spy.topleft if dying else (35, 202)
    else:
        run = knock or 3 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
        knock, fall = int(knock * 0.9), min(fall + 1, 10)
        spy.x += run
        for brick in bricks:
            if spy.colliderect(brick):
                # Bug: spy.x = brick.left - spy.w if run > 0 or knock else brick.right
                spy.x = brick.left - spy.w if run > 0 else brick.right
        spy.y += fall
        # Bug: for brick in bricks[:4] if fall > 6 else bricks:
        for brick in bricks:
            if spy.colliderect(brick):
                spy.y = brick.top - spy.h if fall > 0 else brick.bottom
                fall = -13 * (keys[pygame.K_SPACE] and fall > 0)
        if spy.colliderect(guard):
            knock = -9 if spy.centerx < guard.centerx else 9
        fall = -18 if spy.colliderect(spring) else fall
        dying = 30 * (spy.collidelist(spikes) >= 0)
        spy.topleft = (35, 202) if spy.colliderect(door) else spy.topleft
    pygame.draw.rect(screen, "red", spy)
    pygame.display.flip()
    clock.tick(60)
