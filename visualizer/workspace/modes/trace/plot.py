"""One logged value over the ticks round the playhead."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from visualizer.formats.traces.lines import Line
from visualizer.formats.traces.trace import Trace

SPAN = 240


def values_in(lines: Sequence[Line], states: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """All that can be plotted, as it stands after these lines."""
    values: dict[str, Any] = {}
    for line, state in zip(lines, states, strict=False):
        places = {name: box[:2] for name, box in line.boxes.items()}
        pairs = places | line.points | {name: vector[2:] for name, vector in line.vectors.items()}
        values |= {
            f"{name}.{axis}": v
            for name, at in pairs.items()
            for axis, v in zip("xy", at, strict=True)
        }
        values |= state
    return values


@lru_cache(maxsize=2)
def series_of(trace: Trace, key: str, indices: range) -> list[Any]:
    return [values_in(trace.lines_of(i), trace.states_of(i)).get(key) for i in indices]


def indices_round(trace: Trace, index: int) -> range:
    """It moves by jumps, so that playing does not read it all again in every frame."""
    first = max(0, min((index // (SPAN // 2)) * (SPAN // 2) - SPAN // 4, len(trace.ticks) - SPAN))
    return range(first, min(first + SPAN, len(trace.ticks)))
