"""Levels that are a table of tile numbers, or rows of characters."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import SAMPLES, opens_or_is_refused, same_run_when_saved
from visualizer import InputError, load_mask, load_scene, record, run_scene
from visualizer.core import limits

QUARRY, DUNGEON = SAMPLES / "levels" / "quarry.csv", SAMPLES / "levels" / "dungeon.txt"


@pytest.fixture
def level(tmp_path):
    def write(text, name="a.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


def drawn(path, **choices):
    solid = load_mask(path, tile_size=1, **choices).solid
    return "/".join("".join(".#"[cell] for cell in row) for row in solid.tolist())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "0,0,0,0\n1,0,0,0\n1,12,1,0\n"),
        ("a.csv", "-1,-1,-1,-1\n0,-1,-1,-1\n0,12,-2147483647,-1"),
        ("A.CSV", "\ufeff0;0;0;0\r\n1;0;0;0\r\n1;12;1;0\r\n\r\n"),
        ("a.csv", "sep=;\n0;0;0;0\n1,0;0;0;0\n1;12;1;0"),
        ("a.csv", "0, 0, 0, 0,\n1, 0, 0, 0,\n1, 12, 1, 0"),
        ("a.csv", "0,0,0,0\r\r\n1\r\r\n1,12,1\r\r\n"),
        ("a.csv", ",,,\n1,,,\n1,12,1,0"),
        ("a.csv", '"0","0","0","0"\n"1.0","0","0","0"\n"1","12","1","0"'),
        ("a.csv", '"0,0,0,0"\n"1,0,0,0"\n"1,12,1,0"'),
        ("a.csv", ".,.,.,.\nW,,,\nW,W,W,"),
        ("a.tsv", "0\t0\t0\t0\n1\t0\t0\t0\n1\t12\t1\t0".encode("utf-16")),
        ("a.txt", "# The first level\n0,0,0,0\n1,0,0,0\n1,12,1,0"),
        ("a.map", "00 00 00 00\n01 00 00 00\n01 12 01 00"),
        ("a.txt", " 0  0  0  0\n 1  0  0  0\n 1 12  1  0"),
        ("a.txt", "0.0e+00 0.0e+00 0.0e+00 0.0e+00\n1.0e+00 0.0e+00\n1.0e+00 1.2e+01 1.0e+00"),
        ("a.txt", "0000\n1000\n1210"),
        ("a.TXT", "....\r\n#\r\n###  \r\n\r\n"),
        ("a.txt", "....\r\r\n#...\r\r\n###.\r\r\n"),
        ("a.lvl", "----\nX---\nXXX-"),
        ("a.txt", ". . . .\n# . . .\n# # # ."),
        ("a.txt", "\n█  P\n███"),
        ("a.txt", "'    ',\n'X  P',\n'XXX ',"),
        ("a.txt", 'MAP = [\n  "....",  # sky\n  "#...",\n  "###.",\n]'),
        ("a.txt", "int map[3][4] = {{0,0,0,0},\n{1,0,0,0}, {1,12,1,0}};"),
        ("a.txt", "Level one\n\n0 0 0 0\n1 0 0 0\n1 12 1 0"),
        ("a.txt", "....\n#...\n###.\n\nLegend:\n# = wall\n. = floor"),
        ("a.csv", ",A,B,C,D\n1,0,0,0,0\n2,1,0,0,0\n3,1,12,1,0"),
        ("a.py", "E = 0\nMAP = [[E, E, E, E], [1, E, E, E], [True, 12, 1, None]]"),
        ("a.txt", 'MAP = ["....", "#...", "###."]\nfor row in MAP:\n    print(row)'),
        ("a.py", 'RGB = [(255, 0, 0), (0, 9, 0)]\ndef one():\n return ["....", "#...", "###."]'),
        ("a.json", json.dumps([[0, 0, 0, 0], [1, 0, 0, 0], [1, 12, 1, 0]], indent=1)),
    ],
)
def test_a_level_as_people_save_it(level, name, text):
    assert drawn(level(text, name)) == "..../#.../###."


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("11111\n1   1\n1 2 1\n11111", "#####/#...#/#.#.#/#####"),
        ("#####\n#,,,#\n#,,,#\n#,,,#", "#####/#...#/#...#/#...#"),
        ("X   X\nX  XX", "#...#/#..##"),
        ("1   1\n11 11", "#...#/##.##"),
        ("P  P\nP  P\nPPPP", "#..#/#..#/####"),
        ("E  o\nWWW ", "..../###."),
        ("7,7,7\n7,2,2", ".../.##"),
    ],
)
def test_the_guess(level, text, wanted):
    assert drawn(level(text, "a.txt")) == wanted


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "Tick,Left\n0,0\n1,1", "line 1, 'Tick,Left', looks like words"),
        ("a.txt", "Level 1\n###\nLevel 2\n###", "line 3, 'Level 2', looks like words"),
        ("a.txt", "Caves\n=====\n#   #\n#####", "line 2 may belong to the title"),
        ("a.txt", "1-1\n#   #\n#####", "'1-1' looks like a title"),
        ("a.txt", "3 2\n0 0 0\n1 1 1", "line 1 may give a size"),
        ("a.txt", "0 0 0\n1 1 1\n1 1 1\n20 40", "line 4 may give a size or a position"),
        ("a.txt", "#     #\n#######\n#######\n2 3\n(8, 9)", "line 5 may give a size"),
        ("a.csv", "0,300,100,10\n100,60,50,10", "look like points or boxes"),
        ("a.txt", "wall 60 720\nfloor 150 840", "each line has words"),
        ("a.txt", "1,1,1,1,0,1,1,1,1", "only one row"),
        ("a.py", "NOTES = ['C2', 'F#2']\nSTART = [[0, 0, 1], None, [1, 1, 1]]", "no list in it"),
        ("a.py", "WAYS = [(0, 1), (1, 0), (0, -1)]\nBOXES = [[0, 300, 90, 10]]", "no list in it"),
        ("a.py", 'ART = ["run_1.png", "run_2.png"]\nMENU = ["EASY", "NORMAL"]', "no list in it"),
        ("a.lua", "a = {{0, 0, 1}, {1, 1, 1}}\nb[1] = {{1, 0, 1}, {1, 1, 1}}", "line 2 works"),
        ("a.txt", "# #\n###\n\n#  #\n####", "line 3 is blank"),
        ("a.csv", "0,0\n,\n1,1", "line 2 is blank"),
        ("a.txt", "#####\n#   #  <- room\n#####", "line 2, '#   #  <- room', looks like words"),
        ("a.py", '"""My game.\nIt is new."""\nimport os', "no list in it"),
        ("a.csv", "0,0\n\n1,1", "line 2 is blank"),
        ("a.txt", "W W W\nW G W", "its spaces may be empty cells"),
        ("a.csv", "0,1,2\n0,0,0\n1,1,1", "line 1 is a heading"),
        ("a.csv", "0,0,0\n1,0,0\n2,1,1", "the first column seems to number the rows"),
        ("a.csv", "1,1\n#REF!,0\n1,1", "line 2, '#REF!,0'"),
        ("a.csv", "x,y\n3,4\n5,6", "line 1 is a heading"),
        ("a.csv", "0,0\n1,2.5", "line 2, cell 2: '2.5'"),
        ("a.csv", ",,\n,,", "no tiles"),
        ("a.txt", " \n", "no tiles"),
        ("a.txt", "####\n#\t#", "line 2 has a tab"),
        ("a.txt", '{"tick": 1}\n{"tick": 2}', "Name a trace .jsonl"),
        ("a.txt", 'MAP = ["#" * 9, "#  #"]\nNAMES = ["one", "two"]', "line 1 works out rows"),
        ("a.py", "MAP = [[0, 0, 0], [1, 1, 1]]\nMAP[0][1] = 1", "line 2 works out rows"),
        ("a.py", "MAP = [[0, 0, 0], [1, 1, 1]]\nMAP[0] = [1, 1, 1]", "line 2 works out rows"),
        ("a.js", "const m = [[0, 0, 0], [1, 1, 1]];\nm.push([1, 1, 1]);", "line 2 works out rows"),
        ("a.txt", 'MAP = [\n"##",\n"##"', "line 1 cannot be read as code"),
        ("a.txt", 'ONE = ["# ", "##"]\nTWO = [" #", "##"]', "--level: one, two"),
        ("a.py", "M = [['W', 'W', 'W'], ['W', 'P1', 'W']]", "row 2, cell 2: 'P1'"),
        ("a.grid", "##\n##", "end its name with .csv or .txt"),
    ],
)
def test_what_is_no_level_is_refused_with_the_cause(level, name, text, cause):
    with pytest.raises(InputError, match=cause):
        load_scene(level(text, name))


@pytest.mark.parametrize(
    ("row", "rows", "cause"),
    [
        ("1," * 2500, 2001, "cells, over the limit of 5,000,000"),
        ("#" * 2500, 2001, "cells, over the limit of 5,000,000"),
        ("#", limits.TEXT_LEVEL_ROWS + 1, "lines, over the limit of 65,536"),
        (",".join(map(str, range(5000))), 1, "kinds of tile than the limit of 4,096"),
    ],
    ids=["numbers", "characters", "rows", "kinds"],
)
def test_limits(level, row, rows, cause):
    with pytest.raises(InputError, match=cause):
        load_scene(level(f"{row}\n" * rows, "a.txt"))


def test_long_rows_of_spaced_numbers_are_not_taken_for_characters(tmp_path):
    for spelling in ("%.18e", "%3d"):
        np.savetxt(tmp_path / "a.txt", [[-1] * 900, [12] * 900], spelling)
        assert drawn(tmp_path / "a.txt") == f"{'.' * 900}/{'#' * 900}"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('level = [r"# /\\ #", "# /\\ #"]', (6, 2)),
        ("1,1,,\n1,,,", (4, 2)),
        ("0,0,0\n0,0,0\n1,1,1,1", (4, 3)),
        ("|   |\n| P |", (5, 2)),
        (".....\nLEGGO\nRAMPS", (5, 3)),
        ('def main():\n    """Go."""\n    m = [["###"], ["# #"]]', (3, 2)),
        ("Level 1\nGGDS\nDSWG", (4, 2)),
        ("#####\n#PEK#\n#####", (5, 3)),
    ],
)
def test_no_row_or_column_is_gained_or_lost(level, text, wanted):
    mask = load_mask(level(text, "a.txt"), tile_size=1)
    assert (mask.width, mask.height) == wanted


@pytest.mark.parametrize(
    ("suffix", "text", "wanted"),
    [
        ("txt", 'level = [\n "#   #",\n # "# # #",\n "#####",\n]\n', "#...#/#####"),
        ("txt", 'level = [\n "#  /\\\\  #",\n "########",\n]\n', "#......#/########"),
        ("txt", 'LEVEL = """\n#   #\n#####\n"""\n', "#...#/#####"),
        ("txt", "  P   \n\n  ##\n\n######\n", "....../....../..##../....../######"),
        ("txt", "# # # #\n# P # #\n# # # #\n", "#.#.#.#/#...#.#/#.#.#.#"),
        ("txt", "Level 1\n#####\n#   #\n#####\n", "#####/#...#/#####"),
        ("csv", "1,1,1,1\n1,,,1\n,,,\n,,,\n", "####/#..#/..../...."),
        ("csv", ",0,1,2\n0,0,0,0\n1,0,0,0\n2,1,1,1\n", ".../.../###"),
    ],
)
def test_only_the_tiles_are_read_and_all_of_them(level, suffix, text, wanted):
    assert drawn(level(text, f"a.{suffix}"), free=["name:/", "name:\\"] * ("/" in text)) == wanted


