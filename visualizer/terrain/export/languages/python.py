"""Python, which is the logic's own text."""

import ast
from typing import ClassVar

from visualizer.terrain.export.definitions import Definition
from visualizer.terrain.export.printer import Printer


class Python(Printer):
    comment, indent, gap, nothing = "#", "    ", "\n\n\n", "None"
    patterns: ClassVar = {"constant": "{} = {}", "table": "{} = [\n{}\n]", "simple": "{}"}
    words: ClassVar = {**Printer.words, ast.And: "and", ast.Or: "or", ast.Not: "not "}
    calls: ClassVar = {}

    def boolean(self, value: bool) -> str:
        return str(value)

    def definitions(self) -> str:
        functions = (
            _without_types(each) if self.listing.is_for_teaching else each.source
            for each in self.listing.functions.values()
        )
        return self.gap.join([*(each.source for each in self.listing.records.values()), *functions])


def _without_types(function: Definition[ast.FunctionDef]) -> str:
    node = function.node
    for argument in node.args.args:
        argument.annotation = None
    lines = function.source.split("\n")
    body = lines[next(at for at, line in enumerate(lines) if line.endswith(":")) + 1 :]
    return "\n".join([f"def {node.name}({ast.unparse(node.args)}):", *body])
