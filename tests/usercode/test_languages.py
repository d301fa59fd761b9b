"""One suite for Python, Lua and JavaScript. A case is its text in each language, line for line."""

from dataclasses import replace

import pytest

import visualizer
from tests.helpers import SAMPLES, SCENES, installed, scene_of
from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.platformer.pipeline.steps import Ran
from visualizer.platformer.runs.simulated import SimulatedRun
from visualizer.platformer.scene_writer import save_scene
from visualizer.usercode.moving import ask_moves, explained, load_move, move_call

LANGUAGES = ("py", "lua", "js")
WALL = {"name": "wall", "group": "static", "box": [40, 0, 32, 96]}


@pytest.fixture(params=LANGUAGES)
def write(request, tmp_path):
    """Saves the text for this test's language."""
    if request.param == "js":
        installed("node")

    def save(name="mine", **texts):
        path = tmp_path / f"{name}.{request.param}"
        path.write_text(texts[request.param].lstrip("\n"), encoding="utf-8")
        return path

    save.language = request.param
    return save


def run_of(path, velocity=(3, 1), box=(15, 40, 24, 30)):
    scene = scene_of(None, {"name": "hero", "box": list(box), "velocity": list(velocity)}, WALL)
    return SimulatedRun(replace(scene, move=load_move(str(path))))


def answer_of(path, state=""):
    return ask_moves(load_move(str(path)), [move_call(Box(1, 2, 3, 4), Vec(5, 6), [], state)])[0]


def test_the_starter_is_sound(write):
    assert visualizer.hunt(f"{SAMPLES}/moves/starter.{write.language}:move", moves=900) == []


LANDS_ON_WALLS = {
    "py": """
import aid
def move(box, step, solids):
    body = {"x": box[0] + step[0], "y": box[1] + step[1], "w": box[2], "h": box[3]}
    for solid in solids:
        aid.land(body, solid)
    return body["x"], body["y"]
""",
    "lua": """
local aid = require "aid"
function move(box, step, solids)
  local body = {x = box.x + step.x, y = box.y + step.y, w = box.w, h = box.h}
  for _, solid in ipairs(solids) do
    aid.land(body, solid) end
  return body.x, body.y end
""",
    "js": """
import { land } from "./aid";
export function move(box, step, solids) {
  const body = {...box, x: box.x + step.x, y: box.y + step.y}
  for (const solid of solids)
    land(body, solid)
  return body }
""",
}
AID = {
    "py": """
def land(b, s):
    if b["x"] + b["w"] > s[0] and b["y"] + b["h"] > s[1]:
        b["y"] = s[1] - b["h"]
""",
    "lua": """
return { land = function(b, s)
  if b.x + b.w > s.x and b.y + b.h > s.y then
    b.y = s.y - b.h end end }
""",
    "js": """
exports.land = (b, s) => {
  if (b.x + b.w > s.x && b.y + b.h > s.y)
    b.y = s.y - b.h }
""",
}


def test_the_line_is_named_in_whichever_file_and_can_be_stepped_to(write):
    write("aid", **AID)
    frame = run_of(write(**LANDS_ON_WALLS)).tick(1)
    (fault,) = (each for each in frame.faults() if each.kind == "teleport")
    assert (fault.cause.file, fault.cause.line) == (f"aid.{write.language}", 3)
    ran = [step for step in frame.steps if isinstance(step, Ran)]
    deciding = frame.steps[fault.cause.step]
    assert [step.source.number for step in ran if step.source.function == "move"][:3] == [
        3,
        4,
        4 + (write.language == "py"),
    ]
    assert (deciding.source.function, deciding.source.number) == ("land", 3)
    assert "41" in dict(deciding.source.variables)["b"]
    assert ("s", Box(40, 0, 32, 96)) in deciding.rectangles
    assert (deciding.box.top > 0, ran[-1].box.top) == (True, -30)


def test_a_stop_is_blamed_on_the_test_that_skipped_the_move(write):
    path = write(
        py="""
def move(box, step, solids):
    x, y = box[:2]
    if x + box[2] + step[0] <= solids[0][0]:
        x = x + step[0]
    return x, y
""",
        lua="""
function move(box, step, solids)
  local x, y = box.x, box.y
  if x + box.w + step.x <= solids[1].x then
    x = x + step.x end
  return x, y end
""",
        js="""
function move({x, y, w}, step, solids) {
  const [{x: wall}] = solids
  if (x + w + step.x <= wall)
    x += step.x
  return [x, y] }
""",
    )
    (fault,) = run_of(path, (8, 0), (10, 40, 24, 30)).tick(1).faults()
    assert (fault.kind, fault.cause.line, fault.cause.deed) == ("gap", 3, "skips")


