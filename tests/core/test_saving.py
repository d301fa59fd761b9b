"""No command destroys what a person wrote, and nothing stale or private is left in its files."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from tests.helpers import HEAD, HILLS, SAMPLES, SCENES, finish_jobs, unavailable
from visualizer import load_scene, record
from visualizer.cli.finds import FindFolder
from visualizer.core.saving import holds, save_output
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.guide import Guide
from visualizer.tutorials.outputs import Output
from visualizer.tutorials.storyboard import read_storyboard
from visualizer.workspace import files
from visualizer.workspace.files import open_file
from visualizer.workspace.workspace import Workspace

MOVES = SAMPLES / "moves"
HUNT = "hunt", "--moves", 900, "--json", "--out"
WRITERS = {
    "README.md": lambda n: ("record", f"board{n}.toml", "--markdown", "README.md"),
    "a.svg": lambda n: ("record", f"board{n}.toml"),
    "pyproject.toml": lambda n: (
        "run",
        SCENES / "corner.toml",
        "--from",
        n,
        "--save",
        "pyproject.toml",
    ),
    "index.html": lambda n: ("probe", HILLS, "--at", f"24{n},170", "--figure", "index.html"),
    "hero.png": lambda n: ("mask", HILLS, "--crop", f"0,0,9,{n}", "--out", "hero.png"),
    "mine.py": lambda n: ("export", "--language", "python", "--radius", n, "--out", "mine.py"),
    "normal": lambda n: ("export", "--language", "lua", "--radius", n, "--out", "normal"),
}


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", WRITERS)
def test_only_our_own_output_unchanged_is_replaced_freely(cli, here, name):
    for n in (1, 2):
        (here / f"board{n}.toml").write_text(f'{HEAD}[[figure]]\nout = "a.svg"\ncaption = "{n}"')
    path, precious = here / name, [b"what a person wrote"]
    path.write_bytes(precious[0])
    said = [cli(*WRITERS[name](1)).err, cli(*WRITERS[name](2)).err]
    ours = path.read_bytes()
    precious.append(ours[:40] + b"!" + ours[40:])
    path.write_bytes(precious[1])
    said.append(cli(*WRITERS[name](2)).err)
    copies = [here / f"{name}.bak", here / f"{name}-001.bak"]
    assert (sorted(here.glob("*.bak")), path.read_bytes()) == (sorted(copies), ours)
    assert [copy.read_bytes() for copy in copies] == precious
    assert (copies[0].name in said[0], "kept" in said[1], copies[1].name in said[2]) == (
        True,
        False,
        True,
    )


@given(
    st.binary(min_size=1).filter(bytes.strip), st.integers(0, 99), st.sampled_from([".md", ".toml"])
)
def test_no_edit_of_our_output_is_ever_lost(tmp_path_factory, added, place, suffix):
    path = tmp_path_factory.mktemp("edit") / f"a{suffix}"
    save_output(path, b"one\ntwo\n")
    ours = path.read_bytes()
    path.write_bytes(edited := ours[:place] + added + ours[place:])
    assert save_output(path, b"three\n").read_bytes() == edited


def test_windows_line_ends_are_no_edit(here):
    save_output(path := here / "a.md", b"one\ntwo")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert (holds(path, b"one\ntwo"), save_output(path, b"three")) == (True, None)


def test_a_scene_saved_in_the_window_is_a_persons_work(cli, here):
    workspace = Workspace()
    open_file(workspace, SCENES / "corner.toml")
    for gravity in (0.5, 0.75):
        workspace.scene.editor.set_gravity(gravity)
        files.save_scene(workspace, here / "mine.toml")
        open_file(workspace, here / "mine.toml")
    assert list(here.glob("*.bak")) == []
    cli("run", SCENES / "gap.toml", "--save", "mine.toml")
    assert "gravity = 0.75" in (here / "mine.toml.bak").read_text()


def test_an_earlier_hunts_finds_do_not_pass_for_new_ones(cli, here):
    first = cli(*HUNT, "finds", "--rules", "x-first", "--moves", 4000).lines
    edited, other = Path(first[0]["scene"]), here / "finds" / "level.toml"
    edited.write_text(text := f"# Mine\n{edited.read_text()}")
    other.write_text("not a find")
    finds = {Path(line["scene"]).name: Path(line["scene"]).read_text() for line in first}
    outcome = cli(*HUNT, "finds", "--move", MOVES / "sound_swept.py")
    aside = here / "finds" / "earlier-001"
    assert (sorted(other.parent.iterdir()), other.read_text()) == ([aside, other], "not a find")
    assert {path.name: path.read_text() for path in aside.iterdir()} == finds
    assert (len(finds) > 1, finds[edited.name], aside.name in outcome.err) == (True, text, True)


def test_a_find_that_was_edited_is_kept_whole_when_its_image_must_be_renamed(here):
    shutil.copy(HILLS, here)
    (here / "finds").mkdir()
    text = 'version = 1\nGravity = 0.50\n[[mask]]\nimage = "../hills.png"\n'
    (here / "finds" / "gap-1.toml").write_text(text)
    FindFolder("finds")
    moved = here / "finds" / "earlier-001" / "gap-1.toml"
    assert load_scene(moved).terrains[0].mask.width == 480
    assert moved.with_suffix(".toml.bak").read_text() == text


def test_the_window_says_which_file_a_storyboard_has_kept(board, here):
    (here / "a.png").write_bytes(b"mine")
    guide = Guide(workspace := Workspace())
    guide.open(board('out = "a.png"\nsize = [96, 96]'))
    guide.record_storyboard()
    finish_jobs(workspace.jobs)
    assert "a.png.bak" in workspace.notices.current()[-1].text


@pytest.mark.slow
def test_hunting_a_find_into_its_own_folder_keeps_it(cli, here):
    level = Path(cli(*HUNT, "finds", "--move", MOVES / "bug_no_ceiling.py").lines[0]["scene"])
    before = level.read_bytes()
    cli(*HUNT, "finds", level, "--move", MOVES / "bug_no_ceiling.py")
    assert level.read_bytes() == before


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_frames_of_a_longer_run_do_not_pass_for_new_ones(board, here, suffix):
    def storyboard(last):
        head = 'version = 1\nscene = "sample:scenes/corner.toml"\nsize = [64, 64]\n'
        return board(f'out = "f-##.{suffix}"\nticks = [1, {last}]', head=head)

    record(storyboard(5))
    (here / f"f-05.{suffix}").write_text("mine")
    assert [path.stem for path in record(storyboard(3), check=True)][-2:] == ["f-04", "f-05"]
    written = record(storyboard(3))
    assert sorted(here.glob("f-*")) == [*written, here / f"f-05.{suffix}.bak"]


def test_a_sealed_png_is_a_sound_png(cli, here):
    cli("mask", HILLS, "--out", "a.png")
    with Image.open("a.png") as image:
        image.verify()


def animation(board, suffix, caption):
    return board(
        f'out = "a.{suffix}"\nsize = [96, 96]\nstep = 45\nhold = 0.1\ncaption = "{caption}"'
    )


@pytest.mark.parametrize(
    "suffix",
    ["gif", "apng", "webp", *(pytest.param(s, marks=pytest.mark.slow) for s in ("mp4", "webm"))],
)
def test_an_animation_is_kept_like_a_picture(board, here, suffix):
    if suffix in ("mp4", "webm") and not shutil.which("ffmpeg"):
        unavailable("ffmpeg is not installed")
    (path := here / f"a.{suffix}").write_bytes(b"mine")
    for caption in "12":
        record(storyboard := animation(board, suffix, caption))
    assert ([p.read_bytes() for p in here.glob("*.bak")], record(storyboard, check=True)) == (
        [b"mine"],
        [],
    )
    if suffix in ("mp4", "webm"):
        words = "ffmpeg", "-v", "warning", "-i", path, "-f", "null", "-"
        assert subprocess.run(words, capture_output=True, check=True).stderr == b""
    else:
        with Image.open(path) as image:
            assert len(ImageSequence.all_frames(image)) > 1
    edited = bytearray(path.read_bytes())
    edited[len(edited) // 2] ^= 1
    path.write_bytes(edited)
    assert record(storyboard, check=True) == [path]
    record(storyboard)
    assert (here / f"a.{suffix}-001.bak").read_bytes() == edited


def test_an_animation_of_an_earlier_release_has_no_seal_and_is_up_to_date(board, here):
    storyboard = animation(board, "webp", "1")
    (figure,) = read_storyboard(storyboard).figures
    ((path, data),) = Output(figure_of(figure.fields), here / figure.out).files()
    path.write_bytes(data)
    assert (record(storyboard, check=True), record(storyboard)) == ([], [path])
    assert not list(here.glob("*.bak"))


def test_a_find_knows_its_function(cli, here):
    shutil.copy(MOVES / "bug_both_axes_at_once.py", here / "my move.py")
    find = cli(*HUNT, "finds", "--move", here / "my move.py").lines[0]
    bare = cli("run", find["scene"], "--faults", "--check")
    assert (bare.status, find["replay"] in bare.err, "no fault" in bare.err) == (2, True, False)
    replayed = cli(*shlex.split(find["replay"])[1:], "--check", "--json")
    assert (replayed.status, find["kind"] in {line["kind"] for line in replayed.lines}) == (1, True)
    assert cli("run", find["scene"], "--rules", "repaired", "--check").status == 0
    workspace = Workspace()
    open_file(workspace, find["scene"])
    assert "found with my move.py:move" in workspace.notices.current()[0].text


@pytest.mark.parametrize(
    "level", ["levels/meadow.tmx", "levels/halls.ldtk", "levels/ice-cave.stl", "scenes/corner.toml"]
)
def test_no_absolute_path_is_saved(cli, here, level):
    game = here / "private" / "game"
    shutil.copytree(SAMPLES, game, ignore=shutil.ignore_patterns("meadow-tiles.png"))
    (game / "collision.toml").write_text("version = 1\ntop_down = false")
    corner = game / "scenes" / "corner.toml"
    corner.write_text(f'art = "missing.png"\n{corner.read_text()}')
    (game / "crash.py").write_text("def move(box, step, solids): open(__file__ + '.cfg')")
    assert cli("run", game / level, "--ticks", 1, "--save", game / "out" / "s.toml").status == 0
    cli("hunt", game / level, "--moves", 1, "--move", game / "crash.py", "--out", game / "out")
    saved = [path.read_text() for path in (game / "out").iterdir()]
    assert (len(saved), [text for text in saved if "private" in text]) == (2, [])


def test_record_reports_what_run_would(cli, board, here):
    (here / "crash.py").write_text("def move(box, step, solids): return 1 / 0")
    (here / "t.jsonl").write_text(
        '{"version": 1}\n{"tick": 1, "boxes": {"a": [0, 0, 9, 9]}}\n{"ti\n'
    )
    figures = (
        'out = "a.svg"\ntrace = "t.jsonl"',
        'out = "b.svg"\nscene = "sample:levels/meadow.tmx"',
    )
    crashed = cli("record", path := board(*figures, head="version = 1\n"), "--move", "crash.py")
    assert (crashed.status, crashed.out, "ZeroDivisionError at line 1" in crashed.err) == (
        2,
        "",
        True,
    )
    said = cli("record", path).err
    assert ("line 3 is left out" in said, "Guessed to be solid" in said) == (True, True)


@pytest.mark.parametrize(
    "words",
    [
        ("export", "--language", "lua", "--out", "a.lua"),
        ("mask", HILLS, "--out", "a.png"),
        ("probe", HILLS, "--at", "240,170", "--figure", "a.svg"),
        ("run", SCENES / "corner.toml", "--ticks", 1, "--save", "a.toml"),
    ],
)
def test_no_command_replaces_a_read_only_file(cli, tmp_path, words):
    (path := tmp_path / words[-1]).write_text("precious")
    path.chmod(0o444)
    outcome = cli(*words[:-1], path)
    assert (outcome.status, "read-only" in outcome.err, path.read_text()) == (2, True, "precious")
