"""Habits of real games that once gave a wrong verdict, or none."""

import re

import pytest

from tests.helpers import slow_but_for_one
from tests.hunts.games import RECTS, SOUND_MOVE, game

_FROM_ABOVE = """
    dy = 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])
    for step in (dx // 3, 0), (0, dy // 3):
        if is_free(hero.move(step)):
            hero.move_ip(step)
    for line in LINES:
        pygame.draw.line(screen, "white", *line)
    pygame.draw.rect(screen, "white", hero)
"""
_LINES = """
CORNERS = [(40, 40), (120, 40), (120, 70), (150, 70), (150, 110), (40, 110), (40, 40)]
LINES, hero, fall = [*zip(CORNERS, CORNERS[1:])], pygame.Rect(60, 60, 16, 16), 0
def is_free(box):
    return not any(box.clipline(*line) for line in LINES)
"""
_ONE_WAY = """
    hero.x = min(max(hero.x + dx, 0), 300)
    was, hero.y = hero.bottom, hero.y + fall
    for shelf in shelves:
        if fall > 0 and {lands}:
            {stop}
            fall = -12 * keys[pygame.K_SPACE]
"""
_SHELVES = "shelves = [pygame.Rect(0, 160, 320, 30), pygame.Rect(120, 110, 80, 12)]\n"
_SHELVES += "hero, fall = pygame.Rect(34, 140, 50, 20), 0"
_SENSORS = """
    hero.x += dx * (sensors[dx > 0].move(dx, 0).collidelist(walls) < 0)
    hero.y += fall
    if (hit := sensors[2].move(0, fall).collidelist(walls)) >= 0:
        hero.bottom, fall = walls[hit].top, -8 * keys[pygame.K_SPACE]
    sensors[0].midleft, sensors[1].midright = hero.midleft, hero.midright
    sensors[2].midbottom = hero.midbottom
"""
_SCROLLED = """
    def hit():
        return next((s for s in slabs if -20 < man.x - s.x < s.w and -30 < man.y - s.y < s.h), None)
    for by in (-dx, dx):
        for slab in slabs:
            slab.x += by
        if not hit():
            break
    man.y += fall
    if slab := hit():
        man.y, fall = slab.y - 30, -9 * keys[pygame.K_SPACE]
    pygame.draw.rect(screen, "red", (man.x, man.y, 20, 30))
    del slab
"""
_SLABS = """
class Slab:
    def __init__(self, x, y, w, h):
        self.x, self.y, self.w, self.h = x, y, w, h
slabs = [Slab(-90, 160, 600, 40), Slab(-90, 0, 30, 160), Slab(410, 0, 30, 160)]
man, fall = Slab(150, 130, 20, 30), 0
"""
_COMPONENTS = """
class Collider:
    def __init__(self, box):
        self.box, self.layer, self.mass, self.drag, self.tag = box, 0, 1, 0, ""
class Entity:
    def __init__(self, box):
        self.collider = Collider(box)
entities = [*map(Entity, walls)]
del walls
"""
_TILE_CLASSES = """
kinds = [type(f"Tile{n}", (pygame.sprite.Sprite,), {}) for n in range(5)]
tiles = [kinds[wall.x // 32 % 5]() for wall in walls]
for tile, wall in zip(tiles, walls):
    tile.rect = wall
del walls, tile, wall
"""
_ON_A_TRACK = """
    for event in pygame.event.get(pygame.KEYDOWN):
        wanted = WAYS.get(event.key, wanted)
    if wanted and hero.x % 32 == hero.y % 32 == 1:
        way, wanted = wanted, None
    if hero.move(way).collidelist(walls) >= 0:
        way = 0, 0
    hero.move_ip(way)
"""
_TRACK = """
walls += [pygame.Rect(0, 0, 320, 32)]
hero, way, wanted = pygame.Rect(65, 65, 30, 30), (0, 0), None
WAYS = {pygame.K_LEFT: (-2, 0), pygame.K_RIGHT: (2, 0), pygame.K_UP: (0, -2), pygame.K_DOWN: (0, 2)}
"""
_FLAGGED_CELLS = """
class Cell:
    def __init__(self, x, y):
        self.shut = {"l": x in (0, 1) and x > y or not x, "r": x == 3 or x == y == 0}
        self.shut |= {"u": y == 0 or (x, y) == (2, 2), "d": y == 3 or (x, y) == (2, 1)}
class Man:
    def __init__(self):
        self.x, self.y, self.rect = 0, 0, pygame.Rect(10, 10, 20, 20)
maze, man, fall = [[Cell(x, y) for y in range(4)] for x in range(4)], Man(), 0
WAYS = {"l": (pygame.K_LEFT, -1, 0), "r": (pygame.K_RIGHT, 1, 0)}
WAYS |= {"u": (pygame.K_UP, 0, -1), "d": (pygame.K_DOWN, 0, 1)}
"""
_BY_FLAGS = """
    for side, (key, a, b) in WAYS.items():
        if keys[key] and not maze[man.x][man.y].shut[side]:
            man.x, man.y = man.x + a, man.y + b
            man.rect.topleft = 10 + 40 * man.x, 10 + 40 * man.y
        for x, y in ((x, y) for x in range(4) for y in range(4) if maze[x][y].shut[side]):
            x, y = 40 * x + 20 + 20 * a, 40 * y + 20 + 20 * b
            pygame.draw.line(screen, "white", (x - 20 * b, y - 20 * a), (x + 20 * b, y + 20 * a), 2)
    pygame.draw.rect(screen, "red", man.rect)
"""
_UNPLACED_TILES = """
class Tile:
    def __init__(self, wall):
        self.image = pygame.Surface(wall.size)
        self.rect, self.at = self.image.get_rect(), pygame.Vector2(wall.topleft)
tiles = [*map(Tile, walls)]
del walls
"""
_WAIT = "for _ in range(900):\n    pygame.display.flip()\n    clock.tick(60)\n"

