"""However and whenever a game fails, that is an error, and nothing else that was seen is lost."""

import textwrap

import pytest

from tests import games
from tests.games import marked_line
from visualizer.guests.inputs import IDLE

LOOP = "while True:"


def with_loop_in(source, around):
    """The game's loop goes in the place of `...`."""
    head, loop = source.split(LOOP)
    return head + around.replace("    ...", textwrap.indent(LOOP + loop, "    "))


def in_frame_3(code):
    setup = games.RECTS + "import ctypes, os, sys, threading, time\nframe = 0"
    return games.game(then=f"if (frame := frame + 1) == 4:\n    {code}  # !", setup=setup)


CRASH = in_frame_3("1 / 0")
FAILURES = {
    "an exception": (CRASH, "raised"),
    "then quitting": (with_loop_in(CRASH, "try:\n    ...\nfinally:\n    pygame.quit()"), "raised"),
    "then exiting": (with_loop_in(CRASH, "try:\n    ...\nfinally:\n    sys.exit()"), "raised"),
    "caught by all": (with_loop_in(CRASH, "try:\n    ...\nexcept Exception:\n    pass"), "raised"),
    "after quitting": (in_frame_3("pygame.quit(), [][0]"), "raised"),
    "in a thread": (
        in_frame_3("(t := threading.Thread(target=lambda: 1 / 0)).start(), t.join()"),
        "raised",
    ),
    "an exit with words": (in_frame_3("pygame.quit(), sys.exit('fatal')"), "exited"),
    "an exit with a status": (in_frame_3("sys.exit(3)"), "exited"),
    "an exit at once": (in_frame_3("os._exit(3)"), "exited"),
    "a crash in C": (in_frame_3("ctypes.string_at(0)"), "died"),
    "an abort": (in_frame_3("os.abort()"), "died"),
    "a loop": (in_frame_3("while frame: pass"), "hung"),
    "a lock": (in_frame_3("threading.Event().wait()"), "hung"),
}


@pytest.mark.usefixtures("short_patience")
@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_has_its_line_and_the_frames_before_it(session_of, name):
    source, kind = FAILURES[name]
    reply = session_of(source).play((IDLE,) * 9, 0)
    assert (reply.failure.kind, reply.failure.at.number) == (kind, marked_line(source))
    assert len(reply.frames) == 2


@pytest.mark.parametrize(
    "source",
    [
        in_frame_3("sys.exit()"),
        in_frame_3("pygame.quit()"),
        in_frame_3("pygame.quit(), os._exit(0)"),
        with_loop_in(
            in_frame_3("raise Over"), "class Over(Exception): 0\ntry:\n    ...\nexcept:\n    exit()"
        ),
    ],
    ids=["an exit", "running on after quitting", "an exit at once", "its own exception"],
)
def test_a_game_may_end(session_of, source):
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
@pytest.mark.parametrize("code", ["os.abort()", "while True: pass"])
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
    "where no solid is known": games.GRID_GAME.replace("  # !", "").replace(
        "    for _ in", "    1 / (player_x > 50)  # !\n    for _ in"
    ),
}


@pytest.mark.usefixtures("short_patience")
@pytest.mark.parametrize("stage", STAGES)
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
