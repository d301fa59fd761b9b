"""A closed shaft with two shelves. The climber slides slowly down its walls, and jumps off them."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((400, 400)), pygame.time.Clock()
rock = [(0, 360, 400, 40), (0, 0, 400, 40), (0, 0, 40, 400), (360, 0, 40, 400)]
rock, shelves = [*map(pygame.Rect, rock)], [pygame.Rect(150, y, 100, 30) for y in (290, 192)]
climber, fall, kick = pygame.Rect(80, 330, 20, 30), 0, 0
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    step = kick or 3 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    kick -= (kick > 0) - (kick < 0)
    climber.x += step
    wall = climber.collidelist(rock)
    if wall >= 0:
        climber.x = rock[wall].left - climber.w if step > 0 else rock[wall].right
        fall = min(fall, 1)
        if keys[pygame.K_SPACE] and fall > 0 and climber.bottom < 360:
            fall, kick = -12, -6 if step > 0 else 6
    fall, was = min(fall + 1, 12), climber.bottom
    climber.y += fall
    for each in rock:
        if climber.colliderect(each):
            climber.y = each.top - climber.h if fall > 0 else each.bottom
            # Bug: fall = -32 * keys[pygame.K_SPACE] if fall > 0 else fall
            fall = -14 * keys[pygame.K_SPACE] * (fall > 0)
    for shelf in shelves:
        if climber.colliderect(shelf) and fall > 0 and was <= shelf.top + 12:
            # Bug: climber.bottom, fall = max(was, shelf.top), -14 * keys[pygame.K_SPACE]
            climber.bottom, fall = shelf.top, -14 * keys[pygame.K_SPACE]
    screen.fill("black")
    for each in (*rock, *shelves, climber):
        pygame.draw.rect(screen, "gray", each)
    pygame.display.flip()
    clock.tick(60)
