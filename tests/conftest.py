import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass

import pytest
from hypothesis import settings

from tests.helpers import HEAD, ROOT, unavailable
from visualizer.cli import main
from visualizer.core import limits
from visualizer.terrain.normals.methods import CUSTOM, METHODS
from visualizer.usercode.game.process import NO_FORK, GameProcess
from visualizer.usercode.game.protocol import Watched
from visualizer.usercode.game.script import Game

_SEEDED = settings(derandomize=True, deadline=None, database=None)
settings.register_profile("quick", _SEEDED, max_examples=20)
settings.register_profile("thorough", _SEEDED, max_examples=60)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_config_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.getbasetemp() / "config"))


@pytest.fixture(autouse=True)
def no_function_left_loaded():
    yield
    METHODS.pop(CUSTOM, None)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capfd):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def hunted(cli, tmp_path):
    def run(source, *flags, frames=3000):
        (tmp_path / "main.py").write_text(source)
        usual = "--frames", frames, "--out", tmp_path / "finds", "--json", "--check"
        return cli("hunt", tmp_path / "main.py", *usual, *flags)

    return run


@pytest.fixture(params=["", "1"], ids=["forking", "starting again"])
def with_and_without_fork(request, monkeypatch):
    monkeypatch.setenv(NO_FORK, request.param)


@pytest.fixture
def session_of(tmp_path):
    """Of a game in `tmp_path/work/game`, whose player is `hero`."""
    (folder := tmp_path / "work" / "game").mkdir(parents=True)
    with ExitStack() as stack:

        def start(source, python=sys.executable):
            (folder / "main.py").write_text(source)
            session = stack.enter_context(GameProcess(Game(folder / "main.py", folder, python)))
            session.watched = Watched("hero")
            return session

        yield start


@pytest.fixture
def board(tmp_path):
    def write(*figures, head=HEAD):
        path = tmp_path / "board.toml"
        path.write_text(head + "".join(f"[[figure]]\n{f}\n" for f in figures), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        unavailable("Xvfb and xdotool are not installed")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1400x900x24"]
    command += ["-ardelay", "60000"]  # On a slow machine, a held key would begin to repeat.
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(params=["pygame-ce", "pygame"])
def python(request):
    """One that has each kind of pygame. `.ci/run` makes the second."""
    if request.param == "pygame-ce":
        return sys.executable
    if not (path := ROOT / ".venv" / "pygame" / "bin" / "python").exists():
        unavailable("there is no environment with the original pygame")
    return str(path)


@pytest.fixture
def short_patience(monkeypatch):
    """So that a test of a hang need not wait for the real limit."""
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.3)
