"""Crates that the player pushes until they meet a wall."""

import pygame

pygame.init()
screen, clock = pygame.display.set_mode((360, 280)), pygame.time.Clock()
plan = (0, 0, 360, 20), (0, 260, 360, 20), (0, 0, 20, 280), (340, 0, 20, 280)
room, porter = [*map(pygame.Rect, plan)], pygame.Rect(50, 120, 22, 22)
boxes = [pygame.Rect(x, y, 30, 30) for x, y in ((130, 116), (220, 60), (220, 190))]


def push(box, step):
    goal = box.move(step)
    ahead = [other for other in boxes if other is not box and goal.colliderect(other)]
    if goal.collidelist(room) >= 0 or (ahead and box is not porter):
        return False
    # Bug: if all([push(other, step) for other in ahead]) or ahead:
    if all(push(other, step) for other in ahead):
        box.move_ip(step)
        return True
    return False


while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    for _ in range(2):
        push(porter, (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], 0))
        push(porter, (0, keys[pygame.K_DOWN] - keys[pygame.K_UP]))
    pygame.draw.rect(screen, "red", porter)
    pygame.display.flip()
    clock.tick(60)
