"""Plants small bugs in sound move functions, and counts those that a hunt finds and blames."""

import ast
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import report
from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.core.samples import samples_folder
from visualizer.hunts.function.aiming import Aim, trials
from visualizer.hunts.function.course import USUAL_BODY, course
from visualizer.hunts.function.hunting import HuntOptions, hunt_function
from visualizer.hunts.function.reach import Reach
from visualizer.hunts.function.trial import TrialScenes
from visualizer.usercode.function import Function
from visualizer.usercode.moving import ask_moves, load_move, move_call

_OURS, _MORE = samples_folder() / "moves", Path(__file__).parents[1] / "tests" / "movers"
MOVERS = {
    _OURS / "sound_axis_by_axis.py": ["one-way"],
    _OURS / "sound_swept.py": [],
    _OURS / "sound_while_slow.py": [],
    _OURS / "with_pygame.py": [],
    _MORE / "actor.py": ["one-way"],
    _MORE / "functional.py": ["one-way"],
    _MORE / "heights.py": ["one-way", "slopes"],
    _MORE / "sprite.py": ["one-way"],
}
_EACH, _MOVES = 25, 6000
_VISIBLE_PX = 1.01
_SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Lt: ast.LtE, ast.LtE: ast.Lt}
_SWAPS |= {ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_SIZES = {"w": "h", "h": "w", "width": "height", "height": "width", "across": "down"}


def mutants(source: str) -> Iterator[tuple[str, int]]:
    """Each with the line that was changed."""
    tidy = ast.unparse(ast.parse(source))
    for serial, _ in enumerate(ast.walk(ast.parse(tidy))):
        tree = ast.parse(tidy)
        node = list(ast.walk(tree))[serial]
        if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in _SWAPS:
            node.op = _SWAPS[type(node.op)]()
        elif isinstance(node, ast.Compare) and type(node.ops[0]) in _SWAPS:
            node.ops[0] = _SWAPS[type(node.ops[0])]()
        elif isinstance(node, ast.Name) and node.id in _SIZES and isinstance(node.ctx, ast.Load):
            node.id = _SIZES[node.id]
        elif not (isinstance(node, ast.Assign | ast.Break) and node.col_offset > 4):
            continue
        lines = ast.unparse(tree).split("\n")
        if isinstance(node, ast.Assign | ast.Break):
            lines[node.lineno - 1] = " " * node.col_offset + "pass"
        yield "\n".join(lines), node.lineno


def places(function: Function, extras: list[str], is_whole: bool) -> list[Vec | None]:
    level, chance = course(USUAL_BODY, extras), random.Random(1)
    scenes, reach = TrialScenes(level), Reach(level, USUAL_BODY, None)
    aim = Aim(USUAL_BODY, Vec(16, 16), is_whole=is_whole)
    tried = [t for _ in range(150) for t in trials(chance, scenes, reach, reach.edges(), aim)]
    answers = ask_moves(function, [move_call(t.box, t.wish, t.solids) for t in tried])
    return [answer.place for answer in answers]


def _put_back(sound: str, source: str, dropped: int, at: int) -> Iterator[str]:
    """The dropped line, just before that one, just after it, or first in its block."""
    statement, lines = sound.split("\n")[dropped - 1].strip(), source.split("\n")
    indent = len(lines[at - 1]) - len(lines[at - 1].lstrip())
    for index, depth in ((at - 1, indent), (at, indent), (at, indent + 4)):
        yield "\n".join([*lines[:index], " " * depth + statement, *lines[index:]])


def _does_the_same(
    source: str, file: Path, sound: list[Vec | None], extras: list[str], is_whole: bool
) -> bool:
    file.write_text(source)
    with suppress(InputError):
        return places(load_move(str(file)), extras, is_whole) == sound
    return False


def run(scratch: Path) -> None:
    tally = Counter[str]()
    for path, extras in MOVERS.items():
        is_whole = path.stem == "actor"
        sound = places(load_move(str(path)), extras, is_whole)
        planted = list(mutants(path.read_text()))
        for source, line in random.Random(1).sample(planted, min(_EACH, len(planted))):
            (file := scratch / path.name).write_text(source)
            try:
                function = load_move(str(file))
            except InputError:
                continue
            ends = zip(sound, places(function, extras, is_whole), strict=False)
            if not any(b is None or a is None or (a - b).length > _VISIBLE_PX for a, b in ends):
                continue
            level = replace(course(USUAL_BODY, extras), move=function)
            finds = [
                f
                for f in hunt_function(level, HuntOptions(moves=_MOVES)).finds
                if f.fault.is_serious
            ]
            mended = finds[0].fault.line_to_mend if finds else None
            named = mended.line if mended else None
            is_near, is_dropped = named == line, source.split("\n")[line - 1].strip() == "pass"
            if named and is_dropped and not is_near:
                mends = _put_back(ast.unparse(ast.parse(path.read_text())), source, line, named)
                is_near = any(_does_the_same(each, file, sound, extras, is_whole) for each in mends)
            tally.update(changed=1, found=bool(finds), exact=named == line, near=is_near)
            tally.update(dropped=is_dropped, dropped_near=is_dropped and is_near)
            tally.update(wrong=bool(named) and not is_near and finds[0].fault.is_traced)
    for name, key in (
        ("planted bugs that are found", "found"),
        ("whose first find names the changed line", "exact"),
        ("or one beside which a dropped line can be put back", "near"),
        ("that are a dropped line", "dropped"),
        ("that are a dropped line, and have such a first find", "dropped_near"),
        ("whose first find says to mend another line", "wrong"),
    ):
        share = 100 * tally[key] / tally["changed"]
        report(f"{name}, percent", share, None, f"{tally[key]} of {tally['changed']}")
