"""One large mask, with the player's place as a vector."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((400, 300)), pygame.time.Clock()
rock = pygame.Surface((400, 300), pygame.SRCALPHA)
rock.fill("grey")
pygame.draw.ellipse(rock, (0, 0, 0, 0), (20, 20, 360, 260))
pygame.draw.polygon(rock, "grey", [(180, 100), (260, 130), (200, 200)])
outline = pygame.mask.from_surface(rock)
probe = pygame.Surface((24, 24), pygame.SRCALPHA)
pygame.draw.circle(probe, "white", (12, 12), 12)
hull, spot = pygame.mask.from_surface(probe), pygame.Vector2(70, 140)
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    across = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
    down = keys[pygame.K_DOWN] - keys[pygame.K_UP]
    for step in [(across, 0), (0, down)] * 3:
        # Bug: offset = spot.x + step[0] + 12, spot.y + step[1] + 12
        offset = spot.x + step[0], spot.y + step[1]
        if not outline.overlap(hull, offset):
            spot += step
    screen.blit(rock, (0, 0))
    screen.blit(probe, spot)
    pygame.display.flip()
    clock.tick(60)