# For each: a sound game, and what is said of it.
SOUND = {
    "walls that are lines": (game(_FROM_ABOVE, setup=_LINES), "Solid: what it draws (6)"),
    "a floor that is a constant": (
        game(
            "    hero.move_ip(dx, fall)\n    hero.clamp_ip(0, -99, 320, 259)\n"
            "    fall = -9 * keys[pygame.K_SPACE] if hero.bottom == 160 else fall\n"
            '    pygame.draw.rect(screen, "green", (0, 160, 320, 40))',
            setup="hero, fall = pygame.Rect(64, 130, 20, 30), 0",
        ),
        "what it draws",
    ),
    "only its middle stands on a shelf": (
        game(
            _ONE_WAY.format(
                lands="was <= shelf.top <= hero.bottom and shelf.x <= hero.centerx <= shelf.right",
                stop="hero.bottom = shelf.top",
            ),
            setup=_SHELVES,
        ),
        "only from above: shelves (2)",
    ),
    "a list of sensors": (
        game(
            _SENSORS,
            setup=RECTS + "sensors = [pygame.Rect(64, 135, 2, 20), pygame.Rect(82, 135, 2, 20)]\n"
            "sensors.append(pygame.Rect(64, 157, 20, 3))",
        ),
        "The player is hero, 20x30",
    ),
    "scrolling tiles that are only numbers": (
        game(_SCROLLED, setup=_SLABS),
        "It scrolls by moving slabs",
    ),
    "colliders that are components": (
        game(
            SOUND_MOVE.replace("walls", "(each.collider.box for each in entities)")
            + "    del wall\n",
            setup=RECTS + _COMPONENTS,
        ),
        "Solid: Entity in entities (",
    ),
    "a class for each tile": (
        game(
            SOUND_MOVE.replace("walls", "(each.rect for each in tiles)") + "    del wall\n",
            setup=RECTS + _TILE_CLASSES,
        ),
        "Solid: Tile",
    ),
    "things under fresh ids": (
        game(
            "    (hero,) = bodies.values()" + SOUND_MOVE + "    del hero\n",
            setup=RECTS + "import uuid\nbodies = {str(uuid.uuid4()): hero}\ndel hero",
        ),
        "Solid: walls (",
    ),
    "a large player that sinks in a little": (
        game(
            """
    hero.move_ip(dx, fall)
    if hero.colliderect(walls[0]):
        hero.bottom, fall = 160, -8 * keys[pygame.K_SPACE]
    if hero.colliderect(walls[1]):
        hero.right = min(hero.right, walls[1].left + 3)
""",
            setup="hero, fall = pygame.Rect(64, 100, 60, 60), 0\n"
            "walls = [pygame.Rect(-900, 160, 9000, 30), pygame.Rect(220, -200, 90, 360)]",
        ),
        "Solid: walls (2)",
    ),
    "a drawn room that gives way to another": (
        game(
            _FROM_ABOVE,
            """
            if (age := globals().get("age", 0) + 1) == 100:
                LINES = [[(x + 24, y) for x, y in line] for line in LINES]
                hero.topleft = 65, 41
            """,
            _LINES,
        ),
        "Solid: what it draws (6)",
    ),
    "a player that turns only at junctions": (game(_ON_A_TRACK, setup=RECTS + _TRACK), "Solid: wa"),
    "a spike that bounces it once": (
        game(
            then="""
            if (safe := safe - 1) < 0 and hero.collidelist(spikes) >= 0:
                fall, safe = -14, 90
            """,
            setup=RECTS + "spikes, safe = [pygame.Rect(x, 130, 30, 30) for x in (110, 230)], 0",
        ),
        "Not seen to stop it: spikes",
    ),
    "a dash that stops short, and walks the rest": (
        game(
            "    dash = max(dash - 1, 0) if dash or not keys[pygame.K_x] else 30\n"
            "    dx *= 4 if dash > 20 else 1\n"
            "    dx *= dash <= 20 or hero.move(dx, 0).collidelist(walls) < 0" + SOUND_MOVE,
            setup=RECTS + "dash = 0",
        ),
        "also moved with",
    ),
    "a respawn beside a wall": (
        game(
            then="""
            if hero.x > 200 and hero.move(1, 0).collidelist(walls) >= 0:
                hero.topleft = 140, 130
            """,
            setup=RECTS + "hero.x = 140",
        ),
        "Taken to be meant",
    ),
    "a step to a beat, and round the edge": (
        game(
            """
    step = 32 * (dx // 3), 32 * (keys[pygame.K_DOWN] - keys[pygame.K_UP]) * (not dx)
    goal = pygame.Rect((hero.x + step[0]) % 320, (hero.y + step[1]) % 192, 32, 32)
    if (beat := beat + 1) % 13 == 0 and goal.collidelist(walls) < 0:
        hero.topleft = goal.topleft
    del goal
""",
            setup=RECTS + "hero, beat = pygame.Rect(0, 32, 32, 32), 0\ndel walls[2:4]",
        ),
        "steered with left, right, up, down",
    ),
    "tiles under keys of its own class": (
        game(
            """
    def hits():
        cells = {(x // 32, y // 32) for x in (hero.x, hero.x + 19) for y in (hero.y, hero.y + 29)}
        return any(Cell(*each) in tiles for each in cells)
    for step in [(dx // 3, 0)] * 3 + [(0, 1 if fall > 0 else -1)] * abs(fall):
        hero.move_ip(step)
        if hits():
            hero.move_ip(-step[0], -step[1])
            fall = -12 * keys[pygame.K_SPACE] * (step[1] > 0) if step[1] else fall
""",
            setup=RECTS + "import dataclasses\n"
            "Cell = dataclasses.make_dataclass('Cell', 'ab', frozen=True, repr=False)\n"
            "tiles = {Cell(wall.x // 32, wall.y // 32): 1 for wall in walls}\ndel walls",
        ),
        "Solid: tiles (",
    ),
    "a camera that moves the player with its level": (
        game(
            then="""
            shift = 150 - hero.x, 100 - hero.y
            for box in (hero, *walls):
                box.move_ip(shift)
            del box
            """
        ),
        "touched 1",
    ),
    "a title that any key leaves": (
        game(
            setup=RECTS + "hero.y -= 40\nwhile not pygame.event.get(pygame.KEYDOWN):\n"
            "    pygame.display.flip()\n    clock.tick(60)\n"
            "hero.y, others = 130, [pygame.K_r, pygame.K_k, pygame.K_w, pygame.K_s, pygame.K_p]"
        ),
        "To get into the game",
    ),
    "a key that starts foes walking": (
        game(
            "    is_on |= keys[pygame.K_RETURN]\n"
            "    for foe in foes * is_on:\n        foe.x += foe.y // 9\n"
            "        foe.collidelist(walls)\n"
            "    dx, fall = dx * is_on, fall * is_on" + SOUND_MOVE,
            setup=RECTS + "is_on, foes = False, [pygame.Rect(200, y, 9, 9) for y in (9, 30, 50)]",
        ),
        "The player is hero, 20x30.\nIt is steered with left, right",
    ),
    "walls that are flags of the cell that it is in": (
        game(_BY_FLAGS, setup=_FLAGGED_CELLS),
        "Solid: what it draws",
    ),
    "rectangles that are only their pictures' sizes": (
        game(
            SOUND_MOVE.replace("walls", "(each.rect.move(each.at) for each in tiles)")
            + "    del wall\n",
            "for tile in tiles: screen.blit(tile.image, tile.at)",
            RECTS + _UNPLACED_TILES,
        ),
        "Solid: Tile in tiles (22)",
    ),
    "a death that leaves the player behind its camera": (
        game(
            "    if not is_dead:" + SOUND_MOVE.replace("\n    ", "\n        "),
            """
            if not is_dead and dx < 0 and hero.x == 32 == was and hero.bottom == 160:
                hero.x += 4 * (is_dead := fall > -99) * (hero.move(dx, 0).collidelist(walls) >= 0)
            was = hero.x
            """,
            RECTS + "is_dead = was = 0",
        ),
        "Solid: walls (",
    ),
    "a jump that slows just as it comes level with a corner": (
        game(
            SOUND_MOVE.replace("-12 * keys[pygame.K_SPACE]", "-40").replace("+= dx", "+= 3 * dx"),
            "fall += 2 * (fall < 0)",
            "hero, fall = pygame.Rect(64, 80, 36, 80), 0\n"
            "walls = [pygame.Rect(-900, 160, 9000, 90)]\n"
            "walls += [pygame.Rect(x, -110, 45, 60) for x in range(-800, 900, 99)]",
        ),
        "Solid: walls (",
    ),
    "a long introduction": (game(setup=_WAIT + RECTS), "Solid: walls ("),
    "death at the middle of a wall": (
        game(
            SOUND_MOVE.replace("fall = -12 * keys[pygame.K_SPACE] * (fall > 0)", "pass").replace(
                "    hero.y +=",
                "    fall = 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])\n    hero.y +=",
            ),
            "hero.clamp_ip(0, 0, 320, 200)\n"
            "if hero.x > 170 and hero.y < 20 or hero.x > 185 and 90 < hero.y < 120: break",
            "hero, fall, walls = pygame.Rect(64, 90, 20, 20), 0, [pygame.Rect(160, 30, 32, 170)]",
        ),
        "Solid: walls",
    ),
}
# For each: the game, and its fault.
FLAWED = {
    "a fall that is stopped and not put back": (
        game(
            _ONE_WAY.format(lands="shelf.collidepoint(hero.midbottom)", stop="pass").replace(
                "hero.y + fall", "hero.y + fall * (fall != 1)"
            ),
            setup=_SHELVES,
        ),
        "floating",
    ),
    "a shake on the floor, and a hop back up from below it": (
        game(
            _ONE_WAY.format(
                lands="shelf.y < was < shelf.y + 12", stop="hero.bottom = shelf.top"
            ).replace("-12 * keys[pygame.K_SPACE]", "2 - 14 * keys[pygame.K_SPACE]"),
            "fall = -20 if hero.bottom > 185 else fall",
            _SHELVES.replace(", pygame.Rect(120, 110, 80, 12)", ""),
        ),
        "jitter",
    ),
    "a key that is held across a restart": (
        game(
            """
    if globals().get("is_over") or (is_over := hero.x < 50):
        if keys[pygame.K_RETURN]:
            is_over, hero.topleft, dx = False, (64, 130), 1 // (not dx)
    else:"""
            + SOUND_MOVE.replace("\n    ", "\n        ")
        ),
        "error",
    ),
    "a ledge that lifts whoever falls against it": (
        game(
            """
    hero.move_ip(dx, fall)
    for shelf in shelves:
        if hero.colliderect(shelf):
            hero.bottom, fall = shelf.top, 0
""",
            setup="hero, fall = pygame.Rect(64, 130, 20, 30), 0\n"
            "shelves = [pygame.Rect(-900, 160, 9000, 30), pygame.Rect(200, 60, 400, 9)]",
        ),
        "teleport",
    ),
    "a lift that presses it into a ledge": (
        game(
            """
    lift.y += (way := 1 if lift.y < -70 else -1 if lift.y > 24 else way)
    if hero.colliderect(lift):
        hero.top = lift.bottom
    elif hero.collidelist(walls) < 0:"""
            + SOUND_MOVE.replace("\n    ", "\n        "),
            """
            if keys[pygame.K_SPACE] and (hit := hero.collidelist(walls)) >= 0:
                hero.top = walls[hit].bottom
            """,
            "hero, fall, way = pygame.Rect(64, 130, 20, 30), 0, 1\n"
            "lift = pygame.Rect(200, 0, 40, 20)\n"
            "walls = [pygame.Rect(-900, 160, 9000, 30), pygame.Rect(200, 60, 400, 20)]",
        ),
        "teleport",
    ),
    "a drifting shelf that hides the one under its feet": (
        game(
            """
    shelves[0].x = (shelves[0].x + 1) % 500
    hero.move_ip(dx, fall)
    if (hit := hero.collidelist(shelves)) >= 0 <= fall >= hero.bottom - shelves[hit].top:
        hero.bottom, fall = shelves[hit].top, 0
""",
            setup="hero, fall = pygame.Rect(64, 130, 20, 30), 0\n"
            "shelves = [pygame.Rect(270, 20, 60, 9), pygame.Rect(-900, 160, 9000, 30)]\n"
            "shelves.append(pygame.Rect(200, 45, 50, 9))",
        ),
        "tunnel",
    ),
    "two actions that add up to a great speed": (
        game(
            """
    if keys[pygame.K_x] and keys[pygame.K_SPACE] and not dx and was and hero.bottom == 160:
        boost = 1
    boost, was = (boost + 4) * (0 < boost < 90), dx
    dx = dx * (1 + keys[pygame.K_x]) + dx // 3 * boost"""
            + SOUND_MOVE,
            setup=RECTS + "boost = was = 0",
        ),
        "tunnel",
    ),
    "a blow that fails only when it hits a far foe": (
        game(
            then="assert not (hero.inflate(40, 0).collidelist(foes) >= 0 and keys[pygame.K_f])",
            setup=RECTS + "walls = [pygame.Rect(-900, 160, 9000, 30)]\n"
            "foes = [pygame.Rect(x, 140, 16, 20) for x in (7000, 7100)]",
        ),
        "error",
    ),
    "a look ahead of three steps": (
        game(
            "    dx *= hero.move(3 * dx, 0).collidelist(walls) < 0" + SOUND_MOVE,
            setup=RECTS + "hero.update(65, 100, 40, 60)",
        ),
        "gap",
    ),
    "a function key that fails": (game(then="assert not keys[pygame.K_F5]"), "error"),
    "a hitbox that shrinks between drawn walls": (
        game(
            _FROM_ABOVE,
            setup=_LINES.replace(
                "    return not",
                "    box = box if box.y < 70 else box.inflate(-12, 0)\n    return not",
            ),
        ),
        "inside",
    ),
}


