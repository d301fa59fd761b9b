"""What a hunt of a game came to: what it understood, how far it got, and its verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import count, first_few, number, pair, with_counts
from visualizer.hunts.game.choices import likeliest_solids
from visualizer.hunts.game.frames import Controls
from visualizer.hunts.game.guessing.evidence import GameRole
from visualizer.hunts.game.guessing.understanding import Understanding
from visualizer.hunts.game.recording import GameFind, Recording
from visualizer.hunts.pipeline import Hunt
from visualizer.referee.faults import Fault
from visualizer.referee.solids import OPPOSITE, SIDES, WAY_OUT
from visualizer.usercode.game.protocol import Sort, in_words

_TITLES = {
    "solid": "Solid",
    "moving": "Solid and moving",
    "one-way": "Seen to stop it only from above",
    "ragged": "Solid but not shaped like its box, so that only throws are judged",
    "sloped": "Slopes, whose surface we cannot see and do not judge",
    "prop": "Not seen to stop it",
}
_MOST_MEANT = 3


class GameReach(NamedTuple):
    """How much of a game's level a hunt has reached."""

    solids: list[Box]
    """Those at rest that have a face in the open."""
    touched: list[Box]
    buried: list[Box]
    """The others, which the player could not touch."""
    places: list[Box]

    @staticmethod
    def of(understanding: Understanding) -> "GameReach":
        roles, places = understanding.roles, understanding.explorer.places()
        fixed = (
            t.box
            for t in understanding.level
            if roles.of(t.sort) != "prop" and not roles.is_moving(t)
        )
        solids = _in_the_open(every := {*fixed, *understanding.explorer.solids})
        touched = _touched(solids, places, understanding.player)
        return GameReach(solids, touched, sorted(every.difference(solids)), places)

    @property
    def bounds(self) -> Box:
        return Box.covering([*self.solids, *self.places] or [Box(0, 0, 320, 192)])


def _in_the_open(boxes: set[Box]) -> list[Box]:
    """Without the tiles that have a neighbour, or the level's edge, on each side."""
    whole = Box.covering(boxes) if boxes else Box(0, 0, 0, 0)

    def is_open(box: Box, across: int, down: int) -> bool:
        beside = box.moved(Vec(across * box.width, down * box.height))
        return beside not in boxes and (beside.overlap(whole) is not None or down < 0)

    return sorted(
        b for b in boxes if any(is_open(b, *way) for way in ((0, -1), (0, 1), (-1, 0), (1, 0)))
    )


def _touched(solids: Sequence[Box], places: Sequence[Box], player: Box) -> list[Box]:
    middles = np.array([place.centre for place in places]).reshape(-1, 2)
    reach = np.array(player.size) / 2 + (places[0].width if places else 0)
    within = (np.abs(middles - box.centre) <= reach + np.array(box.size) / 2 for box in solids)
    return [box for box, near in zip(solids, within, strict=True) if near.all(axis=1).any()]


def conclusions_of(understanding: Understanding) -> list[str]:
    """What was worked out about a game, in words for the user to check."""
    if understanding.doubt:
        return []
    roles, watched, player = understanding.roles, understanding.watched, understanding.player
    firm = (sort for sort, role in roles.known.items() if role != "prop")
    by_mask = ", by its mask" if any(sort.sources in roles.masked for sort in firm) else ""
    size = f"{number(player.width)}x{number(player.height)}"
    said = [f"The player is {watched.player}, {size}{by_mask}.", _steering(understanding.controls)]
    if any(held.keys or held.mouse for held in understanding.opening):
        said.append(f"To get into the game: {', '.join(in_words(understanding.opening))}.")
    said += _things(understanding)
    if understanding.scrolls:
        said.append(f"It scrolls by moving {watched.anchor}, so places are measured from those.")
    if any(inset := roles.inset):
        said.append(f"It always rests {pair(inset)} px inside solids, which is taken to be meant.")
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


