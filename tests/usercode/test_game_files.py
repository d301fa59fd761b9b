"""A game that is being tried finds its files as it left them, and the user's own never change."""

import os
import sys
import textwrap

import pytest

from tests.hunts import games
from visualizer.usercode.game.protocol import IDLE, holding

SETUP = """
import ctypes, glob, os, shelve, shutil, sqlite3, subprocess, tempfile
from pathlib import Path
HERE, kept = Path(__file__).resolve().parent, sqlite3.connect(database="kept.db")
kept.execute("create table if not exists got(name text primary key)")
log = open("log.txt", "w")
"""
# Each goes wrong if it is run twice on the same files.
VANDAL = """
assert open("save.txt").read() == "mine" and not os.path.exists("new")
open(HERE / "save.txt", "a").write("!")
assert Path("save.txt").read_text() == "mine!"
os.makedirs("new/deep"), Path("new/deep/a").write_text("a")
os.replace("new/deep/a", "levels/one.txt"), shutil.copy2("save.txt", "new")
assert sorted(glob.glob("new/*")) == ["new/deep", "new/save.txt"]
with tempfile.NamedTemporaryFile("w", dir=".", delete=False) as file:
    file.write("new")
os.replace(file.name, "save.png")
pygame.image.save(screen, "save.png"), pygame.image.load("save.png")
sqlite3.connect("file:scores.db?mode=rwc", uri=True).execute("create table t (a)")
kept.execute("insert into got values ('key')"), kept.commit()
shelve.open("shelf")["a"] = 1
log.write("once"), log.flush()
assert Path("log.txt").read_text() == "once"
shutil.rmtree("levels"), os.remove("save.txt")
assert not os.path.exists("levels/one.txt") and "save.txt" not in os.listdir()
Path("~/.config/game").expanduser().mkdir(), Path("~/.score").expanduser().write_text("0")
assert open("../art/hero.txt").read() == "art"
open("../art/hero.txt", "w").write("gone")
(beside := (HERE / "../art/a.txt").resolve()).write_text("a"), os.replace(beside, beside.stem)
assert open(os.path.expanduser("~/.config/mine")).read() == "set"
pygame.image.save(screen, "PROJECT/full.png"), os.remove("full.png")
assert open(ELSEWHERE, "a+").write("!") and open(ELSEWHERE).read() == "far!"
with open("huge.bin", "r+b") as huge:
    assert huge.read(1) == b"\\0" and huge.seek(0) == 0 and huge.write(b"!")
__import__("webbrowser").open("page.html")
"""


@pytest.fixture
def files(session_of, tmp_path, monkeypatch):
    """Gives what there now is."""
    texts = {
        "work/game/save.txt": "mine",
        "work/game/save.png": "mine",
        "work/game/levels/one.txt": "one",
        "work/art/hero.txt": "art",
        "home/.score": "99",
        "home/.config/mine": "set",
        "far/away.txt": "far",
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    with (tmp_path / "work/game/huge.bin").open("wb") as file:
        file.truncate(40 << 20)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ELSEWHERE", str(tmp_path / "far" / "away.txt"))
    return lambda: {p: p.is_file() and hash(p.read_bytes()) for p in tmp_path.rglob("*")}


def on_x(code):
    then = f"if keys[pygame.K_x]:\n{textwrap.indent(code, '    ')}\n    hero.x = 99"
    return games.game(then=then, setup=games.RECTS + SETUP + "ELSEWHERE = os.environ['ELSEWHERE']")


def pressed(session, wait=1):
    return session.play((IDLE,) * wait + (holding("x"), IDLE), wait, mark=True)


@pytest.mark.usefixtures("with_and_without_fork")
def test_each_run_starts_from_the_users_files_and_changes_none(session_of, files, python, tmp_path):
    session = session_of(on_x(VANDAL.replace("PROJECT", f"{tmp_path}/work/game")), python)
    before = files()
    for wait in (1, 2, 1):
        reply = pressed(session, wait)
        assert (reply.failure, reply.frames[-1].player.left) == (None, 99)
    assert files() == before


@pytest.mark.usefixtures("with_and_without_fork", "files")
def test_a_checkpoint_has_the_files_of_its_own_time(session_of):
    session = session_of(on_x("open('save.txt', 'a').write('!')\nhero.w = os.stat('save.txt')[6]"))
    x = holding("x")
    routes = [((x, IDLE, x, x), 2), ((x, IDLE, IDLE, x), 2), ((x, IDLE, x, x), 3), ((IDLE, x), 1)]
    sizes = [session.play(*each, mark=True).frames[-1].player.width for each in routes]
    assert sizes == [7, 6, 7, 5]


@pytest.mark.usefixtures("files")
def test_so_has_a_file_with_no_name(session_of):
    source = on_x("log.seek(0)\nassert not log.read() and log.write(b'!')\nlog.flush()")
    session = session_of(source.replace('open("log.txt", "w")', "tempfile.TemporaryFile()"))
    assert [pressed(session, wait).failure for wait in (1, 2)] == [None, None]


@pytest.mark.parametrize(
    "code",
    [
        "os.remove(ELSEWHERE)",
        "sqlite3.connect(ELSEWHERE + '.db').execute('create table t (a)')",
        "pygame.image.save(screen, file=ELSEWHERE + '.png')",
        "os.rename('save.txt', ELSEWHERE)",
        "shutil.rmtree(os.path.dirname(ELSEWHERE))",
        "os.write(os.open(ELSEWHERE, os.O_WRONLY), b'!')",
    ],
)
def test_a_change_to_anywhere_else_is_stopped_and_is_not_the_games_fault(session_of, files, code):
    session = session_of(on_x(code))
    before, failure = files(), pressed(session).failure
    assert (failure.kind, "outside its project" in failure.message) == ("unsupported", True)
    assert files() == before


@pytest.mark.skipif(sys.platform != "linux", reason="it calls the C library by name")
def test_a_c_library_writes_to_the_copy(session_of, files):
    cut = "ctypes.CDLL(None).truncate(bytes(HERE / 'save.txt'), 2)"
    session = session_of(on_x(f"{cut}\nassert open('save.txt').read() == 'mi'"))
    before = files()
    assert [pressed(session).failure, files()] == [None, before]


def test_a_large_project_is_not_copied(session_of, files, tmp_path):
    for number in range(4):
        with (tmp_path / f"work/game/levels/{number}.bin").open("wb") as file:
            file.truncate(1 << 30)
    session = session_of(on_x("assert os.path.getsize('levels/3.bin') == 1 << 30"))
    assert pressed(session).failure is None
    assert sum(path.lstat().st_size for path in session._scratch.path.rglob("*")) < 1 << 20


def test_the_copy_goes_when_the_session_does(session_of, files):
    with session_of(on_x("log.write('!')")) as session:
        pressed(session)
        scratch = session._scratch.path
    assert not os.path.lexists(scratch)


def test_a_find_names_the_users_own_files(hunted, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "saves.py").write_text("def load():\n    open(__file__ + '.none')\n")
    outcome = hunted(games.game(then="from parts import saves\nif hero.x < 35: saves.load()"))
    (find,) = outcome.lines
    assert (find["file"], find["line"]) == ("parts/saves.py", 2)
    assert "'parts/saves.py.none'" in find["explanation"]
    saved = (tmp_path / find["scene"]).read_text()
    assert "collision-game-" not in saved and str(tmp_path) not in saved
