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
from .boxes import RECTS, box_of, fields_of, is_container, members_of, player_box, upright
from .display import screen
from .levels import CurrentLevel, LookUps, names_the_current_level, with_level_properties
from .loose import (
    Scope,
    Term,
    box_in_the_world,
    entities_in,
    is_a_grid,
    places_in,
    size_of,
    size_tested_at,
    walls_in,
)
from .names import Names

_DEEPEST, _MOST_VISITS, _MOST_MEMBERS, _FEW = 9, 20_000, 4000, 16
_PLAYERS = re.compile(r"player|hero", re.IGNORECASE)
_NEAR_PX, _FEWEST_COPIES = 16, 3


class InventoryTaker:
    def __init__(
        self,
        project: Project,
        names: Names,
        tested: list[Any],
        look_ups: LookUps,
        level: CurrentLevel | None = None,
    ) -> None:
        """`tested` are the boxes of the last frame's collision tests."""
        self._look_ups, self._level = look_ups, level
        self._project, self._names, self._tested = project, names, tested
        self._singles: dict[str, Message] = {}
        self._groups: dict[str, list[Any]] = {}
        self._grids: dict[str, Term | None] = {}
        self._places: dict[str, list[float]] = {}
        self._in_the_world: dict[str, str] = {}
        self._constants: Scope = {}
        self._members: set[int] = set()
        self._plain: set[str] = set()
        """The groups that hold only numbers."""

    def taken(self) -> Message:
        scope = {name: value for space in self._names.spaces[::-1] for name, value in space.items()}
        self._constants = _scope_of({name: Term(name, value) for name, value in scope.items()})
        roots, left_over = list(self._children("", scope, 0)), self._names.left_by_loops()
        left_over = {name for name in left_over if not _names_a_player(name)}
        queue = deque(root for root in roots if root[0] not in left_over)
        last_resorts = deque(root for root in roots if root[0] in left_over)
        paths = dict[int, tuple[str, Any]]()
        for _ in range(_MOST_VISITS):
            if not (queue or last_resorts):
                break
            path, value, owner, depth = (queue or last_resorts).popleft()
            picked = self._look_ups.picked_from(path) if is_container(value) else None
            path, value = picked or (path, value)
            if self._level and self._level.hides(path, value):
                continue
            if (
                not self._level
                and self._is_theirs(value)
                and (picked or names_the_current_level(path))
            ):
                given = self._project, self._names, self._tested, self._look_ups
                return InventoryTaker(*given, CurrentLevel.of(path, value)).taken()
            # Another's name for the player, such as an enemy's target, may not last.
            known = paths.get(id(value))
            if known is None or (
                _names_a_player(path) and not _names_a_player(known[0]) and depth < 4
            ):
                paths[id(value)] = path, value
                self._singles.pop(known[0] if known else "", None)
                queue += self._visit(path, value, owner, depth) if depth < _DEEPEST else ()
        self._drop_blueprints()
        for single in self._singles.values():
            single["is_member"] = bool(single.pop("ids") & self._members)
        return {
            "singles": self._singles,
            "groups": self._groups,
            "grids": self._grids,
            "places": self._places,
            "in_the_world": self._in_the_world,
        }

    def _drop_blueprints(self) -> None:
        """The numbers that a level was built from stay put when a block moves or breaks."""
        built = {box for path in self._groups.keys() - self._plain for box in self._groups[path]}
        for path in self._plain:
            boxes = self._groups[path]
            if sum(box in built for box in boxes) >= min(_FEWEST_COPIES, len(boxes)):
                del self._groups[path]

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
            fields = with_level_properties(value, fields_of(value))
            found = list(self._children(path, fields, depth, value))
            box = None if isinstance(value, ModuleType | type) else box_of(value)
            if box is not None and not any(box is each for each in fields_of(value).values()):
                self._add(path, box, value, owner)
            if isinstance(box, RECTS) and (
                own := box_in_the_world(path, fields, box, self._tested)
            ):
                self._in_the_world[own] = path
        if is_container(value) and box_of(value) is None:
            found += self._collect(path, value, owner, depth)
        elif isinstance(value, list) and len(value) == 4:
            self._add(path, box_of(value), value, owner)
        return found

    def _collect(
        self, path: str, container: Any, owner: Any, depth: int
    ) -> Iterator[tuple[str, Any, Any, int]]:
        if members := members_of(container)[:_MOST_MEMBERS]:
            self._groups[path] = [upright(box_of(member)) for member in members]
            self._members |= {*map(id, members)}
            if all(
                type(m) in (list, tuple, dict) and not isinstance(box_of(m), RECTS) for m in members
            ):
                self._plain.add(path)
            self._add_parts(path, members)
        elif is_a_grid(container):
            home = path.rpartition(".")[0]
            fields = fields_of(owner) if home else {}
            own = _scope_of(
                {n: Term(f"{home}.{n}", value) for n, value in fields.items() if isinstance(n, str)}
            )
            self._grids[path] = walls_in(Term(path, container), {**own, **self._constants, **own})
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

    def _add_parts(self, path: str, members: list[Any]) -> None:
        """A house may have a box for the whole of it, and a list of the walls that are solid."""
        for name, value in fields_of(members[0]).items() if self._is_theirs(members[0]) else ():
            lists = [getattr(each, name, ()) for each in members if type(value) is list]
            if lists and all(map(_are_parts_of, lists, members)):
                parts = [upright(box_of(part)) for each in lists for part in each]
                self._groups[f"[part for each in {path} for part in each.{name}]"] = parts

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
            self._add_loose(
                _scope_of({str(n): Term(path_to(n), value) for n, value in named.items()})
            )

    def _add_loose(self, scope: Scope) -> None:
        largest = min(window.get_size()) / 2 if (window := screen()) else 0
        for stem, place in places_in(scope):
            size = size_of(stem, scope, {}, largest) or size_tested_at(place, self._tested)
            texts, values = zip(
                *place, *(size or size_of(stem, scope, self._constants, largest)), strict=True
            )
            if len(values) > 2:
                self._add(f"({', '.join(texts)})", player_box(values), None, None)
            else:
                self._places[", ".join(texts)] = list(values)
        for every, entities in entities_in(scope):
            self._groups[every] = [box for _, box in entities]
            self._members.add(id(every))
            for path, box in entities[: 4 * _FEW]:
                self._add(path, box, every, None)

    def _add(self, path: str, box: Any, value: Any, owner: Any) -> None:
        if isinstance(box, RECTS):
            box = upright(box)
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


def _are_parts_of(parts: Any, whole: Any) -> bool:
    outline = pygame.Rect(tuple(box_of(whole)))
    boxes = map(box_of, parts if isinstance(parts, list) and parts else [None])
    return all(isinstance(box, RECTS) and outline.contains(box) for box in boxes)


def _names_a_player(path: str) -> bool:
    """A constant may be the very rectangle that the player uses, but is not its best name."""
    return bool(_PLAYERS.search(path)) and not path.isupper()


def _scope_of(terms: Scope) -> Scope:
    """In lower case. `width` may be the player's where `WIDTH` is the window's."""
    own = sorted(terms.keys() - vars(pygame).keys(), key=lambda name: (name.islower(), name))
    return {name.lower(): terms[name] for name in own}
