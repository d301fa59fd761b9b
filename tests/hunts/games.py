"""Small games in several styles, each written round one piece of collision code."""

import textwrap

HEAD = """
import pygame
pygame.init()
screen, clock = pygame.display.set_mode((320, 200)), pygame.time.Clock()
GRID = [
    [int(x in (0, 9) or y == 5 or (x == 5 and y > 2)) for x in range(10)] for y in range(6)
]
"""
RECTS = """
walls = [pygame.Rect(x * 32, y * 32, 32, 32) for y in range(6) for x in range(10) if GRID[y][x]]
hero, fall = pygame.Rect(64, 130, 20, 30), 0
"""
SOUND_MOVE = """
    hero.x += dx
    for wall in walls:
        if hero.colliderect(wall):
            hero.x = wall.left - hero.w if dx > 0 else wall.right
    hero.y += fall
    for wall in walls:
        if hero.colliderect(wall):
            hero.y = wall.top - hero.h if fall > 0 else wall.bottom
            fall = -12 * keys[pygame.K_SPACE] * (fall > 0)
            break
"""
LOOP = """
while True:
    pygame.event.pump()
    keys = pygame.key.get_pressed()
    dx, fall = 3 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]), min(fall + 1, 10)
{move}
    pygame.display.flip()
    clock.tick(60)
"""


def marked_line(source, mark="# !"):
    return next(n for n, line in enumerate(source.split("\n"), 1) if line.endswith(mark))


def game(move=SOUND_MOVE, then="", setup=RECTS):
    """`then` runs in each frame, after the move."""
    return HEAD + setup + LOOP.format(move=move + textwrap.indent(textwrap.dedent(then), "    "))


# It keeps numbers and a grid, and has no rectangle at all.
GRID_GAME = game(
    """
    def is_free(x, y):
        return not any(GRID[int(b // 32)][int(a // 32)] for a in (x, x + 19) for b in (y, y + 29))
    if is_free(player_x + dx, player_y):  # !
        player_x += dx
    for _ in range(abs(fall)):
        if player_y < 1 and fall < 0 or not is_free(player_x, player_y + (1 if fall > 0 else -1)):
            fall = -12 * keys[pygame.K_SPACE] * (fall > 0)
            break
        player_y += 1 if fall > 0 else -1
""".replace("+ dx", "+ 3 * dx").replace("+= dx", "+= 3 * dx"),
    setup="player_x, player_y, player_w, player_h, fall = 64, 130, 20, 30, 0",
)
# It makes its rectangles afresh for each test, and moves along both axes at once.
FRESH_RECTS_GAME = game(
    """
    hero.step(dx, fall)
    fall = -12 * keys[pygame.K_SPACE] if hero.has_landed else fall
""",
    setup="""
class Hero:
    def __init__(self):
        self.pos, self.size = [64, 130], (20, 30)
    def rect(self):
        return pygame.Rect(*self.pos, *self.size)
    def step(self, dx, dy):
        self.pos[0] += dx
        self.pos[1] += dy
        box, self.has_landed = self.rect(), False
        for wall in around(box.centerx // 32, box.centery // 32):
            if box.colliderect(wall):
                if dy > 3 or box.bottom - wall.top < 4:
                    box.bottom = wall.top  # !
                    self.has_landed = True
                else:
                    box.x = wall.left - box.w if dx > 0 else wall.right
                self.pos[:] = box.topleft
def around(column, row):
    cells = [(x, y) for x in range(column - 1, column + 2) for y in range(row - 1, row + 2)]
    solid = [(x, y) for x, y in cells if 0 <= y < 6 and 0 <= x < 10 and GRID[y][x]]
    return [pygame.Rect(x * 32, y * 32, 32, 32) for x, y in solid]
hero, fall = Hero(), 0
""",
)
# Its sprite has clear margins, and a touch of its pixels puts it on top of the block.
MASK_GAME = game(
    """
    hero.rect.move_ip(dx, fall)
    for block in blocks:
        if pygame.sprite.collide_mask(hero, block) and fall > 0:
            hero.rect.bottom = block.rect.top  # !
            fall = -12 * keys[pygame.K_SPACE]
    hero.rect.clamp_ip((32, -99, 256, 999))
""",
    setup="""
class Thing(pygame.sprite.Sprite):
    def __init__(self, x, y, margin):
        super().__init__()
        self.image, self.rect = pygame.Surface((32, 32), pygame.SRCALPHA), pygame.Rect(x, y, 32, 32)
        self.image.fill("red", (margin, margin, 32 - 2 * margin, 32 - margin))
        self.mask = pygame.mask.from_surface(self.image)
blocks = [Thing(x * 32, y * 32, 0) for y in range(6) for x in range(1, 9) if GRID[y][x]]
hero, fall = Thing(64, 128, 8), 0
""",
)
TOP_DOWN_GAME = game(
    """
    dy = 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])
    hero.move_ip(dx, dy)
    for wall in walls:
        if hero.colliderect(wall):
            if dx > 0:
                hero.right = wall.left  # !
            elif dx < 0:
                hero.left = wall.right
            else:
                hero.y = wall.top - hero.h if dy > 0 else wall.bottom
    hero.clamp_ip(screen.get_rect())
""",
    setup=RECTS.replace("130", "90"),
)
# Each of these moves the hero a long way, or through a solid, on purpose.
MEANT = {
    "a respawn on a block": """
        if hero.x < 40:
            hero.topleft = (165, 66)
    """,
    "a dash": """
        for _ in range(40 * keys[pygame.K_x]):
            if hero.move(1, 0).collidelist(walls) < 0:
                hero.x += 1
    """,
    "a death that falls through the floor": """
        if hero.x < 40:
            for _ in range(40):
                hero.y += 4
                pygame.display.flip()
                clock.tick(60)
            hero.topleft = (64, 130)
    """,
    "an attack that roots it": """
        if keys[pygame.K_x]:
            for _ in range(12):
                pygame.display.flip()
                clock.tick(60)
    """,
}

