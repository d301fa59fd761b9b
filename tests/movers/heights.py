"""It keeps the middle of the feet in a dict, and walks up slopes and pixels by their heights."""

import math

HAIR = 1e-6


def extent(solid, low, high):
    """The top and the bottom of a solid between two verticals."""
    left, top, width, height = solid
    low, high = max(low, left), min(high, left + width)
    if high - low <= HAIR:
        return None
    if not solid.corners:
        return top, top + height
    heights = []
    for (x0, y0), (x1, y1) in zip(
        solid.corners, solid.corners[1:] + solid.corners[:1], strict=True
    ):
        if x0 != x1:
            heights += [y0 + (y1 - y0) * (x - x0) / (x1 - x0) for x in (low, high)]
    return min(heights), max(heights)


def extents(body, x, solids):
    found = [extent(solid, x - body["w"] / 2, x + body["w"] / 2) for solid in solids]
    return [each for each in found if each]


def tops_met(body, x, feet, solids):
    spans = extents(body, x, solids)
    return [top for top, bottom in spans if top + HAIR < feet and feet - body["h"] < bottom - HAIR]


def stride(body, dx, walls):
    x = body["x"] + dx
    feet = min(tops_met(body, x, body["feet"], walls), default=body["feet"])
    if body["feet"] - feet > 2 or tops_met(body, x, feet, walls):
        return
    body["x"] = x
    body["feet"] = feet


def move(box, step, solids):
    body = {"x": box[0] + box[2] / 2, "feet": box[1] + box[3], "w": box[2], "h": box[3]}
    walls = [solid for solid in solids if not solid.one_way]
    strides = math.ceil(abs(step[0]) * 2)
    for _ in range(strides):
        stride(body, step[0] / strides, walls)
    dy = step[1]
    for top, _ in extents(body, body["x"], solids):
        if top >= body["feet"] - HAIR:
            dy = min(dy, top - body["feet"])
    for _, bottom in extents(body, body["x"], walls):
        if bottom <= body["feet"] - body["h"] + HAIR:
            dy = max(dy, bottom - body["feet"] + body["h"])
    body["feet"] += dy
    return body["x"] - body["w"] / 2, body["feet"] - body["h"]
