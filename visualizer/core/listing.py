"""Pseudo-code whose lines can be lit by name."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass


@dataclass(frozen=True)
class Listing:
    lines: tuple[tuple[str, str], ...]
    """Each line's text, and the name that steps know it by."""

    @staticmethod
    def parse(source: str) -> Listing:
        """Reads lines of `text | name`; the name is optional."""
        parts = (line.partition("|") for line in textwrap.dedent(source).strip().splitlines())
        return Listing(tuple((text.rstrip(), name.strip()) for text, _, name in parts))
