"""Numbers as people read and type them, phrases that keep their facts apart, and pseudo-code."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec import Struct

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec


def number(value: float, decimals: int = 2) -> str:
    """Rounded, with no trailing zeros and no negative zero."""
    text = f"{value:z.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def pair(values: Sequence[float], decimals: int = 2) -> str:
    return f"({', '.join(number(value, decimals) for value in values)})"


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (" and more" if len(names) > most else "")


def tidy(value: float, decimals: int = 6) -> float:
    """A number for JSON, without rounding noise or a negative zero."""
    return round(value, decimals) + 0.0


def tidy_list(values: Sequence[float], decimals: int = 6) -> list[float]:
    return [tidy(value, decimals) for value in values]


def parse_number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        raise InputError(f"'{text.strip()}' is not a number") from None


def _parts(text: str) -> list[str]:
    return re.split(r"\s*[,x×]\s*|\s+", text.strip(" ()[]"))


def parse_box(name: str, text: str) -> Box:
    if len(parts := _parts(text)) != 4:
        raise InputError(f"{name} must be left,top,width,height, as in 0,16,32,32, not '{text}'")
    return Box(*(limits.COORDINATE.check(name, parse_number(part)) for part in parts))


def parse_pair(name: str, text: str) -> Vec:
    """Reads `3,-4`, and also `(3, -4)` as a game's log prints it."""
    if len(parts := _parts(text)) != 2:
        raise InputError(f"{name} must be two numbers, as in 12,-3.5, not '{text}'")
    return limits.vector(name, [parse_number(part) for part in parts])


def with_quotes(sentence: str) -> str:
    """For a picture or a window, where backticks round code would be taken for a mistake."""
    return re.sub(r"`([^`]+)`", r"“\1”", sentence)


class Phrase(Struct, frozen=True):
    """Two that have one template say the same thing, of other places and amounts."""

    template: str
    facts: Mapping[str, object]

    def __str__(self) -> str:
        return self.template.format_map({name: _shown(fact) for name, fact in self.facts.items()})


def phrase(template: str, /, **facts: object) -> Phrase:
    """Users' text goes in a fact and never in the template, where a brace would be read."""
    return Phrase(template, facts)


def _shown(fact: object) -> str:
    if isinstance(fact, float):
        return number(fact)
    return pair(fact) if isinstance(fact, tuple) else str(fact)


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return words[:1].upper() + words[1:]


def with_counts(things: Counter[str]) -> list[str]:
    """The commonest first."""
    return [f"{name} ({n:,})" if n > 1 else name for name, n in things.most_common()]


@dataclass(frozen=True)
class Listing:
    """Pseudo-code whose lines can be lit by name."""

    lines: tuple[tuple[str, str], ...]
    """Each line's text, and the name that steps know it by."""

    @staticmethod
    def parse(source: str) -> Listing:
        """Reads lines of `text | name`; the name is optional."""
        parts = (line.partition("|") for line in textwrap.dedent(source).strip().splitlines())
        return Listing(tuple((text.rstrip(), name.strip()) for text, _, name in parts))
