"""Sound: whole pixels, one at a time, until the next would overlap."""


def overlaps(x, y, w, h, solid):
    left, top, width, height = solid
    return x < left + width and left < x + w and y < top + height and top < y + h


def move(box, step, solids):
    x, y, w, h = (round(part) for part in box)
    dx, dy = (round(part) for part in step)
    for _ in range(abs(dy)):
        way = 1 if dy > 0 else -1
        if any(overlaps(x, y + way, w, h, solid) for solid in solids):
            break
        y += way
    for _ in range(abs(dx)):
        way = 1 if dx > 0 else -1
        if any(overlaps(x + way, y, w, h, solid) for solid in solids):
            break
        x += way
    return x, y
