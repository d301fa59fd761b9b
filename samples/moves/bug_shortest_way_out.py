"""Leaves each solid by the shortest way, which at a seam is backwards."""


def overlaps(x, y, w, h, solid):
    left, top, width, height = solid
    return x < left + width and left < x + w and y < top + height and top < y + h


def move(box, step, solids):
    x, y, w, h = box
    x += step[0]
    y += step[1]
    for solid in solids:
        if overlaps(x, y, w, h, solid):
            left, top, width, height = solid
            dx = min(left - w - x, left + width - x, key=abs)
            dy = min(top - h - y, top + height - y, key=abs)
            if abs(dx) < abs(dy):
                x += dx
            else:
                y += dy
    return x, y
