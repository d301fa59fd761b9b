"""It scrolls by moving every slab, and the bug is beyond a wall that is too high to jump."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((400, 300)), pygame.time.Clock()
slabs = [pygame.Rect(x, 260, 100, 40) for x in range(0, 3000, 100)]
slabs += [pygame.Rect(x, y, 40, 260 - y) for x, y in ((0, 0), (900, 100), (2960, 0))]
beams = [pygame.Rect(x, 190, 90, 20) for x in (2000, 2300)]
clouds = [pygame.Rect(x, 40, 60, 20) for x in range(0, 3000, 75)]
kid, drop = pygame.Rect(100, 220, 24, 40), 0
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    pace = 5 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    kid.x += pace
    for solid in slabs + beams:
        if kid.colliderect(solid):
            kid.x = solid.left - kid.w if pace > 0 else solid.right
    drop = min(drop + 1, 12)
    kid.y += drop
    for solid in slabs:
        if kid.colliderect(solid):
            kid.bottom, drop = solid.top, -14 * keys[pygame.K_SPACE]
    for solid in beams:
        if kid.colliderect(solid):
            # Bug: kid.y = solid.top - kid.h
            kid.y = solid.top - kid.h if drop > 0 else solid.bottom
            drop = -14 * (keys[pygame.K_SPACE] and drop > 0)
    shift = min(max(kid.x, 100), 280) - kid.x
    for thing in (*slabs, *beams, kid):
        thing.x += shift
    for thing in clouds:
        thing.x += shift // 4
    pygame.draw.rect(screen, "red", kid)
    pygame.display.flip()
    clock.tick(60)
