"""Each game in data/loggers logs the same moves, among its own language's most awkward values."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.helpers import DATA
from tests.hosts import love_game, run_in
from visualizer.platformer.traces.loggers import LOGGERS
from visualizer.platformer.traces.reader import read_trace

GAMES = DATA / "loggers"
_FULL_DISK = "/dev/full"
UNWRITABLE = [
    "/no/such/folder/t.jsonl",
    pytest.param(
        _FULL_DISK, marks=pytest.mark.skipif(not Path(_FULL_DISK).exists(), reason="not on Linux")
    ),
]

_SCRIPT = (GAMES / "game.js").read_text(encoding="utf-8")
_IMPORT = 'await import("./trace_logger.js");'
_AS_MODULE = {"package.json": '{"type": "module"}'}
# The language, more files, and the commands.
_HOSTS = {
    "python": ("python", {}, [[sys.executable, "game.py"]]),
    "lua": ("lua", {}, [["lua5.4", "game.lua"]]),
    "luajit": ("lua", {}, [["luajit", "game.lua"]]),
    "love": ("lua", love_game('require("game")'), [["love", "."]]),
    "node": (
        "javascript",
        {"game.js": f'const TraceLogger = require("./trace_logger.js");{_SCRIPT}'},
        [["node", "game.js"]],
    ),
    "node module": (
        "javascript",
        {**_AS_MODULE, "game.js": _IMPORT + _SCRIPT},
        [["node", "game.js"]],
    ),
    "older node module": (
        "javascript",
        {**_AS_MODULE, "game.js": f"delete process.getBuiltinModule;{_IMPORT}{_SCRIPT}"},
        [["node", "game.js"]],
    ),
    "mono": (
        "csharp",
        {},
        [["mcs", "-warnaserror", "Game.cs", "TraceLogger.cs"], ["mono", "Game.exe"]],
    ),
}


def play(host, folder, path):
    """Returns all that the game printed."""
    language, files, commands = _HOSTS[host]
    shutil.copytree(GAMES, folder, dirs_exist_ok=True)
    LOGGERS[language].save(folder / LOGGERS[language].file_name)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    for command in commands:
        done = run_in(folder, *command, TRACE=path)
        assert done.returncode == 0, done.stdout + done.stderr
    assert "The game went on." in done.stdout
    return done.stdout + done.stderr


def check_trace(path):
    for line in path.read_text(encoding="utf-8").splitlines():
        json.loads(line, parse_constant=pytest.fail)
    trace = read_trace(path)
    scenery = trace.scenery_at(1)
    assert scenery.boxes == {"floor": (0, 20, 99, 5)}
    assert scenery.polygons == {"ramp": ((50, 20), (60, 10), (60, 20))}
    wish, move = trace.tick(1).steps
    assert wish.boxes == {"hero": (1.5, 2, 3, 4), "coin": (9, 2, 1, 1)}
    assert wish.vectors == {"velocity": (3, 4, 0.5, 0)}
    assert (wish.state["loop"]["self"], "huge" in wish.state) == ("...", False)
    assert (move.boxes, move.note) == ({"hero": (2, 2, 3, 4)}, 'a "b"\n\\é')
    assert move.state["on_ground"] is True
    for tick in (3, 4):
        assert [(fault.body, fault.kind) for fault in trace.tick(tick).found] == [("hero", "error")]
    assert "late" not in [step.phase for step in trace.tick(4).steps]
    assert (trace.scenery_at(4).boxes, len(trace.notes)) == ({}, 1)
    assert "overlong list is left out" in trace.notes[0]


def check_awkward_values(host, folder):
    assert play(host, folder, "t.jsonl").count("huge is left out") == 1
    check_trace(folder / "t.jsonl")


def check_unwritable(host, folder, path):
    assert play(host, folder, path).count("Trace logger: nothing") == 1
