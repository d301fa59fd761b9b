"""A ground sensor that is moved beside the body, and two steps in each frame."""

import pygame


class Cat:
    def __init__(self):
        self.body, self.paws = pygame.Rect(200, 170, 20, 30), pygame.Rect(200, 171, 20, 30)
        self.fall = 0

    def shift(self, dx, dy):
        self.body.move_ip(dx, dy)
        self.paws.move_ip(dx, dy)

    def walk(self, way):
        # Bug: goal = self.body.x + way * 2.6
        goal = self.body.x + way * 2
        self.shift(int(goal) - self.body.x, 0)
        for index in self.body.collidelistall(roofs):
            edge = roofs[index].left - 20 if way > 0 else roofs[index].right
            self.shift(edge - self.body.x, 0)

    def drop(self, jumps):
        stands = self.paws.collidelist(roofs) >= 0 and self.fall >= 0
        self.fall = -11 * jumps if stands else min(self.fall + 1, 9)
        self.shift(0, self.fall)
        for index in self.body.collidelistall(roofs):
            self.shift(0, roofs[index].top - self.body.bottom)


pygame.init()
screen, clock = pygame.display.set_mode((600, 240)), pygame.time.Clock()
plan = (0, 200, 600, 40), (0, 0, 20, 200), (580, 0, 20, 200), (480, 165, 40, 35)
roofs, cat = [*map(pygame.Rect, plan)], Cat()
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    for _ in range(2):
        cat.walk(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    cat.drop(keys[pygame.K_SPACE])
    pygame.draw.rect(screen, "grey", cat.body)
    pygame.display.flip()
    clock.tick(60)
