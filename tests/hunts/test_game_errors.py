"""However and whenever a game fails, that is an error, and nothing else that was seen is lost."""

import textwrap

import pytest

from tests.helpers import slow
from tests.hunts import games
from tests.hunts.games import marked_line
from visualizer.usercode.game.protocol import IDLE

LOOP = "while True:"


SETUP = """
import asyncio, atexit, ctypes, os, sys, threading, time
frame, on = 0, True
class Own(Exception): pass
async def call(work): work()
async def lost(work): asyncio.create_task(call(work)), await asyncio.sleep(0)
"""


def caught(source, handler):
    head, loop = source.split(LOOP)
    return f"{head}try:\n{textwrap.indent(LOOP + loop, '    ')}{handler}"


def in_frame_3(code):
    then = f"if (frame := frame + 1) == 4:\n    {code}  # !"
    return games.game(then=then, setup=games.RECTS + SETUP)


CRASH = in_frame_3("1 / 0")
FAILURES = {
    "an exception": (CRASH, "raised"),
    "then quitting": (caught(CRASH, "finally:\n    pygame.quit()"), "raised"),
    "then exiting": (caught(CRASH, "finally:\n    sys.exit()"), "raised"),
    "caught by all": (caught(CRASH, "except Exception:\n    pass"), "raised"),
    "caught by a tuple": (caught(CRASH, "except (Exception, SystemExit):\n    pass"), "raised"),
    "then a crash screen": (
        caught(CRASH, "except:\n    while pygame.event.wait():\n        pygame.display.flip()"),
        "raised",
    ),
    "then told to stop": (
        in_frame_3("try: 1 / 0  # !\n    except Exception: on = False").replace(LOOP, "while on:"),
        "raised",
    ),
    "of its own class": (caught(in_frame_3("raise Own('No tile')"), "except:\n    pass"), "raised"),
    "a failing next": (caught(in_frame_3("next(iter(()))"), "finally:\n    exit()"), "raised"),
    "in a task": (in_frame_3("asyncio.run(lost(lambda: 1 / 0))"), "raised"),
    "as it ends": (in_frame_3("atexit.register(lambda: 1 / 0), exit()"), "raised"),
    "after quitting": (in_frame_3("pygame.quit(), [][0]"), "raised"),
    "in a thread": (
        in_frame_3("(t := threading.Thread(target=lambda: 1 / 0)).start(), t.join()"),
        "raised",
    ),
    "raised again in a thread": (
        in_frame_3(
            "def work():\n        try: 1 / 0  # !\n        except ZeroDivisionError: raise\n"
            "    (t := threading.Thread(target=work)).start(), t.join()"
        ),
        "raised",
    ),
    "an exit with words": (in_frame_3("pygame.quit(), sys.exit('fatal')"), "exited"),
    "an exit with a status": (in_frame_3("sys.exit(3)"), "exited"),
    "an exit at once": (in_frame_3("os._exit(3)"), "exited"),
    "a crash in C": (in_frame_3("ctypes.string_at(0)"), "died"),
    "an abort": (in_frame_3("os.abort()"), "died"),
    "a loop": (in_frame_3("while frame: pass"), "hung"),
    "a loop that takes no events": (in_frame_3("while pygame.key.get_pressed(): pass"), "hung"),
    "a lock": (in_frame_3("threading.Event().wait()"), "hung"),
}


@pytest.mark.usefixtures("short_patience")
@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_has_its_line_and_the_frames_before_it(session_of, name):
    source, kind = FAILURES[name]
    reply = session_of(source).play((IDLE,) * 9, 0)
    assert (reply.failure.kind, reply.failure.at.number) == (kind, marked_line(source))
    assert len(reply.frames) in (2, 3)


ENDINGS = {
    "an exit": in_frame_3("sys.exit()"),
    "running on after quitting": in_frame_3("pygame.quit()"),
    "an exit at once": in_frame_3("pygame.quit(), os._exit(0)"),
    "its own signal": caught(in_frame_3("raise Own"), "except:\n    exit()"),
    "no more levels": caught(in_frame_3("open('9.txt')"), "except FileNotFoundError:\n    exit()"),
    "a save that may fail": in_frame_3("try: open('9.txt')\n    except: pass\n    exit()"),
    "a fresh start": in_frame_3("os.execl(sys.executable, sys.executable, *sys.argv)"),
}


@pytest.mark.parametrize("name", ENDINGS)
def test_a_game_may_end(session_of, name):
    source = ENDINGS[name]
    reply = session_of(source).play((IDLE,) * 9, 0)
    assert (reply.has_ended, reply.failure) == (True, None)