@pytest.mark.parametrize("habit", slow_but_for_one(SOUND, "walls that are lines"))
def test_a_sound_game_passes(hunted, habit):
    source, words = SOUND[habit]
    outcome = hunted(source, frames=3000 if "junctions" in habit else 1500)
    assert (outcome.status, words in outcome.err) == (0, True), outcome.err + outcome.out


@pytest.mark.slow
@pytest.mark.parametrize("habit", FLAWED)
def test_a_flawed_game_fails(hunted, habit):
    source, kind = FLAWED[habit]
    outcome = hunted(
        source, frames=6000 if re.search("ledge|blow|shrinks|drifting", habit) else 1500
    )
    serious = {find["kind"] for find in outcome.lines if find["severity"] == "serious"}
    assert (outcome.status, kind in serious) == (1, True), outcome.err + outcome.out


@pytest.mark.slow
def test_a_body_that_never_goes_on_is_not_held_by_what_is_drawn(hunted):
    """It can move only in one corner, and so stays wherever else it is put."""
    move = """
    dy = 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])
    hero.move_ip((dx, dy) if hero.colliderect(0, 0, 90, 90) else (0, 0))
    pygame.draw.rect(screen, "green", (200, 120, 40, 40))
"""
    outcome = hunted(game(move, setup="hero, fall = pygame.Rect(40, 40, 16, 16), 0"))
    assert (outcome.status, "could not tell what is solid" in outcome.err) == (2, True)


@pytest.mark.slow
def test_a_box_that_goes_against_the_keys_passes_only_once_it_is_named(hunted):
    source = game("    dx = -dx" + SOUND_MOVE)
    unnamed = hunted(source, frames=500)
    assert (unnamed.status, "goes against the keys" in unnamed.err) == (2, True)
    assert hunted(source, "--player", "hero", frames=500).status == 0


@pytest.mark.slow
def test_a_player_that_cannot_walk_one_way_does_not_pass(hunted):
    outcome = hunted(game("    dx = max(dx, 0)" + SOUND_MOVE), frames=1500)
    assert (outcome.status, "the key left never moved" in outcome.err) == (2, True), outcome.err
