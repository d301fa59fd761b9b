"""Keeping track of the things that move beside the player, each under a serial number."""

import itertools
from typing import Any, NamedTuple

import pygame

from ..values import Message
from .boxes import PlainBox, box_of
from .members import Member, members_of
from .names import Names
from .sampling import Nearby, Sampler, kind_of
from .spellings import DRAWN, TESTED

_MOST_MEMBERS, _WALLS_EVERY, _WALLS_WITHIN_PX, _FURTHEST_PX = 2000, 64, 700, 2**29
_NEAR_ENOUGH = 8


class _Tracked(NamedTuple):
    told: tuple[Any, ...]
    """Its serial number, the index of its kind, and its box."""
    source: Message
    member: Member
    """Holding it keeps its `id` from going to another."""


class Tracker:
    """For the frames of one request."""

    def __init__(self, names: Names, sampler: Sampler, request: Message) -> None:
        self._names, self._sampler, self._sources = names, sampler, request["bodies"]
        self._frames = itertools.count(step=not request["is_exact"])
        self._serials = itertools.count()
        self._present: dict[object, _Tracked] = {}
        self._key, self._arrivals, self._is_level = "", 0, False

    def sample(self) -> list[Any]:
        """The parts of a `RawBodies`."""
        before, present = self._present, dict[object, _Tracked]()
        own, boxes = self._sampler.holders_of_the_player(), {self._sampler.player()}
        for source in self._sources:
            for key, member in self._members_of(source).items():
                box = box_of(self._names.reader(source["box"])(member))
                is_known = key in present or key in own or (source["is_lone"] and box in boxes)
                if box and not is_known and _is_a_place(box):
                    boxes.add(box)
                    serial = before[key].told[0] if key in before else next(self._serials)
                    kind = kind_of(self._names, source, member)
                    told = self._sampler.told_of(source, member, kind, box)[:5]
                    present[key] = _Tracked((serial, *told), source, member)
        self._present, told_before = present, {was.told for was in before.values()}
        changed = [now.told for now in present.values() if now.told not in told_before]
        gone = [was.told[0] for key, was in before.items() if key not in present]
        walls = None if next(self._frames) % _WALLS_EVERY else self._walls()
        return [changed, gone, walls, self._key]

    def keys_for(self, chase: Message) -> list[str]:
        """After the body that is nearest to the line that the player moves along."""
        player, axis, self._key = self._sampler.player(), chase["axis"], ""
        kinds = [[holder, values[0]] for holder, values in self._sampler.kinds]
        own = (t.told[2:] for t in self._present.values() if kinds[t.told[1]] in chase["bodies"])
        if player and (boxes := [*own]):
            body = min(boxes, key=lambda box: abs(_apart(box, player, 1 - axis)))
            is_level = abs(_apart(body, player, 1 - axis)) < (body[3 - axis] + player[3 - axis]) / 2
            self._arrivals += self._is_level and not is_level
            self._is_level, offsets = is_level, chase["offsets"]
            aside = 0 if is_level else offsets[self._arrivals % len(offsets)]
            far = _apart(body, player, axis) + aside * (body[2 + axis] + player[2 + axis]) / 2
            self._key = chase["keys"][far > 0] if abs(far) > player[2 + axis] / _NEAR_ENOUGH else ""
        return [self._key] if self._key else []

    def place_of(self, box: list[float]) -> Any:
        """The x and y of the one that is there, as the game keeps them."""
        for told, source, member in self._present.values():
            if list(told[2:]) == box:
                each = self._names.value_of(source["holder"]) if source["is_lone"] else member.value
                return self._names.value_of(source["place"], each=each)
        return None

    def _members_of(self, source: Message) -> dict[object, Member]:
        holder = self._names.value_or_none(source["holder"])
        if source["is_lone"]:
            return {source["holder"]: Member(holder)}
        members = (m for m in members_of(holder) if type(m.value).__name__ in source["classes"])
        return {id(member.value): member for member in itertools.islice(members, _MOST_MEMBERS)}

    def _walls(self) -> list[Any]:
        """Far beyond those that are near the player."""
        player, walls = self._sampler.player(), list[Any]()
        for source in self._sampler.watched["solids"] if player and _is_a_place(player) else ():
            if source["holder"] not in (DRAWN, TESTED) and not source["mask"]:
                area = pygame.Rect(player).inflate(2 * _WALLS_WITHIN_PX, 2 * _WALLS_WITHIN_PX)  # type: ignore[arg-type]
                holder = self._names.value_or_none(source["holder"])
                within = Nearby(self._names, source).within(area, holder, True)
                walls += (self._sampler.told_of(source, *each)[:5] for each in within)
        return walls


def _apart(box: Any, other: PlainBox, axis: int) -> float:
    return float(box[axis] - other[axis] + (box[axis + 2] - other[axis + 2]) / 2)


def _is_a_place(box: PlainBox) -> bool:
    return abs(sum(box)) < _FURTHEST_PX and box[2] > 0 < box[3]
