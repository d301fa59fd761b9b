"""One tick: a function of the scene, the world before it and the keys held."""

from visualizer.scenes.faults.watching import referee_phase
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.steps import Milestone
from visualizer.scenes.model.tick_state import OverloadError, TickState
from visualizer.scenes.model.world import World
from visualizer.scenes.pipeline.attributes import tile_attribute_phase
from visualizer.scenes.pipeline.commit import move_to_destinations
from visualizer.scenes.pipeline.destinations import calculate_destinations
from visualizer.scenes.pipeline.pairs import inter_object_phase
from visualizer.scenes.pipeline.result import Tick
from visualizer.scenes.pipeline.solids import solid_phase
from visualizer.scenes.pipeline.touchables import touchable_phase
from visualizer.scenes.resolvers.registry import resolver_of


def run_tick(scene: Scene, before: World, keys: int, record: bool = False) -> Tick:
    """The six steps of "Sketch of the algorithm" on SuperTux's wiki."""
    tick = TickState(scene, before, keys, [Milestone("start")] if record else None)
    resolver = resolver_of(scene)
    try:
        if not before.failure:
            calculate_destinations(tick)
            solid_phase(tick, resolver)
            tile_attribute_phase(tick)
            touchable_phase(tick)
            inter_object_phase(tick, resolver)
            referee_phase(tick, resolver.explain)
    except OverloadError as error:
        tick = TickState(scene, before, keys, [Milestone("start")] if record else None)
        tick.failure = f"the run is ended, as {error}"
    after = move_to_destinations(tick)
    return Tick(scene, before, after, dict(tick.reports), tick.steps or [])
