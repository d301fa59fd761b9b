"""Sprites in groups, with coins that are of the same class as the blocks."""

import pygame

PLAN = [
    "################",
    "#              #",
    "#              #",
    "#        ###   #",
    "#              #",
    "#   ###      # #",
    "#            # #",
    "#       #    # #",
    "################",
]


class Block(pygame.sprite.Sprite):
    def __init__(self, x, y, size, *groups):
        super().__init__(*groups)
        self.image = pygame.Surface((size, size))
        self.rect = self.image.get_rect(topleft=(x, y))


class Jumper(Block):
    rise = 0

    def update(self):
        pressed = pygame.key.get_pressed()
        run = 4 * (pressed[pygame.K_RIGHT] - pressed[pygame.K_LEFT])
        self.rect.x += run
        for block in pygame.sprite.spritecollide(self, blocks, False):
            if run > 0:
                # Bug: self.rect.left = block.rect.right
                self.rect.right = block.rect.left
            else:
                self.rect.left = block.rect.right
        self.rise = max(self.rise - 1, -12)
        self.rect.y -= self.rise
        for block in pygame.sprite.spritecollide(self, blocks, False)[:1]:
            if self.rise > 0:
                # Bug: self.rect.bottom = block.rect.top
                self.rect.top = block.rect.bottom
                self.rise = 0
            else:
                self.rect.bottom = block.rect.top
                self.rise = 15 * pressed[pygame.K_SPACE]
        pygame.sprite.spritecollide(self, coins, True)


pygame.init()
screen, clock = pygame.display.set_mode((512, 288)), pygame.time.Clock()
everything, blocks, coins = (pygame.sprite.Group() for _ in range(3))
for row, line in enumerate(PLAN):
    for column, letter in enumerate(line):
        if letter == "#":
            Block(column * 32, row * 32, 32, everything, blocks)
for place in range(100, 400, 60):
    Block(place, 200, 12, everything, coins)
Jumper(64, 220, 24, everything)
while not pygame.event.get(pygame.QUIT):
    everything.update()
    everything.draw(screen)
    pygame.display.flip()
    clock.tick(60)
