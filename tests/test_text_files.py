"""Text reads alike in every encoding that editors save, and what we write reads back."""

import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from visualizer.core.files import read_text
from visualizer.formats.points import read_points
from visualizer.formats.tables import parse_toml, toml_lines

WESTERN = 'abc =#."[]\néèüñ°×€“”—ÀÃ¿'
MARKED = [(codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "utf-16"), (b"", "utf-32"), (b"", "utf-8-sig")]


@pytest.fixture(scope="module")
def reread(tmp_path_factory):
    def read(data):
        (path := tmp_path_factory.getbasetemp() / "text").write_bytes(data)
        return read_text(path)

    return read


@given(st.text(WESTERN + "日本語Привет😀", min_size=1), st.sampled_from([(b"", "utf-8"), *MARKED]))
@settings(max_examples=300)
def test_unicode_is_never_taken_for_something_else(reread, text, saved_as):
    mark, encoding = saved_as
    assert reread(mark + text.encode(encoding)) == text


@given(st.text(WESTERN))
@settings(max_examples=300)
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
