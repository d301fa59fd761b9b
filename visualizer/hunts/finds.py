"""From a fault that a search has seen to a find, whether in a function or in a game.

A *sighting* is one time that a fault showed, and its *symptom* is what can be told of it at once.
Sightings with one symptom make a *suspicion*. One that is confirmed becomes a *find*.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import capitalised, tidy
from visualizer.referee.faults import Fault
from visualizer.referee.groups import Origin, by_line_to_mend, remarks_on, symptom_entry
from visualizer.referee.mistakes import mistake_in

_MOST_SPOTS = 300
_MOST_EXAMPLES = 3

Outcome = Literal["fixed", "still there", "no longer reached"]


class Symptom(NamedTuple):
    kind: str
    is_serious: bool
    detail: tuple[object, ...]
    rank: int = 0
    """Of its size, in doublings."""
    body: str = ""
    """The expression that gives it, if it is one of a game's and not the player."""

    def is_like(self, other: "Symptom") -> bool:
        return self._replace(rank=other.rank) == other and self.rank <= other.rank


class Sighting(Struct, kw_only=True):
    """Each source adds what it needs in order to try the same again."""

    symptom: Symptom
    cost: float
    """How hard it would be for a person to follow."""
    place: object = None
    """Sightings at other places are worth a look each: one may be meant, and another a bug."""
    spot: Vec | None = None
    """Where the body's middle was, for the map."""


Seen = TypeVar("Seen", bound=Sighting)
Case = TypeVar("Case")


class Suspicion(Generic[Seen]):
    def __init__(self) -> None:
        self.times, self.spots = 0, list[Vec]()
        self._simplest: list[Seen] = []
        self._latest: list[Seen] = []

    @property
    def examples(self) -> list[Seen]:
        """The simplest first."""
        return _at_other_places([*self._simplest, *self._latest])

    def add(self, seen: Seen) -> None:
        self._take([seen], 1, [seen.spot] if seen.spot else [])

    def merge(self, other: "Suspicion[Seen]") -> None:
        self._take(other.examples, other.times, other.spots)

    def _take(self, sightings: list[Seen], times: int, spots: list[Vec]) -> None:
        self.times += times
        self.spots += spots[: _MOST_SPOTS - len(self.spots)]
        by_cost = sorted([*self._simplest, *sightings], key=lambda each: each.cost)
        self._simplest = _at_other_places(by_cost)[:_MOST_EXAMPLES]
        self._latest = _at_other_places([*sightings, *self._latest])[:_MOST_EXAMPLES]


def _at_other_places(sightings: Iterable[Seen]) -> list[Seen]:
    by_place: dict[object, Seen] = {}
    for each in sightings:
        by_place.setdefault(each.place, each)
    return list(by_place.values())


@dataclass(frozen=True)
class Find(Generic[Case]):
    """One cause that a hunt found, with all that is needed to see it again."""

    fault: Fault
    origin: Origin
    case: Case
    """A function's smallest scene, or the recording of a game."""
    tick: int
    last_tick: int
    start: Box | None
    """The body's, at the start of the scene or of the game's frame."""
    cure: str = ""
    repeats: bool | None = True
    """Whether it showed again in a fresh process. None if that was not tried."""
    symptom: Symptom | None = None
    count: int = 1
    spots: Sequence[Vec] = ()
    shift: Vec = ZERO
    """Of its case, from its place in the level."""
    is_shrunk: bool = True
    is_basic: bool = False
    """Code that cannot cross empty space fails in every other way too, for that one reason."""
    follows: Origin | None = None
    """The cause that it is only an outcome of, should that be found too."""
    symptoms: Sequence["Find[Case]"] = ()
    """The other finds that go back to the same line."""
    more_keys: Mapping[str, Any] = field(default_factory=dict)
    """For its line of JSON."""

    @property
    def is_serious(self) -> bool:
        return self.fault.is_serious

    @property
    def marker(self) -> Box | None:
        """Its start, in the level that was hunted."""
        return self.start and self.start.moved(-self.shift)

    @property
    def members(self) -> list["Find[Case]"]:
        """Itself and its symptoms, each alone."""
        return [replace(self, symptoms=()), *self.symptoms]

    @property
    def headline(self) -> str:
        """It is empty where no code of the user's has run."""
        if (mended := self.fault.line_to_mend) is not None:
            verb = "Mend" if self.fault.is_traced else "Look first at"
            return f"{verb} line {mended.line} of {mended.file}: {mended.code}"
        is_of_code = self.fault.cause.phase in ("game", "move")
        return "The line to mend is not known." if is_of_code else ""

    @property
    def brief(self) -> str:
        return f"{self.as_a_sentence(f'{self.fault.body} {self.fault.what}.')}\n{self.headline}"

    def as_a_sentence(self, words: str) -> str:
        """They begin with the body, which may be a name of the user's."""
        is_a_name = self.fault.body == self.more_keys.get("body", self.fault.body)
        return words if is_a_name else capitalised(words)

    @property
    def remarks(self) -> list[str]:
        mistake = mistake_in(self.fault)
        named = [f"The mistake ({mistake.name}): {mistake.why}"] if mistake else []
        cure = [f"A cure: {self.cure}"] if self.cure else []
        others = [(each.fault, each.count) for each in self.symptoms]
        return [*remarks_on(self.fault, others), *named, *cure]

    def plus(self, other: "Find[Case]") -> Self:
        spots = [*self.spots, *other.spots][:_MOST_SPOTS]
        return replace(self, count=self.count + other.count, spots=spots)

    def to_dict(self) -> dict[str, Any]:
        """What `hunt --json` prints."""
        x, y = map(tidy, self.start.origin) if self.start else (None, None)
        return (
            self.fault.to_dict()
            | {"x": x, "y": y, "count": self.count, "tick": self.tick, "cure": self.cure}
            | {"repeats": self.repeats, "involves": self.origin.involves or None, **self.more_keys}
            | {"symptoms": [symptom_entry(each.fault, each.count) for each in self.symptoms]}
        )


