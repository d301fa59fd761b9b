"""A game in the window: its picture, a hunt and its line, Play, and what is kept."""

import math
import os
import subprocess
import time
from dataclasses import replace

import pytest
from PIL import Image, ImageColor

from screenshots.build import mended_tower
from tests.helpers import SAMPLES
from tests.hunts import games
from tests.hunts.reported import REPORTED
from visualizer.core.geometry import Vec
from visualizer.hunts.finds import Retry
from visualizer.hunts.game.choices import GameChoices, game_of
from visualizer.tutorials.saving import save_film
from visualizer.workspace.editors import open_in_editor
from visualizer.workspace.files import open_file, reload_if_saved
from visualizer.workspace.workspace import Workspace


def until(user, is_done):
    deadline = time.monotonic() + 60
    while not is_done() and time.monotonic() < deadline:
        reload_if_saved(user.workspace)
        user.wait()
    return is_done()


@pytest.mark.slow
def test_hunt_open_a_find_and_fix_it(user, tmp_path):
    source = (SAMPLES / "games" / "tower.py").read_text()
    (script := tmp_path / "main.py").write_text(source)
    (tmp_path / "collision.toml").write_text("version = 1\nframes = 1500")
    user.send("on_file_drop", 0, 0, [str(script)])
    user.finish_jobs()
    user.click("Hunt")
    user.finish_jobs()
    user.click("Find list/0")
    mode = user.workspace.trace
    assert mode.tick_view.source.number == mode.hunter.finds[0].fault.cause.line
    user.press("LSHIFT+LEFT")
    assert until(user, lambda: len(mode.playhead.tick.steps) > 1)
    script.write_text(mended_tower())
    os.utime(script, (time.time() + 5,) * 2)
    assert until(user, lambda: "fixed" in mode.hunter.outcomes.values())
    assert mode.pairing().titles == ("Before", "After: fixed")
    assert mode.hunter.answer.startswith("Fixed.")
    save_film(user.workspace, mode.run, tmp_path / "fix.gif")
    user.finish_jobs()
    assert Image.open(tmp_path / "fix.gif").n_frames > 20


def test_a_script_that_is_no_game_is_not_run_and_a_find_opens_at_its_line(user, tmp_path):
    (script := tmp_path / "main.py").write_text(
        f"__import__('os').mkfifo({str(tmp_path / 'ran')!r})"
    )
    user.send("on_file_drop", 0, 0, [str(script)])
    user.finish_jobs()
    reload_if_saved(user.workspace)
    user.finish_jobs()
    assert (user.workspace.trace.hunter.first_picture, (tmp_path / "ran").exists()) == (None, False)
    user.send("on_file_drop", 0, 0, [str(SAMPLES / "games" / "tower.find.json")])
    user.finish_jobs()
    assert user.workspace.trace.tick_view.source.text == "box.bottom = wall.top"


@pytest.mark.slow
def test_a_click_says_what_is_solid(tmp_path):
    ghostly = games.game("    hero.x += dx", setup=games.RECTS.replace("130", "100"))
    (script := tmp_path / "main.py").write_text(ghostly)
    workspace = Workspace()
    open_file(workspace, script)
    hunter = workspace.trace.hunter
    hunter.hunt(frames=1000)
    assert (hunter.picking, "could not tell what is solid" in hunter.doubt) == ("solids", True)
    hunter.pick(Vec(170, 110))
    hunter.hunt(frames=1000)
    assert (hunter.choices.solids, hunter.finds[0].fault.is_serious) == ("walls", True)
    (tmp_path / "collision.toml").write_text("version = 1\n# Mine.\nframes = 900\n")
    hunter.save_choices()
    assert game_of(script, {})[1] == GameChoices(solids="walls", frames=900, seconds=math.inf)
    assert "# Mine." in (tmp_path / "collision.toml").read_text()


def opened(script, folder):
    workspace = Workspace()
    workspace.session.games_folder = folder
    open_file(workspace, script)
    return workspace, workspace.trace.hunter


