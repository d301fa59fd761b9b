"""Code written for pygame needs only `move`, below, round it. This file needs pygame-ce."""

import pygame


def slide(rect, velocity, walls):
    """The game's own code."""
    rect.x += velocity.x
    for wall in walls:
        if rect.colliderect(wall):
            if velocity.x > 0:
                rect.right = wall.left
            else:
                rect.left = wall.right
    rect.y += velocity.y
    for wall in walls:
        if rect.colliderect(wall):
            if velocity.y > 0:
                rect.bottom = wall.top
            else:
                rect.top = wall.bottom


def move(box, step, solids):
    rect = pygame.FRect(box)  # or pygame.Rect, if that is what the game uses
    slide(rect, pygame.Vector2(step), [pygame.FRect(solid) for solid in solids])
    return rect.topleft
