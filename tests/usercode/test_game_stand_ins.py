"""What a hunt puts in the place of the clock, keys, mouse, sound and window acts like pygame."""

import itertools
import json
import os
import subprocess

import pytest

from tests.helpers import DATA
from tests.hunts import games
from visualizer.hunts.game.choices import game_of
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import IDLE, Input, SolidSource, Watched, holding

PROBE = DATA / "pygame_probe.py"
DRIVERS = {"SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy", "SDL_VIDEO_WINDOW_POS": "0,0"}
AT = 40, 30
DEEDS = [
    ("keydown a", holding("a")),
    ("keyup a", IDLE),
    ("keydown Shift_L", holding("lshift")),
    ("keydown a", holding("lshift", "a")),
    ("keyup 38", holding("lshift")),
    ("keyup Shift_L", IDLE),
    ("keydown Left", holding("left")),
    ("keyup Left", IDLE),
    ("mousemove 40 30 mousedown 1", Input(mouse=(*AT, True))),
    ("mouseup 1", IDLE),
    ("mousedown 3", holding("right click")),
    ("mouseup 3", IDLE),
    ("click 4", holding("wheel up")),
    ("keydown Escape", holding("escape")),
    ("keyup Escape keydown Right", holding("right")),
]


def seen_for_real(python, folder, display):
    env = os.environ | DRIVERS | {"DISPLAY": display, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    subprocess.run(["xdotool", "mousemove", "9", "9"], env=env, check=True)
    with subprocess.Popen([python, "main.py"], cwd=folder, env=env, stdout=subprocess.PIPE) as real:
        try:
            for words, _ in DEEDS:
                assert real.stdout.readline().strip() == b"ready"
                subprocess.run(["xdotool", *words.split()], env=env, check=True)
            real.wait(60)
        finally:
            real.kill()
            subprocess.run(["xdotool", "keyup", "Right"], env=env, check=True)
    return json.loads((folder / "seen.json").read_text())


def seen_in_a_hunt(session):
    route = (IDLE,) * 200
    for _, held in DEEDS:
        route += (held,) + (IDLE if held.keys == ("wheel up",) else held,) * 9
    reply = session.play(route + route[-1:] * 50, 0)
    assert (reply.has_ended, reply.failure) == (True, None)
    return json.loads(next(session._scratch.path.rglob("seen.json")).read_text())


def test_one_program_sees_the_same_both_ways(session_of, python, display):
    session = session_of(PROBE.read_text(), python)
    ours, real = seen_in_a_hunt(session), seen_for_real(python, session.game.folder, display)
    assert len(real["input"]) == len(DEEDS) - 1
    assert ours == real


def test_what_a_person_presses_is_what_a_hunt_would(session_of, display, monkeypatch):
    for name, value in {"DISPLAY": display, **DRIVERS}.items():
        monkeypatch.setenv(name, value)
    with GameProcess(session_of(games.game()).game, is_live=True) as session:
        session.watched = Watched("hero")
        frames = (Input(*reply.held[1:3]) for reply in session.live(reach=99))
        next(frames)
        subprocess.run(["xdotool", "mousemove", "9", "9"], check=True)
        for words, held in DEEDS[:-2]:
            subprocess.run(["xdotool", *words.split()], check=True)
            assert held in itertools.islice(frames, 1000), words


CHANCY = """
    timers = len(pygame.event.get(pygame.USEREVENT))
    hero.w = 1 + random.randrange(9) + random.Random().randrange(9) + pygame.time.get_ticks() % 7
    hero.w += int(numpy.random.randint(9) + numpy.random.default_rng().integers(9))
    hero.h = 1 + int(time.time() * 1000) % 11 + hash("a") % 5 + 40 * timers
    hero.h += datetime.datetime.now().microsecond // 1000 % 9
"""


@pytest.mark.usefixtures("with_and_without_fork")
def test_time_and_chance_repeat(session_of):
    setup = "import datetime, numpy, random, time\npygame.time.set_timer(pygame.USEREVENT, 100)"
    session = session_of(games.game("", CHANCY, games.RECTS + setup))
    first, second = ([f.player for f in session.play((IDLE,) * 20, 5, True).frames] for _ in "ab")
    assert first == second
    assert len({box.width for box in first}) > 3
    assert sum(box.height > 40 for box in first) == 3


def test_a_wait_for_another_program_takes_no_frames(session_of):
    then = "import subprocess\nsubprocess.run(['sleep', '0.05'], timeout=9)\nhero.x += 1"
    frames = session_of(games.game("", then)).play((IDLE,) * 3, 0).frames
    assert [frame.player.left for frame in frames] == [66, 67, 68]


def test_a_thread_keeps_step_with_the_frames(session_of):
    setup = """
import threading
def walk(own=pygame.time.Clock()):
    while own.tick(30):
        hero.x += 1
threading.Thread(target=walk, daemon=True).start()
"""
    session = session_of(games.game("", "hero.y = pygame.time.get_ticks()", games.RECTS + setup))
    last = session.play((IDLE,) * 60, 0).frames[-1].player
    assert (last.left - 64, last.top) == (pytest.approx(25, abs=10), pytest.approx(1020, abs=20))


def test_a_script_in_a_package_may_import_its_neighbours(session_of):
    session = session_of(games.game(setup=games.RECTS + "from . import WIDE\nhero.w = WIDE"))
    (session.game.folder / "__init__.py").write_text("WIDE = 7")
    assert session.play((IDLE,), 0).frames[0].player.width == 7


def test_a_throw_is_found_behind_every_stand_in(hunted):
    """It can be reached only if each of them works."""
    setup = """
from datetime import datetime
window = pygame.Window("game", (320, 200))
canvas, dt, since = window.get_surface(), 0, datetime.now()
pygame.key.set_repeat(1, 16)
pygame.time.set_timer(pygame.USEREVENT, 4)
while not pygame.mouse.get_just_pressed()[0] or (datetime.now() - since).total_seconds() < 0.2:
    pygame.event.pump()
    window.flip()
    clock.tick(60)
"""
    steering = """
    events = pygame.event.get()
    downs = [e.key for e in events if e.type == pygame.KEYDOWN]
    canvas.fill("brown")
    clock.tick(120)
    is_timed = sum(e.type == pygame.USEREVENT for e in events) > 1 and clock.tick(120) > 5
    dx = 3 * ((pygame.K_RIGHT in downs) - (pygame.K_LEFT in downs)) * is_timed
    dx *= canvas.get_at((5, 5)) == pygame.Color("brown")
"""
    source = games.FRESH_RECTS_GAME.replace("while True:", setup + "while True:")
    source = source.replace("    hero.step(", steering + "    hero.step(")
    outcome = hunted(source.replace("pygame.display.flip()", "window.flip()"), frames=4000)
    found = {(find["kind"], find["line"], find["repeats"]) for find in outcome.lines}
    assert ("teleport", games.marked_line(source), True) in found, outcome.err


@pytest.mark.parametrize(
    "check", ["type(dx) is int", "dx.__class__ is int"], ids=["seen through", "it parts"]
)
def test_a_fault_stands_though_following_changes_the_game(cli, hunted, tmp_path, check):
    step = "    hero.step(dx, fall)"
    source = games.FRESH_RECTS_GAME.replace(step, f"    assert {check}\n{step}")
    outcome = hunted(source, frames=1500)
    line = games.marked_line(source) if "type" in check else None
    assert (outcome.status, {find["kind"] for find in outcome.lines} & {"error"}) == (1, set())
    find = next(
        each for each in outcome.lines if (each["kind"], each["line"]) == ("teleport", line)
    )
    again = cli("run", tmp_path / "main.py", "--replay", find["scene"], "--json")
    assert again.lines[0]["outcome"] == "still there"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("pygame.display.set_mode((9, 9), pygame.OPENGL)", "OpenGL window"),
        ("try: pygame.display.set_mode((9, 9), pygame.OPENGL)\nexcept: pass", "OpenGL window"),
        ("pygame.Window(opengl=True)", "OpenGL"),
        ("import pyglet.window", "draws with pyglet"),
        ("pygame.joystick.Joystick(7)", "joystick"),
        ("import os; os.system('python level.py')", "another Python script"),
        ("import subprocess; subprocess.run(['python', 'level.py'])", "another Python script"),
        ("input('Name?')", "typed at the terminal"),
    ],
)
def test_what_we_cannot_run_is_refused_for_its_true_reason(hunted, code, reason):
    outcome = hunted(games.game(setup=games.RECTS + code))
    assert (outcome.status, outcome.lines, reason in outcome.err) == (2, [], True), outcome.err
    assert "--cwd" not in outcome.err


def test_what_we_cannot_run_in_the_middle_of_play_is_no_error_and_no_pass(hunted):
    outcome = hunted(games.game(then="if hero.x < 35: pygame.joystick.Joystick(7)"), frames=1500)
    assert (outcome.status, outcome.lines, "joystick" in outcome.err) == (2, [], True)


def test_a_scroll_is_followed_while_its_tiles_are_replaced(tmp_path):
    move = """
    for slab in slabs:
        slab.y += 5
    slabs[:] = [each for each in slabs if each.y < 200]
    slabs += [pygame.Rect(0, 0, 30, 9)] * (len(slabs) < 5)
"""
    setup = "slabs = [pygame.Rect(0, y, 30, 9) for y in (0, 40, 160, 120, 80)]\n"
    (tmp_path / "main.py").write_text(games.game(move, setup=setup + "fall = 0"))
    with GameProcess(game_of(tmp_path / "main.py", {})[0]) as process:
        process.watched = Watched("(0, 0, 9, 9)", anchor=SolidSource("slabs", "each"))
        tops = [frame.player.top for frame in process.play((IDLE,) * 90, 0).frames]
    assert {before - now for before, now in itertools.pairwise(tops)} == {5}
