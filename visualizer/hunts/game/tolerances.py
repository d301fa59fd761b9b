"""How near is near enough, in a game. Each length is a share of the body, or comes of rounding."""

from visualizer.core.geometry import Box

PIXEL = 1.0
"""pygame's rectangles hold whole pixels, so two places that mean the same may be this far apart."""
FLUSH_PX = 2 * PIXEL + 0.01
"""A body is at a face within this: a pixel of rounding, and one that a game keeps as a margin."""
SAME_PX = PIXEL / 2
"""Two runs that differ by less would be drawn alike."""
SMALLEST_UNIT_PX = 2 * PIXEL
"""Of a place that is in tiles. What follows a place by less is a background, or a slow camera."""

FULL_SHARE = 0.9
"""A mask that fills so much of its box is a block with rounded corners."""
SHAPE_SHARE = 1 / 8
"""Of a solid's height. A less deep landing is a fall that was not put back, not a shape."""
WHOLE_CELL_SHARE = 0.75
"""A player whose every step is so much of its size moves by cells, and cannot end nearer a wall."""
LOOK_AHEAD_SHARE = 1 / 4
"""Of the body. A solid that is further ahead of a stop is unlikely to have caused it."""
SENSOR_SHARE = 0.2
"""A box with less of the player's area, or that is thinner, only feels for a floor or a wall."""
BLINK_SHARE = 0.1
"""A box that shrinks to less of its area is that of a picture which blinks, and is no hitbox."""
LARGEST_BODY_SHARE = 0.5
"""Of the window. A larger box that goes with the player is its camera."""
SCROLLED_SHARE = 0.7
"""When so many of a list's members move alike at a key, it is the view that has moved."""
KEPT_SPEED_SHARE = 0.4
"""A leap that keeps so much of its speed is a jump or a dash. A push-out keeps none."""
KEPT_NUDGE_SHARE = 0.75
"""A place keeps so much of a nudge for three frames. A speed with friction does not."""
KEPT_LIFT_SHARE = 0.4
"""The same for a nudge up off the ground, which gravity takes back."""
DRIFT_SHARE = 0.15
"""What follows a place keeps its distance within this. A nudged speed gains half as much again."""


def leap_of(body: Box, axis: int) -> float:
    """A move of half the body is the least that a player sees as a jump, and not as motion."""
    return body.size[axis] / 2


def reach_of(body: Box) -> float:
    """What a solid does to a body stays within this of it. A door or a respawn goes further.

    A body that is only a point is given the size of a small tile.
    """
    return max(*body.size, 16)


def longest_step_of(body: Box) -> float:
    """Even a body that has run wild goes no further in a frame, so more is a door or a wrap."""
    return max(8 * reach_of(body), 200)
