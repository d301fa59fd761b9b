"""Each reported bug fails for its own reason, and its fixed twin passes."""

import pytest

from tests.helpers import ROOT, installed, unavailable
from tests.hunts.reported import BUGS, REPORTED, SOUND


@pytest.fixture
def hunted(cli, tmp_path):
    return lambda *flags: cli("hunt", *flags, "--out", tmp_path, "--json", "--check")


def reasons_in(outcome):
    serious = [find for find in outcome.lines if find["severity"] == "serious"]
    return {
        (find.get("body"), each["kind"], (find["root"] or find)["line"])
        for find in serious
        for each in (find, *find["symptoms"])
    }


@pytest.mark.parametrize("name", BUGS)
def test_a_game_fails_for_its_reason(hunted, name):
    outcome = hunted(REPORTED / f"{name}.py", "--frames", 3000)
    assert (outcome.status, BUGS[name] in reasons_in(outcome)) == (1, True), outcome.out
    lines = [
        (find["root"] or find)["line"] for find in outcome.lines if find["severity"] == "serious"
    ]
    assert lines == [BUGS[name][2], *{"diagonal": [14], "floorstuck": lines[1:]}.get(name, [])]


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_game_passes(hunted, name):
    outcome = hunted(REPORTED / f"{name}.py", "--frames", 3000)
    assert outcome.status == 0, outcome.err


def test_a_player_on_pygame_zero_stops_short_and_sticks(hunted):
    if not (python := ROOT / ".venv" / "pygame" / "bin" / "python").exists():
        unavailable("there is no environment with Pygame Zero")
    outcome = hunted(REPORTED / "zero.py", "--python", python, "--frames", 3000)
    assert reasons_in(outcome) == {("player", "gap", 8), ("player", "stuck", 8)}


def test_a_function_that_is_sound_on_whole_tiles_is_told_so_first(cli, hunted, tmp_path):
    installed("node")
    bug, fixed = (("--move", REPORTED / f"premoved{end}.js:move") for end in ("", "_fixed"))
    said = cli("hunt", *fixed, "--moves", 3000, "--out", tmp_path).out
    assert "--tile 32" in said.splitlines()[0]
    wrong, right = (hunted(*each, "--moves", 3000, "--tile", 32) for each in (bug, fixed))
    assert ({each[2] for each in reasons_in(wrong)}, right.status) == ({8}, 0)


def test_half_a_pixel_does_not_fail_a_function(hunted):
    bug, fixed = (
        hunted("--move", REPORTED / f"sink{end}.lua:move", "--moves", 5000)
        for end in ("", "_fixed")
    )
    assert (("inside", 17) in {each[1:] for each in reasons_in(bug)}, fixed.status) == (True, 0)
