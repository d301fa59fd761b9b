"""Logs a game's collision code for Collision Visualizer. Copy this file into your game."""

import json


class TraceLogger:
    def __init__(self, path, **heading):
        """The heading may have `title`, `background` (an image) and `scenery` (fixed boxes)."""
        # Line by line, so that a crash loses at most the last one.
        self._file = open(path, "w", encoding="utf-8", buffering=1)  # noqa: PTH123, SIM115
        self.tick = 0
        self._write({"version": 1, **heading})

    def next_tick(self):
        self.tick += 1

    def log(self, phase, **facts):
        """boxes={name: (left, top, width, height)}, points={name: (x, y)},
        vectors={name: (x, y, dx, dy)}, note="...", alert=True"""
        self._write({"tick": self.tick, "phase": phase, **facts})

    def close(self):
        self._file.close()

    def _write(self, line):
        # `list` takes care of a pygame Rect or Vector2.
        self._file.write(json.dumps(line, default=list) + "\n")
