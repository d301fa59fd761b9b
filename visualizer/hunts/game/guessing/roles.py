"""What is solid in a game: what stops the player. Being tested against is not enough."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Vec
from visualizer.hunts.game.frames import Controls, GameFrame, Thing
from visualizer.hunts.game.guessing.contacts import Contacts, Stop
from visualizer.hunts.game.guessing.evidence import Evidence, GameRole
from visualizer.referee.solids import SIDES, Side
from visualizer.usercode.game.protocol import Sort

_FEWEST_DEPTHS = 4
# A game may keep the player on the screen by its four edges, with no solid there.
_MOST_BARE_EDGES = 4
_MOST_BURIED = 0.25


class _Rests:
    """Of the player, with one of its edges on one line."""

    def __init__(self) -> None:
        self.times = 0
        self.against: set[Sort] = set()


class GameRoles:
    def __init__(
        self,
        controls: Controls,
        is_told: bool = False,
        given: Mapping[Sort, GameRole] = {},
        inset: Vec | None = None,
    ) -> None:
        """`is_told` means that the user has said that all these things are solid.

        `given` and `inset` are what was learned before, and are not learned again.
        """
        self.controls, self._is_told, self._inset = controls, is_told, inset
        self._given = {_plain(sort): role for sort, role in given.items()}
        self._evidence = defaultdict[Sort, Evidence](lambda: Evidence(not controls.is_top_down))
        self._rests = defaultdict[tuple[Side, int], _Rests](_Rests)
        self._depths = defaultdict[Side, Counter[float]](Counter)
        self.known: dict[Sort, GameRole] = {}
        self.masked: set[tuple[str, ...]] = set()
        """The sources whose members are collided by mask."""
        self._moving: set[tuple[Sort, Vec]] = set()
        """One list may have both walls and lifts, which only their sizes tell apart."""
        self._paces = Counter[float]()
        self._deep_overlaps = Counter[frozenset[Sort]]()

    def of(self, sort: Sort) -> GameRole:
        if (role := self.known.get(sort)) is None:
            role = self.known[sort] = self._worked_out(sort)
        return role

    def _worked_out(self, sort: Sort) -> GameRole:
        if given := self._given.get(_plain(sort)):
            return given
        # A block whose timer has begun, or whose class has gained a field, is like its family.
        kin = {role for each, role in self._given.items() if _family(each) == _family(sort)}
        if len(kin) == 1:
            return kin.pop()
        family, own = self._evidence[_family(sort)], self._evidence[_plain(sort)]
        if self._is_told:
            return "one-way" if own.is_surely_one_way else "solid"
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
    def never_stopped(self) -> list[Side]:
        """The sides of the player that no solid was seen to stop."""
        firm = [self._evidence[_family(s)] for s, role in self.known.items() if role != "prop"]
        return [side for side in SIDES if not any(each.stops[side] for each in firm)]

    @property
    def leapt(self) -> list[Sort]:
        """Floors that it went up through, but only so fast that it may have missed them."""
        floors = (sort for sort, role in self.known.items() if role == "one-way")
        about = {sort: self._evidence[_family(sort)] for sort in floors}
        return [sort for sort, each in about.items() if each.leaps and not each.passes]

    @property
    def inconsistent(self) -> list[Sort]:
        """Those that are not judged as walls, though they may be faulty ones."""
        unjudged = (sort for sort, role in self.known.items() if role != "solid")
        return [sort for sort in unjudged if self._evidence[_plain(sort)].is_inconsistent]

    @property
    def buried_in(self) -> list[Sort]:
        """Solids that it is so often inside that they cannot all be solid."""
        times = Counter[Sort]()
        for sorts, count in self._deep_overlaps.items():
            times.update({s: count for s in sorts if self.of(s) == "solid" and not s.is_ragged})
        return list(times) if times.total() > _MOST_BURIED * self._deep_overlaps.total() else []

    def learn(self, frames: Sequence[GameFrame]) -> None:
        self.note_sorts(frames)
        contacts = Contacts(frames, self.controls)
        for side, sort in contacts.passes():
            for evidence in self._about(sort):
                evidence.passes[side] += 1
        self._paces.update(round(pace, 1) for pace in contacts.paces())
        self._deep_overlaps.update(map(frozenset, contacts.deep_overlaps()))
        for sort in contacts.leaps():
            self._evidence[_family(sort)].leaps += 1
        for stop in (*contacts.stops(), *contacts.throws()):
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
        is_a_bump = stop.side == "top" and not self.controls.is_top_down
        if stop.rooms and not (stop.is_by_mask or is_a_bump):
            self._depths[stop.side][round(max(-nearest, 0), 1)] += 1

    def _about(self, sort: Sort) -> Iterator[Evidence]:
        return (self._evidence[key] for key in {_family(sort), _plain(sort)})


def _plain(sort: Sort) -> Sort:
    """Whether it is collided by mask shows only in some frames."""
    return replace(sort, by_mask=False, is_ragged=False)


def _family(sort: Sort) -> Sort:
    return replace(_plain(sort), variant="")
