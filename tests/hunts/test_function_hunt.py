"""The hunt finds every bug of the gallery and nothing in sound code, and its finds replay."""

import random
import re

import pytest

from tests.helpers import (
    DATA,
    SAMPLES,
    SCENES,
    installed,
    scene_of,
    slow,
    slow_but_for_one,
)
from visualizer import load_scene
from visualizer.core.geometry import Box, Vec
from visualizer.hunts.function.course import course
from visualizer.hunts.function.screening import is_plain_move
from visualizer.platformer.pipeline.steps import source_of
from visualizer.platformer.scene_writer import scene_text, write_scene
from visualizer.referee.judge import UNSEEN, judge
from visualizer.referee.move import Move
from visualizer.referee.solids import FewSolids, Owner, Solid
from visualizer.workspace import hunting
from visualizer.workspace.files import reload_if_saved
from visualizer.workspace.workspace import Workspace

MOVES = SAMPLES / "moves"
BUGS = {
    "both_axes_at_once": "teleport",
    "cancels_the_move": "snag",
    "corners_only": "inside",
    "cut_to_whole_pixels": "bias",
    "divides_by_the_step": "error",
    "first_solid_only": "inside",
    "no_ceiling": "inside",
    "pushed_too_far": "jitter",
    "shortest_way_out": "snag",
    "stops_short": "gap",
    "touching_counts": "teleport",
    "width_for_height": "inside",
}


@pytest.fixture
def hunted(cli, tmp_path):
    def run(*flags, moves=5000):
        return cli(
            "hunt", *flags, "--moves", moves, "--out", tmp_path / "finds", "--json", "--check"
        )

    return run


def test_every_bug_of_the_gallery_is_listed_here():
    assert {path.stem for path in MOVES.glob("bug_*.py")} == {f"bug_{name}" for name in BUGS}


@pytest.mark.parametrize(
    ("name", "kind"), [bug if n % 4 == 0 else slow(*bug) for n, bug in enumerate(BUGS.items())]
)
def test_a_bug_is_found_shrunk_and_replayed(cli, hunted, name, kind):
    spec = f"{MOVES}/bug_{name}.py:move"
    outcome = hunted("--move", spec)
    kinds = {each["kind"] for line in outcome.lines for each in (line, *line["symptoms"])}
    assert (outcome.status, kind in kinds) == (1, True)
    for line in outcome.lines:
        replay = cli("run", line["scene"], "--move", spec, "--ticks", line["tick"], "--json").lines
        faults = [f for tick in replay for f in tick["objects"]["hero"].get("faults", ())]
        assert line["line"] in {f["line"] for f in faults}
        assert line["kind"] in {f["kind"] for f in replay[-1]["objects"]["hero"]["faults"]}
        scene = load_scene(line["scene"])
        assert len(scene.bodies) - 1 + sum(t.solid_cells().sum() for t in scene.tilemaps) <= 3


@pytest.mark.parametrize(
    "path",
    slow_but_for_one(
        [*sorted(MOVES.glob("sound_*.py")), MOVES / "with_pygame.py"], MOVES / "sound_swept.py"
    ),
    ids=lambda p: p.stem,
)
def test_sound_code_gets_no_find_and_no_certificate(hunted, path):
    outcome = hunted("--move", path)
    assert (outcome.status, outcome.lines, "may still fail" in outcome.err) == (0, [], True)


@pytest.mark.slow
def test_speed_finds_the_tunnel_and_a_seed_repeats(hunted):
    flags = "--move", MOVES / "sound_while_slow.py", "--max-step", 40, "--seed", 3
    first = hunted(*flags)
    assert ({line["kind"] for line in first.lines}, first.out) == ({"tunnel"}, hunted(*flags).out)


@pytest.mark.slow
def test_repaired_holds_where_the_wikis_rules_do_not(hunted):
    extras = "--with-slopes", "--with-one-way", "--with-moving"
    assert [hunted("--rules", rules, *extras).status for rules in ("repaired", "article")] == [0, 1]


@pytest.mark.slow
def test_a_sealed_pocket_is_not_hunted(hunted, tmp_path):
    (tmp_path / "m.py").write_text(
        (MOVES / "sound_while_slow.py")
        .read_text()
        .replace("    dx, dy = step", "    dx, dy = step\n    assert x < 128 or not solids")
    )
    for door, status in (("#", 0), (".", 1)):
        rows = ["#########", "#...#...#", f"#...{door}...#", "#########"]
        write_scene(
            scene_of(rows, {"box": [40, 40, 24, 30], "behaviour": "player"}), tmp_path / "s.toml"
        )
        assert hunted(tmp_path / "s.toml", "--move", tmp_path / "m.py", moves=2000).status == status


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("while solids: print(1)", 1, "was stopped"),
        ("import os; os._exit(3)", 1, "ended the process"),
    ],
)
@pytest.mark.slow
def test_code_that_never_returns(hunted, tmp_path, body, status, words):
    (tmp_path / "m.py").write_text(
        f"def move(box, step, solids):\n    {body}\n    return box[:2]\n"
    )
    outcome = hunted("--move", tmp_path / "m.py", moves=50_000)
    assert (outcome.status, words in outcome.out + outcome.err) == (status, True)


