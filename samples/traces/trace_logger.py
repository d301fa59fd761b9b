"""Logs a game's collision code for Collision Visualizer. Copy this file into your game.

    trace = TraceLogger("trace.jsonl", scenery={"floor": (0, 160, 320, 24)})
    trace.next_tick()                         # each frame
    trace.wish("hero", hero.rect, (dx, dy))   # before a body moves
    trace.log("walls", boxes={"hero": hero.rect})   # after each phase

A box is (left, top, width, height) in pixels, with y down. No value and no disk error raises.
"""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import suppress

_PLACES = ("tick", "boxes", "vectors", "points", "camera_offset", "scenery")
# In characters. The reader takes a million in a line.
_LONGEST_LINE, _LONGEST_STATE = 990_000, 20_000
_DEEPEST = 8


class TraceLogger:
    def __init__(self, path, **heading):
        """title="...", background="level.png", terrain="level.tmx" (an image or a level),
        scenery={name: a box, or a polygon [(x, y), ...]}, inset=pixels of overlap that are meant,
        velocities="per second", ticks_per_second=60, and lists of names for
        solid=[...], one_way=[...], bodies=[...] and ignore=[...]"""
        self.tick, self._file, self._said = 0, None, set()
        try:
            # Line by line, so that the window can follow it, and a crash loses at most the last.
            self._file = open(path, "w", encoding="utf-8", buffering=1)  # noqa: PTH123, SIM115
        except Exception as error:
            self._say(f"nothing is logged: {error}")
        self._write({"version": 1, **heading})

    def next_tick(self):
        self.tick += 1

    def log(self, phase, **facts):
        """boxes={name: box}, points={name: (x, y)}, vectors={name: (x, y, dx, dy)}, note="...",
        alert=True, camera_offset=(x, y), dt=seconds, source="player.py:42",
        scenery={...} when the level changes, and any state of your own, such as on_ground=True"""
        self._write({"tick": self.tick, "phase": phase, **facts})

    def wish(self, name, box, velocity, **facts):
        """Call before moving a body. Its wish is what tells a snag from a stop."""
        line = {"tick": self.tick, "phase": "input", "boxes": {}, "vectors": {}}
        with suppress(Exception):
            left, top, width, height = line["boxes"][_text(name)] = tuple(box)
            line["vectors"]["velocity"] = (left + width / 2, top + height / 2, *velocity)
        for key in ("boxes", "vectors"):
            with suppress(Exception):
                line[key].update(facts.pop(key, {}))
        self._write({**line, **facts})

    def close(self):
        file, self._file = self._file, None
        with suppress(Exception):
            file.close()

    def _write(self, line):
        if self._file is None:
            return
        fields, room = {}, _LONGEST_LINE
        # The places go first, so that nothing can crowd them out.
        for key in [*filter(line.__contains__, _PLACES), *(k for k in line if k not in _PLACES)]:
            most = room if key in _PLACES else min(room, _LONGEST_STATE)
            with suppress(Exception):
                value = _Copier(most, key in _PLACES).plain(line[key], ())
                if len(field := json.dumps({_text(key): value})[1:-1]) <= most:
                    fields[key], room = field, room - len(field) - 2
                    continue
            self._say(f"{key} is left out: it is too long")
            if key == "scenery":  # Or the old scenery would pass for the new.
                fields[key] = '"scenery": {"overlong list": true}'
        try:
            self._file.write("{" + ", ".join(fields[key] for key in line if key in fields) + "}\n")
        except Exception as error:
            self._say(f"nothing more is logged: {error}")
            self.close()

    def _say(self, words):
        if words not in self._said:
            self._said.add(words)
            with suppress(Exception):
                print(f"Trace logger: {words}", file=sys.stderr)


class _Copier:
    """Turns any value into what JSON can hold. What it cannot take apart becomes its text."""

    def __init__(self, most_values, is_place):
        self._left, self._is_place = most_values, is_place

    def plain(self, value, holders):
        self._left -= 1
        if self._left < 0:
            raise OverflowError
        if len(holders) > _DEEPEST or id(value) in holders:
            return "..."
        try:
            return self._taken_apart(value, (*holders, id(value)))
        except Exception:
            if self._left < 0:
                raise
            return _text(value)[:200]

    def _taken_apart(self, value, holders):
        if hasattr(value, "tolist") and getattr(value, "size", 1) == 1:  # A numpy scalar.
            value = value.tolist()
        if value is None or (isinstance(value, int) and abs(value) < 2**63):
            return value
        if isinstance(value, (str, bytes)):
            return _text(value)
        if hasattr(value, "items"):
            return {_text(key): self.plain(item, holders) for key, item in value.items()}
        if isinstance(value, Iterator) and not self._is_place:
            return _text(value)  # To read it would use it up.
        if hasattr(value, "__float__") and not hasattr(value, "__len__"):
            return float(value) if math.isfinite(value) else str(float(value))
        return [self.plain(item, holders) for item in value]


def _text(value):
    try:
        return str(value).encode("utf-8", "replace").decode()
    except Exception:
        return type(value).__name__
