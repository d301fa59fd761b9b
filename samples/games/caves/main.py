"""A sound platformer, with a menu, a camera, a lift, ledges, spikes, a door and a saved score.

Return starts it, Left and Right run, and Space jumps. It needs pygame or pygame-ce.
"""

from pathlib import Path

import pygame
from level import Level

STEP_SECONDS = 1 / 60


def menu(screen):
    screen.blit(pygame.font.Font(None, 40).render("Press Return", True, "white"), (150, 140))
    pygame.display.flip()
    while (event := pygame.event.wait()).type != pygame.QUIT:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN:
            return True
    return False


def play(screen):
    level, clock, owed = Level(), pygame.time.Clock(), 0
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            level.player.handle(event)
        # Steps of one length, however long the frame took.
        owed = min(owed + clock.tick(60) / 1000, 3 * STEP_SECONDS)
        while owed >= STEP_SECONDS:
            owed -= STEP_SECONDS
            if level.update():
                Path("score.txt").write_text(str(level.score))
        level.draw(screen)
        pygame.display.flip()


if __name__ == "__main__":
    pygame.init()
    window = pygame.display.set_mode((480, 320))
    if menu(window):
        play(window)
    pygame.quit()
