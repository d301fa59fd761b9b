"""Tests only its four corners, so a thin shelf fits between them."""


def overlaps(x, y, w, h, solid):
    left, top, width, height = solid
    corners = [(px, py) for px in (x + 0.01, x + w - 0.01) for py in (y + 0.01, y + h - 0.01)]
    return any(left < px < left + width and top < py < top + height for px, py in corners)


def move(box, step, solids):
    x, y, w, h = box
    dx, dy = step
    x += dx
    for solid in solids:
        if overlaps(x, y, w, h, solid):
            x = solid[0] - w if dx > 0 else solid[0] + solid[2]
    y += dy
    for solid in solids:
        if overlaps(x, y, w, h, solid):
            y = solid[1] - h if dy > 0 else solid[1] + solid[3]
    return x, y
