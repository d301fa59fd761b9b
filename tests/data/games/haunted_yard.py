"""From above, with arrows, guards that walls turn, and a ghost that drifts through them."""

import pygame


class Thing(pygame.sprite.Sprite):
    def __init__(self, box, way, *groups):
        super().__init__(*groups)
        self.rect, self.way = pygame.Rect(box), pygame.Vector2(way)
        self.image = pygame.Surface(self.rect.size)


class Guard(Thing):
    def update(self):
        self.rect.move_ip(self.way)
        for fence in pygame.sprite.spritecollide(self, fences, False):
            if self.way.x > 0:
                # Bug: self.rect.bottom = fence.rect.top
                self.rect.right = fence.rect.left
            else:
                self.rect.left = fence.rect.right
            self.way.x = -self.way.x


class Ghost(Thing):
    def update(self):
        way = pygame.Vector2(archer.rect.center) - self.rect.center
        self.rect.move_ip(
            [round(by) for by in way.normalize() * 2] if way.length() > 40 else (0, 0)
        )


class Arrow(Thing):
    def update(self):
        # Bug: for share in [1]:
        for share in [0.25] * 4:
            self.rect.move_ip(self.way * share)
            if pygame.sprite.spritecollideany(self, fences):
                self.kill()
        if not screen.get_rect().colliderect(self.rect):
            self.kill()


pygame.init()
screen, clock = pygame.display.set_mode((480, 320)), pygame.time.Clock()
fences, foes, arrows = (pygame.sprite.Group() for _ in range(3))
for box in (0, 0, 480, 30), (0, 290, 480, 30), (0, 0, 30, 320), (450, 0, 30, 320):
    Thing(box, (0, 0), fences)
Thing((240, 80, 10, 160), (0, 0), fences)
for top in (100, 150, 200):
    Guard((top + 180, top, 18, 18), (2, 0), foes)
Ghost((400, 50, 20, 20), (0, 0), foes)
archer = Thing((80, 150, 20, 20), (1, 0))
while True:
    for event in pygame.event.get(pygame.KEYDOWN):
        if event.key == pygame.K_SPACE:
            Arrow((*archer.rect.center, 4, 4), archer.way * 24, arrows)
    keys = pygame.key.get_pressed()
    for step in (
        (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], 0),
        (0, keys[pygame.K_DOWN] - keys[pygame.K_UP]),
    ):
        archer.way = pygame.Vector2(step) if any(step) else archer.way
        for _ in range(3):
            if archer.rect.move(step).collidelist([each.rect for each in fences]) < 0:
                archer.rect.move_ip(step)
    foes.update()
    arrows.update()
    screen.fill("darkgreen")
    for group in (fences, foes, arrows):
        group.draw(screen)
    screen.blit(archer.image, archer.rect)
    pygame.display.flip()
    clock.tick(60)
