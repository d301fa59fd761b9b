import json
from dataclasses import dataclass

import pytest
from hypothesis import settings

from tests.helpers import HEAD
from visualizer.cli import main
from visualizer.core import limits
from visualizer.normals.methods import CUSTOM, METHODS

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
def board(tmp_path):
    def write(*figures, head=HEAD):
        path = tmp_path / "board.toml"
        path.write_text(head + "".join(f"[[figure]]\n{f}\n" for f in figures), encoding="utf-8")
        return path

    return write


@pytest.fixture
def short_patience(monkeypatch):
    """So that a test of a hang need not wait for the real limit."""
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.3)
