"""Everything is a local of one function, and the keys come as events."""

import pygame


def main():
    pygame.init()
    window, timer = pygame.display.set_mode((400, 300)), pygame.time.Clock()
    edges = [(0, 0, 400, 20), (0, 280, 400, 20), (0, 0, 20, 300), (380, 0, 20, 300)]
    fences = [pygame.Rect(each) for each in (*edges, (150, 100, 90, 70))]
    px, py, vx, vy = 61, 63, 0, 0
    ways = {pygame.K_a: (-7, 0), pygame.K_d: (7, 0), pygame.K_w: (0, -7), pygame.K_s: (0, 7)}
    while True:
        for event in pygame.event.get():
            if event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in ways:
                sign = 1 if event.type == pygame.KEYDOWN else -1
                vx, vy = vx + sign * ways[event.key][0], vy + sign * ways[event.key][1]
        px += vx
        for fence in fences:
            if fence.colliderect((px, py, 26, 26)):
                # Bug: px -= vx
                px = fence.left - 26 if vx > 0 else fence.right
        py += vy
        for fence in fences:
            if fence.colliderect((px, py, 26, 26)):
                py = fence.top - 26 if vy > 0 else fence.bottom
        pygame.draw.rect(window, "red", (px, py, 26, 26))
        pygame.display.update()
        timer.tick(30)


main()
