"""Logs a game's collision code for Collision Visualizer. Copy this file into your game."""

import json


class TraceLogger:
    def __init__(self, path, **heading):
        """title="...", background="level.png", scenery={name: (left, top, width, height)},
        velocities="per second", ticks_per_second=60, and lists of names for
        solid=[...], one_way=[...] and ignore=[...]"""
        # Line by line, so that the window can follow it, and a crash loses at most the last one.
        self._file = open(path, "w", encoding="utf-8", buffering=1)  # noqa: PTH123, SIM115
        self.tick = 0
        self._write({"version": 1, **heading})

    def next_tick(self):
        self.tick += 1

    def log(self, phase, **facts):
        """boxes={name: (left, top, width, height)}, points={name: (x, y)},
        vectors={name: (x, y, dx, dy)}, note="...", alert=True, camera_offset=(x, y),
        dt=seconds, and any state of your own, such as on_ground=True"""
        self._write({"tick": self.tick, "phase": phase, **facts})

    def wish(self, name, box, velocity, **facts):
        """Call before moving a body. Its wish is what tells a snag from a stop."""
        left, top, width, height = box
        arrow = (left + width / 2, top + height / 2, *velocity)
        self.log("input", boxes={name: box}, vectors={"velocity": arrow}, **facts)

    def close(self):
        self._file.close()

    def _write(self, line):
        self._file.write(json.dumps(line, default=_plain) + "\n")


def _plain(value):
    """A pygame Rect or Vector2 becomes a list, and anything else its text."""
    try:
        return list(value)
    except TypeError:
        return str(value)
