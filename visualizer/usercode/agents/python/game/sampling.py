"""What we are told of each frame: where the player is, and the boxes near it."""

import math
import re
from pathlib import Path
from typing import Any

import pygame

from ..values import Message
from .boxes import RoundBox, box_of, members_of, player_box, upright
from .names import Names
from .scrolling import Scroll
from .sorting import Sorter, SortFields
from .spy import CollisionTest, Spy

_GRID_PX, _MARGIN_PX, _FURTHEST_PX = 32, 192, 500
_FRESH_FRAMES, _CLOSE_FRAMES = 32, 4
_OWNED = re.compile(r"(.+)\.\w+")
_NOWHERE = pygame.Rect(-(2**30), -(2**30), 1, 1)
_Four = tuple[float, float, float, float]


class _Source:
    """The members of one expression that are anywhere near, which are looked for now and then."""

    def __init__(self, expression: str) -> None:
        self.expression = expression
        self._container, self._length, self._age = None, 0, 0
        self._area, self._members = _NOWHERE, list[Any]()
        self._closer, self._close = _NOWHERE, list[Any]()

    def members_in(self, window: pygame.Rect, names: Names, is_exact: bool) -> list[Any]:
        container = names.value_or_none(self.expression)
        length, self._age = len(container) if hasattr(container, "__len__") else -1, self._age + 1
        is_same = container is self._container and length == self._length
        if is_exact or not is_same or self._age >= _FRESH_FRAMES or not self._area.contains(window):
            self._container, self._length, self._age = container, length, 0
            self._area = window.inflate(2 * _MARGIN_PX, 2 * _MARGIN_PX)
            self._members = _touching(self._area, members_of(container))
        if self._age % _CLOSE_FRAMES == 0 or not self._closer.contains(window):
            self._closer = window.inflate(2 * _GRID_PX, 2 * _GRID_PX)
            self._close = _touching(self._closer, self._members)
        return _touching(window, self._close) if self._close else self._close


def _touching(window: pygame.Rect, members: list[Any]) -> list[Any]:
    boxes = [box_of(member) or _NOWHERE for member in members]
    return [members[index] for index in window.collidelistall(boxes)]


