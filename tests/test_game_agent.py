"""A game that is being tried repeats, and does no harm."""

import sys
import textwrap

import pytest

from tests import games
from visualizer.guests.game import NO_FORK, Session
from visualizer.guests.game_protocol import Watched
from visualizer.guests.game_script import Game
from visualizer.guests.inputs import IDLE, holding

VANDAL = """
    if keys[pygame.K_x]:
        import os, pathlib, shelve, shutil, sqlite3
        assert open("save.txt").read() == "mine" and not os.path.exists("new")
        open("save.txt", "a").write("!")
        assert pathlib.Path("save.txt").read_text() == "mine!"
        os.makedirs("new/deep"), pathlib.Path("new/deep/a").write_text("a")
        os.replace("new/deep/a", "levels/one.txt"), shutil.copy("save.txt", "new")
        assert sorted(os.listdir("new")) == ["deep", "save.txt"]
        pygame.image.save(screen, "save.png"), pygame.image.load("save.png")
        sqlite3.connect("scores.db").execute("create table t (a)")
        shelve.open("shelf")["a"] = 1
        shutil.rmtree("levels"), os.remove("save.txt")
        assert not os.path.exists("levels/one.txt") and "save.txt" not in os.listdir()
        pygame.mixer.Sound("loud.wav").play(), __import__("webbrowser").open("page.html")
        hero.x = 99
"""
CHANCY = """
    import random, time
    timers = len(pygame.event.get(pygame.USEREVENT))
    hero.w = 1 + random.randrange(9) + random.Random().randrange(9) + pygame.time.get_ticks() % 7
    hero.h = 1 + int(time.time() * 1000) % 11 + hash("a") % 5 + 20 * timers
"""


@pytest.fixture(params=["", "1"], ids=["forking", "starting again"])
def session_of(request, tmp_path, monkeypatch):
    monkeypatch.setenv(NO_FORK, request.param)
    (tmp_path / "main.py").touch()
    with Session(Game(tmp_path / "main.py", tmp_path, sys.executable)) as session:
        session.watched = Watched("hero")
        yield lambda source: (tmp_path / "main.py").write_text(textwrap.dedent(source)) and session


def test_each_run_starts_from_the_users_files_and_changes_none(session_of, tmp_path):
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels" / "one.txt").write_text("one")
    (tmp_path / "save.txt").write_text("mine")
    session = session_of(games.game(then=VANDAL))
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    for wait in (1, 2):
        reply = session.play((IDLE,) * wait + (holding("x"), IDLE), wait, mark=True)
        assert (reply.failure, reply.frames[-1].player.left) == (None, 99)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_time_and_chance_repeat(session_of):
    timer = games.RECTS + "pygame.time.set_timer(pygame.USEREVENT, 100)"
    session = session_of(games.game("", CHANCY, timer))
    first, second = ([f.player for f in session.play((IDLE,) * 20, 5, True).frames] for _ in "ab")
    assert first == second
    assert (len({box.width for box in first}) > 3, sum(box.height > 20 for box in first)) == (
        True,
        3,
    )
