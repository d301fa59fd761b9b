"""Plants small bugs in sound move functions, and counts those that a hunt finds and blames."""

import ast
import random
from collections import Counter
from collections.abc import Iterator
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


def mutants(source: str) -> Iterator[tuple[str, set[int]]]:
    """Each with the lines of the statement that was changed, and of those that it feeds."""
    tidy = ast.unparse(ast.parse(source))
    for serial, _ in enumerate(ast.walk(ast.parse(tidy))):
        tree = ast.parse(tidy)
        node = list(ast.walk(tree))[serial]
        fed = _lines_fed(tree, getattr(node, "lineno", 0))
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
        yield "\n".join(lines), fed


def _lines_fed(tree: ast.Module, line: int) -> set[int]:
    """Its own; the test that guards it or those that it guards; and any that use its value."""
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    fed, names = {line}, set[str]()
    for node in statements:
        if not node.lineno <= line <= (node.end_lineno or 0):
            continue
        if isinstance(node, ast.If | ast.While) and node.lineno == line:
            fed |= set(range(line, (node.end_lineno or 0) + 1))
        if isinstance(node, ast.If) and any(s.lineno == line for s in (*node.body, *node.orelse)):
            fed.add(node.lineno)
        if isinstance(node, ast.Assign):
            names |= {each.id for each in ast.walk(node.targets[0]) if isinstance(each, ast.Name)}
        if isinstance(node, ast.FunctionDef) and node.name != "move":
            names.add(node.name)  # What a helper gives back feeds the lines that call it.
    for node in ast.walk(tree):
        if getattr(node, "id", getattr(node, "attr", None)) in names:
            own = [s for s in statements if s.lineno == getattr(node, "lineno", 0)]
            fed |= {n for s in own for n in range(s.lineno, (s.end_lineno or 0) + 1)}
    return fed


def places(function: Function, extras: list[str], is_whole: bool) -> list[Vec | None]:
    level, chance = course(USUAL_BODY, extras), random.Random(1)
    scenes, reach = TrialScenes(level), Reach(level, USUAL_BODY, None)
    aim = Aim(USUAL_BODY, Vec(16, 16), is_whole=is_whole)
    tried = [t for _ in range(150) for t in trials(chance, scenes, reach, reach.edges(), aim)]
    answers = ask_moves(function, [move_call(t.box, t.wish, t.solids) for t in tried])
    return [answer.place for answer in answers]


def run(scratch: Path) -> None:
    tally = Counter[str]()
    for path, extras in MOVERS.items():
        is_whole = path.stem == "actor"
        sound = places(load_move(str(path)), extras, is_whole)
        planted = list(mutants(path.read_text()))
        for source, fed in random.Random(1).sample(planted, min(_EACH, len(planted))):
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
            lines = [find.fault.cause.line for find in finds]
            tally.update(changed=1, found=bool(finds), blamed=bool(fed & {*lines}))
            tally.update(first=bool(lines) and lines[0] in fed)
    for name, key in (
        ("planted bugs that are found", "found"),
        ("that a find blames on the changed statement or one that it feeds", "blamed"),
        ("that the first find blames so", "first"),
    ):
        share = 100 * tally[key] / tally["changed"]
        report(f"{name}, percent", share, None, f"{tally[key]} of {tally['changed']}")
