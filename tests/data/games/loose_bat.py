"""A bat that is one number, and bricks that go as they are hit. Its walls are numbers too."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((400, 360)), pygame.time.Clock()
across = 170
ball = [200.0, 200.0]
speed = [3.0, 3.0]
bricks = [pygame.Rect(x, y, 48, 20) for x in range(1, 400, 50) for y in (40, 62, 84)]
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    across = min(max(across + 7 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]), 0), 340)
    ball = [ball[0] + speed[0], ball[1] + speed[1]]
    box = (*ball, 10, 10)
    # Bug: if -2 < ball[0] <= 0 or 390 <= ball[0] < 392:
    if not 0 < ball[0] < 390:
        speed[0] = abs(speed[0]) if ball[0] <= 0 else -abs(speed[0])
    if ball[1] < 0:
        speed[1] = abs(speed[1])
    if pygame.Rect(across, 320, 60, 14).colliderect(box):
        # Bug: speed[1] = -speed[1]
        speed = [(ball[0] - across - 25) / 9, -3.0]
    for brick in bricks:
        if brick.colliderect(box):
            bricks.remove(brick)
            speed[1] = -speed[1]
            break
    if ball[1] > 360:
        ball, speed = [200.0, 200.0], [3.0, 3.0]
    screen.fill("black")
    for each in ((across, 320, 60, 14), (*ball, 10, 10), *bricks):
        pygame.draw.rect(screen, "white", each)
    pygame.display.flip()
    clock.tick(60)
