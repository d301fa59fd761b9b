"""Text reads alike in every encoding that editors save, and what we write reads back."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import HILLS, examples
from visualizer.core.files import read_text
from visualizer.core.toml import parse_toml, toml_lines
from visualizer.terrain.normals.points import read_points

WESTERN = 'abc =#."[]\néèüñ°×€“”—ÀÃ¿'
MARKED = [(codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "utf-16"), (b"", "utf-32"), (b"", "utf-8-sig")]


@pytest.fixture(scope="module")
def reread(tmp_path_factory):
    def read(data):
        (path := tmp_path_factory.getbasetemp() / "text").write_bytes(data)
        return read_text(path)

    return read


@given(st.text(WESTERN + "日本語Привет😀", min_size=1), st.sampled_from([(b"", "utf-8"), *MARKED]))
@examples(5)
def test_unicode_is_never_taken_for_something_else(reread, text, saved_as):
    mark, encoding = saved_as
    assert reread(mark + text.encode(encoding)) == text


@given(st.text(WESTERN))
@examples(5)
def test_windows_western_text(reread, text):
    assert reread(f"é {text}".encode("cp1252")) == f"é {text}"


def test_a_comment_in_another_code_page_does_not_stop_a_file(reread):
    assert parse_toml(reread("# 「地面」\nversion = 1".encode("shift_jis"))) == {"version": 1}


@given(st.text() | st.text("\x1b\x7f\0\\\"'\r\n"), st.floats(allow_nan=False))
def test_written_values_read_back(text, value):
    assert parse_toml("\n".join(toml_lines({text: [text, value]}))) == {text: [text, value]}


def test_a_column_in_radians_is_converted(tmp_path):
    (tmp_path / "p.csv").write_text("x,y,previous (rad)\n240,170,1.5708\n")
    assert round(read_points(tmp_path / "p.csv")[0].previous_deg) == 90


FILES = {
    "s.toml": (
        'version = 1\n[[object]]\nname = "héros"\nbox = [0, 0, 9, 9]\n',
        ("run", "--ticks", 1, "--json"),
    ),
    "t.jsonl": (
        '{"version": 1}\n' + "\n" * 300_000 + '{"tick": 1, "boxes": {"héros": [0, 0, 9, 9]}}',
        ("run", "--json"),
    ),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_names_read_alike_and_only_a_guess_is_noted(cli, tmp_path, name, encoding):
    text, words = FILES[name]
    (tmp_path / name).write_bytes(text.encode(encoding))
    outcome = cli(*words, tmp_path / name)
    assert list(outcome.lines[0]["objects"]) == ["héros"]
    assert ("Windows-1252" in outcome.err) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_trace_in_utf_16_with_no_mark(cli, tmp_path, encoding):
    (tmp_path / "t.jsonl").write_bytes(FILES["t.jsonl"][0].encode(encoding))
    assert list(cli("run", tmp_path / "t.jsonl", "--json").lines[0]["objects"]) == ["héros"]


def test_a_guess_is_noted_for_points_and_storyboards_too(cli, board, tmp_path):
    (tmp_path / "p.csv").write_bytes("# Привет\n240,170\n".encode("cp1251"))
    path = board('out = "a.svg"\ncaption = "Привет"')
    path.write_bytes(path.read_text(encoding="utf-8").encode("cp1251"))
    for words in (("probe", HILLS, "--points", tmp_path / "p.csv"), ("record", path)):
        assert "read as Windows-1252" in cli(*words).err


@pytest.mark.parametrize(
    "typed", [r"art\terrain.png", r"C:\Users\me\a.png", r"art\level.png", r"a\new.png"]
)
def test_a_backslash_in_double_quotes_gets_a_hint(cli, board, typed):
    outcome = cli("record", board(f'out = "a.svg"\nimage = "{typed}"'))
    assert (outcome.status, "backslash" in outcome.err) == (2, True)
