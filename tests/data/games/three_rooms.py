"""All its rooms are held at once, and a doorway leads to the next."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((400, 240)), pygame.time.Clock()


def room(pillar):
    shell = [(0, 0, 400, 16), (0, 224, 400, 16), (0, 0, 16, 240), (384, 0, 16, 90)]
    return [pygame.Rect(each) for each in (*shell, (384, 150, 16, 90), pillar)]


castle = [room((x, y, 40, 70)) for x, y in ((150, 40), (250, 130), (100, 130))]
n, thief = 0, pygame.Rect(40, 110, 20, 20)
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    dx = 4 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    dy = 4 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])
    thief.x += dx
    for stone in castle[n]:
        if thief.colliderect(stone):
            thief.x = stone.left - thief.w if dx > 0 else stone.right
    thief.y += dy
    for stone in castle[n]:
        # Bug: if thief.colliderect(stone) and (n == 0 or dy < 0):
        if thief.colliderect(stone):
            thief.y = stone.top - thief.h if dy > 0 else stone.bottom
    if thief.left > 400:
        n, thief.topleft = (n + 1) % 3, (24, 110)
    pygame.draw.rect(screen, "red", thief)
    pygame.display.flip()
    clock.tick(60)