class Sampler:
    def __init__(self, names: Names, spy: Spy) -> None:
        self._names, self._spy, self.scroll = names, spy, Scroll()
        self._sources: dict[str, _Source] = {}
        self._sorter = Sorter(spy)
        self._last: Any = None
        self.begin({"player": "", "solids": []})

    def begin(self, watched: Message, is_exact: bool = False, reach: float = 0) -> None:
        self._watched, self._is_exact, self._reach = watched, is_exact, reach
        self._sources = {
            each: self._sources.get(each) or _Source(each) for each in watched["solids"]
        }
        self._owner = match[1] if (match := _OWNED.fullmatch(watched["player"])) else ""
        self.sorts: dict[SortFields, int] = {}
        self._near: Any = None
        self._sorter.forget()
        self.told: list[Any] = [None]
        """The solids that were last sent."""

    def player(self) -> Any:
        return player_box(self._names.value_or_none(self._watched["player"]))

    def sample(self) -> list[Any]:
        """The player's box; the solids, if they have changed; its mask; and its tests."""
        value = self._names.value_or_none(self._watched["player"])
        if (held := player_box(value)) is None:
            return [None]
        box, scroll = upright(held), self.scroll
        if not all(abs(part) < 2**29 for part in box):
            return [None, None, None, None, repr(box)]
        owner = self._names.value_or_none(self._owner) if self._owner and value is held else value
        # After a throw, its tests were made where it came from.
        places = [box, *([tuple(self._last)] if self._last else [])]
        window, found = self._window(box), dict[int, tuple[Any, list[str]]]()
        for source in self._sources.values():
            for member in source.members_in(window, self._names, self._is_exact):
                if member is not owner and member is not held and not _is_a_copy(member, box):
                    found.setdefault(id(member), (member, []))[1].append(source.expression)
        own = [
            test
            for test in self._spy.tests
            if any(_is_the_player(b, at) for b in test.boxes for at in places)
        ]
        near = [(key, *box_of(member)) for key, (member, _) in found.items()]
        tested = self._tested(own, places, window, near) if self._watched["uses_tests"] else []
        solids: Any = None
        if self._is_exact or (near, tested, scroll.x, scroll.y) != self._near:
            self._near = near, tested, scroll.x, scroll.y
            if self._is_exact:
                self._sorter.forget()
            described = [*(self._sorter.sort_of(*each) for each in found.values()), *tested]
            solids = [
                (self.sorts.setdefault(sort, len(self.sorts)), x - scroll.x, y - scroll.y, w, h)
                for sort, each in described
                for x, y, w, h in [upright(each)]
            ]
            solids, self.told = None if solids == self.told else solids, solids
        place = box[0] - scroll.x, box[1] - scroll.y, box[2], box[3]
        mask = self._mask_of_player(owner, found) if self._spy.masked else None
        tests = sorted({(test.line, test.is_hit) for test in own}) if self._is_exact else None
        if isinstance(held, RoundBox):
            met = [solid[1:] for solid in self.told if _cuts_into(place, solid[1:])]
            return [place, solids, (place, met), tests, "", True]
        return [place, solids, mask, tests] if mask or tests else [place, solids]

    def _window(self, box: _Four) -> pygame.Rect:
        """On a grid, so that the same boxes are near for many frames."""
        rect = pygame.Rect(box)
        last, self._last = self._last, rect
        if last and abs(last.x - rect.x) + abs(last.y - rect.y) < _FURTHEST_PX:
            rect = rect.union(last)
        reach = int(self._reach or min(max(box[2:]), 48) // 2 + 8)
        left, top = ((at - reach) // _GRID_PX * _GRID_PX for at in rect.topleft)
        right, bottom = ((at + reach) // _GRID_PX * _GRID_PX + _GRID_PX for at in rect.bottomright)
        return pygame.Rect(left, top, right - left, bottom - top)

    def _tested(
        self, tests: list[CollisionTest], places: list[_Four], window: pygame.Rect, known: list[Any]
    ) -> list[Any]:
        """For a game that makes its solids afresh for each test."""
        listed = {each[1:] for each in known}
        pairs = (
            (test, tuple(box))
            for test in tests
            for box in (*_met_in(test, places), *filter(None, map(box_of, test.others)))
        )
        found = {
            box: f"what {test.function} in {Path(test.file).name} tests"
            for test, box in pairs
            if box not in listed
            and not any(_is_the_player(box, at, 0.5) for at in places)
            and window.colliderect(box)
        }
        return [
            (SortFields("", (place,), variant=f"{box[2]}x{box[3]}"), box)
            for box, place in found.items()
        ]

    def _mask_of_player(self, sprite: Any, near: dict[int, tuple[Any, list[str]]]) -> Any:
        """The box round its pixels, and the boxes of those near that it shares a pixel with."""
        if (own := self._sorter.shape_of(sprite)) is None:
            return None
        met, scroll = [], (-self.scroll.x, -self.scroll.y)
        for member, _ in near.values():
            if own.box.colliderect(box_of(member)) and (shape := self._sorter.shape_of(member)):
                offset = int(member.rect.x - sprite.rect.x), int(member.rect.y - sprite.rect.y)
                met += [tuple(shape.box.move(scroll))] * bool(own.mask.overlap(shape.mask, offset))
        return tuple(own.box.move(scroll)), met


def _is_a_copy(member: Any, player: _Four) -> bool:
    """A list that is made from a table of all the game's things has the player in it too."""
    return type(member) is tuple and member == player


def _cuts_into(disc: _Four, solid: _Four) -> bool:
    radius = disc[2] / 2
    middle = disc[0] + radius, disc[1] + radius
    nearest = [
        min(max(middle[axis], solid[axis]), solid[axis] + solid[axis + 2]) for axis in (0, 1)
    ]
    return math.dist(middle, nearest) < radius - 1


def _met_in(test: CollisionTest, places: list[_Four]) -> list[tuple[float, ...]]:
    """Without the box that moves, which may be that of an enemy that looks like the player."""
    unlike = [box for box in test.boxes if not any(_is_the_player(box, at) for at in places)]
    return unlike or test.boxes


def _is_the_player(box: tuple[float, ...], player: _Four, reach: float = 1.5) -> bool:
    """Or a box that it is tried at. A tile may be of the same size, but is not so near."""
    is_alike = abs(box[2] - player[2]) <= 4 and abs(box[3] - player[3]) <= 4
    return (
        is_alike
        and abs(box[0] - player[0]) < reach * box[2]
        and abs(box[1] - player[1]) < reach * box[3]
    )
