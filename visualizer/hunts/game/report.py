"""What a hunt of a game came to: its finds, its reach, and whether a pass means anything."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from visualizer.core.text import count, first_few
from visualizer.guests.game_protocol import Sort
from visualizer.hunts.game.casting import Understanding
from visualizer.hunts.game.choices import likeliest_solids
from visualizer.hunts.game.finds import GameFind
from visualizer.hunts.game.reach import GameReach
from visualizer.referee.fault import Fault
from visualizer.solids.sides import OPPOSITE, WAY_OUT

INTERRUPTED = "it was interrupted"
_MOST_MEANT = 3


@dataclass(frozen=True)
class GameHunt:
    script: str
    understanding: Understanding
    reach: GameReach
    frames: int
    seconds: float
    """That the search for those took."""
    finds: Sequence[GameFind] = ()
    meant: Sequence[Fault] = ()
    """Leaps that the game seems to make on purpose."""
    stop: str = ""
    """Why it ended early."""
    accepted: int = 0
    lacking: str = ""
    """What some keys made it do that we cannot run."""

    @property
    def is_interrupted(self) -> bool:
        return self.stop == INTERRUPTED

    @property
    def serious(self) -> int:
        return sum(find.fault.is_serious for find in self.finds)

    @property
    def doubt(self) -> str:
        """Why finding nothing would mean nothing."""
        return next(self._doubts(), "")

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
        words = f"Played {count(self.frames, 'frame')} of {self.script}"
        if (reach := self.reach).solids:
            share, solids = (
                len(reach.touched) / len(reach.solids),
                count(len(reach.solids), "solid"),
            )
            words += (
                f", and touched {len(reach.touched):,} of the {solids} at its surface ({share:.0%})"
            )
        if self.serious:
            minor = len(self.finds) - self.serious
            words += (
                f": {count(self.serious, 'serious fault')}{f' and {minor} minor' * bool(minor)}."
            )
        elif self.doubt:
            words += f". There is no verdict, as {self.doubt}."
        else:
            words += (
                f". It found no {'new ' * bool(self.accepted)}serious fault; other keys may "
                "still fail."
            )
        return " ".join([words, *self._remarks()])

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
        if not (self.understanding.repeats and all(find.recording.repeats for find in self.finds)):
            yield "The same keys do not always play the same, so faults are as they were seen."
        if self.stop:
            yield f"It stopped early, as {self.stop}."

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
    faults = [find.recording.fault for find in finds]
    roots = {(f.file, f.line): (f.root.file, f.root.line) for f in faults[::-1] if f.root}
    for fault in faults:
        chain = [(fault.file, fault.line)]
        while chain[-1] in roots and roots[chain[-1]] not in chain:
            chain.append(roots[chain[-1]])
        yield chain[-1]
