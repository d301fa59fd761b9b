"""Spelling the logic's expressions in another language. The defaults are those of C's family."""

import ast
import re
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from visualizer.normals.export.listing import Logic, fields_of

CHOICE, OR, AND, COMPARISON, SUM, PRODUCT, PREFIX, ATOM = range(8)
_ARITHMETIC = {
    ast.Add: ("+", SUM),
    ast.Sub: ("-", SUM),
    ast.Mult: ("*", PRODUCT),
    ast.Div: ("/", PRODUCT),
}
_ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


class Code(NamedTuple):
    text: str
    binding: int = ATOM
    """How tightly it holds together, from CHOICE up to ATOM."""

    def at_least(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def literal(value: float) -> str:
    if value == 1e9:
        return "1e9"
    return re.sub(r"e-0", "e-", repr(value))


def camel_case(name: str) -> str:
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name.lstrip("_"))


class Expressions:
    nothing = "null"
    words: ClassVar[Mapping[type, str]] = {
        ast.And: "&&",
        ast.Or: "||",
        ast.Not: "!",
        ast.Eq: "==",
        ast.NotEq: "!=",
    }
    calls: ClassVar[Mapping[str, str]]
    """A pattern for each function of Python's that has another name here."""
    remainder = Code("{0} - {1} * Math.floor({0} / {1})", SUM)

    def __init__(self, listing: Logic) -> None:
        self.listing = listing

    def name(self, name: str) -> str:
        """Of a variable or a constant."""
        return name

    def function_name(self, name: str) -> str:
        return name

    def field_name(self, name: str) -> str:
        return name

    def variable(self, name: str) -> str:
        """Where its value is needed, and nothing would not do."""
        return self.name(name)

    def boolean(self, value: bool) -> str:
        return str(value).lower()

    def position(self, index: ast.expr) -> str:
        """In a list, given one that counts from 0."""
        return self.text(index)

    def record(self, kind: str, fields: Mapping[str, str]) -> str:
        return "{ " + ", ".join(f"{name} = {value}" for name, value in fields.items()) + " }"

    def sequence(self, items: Sequence[str]) -> str:
        return f"[{', '.join(items)}]"

    def choice(self, test: Code, yes: Code, no: Code) -> Code:
        return Code(f"{test.at_least(OR)} ? {yes.text} : {no.text}", CHOICE)

    def is_nothing(self, value: str, wanted: bool) -> Code:
        return Code(f"{value} {'==' if wanted else '!='} {self.nothing}", COMPARISON)

    def truth(self, value: Code) -> Code:
        return value

    def text(self, node: ast.expr) -> str:
        return self.code(node).text

    def text_or_nothing(self, node: ast.expr) -> str:
        return self.name(node.id) if isinstance(node, ast.Name) else self.text(node)

    def code(self, node: ast.expr) -> Code:
        match node:
            case ast.Constant(None):
                return Code(self.nothing)
            case ast.Constant(bool() as value):
                return Code(self.boolean(value))
            case ast.Constant(int() | float() as value):
                return Code(literal(value))
            case ast.Name(name):
                return Code(self.variable(name))
            case ast.Attribute(owner, field):
                return Code(f"{self.text(owner)}.{self.field_name(field)}")
            case ast.Subscript(owner, index):
                return Code(f"{self.text(owner)}[{self.position(index)}]")
            case ast.Tuple(items) | ast.List(items):
                return Code(self.sequence([self.text(item) for item in items]))
            case ast.IfExp(test, yes, no):
                return self.choice(self.code(test), self.code(yes), self.code(no))
            case ast.UnaryOp(sign, operand):
                word = self.words[ast.Not] if isinstance(sign, ast.Not) else "-"
                return Code(word + self.code(operand).at_least(PREFIX), PREFIX)
            case ast.BinOp(left, ast.Mod(), right):
                text = self.remainder.text.format(self.text(left), self.text(right))
                return Code(text, self.remainder.binding)
            case ast.BinOp(left, operator, right):
                symbol, binding = _ARITHMETIC[type(operator)]
                return self._joined(symbol, binding, [left, right])
            case ast.BoolOp(joint, parts):
                binding = AND if isinstance(joint, ast.And) else OR
                texts = (self.code(part).at_least(binding) for part in parts)
                return Code(f" {self.words[type(joint)]} ".join(texts), binding)
            case ast.Compare(left, [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]):
                return self.is_nothing(self.text_or_nothing(left), isinstance(test, ast.Is))
            case ast.Compare(left, [order], [right]):
                symbol = _ORDERS.get(type(order)) or self.words[type(order)]
                return self._joined(symbol, COMPARISON, [left, right])
            case ast.Call(ast.Attribute(owner, "append"), [item]):
                return Code(self.calls["append"].format(self.text(owner), self.text(item)))
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments)
        raise NotImplementedError(f"exported logic cannot use {ast.unparse(node)}")

    def _joined(self, symbol: str, binding: int, sides: Sequence[ast.expr]) -> Code:
        left, right = map(self.code, sides)
        return Code(f"{left.at_least(binding)} {symbol} {right.at_least(binding + 1)}", binding)

    def _call(self, name: str, arguments: Sequence[ast.expr]) -> Code:
        values = [self.text(argument) for argument in arguments]
        if name == "bool":
            return self.truth(Code(values[0]))
        if name in self.calls:
            return Code(self.calls[name].format(*values))
        if name in self.listing.records:
            fields = (field for field, _ in fields_of(self.listing.records[name].node))
            return Code(self.record(name, dict(zip(fields, values, strict=True))))
        if name not in self.listing.functions:
            return Code(f"{self.name(name)}({', '.join(values)})")
        signature = self.listing.functions[name].node.args
        for index in range(len(signature.args) - len(signature.defaults), len(arguments)):
            values[index] = self.text_or_nothing(arguments[index])
        return Code(f"{self.function_name(name)}({', '.join(values)})")
