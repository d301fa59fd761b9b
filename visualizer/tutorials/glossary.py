"""The meanings of the terms that lessons use."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from visualizer.core.errors import InputError, blame
from visualizer.core.files import read_text
from visualizer.core.samples import samples_folder
from visualizer.core.tables import Table
from visualizer.formats.toml import parse_toml

Glossary = Mapping[str, str]


@cache
def glossary() -> dict[str, str]:
    raw = parse_toml(read_text(samples_folder() / "glossary.toml"))
    return dict(sorted(raw["terms"].items()))


def read_glossary(head: Table) -> Glossary:
    """Ours with a lesson's own terms. `false` takes out one term, or all."""
    if head.raw("glossary") is False:
        return {}
    own = {term.strip().lower(): meaning for term, meaning in head.mapping("glossary").items()}
    with blame("glossary"):
        for term, meaning in own.items():
            if meaning is not False and not isinstance(meaning, str):
                raise InputError(f"'{term}' must be text in quotes, or false")
    return {term: said for term, said in sorted((glossary() | own).items()) if term and said}


def with_terms(
    text: str, terms: Glossary | None = None, seen: set[str] | None = None
) -> Iterator[tuple[str, str | None]]:
    """The text in pieces. The first use of each term is a piece of its own, with that term."""
    terms, seen = glossary() if terms is None else terms, set() if seen is None else seen
    choices, done = "|".join(map(re.escape, sorted(terms, key=len, reverse=True))), 0
    for found in re.finditer(rf"(?<![\w-])({choices})(?:e?s)?(?![\w-])", text, re.IGNORECASE):
        if (term := found[1].lower()) in terms and term not in seen:
            seen.add(term)
            yield from ((text[done : found.start()], None), (found[0], term))
            done = found.end()
    yield text[done:], None
