"""Lua 5.1 to 5.4, and LuaJIT."""

import ast
from collections.abc import Sequence
from typing import ClassVar

from visualizer.terrain.export.printer import AND, OR, PREFIX, PRODUCT, Code, CodeLines, Printer


class Lua(Printer):
    comment, nothing = "--", "nil"
    words: ClassVar = {ast.And: "and", ast.Or: "or", ast.Not: "not ", ast.Eq: "==", ast.NotEq: "~="}
    calls: ClassVar = {
        "radians": "rad({})",
        "degrees": "deg({})",
        "round": "floor({} + 0.5)",
        "len": "#{}",
        "append": "table.insert({}, {})",
        "cache": "remembering({})",
    }
    remainder = Code("{} % {}", PRODUCT)
    patterns: ClassVar = {
        "constant": "local {} = {}",
        "table": "local {} = {{\n{}\n}}",
        "declare": "local {} = {}",
        "assign": "{} = {}",
        "add": "{0} = {0} + {1}",
        "simple": "{}",
        "guard": "if {} then {} end",
        "if": "if {} then",
        "elif": "elseif {} then",
        "else": "else",
        "while": "while {} do",
        "each": "for _, {} in ipairs({}) do",
        "end": "end",
    }

    def sequence(self, items: Sequence[str]) -> str:
        # A nil would end the list.
        spelled = ("false" if item == self.nothing else item for item in items)
        return f"{{ {', '.join(spelled)} }}" if items else "{}"

    def position(self, index: ast.expr) -> str:
        match index:
            case ast.BinOp(first, ast.Add(), ast.Constant(int() as further)):
                return f"{self.text(first)} + {further + 1}"
        return f"{self.text(index)} + 1"

    def choice(self, test: Code, yes: Code, no: Code) -> Code:
        return Code(f"{test.at_least(AND)} and {yes.text} or {no.text}", OR)

    def is_nothing(self, value: str, wanted: bool) -> Code:
        return Code(f"not {value}", PREFIX) if wanted else Code(value)

    def truth(self, value: Code) -> Code:
        return Code(f"not not {value.text}", PREFIX)

    def signature(self, function: ast.FunctionDef) -> str:
        names = ", ".join(each.arg for each in function.args.args)
        return f"local function {function.name}({names})"

    def assigned(self, names: Sequence[str], values: Sequence[str], known: set[str]) -> CodeLines:
        return super().assigned([", ".join(names)], [", ".join(values)], known)

    def returned(self, value: ast.expr) -> str:
        return ", ".join(map(self.text, value.elts if isinstance(value, ast.Tuple) else [value]))

    def counting(self, name: str, first: ast.expr | None, stop: ast.expr) -> str:
        if name.startswith("_"):
            return f"for _ = 1, {self.text(stop)} do"
        match stop:
            case ast.BinOp(inclusive, ast.Add(), ast.Constant(1)):
                last = self.text(inclusive)
            case ast.Constant(int() as count):
                last = str(count - 1)
            case _:
                last = f"{self.text(stop)} - 1"
        return f"for {name} = {self.text(first) if first else 0}, {last} do"