def one_liner(write, py, lua, js, takes="box, step, solids"):
    return write(
        py=f"def move({takes}):\n    {py}\n",
        lua=f"function move({takes})\n  {lua}\nend\n",
        js=f"function move({takes}) {{\n  {js}\n}}\n",
    )


@pytest.mark.parametrize(
    ("kind", "bodies"),
    [
        ("raised", ("return solids[9].x", "return solids[9].x", "return solids[9].x")),
        ("exited", ("raise SystemExit", "os.exit(0)", "process.exit(0)")),
        ("hung", ("while True: pass", "while true do pcall(tostring) end", "for (;;);")),
        ("answered", ("return float('nan'), 1", "return 0/0, 1", "return [NaN, 1]")),
        ("answered", ("pass", "return", "return")),
    ],
)
def test_a_failure_has_its_line(write, monkeypatch, kind, bodies):
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.2)
    failure = run_of(one_liner(write, *bodies)).tick(1).after.failure
    assert (failure.kind, failure.source.number) == (kind, 2)


def test_nothing_that_it_prints_reaches_the_results(write, cli):
    path = one_liner(
        write,
        "__import__('os').write(1, b'{}'); return box[:2]",
        "print('{}') io.write('{}') return box.x, box.y",
        "console.log('{}'); require('fs').writeSync(1, '{}'); return box",
    )
    outcome = cli("run", SCENES / "corner.toml", "--move", path, "--ticks", "2", "--json")
    assert [line["tick"] for line in outcome.lines] == [1, 2]


@pytest.mark.parametrize(
    ("text", "words"), [("x = 1\nx = 2\n)(", "line 3"), ("x = 1", "no function 'move'")]
)
def test_a_file_that_cannot_be_used_says_why(write, text, words):
    with pytest.raises(visualizer.InputError, match=words):
        load_move(str(write(**dict.fromkeys(LANGUAGES, text))))


KEEPS_ITS_REMAINDER = (
    "r = state.get('r', 0) + step[0]; state['r'] = r % 1; return box[0] + r // 1, box[1]",
    "local r = (state.r or 0) + step.x; state.r = r % 1; return box.x + math.floor(r), box.y",
    "const r = (state.r ?? 0) + step.x, n = Math.floor(r); state.r = r - n; return [box.x + "
    "n, box.y]",
)


def test_state_is_exact_after_rewinding_and_in_a_scene_cut_from_the_run(write, tmp_path):
    path = one_liner(write, *KEEPS_ITS_REMAINDER, takes="box, step, solids, state")
    run = run_of(path, (-0.375, 0), (0, 0, 24, 30))
    lefts = [run.tick(tick).boxes["hero"].left for tick in (80, 3, 67, 8, 80)]
    assert lefts == [-30, -2, -26, -3, -30]
    assert not run.history.is_unsteady
    save_scene(run.scene_at(4), saved := tmp_path / "rest.toml")
    rest = SimulatedRun(replace(visualizer.load_scene(saved), move=run.scene.move))
    assert rest.tick(5).boxes["hero"].left == -3


def test_any_plain_state_comes_back_as_it_was(write):
    path = one_liner(
        write,
        "v = {1: (0.1, float('inf')), '!': [{2}, None, 'é']}; same = state.get('v') == v; "
        "state['v'] = v; return same + 0, 0",
        "local o = state.v; state.v = {[0] = 0.1, {1/0}, ['!'] = 'é'}; return o and o[0] == "
        "0.1 and o[1][1] == 1/0 and o['!'] == 'é' and 1 or 0, 0",
        "const v = {'!': new Map([[1, -0]]), a: [NaN, 0.1, undefined, 'é']}, same = "
        "require('util').isDeepStrictEqual(state.v, v); state.v = v; return [+same, 0]",
        takes="box, step, solids, state",
    )
    first = answer_of(path)
    assert (first.place.x, answer_of(path, first.state).place.x) == (0, 1)


def test_state_that_is_not_plain_is_named(write):
    path = one_liner(
        write,
        "state['f'] = print; return 0, 0",
        "state.f = print; return 0, 0",
        "state.f = new Date; return [0, 0]",
        takes="box, step, solids, state",
    )
    assert answer_of(path).failure.kind == "state"


