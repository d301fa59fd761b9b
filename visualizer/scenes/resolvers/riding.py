"""Being carried by the moving solid that a body stood on when the tick began."""

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.model.clearance import TOUCHING_PX, depth_inside
from visualizer.scenes.model.steps import Carried
from visualizer.scenes.resolvers.mover import Mover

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
    for solid in tick.blockers_in(feet.grown(tick.fastest), mover.grid, mover.index):
        movement = tick.displacement_of(solid.owner)
        stood = start.moved(movement)
        is_floor = solid.tile is None or solid.tile.one_way in (None, "top", "slope")
        is_under = depth_inside(stood.moved(Vec(0, _FOOTING_PX)), solid) > TOUCHING_PX
        if is_floor and is_under and depth_inside(stood, solid) <= TOUCHING_PX:
            offers.append(movement)
    # The floor that ends highest bears the body, and one at rest before one that slides.
    carry = min(offers, key=lambda offer: (offer.y, abs(offer.x)), default=ZERO)
    return Vec(carry.x, min(carry.y, 0)) if mover.movement.y < 0 else carry
