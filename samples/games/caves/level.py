"""The level of the game in main.py, and all that is in it."""

import pygame

MAP = [
    "##############################",
    "#............................#",
    "#.........o..........o.......#",
    "#........---........###......#",
    "#............................#",
    "#.....---......#.............#",
    "#..............#.........#...#",
    "#..o.#....^^...#..L......#.D.#",
    "##############################",
]
TILE = 32
START = 40, 224


class Thing(pygame.sprite.Sprite):
    colour, part = "#57506b", (0, 0, TILE, TILE)

    def __init__(self, x, y, *groups):
        super().__init__(*groups)
        self.rect = pygame.Rect(self.part).move(x, y)


class Rock(Thing):
    pass


class Ledge(Thing):
    colour, part = "#a9845a", (0, 0, TILE, 8)


class Coin(Thing):
    colour, part = "#f0c030", (10, 10, 12, 12)


class Spikes(Thing):
    colour, part = "#e05050", (2, 20, 28, 12)


class Door(Thing):
    colour, part = "#60c0a0", (4, 0, 24, TILE)


class Lift(Ledge):
    part, way = (0, 16, 2 * TILE, 8), -1

    def update(self):
        self.way = self.way if 128 < self.rect.y + self.way < 241 else -self.way
        self.rect.y += self.way


class Player(Thing):
    colour, part = "#f5f0e0", (0, 0, 20, 28)

    def __init__(self, *groups):
        super().__init__(*START, *groups)
        self.held, self.fall, self.ground = set(), 0.0, None

    def handle(self, event):
        if event.type == pygame.KEYDOWN:
            self.held.add(event.key)
            if event.key == pygame.K_SPACE and self.ground:
                self.fall, self.ground = -10.5, None
        elif event.type == pygame.KEYUP:
            self.held.discard(event.key)

    def move(self, rocks, ledges):
        feet, dx = (
            self.rect.bottom,
            3 * ((pygame.K_RIGHT in self.held) - (pygame.K_LEFT in self.held)),
        )
        self.rect.x += dx
        for rock in pygame.sprite.spritecollide(self, rocks, False):
            if dx > 0:
                self.rect.right = rock.rect.left
            else:
                self.rect.left = rock.rect.right
        self.fall = min(self.fall + 0.5, 10)
        self.rect.y += max(round(self.fall), 2) if self.ground else round(self.fall)
        below = [ledge for ledge in ledges if feet <= ledge.rect.top + 1]
        self.ground, is_falling = None, self.fall >= 0
        for solid in pygame.sprite.spritecollide(self, [*rocks, *below], False):
            if is_falling or solid in below:
                self.rect.bottom, self.ground = solid.rect.top, solid
            else:
                self.rect.top = solid.rect.bottom
            self.fall = 0


class Level:
    def __init__(self):
        self.things, self.rocks, self.ledges = (pygame.sprite.Group() for _ in range(3))
        kinds = {"#": Rock, "-": Ledge, "L": Lift, "o": Coin, "^": Spikes, "D": Door}
        lists = {"#": self.rocks, "-": self.ledges, "L": self.ledges}
        for y, row in enumerate(MAP):
            for x, sign in enumerate(row):
                if sign in kinds:
                    kinds[sign](x * TILE, y * TILE, self.things, lists.get(sign, ()))
        self.player, self.score = Player(self.things), 0

    def update(self):
        """Returns whether the score has changed."""
        before = self.score
        self.ledges.update()
        self.player.move(self.rocks, self.ledges)
        for thing in pygame.sprite.spritecollide(self.player, self.things, False):
            if isinstance(thing, Coin):
                self.score += 1
                thing.kill()
            elif isinstance(thing, Spikes | Door):
                self.player.rect.topleft = START
        return self.score != before

    def draw(self, screen):
        camera = min(max(self.player.rect.centerx - 240, 0), len(MAP[0]) * TILE - 480)
        screen.fill("#1a1722")
        for thing in self.things:
            pygame.draw.rect(screen, thing.colour, thing.rect.move(-camera, 16))
