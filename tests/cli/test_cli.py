import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from tests.helpers import HILLS, SAMPLES, SCENES
from visualizer import InputError, load_mask
from visualizer.cli import expanded
from visualizer.terrain.normals.points import read_points

CLIFFS = SAMPLES / "cliffs.png"


def run_program(*arguments, **environment):
    clean = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return subprocess.run(
        [sys.executable, *arguments], env=clean | environment, capture_output=True, text=True
    )


def test_mask_reports_the_good_files_and_names_the_bad(cli):
    outcome = cli("mask", "missing.png", SAMPLES / "keyed-sprite.png", "--json")
    assert outcome.status == 2
    assert "missing.png: no such file" in outcome.err
    (line,) = outcome.lines
    assert (line["width"], line["height"], line["rule"]) == (96, 96, "key:#ff00ff")


def test_a_saved_mask_reads_back_the_same(cli, tmp_path):
    assert cli("mask", HILLS, "--out", tmp_path / "bw.png").status == 0
    assert (load_mask(tmp_path / "bw.png").solid == load_mask(HILLS).solid).all()
    assert "would be lost" in cli("mask", tmp_path / "bw.png", "--out", tmp_path / "bw.png").err


def test_probe(cli):
    outcome = cli("probe", CLIFFS, "--at", "144,200", "--snap", "--incoming", "-3,4", "--json")
    assert outcome.lines[0]["status"] == "ok"
    outcome = cli(
        "probe", CLIFFS, "--at", "144,252", "--at", "-50,-50", "--incoming", "-3,4", "--json"
    )
    floor, air = outcome.lines
    assert (floor["normal_deg"], floor["normal"], floor["reflection"]) == (90, [0, -1], [-3, -4])
    assert (air["status"], air["normal"], outcome.status) == ("no-surface", None, 0)


@pytest.mark.parametrize(
    ("flag", "value", "words"),
    [
        ("--radius", "0", "1 to 1,024"),
        ("--step", "100", "0.01 to 90"),
        ("--at", "nan,3", "finite"),
        ("--at", "3", "two numbers"),
        ("--method", "galop", "gallop"),
        ("--solid", "key:red", "#RRGGBB"),
    ],
)
def test_bad_flags(cli, flag, value, words):
    outcome = cli("probe", HILLS, "--at", "1,1", flag, value)
    assert (outcome.status, outcome.out) == (2, "")
    assert flag in outcome.err
    assert words in outcome.err


@pytest.mark.parametrize(
    "content",
    [
        b"1.5,2,90\n3,4\n",
        b"\xef\xbb\xbfX, Y, Previous\r\n1.5, 2, 90\r\n\r\n3,4,\r\n,,\r\n",
        b"sep=;\nx;y;previous\n1,5;2;90\n3;4;\n",
        "x\ty\tprevious\n1.5\t2\t90\n3\t4\n".encode("utf-16"),
        b'My points\n\nname,previous,y,x\n"a, b",90,2,"1.5"\nc,,4,3',
        b"id,Pos X (px),pos_y,vel_x,prev_angle\n1,1.5,2,7,90\n2,3,4,7,\n",
        b"(1.5, 2, 90)\n[3, 4],\n",
        b'"<Vector2(1.5, 2)>",90\n3,4\n',
        b"name,x,y,previous\na,1.5,2,90\nb,3,4\nTotal,4.5,6,90\n",
        b"# a note\r1.5 2  90\r3 4\r",
    ],
)
def test_points_as_people_save_them(tmp_path, content):
    (tmp_path / "p.csv").write_bytes(content)
    assert read_points(tmp_path / "p.csv") == [((1.5, 2), 90), ((3, 4), None)]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("1,2\n3,oops\n", "line 2: 'oops'"),
        ("1,inf", "finite"),
        ("1,2\n#N/A,3", "line 2"),
        ("x,y\n", "no points"),
        ("1,5,2,5", "more values"),
        ("1,240,170\n2,300,160\n", "may be an id or x"),
        ("id,a,b\n1,240,170", "which of the columns id, a, b"),
        ("ball_x,ball_y,hero_x,hero_y\n1,2,3,4", "ball_x and hero_x"),
    ],
)
def test_bad_points(tmp_path, content, words):
    (tmp_path / "p.csv").write_text(content)
    with pytest.raises(InputError, match=f"p.csv: .*{words}"):
        read_points(tmp_path / "p.csv")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("x,y\n1,2\nSum,9\n", "line 3 is a row of totals"),
        ("10,20\n35,41\n45,61\n", "sum of the others"),
        ("x=240,y=170\n300,160\n", "line 1 is taken for a heading"),
    ],
)
def test_points_that_may_be_misread_are_warned_of(cli, tmp_path, content, words):
    (tmp_path / "p.csv").write_text(content)
    outcome = cli("probe", HILLS, "--points", tmp_path / "p.csv")
    assert (outcome.status, outcome.err.count("Warning"), words in outcome.err) == (0, 1, True)


def test_a_mistyped_command_is_recognised(cli):
    assert "Did you mean 'probe'" in cli("porbe").err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_other_commands_are_named():
    done = run_program("-m", "visualizer")
    assert done.returncode == 2
    assert "no display" in done.stderr
    assert "mask, probe" in done.stderr


def test_help_loads_no_gl():
    done = run_program("-X", "importtime", "-m", "visualizer", "--help")
    assert "probe" in done.stdout
    assert not any(name in done.stderr for name in ("pyglet", "imgui", "OpenGL"))


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "p.csv").write_text("240,170\n" * 1500)
    command = [sys.executable, "-m", "visualizer", "probe", HILLS, "--points", tmp_path / "p.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version_load_no_window(flag):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "visualizer", flag],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "collision-visualizer" in done.stdout) == (0, True)
    assert not any(name in done.stderr for name in ("pyglet", "imgui", "OpenGL"))


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGINT to send")
def test_ctrl_c_ends_quietly():
    command = [
        sys.executable,
        "-m",
        "visualizer",
        "run",
        SCENES / "playground.toml",
        "--ticks",
        "9999999",
    ]
    allow = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=allow
    ) as program:
        program.stdout.readline()
        program.send_signal(signal.SIGINT)
        _, errors = program.communicate(timeout=60)
    assert (program.returncode, errors) == (130, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(("redirect", "cause"), [(">/dev/full", "No space"), (">&-", "closed")])
@pytest.mark.parametrize(
    "words", ["run corner.toml --ticks 900 --json", "mask ../hills.png", "--help"]
)
def test_output_that_cannot_be_written(redirect, cause, words):
    line = f"{sys.executable} -m visualizer {words} {redirect}"
    done = subprocess.run(line, shell=True, cwd=SCENES, capture_output=True, text=True)
    (said,) = done.stderr.splitlines()
    assert (done.returncode, cause in said) == (2, True)


def test_patterns_that_a_windows_shell_leaves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("b.png", "a.png", "[x] 1.tmx"):
        (tmp_path / name).touch()
    given = ["*.png", "[x] ?.tmx", "*.gif", "~/a.png", "--at"]
    assert expanded(given) == ["a.png", "b.png", "[x] 1.tmx", "*.gif", f"{tmp_path}/a.png", "--at"]


def test_a_sample_can_be_named_wherever_a_file_is(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    car = cli("probe", "sample:hills.png", "--shape=sample:sprites/car.png", "--at", "100,175")
    assert (car.status, "overlap" in car.out) == (0, True)
    assert "Did you mean 'hills.png'?" in cli("mask", "sample:hill.png").err
    (tmp_path / "sample:hills.png").write_text("mine")
    assert cli("mask", "sample:hills.png").status == 2
