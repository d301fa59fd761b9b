import shutil

from tests.helpers import SAMPLES
from visualizer import load_scene, record

LEVELS = SAMPLES / "levels"


def opened(user, path):
    user.send("on_file_drop", 0, 0, [str(path)], frames=4)
    return user.workspace.mode


def test_pointing_at_walls_and_using_the_map_as_a_mask(user, tmp_path):
    shutil.copytree(LEVELS, tmp_path / "game")
    mode = opened(user, tmp_path / "game" / "meadow.tmx")
    user.click("Choose what is solid", (70, 250), "Hurts")
    user.wait()
    assert len(mode.editor.scene.level.in_force.hurts) == 1
    user.click("Wall", "Save for the whole game")
    user.wait()
    assert "walls" in (tmp_path / "game" / "collision.toml").read_text()
    user.click("Choose what is solid")
    user.click("Use as terrain")
    user.wait()
    assert user.workspace.session.image.mask.is_solid(70, 240)
    user.ui.guide.add_to_storyboard(tmp_path / "board.toml")
    assert len(record(tmp_path / "board.toml")) == 1


def test_picking_a_sector_and_a_bad_level_leaves_it_open(user, tmp_path):
    mode = opened(user, LEVELS / "ice-cave.stl")
    user.pick("Sector", "cellar")
    user.wait()
    (tmp_path / "bad.tmx").write_text("<map")
    opened(user, tmp_path / "bad.tmx")
    assert (mode.editor.scene.level.sector, "bad.tmx" in user.notice) == ("cellar", True)


def test_a_trace_from_its_tab_to_its_fault(user):
    user.click("Platformer", "Your game")
    user.click("Faults list/0")
    assert user.workspace.mode.caption().startswith("hero jumps")
    user.press("LEFT")
    assert "move: hero moves (2, 1.75)" in user.workspace.mode.caption()


def test_picking_a_cell_of_a_sheet(user):
    user.click("What is solid", "Use part of the image")
    user.fill("Grid", "100, 150")
    user.click("Pick a cell", (250, 200))
    assert user.workspace.session.image.options.crop == (200, 150, 100, 150)
    user.click("Next cell", "Next cell")
    assert user.workspace.session.image.options.crop == (0, 0, 100, 150)
    user.click("Uncrop")
    assert user.workspace.session.image.mask.width == 480


def test_a_table_of_numbers_gets_its_tile_size_and_walls_in_the_panel(user, tmp_path):
    path = shutil.copy(LEVELS / "quarry.csv", tmp_path)
    opened(user, path)
    user.fill("Tile size", "16")
    user.wait()
    user.click("Choose what is solid", (120, 120), "Hurts")
    user.wait()
    user.click("Save for the whole game")
    user.wait()
    saved = load_scene(path).level
    assert (saved.parts.tile_size, saved.in_force.hurts) == ((16, 16), ("id:3",))
