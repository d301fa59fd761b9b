"""The loggers in LÖVE, LuaJIT, Mono and Chromium."""

import re
from pathlib import Path

import pytest

from tests.helpers import SAMPLES, installed
from tests.hosts import run_in
from tests.platformer.loggers import (
    GAMES,
    UNWRITABLE,
    check_awkward_values,
    check_trace,
    check_unwritable,
    play,
)

pytestmark = pytest.mark.slow

FOLDER = SAMPLES / "traces"


@pytest.mark.parametrize("host", ["luajit", "mono"])
def test_no_value_raises_or_costs_a_box(host, tmp_path):
    check_awkward_values(host, tmp_path)


@pytest.mark.parametrize("path", UNWRITABLE)
@pytest.mark.parametrize("host", ["love", "mono"])
def test_a_file_that_cannot_be_written_is_told_once(host, path, tmp_path):
    check_unwritable(host, tmp_path, path)


@pytest.mark.parametrize("name", ["t.jsonl", "logs/t.jsonl"])
def test_love_writes_in_its_save_folder_and_says_where(name, tmp_path):
    [told] = re.findall("writing (.*)", play("love", tmp_path, name))
    assert Path(told) == tmp_path / "home" / "love" / "game" / name
    check_trace(Path(told))


def test_the_unity_branch_compiles_as_csharp_6(tmp_path):
    stand_in = "namespace UnityEngine { class Debug { public static void Log(object it) {} } }"
    (tmp_path / "Unity.cs").write_text(stand_in)
    flags = ("-warnaserror", "-langversion:6", "-t:library", "-d:UNITY_5_3_OR_NEWER")
    done = run_in(tmp_path, "mcs", *flags, "Unity.cs", FOLDER / "TraceLogger.cs")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("kind", ["text/javascript", "module"])
def test_a_browser_offers_the_trace_and_leaves_the_game_its_keys(kind, tmp_path):
    sync_api = pytest.importorskip("playwright.sync_api")
    scripts = (FOLDER / "trace_logger.js", GAMES / "game.js")
    tags = (f'<script type="{kind}">{path.read_text("utf-8")}</script>' for path in scripts)
    html = tmp_path / "game.html"
    html.write_text(f'<!doctype html><meta charset="utf-8">{"".join(tags)}', encoding="utf-8")
    with sync_api.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=installed("chromium"))
        page, errors = browser.new_context(offline=True).new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(html.as_uri())
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the trace").click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
        assert (errors, page.evaluate("document.activeElement.tagName")) == ([], "BODY")
    check_trace(tmp_path / "t.jsonl")
