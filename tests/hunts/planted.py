"""Small games in unlike styles. Each is sound, and a `# Bug:` comment gives a faulty next line."""

import ast
import builtins
import contextlib
import keyword
import re
from typing import NamedTuple

from tests.helpers import DATA
from visualizer.referee.twins import headers_of

_BUG = re.compile(r"( *)# Bug: (.*)")


# Where a find names another line than the planted one: that line, and what it would have to be.
OTHER_MENDS = {
    "court-2": ("x, y = x + vx, y + vy", "x, y = x + max(min(vx, 9), -9), y + vy"),
    "lifts-1": (
        "self.rect.move_ip(step)",
        "miner.x += step[0] * (miner.bottom == self.rect.top + step[1] and "
        "miner.inflate(0, 6).colliderect(self.rect)); self.rect.move_ip(step)",
    ),
    "sensor_and_half_steps-1": ("int(goal) - self.body.x", "round(goal) - self.body.x"),
    "wrap_and_dash-1": ("fox.x += step", "fox.x += max(min(step, 8), -8)"),
    "dict_tilemap-1": (
        "for rect in tilemap.rects_around(self.pos):",
        "for rect in tilemap.rects_around(self.pos) + tilemap.rects_around(box.midright):",
    ),
}


class Variant(NamedTuple):
    name: str
    source: str
    line: int | None
    """Of its bug, if it has one."""


def variants_of(name):
    lines = (DATA / "games" / f"{name}.py").read_text().split("\n")
    yield Variant(name, "\n".join(lines), None)
    bugs = [(index, match) for index, line in enumerate(lines) if (match := _BUG.fullmatch(line))]
    for serial, (index, match) in enumerate(bugs, 1):
        source = "\n".join([*lines[: index + 1], match[1] + match[2], *lines[index + 2 :]])
        yield Variant(f"{name}-{serial}", source, index + 2)


def all_variants():
    return [each for file in sorted(DATA.glob("games/*.py")) for each in variants_of(file.stem)]


def is_beside(source, planted, named):
    """Whether they are one line, or one is the `if` or the loop that the other is directly in."""
    lines = source.split("\n")
    pairs = (planted, named), (named, planted)
    return planted == named or any(next(headers_of(".py", lines, a), 0) == b for a, b in pairs)


def disguised(source):
    """With every name of its own changed, and line n at line 2n + 1."""
    nodes = list(ast.walk(ast.parse(source)))
    stores = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    own = {getattr(node, "id", None) or getattr(node, "attr", None) for node in stores}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    kept = _names_of_libraries() | {None}
    names = sorted(name for name in own - kept if not name.startswith("_"))
    # The new names sort the other way round, in case anything went by their order.
    fresh = {name: f"n{len(names) - index:03}" for index, name in enumerate(names)}
    renamed = re.sub(r"(?<![\w\"])[A-Za-z]\w*(?![\w\"])", lambda m: fresh.get(m[0], m[0]), source)
    return "\n\n" + renamed.replace("\n", "\n\n")


def _names_of_libraries():
    with contextlib.redirect_stdout(None):  # Its greeting.
        import pygame

    owners = pygame.Rect, pygame.Vector2, pygame.Surface, pygame.sprite.Group, pygame.time.Clock
    names = {name for owner in (*owners, pygame, builtins, list, dict) for name in dir(owner)}
    return names | {*keyword.kwlist, "rect", "image", "mask", "run", "key", "circle", "flip"}
