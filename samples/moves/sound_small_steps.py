"""Sound, on slopes and one-way platforms too: steps of at most a pixel, halved near a solid."""

import math

SLACK = 1e-6


def overlaps(x, y, w, h, solid):
    left, top, width, height = solid
    if min(left + width - x, x + w - left, top + height - y, y + h - top) <= SLACK:
        return False
    corners = solid.corners or []
    for (ax, ay), (bx, by) in zip(corners, corners[1:] + corners[:1], strict=True):
        # Corners go clockwise, so the box is outside if all of it is left of one edge.
        points = ((x, y), (x + w, y), (x, y + h), (x + w, y + h))
        if all((bx - ax) * (py - ay) - (by - ay) * (px - ax) <= SLACK for px, py in points):
            return False
    return True


def move(box, step, solids):
    x, y, w, h = box

    def is_free(to_x, to_y):
        return not any(
            overlaps(to_x, to_y, w, h, solid)
            and (not solid.one_way or (to_y > y and y + h <= solid[1] + SLACK))
            for solid in solids
        )

    pieces = math.ceil(max(abs(step[0]), abs(step[1]), 1))
    for _ in range(pieces):
        dx, dy = step[0] / pieces, step[1] / pieces
        climb = next((up for up in (0, abs(dx)) if is_free(x + dx, y - up)), None)
        if climb is not None:
            x, y = x + dx, y - climb
        for share in (1, 0.5, 0.25, 0.125):
            if is_free(x, y + dy * share):
                y += dy * share
                break
    return x, y
