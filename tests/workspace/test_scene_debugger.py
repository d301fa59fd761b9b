import os

import pytest

from tests.helpers import SCENES
from visualizer import load_scene
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Text
from visualizer.figures.draw.style import Style
from visualizer.platformer.scenes import edits
from visualizer.platformer.scenes.rules import RULE_SETS
from visualizer.platformer.scenes.scene import Keys
from visualizer.referee.solids import Tile
from visualizer.workspace import files
from visualizer.workspace.files import open_file
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.workspace import Workspace


def opened(name):
    workspace = Workspace()
    open_file(workspace, SCENES / f"{name}.toml")
    return workspace


def words_on(workspace):
    return {m.text for pane in workspace.drawing().panes for m in pane.marks if isinstance(m, Text)}


def test_the_phases_come_in_order_and_run_on_into_the_next_tick():
    mode, seen = opened("corner").scene, []
    for _ in range(9):
        mode.playhead.step_phase(1)
        seen.append(mode.playhead.current_step.phase)
    assert seen == [
        "destinations",
        "vertical",
        "horizontal",
        "crush",
        "attributes",
        "touchables",
        "pairs",
        "commit",
        "start",
    ]
    mode.playhead.step(-1)
    assert (mode.playhead.tick_number, mode.playhead.current_step.phase) == (1, "commit")


def test_a_test_shows_its_numbers():
    workspace = opened("corner")
    workspace.show_overlay("numbers", True)
    workspace.scene.playhead.go_to_phase("horizontal")
    assert words_on(workspace) >= {
        "tile (2,1)",
        "left 8",
        "right 54",
        "up 32",
        "down 30",
        "right ≤ 64",
        "constraint: hit",
    }
    workspace.scene.playhead.step(1)
    assert (
        workspace.scene.caption()
        == "tile (2,1) constrains hero's right edge to 64: pushed 8 px left."
    )


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("name", ["crusher", "wedge-slope-and-ceiling", "responses", "playground"])
def test_every_step_can_be_told_and_drawn(name, rules):
    workspace = opened(name)
    mode = workspace.scene
    mode.editor.change_scene(rule_set=rules)
    lines = {name for _, name in mode.listing().lines} | {"start"}
    for tick in (1, 5, 44):
        mode.playhead.seek_tick(tick)
        for index in range(mode.playhead.steps.last + 1):
            mode.playhead.seek_step(index)
            assert mode.tell(index).line in lines
            assert workspace.drawing().panes[0].marks


@pytest.mark.parametrize("overlay", sorted(SceneMode.overlays.keys() - {"art", "beside"}))
def test_each_overlay_changes_the_picture_at_some_step(overlay):
    mode = opened("crusher").scene
    camera = Camera.fitting(Box(0, 0, 800, 600), mode.run.bounds)
    shown = Style(extras=frozenset({overlay}))
    differences = []
    mode.playhead.seek_tick(44)
    for index in range(mode.playhead.steps.last + 1):
        mode.playhead.seek_step(index)
        on, off = (mode.shapes(camera, s, False) for s in (shown, Style().without(overlay)))
        differences.append(on != off)
    assert any(differences)


def test_two_rule_sets_side_by_side_each_say_what_they_did():
    workspace = opened("crusher")
    mode = workspace.scene
    mode.change(ghost="repaired")
    mode.playhead.seek_tick(88)
    alone = len(workspace.drawing().panes)
    workspace.show_overlay("beside", True)
    titles, (ours, theirs), _ = mode.pairing()
    assert titles[1] == "repaired" != titles[0] and "inside press" in ours and ours != theirs
    assert len(workspace.drawing().panes) > alone


def test_a_breakpoint_stops_on_the_deciding_step_and_lets_go():
    mode = opened("crusher").scene
    mode.playhead.breakpoints.kinds = {"crush"}
    mode.playhead.toggle_play()
    mode.playhead.advance(10, Preferences())
    assert not mode.playhead.playing
    assert "px between press and tile (4," in mode.caption()
    mode.playhead.toggle_play()
    mode.playhead.advance(10, Preferences())
    assert mode.playhead.tick_number == 88


