"""Scenes on a stack, a countdown before play, and a loop in asyncio."""

import asyncio

import pygame


class Title:
    def update(self, app):
        if any(event.key == pygame.K_SPACE for event in pygame.event.get(pygame.KEYDOWN)):
            app.scenes.append(Stage())


class Stage:
    def __init__(self):
        plan = (0, 220, 400, 20), (0, 0, 20, 220), (380, 0, 20, 220), (180, 162, 90, 18)
        self.decks, self.bot = [*map(pygame.Rect, plan)], pygame.Rect(60, 190, 22, 30)
        self.wait, self.fall = 90, 0

    def update(self, app):
        self.wait, bot = max(self.wait - 1, 0), self.bot
        keys, self.fall = pygame.key.get_pressed(), min(self.fall + 1, 10)
        run = 0 if self.wait else 4 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
        # Bug: bot.move_ip(run, self.fall * (self.fall < 0))
        bot.x += run
        for index in bot.collidelistall(self.decks):
            bot.x = self.decks[index].left - bot.w if run > 0 else self.decks[index].right
        bot.y += self.fall
        for index in bot.collidelistall(self.decks)[:1]:
            bot.y = self.decks[index].top - bot.h if self.fall > 0 else self.decks[index].bottom
            self.fall = -13 * (keys[pygame.K_UP] and self.fall > 0 and not self.wait)
        pygame.draw.rect(app.screen, "red", bot)


class App:
    def __init__(self):
        self.screen, self.scenes = pygame.display.set_mode((400, 240)), [Title()]

    async def run(self):
        clock = pygame.time.Clock()
        while not pygame.event.peek(pygame.QUIT):
            self.scenes[-1].update(self)
            pygame.display.flip()
            clock.tick(60)
            await asyncio.sleep(0)


pygame.init()
asyncio.run(App().run())
