"""Moves along both axes before it looks, so a wall is taken for a floor."""


def overlaps(x, y, w, h, solid):
    left, top, width, height = solid
    return x < left + width and left < x + w and y < top + height and top < y + h


def move(box, step, solids):
    x, y, w, h = box
    dx, dy = step
    x += dx
    y += dy
    for solid in solids:
        if overlaps(x, y, w, h, solid):
            if dy > 0:
                y = solid[1] - h
            elif dy < 0:
                y = solid[1] + solid[3]
            else:
                x = solid[0] - w if dx > 0 else solid[0] + solid[2]
    return x, y
