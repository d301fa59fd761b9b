"""The resolvers, and which of them a rule set chooses."""

from collections.abc import Callable
from typing import NamedTuple

from visualizer.core.geometry import Box
from visualizer.platformer.pipeline import causes, first_attempts, own_function, repaired, wiki
from visualizer.platformer.pipeline.mover import Mover
from visualizer.platformer.pipeline.state import TickState
from visualizer.platformer.pipeline.steps import Phase
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.faults import Cause, Fault

Explain = Callable[[TickState, int, Fault], Cause]


class Resolver(NamedTuple):
    resolve: Callable[[Mover], Box]
    """Where one body ends. It tells the tick of the hits and the steps on the way."""
    phases: tuple[Phase, ...]
    """Of the steps that it records, in order."""
    after_pushes: Callable[[TickState], None] = lambda tick: None
    """Called when bodies have pushed each other, perhaps into a solid."""
    has_shortcut: bool = False
    explain: Explain = causes.explain


RESOLVERS = {
    "limits": Resolver(wiki.resolve, ("vertical", "horizontal", "crush"), has_shortcut=True),
    "horizontal-first": Resolver(
        first_attempts.horizontal_first, ("horizontal", "vertical", "crush")
    ),
    "each-in-turn": Resolver(first_attempts.each_in_turn, ("push-out",)),
    "own": Resolver(own_function.resolve, ("move",), explain=own_function.explain),
    "repaired": Resolver(repaired.resolve, ("repair",), repaired.repair_pushes),
}


def resolver_of(scene: Scene) -> Resolver:
    if scene.move:
        return RESOLVERS["own"]
    rules = scene.rules
    is_sideways = rules.resolver == "limits" and rules.first_axis == "horizontal"
    plain = RESOLVERS["horizontal-first" if is_sideways else rules.resolver]
    if not rules.repair:
        return plain
    # The repair follows the plain resolver's passes, in the place of its crush check.
    passes = tuple(phase for phase in plain.phases if phase != "crush")
    return RESOLVERS["repaired"]._replace(phases=(*passes, "repair"))