# Each of these is sound, and hides its player, its solids or its start in some way.
SOUND = {
    "a hitbox that drawing returns": game(
        then='hero = pygame.draw.rect(screen, "red", hero)\nhero.top = max(hero.top, 20)',
    ),
    "a player alone in a group, deep down": game(
        move="    (hero,) = (each.rect for each in app.scene.level.movers)"
        + SOUND_MOVE
        + "    del hero",
        setup=RECTS
        + """
class Holder(pygame.sprite.Sprite):
    def __init__(self, **fields):
        super().__init__()
        for name, value in fields.items():
            setattr(self, name, value)
app = Holder(scene=Holder(level=Holder(movers=pygame.sprite.Group(Holder(rect=hero)))))
del hero
""",
    ),
    "a button that is made for each test": game(
        setup=RECTS
        + """
def is_pressed():
    is_down = pygame.mouse.get_pressed()[0]
    return is_down and pygame.Rect(3, 180, 9, 9).collidepoint(pygame.mouse.get_pos())
while not is_pressed():
    pygame.display.flip()
    clock.tick(60)
"""
    ),
    "a menu of bare numbers": game(
        setup=RECTS
        + """
def is_pressed():
    x, y = pygame.mouse.get_pos()
    return pygame.mouse.get_pressed()[0] and 20 < x < 80 and 170 < y < 190
while not is_pressed():
    pygame.display.flip()
    clock.tick(60)
"""
    ),
    "a player that hops under a low ceiling": game(
        setup=RECTS + "walls += [pygame.Rect(32, 100, 128, 24)]"
    ),
    "fresh tiles, listed bushes and an enemy of the player's size": game(
        move="    move(hero, dx, 0)\n"
        "    if move(hero, 0, fall):\n"
        "        fall = -12 * keys[pygame.K_SPACE] * (fall > 0)\n"
        "    pace = -pace if move(pygame.Rect(*enemy, 20, 30), pace, 0) else pace\n"
        "    enemy[0] += pace",
        setup="""
hero, fall, enemy, pace = pygame.Rect(64, 130, 20, 30), 0, [100, 130], 1
bushes = [pygame.Rect(x, 160, 30, 9) for x in (40, 70, 100, 130)]
def move(box, dx, dy):
    box.move_ip(dx, dy)
    for wall in (
        pygame.Rect(x * 32, y * 32, 32, 32) for y in range(6) for x in range(10) if GRID[y][x]
    ):
        if box.colliderect(wall):
            box.x = wall.left - box.w if dx > 0 else wall.right if dx else box.x
            box.y = wall.top - box.h if dy > 0 else wall.bottom if dy else box.y
            return True
""",
    ),
}
# Its crate is a rectangle, but the steps that it climbs are only numbers.
HALF_SEEN_GAME = game(
    """
    def is_free(box):
        ground = min(160 - 8 * max((x - 70) // 24, 0) for x in (box.left, box.right - 1))
        return box.bottom <= ground and 0 <= box.x < 290 and box.collidelist(crates) < 0
    for _ in range(3):
        hero.x += dx // 3 * is_free(hero.move(dx // 3, 0))
    for _ in range(abs(fall)):
        if not is_free(hero.move(0, 1 if fall > 0 else -1)):
            fall = -8 * keys[pygame.K_SPACE]
            break
        hero.y += 1 if fall > 0 else -1
""",
    setup="hero, fall, crates = pygame.Rect(50, 130, 20, 30), 0, [pygame.Rect(0, 0, 30, 160)]",
)
# It pushes its position out at the end of a frame, and its rectangle follows in the next.
LATE_PUSH_GAME = game(
    """
    place += (dx, fall)
    hero.bottomleft = place
    hits = [wall for wall in walls[::-1] if hero.colliderect(wall) and 0 < wall.x < 288]
    if hits and fall > 0:
        place.y = hits[-1].top  # !
        fall = -12 * keys[pygame.K_SPACE]
    place.x = min(max(place.x, 34), 260)
""",
    setup=RECTS + "place = pygame.Vector2(hero.bottomleft)",
)