@pytest.mark.usefixtures("short_patience")
def test_the_time_that_a_busy_machine_takes_is_no_hang(session_of):
    """To the game, being stopped is the same as waiting for its turn on the processor."""
    pause = "kill -STOP $PPID; sleep 2.5; kill -CONT $PPID"
    source = in_frame_3(f"__import__('subprocess').run('{pause}', shell=True)")
    reply = session_of(source).play((IDLE,) * 9, 0)
    assert (reply.failure, len(reply.frames)) == (None, 9)


@pytest.mark.usefixtures("short_patience")
@pytest.mark.parametrize("code", ["os.abort()", slow("while True: pass")])
def test_other_finds_survive_a_process_that_is_lost(hunted, code):
    then = f"    import os\n    if hero.pos[0] > 240:\n        {code}  # <\n    pygame.display"
    source = games.FRESH_RECTS_GAME.replace("    pygame.display", then)
    outcome = hunted(source, frames=2000)
    found = {(find["kind"], find["line"]) for find in outcome.lines}
    assert found >= {("teleport", marked_line(source)), ("error", marked_line(source, "# <"))}
    assert outcome.status == 1


STAGES = {
    "before the first frame": games.game(setup=games.RECTS + "1 / 0  # !"),
    "at the first key": games.game(then="1 / (not dx)  # !"),
    "at the first key, a hang": games.game(then="while dx:  # !\n    hero.y += 0"),
    "where no solid is known": games.game("    hero.x += dx\n", "1 / (hero.x > 0)  # !"),
}


@pytest.mark.usefixtures("short_patience")
@pytest.mark.parametrize("stage", [slow(each) if "hang" in each else each for each in STAGES])
def test_an_error_is_a_find_at_any_stage(cli, hunted, tmp_path, stage):
    outcome = hunted(STAGES[stage], frames=1000)
    found = [(find["kind"], find["line"]) for find in outcome.lines]
    assert (outcome.status, found) == (1, [("error", marked_line(STAGES[stage]))]), outcome.err
    replay = "run", tmp_path / "main.py", "--replay", outcome.lines[0]["scene"], "--json"
    assert cli(*replay).lines[0]["outcome"] == "still there"


def test_finds_that_cannot_be_written_are_still_printed(hunted, tmp_path):
    (tmp_path / "finds" / "teleport-1.find.json").mkdir(parents=True)
    outcome = hunted(games.FRESH_RECTS_GAME, frames=1500)
    assert (outcome.lines[0]["kind"], outcome.lines[0]["scene"]) == ("teleport", None)
    assert outcome.status != 0 and "teleport-1.find.json" in outcome.err


DODGES = {
    "other luck": ("random.random()", "random.random(), random.random()"),
    "another key": ("K_p", "K_o"),
    "put off": ("frame > 0", "frame > 200"),
}
UNLUCKY = games.game(
    then="frame += 1\nif keys[pygame.K_p] and frame > 0 and not hero.x % 1:\n    [0][prize]  # !",
    setup=games.RECTS
    + "import random\nrandom.random()\nframe, prize = 0, int(random.random() > 0.5)",
)


@pytest.mark.slow
def test_an_error_is_fixed_only_if_it_is_nowhere_near(cli, hunted, tmp_path):
    (find,) = hunted(UNLUCKY, frames=500).lines

    def outcome_of(old, new):
        (tmp_path / "main.py").write_text(UNLUCKY.replace(old, new, 1))
        outcome = cli("run", tmp_path / "main.py", "--replay", find["scene"], "--json")
        return outcome.lines[0]["outcome"]

    assert {outcome_of(*edit) for edit in DODGES.values()} == {"still there"}
    assert outcome_of("[0][", "[0, 1][") == "fixed"


@pytest.mark.slow
def test_a_new_error_at_an_accepted_line_is_not_known(hunted, tmp_path):
    setup = games.RECTS + "def play(name): {}[name]"
    old = "if keys[pygame.K_m]: play('mute')"
    accept = "--accept", tmp_path / "known.toml"
    assert (
        hunted(games.game(then=old, setup=setup), *accept, "--accept-all", frames=500).status == 0
    )
    new = games.game(then=f"{old}\nif hero.x < 35: play('goal')", setup=setup.replace("'", '"'))
    (find,) = hunted(new, *accept, frames=500).lines
    assert "'goal'" in find["explanation"]
