"""The user's code in its own process: what it imports, prints, starts and remembers."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from tests.helpers import SAMPLES, SCENES, slow
from visualizer import load_scene
from visualizer.hunts.function.course import course
from visualizer.hunts.function.hunting import HuntOptions, hunt_function
from visualizer.hunts.function.pool import Pool
from visualizer.hunts.function.worker import Worker
from visualizer.usercode.moving import load_move
from visualizer.workspace import hunting
from visualizer.workspace.workspace import Workspace

SOUND = SAMPLES / "moves" / "sound_axis_by_axis.py"
CORNER = SCENES / "corner.toml"
REMEMBERS_A_FLOOR = """
floor = None
def move(box, step, solids):
    global floor
    x, y = sound(box, step, solids)
    if step[1] > 0 and y < box[1] + step[1]:
        floor = y
    elif step[1] > 0 and floor is not None:
        y, floor = floor, None
    return x, y
"""
BY_CHANCE = """
import random
def move(box, step, solids):
    x, y = sound(box, step, solids)
    return x, y - 90 * (random.random() < 0.01)
"""
WEARS_OUT = """
calls = 0
def move(box, step, solids):
    global calls
    calls += 1
    return sound(box, step, solids if calls < 400 else [])
"""


@pytest.fixture
def mine(tmp_path):
    def write(source):
        shutil.copy(SOUND, tmp_path / "safe.py")
        (tmp_path / "mine.py").write_text(f"from safe import move as sound\n{source}")
        return tmp_path / "mine.py"

    return write


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_for(condition):
    for _ in range(1500):
        if condition():
            return True
        time.sleep(0.02)
    return False


@pytest.mark.parametrize(
    "source", [REMEMBERS_A_FLOOR, BY_CHANCE, WEARS_OUT], ids=["state", "chance", "wear"]
)
def test_a_fault_that_does_not_repeat_fails_the_hunt(cli, mine, tmp_path, source):
    outcome = cli(
        "hunt",
        "--move",
        mine(source),
        "--moves",
        2500,
        "--check",
        "--json",
        "--out",
        tmp_path / "o",
    )
    assert (outcome.status, "gives different answers" in outcome.err) == (1, True)
    assert False in {line["repeats"] for line in outcome.lines}


def test_a_steady_function_is_not_called_unsteady(cli):
    outcome = cli(
        "hunt", "--move", SAMPLES / "moves" / "bug_no_ceiling.py", "--moves", 1500, "--json"
    )
    assert ({line["repeats"] for line in outcome.lines}, "different" in outcome.err) == (
        {True},
        False,
    )


def test_the_window_shows_one_place_on_every_visit_and_says_why(mine):
    workspace = Workspace()
    hunting.use_move(
        workspace, str(mine("import random\ndef move(b, s, _): return random.random(), 9"))
    )
    mode, places = workspace.scene, set()
    for tick in (5, 70, 5, 1, 5):
        mode.playhead.seek_tick(tick)
        places |= {mode.playhead.tick.boxes["hero"]} if tick == 5 else set()
    assert (len(places), "gives different answers" in mode.unsteadiness) == (1, True)


@pytest.mark.parametrize(
    ("body", "at"),
    [
        ("time.sleep(99)", " at line 4"),
        ("threading.Event().wait()", " at line 4"),
        ("9 ** 9 ** (9 + len(solids))", ""),
    ],
)
def test_any_kind_of_hang_is_stopped(cli, mine, short_patience, body, at):
    path = mine(f"import threading, time\ndef move(box, step, solids):\n    {body}")
    outcome = cli("run", CORNER, "--move", path, "--faults", "--check", "--json")
    (fault,) = outcome.lines
    assert (outcome.status, fault["explanation"].endswith(f"after 0.3 seconds{at}.")) == (1, True)


def test_nothing_that_it_prints_or_starts_reaches_the_json(cli, mine):
    path = mine(
        "import os, sys\nos.system('echo loading')\ndef move(box, step, solids):\n"
        "    os.write(1, b'raw'); print('told', file=sys.__stdout__); assert not sys.stdin.read()\n"
        "    return sound(box, step, solids)"
    )
    outcome = cli("run", CORNER, "--move", path, "--json")
    assert (outcome.status, [line["tick"] for line in outcome.lines]) == (0, [1, 2, 3])
    assert all(word in outcome.err for word in ("loading", "raw", "told"))


@pytest.mark.parametrize(
    ("source", "finds"),
    [
        ("async def move(box, step, solids): return sound(box, step, solids)", 0),
        ("async def later(): pass\ndef move(box, step, solids): return later()", 1),
        ("def move(box, step, solids): return object()", 1),
    ],
)
def test_one_mistake_is_one_message(cli, mine, tmp_path, source, finds):
    outcome = cli("hunt", "--move", mine(source), "--moves", 900, "--json", "--out", tmp_path / "o")
    assert (len(outcome.lines), "is async" in outcome.err) == (finds, not finds)


@pytest.mark.parametrize("name", ["platform", "json", "random", "signal", "inspect", "visualizer"])
def test_a_neighbour_hides_any_module_of_its_name(cli, mine, tmp_path, name):
    (tmp_path / f"{name}.py").write_text("class Mine: pass")
    path = mine(f"from {name} import Mine\nmove = sound")
    assert cli("run", CORNER, "--move", path, "--check").status == 0


def test_we_ourselves_run_in_a_folder_with_such_a_neighbour(mine, tmp_path):
    (tmp_path / "platform.py").write_text("class Platform: pass")
    mine("from platform import Platform\nmove = sound")
    words = "-m", "visualizer", "hunt", "--move", "mine.py", "--moves", "100", "--check"
    subprocess.run([sys.executable, *words], cwd=tmp_path, check=True)


def test_a_slow_function_cuts_the_hunt_short_and_that_is_said(monkeypatch):
    def answers_from_this_process(pool, name, requests):
        worker = Worker(pool._setup)
        return (getattr(worker, name)(*each) for each in requests)

    monkeypatch.setattr("visualizer.hunts.function.worker._LONGEST_BATCH_SECONDS", 0)
    monkeypatch.setattr(Pool, "answers", answers_from_this_process)
    hunted = hunt_function(replace(course(), move=load_move(str(SOUND))), HuntOptions(moves=5000))
    assert "stopped early, as the function is too slow" in hunted.summary
    assert "no verdict, as that is under a tenth of the 5,000 moves" in hunted.summary
    assert [bool(replace(hunted, moves=moves).doubt) for moves in (499, 500)] == [True, False]


NOTES_ITS_PROCESSES = """
import os, pathlib, subprocess, time
child = subprocess.Popen(["sleep", "99"])
calls = 0
def move(box, step, solids):
    global calls
    calls += 1
    if calls == {ready}:
        pathlib.Path(f"pids-{{os.getpid()}}-{{os.getppid()}}-{{child.pid}}").touch()
        time.sleep({sleep})
    return sound(box, step, [])