def test_a_find_opens_at_its_line_and_a_retry_shows_the_fix(tmp_path):
    path, workspace = tmp_path / "mine.py", Workspace()
    path.write_text((MOVES / "bug_both_axes_at_once.py").read_text())
    hunting.use_move(workspace, str(path))
    mode = workspace.scene
    mode.editor.set_gravity(0.5)
    mode.hunter.start(1500)
    workspace.open_find(0)
    assert (source_of(mode.step).number, mode.editor.is_unsaved) == (
        mode.hunter.finds[0].fault.cause.line,
        True,
    )
    mode.hunter.retry()
    assert set(mode.hunter.outcomes.values()) == {"still there"}
    path.write_text((MOVES / "sound_swept.py").read_text())
    reload_if_saved(workspace), reload_if_saved(workspace)
    mode.hunter.retry()
    workspace.back_to_level()
    assert (set(mode.hunter.outcomes.values()), mode.editor.scene.gravity) == ({"fixed"}, 0.5)


def test_the_sample_course_is_the_built_in_one():
    assert (SCENES / "course.toml").read_text() == scene_text(course())


def test_a_level_of_an_ldtk_project_is_hunted(cli):
    project = SAMPLES / "levels" / "halls.ldtk"
    other = load_scene(project).level.sectors[-1]
    outcome = cli(
        "hunt", project, "--level", other, "--rules", "repaired", "--moves", 900, "--check"
    )
    assert (outcome.status, f"This is the level {other}" in outcome.err) == (0, True)


AXES = """
def move(box, step, solids):
    x, y, w, h = box
    def hit(solid):
        left, top, width, height = solid
        return x < left + width and left < x + w and y < top + height and top < y + h
    x += step[0]
    for solid in solids:
        if not solid.one_way and step[0] and hit(solid):
            x = solid[0] - w if step[0] > 0 else solid[0] + solid[2]
    feet = y + h
    y += step[1]
    for solid in solids:
        if step[1] > 0 and (not solid.one_way or feet <= solid[1]) and hit(solid):
            y = solid[1] - h - {margin}
        elif step[1] < 0 and not solid.one_way and hit(solid):
            y = solid[1] + solid[3]
    return {answer}
"""


def serious_finds(cli, tmp_path, *flags, margin=0, answer="x, y"):
    (tmp_path / "m.py").write_text(AXES.format(margin=margin, answer=answer))
    move = ("--move", f"{tmp_path / 'm.py'}:move", "--moves", 3000, "--out", tmp_path, "--json")
    return [line for line in cli("hunt", *move, *flags).lines if line["severity"] == "serious"]


@pytest.mark.slow
def test_feet_a_hair_below_a_one_way_top_may_fall(cli, tmp_path):
    assert serious_finds(cli, tmp_path, "--with-one-way") == []


@pytest.mark.parametrize("answer", [slow("x + w / 2, y + h / 2"), "None", slow("x, y, w, h")])
def test_a_wrong_answer_is_one_find_that_says_what_to_return(cli, tmp_path, answer):
    finds = serious_finds(cli, tmp_path, answer=answer)
    (cure,) = {line["cure"] for line in finds}
    assert "return x, y" in cure
    assert not any("= box`" in line["explanation"] for line in finds)


def test_one_typo_is_not_blamed_on_the_sound_lines_that_it_upsets(cli, tmp_path):
    source = (MOVES / "bug_pushed_too_far.py").read_text().replace("- h - 1", "- w")
    (tmp_path / "m.py").write_text(source)
    outcome = cli("hunt", "--move", tmp_path / "m.py", "--moves", 3000, "--out", tmp_path, "--json")
    (find,) = outcome.lines
    assert (find["root"] or find)["line"] == source[: source.index("[1] - w")].count("\n") + 1
    assert "solid[1] - h if" in find["cure"] and find["symptoms"]


@pytest.mark.parametrize("suffix", slow_but_for_one([".py", ".lua", ".js"], ".lua"))
def test_a_slip_is_found_by_mending_it_and_the_file_is_left_alone(hunted, tmp_path, suffix):
    if suffix == ".js":
        installed("node")
    sound = (MOVES / f"starter{suffix}").read_text()
    slip = re.search(r"^ +[^-/#\n].*[\w)] (-) \w", sound, re.MULTILINE).start(1)
    (file := tmp_path / f"f{suffix}").write_text(source := f"{sound[:slip]}+{sound[slip + 1 :]}")
    find = hunted("--move", file, moves=1800).lines[0]
    assert (find["root"] or find)["line"] == sound[:slip].count("\n") + 1
    assert ("With `-` for `+`" in find["explanation"], file.read_text()) == (True, source)


def test_an_edit_that_only_switches_a_test_off_is_no_slip(hunted):
    move = DATA / "referee" / "one_way_blocks_jump.py"
    (find,) = hunted("--move", move, "--with-one-way", moves=3000).lines
    assert ((find["root"] or find)["line"], "solid.one_way" in find["cure"]) == (23, True)