SOUND["a name to type, and a key that joins"] = game(
    setup=RECTS
    + """
name, has_joined, is_waiting = "", False, True
while is_waiting:
    for event in pygame.event.get():
        if event.type == pygame.TEXTINPUT and not name:
            name = event.text
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_TAB and name:
            has_joined = True
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN and has_joined:
            is_waiting = False
    pygame.display.flip()
    clock.tick(60)
"""
)
# Its places and sizes are in tables, by entity.
TABLES_GAME = game(
    """
    for axis, step in enumerate((dx, fall)):
        pos[0][axis] += step
        for other in list(pos)[1:]:
            if all(-size[0][i] < pos[0][i] - pos[other][i] < size[other][i] for i in (0, 1)):
                beyond = -size[0][axis] if step > 0 else size[other][axis]
                pos[0][axis] = pos[other][axis] + beyond
                fall = -12 * keys[pygame.K_SPACE] if axis else fall
""",
    setup="""
boxes = [(64, 130, 20, 30), (0, 160, 320, 32), (0, 0, 32, 160), (288, 0, 32, 160)]
pos, size = ({id: list(box[at : at + 2]) for id, box in enumerate(boxes)} for at in (0, 2))
fall = 0
del boxes
""",
)
SOUND["a wrap round the screen"] = game(
    then="hero.centerx %= 320",
    setup=RECTS + "walls = [w for w in walls if 0 < w.x < 288 or w.y == 160]",
)
_BLOCKS = """
class Block:
    def __init__(self, box, ramp=0):
        self.rect, self.ramp, self.gone = pygame.Rect(box), ramp, 0
"""
_BLOCK_MOVE = (
    "    walls = [b.rect for b in blocks if not (b.ramp or b.gone)]"
    + SOUND_MOVE
    + "    del walls, wall\n"
)
SOUND["a block that crumbles, and the numbers that it was built from"] = game(
    _BLOCK_MOVE,
    """
    for block in blocks:
        if block.rect.x == 160 and block.rect.y < 160:
            is_due = pygame.time.get_ticks() % 3000 > 1500
            block.gone = 1.5 * (is_due or bool(block.gone) and hero.colliderect(block.rect))
    del block
    """,
    RECTS
    + _BLOCKS
    + "PLAN = [tuple(wall) for wall in walls]\nblocks = [Block(box) for box in PLAN]",
)
SOUND["a ramp"] = game(
    _BLOCK_MOVE,
    """
    ramp, top = blocks[-1].rect, max(288 - hero.right, 128)
    if hero.colliderect(ramp) and hero.bottom >= top:
        hero.bottom, fall = top, -12 * keys[pygame.K_SPACE]
    del ramp
    """,
    RECTS + _BLOCKS + "blocks = [*map(Block, walls), Block((128, 128, 32, 32), ramp=1)]",
)
SOUND["a class of its own for vectors and for rectangles"] = game(
    "    hero = pygame.Rect(body.rect.pos.x, body.rect.pos.y, 20, 30)\n"
    "    walls = [pygame.Rect(b.pos.x, b.pos.y, b.size.x, b.size.y) for b in blocks]"
    + SOUND_MOVE
    + "    body.rect.pos = Pair(*hero.topleft)\n    del hero, walls, wall",
    setup=RECTS
    + """
class Pair:
    def __init__(self, x, y):
        self.x, self.y = x, y
class Block:
    def __init__(self, box):
        self.pos, self.size = Pair(*box[:2]), Pair(*box[2:])
class Body:
    def __init__(self):
        self.rect = Block(hero)
blocks, body = [*map(Block, walls)], Body()
""",
)
SOUND["a small button on a canvas that is scaled up"] = game(
    setup=RECTS
    + """
def is_pressed():
    x, y = pygame.mouse.get_pos()
    return pygame.Rect(68, 3, 3, 3).collidepoint(x / 4, y / 4) and pygame.mouse.get_pressed()[0]
while not is_pressed():
    pygame.display.flip()
    clock.tick(60)
"""
)
# The second level lacks the first's pillar, and has one where the first has none.
TWO_LEVELS_GAME = game(
    "    walls = world.current_level.walls" + SOUND_MOVE + "    del walls, wall\n",
    "world.index = 1 if hero.x < 36 else world.index",
    RECTS
    + """
class Level:
    def __init__(self, walls):
        self.walls = walls
class World:
    index = 0
    @property
    def current_level(self):
        return (first, second)[self.index]
moved = [wall.move(64 * (wall.x == 160 and wall.y < 160), 0) for wall in walls]
first, second, world = Level(walls), Level(moved), World()
del walls, moved
""",
)
# As off an enemy that it stamps on just as it lands.
MEANT["a hop of one frame after a landing"] = """
    is_landing = hero.bottom == 160 > globals().get("was", 160)
    is_aloft, was = fall == -12 and hero.bottom == 148, hero.bottom
    fall = -13 if is_landing else 0 if is_aloft else fall
"""
# Only its index says which room is solid, and each has walls where the other has none.
ROOMS_GAME = game(
    SOUND_MOVE.replace("walls", "rooms[room_no]") + "    del wall\n",
    "room_no = 1 if hero.x < 36 else room_no",
    RECTS + "moved = [wall.move(-96 * (wall.x == 160 and wall.y < 160), 0) for wall in walls]\n"
    "rooms, room_no, hero.x = [walls, moved], 0, 100\ndel walls, moved",
)
_HOUSES = """
class House:
    def __init__(self, x):
        self.rect = pygame.Rect(x, 40, 90, 90)
        self.walls = [pygame.Rect(x + by, 40, 12, 90) for by in (0, 78)]
        self.walls.append(pygame.Rect(x, 40, 90, 12))
houses = [House(30 + 170 * number) for number in range(20)]
hero, fall = pygame.Rect(150, 100, 16, 16), 0
"""
HOUSES_GAME = game(
    """
    for step in (dx, 0), (0, 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])):
        for _ in range(3):
            ahead = hero.move(step[0] // 3, step[1] // 3).clamp((0, 0, 320, 160))
            if all(ahead.collidelist(h.walls) < 0 for h in houses if ahead.colliderect(h.rect)):
                hero.topleft = ahead.topleft
    del ahead
""",
    setup=_HOUSES,
)
_CANCELLED_STEP = """
    if pygame.Rect(hero.pos.x + 3 * dx, hero.pos.y, 20, 30).collidelist(walls) < 0:  # !
        hero.pos.x += 3 * dx
    hero.pos.y += fall
    box = {box}
    for wall in walls:
        if box.colliderect(wall):
            hero.pos.y = wall.top - 30 if fall > 0 else wall.bottom
            fall = -9 * keys[pygame.K_SPACE] * (fall > 0)
            break
    {then}
    del box
"""
_HERO = """
class Hero:
    def __init__(self):
        self.pos, {fields}
hero = Hero()
"""
VECTOR_GAME = game(
    _CANCELLED_STEP.format(box="pygame.Rect(hero.pos, hero.size)", then=""),
    setup=RECTS + _HERO.format(fields="self.size = pygame.Vector2(64, 130), (20, 30)"),
)
# When a frame ends, its rectangle is where it was drawn, which is always the same place.
FOLLOWED_BY_A_CAMERA_GAME = game(
    _CANCELLED_STEP.format(box="hero.rect; box.topleft = hero.pos", then="box.center = 160, 30"),
    setup=RECTS + _HERO.format(fields="self.rect = pygame.Vector2(64, 130), hero"),
)
# `inflate` has turned its hitbox inside out, and the walls were dragged up and to the left.
INSIDE_OUT_GAME = game(
    SOUND_MOVE.replace("wall.left - hero.w if dx > 0 else wall.right", "hero.x - dx  # !")
    .replace("wall.top - hero.h", "wall.bottom - hero.h")
    .replace("else wall.bottom", "else wall.top"),
    setup=RECTS + "hero.inflate_ip(-40, 0)\n"
    "walls = [pygame.Rect(*wall.bottomright, -32, -32) for wall in walls]",
)
# When a frame ends, `thing` is the shortest way to the walls, but not once there is a spark.
LOOP_VARIABLE_GAME = game(
    SOUND_MOVE.replace("walls", "world.things[0].walls") + "    del wall\n",
    "world.things[1:] = [Thing([])] * (hero.x > 120)\nfor thing in world.things: pass",
    RECTS + "class Thing:\n    def __init__(self, walls): self.walls = walls\n"
    "world = Thing([])\nworld.things = [Thing(walls)]\ndel walls",
)
MEANT["a jump from just above the floor, which a ceiling ends at once"] = """
    if fall > 5 and keys[pygame.K_x] and hero.move(0, 12).collidelist(walls) >= 0:
        hero.y, fall = hero.y - fall - 6, -1
"""
MEANT["a respawn a short way off, by a foe that needs its floor"] = """
    if hero.bottom == 160 and hero.x < 52:
        hero.topleft = (64, 122)
"""
