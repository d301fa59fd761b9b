"""A numpy grid, with places in tiles and not in pixels."""

import numpy as np
import pygame

PLAN = [
    "##############",
    "#            #",
    "#   ##   #   #",
    "#        #   #",
    "#            #",
    "#  #    ###  #",
    "#  #         #",
    "#            #",
    "##############",
]
world = np.array([[letter == "#" for letter in line] for line in PLAN], dtype=np.uint8)


class Walker:
    def __init__(self):
        self.u, self.v = 1.5, 1.5

    def fits(self, u, v):
        return not world[int(v) : int(v + 0.749) + 1, int(u) : int(u + 0.749) + 1].any()

    def walk(self, du, dv):
        # Bug: if du < 0 or self.fits(self.u + du, self.v):
        if self.fits(self.u + du, self.v):
            self.u = max(self.u + du, 0)
        if self.fits(self.u, self.v + dv):
            self.v += dv


pygame.init()
screen, clock, walker = pygame.display.set_mode((448, 288)), pygame.time.Clock(), Walker()
while not pygame.event.get(pygame.QUIT):
    k = pygame.key.get_pressed()
    walker.walk((k[pygame.K_RIGHT] - k[pygame.K_LEFT]) / 8, (k[pygame.K_DOWN] - k[pygame.K_UP]) / 8)
    pygame.draw.rect(screen, "gold", (walker.u * 32, walker.v * 32, 24, 24))
    pygame.display.flip()
    clock.tick(60)
