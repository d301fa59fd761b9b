"""Sound: go to the first contact along the move, then slide with what is left."""

SLACK = 1e-6


def times(start, size, step, low, length):
    """When the box begins and ends overlapping a solid on one axis, as shares of the step."""
    near, far = low - size - start, low + length - start
    if step == 0:
        return (-1e9, 1e9) if near < -SLACK and far > SLACK else (1e9, -1e9)
    return min(near / step, far / step), max(near / step, far / step)


def move(box, step, solids):
    x, y, w, h = box
    dx, dy = step
    for _ in range(3):
        first, is_wall = 1, None
        for left, top, width, height in solids:
            enter_x, leave_x = times(x, w, dx, left, width)
            enter_y, leave_y = times(y, h, dy, top, height)
            enter, speed = max((enter_x, abs(dx)), (enter_y, abs(dy)))
            if enter < min(first, leave_x, leave_y) and enter * speed >= -SLACK:
                # At an exact corner, try the other way first: it may be the seam of a flat surface.
                is_corner = abs(enter_x - enter_y) < SLACK
                first, is_wall = enter + is_corner * SLACK / 1000, enter_x > enter_y
        x, y = x + dx * first, y + dy * first
        if is_wall is None:
            break
        dx, dy = (0, dy * (1 - first)) if is_wall else (dx * (1 - first), 0)
    return x, y
