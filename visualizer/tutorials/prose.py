"""A lesson's text in pieces: plain words, terms of the glossary, links and code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from visualizer.tutorials.glossary import Glossary, with_terms

_MARKUP = re.compile(r"`(?P<code>[^`\n]+)`|\[(?P<words>[^\[\]]+)\]\((?P<link>[^\s()]*)\)")
# One of three schemes, or a relative address, which has no colon and so can hide no other.
_SAFE_LINK = re.compile(r"(https?://|mailto:).+|[^:]+", re.IGNORECASE)


class Piece(NamedTuple):
    words: str
    term: str | None = None
    link: str | None = None
    is_code: bool = False


def pieces_of(text: str, terms: Glossary) -> Iterator[Piece]:
    """`[words]()` is neither a link nor a term. A link that is not safe stays as it was typed."""
    done, seen = 0, set[str]()
    for found in _MARKUP.finditer(text):
        if found["link"] and not _SAFE_LINK.fullmatch(found["link"]):
            continue
        yield from (Piece(*each) for each in with_terms(text[done : found.start()], terms, seen))
        words = found["code"] or found["words"]
        yield Piece(words, link=found["link"] or None, is_code=bool(found["code"]))
        done = found.end()
    yield from (Piece(*each) for each in with_terms(text[done:], terms, seen))
