"""Blocks and two kinds of ramp in one list, which a number tells apart."""

import pygame


class Piece:
    def __init__(self, x, y, cut):
        self.box, self.cut = pygame.Rect(x * 32, y * 32, 32, 32), cut


pygame.init()
screen, clock = pygame.display.set_mode((480, 256)), pygame.time.Clock()
ground = [Piece(x, 7, 0) for x in range(15)] + [Piece(x, y, 0) for x in (0, 14) for y in range(7)]
ground += [Piece(5, 6, 1), Piece(6, 6, 0), Piece(7, 6, 0), Piece(8, 6, 2)]
skater, sink = pygame.Rect(64, 196, 16, 28), 0


def touching(is_ramp):
    return [each for each in ground if bool(each.cut) == is_ramp and skater.colliderect(each.box)]


while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    roll, has_landed = 2 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]), False
    skater.x += roll
    for piece in touching(False):
        if skater.bottom - piece.box.top <= 4:
            skater.bottom = piece.box.top
        else:
            skater.x = piece.box.left - skater.w if roll > 0 else piece.box.right
    sink = min(sink + 1, 8)
    skater.y += sink
    for piece in touching(False):
        skater.bottom, has_landed = piece.box.top, True
    for piece in touching(True):
        along = skater.right - piece.box.left if piece.cut == 1 else piece.box.right - skater.left
        top = piece.box.bottom - min(along, 32)
        if skater.bottom >= top:
            # Bug: skater.bottom, has_landed = piece.box.top - 20 * (along < 6), True
            skater.bottom, has_landed = top, True
    if has_landed:
        sink = -9 * keys[pygame.K_SPACE]
    pygame.draw.rect(screen, "red", skater)
    pygame.display.flip()
    clock.tick(60)
