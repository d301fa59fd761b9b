"""Hills as one sprite's mask, seen from the side."""

import math

import pygame


class Drawn(pygame.sprite.Sprite):
    def __init__(self, image, at):
        super().__init__()
        self.image, self.rect = image, image.get_rect(topleft=at)
        self.mask = pygame.mask.from_surface(image)


pygame.init()
screen, clock = pygame.display.set_mode((480, 300)), pygame.time.Clock()
art, coat = pygame.Surface((480, 300), pygame.SRCALPHA), pygame.Surface((18, 26), pygame.SRCALPHA)
ridge = [(x, 220 + 30 * math.sin(x / 50)) for x in range(0, 481, 8)]
pygame.draw.polygon(art, "green", [*ridge, (480, 300), (0, 300)])
coat.fill("pink")
land, worm, speed = Drawn(art, (0, 0)), Drawn(coat, (60, 150)), 0
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    worm.rect.x = min(max(worm.rect.x + 2 * (keys[pygame.K_d] - keys[pygame.K_a]), 0), 462)
    speed = min(speed + 1, 7)
    worm.rect.y += speed
    # Bug: if pygame.sprite.collide_mask(worm, land) and worm.rect.x < 300:
    if pygame.sprite.collide_mask(worm, land):
        while pygame.sprite.collide_mask(worm, land):
            worm.rect.y -= 1
        speed = -9 * keys[pygame.K_w]
    if worm.rect.top > 300:
        worm.rect.topleft = 60, 150
    pygame.sprite.Group(land, worm).draw(screen)
    pygame.display.flip()
    clock.tick(60)
