"""Known causes do not fail a check, and new ones do."""

import pytest

from tests.helpers import DATA, SAMPLES, SCENES

BUGGY = (SAMPLES / "moves" / "bug_both_axes_at_once.py").read_text()


@pytest.mark.parametrize(
    "command", [["run", SCENES / "wall-climb.toml"], ["hunt", "--moves", 1800]]
)
def test_an_entry_survives_a_move_of_its_line_and_not_a_change(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    mine, known = tmp_path / "mine.py", tmp_path / "known.toml"
    check = *command, "--move", mine, "--check", "--accept", known
    mine.write_text(BUGGY)
    assert (cli(*check).status, cli(*check, "--accept-all").status) == (2, 0)
    mine.write_text(f"# One.\n# Two.\n{BUGGY}")
    outcome = cli(*check)
    assert (outcome.status, "known cause" in outcome.err) == (0, True)
    mine.write_text(BUGGY.replace("x + dx", "x + dx + 0").replace("x += dx", "x += dx + 0"))
    assert cli(*check).status == 1
    known.write_text(text := f"# Ours.\n{known.read_text()}")
    assert (cli(*check, "--accept-all").status, known.read_text()[: len(text)]) == (0, text)
    assert not list(tmp_path.glob("*.bak"))


def test_a_minor_cause_fails_once_it_is_serious(cli, tmp_path):
    trace, known = DATA / "referee" / "vibrates-at-rest.jsonl", tmp_path / "known.toml"
    assert cli("run", trace, "--check", "--accept", known, "--accept-all").status == 0
    known.write_text(known.read_text().replace('"serious"', '"minor"'))
    assert cli("run", trace, "--check", "--accept", known).status == 1
