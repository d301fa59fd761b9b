"""A game that scrolls by moving its tiles, in an asyncio loop. Its runner stops short of walls.

A and D run, and W jumps. It needs pygame or pygame-ce.
"""

import asyncio

import pygame

LEVEL = [
    "#......................................#",
    "#......................................#",
    "#...............###....................#",
    "#.........##................##.........#",
    "#....#................#.....##.....#...#",
    "########################################",
]
TILE, SPEED = 40, 7


class Runner:
    def __init__(self):
        self.rect = pygame.Rect(100, 150, 22, 34)
        self.fall = 0

    def update(self, tiles):
        """Returns how far it goes sideways."""
        keys = pygame.key.get_pressed()
        dx = SPEED * (keys[pygame.K_d] - keys[pygame.K_a])
        if self.rect.move(dx, 0).collidelist(tiles) >= 0:
            dx = 0
        self.rect.x += dx
        self.fall = min(self.fall + 1, 12)
        self.rect.y += self.fall
        for tile in tiles:
            if self.rect.colliderect(tile):
                if self.fall > 0:
                    self.rect.bottom = tile.top
                    self.fall = -14 * keys[pygame.K_w]
                else:
                    self.rect.top = tile.bottom
                    self.fall = 0
        return dx


async def main():
    pygame.init()
    screen = pygame.display.set_mode((480, 240))
    runner = Runner()
    tiles = [
        pygame.Rect(x * TILE, y * TILE, TILE, TILE)
        for y, row in enumerate(LEVEL)
        for x, sign in enumerate(row)
        if sign == "#"
    ]
    while not pygame.event.get(pygame.QUIT):
        dx = runner.update(tiles)
        for box in (runner.rect, *tiles):
            box.x -= dx
        screen.fill("#1d2433")
        for tile in tiles:
            pygame.draw.rect(screen, "#4f7a5a", tile.inflate(-2, -2))
        pygame.draw.rect(screen, "#f0d060", runner.rect)
        pygame.display.update()
        await asyncio.sleep(1 / 60)


asyncio.run(main())
