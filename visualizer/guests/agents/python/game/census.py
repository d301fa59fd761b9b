"""Every box that can be reached from the game's names, each with an expression that gives it."""

import re
import sys
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from types import ModuleType, SimpleNamespace
from typing import Any

import pygame

from ..project import Project
from ..values import Message
from .boxes import RECTS, box_of, fields_of, is_container, is_plain_number, members_of
from .names import Names

_DEEPEST, _MOST_VISITS, _MOST_MEMBERS, _FEW = 9, 20_000, 4000, 16
_PLAYERS = re.compile(r"player|hero", re.IGNORECASE)
_SIZES = (("w", "h"), ("width", "height"), ("size", "size"))
_NEAR_PX = 16


class Census:
    def __init__(self, project: Project, names: Names, tested: list[Any]) -> None:
        """`tested` are the boxes of the last frame's collision tests."""
        self._project, self._names, self._tested = project, names, tested
        self._singles: dict[str, Message] = {}
        self._groups: dict[str, list[Any]] = {}
        self._grids: list[str] = []
        self._members: set[int] = set()

    def taken(self) -> Message:
        scope = {name: value for space in self._names.spaces[::-1] for name, value in space.items()}
        queue, paths = deque(self._children("", scope, 0)), dict[int, tuple[str, Any]]()
        for _ in range(_MOST_VISITS):
            if not queue:
                break
            path, value, owner, depth = queue.popleft()
            # A loop's variable may be the shortest way to the player, but only for now.
            known = paths.get(id(value))
            if known is None or (
                _PLAYERS.search(path) and not _PLAYERS.search(known[0]) and depth < 4
            ):
                paths[id(value)] = path, value
                self._singles.pop(known[0] if known else "", None)
                queue += self._visit(path, value, owner, depth) if depth < _DEEPEST else ()
        for single in self._singles.values():
            single["is_member"] = bool(single.pop("ids") & self._members)
        return {"singles": self._singles, "groups": self._groups, "grids": self._grids}

    def _visit(
        self, path: str, value: Any, owner: Any, depth: int
    ) -> list[tuple[str, Any, Any, int]]:
        if isinstance(value, RECTS):
            self._add(path, value, value, owner)
            return []
        if isinstance(value, pygame.sprite.GroupSingle):
            return [(f"{path}.sprite", value.sprite, value, depth + 1)]
        found = []
        if self._is_theirs(value) or (isinstance(value, dict) and len(value) <= 4 * _FEW):
            found = list(self._children(path, fields_of(value), depth, value))
            box = None if isinstance(value, ModuleType | type) else box_of(value)
            if box is not None and not any(box is each for each in fields_of(value).values()):
                self._add(path, box, value, owner)
        if is_container(value) and box_of(value) is None:
            found += self._collect(path, value, depth)
        elif isinstance(value, list) and len(value) == 4:
            self._add(path, box_of(value), value, owner)
        return found

    def _collect(
        self, path: str, container: Any, depth: int
    ) -> Iterator[tuple[str, Any, Any, int]]:
        if members := members_of(container)[:_MOST_MEMBERS]:
            self._groups[path] = [tuple(box_of(member)) for member in members]
            self._members |= {*map(id, members)}
        elif _is_a_grid(container):
            self._grids.append(path)
        if isinstance(container, dict):
            return
        kinds = Counter(map(type, container))
        for index, each in enumerate(container):
            if kinds[type(each)] == 1 and len(container) > 1 and self._is_theirs(each):
                choice = (
                    f"next(each for each in {path} if type(each).__name__ == "
                    f"{type(each).__name__!r})"
                )
                yield choice, each, container, depth + 2
            elif len(container) <= _FEW and (self._is_theirs(each) or isinstance(each, RECTS)):
                listed = path if isinstance(container, list | tuple) else f"list({path})"
                yield f"{listed}[{index}]", each, container, depth + 2

    def _children(
        self, path: str, fields: Mapping[Any, Any], depth: int, owner: Any = None
    ) -> Iterator[tuple[str, Any, Any, int]]:
        def path_to(name: Any) -> str:
            if isinstance(owner, dict):
                return f"{path}[{name!r}]"
            return f"{path}.{name}" if path else str(name)

        is_keyed = isinstance(owner, dict)
        named = {
            name: value
            for name, value in fields.items()
            if (is_keyed and isinstance(name, str | int))
            or (str(name).isidentifier() and not name.startswith(("__", "_Sprite__g", "groups")))
        }
        for name, value in named.items():
            if not isinstance(value, int | float | str | pygame.Surface | None):
                yield path_to(name), value, owner, depth + 1
        if owner is None or isinstance(owner, ModuleType) or box_of(owner) is None:
            self._add_scattered(
                {str(name): (path_to(name), value) for name, value in named.items()}
            )

    def _add_scattered(self, named: dict[str, tuple[str, Any]]) -> None:
        """A box that is kept as numbers, such as `player_x` and `player_y`."""
        lower = {name.lower(): each for name, each in named.items() if name not in vars(pygame)}
        for name, (path, value) in lower.items():
            if name.endswith("x") and is_plain_number(value) and name[:-1] + "y" in lower:
                stem, place = name[:-1], [(path, value), lower[name[:-1] + "y"]]
            elif isinstance(value, list | pygame.Vector2) and len(value) == 2 and "pos" in name:
                stem, place = name.partition("pos")[0], [(f"{path}[{i}]", value[i]) for i in (0, 1)]
            else:
                continue
            parts = [*place, *self._size_for(stem, lower, [at for _, at in place])]
            if len(parts) == 4 and all(is_plain_number(part) for _, part in parts):
                self._add(
                    f"({', '.join(text for text, _ in parts)})", [n for _, n in parts], None, None
                )

    def _size_for(
        self, stem: str, named: dict[str, tuple[str, Any]], place: list[Any]
    ) -> list[tuple[str, Any]]:
        for across, down in _SIZES:
            if stem + across in named and stem + down in named:
                return [named[stem + across], named[stem + down]]
        for box in self._tested if all(map(is_plain_number, place)) else ():
            if abs(box[0] - place[0]) + abs(box[1] - place[1]) < _NEAR_PX:
                return [(str(side), side) for side in box[2:]]
        return []

    def _add(self, path: str, box: Any, value: Any, owner: Any) -> None:
        if box is not None and box[2] > 0 and box[3] > 0:
            tests = sum(
                tuple(box[2:]) == each[2:]
                and abs(box[0] - each[0]) + abs(box[1] - each[1]) < 2 * _NEAR_PX
                for each in self._tested
            )
            self._singles[path] = {"box": tuple(box), "tests": tests, "ids": {id(value), id(owner)}}

    def _is_theirs(self, value: Any) -> bool:
        if isinstance(value, pygame.sprite.Sprite | SimpleNamespace):
            return True
        home = value if isinstance(value, ModuleType | type) else type(value)
        module = home if isinstance(home, ModuleType) else sys.modules.get(home.__module__)
        file = getattr(module, "__dict__", {}).get("__file__")
        return isinstance(file, str) and self._project.owns(file)


def _is_a_grid(container: Any) -> bool:
    if isinstance(container, dict):
        return len(container) > 2 * _FEW and not any(
            isinstance(v, pygame.Surface) for v in container.values()
        )
    rows = [row for row in container if isinstance(row, list | tuple | str) and len(row) > 4]
    return len(rows) == len(container) > 3 and not isinstance(rows[0][0], pygame.Surface)