def test_a_game_shows_its_picture_and_keeps_its_finds_and_choices(tmp_path):
    (script := tmp_path / "main.py").write_text(source := (REPORTED / "duck.py").read_text())
    workspace, hunter = opened(script, tmp_path / "kept")
    reload_if_saved(workspace)
    (picture,) = workspace.trace.run.art_at(0).layers
    assert picture.image.getpixel((320, 64))[:3] == ImageColor.getrgb("skyblue")
    hunter.choose(player="player.rect")
    hunter.hunt(frames=1500)
    (found,) = hunter.finds

    workspace, hunter = opened(script, tmp_path / "kept")
    (kept,) = hunter.finds
    assert (hunter.choices.player, kept.to_dict()) == ("player.rect", found.to_dict())
    hunter._retrier = lambda: lambda find: Retry("no longer reached")
    hunter.retry()
    assert len(opened(script, tmp_path / "kept")[1].finds) == 1
    workspace, hunter = opened(script, tmp_path / "kept")
    hunter.hunt(frames=100, keys=("left", "right", "space"))
    assert [find.headline for find in hunter.finds] == [found.headline]
    script.write_text(source.replace("16 if keys", "30 if keys"))
    workspace, hunter = opened(script, tmp_path / "kept")
    hunter._retrier = lambda: lambda find: Retry("fixed")
    for _ in range(2):
        reload_if_saved(workspace)
    assert hunter.outcomes == {0: "fixed"}
    assert opened(script, tmp_path / "kept")[1].finds == []


@pytest.mark.slow
def test_a_hunt_from_a_click_finds_what_the_keys_do_not_reach(tmp_path):
    far = "walls += [pygame.Rect(x, 160, 32, 32) for x in range(320, 9000, 32)]"
    rut = "if 7000 < hero.x < 7020 and hero.y < 90:\n    hero.y += 1 // 0"
    source = games.game(then=rut, setup=games.RECTS + far)
    (script := tmp_path / "main.py").write_text(source)
    _, hunter = opened(script, None)
    hunter.choices = replace(hunter.choices, frames=3000)
    hunter.hunt()
    first = hunter.result
    hunter.hunt_from_here(0)
    hunter.pick(Vec(6990, 100))
    assert (first.finds, [find.fault.kind for find in hunter.finds]) == ([], ["error"])
    frames = hunter.result.frames
    hunter.hunt_longer()
    assert hunter.result.frames >= 3 * frames


def test_a_fault_in_play_opens_while_the_game_goes_on(display, tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("SDL_VIDEODRIVER", raising=False)
    (script := tmp_path / "main.py").write_text((REPORTED / "duck.py").read_text())
    workspace, hunter = opened(script, tmp_path / "kept")

    def played_until(is_done):
        deadline = time.monotonic() + 60
        while not is_done() and time.monotonic() < deadline:
            reload_if_saved(workspace)
            time.sleep(0.05)
        return is_done()

    def xdotool(*words):
        subprocess.run(["xdotool", *words], check=True, timeout=60)

    hunter.play()
    try:
        assert played_until(lambda: workspace.trace.run.length > 20)
        xdotool("mousemove_relative", "1", "1", "keydown", "Down")
        assert played_until(lambda: sum("down" in e.keys for e in hunter.playing.route) > 20)
        assert hunter.finds == []
        xdotool("keyup", "Down")
        assert played_until(lambda: hunter.finds) and hunter.playing.is_running
    finally:
        hunter.close()
    find = workspace.trace.run.find
    assert (find.fault.line_to_mend.line, bool(find.case.footage)) == (61, True)


def test_the_editor_is_given_the_line(tmp_path, monkeypatch):
    (editor := tmp_path / "subl").write_text(
        f'#!/bin/sh\necho "$@" > {tmp_path}/t; mv {tmp_path}/t {tmp_path}/told'
    )
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", "vim")
    monkeypatch.setenv("EDITOR", f"{editor} --wait")
    open_in_editor(tmp_path / "my game.py", 61)
    deadline = time.monotonic() + 60
    while not (tmp_path / "told").exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert (tmp_path / "told").read_text() == f"{tmp_path}/my game.py:61\n"
