"""Python, which is the logic's own text."""

import ast
from typing import ClassVar

from visualizer.terrain.export.printer import Printer


class Python(Printer):
    comment, indent, gap, nothing = "#", "    ", "\n\n\n", "None"
    patterns: ClassVar = {"constant": "{} = {}", "table": "{} = [\n{}\n]", "simple": "{}"}
    words: ClassVar = {**Printer.words, ast.And: "and", ast.Or: "or", ast.Not: "not "}
    calls: ClassVar = {}

    def boolean(self, value: bool) -> str:
        return str(value)

    def definitions(self) -> str:
        parts = (*self.listing.records.values(), *self.listing.functions.values())
        return self.gap.join(part.source for part in parts)
