"""The simpler game, if there is one, that a function with faults was written for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from visualizer.core.progress import Progress
from visualizer.hunts.function.finds import FunctionFind
from visualizer.hunts.function.hunting import HuntOptions, is_sound
from visualizer.platformer.scenes.scene import Scene


class GameTerms(NamedTuple):
    tile: float = 0
    """The size of the whole tiles that its levels are made of."""
    is_in_whole_pixels: bool = False


def terms_for(
    finds: Sequence[FunctionFind],
    levels: tuple[Scene, Scene | None],
    options: HuntOptions,
    progress: Progress,
) -> GameTerms | None:
    """On which it has no serious fault. The second of `levels` is the first in whole tiles."""
    level, tiled = levels
    cases = [find.case for find in finds if find.is_serious]
    for terms in _simpler(tiled, options) if cases and level.move else ():
        if not any(_keeps_to(case, terms) for case in cases):
            unit = 1 if terms.is_in_whole_pixels else options.step_unit
            scene = tiled if tiled and terms.tile else level
            if is_sound(scene, replace(options, step_unit=unit), progress):
                return terms
    return None


def _simpler(tiled: Scene | None, options: HuntOptions) -> Iterator[GameTerms]:
    if not options.step_unit and max(options.max_step or (1,)) >= 1:
        yield GameTerms(0, True)
    if tiled:
        tile = tiled.tilemaps[0].tile_size.x
        yield GameTerms(tile)
        if not options.step_unit:
            yield GameTerms(tile, True)


def _keeps_to(case: Scene, terms: GameTerms) -> bool:
    body, *objects = case.bodies
    numbers = (part for each in (body.box.origin, body.velocity, *body.wishes) for part in each)
    is_whole = body.behaviour != "player" and not any(part % 1 for part in numbers)
    return not (terms.tile and objects) and (is_whole or not terms.is_in_whole_pixels)
