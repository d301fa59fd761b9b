"""One-way shelves that Down drops through, and a ladder through a floor."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((400, 320)), pygame.time.Clock()
shell = (0, 300, 400, 20), (0, 0, 16, 300), (384, 0, 16, 300), (240, 160, 144, 20)
masonry, ladder = [*map(pygame.Rect, shell)], pygame.Rect(300, 130, 24, 170)
shelves = [pygame.Rect(60, y, 100, 8) for y in (240, 180)]
cook, fall = pygame.Rect(40, 272, 18, 28), 0
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    walk = 3 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    climb = keys[pygame.K_DOWN] - keys[pygame.K_UP]
    is_in_the_floor = cook.collidelist(masonry) >= 0
    if ladder.contains(cook.move(0, 2 * climb).inflate(-12, 0)) and (climb or is_in_the_floor):
        cook.y, fall = cook.y + 2 * climb, 0
    else:
        cook.x += walk
        for stone in masonry:
            if cook.colliderect(stone):
                cook.x = stone.left - cook.w if walk > 0 else stone.right
        soles, fall = cook.bottom, min(fall + 1, 10)
        cook.y += fall
        # Bug: under = [each for each in shelves if fall > 0 and climb < 1]
        under = [each for each in shelves if soles <= each.top and climb < 1]
        for floor in masonry + under:
            if cook.colliderect(floor):
                cook.y = floor.top - cook.h if fall > 0 else floor.bottom
                fall = -13 * (keys[pygame.K_SPACE] and fall > 0)
                break
    pygame.draw.rect(screen, "red", cook)
    pygame.display.flip()
    clock.tick(60)