"""


def start_hunt(folder):
    command = [
        sys.executable,
        "-m",
        "visualizer",
        "hunt",
        "--move",
        "mine.py",
        "--json",
        "--moves",
        "9000000",
    ]
    (folder / "tmp").mkdir()
    program = subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder / "tmp")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    )
    assert wait_for(lambda: len(list(folder.glob("pids-*"))) == 2)
    return program, [pid for path in folder.glob("pids-*") for pid in path.name.split("-")[1:]]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["SIGTERM", slow("SIGKILL")])
def test_an_ended_hunt_leaves_no_process_and_no_file(mine, tmp_path, ending):
    mine(NOTES_ITS_PROCESSES.format(ready=5, sleep=99))
    program, pids = start_hunt(tmp_path)
    program.send_signal(getattr(signal, ending))
    program.communicate(timeout=30)
    assert wait_for(lambda: not any(map(is_running, pids)))
    assert list((tmp_path / "tmp").iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGINT to send")
def test_ctrl_c_prints_and_saves_the_finds_so_far(mine, tmp_path):
    mine(NOTES_ITS_PROCESSES.format(ready=3000, sleep=0))
    program, _ = start_hunt(tmp_path)
    program.send_signal(signal.SIGINT)
    printed, said = program.communicate(timeout=60)
    finds = [json.loads(line) for line in printed.splitlines()]
    assert (program.returncode, "interrupted" in said) == (130, True)
    assert finds
    assert all(load_scene(find["scene"]).bodies for find in finds)
