"""What a hunt of a game came to: what it understood, how far it got, and its verdict."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from visualizer.core.text import count, first_few, number, pair, with_counts
from visualizer.hunts.game.coverage import GameReach
from visualizer.hunts.game.experiments.stops import Stop
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.frames import Controls, Thing, class_of
from visualizer.hunts.game.kinds import Conduct
from visualizer.hunts.game.recording import Recording
from visualizer.hunts.pipeline import Hunt
from visualizer.referee.faults import Fault
from visualizer.referee.solids import OPPOSITE, SIDES, WAY_OUT, Side
from visualizer.usercode.game.protocol import SolidKind, in_words

_TITLES = {
    "solid": "Solid",
    "one-way": "Seen to stop it only from above",
    "slope": "Slopes",
    "ragged": "Solid but not shaped like a box, so that only throws are judged",
    "prop": "Not seen to stop it",
}
_MOST_MEANT, _MOST_NAMED, _FEWEST_UNSEEN = 3, 6, 3


def conclusions_of(known: Understanding) -> list[str]:
    """What was worked out about a game, in words for the user to check."""
    if known.survey is None:
        return []
    watched, size = known.watched, f"{number(known.player.width)}x{number(known.player.height)}"
    by_mask = ", by its mask" if watched.mask else ""
    said = [f"The player is {watched.player}, {size}{by_mask}.", _steering(known.controls)]
    if any(held.keys or held.mouse for held in known.opening):
        said.append(f"To get into the game: {', '.join(in_words(known.opening))}.")
    said += _things(known, {} if known.census.has_a_bat else known.survey.props)
    if known.scrolls and watched.anchor:
        tiles = watched.anchor.holder
        said.append(f"It scrolls by moving {tiles}, so places are measured from those.")
    if any(inset := known.kinds.inset):
        said.append(f"It always rests {pair(inset)} px inside solids, which is taken to be meant.")
    if known.census.has_a_bat:
        balls = first_few(sorted({holder for holder, _ in known.census.bodies}), _MOST_NAMED)
        said.append(f"It is a bat, which turns {balls}.")
    if untried := known.survey.untried:
        said.append(f"Not tried, as the game is slow: {first_few(untried, _MOST_NAMED)}.")
    return said


def _steering(controls: Controls) -> str:
    keys = [controls.directions[side] for side in SIDES if side in controls.directions]
    actions = ", ".join(controls.actions)
    steered = f"It is steered with {', '.join(keys)}"
    if not keys:
        return f"It goes along by itself, and is moved with {actions}."
    if controls.turns:
        steered = f"It is turned with {', '.join(keys[:2])} and driven with {', '.join(keys[2:])}"
    return f"{steered}, and also moved with {actions}." if actions else f"{steered}."


def _things(known: Understanding, props: Mapping[SolidKind, Sequence[Thing]]) -> Iterator[str]:
    named, amounts = defaultdict[str, Counter[str]](Counter), Counter(t.kind for t in known.level)
    for kind in known.kinds.solid:
        named[_title(known.kinds.known[kind])][_name_of(kind)] += amounts[kind]
    solid = {thing.box.centre for thing in known.level}
    for kind, things in props.items():
        amount = sum(thing.box.centre not in solid for thing in things)
        if amount > (0 if class_of(kind) else 1):
            named["prop"][_name_of(kind)] += amount
    for title, words in _TITLES.items():
        if named[title]:
            yield f"{words}: {first_few(with_counts(named[title]), _MOST_NAMED)}."


def _name_of(kind: SolidKind) -> str:
    return " in ".join(filter(None, (class_of(kind), kind.holder)))


def _title(conduct: Conduct) -> str:
    if conduct.is_ragged:
        return "ragged"
    return "slope" if conduct.is_sloping else conduct.role


def _ways(sides: Sequence[Side]) -> str:
    return " or ".join(WAY_OUT[OPPOSITE[side]] for side in sides)


@dataclass(frozen=True)
class GameHunt(Hunt[Recording]):
    """What a hunt of a game came to: its finds, its reach, and whether a pass means anything."""

    tries = "keys"
    script: str
    understanding: Understanding
    reach: GameReach
    frames: int
    seconds: float
    """That the search for those took."""
    meant: Sequence[Fault] = ()
    """Leaps that the game seems to make on purpose."""
    lacking: str = ""
    """What some keys made it do that we cannot run."""
    untried: Sequence[tuple[SolidKind, list[Side]]] = ()
    unseen: Sequence[Stop] = ()
    """Faces inside the level that stop the player, where no solid is known."""
    cut_short: str = ""
    """What the clock left no time for."""
    is_too_short: bool = False
    unexamined: int = 0
    """At how many lines it stood still, with no solid known, that we did not go back to."""
    unwalked: Sequence[Side] = ()
    """The ways that their keys never took the player."""
    judged: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For each holder of other bodies, the obstacles that they were held to."""
    told_bodies: str = ""
    is_even: bool = False
    """In a search round a find: whether the player was seen to walk both ways at one pace."""

    def _doubts(self) -> Iterator[str]:
        known = self.understanding
        yield from filter(None, (known.doubt.rstrip("."), self.lacking))
        if self.is_too_short:
            yield f"there was no time {self.cut_short}. Allow more with --seconds"
        # A camera that will not go back is a wall on one side, which moves.
        sides = Counter(stop.side for stop in self.unseen)
        is_a_floor = sides["bottom"] > 1 and not known.controls.is_top_down
        if is_a_floor or (len(sides) > 1 and sides.total() >= _FEWEST_UNSEEN):
            yield (
                f"{count(len(self.unseen), 'face')} stopped the player where we see no solid, as "
                f"at {pair(self.unseen[0].box.origin)}. Name all that is solid with --solids"
            )
        if known.may_be_scenery:
            yield (
                f"{known.watched.player} goes against the keys, and so may be a part of a level "
                "that scrolls. Name the player with --player"
            )
        if self.reach.solids and not self.reach.touched:
            yield "the player touched no solid. Put it beside one with --start"
        for side in self.unwalked:
            yield (
                f"the key {known.controls.directions[side]} never moved the player "
                f"{_ways([side])}. If it is not meant to, name the other keys with --keys"
            )
        for kind, missed in self.untried:
            yield (
                f"the player never met {_name_of(kind)} going {_ways(missed)}. Put it there with "
                "--start, or name all its keys with --keys"
            )
        for thing in known.level:
            is_round_it = not thing.mask and thing.box.contains(known.player.centre)
            if is_round_it and known.kinds.of(thing.kind) == "solid":
                yield (
                    f"the player starts inside {_name_of(thing.kind)}. If only some of that is "
                    "solid at once, say which with --solids"
                )
        if (told := self.told_bodies) and not any(self.judged.values()):
            yield f"we never saw {told} stopped or turned by anything. Check --bodies"
        if self.stop:
            yield "the search did not finish"

    @property
    def summary(self) -> str:
        if doubt := self.understanding.doubt:
            errors = count(len(self.finds), "new error" if self.accepted else "error")
            return f"Found {errors} in {self.script}. Its collisions were not judged, as {doubt}"
        return super().summary

    def _effort(self) -> str:
        played = f"Played {count(self.frames, 'frame')} of {self.script}"
        touched, solids = len(self.reach.touched), len(self.reach.solids)
        if not solids:
            return played
        share = f"{touched:,} of the {count(solids, 'solid')} at its surface"
        return f"{played}, and touched {share} ({touched / solids:.0%})"

    def _remarks(self) -> Iterator[str]:
        if self.cut_short and not self.is_too_short:
            yield f"The clock left no time {self.cut_short}, so another hunt may differ."
        if self.unseen and not (self.serious or self.doubt):
            at = pair(self.unseen[0].box.origin)
            yield f"What stops the player at {at} is no solid that we know, and is untested."
        if self.unexamined and not (self.serious or self.doubt):
            places = count(self.unexamined, "place")
            yield f"We did not look into why it stood still, with no solid near, at {places}."
        if not (self.understanding.repeats and all(find.repeats for find in self.finds)):
            yield "The same keys do not always play the same, so faults are as they were seen."

    @property
    def afterword(self) -> Iterator[str]:
        """Which other bodies were judged, and what a pass rests on, once for each line."""
        known, judged = self.understanding, {name: to for name, to in self.judged.items() if to}
        for name, obstacles in judged.items():
            yield f"Also judged: {name}, against {first_few([*obstacles], _MOST_NAMED)}."
        told = {*judged, *(k.holder for k in known.kinds.solid)}
        told |= {find.case.cast.body for row in self.finds for find in row.members}
        if others := [name for name in known.census.movers if name not in told]:
            yield f"Not judged: {first_few(others, _MOST_NAMED)}."
        by_line = {(fault.cause.file, fault.cause.line): fault for fault in self.meant}
        for fault in [] if self.serious else list(by_line.values())[:_MOST_MEANT]:
            yield f"Taken to be meant: {fault.explanation}"
