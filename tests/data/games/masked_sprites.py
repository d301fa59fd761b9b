"""Round boulders and a round player, which touch only by their pixels."""

import pygame


class Disc(pygame.sprite.Sprite):
    def __init__(self, x, y, radius):
        super().__init__()
        self.image = pygame.Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
        pygame.draw.circle(self.image, "white", (radius, radius), radius)
        self.rect = self.image.get_rect(center=(x, y))


pygame.init()
screen, clock = pygame.display.set_mode((400, 300)), pygame.time.Clock()
boulders = pygame.sprite.Group(Disc(x, y, 28) for x in (130, 230, 330) for y in (80, 210))
beetle = Disc(50, 145, 12)
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    dx = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
    dy = keys[pygame.K_DOWN] - keys[pygame.K_UP]
    for step in [(dx, 0), (0, dy)] * 2:
        beetle.rect.move_ip(step)
        if pygame.sprite.spritecollideany(beetle, boulders, pygame.sprite.collide_mask):
            # Bug: beetle.rect.move_ip(-step[0], 0)
            beetle.rect.move_ip(-step[0], -step[1])
    beetle.rect.clamp_ip(screen.get_rect())
    boulders.draw(screen)
    screen.blit(beetle.image, beetle.rect)
    pygame.display.flip()
    clock.tick(60)
