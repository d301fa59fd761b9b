"""A bat, a ball and some bricks. Left and Right move the bat, and Space serves.

It has a bug that many ball games share. To find it:

    collision-visualizer hunt samples/games/bricks.py
"""

import pygame

WIDTH, HEIGHT = 480, 360
COLOURS = "#d04a3a", "#e8b020", "#4f9d69"

pygame.init()
screen, clock = pygame.display.set_mode((WIDTH, HEIGHT)), pygame.time.Clock()
bat = pygame.Rect(200, 320, 80, 16)
ball = pygame.Rect(234, 200, 12, 12)
bricks = [pygame.Rect(22 + 55 * x, 40 + 22 * y, 51, 18) for y in range(3) for x in range(8)]
dx = dy = 0

while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    bat.x += 6 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    bat.clamp_ip(screen.get_rect())
    if keys[pygame.K_SPACE] and not dy:
        dx, dy = 3, 4

    ball.move_ip(dx, dy)
    if ball.left < 0 or ball.right > WIDTH:
        dx = abs(dx) if ball.left < 0 else -abs(dx)
    if ball.top < 0:
        dy = abs(dy)
    if ball.colliderect(bat):
        dy = -dy
    if (hit := ball.collidelist(bricks)) >= 0:
        dy = -dy
        del bricks[hit]
    if ball.top > HEIGHT:
        ball.topleft, dx, dy = (234, 200), 0, 0

    screen.fill("#1d2330")
    for brick in bricks:
        pygame.draw.rect(screen, COLOURS[(brick.top - 40) // 22], brick, border_radius=3)
    pygame.draw.rect(screen, "#8fb4d9", bat, border_radius=6)
    pygame.draw.ellipse(screen, "white", ball)
    pygame.display.flip()
    clock.tick(60)
pygame.quit()