def test_one_of_several_levels_is_chosen_by_name_or_number(level):
    assert drawn(level('ONE = ["# ", "##"]\nTWO = [" #", "##"]', "a.py"), level="TWO") == ".#/##"
    text = "[[[1, 0, 0], [1, 1, 1]], [[0, 0, 1], [1, 1, 1]]]"
    assert drawn(level(text, "a.json"), level="2") == "..#/###"
    text = 'if hard:\n  m = ["# ", "##"]\nelse:\n  m = [" #", "##"]'
    assert drawn(level(text, "a.py"), level="2") == ".#/##"


def test_a_program_is_never_run(level, tmp_path):
    text = f'open({str(tmp_path / "ran")!r}, "w")\nMAP = ["# ", "##"]'
    assert (drawn(level(text, "a.py")), (tmp_path / "ran").exists()) == ("#./##", False)


def test_any_text_opens_or_is_refused(level):
    @settings(max_examples=40)
    @given(
        st.text("01-,; \t\n\"'[]#P/.=é²", min_size=1, max_size=20), st.sampled_from(["csv", "txt"])
    )
    def check(text, suffix):
        assert opens_or_is_refused(level(text, f"a.{suffix}"))

    check()


@pytest.mark.parametrize(
    ("choices", "wanted"),
    [
        ({"walls": "id:1-2"}, ".##.../......"),
        ({"walls": "id:0"}, "#...../#....."),
        ({"walls": "name:x"}, "...#../......"),
        ({"walls": "value:X", "one_way": "name:+"}, "....##/......"),
        ({"walls": "layer:tiles", "free": "id:2", "hurts": "name:X"}, ".#.#.#/......"),
    ],
)
def test_selectors(level, choices, wanted):
    assert drawn(level("012xX+\n0.....", "a.txt"), **choices) == wanted


