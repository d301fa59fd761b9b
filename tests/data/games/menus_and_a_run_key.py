"""A menu with a submenu, and a key that does nothing alone but raises the top speed."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((800, 200)), pygame.time.Clock()


def choose(*labels):
    at = 0
    while True:
        for event in pygame.event.get(pygame.KEYDOWN):
            if event.key == pygame.K_RETURN:
                return labels[at]
            at = (at + (event.key == pygame.K_DOWN)) % len(labels)
        for index, label in enumerate(labels):
            pygame.draw.rect(
                screen, "white", (20, 30 * index, 9 * len(label) + 5 * (index == at), 20)
            )
        pygame.display.flip()
        clock.tick(60)


while choose("Play", "About") != "Play" or choose("Back", "New game") == "Back":
    pass
track = [(0, 180, 800, 20), (0, 0, 40, 180), (760, 0, 40, 180), (600, 150, 4, 30)]
posts, sprinter = [*map(pygame.Rect, track)], pygame.Rect(60, 164, 12, 16)
speed = fall = 0
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    # Bug: top = 30 if keys[pygame.K_LSHIFT] else 5
    top = 10 if keys[pygame.K_LSHIFT] else 5
    way = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
    speed, fall = max(-top, min(speed + way, top)) if way else 0, min(fall + 1, 9)
    sprinter.x += speed
    for post in posts:
        if sprinter.colliderect(post):
            sprinter.x, speed = post.left - sprinter.w if speed > 0 else post.right, 0
    sprinter.y += fall
    for post in posts:
        if sprinter.colliderect(post):
            sprinter.bottom, fall = post.top, -10 * keys[pygame.K_z]
    pygame.draw.rect(screen, "red", sprinter)
    pygame.display.flip()
    clock.tick(60)
