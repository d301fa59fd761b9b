"""Two bats and a ball that is four loose numbers. The screen's top and bottom are its walls."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((500, 300)), pygame.time.Clock()
mine, theirs = pygame.Rect(20, 120, 12, 60), pygame.Rect(468, 120, 12, 60)
x, y, vx, vy = 250.0, 150.0, -4.0, 2.5
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    mine.y = min(max(mine.y + 5 * (keys[pygame.K_s] - keys[pygame.K_w]), 0), 240)
    theirs.centery += max(min(y - theirs.centery, 6), -6)
    x, y = x + vx, y + vy
    if y < 6 or y > 294:
        # Bug: vy = -vy * 0.8
        vy = abs(vy) if y < 6 else -abs(vy)
    for bat, way in ((mine, 1), (theirs, -1)):
        if bat.colliderect((x - 6, y - 6, 12, 12)) and vx * way < 0:
            # Bug: vx, vy = way * min(abs(vx) + 3, 40), (y - bat.centery) / 8 + 1
            vx, vy = way * min(abs(vx) + 0.5, 9), (y - bat.centery) / 8 + 1
    if not -20 < x < 520:
        x, y, vx, vy = 250.0, 150.0, -4.0, 2.5
    screen.fill("black")
    pygame.draw.rect(screen, "white", mine)
    pygame.draw.rect(screen, "white", theirs)
    pygame.draw.circle(screen, "white", (x, y), 6)
    pygame.display.flip()
    clock.tick(60)
