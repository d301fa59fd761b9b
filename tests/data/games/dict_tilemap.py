"""Tiles in a dict by "x;y", from which rectangles are made round the player."""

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


class Tilemap:
    def __init__(self):
        self.tiles = {}
        for y, line in enumerate(PLAN):
            for x, letter in enumerate(line):
                if letter == "#" or (y == 7 and x % 3 == 0):
                    sort = "stone" if letter == "#" else "flower"
                    self.tiles[f"{x};{y}"] = {"type": sort, "pos": [x, y]}

    def rects_around(self, pos):
        found = []
        # Bug: for across in (-1, 0):
        for across in (-1, 0, 1):
            for down in (-1, 0, 1):
                tile = self.tiles.get(f"{int(pos[0] // 16) + across};{int(pos[1] // 16) + down}")
                if tile and tile["type"] == "stone":
                    found.append(pygame.Rect(tile["pos"][0] * 16, tile["pos"][1] * 16, 16, 16))
        return found


class Ninja:
    def __init__(self):
        self.pos, self.size, self.fall = [30.0, 100.0], (8, 15), 0

    def rect(self):
        return pygame.Rect(*self.pos, *self.size)

    def update(self, run, jumps):
        self.pos[0] += run
        box = self.rect()
        for rect in tilemap.rects_around(self.pos):
            if box.colliderect(rect):
                box.x = rect.left - box.w if run > 0 else rect.right
                self.pos[0] = box.x
        self.fall = min(self.fall + 0.2, 5)
        self.pos[1] += self.fall
        box = self.rect()
        for rect in tilemap.rects_around(self.pos):
            if box.colliderect(rect):
                # Bug: box.y = rect.top - box.h
                box.y = rect.top - box.h if self.fall > 0 else rect.bottom
                self.pos[1], self.fall = box.y, -4.6 * (jumps and self.fall > 0)


pygame.init()
display, clock = pygame.display.set_mode((256, 144)), pygame.time.Clock()
tilemap, ninja = Tilemap(), Ninja()
while not pygame.event.get(pygame.QUIT):
    down = pygame.key.get_pressed()
    ninja.update(down[pygame.K_RIGHT] - down[pygame.K_LEFT], down[pygame.K_UP])
    pygame.draw.rect(display, "white", ninja.rect())
    pygame.display.update()
    clock.tick(60)
