"""What each logged box is. The heading decides; or else what the box does; or else its name."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from visualizer.core.geometry import ZERO
from visualizer.platformer.traces.lines import Heading, Role, Trajectory
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.faults import Fault
from visualizer.referee.overlaps import INSIDE_FROM_PX, deepest
from visualizer.referee.solids import OUTWARD, Solid, Solids

_HINTS: dict[Role, re.Pattern[str]] = {
    "none": re.compile(r".*(sensor|probe|feeler|camera|viewport|trigger).*|(ray|check)s?"),
    "prop": re.compile(r"(lift|platform|elevator|door|tile|wall|solid|floor|block)s?"),
}
_NEXT_TO_PX = 1.0


@dataclass
class BoxRecord:
    """All that is known of one box."""

    role: Role
    first_tick: int
    last_tick: int
    is_hinted: bool = False
    """Whether only a word in its name gives it its role."""
    words: Sequence[str] = ()
    is_alive: bool = False
    """Whether it has changed, had a wish or is listed as a body. If not, it may be a coin."""
    has_wished: bool = False
    solitude: int = 0
    """How many more of its moves were away from every body than beside one."""
    withheld: set[str] = field(default_factory=set)
    """The kinds of fault that would be serious if it were known for a body."""

    def may_be_a_body(self, latest: Trajectory) -> bool:
        self.is_alive = self.is_alive or latest.is_lively
        self.has_wished = self.has_wished or latest.wish is not None
        return self.role == "body" or (self.is_hinted and self.is_alive)

    def weighed(self, fault: Fault) -> Fault:
        """A box that has never moved has only minor faults."""
        if fault.is_serious and (self.is_hinted or not self.is_alive):
            self.withheld.add(fault.kind)
        return fault if self.is_alive else replace(fault, is_serious=False)

    @property
    def is_in_doubt(self) -> bool:
        """Whether it may well be a body, and would then fail."""
        if not (self.is_hinted and self.withheld and self.solitude > 0):
            return False
        hints = [_hint_in([word]) for word in self.words]
        # The last word says what a thing is, and a lift or a door may well run into a wall.
        return not all(hints) and (not hints[-1] or self.withheld != {"inside"})


class BoxRoles:
    def __init__(self, heading: Heading) -> None:
        self._heading = heading
        self.records: dict[str, BoxRecord] = {}

    def of(self, name: str) -> Role:
        """A box that was never met has no area, or is a piece of the scenery."""
        return self.records[name].role if name in self.records else "none"

    def meet(self, name: str, tick: int) -> BoxRecord:
        if (record := self.records.get(name)) is None:
            words = re.sub(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])", " ", name).lower().split()
            listed, hint = self._heading.listed_role(name), _hint_in(words)
            is_hinted = bool(hint and not listed)
            record = BoxRecord(listed or hint or "body", tick, tick, is_hinted, words)
            record.is_alive = listed == "body"
            self.records[name] = record
        record.last_tick = tick
        return record

    def weigh(self, name: str, trajectories: Mapping[str, Trajectory], around: Solids) -> None:
        """A box that a solid stops is a body, whatever it is called."""
        record, trajectory = self.records[name], trajectories[name]
        near = trajectory.end.grown(2 * _NEXT_TO_PX)
        beside = {other: way for other, way in trajectories.items() if near.touches(way.end)}
        beside.pop(name, None)
        if any(trajectory.moved):
            record.solitude += -1 if any(self.of(other) == "body" for other in beside) else 1
        # A sensor stops where the larger box that carries it does.
        is_carried = any(
            (other.moved - trajectory.moved).length < TOUCHING_PX
            and math.prod(other.end.size) > math.prod(trajectory.end.size)
            for other in beside.values()
        )
        if not is_carried and _is_stopped(trajectory, around.near(near)):
            record.role, record.is_hinted = "body", False


def _hint_in(words: Sequence[str]) -> Role | None:
    return next((role for role, hint in _HINTS.items() if any(map(hint.fullmatch, words))), None)


def _is_stopped(trajectory: Trajectory, near: Sequence[Solid]) -> bool:
    """Whether it ends clear of all solids, against one that it wished or began to go into."""
    end = trajectory.end
    if deepest(end, near)[0] > INSIDE_FROM_PX:
        return False
    tried = [trajectory.wish or ZERO, *itertools.accumulate(c.moved for c in trajectory.changes)]
    for outward in OUTWARD.values():
        furthest, ahead = max(each.dot(outward) for each in tried), end.moved(outward * _NEXT_TO_PX)
        fell_short = furthest > max(trajectory.moved.dot(outward), 0) + TOUCHING_PX
        if fell_short and any(solid.is_firm and solid.depth(ahead) > TOUCHING_PX for solid in near):
            return True
    return False
