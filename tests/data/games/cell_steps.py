"""One cell for each press, on a board that is indexed by column first."""

import pygame

PLAN = [
    "##############",
    "#            #",
    "#   ##   #   #",
    "#        #   #",
    "#            #",
    "#  #    ###  #",
    "#  #         #",
    "#            #",
    "##############",
]
board = [[int(line[column] == "#") for line in PLAN] for column in range(14)]
MOVES = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1)}
MOVES[pygame.K_DOWN] = 0, 1
pygame.init()
screen, clock = pygame.display.set_mode((420, 270)), pygame.time.Clock()
pawn = [2, 3]
while True:
    pygame.event.pump()
    held = pygame.key.get_pressed()
    for across, down in [step for key, step in MOVES.items() if held[key]][:1]:
        # Bug: if not board[pawn[0] + across][pawn[1]] and 0 < pawn[1] + down < 8:
        if not board[pawn[0] + across][pawn[1] + down]:
            pawn[0] += across
            pawn[1] += down
    pygame.draw.rect(screen, "red", (pawn[0] * 30, pawn[1] * 30, 30, 30))
    pygame.display.flip()
    clock.tick(8)
