"""A function's answer is the one that its own language gives, whether or not we can follow it.

Each Lua case was checked against plain LuaJIT, or against Lua 5.4 for LÖVE's `utf8`.
"""

import json
import os
import select
import subprocess
import sys

import pytest

import visualizer
from tests.helpers import SCENES, installed
from tests.usercode.test_languages import answer_of, run_of
from visualizer.platformer.pipeline.steps import Ran

START = (-200, 40, 24, 30)


@pytest.fixture
def save(tmp_path):
    """Returns the path of the first file."""

    def save_all(files):
        for name, text in files.items():
            if name.endswith("js"):
                installed("node")
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / next(iter(files))

    return save_all


def moving_left_by_v(name, body, head=""):
    return {
        "py": "{}\ndef move(box, step, solids):\n    {}\n    return box[0] - v, box[1]\n",
        "lua": "{}\nfunction move(box, step, solids)\nlocal v {}\nreturn box.x - v, box.y end",
        "js": "{}\nfunction move(box, step, solids) {{\nlet v; {}\nreturn [box.x - v, box.y] }}",
    }[name.rpartition(".")[2]].format(head, body)


def lines_of(frame):
    return [step.source.number for step in frame.steps if isinstance(step, Ran)]


UPVALUES = [f"n{i}" for i in range(60)]
UPSET_BY_REWRITING = {
    "getter.js": ("let n = 0; const o = {get x() { return ++n }}; v = o.x + o.x; v += o.x + 94",),
    "proxy.js": ("v = 99; const p = new Proxy({}, {get() { v++ }}); p.x = 1; p.x",),
    "source.js": ("v = String(f).length + 94", "const f = x => x"),
    "deep.js": ("v = f(8000) / 80", "function f(n) { return n ? 1 + f(n - 1) : 0 }"),
    "newindex.lua": (
        "local p = setmetatable({}, {__newindex = function(_, _, x) v = x end, __index = error}) "
        "p.a = 100",
    ),
    "tail.lua": (
        "v = f(1e5)",
        "local function f(n) if n == 0 then return 100 end return f(n-1) end",
    ),
    "upvalues.lua": (
        f"v = #{{{', '.join(UPVALUES)}}} + 100",
        f"local {', '.join(UPVALUES)}",
    ),
    "long.lua": (f"v = 100{' + 0' * 1000}",),
    "type.py": ("v = 100 if box[0].__class__ is float else 0",),
}


@pytest.mark.parametrize("name", UPSET_BY_REWRITING)
def test_what_cannot_be_followed_is_judged_as_written_and_no_line_is_blamed(save, name):
    run = run_of(save({name: moving_left_by_v(name, *UPSET_BY_REWRITING[name])}), box=START)
    frame = run.tick(1)
    (fault,) = frame.faults()
    assert (frame.boxes["hero"].left, fault.kind) == (-300, "teleport")
    assert (lines_of(frame), fault.cause.line, run.history.is_unsteady) == ([], None, False)


def test_lines_that_only_the_followed_code_ran_are_not_shown(save):
    body = "if box[0].__class__ is float:\n        v = 1\n    else:\n        v = 2 - 1"
    assert lines_of(run_of(save({"a.py": moving_left_by_v("py", body)})).tick(1)) == []


def test_one_move_that_cannot_be_followed_does_not_spoil_the_next(save):
    body = f"v = 100 if box.x == -200 then {UPSET_BY_REWRITING['newindex.lua'][0]} end"
    run = run_of(save({"a.lua": moving_left_by_v("lua", body)}), box=START)
    assert [bool(lines_of(run.tick(tick))) for tick in (1, 2)] == [False, True]


def test_new_without_brackets_is_followed(save):
    path = save({"a.js": moving_left_by_v("js", "v = 1; if (solids.length) box.seen = new Set")})
    assert 4 in lines_of(run_of(path).tick(1))


@pytest.mark.parametrize(
    ("name", "body", "head"),
    [
        ("a.py", "n.append(0); v = len(n); print('called')", "n = []"),
        ("a.lua", "n = n + 1 v = n print('called')", "n = 0"),
        ("a.js", "v = ++n; console.log('called')", "let n = 0"),
    ],
)
def test_our_own_calls_neither_print_nor_touch_its_globals(save, cli, name, body, head):
    path = save({name: moving_left_by_v(name, body, head)})
    outcome = cli("run", SCENES / "corner.toml", "--move", path, "--ticks", "3")
    assert all(f"hero at ({x}, 29)" in outcome.out for x in (27, 25, 22))
    assert outcome.err.count("called") == 3
    assert "keeps state" in outcome.out + outcome.err


