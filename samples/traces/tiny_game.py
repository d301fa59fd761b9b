"""A tiny platformer with a planted bug: `python tiny_game.py [TRACE.jsonl]` logs one run of it.

The lesson "A trace from your own game" finds the bug.
"""

import sys

from trace_logger import TraceLogger

WALLS = {"floor": (0, 160, 320, 24), "step": (96, 136, 40, 24), "tower": (216, 64, 40, 96)}
GRAVITY, RUN, JUMP, SIDE = 0.25, 2, 4.5, 20
JUMP_TICKS = (20, 66)


class Hero:
    x, y, dx, dy = 16, 140, RUN, 0
    on_ground = False

    @property
    def box(self):
        return self.x, self.y, SIDE, SIDE

    def walls_met(self):
        for name, (left, top, width, height) in WALLS.items():
            if left - SIDE < self.x < left + width and top - SIDE < self.y < top + height:
                yield name, left, top


def update(hero, trace):
    hero.dy = -JUMP if trace.tick in JUMP_TICKS else hero.dy + GRAVITY
    trace.wish("hero", hero.box, (hero.dx, hero.dy), on_ground=hero.on_ground)
    hero.on_ground = False

    hero.x += hero.dx
    hero.y += hero.dy
    trace.log("move", boxes={"hero": hero.box})

    for name, _, top in hero.walls_met():
        if hero.dy > 0:
            hero.y, hero.dy, hero.on_ground = top - SIDE, 0, True
            trace.log("land", boxes={"hero": hero.box}, note=f"falling, and inside the {name}")

    for name, left, _ in hero.walls_met():
        hero.x = left - SIDE
        trace.log("walls", boxes={"hero": hero.box}, note=f"stopped by the {name}")


if __name__ == "__main__":
    path = sys.argv[1] if len(sys.argv) > 1 else "tiny-game.jsonl"
    hero, trace = Hero(), TraceLogger(path, title="Tiny game", scenery=WALLS)
    for _ in range(112):
        trace.next_tick()
        update(hero, trace)
    trace.close()
