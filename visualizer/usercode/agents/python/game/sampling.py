"""What we are told of each frame: where the player is, and the things near it."""

import ast
import base64
import math
import zlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import pygame

from ..values import Message
from .boxes import PlainBox, box_of, plain
from .members import Member, is_a_grid, members_of
from .names import Names
from .scrolling import Scroll
from .spellings import DRAWN, TESTED
from .spy import Spy

_GRID_PX, _MARGIN_PX, _FURTHEST_PX = 32, 192, 500
_FRESH_FRAMES, _CLOSE_FRAMES = 32, 4
_MOST_MASKS, _OUTLINE_PX = 1000, 6


def kind_of(names: Names, source: Message, member: Member) -> list[Any]:
    return [plain(names.reader(field)(member)) for field in source["fields"]]


class Nearby:
    """The members of one source that are anywhere near, which are looked for now and then."""

    def __init__(self, names: Names, source: Message) -> None:
        self._names, self.source, self.box_of = names, source, names.reader(source["box"])
        self._holder, self._length, self._age = None, 0, 0
        self._area = self._closer = pygame.Rect(0, 0, 0, 0)
        self._members, self._close = list[Member](), list[tuple[Member, list[Any]]]()

    def within(self, window: pygame.Rect, holder: Any, is_exact: bool) -> list[Any]:
        """Each member, with its kind and its box."""
        length, self._age = len(holder) if hasattr(holder, "__len__") else -1, self._age + 1
        is_same = holder is self._holder and length == self._length
        if is_exact or not is_same or self._age >= _FRESH_FRAMES or not self._area.contains(window):
            self._holder, self._length, self._age = holder, length, 0
            self._area = window.inflate(2 * _MARGIN_PX, 2 * _MARGIN_PX)
            self._members = self._touching(self._area, self._members_of(holder))
        if self._age % _CLOSE_FRAMES == 0 or not self._closer.contains(window):
            self._closer = window.inflate(2 * _GRID_PX, 2 * _GRID_PX)
            close = self._touching(self._closer, self._members)
            kinds = ((member, kind_of(self._names, self.source, member)) for member in close)
            self._close = [each for each in kinds if each[1] not in self.source["props"]]
        boxes = ((member, kind, box_of(self.box_of(member))) for member, kind in self._close)
        return [each for each in boxes if each[2] and window.colliderect(each[2])]

    def _members_of(self, holder: Any) -> list[Member]:
        """A large grid is read only round the player, where its cells' places allow that."""
        if not (self.source["pitch"] and is_a_grid(holder)):
            return members_of(holder)
        first, next_row = (self.box_of(Member(None, None, (row, 0))) for row in (0, 1))
        axes = (1, 0) if first[0] == next_row[0] else (0, 1)
        rows, cells = (self._span(axis, first[axis]) for axis in axes)
        near = ((index, holder[index]) for index in rows if index < len(holder))
        return [Member(row[b], row, (a, b)) for a, row in near for b in cells if b < len(row)]

    def _span(self, axis: int, origin: float) -> range:
        low, size = self._area[axis] - origin, self._area[axis + 2]
        first, last = (int(at // self.source["pitch"]) for at in (low, low + size))
        return range(max(first, 0), last + 1)

    def _touching(self, area: pygame.Rect, members: list[Member]) -> list[Member]:
        boxes = zip(members, map(box_of, map(self.box_of, members)), strict=True)
        return [member for member, box in boxes if box and area.colliderect(box)]


class Sampler:
    def __init__(self, names: Names, spy: Spy) -> None:
        self._names, self._spy, self.scroll = names, spy, Scroll(names)
        self._nearby: list[Nearby] = []
        self._pixels: dict[int, tuple[Any, int, tuple[int, int, str]]] = {}
        self._last: pygame.Rect | None = None
        self._drawn: list[Any] = []
        """As it was last seen. Seeing it is slow, and so is done only now and then."""
        self.told: list[Any] = []
        """The things that were last sent."""
        self._members: list[Any] = []

    def begin(self, watched: Message, is_exact: bool, reach: float) -> None:
        self.watched, self._is_exact, self._reach = watched, is_exact, reach
        if watched["solids"] != [each.source for each in self._nearby]:
            self._nearby = [Nearby(self._names, source) for source in watched["solids"]]
        if watched["anchor"] != self.scroll.source:
            self.scroll.begin(watched["anchor"])
        self.kinds: dict[tuple[Any, ...], int] = {}
        self.masks: dict[tuple[int, int, str], int] = {}
        self._near: Any = None
        self._has_told = False
        self.holders = {source["holder"] for source in watched["solids"]}
        self.pass_over()

    def pass_over(self) -> None:
        """A frame that is not sampled may still have scrolled."""
        if self.watched["anchor"]:
            self._names.refresh()
            self.scroll.follow()

    def forget(self) -> None:
        """After we have changed the game."""
        self._nearby, self._last = [Nearby(self._names, each.source) for each in self._nearby], None

    def player(self) -> PlainBox | None:
        return box_of(self._names.value_or_none(self.watched["player"]))

    def holders_of_the_player(self) -> set[int]:
        """It may be a member of the same list as its solids."""
        owners = _owners_in(self.watched["player"])
        return {id(self._names.value_or_none(each)) for each in owners} - {id(None)}

    def holder_of(self, source: Message, player: PlainBox) -> Any:
        if source["holder"] == DRAWN:
            shapes = (each for each in self._spy.drawn if not each.is_round)
            # The player may be drawn in the colours of the walls.
            sized = ((each, math.dist(each.box.size, player[2:]) < _OUTLINE_PX) for each in shapes)
            self._drawn = [(tuple(e.box), e.look, alike) for e, alike in sized] or self._drawn
            return self._drawn
        if source["holder"] != TESTED:
            return self._names.value_or_none(source["holder"])
        return [
            (box, test.function)
            for test in dict.fromkeys(self._spy.tests)
            for own, box in ((test.one, test.other), (test.other, test.one))
            if own[2:] == player[2:] and not test.is_by_mask and _is_further(box, own, player)
        ]

    def sample(self) -> list[Any]:
        """The parts of a `RawFrame`."""
        self._names.refresh()
        self.scroll.follow()
        held, scroll = self._names.value_or_none(self.watched["player"]), self.scroll
        if (box := box_of(held)) is None:
            return [None]
        if not all(abs(part) < 2**29 for part in box):
            return [None, None, None, False, repr(box)]
        window = self._window(box)
        near = [
            (nearby.source, member, kind, each)
            for nearby in self._nearby
            for member, kind, each in nearby.within(
                window, self.holder_of(nearby.source, box), self._is_exact
            )
            if each != box or id(member.value) not in self.holders_of_the_player()
        ]
        facts, things = ([each[2:] for each in near], scroll.x, scroll.y), None
        if self._is_exact or facts != self._near:
            self._near, self._members, told = facts, near, [self.told_of(*each) for each in near]
            things, self.told = None if told == self.told and self._has_told else told, told
        self._has_told = True
        place = box[0] - scroll.x, box[1] - scroll.y, box[2], box[3]
        mask = self._names.value_or_none(self.watched["mask"]) if self.watched["mask"] else None
        is_round = type(held) is tuple and len(held) == 3
        return (
            [place, things, self._index_of(mask), is_round] if mask or is_round else [place, things]
        )

    def reader_of(self, solid: list[float] | None) -> Callable[[], PlainBox | None]:
        """What gives the present box, on the screen, of the one that was last told to be there."""
        for told, (source, member, *_) in zip(self.told, self._members, strict=False):
            if list(told[1:5]) == solid:
                read = partial(self._names.reader(source["box"]), member)
                return lambda: box_of(read())
        return lambda: None

    def told_of(self, source: Message, member: Member, kind: list[Any], box: PlainBox) -> Any:
        index = self.kinds.setdefault((source["holder"], tuple(kind)), len(self.kinds))
        shape = source.get("mask") and self._names.reader(source["mask"])(member)
        mask = self._index_of(shape)
        return index, box[0] - self.scroll.x, box[1] - self.scroll.y, box[2], box[3], mask

    def _index_of(self, shape: Any) -> int | None:
        """Of a mask, or of an image that one is made from, among those that are sent."""
        if not isinstance(shape, pygame.mask.Mask | pygame.Surface):
            return None
        count = shape.count() if self._is_exact and isinstance(shape, pygame.mask.Mask) else 0
        known = self._pixels.get(id(shape))
        if known is None or (count and count != known[1]):
            mask = pygame.mask.from_surface(shape) if isinstance(shape, pygame.Surface) else shape
            packed = zlib.compress(pygame.image.tostring(mask.to_surface(), "RGB")[::3], 1)
            self._pixels = {} if len(self._pixels) > _MOST_MASKS else self._pixels
            known = shape, mask.count(), (*mask.get_size(), base64.b64encode(packed).decode())
            self._pixels[id(shape)] = known
        return self.masks.setdefault(known[2], len(self.masks))

    def _window(self, box: PlainBox) -> pygame.Rect:
        """On a grid, so that the same boxes are near for many frames."""
        rect = pygame.Rect(box)
        last, self._last = self._last, rect
        if last and abs(last.x - rect.x) + abs(last.y - rect.y) < _FURTHEST_PX:
            rect = rect.union(last)
        reach = int(self._reach or min(max(box[2:]), 48) // 2 + 8)
        left, top = ((at - reach) // _GRID_PX * _GRID_PX for at in rect.topleft)
        right, bottom = ((at + reach) // _GRID_PX * _GRID_PX + _GRID_PX for at in rect.bottomright)
        return pygame.Rect(left, top, right - left, bottom - top)


@cache
def _owners_in(expression: str) -> list[str]:
    nodes = ast.walk(ast.parse(expression, mode="eval"))
    steps = (node for node in nodes if isinstance(node, ast.Attribute | ast.Subscript))
    return [expression, *(ast.unparse(step.value) for step in steps)]


def _is_further(box: PlainBox, own: PlainBox, player: PlainBox) -> bool:
    """A tile may be of the player's size, but is not so near to where the player is."""
    one, other = (abs(each[0] - player[0]) + abs(each[1] - player[1]) for each in (box, own))
    return other < 2 * max(player[2:]) and (box[2:] != player[2:] or one > other)
