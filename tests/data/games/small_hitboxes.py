"""Each sprite has a picture's rectangle and a smaller one that collides."""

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


class Tree(pygame.sprite.Sprite):
    def __init__(self, at):
        super().__init__()
        self.rect = pygame.Rect(at, (48, 48))
        self.trunk = self.rect.inflate(0, -14)


class Ranger:
    def __init__(self, forest):
        self.rect, self.forest = pygame.Rect(70, 60, 36, 44), forest
        self.feet = self.rect.inflate(-8, -20)
        self.at = pygame.Vector2(self.feet.topleft)

    def walk(self, heading):
        # Bug: heading = heading.normalize() * 4 if any(pygame.key.get_pressed()) else heading
        heading = heading.normalize() * 4 if heading else heading
        for axis in (0, 1):
            self.at[axis] += heading[axis]
            self.feet[axis] = round(self.at[axis])
            for tree in self.forest:
                if tree.trunk.colliderect(self.feet):
                    gap = -self.feet.size[axis] if heading[axis] > 0 else tree.trunk.size[axis]
                    # Bug: self.feet[axis] = tree.trunk[axis] + gap
                    self.at[axis] = self.feet[axis] = tree.trunk[axis] + gap
        self.rect.center = self.feet.center


pygame.init()
screen, clock = pygame.display.set_mode((320, 240)), pygame.time.Clock()
spots = [(x * 48, y * 48) for y, row in enumerate(PLAN) for x, c in enumerate(row) if c == "#"]
ranger = Ranger(pygame.sprite.Group(map(Tree, spots)))
while not pygame.event.get(pygame.QUIT):
    k = pygame.key.get_pressed()
    ranger.walk(pygame.Vector2(k[pygame.K_d] - k[pygame.K_a], k[pygame.K_s] - k[pygame.K_w]))
    camera = pygame.Vector2(160, 120) - ranger.rect.center
    for each in (*ranger.forest, ranger):
        pygame.draw.rect(screen, "green", each.rect.move(camera))
    pygame.display.flip()
    clock.tick(60)
