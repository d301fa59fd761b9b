"""What a run shows. A pass means that bodies were judged against solids, and were sound."""

from collections.abc import Sequence
from typing import NamedTuple

from visualizer.core.text import count, first_few
from visualizer.referee.groups import FaultGroup

_MOST_NAMED = 6


class Coverage(NamedTuple):
    bodies: Sequence[str]
    solids: int
    doubts: Sequence[str] = ()
    """Why finding no fault would mean nothing, each to follow a colon."""
    unjudged: Sequence[str] = ()
    """Boxes that moved, and that their names alone kept from being judged."""
    has_wishes: bool = True
    respawns: int = 0


class Verdict(NamedTuple):
    cast: Coverage
    ticks: int
    faults: Sequence[FaultGroup]
    accepted: int = 0
    """How many more there are, which are known and meant."""

    @property
    def serious(self) -> int:
        return sum(group.is_serious for group in self.faults)

    @property
    def is_a_pass(self) -> bool:
        return not self.serious and not self.cast.doubts

    def __str__(self) -> str:
        cast, minor = self.cast, len(self.faults) - self.serious
        bodies = first_few(cast.bodies, _MOST_NAMED) or "no body"
        bodies += f" ({len(cast.bodies):,} bodies)" * (len(cast.bodies) > _MOST_NAMED)
        judged = f"{count(self.ticks, 'tick')} of {bodies} against {count(cast.solids, 'solid')}"
        if self.serious:
            found = count(self.serious, "serious fault") + f" and {minor:,} minor" * bool(minor)
            words = f"found {found} in {judged}."
        elif cast.doubts:
            words = f"no verdict on {judged}: {'; and '.join(cast.doubts)}."
        elif minor:
            words = f"no serious fault was found in {judged}, and {minor:,} minor."
        else:
            words = f"no {'new ' * bool(self.accepted)}fault was found in {judged}."
        if cast.respawns:
            words += (
                f" The game put a body somewhere else {count(cast.respawns, 'time')}, as at a "
                "respawn."
            )
        if cast.unjudged:
            words += f" Not judged, because of its name: {first_few(cast.unjudged, _MOST_NAMED)}."
        if cast.bodies and not cast.has_wishes:
            words += " With no velocity to go by, a snag, a gap or a bias could not be seen."
        return words
