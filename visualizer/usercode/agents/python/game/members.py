"""The members of a list, a group, a dict or a grid, and taking some of them away."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pygame

from .boxes import fields_of, is_a_number, is_a_rect
from .names import Names

_LONGEST_RECORD, _MOST_RECORD_KEYS = 8, 24
_FEWEST_ROWS, _MOST_TILE_TYPES = 3, 6
_GROUP = pygame.sprite.AbstractGroup
_CONTAINERS = list, tuple, set, frozenset, dict, deque, _GROUP


class Member(NamedTuple):
    value: Any
    container: Any = None
    """The innermost that it is in."""
    keys: tuple[Any, ...] = ()
    """That lead to it from the holder."""

    @property
    def at(self) -> tuple[int, ...]:
        """The whole numbers in its keys, such as a row and a column, or those of "3;5"."""
        if all(type(key) is int for key in self.keys):
            return self.keys
        return _whole_numbers_in(self.keys)


def _whole_numbers_in(key: Any, depth: int = 3) -> tuple[int, ...]:
    if is_a_number(key):
        return (int(key),)
    if isinstance(key, str):
        return tuple(map(int, re.findall(r"-?\d+", key)))
    parts = key if isinstance(key, tuple) else fields_of(key).values()
    return tuple(n for part in parts if depth for n in _whole_numbers_in(part, depth - 1))


def is_an_array(value: object) -> bool:
    return type(value).__name__ == "ndarray" and bool(getattr(value, "ndim", 0))


def is_container(value: object) -> bool:
    return isinstance(value, _CONTAINERS) or is_an_array(value)


def is_a_record(value: Any) -> bool:
    """Whether a container tells of one thing, as `(image, rect)` does, and holds no others."""
    if isinstance(value, dict):
        is_named = all(isinstance(key, str) and key.isidentifier() for key in value)
        return is_named and 0 < len(value) <= _MOST_RECORD_KEYS
    if not (isinstance(value, list | tuple) or is_an_array(value)) or len(value) > _LONGEST_RECORD:
        return False
    is_of_pairs = len(value) == 2 and all(type(each) is tuple for each in value)
    return is_of_pairs or any(map(is_a_number, value)) or len({*map(type, value)}) > 1


def is_a_grid(holder: Any) -> bool:
    if not (isinstance(holder, list | tuple) or is_an_array(holder)) or len(holder) < _FEWEST_ROWS:
        return False
    if not all(isinstance(row, list | tuple | str) or is_an_array(row) for row in holder):
        return False
    lengths = {*map(len, holder)}
    if max(lengths) > _LONGEST_RECORD:
        is_plain = all(isinstance(cell, str) or is_a_number(cell) for cell in holder[0])
        return is_plain or (len(lengths) == 1 and not all(map(is_a_rect, holder[0])))
    tiles = {cell if isinstance(cell, int | str) else id(cell) for row in holder for cell in row}
    return max(lengths) > 4 and len(tiles) <= _MOST_TILE_TYPES


def _items(container: Any) -> Iterable[tuple[Any, Any]]:
    return container.items() if isinstance(container, dict) else enumerate(container)


def members_of(holder: Any) -> list[Member]:
    """To two levels down. A thing that holds nothing is its own one member."""
    if is_a_rect(holder) or isinstance(holder, str) or not isinstance(holder, Iterable):
        return [] if holder is None else [Member(holder)]
    members, is_grid = list[Member](), is_a_grid(holder)
    for key, value in _items(holder):
        if is_grid or (is_container(value) and not is_a_record(value)):
            members += [Member(each, value, (key, inner)) for inner, each in _items(value)]
        else:
            members.append(Member(value, holder, (key,)))
    return members


def remove(names: Names, holder: str, members: Sequence[Member], blank: Member | None) -> None:
    """A grid keeps its shape, so each cell's place is taken by a `blank` one."""
    by_container = defaultdict[tuple[Any, ...], list[Member]](list)
    for member in members:
        by_container[member.keys[:-1]].append(member)
    for outer, gone in by_container.items():
        container, keys = gone[0].container, {member.keys[-1] for member in gone}
        if isinstance(container, set | _GROUP):
            for member in gone:
                container.remove(member.value)
            continue
        kept = {
            key: blank.value if blank and key in keys else value
            for key, value in _items(container)
            if blank or key not in keys
        }
        if isinstance(container, dict):
            container.clear()
            container.update(kept)
        elif isinstance(container, tuple | str):
            whole = "".join(kept.values()) if isinstance(container, str) else tuple(kept.values())
            names.assign(holder + "".join(f"[{key!r}]" for key in outer), whole)
        else:
            container[:] = list(kept.values())
