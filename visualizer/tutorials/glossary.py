"""The meanings of the terms that lessons use."""

import re
from collections.abc import Iterator
from functools import cache

from visualizer.core.files import read_text
from visualizer.core.samples import samples_folder
from visualizer.formats.toml import parse_toml


@cache
def glossary() -> dict[str, str]:
    raw = parse_toml(read_text(samples_folder() / "glossary.toml"))
    return dict(sorted(raw["terms"].items()))


def with_terms(text: str) -> Iterator[tuple[str, str | None]]:
    """The text in pieces. The first use of each term is a piece of its own, with that term."""
    terms = "|".join(map(re.escape, sorted(glossary(), key=len, reverse=True)))
    done, seen = 0, set[str]()
    for found in re.finditer(
        rf"(?<![\w-])({terms})(?:e?s)?(?![\w-])", text, re.IGNORECASE | re.ASCII
    ):
        if (term := found[1].lower()) not in seen:
            seen.add(term)
            yield from ((text[done : found.start()], None), (found[0], term))
            done = found.end()
    yield text[done:], None