def _things(understanding: Understanding) -> Iterator[str]:
    roles, kinds = understanding.roles, defaultdict[str, Counter[str]](Counter)
    sizes = Counter(source for thing in understanding.level for source in thing.sort.sources)
    amounts = Counter((thing.sort, roles.is_moving(thing)) for thing in understanding.level)
    for sort, role in roles.known.items():
        place = min(sort.sources, key=sizes.__getitem__)
        name = " in ".join(filter(None, (sort.class_name, place)))
        # Boxes that are made afresh for each test cannot be counted.
        is_listed = place in understanding.watched.solids
        if role != "prop" or (
            is_listed
            and (sort.class_name or (place in understanding.inventory.groups and "[" not in place))
        ):
            ways = [each for each in (False, True) if amounts[sort, each]] or [roles.may_move(sort)]
            for is_moving in ways:
                kinds[_title(sort, role, is_moving)][name] += amounts[sort, is_moving] * is_listed
    for title, words in _TITLES.items():
        if kinds[title]:
            yield f"{words}: {first_few(with_counts(kinds[title]), 6)}."


def _title(sort: Sort, role: GameRole, is_moving: bool) -> str:
    if sort.is_sloped:
        return "sloped"
    if role != "prop" and sort.is_ragged:
        return "ragged"
    return "moving" if role == "solid" and is_moving else role


@dataclass(frozen=True)
class GameHunt(Hunt[Recording]):
    tries = "keys"
    """What a hunt of a game came to: its finds, its reach, and whether a pass means anything."""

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

    def _doubts(self) -> Iterator[str]:
        yield from filter(None, (self.understanding.doubt.rstrip("."), self.lacking))
        roles = self.understanding.roles
        firm = [sort for sort, role in roles.known.items() if role != "prop"]
        if not firm:
            yield "nothing was seen to stop the player"
        if not self.reach.touched and not any(map(roles.may_move, firm)):
            yield "the player touched no solid"
        if all(sort.is_ragged for sort in firm):
            yield "its solids are not shaped like their boxes, so that only a throw can be seen"
        if faces := roles.unseen_faces:
            yield (
                f"{count(faces, 'face')} stopped the player where we see no solid. Give its hitbox "
                "with --player, or what is solid, as in --solids "
                f'"{likeliest_solids(self.understanding.inventory)}"'
            )
        if leapt := roles.leapt:
            yield (
                f"the player jumped clean through {_named(leapt)}, and we cannot tell a one-way "
                "platform from a tunnel. If that is solid all round, say so with --solids"
            )
        if unsure := roles.inconsistent:
            yield (
                f"the player is stopped by {_named(unsure)} at some times and goes through at "
                "others. If that should be solid, say so with --solids"
            )
        if buried := roles.buried_in:
            yield (
                f"the player is inside {_named(buried)} for much of the time. If only some of that "
                "is solid at once, say which with --solids"
            )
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
        share = (
            f"{touched:,} of the {count(solids, 'solid')} at its surface ({touched / solids:.0%})"
        )
        return f"{played}, and touched {share}"

    def _remarks(self) -> Iterator[str]:
        for (file, line), times in Counter(_first_lines(self.finds)).most_common(1):
            if times > 1 and file:
                yield (
                    f"{times} of the finds go back to line {line} of {file}, and may have one "
                    "cause."
                )
        if not (self.serious or self.doubt) and (sides := self.understanding.roles.never_stopped):
            ways = " or ".join(WAY_OUT[OPPOSITE[side]] for side in sides)
            yield f"No solid was seen to stop the player going {ways}, so that is untested."
        if not self.serious and any(sort.is_sloped for sort in self.understanding.roles.known):
            yield "It did not judge the slopes."
        if not (self.understanding.repeats and all(find.repeats for find in self.finds)):
            yield "The same keys do not always play the same, so faults are as they were seen."

    @property
    def excuses(self) -> list[str]:
        """What a pass rests on, once for each line."""
        by_line = {(fault.cause.file, fault.cause.line): fault for fault in self.meant}
        faults = [] if self.serious else list(by_line.values())
        return [f"Taken to be meant: {fault.explanation}" for fault in faults[:_MOST_MEANT]]


def _named(sorts: Sequence[Sort]) -> str:
    return first_few(sorted({sort.sources[0] for sort in sorts}), 3)


def _first_lines(finds: Sequence[GameFind]) -> Iterator[tuple[str | None, int | None]]:
    """For each, the end of the chain of lines that it began with."""
    causes = [find.fault.cause for find in finds]
    roots = {(f.file, f.line): (f.root.file, f.root.line) for f in causes[::-1] if f.root}
    for cause in causes:
        chain = [(cause.file, cause.line)]
        while chain[-1] in roots and roots[chain[-1]] not in chain:
            chain.append(roots[chain[-1]])
        yield chain[-1]