def test_the_code_that_is_followed_is_the_code_that_was_loaded(save):
    files = {"a.lua": moving_left_by_v("lua", "v = aid()", "local aid = require 'aid'")}
    run = run_of(save(files | {"aid.lua": "return function()\nreturn 1 end"}))
    save({"a.lua": ")", "aid.lua": ")"})
    assert {2, 3, 4} <= set(lines_of(run.tick(1)))


LUA = {
    "guards against love": "local n = love and love.math.random() or 7 function move() "
    "return n, love and 1 or 0 end",
    "needs love": "local n = love and love.math.random or 7 require 'counted' function love.load() "
    "end function move() return n, count - 1 end",
    "utf8": "local utf8 = require 'utf8' function move() local n = 0 for at in utf8.codes('aé█') "
    "do n = n + at end return n, utf8.len('é█') - #utf8.char(233) end",
    "takes our names": "debug, type, table, pairs, select = false, 'hero' function move() "
    "return 7, 0 end",
    "strict": "function move() return 7, 0 end setmetatable(_G, {__index = error})",
    "counts arguments": "function move(...) return select('#', ...) + 4, 0 end",
    "ffi": "local V = require('ffi').typeof 'struct { double x, y; }' function move() "
    "return V(7, 0) end",
    "loadfile": "function move() local c = {} setfenv(loadfile 'counted.lua', c)() "
    "return c.count + 6, 0 end",
}


@pytest.mark.parametrize("text", LUA.values(), ids=LUA)
def test_lua_has_the_surroundings_that_it_expects(save, text):
    path = save({"a.lua": text, "counted.lua": "count = (count or 0) + 1"})
    assert answer_of(path).place == (7, 0)


def test_a_utf8_of_its_own_comes_before_ours(save):
    path = save({"a.lua": "function move() return require 'utf8', 0 end", "utf8.lua": "return 7"})
    assert answer_of(path).place == (7, 0)


def test_endless_recursion_in_lua_is_called_by_its_name(save):
    failure = answer_of(save({"a.lua": "\nfunction move() return 1 + move() end"})).failure
    assert str(failure).endswith(": stack overflow")


MODULES = {
    "import.meta": {"a.mjs": "const n = import.meta.dirname.length + import.meta.url.length"},
    "require of a module": {
        "a.js": "const { n } = require('./b.mjs')",
        "b.mjs": "export { default as n } from './c.cjs'",
        "c.cjs": "module.exports = 7",
    },
    "packages": {
        "a.js": "const n = Math.abs(await import('#b').then(b => b.default)); export {}",
        "b.js": "export default -7",
        "package.json": '{"type": "module", "imports": {"#b": "./b.js"}}',
    },
    "await before export": {"a.js": "const n = Math.abs(await 7); export {}"},
    "takes our names": {"a.js": "Buffer = Map = function () { this.n = 7 }; const {n} = new Map"},
}


@pytest.mark.parametrize("files", MODULES.values(), ids=MODULES)
def test_javascript_is_loaded_as_this_node_loads_it_and_is_followed(save, files):
    name, head = next(iter(files.items()))
    text = moving_left_by_v("js", "v = n", head)
    path = save(files | {name: f"{text}\nconsole.log(JSON.stringify(move({{x: 15, y: 40}})))"})
    if not (plain := subprocess.run(["node", path], capture_output=True).stdout):
        pytest.skip("this Node.js is too old to run it")
    frame = run_of(save(files | {name: text})).tick(1)
    assert list(frame.boxes["hero"].origin) == json.loads(plain)
    assert 4 in lines_of(frame)


def test_the_default_export_can_be_named(save):
    assert answer_of(f"{save({'a.mjs': 'export default () => [7, 0]'})}:default").place == (7, 0)


def test_a_syntax_error_in_a_module_has_its_file_and_line(save):
    with pytest.raises(visualizer.InputError, match=r"SyntaxError at line 2 of b\.js"):
        answer_of(save({"a.js": "import './b.js'", "b.js": "export const a = 1\nlet b = )"}))


@pytest.mark.skipif(sys.platform == "win32", reason="nothing there tells a child of it")
def test_javascript_in_an_endless_loop_ends_when_we_are_killed(save):
    path = save({"a.js": "console.log(process.pid); for (;;);"})
    command = [sys.executable, "-m", "visualizer", "run", SCENES / "corner.toml", "--move", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as host:
        node = int(host.stderr.readline())
        host.kill()
        # The pipe ends when the last process that holds it does.
        if not select.select([host.stderr], [], [], 20)[0]:
            os.kill(node, 9)
            pytest.fail("Node.js was left running")