def test_characters_have_their_usual_meanings(tmp_path):
    scene = load_scene(DUNGEON, tile_size=16)
    tiles = scene.tilemaps[0].legend.values()
    assert {tile.slope for tile in tiles} == {None, "bottom-right", "bottom-left"}
    assert scene.level.guess.endswith("one-way: '-'; hurting: '^'.")
    assert "name:E could be solid" in scene.level.close_choices[0]
    assert "Left out: character 'o' (2), character 'E'." in scene.notes
    *_, last = run_scene(scene, 20)
    assert last.boxes["player"] == pytest.approx((32.5, 113, 15, 15), abs=0.01)
    assert same_run_when_saved(scene, tmp_path, 5)


def test_the_tile_size_comes_from_a_flag_or_the_games_file(cli, tmp_path):
    path = shutil.copy(QUARRY, tmp_path)

    def size(*flags):
        (line,) = cli("mask", path, *flags, "--json").lines
        return line["width"] / 20, line["height"] / 9

    assert [size(), size("--tile-size", "16x8")] == [(32, 32), (16, 8)]
    (tmp_path / "collision.toml").write_text("version = 1\ntile_size = 10")
    assert [size(), size("--tile-size", "4")] == [(10, 10), (4, 4)]
    assert cli("mask", path, "--tile-size", "0").status == 2
    assert "--tile-size" in cli("mask", SAMPLES / "levels/meadow.tmx", "--tile-size", "8").err


def test_a_storyboard_and_a_trace_take_a_text_level(cli, board, level):
    path = level("0,0,0\n1,1,1")
    assert record(board(f"out = 'f.png'\nscene = '{path}'\ntile_size = [16, 8]\nsize = [99, 99]"))
    lines = [{"version": 1, "terrain": "a.csv"}]
    lines += [{"tick": n, "boxes": {"hero": [2, 2 * n, 8, 8]}} for n in range(1, 9)]
    trace = level("\n".join(map(json.dumps, lines)), "a.jsonl")
    assert [cli("run", trace, "--check", "--tile-size", n).status for n in (16, 32)] == [1, 0]


def test_a_scene_in_a_file_named_txt_is_still_a_scene(tmp_path):
    path = shutil.copy(SAMPLES / "scenes" / "corner.toml", tmp_path / "corner.txt")
    assert load_scene(path).bodies[0].name == "hero"
