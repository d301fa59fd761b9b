"""Numbers that know where they came from, and the writes that they came from."""

from typing import Any

Terms = dict[int, float]
"""For each write that a number was made from, how far the number moves if that one grows by 1."""
ROUNDED = -1
"""A term that holds how much rounding has added to the number."""


class _Float(float):
    terms: Terms

    def __reduce__(self) -> Any:
        return float, (float(self),)


class _Int(int):
    terms: Terms

    def __reduce__(self) -> Any:
        return int, (int(self),)


_MARKED = {float: _Float, _Float: _Float, int: _Int, _Int: _Int}
_HOLDERS = ("Rect", "FRect", "Vector2")


def is_number(value: object) -> bool:
    return type(value) in _MARKED and -1e15 < value < 1e15  # type: ignore[operator]


def marked(value: Any, terms: Terms) -> Any:
    number = _MARKED[type(value)](value)
    number.terms = terms
    return number


def unmarked_type(kind: Any) -> Any:
    return kind.__base__ if kind is _Float or kind is _Int else kind


def terms_of(value: object) -> Terms:
    return value.terms if isinstance(value, _Float | _Int) else {}


def combined(*scaled: tuple[Terms, float]) -> Terms:
    total: Terms = {}
    for terms, factor in scaled:
        for source, share in terms.items():
            total[source] = total.get(source, 0) + share * factor
    return total


def is_holder(value: object) -> bool:
    """One of pygame's, which keeps its numbers in C, where they lose their marks."""
    return any(
        kind.__name__ in _HOLDERS and kind.__module__.startswith("pygame")
        for kind in type(value).__mro__[-2:-1]
    )


def source_of(value: object) -> int | None:
    """The write that a number is, if it has not been changed since."""
    terms = terms_of(value)
    return next(iter(terms)) if list(terms.values()) == [1] else None


def inferred(value: float, operands: list[Any]) -> Terms:
    """How code that we cannot see made a number: as one operand, or the sum of two, rounded."""
    sums = [[(one, sign)] for sign in (1, -1) for one in operands]
    sums += [
        [(a, 1), (b, 1)] for index, a in enumerate(operands[:8]) for b in operands[index + 1 : 8]
    ]
    misses = [value - sum(number * sign for number, sign in each) for each in sums]
    best = min(range(len(sums)), key=lambda index: abs(misses[index]), default=None)
    if best is None or abs(misses[best]) >= 1:
        return {}
    parts = ((terms_of(number), sign) for number, sign in sums[best])
    return combined(*parts, ({ROUNDED: misses[best]}, 1))


def terms_after(name: str, one: Any, other: Any, value: float) -> Terms:
    left, right = terms_of(one), terms_of(other)
    if name.endswith(("add", "sub")):
        return combined((left, 1), (right, 1 if name.endswith("add") else -1))
    if name.endswith("mul"):
        return combined((left, other), (right, one))
    exact = one / other
    return combined((left, 1 / other), (right, -exact / other), ({ROUNDED: value - exact}, 1))
