"""How often a game's hunt is right, on small games in unlike styles, with and without bugs."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from benchmarks.measure import report
from tests.hunts.planted import OTHER_MENDS, Variant, all_variants, is_beside
from tests.hunts.reported import reported_variants
from visualizer.core.errors import InputError
from visualizer.hunts.game.choices import game_of
from visualizer.hunts.game.hunting import hunt_game

_FRAMES = 8000


def outcome_of(variant: Variant, scratch: Path) -> tuple[str, int | None]:
    """The verdict, and the line to mend that the first find names."""
    (script := scratch / variant.name / "main.py").parent.mkdir()
    script.write_text(variant.source)
    try:
        hunt = hunt_game(*game_of(script, {"frames": _FRAMES}))
    except InputError:
        return "no verdict", None
    if hunt.serious:
        mended = hunt.finds[0].fault.line_to_mend
        return "right" if variant.line else "false alarm", mended and mended.line
    return "no verdict" if hunt.doubt else "false pass" if variant.line else "right", None


def _is_mended_at(variant: Variant, line: int, scratch: Path) -> bool:
    was, now = OTHER_MENDS.get(variant.name, ("\n", ""))
    mended = Variant(f"{variant.name}-mended", variant.source.replace(was, now), None)
    is_there = was in variant.source.split("\n")[line - 1]
    return is_there and outcome_of(mended, scratch)[0] == "right"


def run(scratch: Path) -> None:
    variants = [*all_variants(), *reported_variants()]
    with ProcessPoolExecutor(2) as pool:
        outcomes = list(pool.map(outcome_of, variants, repeat(scratch)))
    verdicts, bugs = Counter(each for each, _ in outcomes), sum(bool(v.line) for v in variants)
    report("right verdicts", verdicts["right"], None, f"of {len(variants)}")
    for wrong in ("false pass", "false alarm", "no verdict"):
        names = (v.name for v, (each, _) in zip(variants, outcomes, strict=True) if each == wrong)
        report(wrong, verdicts[wrong], 0, ", ".join(names))
    named = [(v, line) for v, (_, line) in zip(variants, outcomes, strict=True) if v.line and line]
    near = sum(is_beside(v.source, v.line, line) for v, line in named)
    report("first finds that name the planted line", sum(v.line == n for v, n in named), None, "")
    report("or the test or loop beside it", near, None, f"of {bugs} bugs")
    others = [(v, line) for v, line in named if not is_beside(v.source, v.line, line)]
    near += sum(_is_mended_at(variant, line, scratch) for variant, line in others)
    report("or another at which a change makes the game pass", near, None, f"of {bugs} bugs")
