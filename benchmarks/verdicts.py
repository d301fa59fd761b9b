"""How often a game's hunt is right, on small games in unlike styles, with and without bugs."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from benchmarks.measure import report
from tests.hunts.planted import Variant, all_variants
from tests.hunts.reported import reported_variants
from visualizer.core.errors import InputError
from visualizer.hunts.game.choices import game_of
from visualizer.hunts.game.hunting import hunt_game

_FRAMES = 8000


def outcome_of(variant: Variant, scratch: Path) -> tuple[str, bool]:
    """The verdict, and whether a serious find names the planted line."""
    (script := scratch / variant.name / "main.py").parent.mkdir()
    script.write_text(variant.source)
    try:
        hunt = hunt_game(*game_of(script, {"frames": _FRAMES}))
    except InputError:
        return "no verdict", False
    causes = [find.fault.cause for find in hunt.finds if find.is_serious]
    lines = {each.line for cause in causes for each in (cause, cause.root) if each}
    if hunt.serious:
        return "right" if variant.line else "false alarm", variant.line in lines - {None}
    return "no verdict" if hunt.doubt else "false pass" if variant.line else "right", False


def run(scratch: Path) -> None:
    variants = [*all_variants(), *reported_variants()]
    with ProcessPoolExecutor(2) as pool:
        outcomes = list(pool.map(outcome_of, variants, repeat(scratch)))
    verdicts, bugs = Counter(each for each, _ in outcomes), sum(bool(v.line) for v in variants)
    report("right verdicts", verdicts["right"], None, f"of {len(variants)}")
    for wrong in ("false pass", "false alarm", "no verdict"):
        names = (v.name for v, (each, _) in zip(variants, outcomes, strict=True) if each == wrong)
        report(wrong, verdicts[wrong], 0, ", ".join(names))
    report("right lines", sum(is_named for _, is_named in outcomes), None, f"of {bugs} bugs")
