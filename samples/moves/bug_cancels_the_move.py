"""Takes the whole move back on any overlap, so it sticks to floors and walls."""


def overlaps(x, y, w, h, solid):
    left, top, width, height = solid
    return x < left + width and left < x + w and y < top + height and top < y + h


def move(box, step, solids):
    x, y, w, h = box
    dx, dy = step
    if any(overlaps(x + dx, y + dy, w, h, solid) for solid in solids):
        return x, y
    return x + dx, y + dy
