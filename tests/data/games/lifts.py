"""Platforms that move and carry, with room round them."""

import pygame


class Lift:
    def __init__(self, x, y, way):
        self.rect, self.way, self.age = pygame.Rect(x, y, 80, 14), way, 0

    def move(self):
        self.age += 1
        step = [each if self.age // 80 % 2 == 0 else -each for each in self.way]
        if miner.bottom == self.rect.top and miner.move(0, 1).colliderect(self.rect):
            # Bug: miner.y += step[1]
            miner.move_ip(step)
        self.rect.move_ip(step)


pygame.init()
screen, clock = pygame.display.set_mode((560, 360)), pygame.time.Clock()
pit = [pygame.Rect(each) for each in ((0, 330, 560, 30), (0, 0, 20, 330), (540, 0, 20, 330))]
lifts = [Lift(120, 270, (1, 0)), Lift(380, 280, (0, -1))]
miner, fall = pygame.Rect(50, 300, 20, 30), 0
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    was = miner.bottom
    for lift in lifts:
        lift.move()
    miner.x += 3 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    for wall in pit[1:]:
        if miner.colliderect(wall):
            miner.x = wall.right if wall.x == 0 else wall.left - miner.w
    fall = min(fall + 1, 10)
    miner.y += fall
    for floor in [pit[0]] + [lift.rect for lift in lifts]:
        # Bug: if miner.colliderect(floor):
        if miner.colliderect(floor) and was <= floor.top + 2 and fall > 0:
            miner.bottom, fall = floor.top, -13 * keys[pygame.K_SPACE]
    pygame.draw.rect(screen, "red", miner)
    pygame.display.flip()
    clock.tick(60)