def test_a_line_that_is_one_block_too_deep_is_a_slip(hunted, tmp_path):
    source = _STEP_BY_STEP.format(sinking=0, place="x, y").replace(
        "\n    return x, y", "\n        return x, y"
    )
    (tmp_path / "f.py").write_text(source)
    find = hunted("--move", tmp_path / "f.py", "--step-unit", 1, moves=1800).lines[0]
    assert (find["root"] or find)["line"] == source.count("\n"), find


@pytest.mark.parametrize(("axis", "way"), [("x", "left"), slow("y", "up")])
def test_a_push_that_is_missing_is_looked_for_where_the_other_is(hunted, tmp_path, axis, way):
    branch = rf"(if d{axis} > 0 .*\n.*\n) +elif d{axis} < 0.*\n.*\n"
    source = re.sub(branch, r"\1", (MOVES / "sound_axis_by_axis.py").read_text())
    (tmp_path / "f.py").write_text(source)
    (find,) = hunted("--move", tmp_path / "f.py", moves=1800).lines
    assert f"if d{axis} > 0" in source.split("\n")[find["root"]["line"] - 1]
    assert f"missing when it meets a block going {way}" in find["explanation"]


def test_jitter_is_blamed_on_the_push_and_not_on_the_fall(cli, tmp_path):
    jitters = [line for line in serious_finds(cli, tmp_path, margin=1) if line["kind"] == "jitter"]
    assert jitters
    assert all("y = solid[1] - h - 1" in line["explanation"] for line in jitters)
    assert all("no margin" in line["cure"] for line in jitters)


def test_the_referee_faults_no_move_that_screening_calls_plain():
    chance, passed = random.Random(1), 0
    edges = [0, 0.005, 0.25, 1, 7.75, 8, 8.5, 16, 24, 32, 40]
    for _ in range(6000):
        corners = [[chance.choice(edges) * chance.choice((-1, 1)) for _ in "xy"] for _ in range(5)]
        start, wish = Box(*corners[0], 8, 8), Vec(*corners[1])
        solids = [Solid(Box(*at, 8, 16), Owner("object", i)) for i, at in enumerate(corners[2:])]
        stops = [
            chance.choice([start[axis] + wish[axis]] * 2 + [start[axis], corners[2][axis] - 8])
            for axis in (0, 1)
        ]
        if is_plain_move(start, end := Box(*stops, 8, 8), wish, solids):
            passed += end != start.moved(wish)
            assert judge(Move(start, end, wish), UNSEEN, FewSolids(solids))[0] == []
    assert passed > 20


_STEP_BY_STEP = """
def is_free(x, y, box, solids, was):
    hits = (s for s in solids if -box[2] < x - s[0] < s[2] and -box[3] < y - s[1] < s[3])
    return not any(not s.one_way or was + box[3] <= s[1] + {sinking} < y + box[3] for s in hits)

def move(box, step, solids):
    (x, y), (dx, dy) = box[:2], step

    for _ in range(int(abs(dx))):
        x += (dx > 0) - (dx < 0) if is_free(x + (dx > 0) - (dx < 0), y, box, solids, y) else 0
    for _ in range(int(abs(dy))):
        y += (dy > 0) - (dy < 0) if is_free(x, y + (dy > 0) - (dy < 0), box, solids, y) else 0
    return {place}
"""


@pytest.mark.parametrize(
    ("change", "flags", "expected"),
    [
        ({}, ["--with-one-way"], set()),
        ({"sinking": 5}, ["--with-one-way"], {"floating"}),
        ({"place": "box[:2] if dx and dy > 0 and y == box[1] else (x, y)"}, [], {"stuck"}),
    ],
)
def test_a_function_has_the_faults_that_a_player_sees(hunted, tmp_path, change, flags, expected):
    parts = {"sinking": 0, "place": "x, y"} | change
    (tmp_path / "f.py").write_text(_STEP_BY_STEP.format(**parts))
    outcome = hunted("--move", tmp_path / "f.py:move", "--step-unit", 1, *flags, moves=3000)
    serious = [find for find in outcome.lines if find["severity"] == "serious"]
    kinds = {each["kind"] for find in serious for each in (find, *find["symptoms"])}
    assert kinds >= expected and bool(kinds) == bool(expected)


def test_a_function_that_rounds_only_on_diagonals_is_biased(hunted, tmp_path):
    source = (MOVES / "starter.py").read_text().replace("def move(", "def sound(")
    source += """
def move(box, step, solids):
    x, y = sound(box, step, solids)[:2]
    is_free = all(step) and (x, y) == (box[0] + step[0], box[1] + step[1])
    return sound(box, (x // 1 - box[0], step[1]), solids) if is_free else (x, y)
"""
    (tmp_path / "f.py").write_text(source)
    assert "bias" in {find["kind"] for find in hunted("--move", tmp_path / "f.py:move").lines}
