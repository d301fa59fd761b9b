"""Being carried by the moving solid that a body stood on when the tick began."""

from collections import defaultdict

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.model.steps import Carried
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.resolvers.mover import Mover
from visualizer.solids.clearance import TOUCHING_PX
from visualizer.solids.solid import Owner

_FOOTING_PX = 0.5


def ride_along(mover: Mover) -> None:
    if any(carry := carry_of(mover)):
        mover.box, mover.tick.carries[mover.index] = mover.box.moved(carry), carry
        mover.tick.record(Carried("destinations", mover.index, mover.box, carry))


def carry_of(mover: Mover) -> Vec:
    """A body that jumps is not held down by a floor that sinks."""
    tick, start = mover.tick, mover.start
    if not tick.fastest:
        return ZERO
    feet = Box(start.left, start.bottom - _FOOTING_PX, start.width, 2 * _FOOTING_PX)
    offers = []
    for solid in mover.solids.firm_near(feet.grown(tick.fastest)):
        stood = start.moved(solid.movement)
        is_floor = solid.one_way in (None, "top", "slope")
        is_under = solid.depth(stood.moved(Vec(0, _FOOTING_PX))) > TOUCHING_PX
        if is_floor and is_under and solid.depth(stood) <= TOUCHING_PX:
            offers.append(solid.movement)
    # The floor that ends highest bears the body, and one at rest before one that slides.
    carry = min(offers, key=lambda offer: (offer.y, abs(offer.x)), default=ZERO)
    return Vec(carry.x, min(carry.y, 0)) if mover.wish.y < 0 else carry


def carries_from_last_tick(tick: TickState, wanted: list[Vec]) -> dict[int, Vec]:
    """Platforms offer their step to last tick's riders, who pass it on up the stack."""
    riders = defaultdict(list)
    for ground, rider in tick.world.rides:
        riders[ground].append(rider)
    sources = [
        (Owner("object", i), wanted[i]) for i, group in enumerate(tick.groups) if group == "static"
    ]
    moving = zip(tick.scene.maps.moving, tick.map_moves, strict=True)
    sources += [(Owner("tilemap", layer), step) for layer, step in moving if any(step)]

    offers: defaultdict[int, dict[Owner, Vec]] = defaultdict(dict)
    for source, step in sources:
        grounds = [source]
        while grounds:
            ground = grounds.pop()
            for rider in riders.get(ground, ()):
                # Only the first offer from each ground counts.
                if ground not in offers[rider]:
                    offers[rider][ground] = step
                    grounds.append(Owner("object", rider))
    return {rider: min(made.values(), key=lambda step: step.y) for rider, made in offers.items()}
