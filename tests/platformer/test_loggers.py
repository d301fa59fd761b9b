import pytest

from tests.helpers import SAMPLES
from tests.platformer.loggers import UNWRITABLE, check_awkward_values, check_unwritable
from visualizer.platformer.traces.loggers import LOGGERS


@pytest.mark.parametrize("host", ["python", "lua", "node", "node module", "older node module"])
def test_no_value_raises_or_costs_a_box(host, tmp_path):
    check_awkward_values(host, tmp_path)


@pytest.mark.parametrize("path", UNWRITABLE)
@pytest.mark.parametrize("host", ["python", "lua", "node"])
def test_a_file_that_cannot_be_written_is_told_once(host, path, tmp_path):
    check_unwritable(host, tmp_path, path)


@pytest.mark.parametrize("language", LOGGERS)
def test_the_command_writes_a_logger_under_its_usual_name(language, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("logger", language).status == 0
    [written] = tmp_path.iterdir()
    assert written.read_bytes() == (SAMPLES / "traces" / written.name).read_bytes()


def test_the_command_keeps_a_file_that_was_there(cli, tmp_path):
    (tmp_path / "mine.lua").write_text("precious")
    for _ in range(2):
        cli("logger", "lua", "--out", tmp_path / "mine.lua")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.lua", "mine.lua.bak"]
    assert (tmp_path / "mine.lua.bak").read_text() == "precious"


def test_the_command_names_the_languages(cli):
    outcome = cli("logger", "cobol")
    assert (outcome.status, "gdscript" in outcome.err) == (2, True)
