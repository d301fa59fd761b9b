"""A move function for Collision Visualizer. Put your game's collision code in its place."""

MARGIN = 1e-6  # So that a rounding error is not taken for an overlap.


def move(box, step, solids):
    """box and each solid are (left, top, width, height), and step is (dx, dy), with y down.

    A solid also has .one_way, such as "top", and .corners if it is a slope.
    Return the body's new left and top.
    To remember things between ticks, take a fourth argument, state. It is a dict.
    """
    (x, y, w, h), (dx, dy) = box, step
    x += dx
    for solid in solids:
        if dx and overlaps(x, y, w, h, solid):
            x = solid[0] - w if dx > 0 else solid[0] + solid[2]
    y += dy
    for solid in solids:
        if dy and overlaps(x, y, w, h, solid):
            y = solid[1] - h if dy > 0 else solid[1] + solid[3]
    return x, y


def overlaps(x, y, w, h, solid):
    left, top, width, height = solid
    across = min(x + w, left + width) - max(x, left)
    down = min(y + h, top + height) - max(y, top)
    return across > MARGIN and down > MARGIN
