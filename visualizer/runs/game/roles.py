"""What is solid in a game: what stops the player. Being tested against is not enough."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Vec
from visualizer.guests.game_protocol import Sort
from visualizer.runs.game.contacts import Contacts, Stop
from visualizer.runs.game.controls import Controls
from visualizer.runs.game.frames import GameFrame, Thing
from visualizer.solids.sides import SIDES, Side

Role = Literal["solid", "one-way", "prop"]
"""A prop may stop the player, but is not known to."""
_FEWEST_STOPS, _FEWEST_DEPTHS, _FEWEST_FICKLE = 2, 4, 8
# A game may keep the player on the screen by its four edges, with no solid there.
_MOST_BARE_EDGES = 4


class _Evidence:
    """By the side of the player that met the thing."""

    def __init__(self, has_floors: bool) -> None:
        self._has_floors = has_floors
        self.stops, self.passes = Counter[Side](), Counter[Side]()
        self.rivals: set[Sort] = set()
        """The families that were also there when it seemed to stop the player."""
        self.sole_stops = Counter[Side]()
        """Those at which no other family was there."""
        self.leaps = 0

    def blocks(self, side: Side) -> bool:
        return self.stops[side] >= max(_FEWEST_STOPS, 2 * self.passes[side] + 1)

    @property
    def role(self) -> Role:
        across = (
            self.stops["left"] + self.stops["right"] + self.stops["top"] * (not self._has_floors)
        )
        through = self.passes["left"] + self.passes["right"]
        # What stops it on one side only, and is often passed, was by a wall by chance.
        is_mostly_firm = self.stops.total() > self.passes.total() or len(self.stops) > 2
        if is_mostly_firm and across >= max(_FEWEST_STOPS, 2 * through + 1):
            return "solid"
        # Three faces that have held, or two that nearly always do, put any other at fault.
        held = {side for side in SIDES if self.sole_stops[side] >= _FEWEST_STOPS}
        firm = {side for side in SIDES if self.blocks(side) and (side in held or side == "bottom")}
        is_never_passed = "bottom" in firm and not self.passes and {*self.sole_stops} - {"bottom"}
        if len(held) > 2 or len(firm) > 1 or is_never_passed:
            return "solid"
        return "prop" if "bottom" not in firm else "one-way" if self._has_floors else "solid"

    @property
    def is_fickle(self) -> bool:
        """Whether it has been a wall too often for chance, though it is mostly passed."""
        walls = SIDES[:2] if self._has_floors else SIDES
        return sum(self.sole_stops[side] for side in walls) >= max(
            _FEWEST_FICKLE, self.passes.total() / 4
        )


class _Rests:
    """Of the player, with one of its edges on one line."""

    def __init__(self) -> None:
        self.times = 0
        self.against: set[Sort] = set()


class Roles:
    def __init__(
        self,
        controls: Controls,
        is_told: bool = False,
        given: Mapping[Sort, Role] = {},
        inset: Vec | None = None,
    ) -> None:
        """`is_told` means that the user has said that all these things are solid.

        `given` and `inset` are what was learned before, and are not learned again.
        """
        self._controls, self._is_told, self._inset = controls, is_told, inset
        self._given = {_plain(sort): role for sort, role in given.items()}
        self._evidence = defaultdict[Sort, _Evidence](lambda: _Evidence(not controls.is_top_down))
        self._rests = defaultdict[tuple[Side, int], _Rests](_Rests)
        self._depths = defaultdict[Side, Counter[float]](Counter)
        self.known: dict[Sort, Role] = {}
        self.masked: set[tuple[str, ...]] = set()
        """The sources whose members are collided by mask."""
        self._moving: set[tuple[Sort, Vec]] = set()
        """One list may have both walls and lifts, which only their sizes tell apart."""
        self._paces = Counter[float]()

    def of(self, sort: Sort) -> Role:
        if (role := self.known.get(sort)) is None:
            role = self.known[sort] = self._worked_out(sort)
        return role

    def _worked_out(self, sort: Sort) -> Role:
        if given := self._given.get(_plain(sort)):
            return given
        family, own = self._evidence[_family(sort)], self._evidence[_plain(sort)]
        if self._is_told:
            is_passed = own.passes["top"] >= _FEWEST_STOPS and own.role == "one-way"
            return "one-way" if is_passed and own.passes["left"] + own.passes["right"] else "solid"
        # An enemy or a bush that stands by a wall is not what stopped the player.
        rivals = (self._evidence[each].sole_stops for each in family.rivals)
        if not family.sole_stops and any(rivals):
            return "prop"
        is_mixed = 4 * family.passes.total() > family.stops.total()
        is_unlike = own.passes.total() > own.stops.total()
        role = own.role if is_mixed or is_unlike else family.role
        # A floor shows only its top. It is taken to be like the walls of its class and its lists.
        if role == "one-way" and not family.passes.total():
            alike = (other for other in self._evidence if other.class_name == sort.class_name)
            walls = (other for other in alike if {*other.sources} <= {*sort.sources})
            role = "solid" if any(self._evidence[each].role == "solid" for each in walls) else role
        return role

    @property
    def inset(self) -> Vec:
        """Many games rest the player a pixel inside the ground, so that it still touches."""
        if self._inset is not None:
            return self._inset
        usual = {side: depths.most_common(1)[0] for side, depths in self._depths.items()}
        kept = {
            s: d
            for s, (d, times) in usual.items()
            if times > max(0.9 * self._depths[s].total(), _FEWEST_DEPTHS)
        }
        return Vec(
            *(max(0, *(kept.get(side, 0) for side in pair)) for pair in (SIDES[:2], SIDES[2:]))
        )

    @property
    def unseen_faces(self) -> int:
        """How many stop the player with no solid there, if that is most of those that stop it."""
        faces = [each for each in self._rests.values() if each.times > 1]
        unseen = sum(all(self.of(sort) == "prop" for sort in each.against) for each in faces)
        return unseen if unseen > max(_MOST_BARE_EDGES, len(faces) / 2) else 0

    @property
    def leapt(self) -> list[Sort]:
        """Floors that it went up through, but only so fast that it may have missed them."""
        floors = (sort for sort, role in self.known.items() if role == "one-way")
        about = {sort: self._evidence[_family(sort)] for sort in floors}
        return [sort for sort, each in about.items() if each.leaps and not each.passes]

    @property
    def fickle(self) -> list[Sort]:
        """Those that are not judged as walls, though they may be faulty ones."""
        unjudged = (sort for sort, role in self.known.items() if role != "solid")
        return [sort for sort in unjudged if self._evidence[_plain(sort)].is_fickle]

    def learn(self, frames: Sequence[GameFrame]) -> None:
        self.note_sorts(frames)
        contacts = Contacts(frames, self._controls)
        for side, sort in contacts.passes():
            for evidence in self._about(sort):
                evidence.passes[side] += 1
        self._paces.update(round(pace, 1) for pace in contacts.paces())
        for sort in contacts.leaps():
            self._evidence[_family(sort)].leaps += 1
        for stop in contacts.stops():
            self._note_stop(stop)
            if stop.line is not None:
                rests = self._rests[stop.side, stop.line]
                rests.times += 1
                rests.against.update(sort for _, sort in stop.rooms)
        self.known = {sort: self._worked_out(sort) for sort in self.known}

    def note_sorts(self, frames: Sequence[GameFrame]) -> None:
        for near in {id(frame.near): frame.near for frame in frames}.values():
            for sort, box, movement in near:
                if sort not in self.known:
                    self.of(sort)
                    self.masked |= {sort.sources} if sort.by_mask else set()
                if movement is not ZERO:
                    self._moving.add((sort, box.size))

    def is_moving(self, thing: Thing) -> bool:
        return (thing.sort, thing.box.size) in self._moving

    def may_move(self, sort: Sort) -> bool:
        return any(sort == each for each, _ in self._moving)

    @property
    def is_even(self) -> bool:
        """Whether it is seen to go as fast each way, once it has gathered speed."""
        usual = (
            max((p for p in self._paces if p * way > 0), key=self._paces.__getitem__, default=0)
            for way in (-1, 1)
        )
        return abs(sum(usual)) < 0.5

    def _note_stop(self, stop: Stop) -> None:
        nearest = min((room for room, _ in stop.rooms), default=0)
        families = {_family(sort) for _, sort in stop.rooms}
        for sort in {sort for room, sort in stop.rooms if room <= nearest + 1}:
            self._evidence[_family(sort)].rivals |= families
            for evidence in self._about(sort):
                evidence.stops[stop.side] += 1
                evidence.sole_stops.update([stop.side] * (len(families) == 1 and not stop.is_brief))
        is_a_bump = stop.side == "top" and not self._controls.is_top_down
        if stop.rooms and not (stop.is_by_mask or is_a_bump):
            self._depths[stop.side][round(max(-nearest, 0), 1)] += 1

    def _about(self, sort: Sort) -> Iterator[_Evidence]:
        return (self._evidence[key] for key in {_family(sort), _plain(sort)})


def _plain(sort: Sort) -> Sort:
    """Whether it is collided by mask shows only in some frames."""
    return replace(sort, by_mask=False, is_ragged=False)


def _family(sort: Sort) -> Sort:
    return replace(_plain(sort), variant="")