class Retry(NamedTuple, Generic[Case]):
    """What became of a find on the code as it now is."""

    outcome: Outcome
    find: Find[Case] | None = None
    """The fault as it now is, or another serious one that the same keys lead to."""
    doubt: str = ""
    """Why it cannot be called fixed."""
    gone: Sequence[str] = ()
    """The find's expressions that no longer give a box."""
    searched: int = 0
    """How many frames were played round its place, as its own keys no longer lead there."""
    after: Case | None = None
    """What its own keys do now."""
    is_in_after: bool = False
    """Whether `find` shows in that."""
    path: Sequence[Box | None] = ()
    """Where its body now goes, if that is not the player."""
    new_code: Sequence[str] = ()
    """The lines that have been written round the line to mend."""

    @property
    def sentence(self) -> str:
        """To follow the outcome, and to come before any fault that there now is."""
        search = f"a search of {self.searched:,} frames round the place"
        if self.outcome == "no longer reached":
            return f"{self.doubt}."
        if self.outcome == "still there":
            return f"The same keys now miss it, but {search} finds it." if self.searched else ""
        words = "With the same keys, it no longer happens."
        if self.searched:
            words = f"The same keys now play differently, and {search} finds no such fault."
        return f"{words} There is another fault, though." if self.find else words


def in_rows(finds: Sequence[Find[Case]]) -> list[Find[Case]]:
    """One for each line to mend, with the rest as its symptoms. The surest and worst come first."""

    def rank(find: Find[Case]) -> tuple[object, ...]:
        times = find.count + sum(each.count for each in find.symptoms)
        return not find.is_serious, not find.fault.is_traced, not find.is_shrunk, -times

    rows = by_line_to_mend(sorted(finds, key=rank), lambda find: find.fault)
    return sorted((replace(first, symptoms=rest) for first, *rest in rows), key=rank)


def grouped(finds: Sequence[Find[Case]]) -> list[Find[Case]]:
    """One for each kind and line. A serious one hides the minor ones of its kind."""
    by_cause = _best_of_each_cause(finds)
    if basic := [find for find in by_cause.values() if find.is_basic]:
        return basic
    for origin, find in list(by_cause.items()):
        for cause, leader in by_cause.items():
            if find.follows == cause._replace(root=None) and leader.is_serious >= find.is_serious:
                by_cause[cause] = leader.plus(by_cause.pop(origin))
                break
    serious = {find.fault.kind for find in by_cause.values() if find.is_serious}
    kept = (f for f in by_cause.values() if f.is_serious or f.fault.kind not in serious)
    return sorted(kept, key=lambda find: (not find.is_serious, -find.count))


def _best_of_each_cause(finds: Sequence[Find[Case]]) -> dict[Origin, Find[Case]]:
    """Among equals, the first that is given."""

    def merit(find: Find[Case]) -> tuple[bool, ...]:
        return find.is_serious, find.is_basic, find.origin.root is not None, find.is_shrunk

    # One whose beginning is not known goes with one at the same line whose beginning is.
    rooted = {f.origin._replace(root=None): f.origin for f in finds[::-1] if f.origin.root}
    shrunk = {(f.fault.kind, f.fault.cause.line) for f in finds if f.is_serious and f.is_shrunk}
    best: dict[Origin, Find[Case]] = {}
    for find in sorted(finds, key=merit, reverse=True):
        if find.is_shrunk or (find.fault.kind, find.fault.cause.line) not in shrunk:
            origin = rooted.get(find.origin, find.origin)
            best[origin] = best[origin].plus(find) if origin in best else find
    return best
