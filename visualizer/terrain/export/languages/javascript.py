"""JavaScript, as a script or as an ES module."""

import ast
from collections.abc import Mapping
from typing import ClassVar

from visualizer.terrain.export.printer import Code, Printer, camel_case


class Module(Printer):
    words: ClassVar = {**Printer.words, ast.Eq: "===", ast.NotEq: "!=="}
    calls: ClassVar = {"len": "{}.length", "append": "{}.push({})", "cache": "remembering({})"}
    patterns: ClassVar = {
        "constant": "const {} = {};",
        "table": "const {} = [\n{}\n];",
        "assign": "{} = {};",
        "add": "{} += {};",
        "simple": "{};",
        "guard": "if ({}) {}",
        "if": "if ({}) {{",
        "elif": "}} else if ({}) {{",
        "else": "}} else {{",
        "while": "while ({}) {{",
        "count": "for (let {0} = {1}; {0} {2}; {0}++) {{",
        "each": "for (const {} of {}) {{",
        "end": "}}",
    }

    def name(self, name: str) -> str:
        return name if name.isupper() else camel_case(name)

    def function_name(self, name: str) -> str:
        return name if name in self.listing.public else camel_case(name)

    def record(self, kind: str, fields: Mapping[str, str]) -> str:
        parts = (name if name == value else f"{name}: {value}" for name, value in fields.items())
        return f"{{ {', '.join(parts)} }}"

    def truth(self, value: Code) -> Code:
        return Code(f"Boolean({value.text})")

    def signature(self, function: ast.FunctionDef) -> str:
        names = ", ".join(self.name(each.arg) for each in function.args.args)
        return f"function {self.function_name(function.name)}({names}) {{"

    def declared(self, name: str, value: str, kind: ast.expr | None) -> str:
        return f"{'let' if self.writes[name] > 1 else 'const'} {self.name(name)} = {value};"


class Script(Module):
    margin = 1
