"""A lesson's words as HTML. Whatever an author types stays text."""

from collections.abc import Iterable
from html import escape

from visualizer.tutorials.glossary import Glossary
from visualizer.tutorials.prose import Piece, pieces_of

GET_THE_PROGRAM = (
    '<h2 id="get-the-program">Get the program</h2>'
    "<p>These figures were made with Collision Visualizer, a desktop program in which you can "
    "change everything and open your own levels. It needs Python 3.11 or later. In a copy of its "
    "source, run <code>pip install &quot;.[games]&quot;</code>, and then "
    "<code>collision-visualizer</code>.</p>"
)


def paragraph(text: str, terms: Glossary) -> str:
    return f"<p>{''.join(_piece(piece, terms) for piece in pieces_of(text, terms))}</p>"


def _piece(piece: Piece, terms: Glossary) -> str:
    words = escape(piece.words)
    if piece.term:
        meaning = escape(terms[piece.term])
        return f'<a class="cv-term" href="#{_anchor(piece.term)}" title="{meaning}">{words}</a>'
    if piece.link:
        return f'<a href="{escape(piece.link)}">{words}</a>'
    return f"<code>{words}</code>" if piece.is_code else words


def _anchor(term: str) -> str:
    return escape(term.replace(" ", "-"))


def glossary_list(used: Iterable[str], terms: Glossary) -> str:
    entries = "".join(
        f'<dt id="{_anchor(term)}">{escape(term)}</dt><dd>{escape(terms[term])}</dd>'
        for term in sorted(used)
    )
    return f"<h2>Glossary</h2><dl>{entries}</dl>" if entries else ""


def listing(code: str) -> str:
    button = '<button type="button">Copy</button>'
    # The style sheet numbers the lines, so that the numbers are not copied.
    lines = "\n".join(f"<span>{escape(line)}</span>" for line in code.split("\n"))
    return f'<div class="cv-listing">{button}<pre>{lines}</pre></div>'
