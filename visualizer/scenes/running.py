"""Running a scene tick after tick, with the input that it scripts."""

from collections.abc import Iterator, Mapping

from visualizer.core import limits
from visualizer.scenes.model.rules import RuleValue
from visualizer.scenes.model.scene import Scene, with_rules
from visualizer.scenes.model.world import World, first_world
from visualizer.scenes.result import Tick
from visualizer.scenes.tick import run_tick


def run_scene(
    scene: Scene,
    ticks: int,
    *,
    rules: str | None = None,
    overrides: Mapping[str, RuleValue] | None = None,
) -> Iterator[Tick]:
    """Run a scene from its start, with the input that it scripts."""
    limits.TICKS.check("ticks", ticks)
    return ticks_from(with_rules(scene, rules, overrides), first_world(scene), ticks)


def ticks_from(scene: Scene, world: World, count: int) -> Iterator[Tick]:
    for _ in range(count):
        tick = run_tick(scene, world, scene.keys_in(world.tick + 1))
        world = tick.after
        yield tick
