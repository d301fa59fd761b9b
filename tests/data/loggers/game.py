import itertools
import os
from fractions import Fraction

os.environ["SDL_VIDEODRIVER"] = "dummy"
import numpy as np
import pygame
from trace_logger import TraceLogger


class Hostile:
    def __iter__(self):
        raise RuntimeError

    __str__ = __iter__


pygame.display.init()
scenery = {"floor": pygame.Rect(0, 20, 99, 5), "ramp": np.array([[50, 20], [60, 10], [60, 20]])}
trace = TraceLogger(os.environ["TRACE"], scenery=scenery)
loop = {}
loop["self"] = loop
unread = iter([1])
odd = {
    "keys": pygame.key.get_pressed(),
    "grid": {(1, 2): np.bool_(True), np.int64(3): Hostile()},
    "loop": loop,
    "far": float("inf"),
    "big": 10**5000,
    "endless": itertools.count(),
    "unread": unread,
    "broken": "\udc80",
    "huge": np.zeros((600, 600)),
}
for _ in range(2):
    trace.next_tick()
    box = (np.float32(1.5), np.int64(2), Fraction(3), 4)
    trace.wish("hero", box, pygame.Vector2(0.5, 0), boxes={"coin": (9, 2, 1, 1)}, **odd)
    trace.log("move", boxes={"hero": [2, 2, 3, 4]}, note='a "b"\n\\é', on_ground=np.bool_(True))
assert next(unread) == 1
for left in (float("nan"), np.float32("inf")):
    trace.next_tick()
    trace.wish("hero", (left, 2, 3, 4), (0, 0))
trace.wish("nobody", None, None)
trace.log("level", scenery=["x" * 1_000_000])
trace.close()
trace.log("late")
trace.close()
print("The game went on.")
