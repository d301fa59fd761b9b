"""Speeds in pixels a second, with a cap on a frame's time."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((480, 300)), pygame.time.Clock()
plan = (0, 280, 480, 20), (0, 0, 60, 280), (420, 0, 60, 280), (240, 215, 6, 65)
girders, body = [*map(pygame.Rect, plan)], pygame.Rect(90, 250, 16, 30)
place, velocity = pygame.Vector2(body.topleft), pygame.Vector2()
while not pygame.event.get(pygame.QUIT):
    # Bug: dt = clock.tick(60) / 1000
    dt = min(clock.tick(60) / 1000, 0.025)
    keys = pygame.key.get_pressed()
    velocity.update(380 * (keys[pygame.K_d] - keys[pygame.K_a]), min(velocity.y + 1800 * dt, 600))
    for axis in (0, 1):
        place[axis] += velocity[axis] * dt
        body[axis] = round(place[axis])
        for girder in girders:
            if body.colliderect(girder):
                is_forwards = velocity[axis] > 0
                beyond = -body.size[axis] if is_forwards else girder.size[axis]
                place[axis] = body[axis] = girder[axis] + beyond
                velocity[axis] = -560 * (axis and is_forwards and keys[pygame.K_SPACE])
    pygame.draw.rect(screen, "red", body)
    pygame.display.flip()
