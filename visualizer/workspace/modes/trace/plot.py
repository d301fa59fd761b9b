"""One logged value over the ticks round the playhead."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from visualizer.runs.logged.lines import LogLine, state_in
from visualizer.runs.logged.run import LoggedRun

SPAN = 240


def values_in(lines: Sequence[LogLine]) -> dict[str, Any]:
    """All that can be plotted, as it stands after these lines."""
    values: dict[str, Any] = {}
    for line in lines:
        places = {name: box[:2] for name, box in line.boxes.items()}
        pairs = places | line.points | {name: vector[2:] for name, vector in line.vectors.items()}
        values |= {
            f"{name}.{axis}": v
            for name, at in pairs.items()
            for axis, v in zip("xy", at, strict=True)
        }
    return values | state_in(lines)


@lru_cache(maxsize=2)
def series_of(trace: LoggedRun, key: str, ticks: tuple[int, ...]) -> list[Any]:
    return [values_in(trace.frame(tick).steps).get(key) for tick in ticks]


def ticks_round(trace: LoggedRun, tick: int) -> tuple[int, ...]:
    """It moves by jumps, so that playing does not read it all again in every frame."""
    index = trace.index_of(tick)
    first = max(0, min((index // (SPAN // 2)) * (SPAN // 2) - SPAN // 4, len(trace.ticks) - SPAN))
    return tuple(trace.ticks[first : first + SPAN])
