"""Everything is a dict with its middle and its size, and overlaps are undone the shortest way."""

import pygame


def thing(x, y, w, h):
    return {"mx": x, "my": y, "w": w, "h": h}


pygame.init()
screen, clock = pygame.display.set_mode((400, 300)), pygame.time.Clock()
crates = [thing(200, 10, 400, 20), thing(200, 290, 400, 20), thing(10, 150, 20, 300)]
crates += [thing(390, 150, 20, 300), thing(210, 150, 60, 80)]
robot = thing(80, 140, 24, 28)
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    robot["mx"] += 3 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    robot["my"] += 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])
    for crate in crates:
        dx, dy = robot["mx"] - crate["mx"], robot["my"] - crate["my"]
        ox, oy = (robot["w"] + crate["w"]) / 2 - abs(dx), (robot["h"] + crate["h"]) / 2 - abs(dy)
        # Bug: if 0 < ox < 3 * oy + 30 and oy > 0:
        if 0 < ox < oy:
            robot["mx"] += ox if dx > 0 else -ox
        elif ox > 0 and oy > 0:
            robot["my"] += oy if dy > 0 else -oy
    for each in (*crates, robot):
        corner = each["mx"] - each["w"] / 2, each["my"] - each["h"] / 2
        pygame.draw.rect(screen, "white", (corner, (each["w"], each["h"])))
    pygame.display.flip()
    clock.tick(60)
