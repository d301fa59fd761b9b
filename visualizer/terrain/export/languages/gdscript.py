"""GDScript for Godot 4, in the part that Godot 3 also runs."""

import ast
from collections.abc import Mapping
from typing import ClassVar

from visualizer.terrain.export.printer import CHOICE, Code, Printer


class GDScript(Printer):
    comment, indent, gap = "#", "\t", "\n\n\n"
    channel = "colour.{}8"
    words: ClassVar = {**Printer.words, ast.And: "and", ast.Or: "or", ast.Not: "not "}
    calls: ClassVar = {
        "is_solid": "terrain.is_solid({}, {})",
        "floor": "int(floor({}))",
        "ceil": "int(ceil({}))",
        "min": "_min({}, {})",
        "max": "_max({}, {})",
        "hypot": "_hypot({}, {})",
        "radians": "_radians({})",
        "degrees": "_degrees({})",
        "len": "{}.size()",
        "append": "{}.append({})",
        "cache": "Remembering.new({})",
    }
    remainder = Code("fposmod({}, {})")
    patterns: ClassVar = {
        "constant": "const {} = {}",
        "table": "const {} = [\n{}\n]",
        "declare": "var {} = {}",
        "assign": "{} = {}",
        "add": "{} += {}",
        "simple": "{}",
        "if": "if {}:",
        "elif": "elif {}:",
        "else": "else:",
        "while": "while {}:",
        "each": "for {} in {}:",
        "end": "",
    }

    def name(self, name: str) -> str:
        return "terrain" if name == "is_solid" else name

    def function_name(self, name: str) -> str:
        return name if name in self.listing.public else f"_{name}"

    def record(self, kind: str, fields: Mapping[str, str]) -> str:
        return "{" + ", ".join(f"{name} = {value}" for name, value in fields.items()) + "}"

    def choice(self, test: Code, yes: Code, no: Code) -> Code:
        return Code(f"{yes.text} if {test.text} else {no.text}", CHOICE)

    def truth(self, value: Code) -> Code:
        return Code(f"bool({value.text})")

    def signature(self, function: ast.FunctionDef) -> str:
        names = ", ".join(map(self._parameter, function.args.args))
        return f"static func {self.function_name(function.name)}({names}):"

    def _parameter(self, parameter: ast.arg) -> str:
        match parameter.annotation:
            case ast.Name("int" | "float" as kind):
                return f"{parameter.arg}: {kind}"
            case ast.BinOp():
                return f"{parameter.arg} = null"
        return self.name(parameter.arg)

    def counting(self, name: str, first: ast.expr | None, stop: ast.expr) -> str:
        return f"for {name} in range({', '.join(self.text(end) for end in (first, stop) if end)}):"
