"""A lesson's Markdown, with its glossary terms marked: as HTML, and in pieces for the window."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

Glossary = Mapping[str, str]
"""Meanings, by the terms as their author spelled them."""
# One of three schemes, or a relative address, which has no colon and so can hide no other.
_SAFE_LINK = re.compile(r"(https?://|mailto:).+|[^:]*", re.IGNORECASE)
_RULES = ["backticks", "emphasis", "link", "autolink", "escape", "entity", "newline"]
_RULES += ["list", "fence", "heading", "blockquote"]
_TERM = "term"


class Piece(NamedTuple):
    words: str
    term: str | None = None
    link: str | None = None
    is_code: bool = False
    is_stressed: bool = False


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return bool(_SAFE_LINK.fullmatch(url))


@cache
def _markdown() -> MarkdownIt:
    """With no raw HTML and no pictures."""
    return _Markdown("zero", {"breaks": True}).enable(_RULES)


def unshown_in(text: str) -> set[str]:
    """The kinds of Markdown in it that a lesson does not have."""
    blocks = MarkdownIt("js-default").parse(text)
    kinds = {token.tag for block in blocks for token in (block, *(block.children or ()))}
    return {words for tag, words in (("img", "a picture"), ("table", "a table")) if tag in kinds}


def anchor_of(term: str) -> str:
    return escape(term.replace(" ", "-"))


def html_of(text: str, terms: Glossary) -> str:
    tokens, markdown = _parsed(text, terms), _markdown()
    for token in (child for block in tokens for child in block.children or ()):
        if term := token.meta.get(_TERM):
            link = f'<a class="cv-term" href="#{anchor_of(term)}" title="{escape(terms[term])}">'
            token.type, token.content = "html_inline", f"{link}{escape(token.content)}</a>"
    for token in (block for block in tokens if block.type.startswith("heading")):
        token.tag = "h3"  # The lesson and its page have the two above.
    html: str = markdown.renderer.render(tokens, markdown.options, {})
    return html.replace(">\n", ">")  # The text's own > is escaped, so these end tags.


def pieces_of(text: str, terms: Glossary) -> Iterator[Piece]:
    """Each block begins a line."""
    opening, is_heading, depth = "", False, 0
    for block in _parsed(text, terms):
        is_heading = block.type == "heading_open" or (is_heading and block.type == "inline")
        depth += block.nesting * block.type.startswith("list_item")
        if block.type == "list_item_open":
            opening += f"{'    ' * (depth - 1)}{block.info + block.markup if block.info else '•'} "
        elif block.type in ("inline", "fence"):
            yield Piece(opening)
            code = [Piece(block.content.rstrip(), is_code=True)]
            yield from code if block.type == "fence" else _inline(block, is_heading)
            opening = "\n"


def _inline(block: Token, is_heading: bool) -> Iterator[Piece]:
    link, stress = None, int(is_heading)
    for token in block.children or ():
        if token.tag == "a":
            link = str(token.attrs["href"]) if token.nesting > 0 else None
        stress += token.nesting * (token.tag in ("em", "strong"))
        if words := "\n" if token.tag == "br" else token.content:
            yield Piece(words, token.meta.get(_TERM), link, token.tag == "code", stress > 0)


def _parsed(text: str, terms: Glossary) -> list[Token]:
    tokens, seen = _markdown().parse(text), set[str]()
    for block in (token for token in tokens if token.children):
        block.children = list(_with_terms(_with_products(block.children or []), terms, seen))
    return tokens


def _with_products(tokens: list[Token]) -> list[Token]:
    """Stars inside a word multiply, as in 2*dot*n, and are not emphasis."""
    opened: list[tuple[Token, bool]] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.markup[:1] != "*" or not token.nesting:
            continue
        if token.nesting > 0:
            opened.append((token, bool(before and re.search(r"[\w)\]]$", before.content))))
            continue
        opening, is_a_product = opened.pop()
        for star in (opening, token) if is_a_product else ():
            star.type, star.tag, star.nesting, star.content = "text", "", 0, star.markup
    return tokens


def _with_terms(tokens: list[Token], terms: Glossary, seen: set[str]) -> Iterator[Token]:
    """The first use of each is marked. `[words]()` is neither a link nor a term."""
    link: Token | None = None
    for token in tokens:
        if token.tag == "a":
            link = token if token.nesting > 0 else link
            yield from [token] if link and link.attrs["href"] else ()
            link = link if token.nesting > 0 else None
        elif token.type != "text" or link:
            yield token
        else:
            for words, term in _split_at_terms(token.content, terms, seen):
                yield Token("text", "", 0, content=words, meta={_TERM: term})


def _split_at_terms(text: str, terms: Glossary, seen: set[str]) -> Iterator[tuple[str, str | None]]:
    longest_first, done = sorted(terms, key=len, reverse=True), 0
    # A term with capitals inside, such as SAT, is found only as it is spelled.
    spelled = (
        f"({'(?i:' if t[1:] == t[1:].lower() else '(?:'}{re.escape(t)}))" for t in longest_first
    )
    for found in re.finditer(rf"(?<![\w-])(?:{'|'.join(spelled)})(?:e?s)?(?![\w-])", text):
        if found.lastindex and (term := longest_first[found.lastindex - 1]) not in seen:
            seen.add(term)
            yield from ((text[done : found.start()], None), (found[0], term))
            done = found.end()
    yield text[done:], None
