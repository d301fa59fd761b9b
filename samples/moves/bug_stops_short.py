"""Drops the step on an axis that would overlap, and does not close the distance."""


def overlaps(x, y, w, h, solid):
    left, top, width, height = solid
    return x < left + width and left < x + w and y < top + height and top < y + h


def move(box, step, solids):
    x, y, w, h = box
    dx, dy = step
    if not any(overlaps(x + dx, y, w, h, solid) for solid in solids):
        x += dx
    if not any(overlaps(x, y + dy, w, h, solid) for solid in solids):
        y += dy
    return x, y
