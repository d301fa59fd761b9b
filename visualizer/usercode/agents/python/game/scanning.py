"""All the numbers, rectangles and collections that the game's names lead to, by expression.

The order is that in which the game made them, so that it does not depend on what they are called.
"""

import ast
import contextlib
import heapq
import itertools
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import pygame

from ..project import Project
from ..values import BRIEF, Message
from .boxes import box_of, fields_of, is_a_number, is_a_rect, plain
from .members import Member, is_a_grid, is_a_record, is_an_array, is_container, members_of
from .names import Names

_DEEPEST, _MOST_VISITS, _MOST_COLUMNS = 9, 6000, 48
_FEW, _FEW_KEYS = 16, 64
"""Only so small a collection has each of its members looked into."""
_LEFT_OVER = 4
"""How many steps further away a loop's old variable counts."""
_LIBRARIES = ("pytmx", "pgzero.actor")
"""Their objects hold a game's own things."""
_LEAVES = str, bool, type(None), pygame.Surface, FunctionType
_LOOK_UPS = defaultdict[str, dict[tuple[str, str], None]](dict)
"""For each collection that the source indexes by a variable: what it is in, and the index."""
CLASS_NAME = "type(each).__name__"


class Scanner:
    def __init__(self, project: Project, names: Names, most_members: int) -> None:
        self._project, self._names, self._most_members = project, names, most_members
        self._is_their_class = cache(self._class_is_theirs)
        self._roots, self._left_over = names.everything(), names.left_by_loops()
        self._chosen: dict[int, tuple[str, Any]] = {}
        """What the game picks for itself, by a property or an index, as it may a level."""

    def state(self, first: Sequence[str]) -> Message:
        """The expressions in `first` name what they lead to, in place of any shorter one."""
        self._scan(first)
        if self._chosen:
            self._scan(first)
        return self._found

    def complaint_of(self, expression: str) -> str:
        """What to tell the user, should one of theirs have no box."""
        try:
            return f"it is {BRIEF.repr(self._names.value_of(expression))}, which has no box"
        except Exception as error:
            return f"{type(error).__name__}: {error}"

    def _scan(self, first: Sequence[str]) -> None:
        self._found: Message = {"numbers": {}, "boxes": {}, "masks": {}, "tables": {}}
        self._listed: dict[int, Any] = {}
        serials, seen = itertools.count(), dict[int, Any]()
        queue = [(-_DEEPEST, next(serials), e, self._names.value_or_none(e)) for e in first]
        queue += [
            (_LEFT_OVER * (name in self._left_over), next(serials), name, value)
            for name, value in self._roots.items()
            if not (name.startswith("__") or vars(pygame).get(name, queue) is value)
        ]
        heapq.heapify(queue)
        while queue and len(seen) < _MOST_VISITS:
            depth, _, path, value = heapq.heappop(queue)
            if path in self._left_over and id(value) in self._listed:
                continue  # It is another member each time.
            if is_a_number(value):
                self._found["numbers"][path] = plain(value)
            elif id(value) not in seen and depth < _DEEPEST and type(value) not in _LEAVES:
                seen[id(value)] = value
                path = self._chosen.get(id(value), (path,))[0] if depth >= 0 else path
                with contextlib.suppress(Exception):  # Their own methods may raise anything.
                    for child in self._visit(path, value, path in first):
                        heapq.heappush(queue, (depth + 1, next(serials), *child))

    def _visit(self, path: str, value: Any, is_asked: bool) -> Iterator[tuple[str, Any]]:
        if isinstance(value, pygame.mask.Mask):
            self._found["masks"][path] = value.get_size()
        if is_a_rect(value):
            yield from ((f"{path}.left", value.left), (f"{path}.top", value.top))
        if (is_a_rect(value) or is_asked) and (box := box_of(value)):
            self._found["boxes"][path] = box
        if isinstance(value, pygame.sprite.GroupSingle):
            yield f"{path}.sprite", value.sprite
        elif isinstance(value, pygame.Vector2) or is_a_record(value):
            yield from self._parts_of(path, value)
        if self._is_theirs(value):
            yield from self._fields_of(path, value)
        is_a_table = is_container(value) and not (is_a_record(value) and _is_one_thing(value))
        if is_a_table or (is_asked and not self._is_theirs(value) and hasattr(value, "__iter__")):
            # A tuple of groups, as a sprite may keep, holds nothing that they do not.
            if is_asked or not all(isinstance(each, pygame.sprite.AbstractGroup) for each in value):
                self._add_table(path, value)
            yield from self._members_of(path, value) if is_a_table else ()

    def _parts_of(self, path: str, record: Any) -> Iterator[tuple[str, Any]]:
        items = record.items() if isinstance(record, dict) else enumerate(record)
        return ((f"{path}[{key!r}]", value) for key, value in items)

    def _fields_of(self, path: str, thing: Any) -> Iterator[tuple[str, Any]]:
        fields = dict(fields_of(thing))
        yield from ((f"{path}.{name}", value) for name, value in fields.items())
        kinds = (kind for kind in type(thing).__mro__ if self._is_theirs(kind))
        kinds = (k for k in kinds if not k.__module__.startswith(("pygame.", *_LIBRARIES)))
        for name, default in (each for kind in kinds for each in vars(kind).items()):
            if name in fields or name.startswith("__"):
                continue
            if is_a_number(default):
                yield f"{path}.{name}", default
            elif isinstance(default, property):
                with contextlib.suppress(Exception):
                    yield self._choose(f"{path}.{name}", getattr(thing, name))

    def _choose(self, path: str, value: Any) -> tuple[str, Any]:
        if not is_a_rect(value) and (self._is_theirs(value) or isinstance(value, list | dict)):
            self._chosen.setdefault(id(value), (path, value))
        return path, None if is_a_number(value) else value

    def _members_of(self, path: str, container: Any) -> Iterator[tuple[str, Any]]:
        if is_a_grid(container):
            return
        home, _, name = path.rpartition(".")
        for own, index in _LOOK_UPS.get(name, ()):
            index = index.replace(f"{own}.", f"{home}.") if own and home else index
            picked = self._names.value_or_none(f"{path}[{index}]")
            if not (picked is None or is_a_rect(picked) or index in self._left_over):
                yield self._choose(f"{path}[{index}]", picked)
        if isinstance(container, dict):
            for position, (key, each) in enumerate(container.items()):
                # A key may be a class or a member of an enumeration, which has no literal.
                is_plain = type(key) in (str, int)
                if len(container) <= (_FEW_KEYS if is_plain else _FEW):
                    yield f"{path}[{repr(key) if is_plain else f'list({path})[{position}]'}]", each
            return
        kinds = Counter(map(type, container))
        listed = path if isinstance(container, list | tuple) else f"list({path})"
        for position, each in enumerate(container):
            if kinds[type(each)] == 1 < len(container) and self._is_theirs(each):
                is_it = f"{CLASS_NAME} == {type(each).__name__!r}"
                yield f"next(each for each in {path} if {is_it})", each
            elif len(container) <= _FEW and not isinstance(container, set):
                yield f"{listed}[{position}]", each

    def _add_table(self, path: str, holder: Any) -> None:
        members = members_of(holder)
        self._listed |= {id(m.value): m.value for m in members if not is_a_number(m.value)}
        del members[self._most_members :]
        samples = {type(member.value): member.value for member in members}.values()
        cells = dict(cell for sample in samples for cell in self._cells_of("each", sample, 2))
        if isinstance(holder, dict) and members and len(members[0].keys) == 1:
            cells |= self._cells_beside(holder, members[0].keys[0])
        is_keyed = is_a_grid(holder) or isinstance(holder, dict)
        at = [f"at[{index}]" for index in (0, 1) if is_keyed and members and len(members[0].at) > 1]
        accessors = [CLASS_NAME, *at, *itertools.islice(cells, _MOST_COLUMNS)]
        if len(accessors) > 1:
            self._found["tables"][path] = {
                "columns": {
                    each: [*map(plain, map(self._names.reader(each), members))]
                    for each in accessors
                },
                "is_nested": len(members[0].keys) > 1 and not is_a_grid(holder),
                "is_grid": is_a_grid(holder),
            }
        if members and not path.startswith("[") and self._is_theirs(members[0].value):
            self._add_parts(path, members)

    def _cells_beside(self, holder: dict[Any, Any], key: Any) -> Iterator[tuple[str, Any]]:
        """A game may keep each thing's place in one dict, and its size in another."""
        for name, other in self._roots.items():
            if type(other) is dict and other is not holder and other.keys() == holder.keys():
                yield from self._cells_of(f"look({name!r})[key]", other[key], 1)

    def _add_parts(self, path: str, members: list[Member]) -> None:
        """A house may have a box for the whole of it, and a list of the walls that are solid."""
        fields = fields_of(members[0].value)
        for name, value in fields.items():
            is_own = value is not getattr(members[-1].value, name, value)
            if is_own and type(value) is list and not is_a_record(value):
                parts = f"[each.{name} for each in {path}]"
                self._add_table(parts, self._names.value_or_none(parts))
                if parts in self._found["tables"] and any(map(is_a_rect, fields.values())):
                    self._found["tables"][parts]["is_nested"] = False  # They are not levels.

    def _cells_of(self, accessor: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
        """The plain values in one member, and in its own vectors and small objects."""
        if plain(value) is not None or isinstance(value, pygame.mask.Mask):
            yield accessor, value
        parts: list[tuple[str, Any]] = []
        if isinstance(value, pygame.Vector2) or is_a_record(value):
            parts += self._parts_of(accessor, value)
        elif self._is_theirs(value) and (depth > 1 or len(fields_of(value)) <= 4):
            parts += self._fields_of(accessor, value)
        elif self._is_theirs(value) and depth:  # A component, such as a collider.
            parts += (part for part in self._fields_of(accessor, value) if is_a_rect(part[1]))
        for part in parts if depth >= 0 else ():
            yield from self._cells_of(*part, depth - 1)

    def _is_theirs(self, value: Any) -> bool:
        if isinstance(value, ModuleType):
            return self._project.owns(str(vars(value).get("__file__", "<>")))
        return self._is_their_class(value if isinstance(value, type) else type(value))

    def _class_is_theirs(self, kind: type) -> bool:
        """Pygame Zero gives a script its own name, so a class is also known by its code."""
        if issubclass(kind, Enum):
            return False
        if issubclass(kind, pygame.sprite.Sprite | SimpleNamespace):
            return True
        codes = (each.__code__ for each in vars(kind).values() if isinstance(each, FunctionType))
        module = sys.modules.get(kind.__module__)
        is_by_code = any(self._project.owns(code.co_filename) for code in codes)
        return (
            is_by_code
            or kind.__module__.startswith(_LIBRARIES)
            or bool(module and self._is_theirs(module))
        )


def _is_one_thing(record: Any) -> bool:
    """A short list of unlike things may be a level's, unless a number or an image is in it."""
    values = record.values() if isinstance(record, dict) else record
    return is_an_array(record) or any(is_a_number(v) or type(v) is pygame.Surface for v in values)


def note_look_ups(module: ast.AST) -> None:
    """As each of the game's files is imported."""
    for node in ast.walk(module):
        if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name | ast.Attribute):
            kinds = {*map(type, ast.walk(node.slice))}
            if ast.Name in kinds and kinds.isdisjoint((ast.Call, ast.Slice, ast.NamedExpr)):
                home, _, name = ast.unparse(node.value).rpartition(".")
                _LOOK_UPS[name][home, ast.unparse(node.slice)] = None
