"""Cuts its position to whole pixels, as pygame.Rect does, so left is quicker than right."""


def overlaps(x, y, w, h, solid):
    left, top, width, height = solid
    return x < left + width and left < x + w and y < top + height and top < y + h


def move(box, step, solids):
    x, y, w, h = box
    dx, dy = step
    x = int(x + dx)
    for solid in solids:
        if overlaps(x, y, w, h, solid):
            x = solid[0] - w if dx > 0 else solid[0] + solid[2]
    y = int(y + dy)
    for solid in solids:
        if overlaps(x, y, w, h, solid):
            y = solid[1] - h if dy > 0 else solid[1] + solid[3]
    return x, y
