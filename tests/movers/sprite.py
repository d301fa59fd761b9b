"""A pygame sprite with a vector beside its rectangle. It knows one-way platforms and lifts."""

import pygame


class Player(pygame.sprite.Sprite):
    def __init__(self, box, step):
        super().__init__()
        self.hitbox = pygame.FRect(box)
        self.pos = pygame.Vector2(box[:2])
        self.velocity = pygame.Vector2(step)

    def update(self, walls, ledges):
        self.make_way(walls)
        feet = self.hitbox.bottom
        self.pos.x += self.velocity.x
        self.hitbox.x = self.pos.x
        for wall in self.hits(walls):
            if self.velocity.x > 0:
                self.hitbox.right = wall.left
            else:
                self.hitbox.left = wall.right
            self.pos.x = self.hitbox.x
        self.pos.y += self.velocity.y
        self.hitbox.y = self.pos.y
        below = [ledge for ledge in ledges if feet <= ledge.top + 0.01]
        for wall in self.hits(walls + below):
            if self.velocity.y > 0:
                self.hitbox.bottom = wall.top
            else:
                self.hitbox.top = wall.bottom
            self.pos.y = self.hitbox.y

    def hits(self, walls):
        for wall in walls:
            if self.hitbox.inflate(-0.02, -0.02).colliderect(wall):
                yield wall

    def make_way(self, walls):
        box = self.hitbox
        for wall in self.hits(walls):
            across = min(wall.left - box.right, wall.right - box.left, key=abs)
            down = min(wall.top - box.bottom, wall.bottom - box.top, key=abs)
            box.move_ip((across, 0) if abs(across) < abs(down) else (0, down))
            self.pos.update(box.topleft)


def move(box, step, solids):
    player = Player(box, step)
    walls = [pygame.FRect(solid) for solid in solids if not solid.one_way]
    ledges = [pygame.FRect(solid) for solid in solids if solid.one_way]
    player.update(walls, ledges)
    return player.pos
