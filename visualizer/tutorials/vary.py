"""The field `vary`: settings that take several values in one figure."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.geometry import ZERO
from visualizer.core.settings import Fields, Reader
from visualizer.core.tables import Table, field_name
from visualizer.core.text import number


def read_vary(raw: Mapping[str, Any], readers: Mapping[str, Reader]) -> dict[str, list[Any]]:
    with blame("vary"):
        table = Table(raw, readers)
        listed = {name: _listed(name, table.raw(name)) for name in map(field_name, raw)}
        if (total := math.prod(map(len, listed.values()))) > limits.VARIANTS:
            sizes = " times ".join(f"{len(values):,}" for values in listed.values())
            raise InputError(
                f"{sizes} values make {total:,} variants; the limit is {limits.VARIANTS}"
            )
        return {
            name: [readers[name](Table({name: value}, [name]), name) for value in values]
            for name, values in listed.items()
        }


def _listed(name: str, raw: object) -> Sequence[Any]:
    if isinstance(raw, Mapping) and any(isinstance(end, list) for end in raw.values()):
        return _along_a_line(Table(raw, ("from", "to", "count")))
    if isinstance(raw, Mapping):
        span = Table(raw, ("from", "to", "by"))
        span.require("from", "to")
        first, last = (span.number(end, 0, limits.COORDINATE) for end in ("from", "to"))
        by = math.copysign(span.number("by", 1, limits.SIZE), last - first)
        if (total := math.floor((last - first) / by + 1e-9) + 1) > limits.VARIANTS:
            raise InputError(f"{name} takes {total:,} values; the limit is {limits.VARIANTS}")
        return [round(first + by * index, 9) for index in range(total)]
    if not isinstance(raw, list) or not raw:
        raise InputError(f"{name} must be a list of values, or {{ from = 2, to = 24, by = 2 }}")
    return raw


def _along_a_line(span: Table) -> list[list[float]]:
    span.require("from", "to", "count")
    first, last = span.vector("from", ZERO), span.vector("to", ZERO)
    total = span.whole("count", 2, limits.Range(2, limits.VARIANTS))
    points = (first.towards(last, index / (total - 1)) for index in range(total))
    return [[round(part, 2) for part in point] for point in points]


def combinations(vary: Mapping[str, Sequence[Any]]) -> list[Fields]:
    return [dict(zip(vary, values, strict=True)) for values in itertools.product(*vary.values())]


def spoken(value: object) -> str:
    """A value as a label shows it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return number(value, 4)
    return f"({', '.join(map(spoken, value))})" if isinstance(value, tuple) else str(value)


def described(variant: Fields) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {spoken(value)}" for name, value in variant.items())
