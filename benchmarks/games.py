"""A hunt of a whole game against a bare driver, its memory, and the pace of a game being played."""

import os
import sys
import time
from pathlib import Path

from benchmarks.measure import python, report
from tests.hunts.planted import variants_of
from visualizer.core.samples import samples_folder
from visualizer.hunts.game.choices import GameChoices, game_of
from visualizer.hunts.game.hunting import hunt_game, work_out
from visualizer.hunts.game.playing import Playing
from visualizer.hunts.pipeline import WORKERS
from visualizer.usercode.game.script import Game

# No window, no waiting and no drawing, with keys that change at random. It watches nothing.
_BARE = """
import collections, os, random, runpy, sys, time
os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
import pygame
keys, frames, began = collections.defaultdict(bool), 0, time.perf_counter()
def flip(*_):
    global frames
    frames += 1
    pygame.display.get_surface().set_clip((0, 0, 0, 0))
    if frames % 8 == 1:
        key = random.choice((pygame.K_LEFT, pygame.K_RIGHT, pygame.K_SPACE, pygame.K_RETURN))
        keys[key] ^= True
        kind = pygame.KEYDOWN if keys[key] else pygame.KEYUP
        pygame.event.post(pygame.event.Event(kind, key=key))
    if time.perf_counter() - began > 4:
        print(frames / 4, flush=True)
        os._exit(0)
pygame.display.flip = pygame.display.update = flip
pygame.key.get_pressed, pygame.event.wait = lambda: keys, lambda: flip() or pygame.event.poll()
pygame.time.Clock = type("Clock", (), {"tick": lambda self, rate=0: 17})
os.chdir(sys.argv[2])
sys.path.insert(0, os.path.dirname(sys.argv[1]))
runpy.run_path(sys.argv[1], run_name="__main__")
"""


def compare_with_bare(game: Game, scratch: Path) -> None:
    bare = float(python("-c", _BARE, game.script, scratch).output)
    hunted = hunt_game(game, GameChoices())
    ours = hunted.frames / hunted.seconds / WORKERS
    report(
        f"frames a second of a bare driver / ours on each core: {game.script.name}",
        bare / ours,
        3,
        f"{bare:,.0f} / {ours:,.0f}",
    )


def compare_crowds(scratch: Path) -> None:
    """One game with 15 guards and with 150, for the same number of frames."""
    source, seconds = next(variants_of("haunted_yard")).source, []
    for guards in (15, 150):
        crowd = source.replace("(100, 150, 200)", f"[100 + n % 120 for n in range({guards})]")
        (script := scratch / "crowd.py").write_text(crowd)
        began = time.perf_counter()
        hunt = hunt_game(*game_of(script, {"frames": 20_000}))
        seconds.append(time.perf_counter() - began)
        assert hunt.judged["foes"]
    report("a hunt with ten times the bodies / with 15", seconds[1] / seconds[0], 10)


def run(scratch: Path) -> None:
    script = samples_folder() / "games" / "caves" / "main.py"
    game = Game(script, script.parent, sys.executable)
    compare_with_bare(game, scratch)
    compare_crowds(scratch)
    peaks = []
    for frames in (100_000, 500_000):
        flags = "--frames", str(frames), "--out", scratch
        peaks.append(python("-m", "visualizer", "hunt", script, *flags).peak_bytes)
    report(
        "peak memory for five times the frames / for 100,000",
        peaks[1] / peaks[0],
        1.5,
        f"{peaks[1] / 1e6:.1f} MB",
    )

    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    tower = Game(samples_folder() / "games" / "tower.py", script.parent, sys.executable)
    playing = Playing(tower, work_out(tower, GameChoices()))
    time.sleep(2)
    first = len(playing.route)
    time.sleep(5)
    rate = (len(playing.route) - first) / 5
    playing.abandon()
    report("60 / frames a second of a game that is being played", 60 / rate, 1.02, f"{rate:.1f}")
