"""Damages a text the ways that editors, crashes and people do."""

import re

from hypothesis import strategies as st

_PIECES = re.compile(r'-?\d+\.?\d*|\w+|"[^"\n]*"|\s+|.', re.DOTALL)
_ODD = [
    *("", "0", "-1", "1e400", "nan", "0.5", "99999999999999999999", "2147483649", "70000"),
    *(
        '""',
        '"0"',
        '"-5"',
        '"1e30"',
        '"nan"',
        '"x"',
        '"."',
        '"\\u0000"',
        '"\\ud800"',
        "null",
        "true",
    ),
    *("(", ")", "[", "]", "{", "}", "[]", "{}", "<", ">", '"', ",", "\n", "#t", "é"),
]


@st.composite
def mutated(draw, text):
    pieces = _PIECES.findall(text)
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(chance.randint(1, 3)):
        at, how = chance.randrange(len(pieces)), chance.random()
        values = [i for i, piece in enumerate(pieces) if re.match(r'["\d-]', piece)]
        if how < 0.6 and values:
            # Values are what a parser trusts, once the syntax has passed.
            at = chance.choice(values)
            is_text = pieces[at].startswith('"')
            pieces[at] = chance.choice([odd for odd in _ODD[:20] if odd.startswith('"') == is_text])
        elif how < 0.8:
            pieces[at] = chance.choice(_ODD)
        elif how < 0.95:
            pieces[at] = chance.choice(pieces)
        else:
            del pieces[at + 1 :]
    return "".join(pieces)