def test_selecting_filters_the_steps():
    mode = opened("responses").scene
    everyone = mode.playhead.steps.last
    mode.editor.select(3)
    assert mode.playhead.steps.last < everyone / 2
    assert "C meets D" in [mode.tell(index).brief for index in range(mode.playhead.steps.last)]


def test_live_play_rewinds_goes_on_and_saves_an_exact_replay(tmp_path):
    workspace = opened("playground")
    mode = workspace.scene
    for rewind_to, keys in ((1, Keys.RIGHT), (30, Keys.LEFT | Keys.JUMP)):
        mode.playhead.seek_tick(rewind_to)
        mode.playhead.keys = keys
        mode.playhead.toggle_play()
        mode.playhead.advance(1, Preferences())
        mode.playhead.toggle_play()
    assert mode.playhead.tick_number == 90
    assert mode.editor.is_unsaved
    files.save_scene(workspace, tmp_path / "bug.toml")
    assert not mode.editor.is_unsaved
    replay = Workspace()
    open_file(replay, tmp_path / "bug.toml")
    replay.scene.playhead.seek_tick(90)
    assert replay.scene.playhead.tick.after == mode.playhead.tick.after


def test_saving_keeps_comments(tmp_path):
    path, text = tmp_path / "s.toml", "# mine\n" + (SCENES / "seam.toml").read_text()
    path.write_text(text)
    workspace = Workspace()
    open_file(workspace, path)
    for _ in range(2):
        files.save_scene(workspace, path)
    assert path.read_text() == text


def test_painting_beyond_the_map_leaves_the_old_cells_in_place():
    before = load_scene(SCENES / "corner.toml")
    tilemap = edits.paint(before, 0, -2, -1, Tile(attributes=("hurts",))).tilemaps[0]
    assert tilemap.rows == ("^.....", "......", "....#.", "..####")
    assert tilemap.offset == Vec(-64, -32)


def test_starting_from_here_gives_the_same_ticks():
    mode = opened("wedge-slope-and-wall").scene
    mode.playhead.seek_tick(4)
    expected = mode.playhead.tick.to_dict()["objects"]
    mode.editor.start_from_here()
    assert (mode.playhead.tick_number, mode.playhead.tick.to_dict()["objects"]) == (1, expected)


def test_saving_over_another_programs_change_keeps_a_copy(tmp_path):
    workspace, path = opened("seam"), tmp_path / "s.toml"
    files.save_scene(workspace, path)
    path.write_text("version = 1\n")
    os.utime(path, (1, 1))
    files.save_scene(workspace, path)
    assert (tmp_path / "s.toml.bak").read_text() == "version = 1\n"


def test_undo_keeps_a_recorded_take_whichever_came_first():
    for edits_first in (True, False):
        mode = opened("playground").scene
        steps = [
            lambda m: m.editor.set_gravity(0.5),
            lambda m: m.editor.run.history.press(1, Keys.LEFT),
        ]
        for step in steps if edits_first else steps[::-1]:
            step(mode)
        mode.editor.undo(), mode.editor.undo()
        assert (mode.editor.scene.keys, mode.editor.scene.gravity) == (bytes([Keys.LEFT]), 0.25)


def test_a_preset_is_placed_by_a_click_and_its_path_is_dragged():
    workspace = opened("corner")
    mode, camera = workspace.scene, workspace.canvas.camera(workspace.scene)
    mode.tools.tool, mode.tools.preset = "add", "lift"
    for start, end in ((Vec(0, 0), Vec(0, 0)), (Vec(32, -90), Vec(42, -50))):
        mode.press(Pointer(start, camera))
        mode.drag(Pointer(end, camera))
        mode.release()
    lift = mode.editor.scene.bodies[-1]
    assert (lift.group, lift.box, lift.route.points) == ("static", (0, 0, 64, 12), ((10, -56),))


def test_a_breakpoint_on_a_fault_offers_what_would_remove_it():
    mode = opened("wedge-slope-and-wall").scene
    mode.playhead.breakpoints.kinds = {"crush"}
    mode.playhead.toggle_play()
    mode.playhead.advance(60, Preferences())
    mode.what_if.forget_if_stale()
    mode.what_if.investigate()
    assert "repair" in {cure.rule for cure in mode.what_if.cures}
