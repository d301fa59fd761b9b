"""Balls on terrain that you can dig. A left click drops a ball, and a right click digs.

collision-visualizer export --language python --out samples/games/surface_normal.py
python samples/games/bouncing_balls.py
"""

import math
from pathlib import Path

import pygame
from surface_normal import bounce

RADIUS, GRAVITY, SPEED_KEPT, CRATER = 5, 0.15, 0.9, 24


class Ball:
    def __init__(self, x, y):
        self.x, self.y, self.dx, self.dy, self.bounces = x, y, 1.0, 0.0, 0

    def move(self, is_solid):
        self.dy = min(self.dy + GRAVITY, 2 * RADIUS - 1)
        self.x, self.y = self.x + self.dx, self.y + self.dy
        if after := bounce(is_solid, self.x, self.y, RADIUS, self.dx, self.dy):
            self.x, self.y, dx, dy = after
            self.dx, self.dy = dx * SPEED_KEPT, dy * SPEED_KEPT
            self.bounces += 1


def play(frames=math.inf, frames_a_second=60):
    image = pygame.image.load(Path(__file__).parent.parent / "hills.png")
    screen, clock = pygame.display.set_mode(image.get_size()), pygame.time.Clock()
    image = image.convert_alpha()
    terrain, (width, height) = pygame.mask.from_surface(image), image.get_size()

    def is_solid(column, row):
        is_wall = column < 0 or column >= width or row >= height
        return is_wall or (row >= 0 and terrain.get_at((column, row)))

    balls = [Ball(30 + 55 * index, 20) for index in range(8)]
    while frames > 0 and not pygame.event.peek(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
                pygame.draw.circle(image, (0, 0, 0, 0), event.pos, CRATER)
                terrain = pygame.mask.from_surface(image)
            elif event.type == pygame.MOUSEBUTTONDOWN:
                balls.append(Ball(*event.pos))
        screen.fill("lightskyblue")
        screen.blit(image, (0, 0))
        for ball in balls:
            ball.move(is_solid)
            pygame.draw.circle(screen, "firebrick", (ball.x, ball.y), RADIUS)
        pygame.display.flip()
        clock.tick(frames_a_second)
        frames -= 1
    return balls, terrain


if __name__ == "__main__":
    pygame.init()
    play()
