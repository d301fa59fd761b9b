"""The player, the walls and the ghosts that chase it are of one class, in one list."""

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


class Entity:
    def __init__(self, x, y, size, role):
        self.area, self.role = pygame.Rect(x, y, size, size), role

    def act(self, keys):
        if self.role == "ghost":
            self.area.x += (you.area.x > self.area.x) - (you.area.x < self.area.x)
        if self.role == "you":
            self.step(0, 4 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]))
            self.step(1, 4 * (keys[pygame.K_DOWN] - keys[pygame.K_UP]))

    def step(self, axis, by):
        self.area[axis] += by
        for other in entities:
            if other.role == "wall" and self.area.colliderect(other.area):
                # Bug: self.area[axis] = other.area[axis] + (-22 if by >= 0 else 42)
                self.area[axis] = other.area[axis] + (-22 if by > 0 else 32)


pygame.init()
screen, clock = pygame.display.set_mode((448, 288)), pygame.time.Clock()
spots = [(x * 32, y * 32) for y, row in enumerate(PLAN) for x, c in enumerate(row) if c == "#"]
entities = [Entity(x, y, 20, "ghost") for x, y in ((300, 60), (20, 200))]
entities += [Entity(x, y, 32, "wall") for x, y in spots]
entities.append(you := Entity(50, 50, 22, "you"))
while not pygame.event.get(pygame.QUIT):
    for entity in entities:
        entity.act(pygame.key.get_pressed())
        pygame.draw.rect(screen, "white", entity.area)
    pygame.display.flip()
    clock.tick(60)