def test_a_hunt_finds_a_bug_that_needs_state_and_its_find_replays(write, cli, tmp_path):
    path = one_liner(
        write,
        "was, state['fell'] = state.get('fell'), step[1] > 0; return box[0] + step[0] * 1, 1 "
        "// (not was) + box[1]",
        "local was = state.fell; state.fell = step.y > 0; assert(not was); return box.x, box.y",
        "const was = state.fell; state.fell = step.y > 0; if (was) throw new Error('no'); "
        "return box",
        takes="box, step, solids, state",
    )
    (find,) = (f for f in visualizer.hunt(move=path, moves=300, out=tmp_path) if f.kind == "error")
    assert (find.repeats, find.tick, find.line) == (True, 2, 2)
    again = cli("run", find.scene, "--move", path, "--faults", "--json")
    assert [line["tick"] for line in again.lines if line["kind"] == "error"] == [2]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "def move(box, step, solids, by=7):\n    return by, 0"),
        ("a.js", "const move = (box, step, solids, by = 7) => ({x: by, y: 0})"),
        (
            "a.js:Physics.move",
            "class Physics { static by = 7; static move() { return [this.by, 0] } }",
        ),
        (
            "a.cjs",
            "'use strict'; module.exports = "
            "{ move: () => [(function () { return this })() ?? 7, 0] }",
        ),
        ("a.mjs", "import {EOL} from 'node:os'; await 0; export default () => [EOL && 7, 0]"),
        (
            "a.lua",
            "local M = {by = 7}\nfunction M:move(box, step, solids) return self.by, 0 "
            "end\nreturn M",
        ),
        ("a.lua", "function love.draw() end\nfunction move() return bit.bor(3, 4), 0 end"),
        ("a.lua", "-- Lua 5.4\nfunction move() local n <const> = 15 // 2; return n | 0, 0 end"),
        ("a.lua", "\ufeff#!/usr/bin/lua\r\nfunction move() return {x = 7, y = 0} end\r\n"),
    ],
)
def test_a_function_is_found_wherever_its_language_keeps_it(tmp_path, name, text):
    (tmp_path / name.partition(":")[0]).write_bytes(text.encode())
    assert answer_of(tmp_path / name).place == (7, 0)


ODD_SYNTAX = {
    "odd.js": """
class Counter { #n = 0; get next() { return ++this.#n } }
class Later extends Counter { constructor(a, b = a + 1) { const early = b
  super(); this.b = early } }
function* count(n) { while (n--) yield n }
function move(box, step, solids) {
  let total = 0, list = [3, 1, 2], i = 0, none
  outer: for (const n of count(4)) { for (var k in list) { if (k == 1) continue outer
    else total += n } }
  switch (total) { case 6: let late = 1; total *= 2; default: total -= late }
  list[i++] = list.length
  ;[list[1], list[2]] = [list[2], list[1]]
  do total++; while (total < 13)
  let a = {next: null}, b = a; a.next = a = {next: 5}
  const { next = 9, ...rest } = b, text = `${total /* so */ + 1}`
  total += none?.f(1).g ?? (typeof nowhere === "undefined") + delete rest.x + new Later(1).b
  try { none.x } catch { total **= 2 } finally { total |= 0 }
  return(total += +text, [total,
    list.map(n => ({n})).reduce((s, {n}) => s * 10 + n, i) + next.next])
}
""",
    "odd.lua": """
local function many(...) return select("#", ...), ... end
function move(box, step, solids)
  local total, list, node = 0, {3, 1, 2; n = 3}, {next = {value = 4}}
  for i = 1, 3 do
    if i == 2 then goto continue elseif(i > 5)then break end
    local twice = i * 2; total = total + twice
    ::continue::
  end
  repeat local done = total > 9; total = total + 1 until done
  node, node.next.value = node.next, 5
  list[1], list[#list] = list[#list], list[1]
  local text = [[a
b]] .. ("%d"):format(-total ^ 2) --[[ so ]]
  ;(function() total = total + #text end)()
  local count, _, none = many(many(nil, nil))
  do return(total + count + (none or 0)), list[1] * 10 + node.value end
end
""",
}


@pytest.mark.parametrize(("name", "place"), [("odd.js", (303, 1326)), ("odd.lua", (21, 25))])
def test_rewritten_code_does_what_the_plain_code_does(tmp_path, name, place):
    (tmp_path / name).write_text(ODD_SYNTAX[name])
    function, call = load_move(str(tmp_path / name)), move_call(Box(1, 2, 3, 4), Vec(5, 6), [])
    (plain,) = ask_moves(function, [call])
    watched = explained(function, call, plain)
    assert (plain.place, watched.place) == (place, place)
    assert len(watched.lines) > 20


def test_without_node_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(visualizer.InputError, match="Install version 18"):
        load_move("sample:moves/starter.js")


def test_a_script_that_runs_its_game_is_pointed_to_the_whole_game_hunt():
    with pytest.raises(visualizer.InputError, match=r"use `hunt scroller\.py`"):
        load_move("sample:games/scroller.py")
