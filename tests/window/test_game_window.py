"""A game in the window: opening it runs nothing, a hunt finds its line, and a save retries."""

import math
import os
import time

import pytest

from tests.helpers import SAMPLES
from tests.hunts import games
from visualizer.core.geometry import Vec
from visualizer.hunts.game.choices import GameChoices, game_of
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
    script.write_text(
        source.replace(
            "if dy > 1 or box.bottom - wall.top <= 1:", "if box.bottom - wall.top <= dy:"
        )
    )
    os.utime(script, (time.time() + 5,) * 2)
    assert until(user, lambda: "fixed" in mode.hunter.outcomes.values())
    assert mode.hunter.opened is None and "fixed" in mode.caption()


def test_a_dropped_script_is_not_run_and_a_find_opens_at_its_line(user, tmp_path):
    (script := tmp_path / "main.py").write_text(
        f"__import__('os').mkfifo({str(tmp_path / 'ran')!r})"
    )
    user.send("on_file_drop", 0, 0, [str(script)])
    user.finish_jobs()
    reload_if_saved(user.workspace)
    assert ("runs its code" in user.workspace.mode.caption(), (tmp_path / "ran").exists()) == (
        True,
        False,
    )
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
