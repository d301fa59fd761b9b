"""The resolvers, and which of them a rule set chooses."""

from collections.abc import Callable
from typing import NamedTuple

from visualizer.core.geometry import Box
from visualizer.scenes.model.rules import Rules
from visualizer.scenes.model.steps import Phase
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.resolvers import first_attempts, repaired, wiki
from visualizer.scenes.resolvers.mover import Mover, SlopeTest
from visualizer.scenes.resolvers.verdicts import against_slope


class Resolver(NamedTuple):
    resolve: Callable[[Mover], Box]
    """Where one body ends. It tells the tick of the hits and the steps on the way."""
    phases: tuple[Phase, ...]
    """Of the steps that it records, in order."""
    slope_test: SlopeTest = against_slope
    after_pushes: Callable[[TickState], None] = lambda tick: None
    """Called when bodies have pushed each other, perhaps into a solid."""


RESOLVERS = {
    "limits": Resolver(wiki.resolve, ("vertical", "horizontal", "crush")),
    "horizontal-first": Resolver(
        first_attempts.horizontal_first, ("horizontal", "vertical", "crush")
    ),
    "each-in-turn": Resolver(first_attempts.each_in_turn, ("push-out",)),
    "repaired": Resolver(
        repaired.resolve, ("repair",), repaired.against_slope_only, repaired.repair_pushes
    ),
}


def resolver_of(rules: Rules) -> Resolver:
    is_sideways = rules.resolver == "limits" and rules.first_axis == "horizontal"
    plain = RESOLVERS["horizontal-first" if is_sideways else rules.resolver]
    if not rules.repair:
        return plain
    # The repair follows the plain resolver's passes, in the place of its crush check.
    passes = tuple(phase for phase in plain.phases if phase != "crush")
    return RESOLVERS["repaired"]._replace(phases=(*passes, "repair"))
