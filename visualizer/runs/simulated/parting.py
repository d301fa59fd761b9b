"""Where two runs of one scene first differ."""

from visualizer.core.progress import Progress
from visualizer.runs.run import Divergence
from visualizer.runs.simulated.events import involves
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.steps import BodyStep, Step, Tested
from visualizer.scenes.model.world import first_world
from visualizer.scenes.result import Tick
from visualizer.scenes.running import ticks_from
from visualizer.scenes.tick import run_tick

_APART_PX = 0.01


def first_divergence(
    ours: Scene, theirs: Scene, count: int, progress: Progress
) -> Divergence | None:
    """The first tick in which they move a body, or report on it, differently."""
    for ticks in zip(*(ticks_from(s, first_world(s), count) for s in (ours, theirs)), strict=True):
        progress((number := ticks[0].tick) / count)
        for index, body in enumerate(ours.bodies):
            here, there = (tick.after.states[index].box.origin for tick in ticks)
            told = [
                {(s, hit.crush) for hit in t.report(index).hits for s in hit.sides} for t in ticks
            ]
            if (here - there).length > _APART_PX or told[0] != told[1]:
                one, other = (
                    run_tick(t.scene, t.before, ours.keys_in(number), True) for t in ticks
                )
                return Divergence(number, body.name, _divergence_step(one, other, index))
    return None


def _divergence_step(ours: Tick, theirs: Tick, body: int) -> int:
    """The index of our first step for a body that has no like in the other run."""
    others = [step for step in theirs.steps if involves(step, body)]
    own = ((index, step) for index, step in enumerate(ours.steps) if involves(step, body))
    return next(
        (i for i, step in own if not any(_alike(step, other) for other in others)),
        len(ours.steps) - 1,
    )


def _alike(one: Step, other: Step) -> bool:
    if type(one) is not type(other) or one.phase != other.phase:
        return False
    if isinstance(one, Tested) and isinstance(other, Tested):
        sights = [
            (s.solid.owner, s.solid.cell, s.verdict.kind, list(s.verdict.constraints))
            for s in (one, other)
        ]
        if sights[0] != sights[1]:
            return False
    return (
        isinstance(one, BodyStep)
        and isinstance(other, BodyStep)
        and (one.box.origin - other.box.origin).length <= _APART_PX
    )
