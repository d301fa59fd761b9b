"""Spelling the logic in another language. The defaults are those of C's family."""

import ast
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from visualizer.terrain.export.definitions import (
    Constant,
    ConstantTable,
    Definition,
    Logic,
    fields_of,
)

CHOICE, OR, AND, COMPARISON, SUM, PRODUCT, PREFIX, ATOM = range(8)
_ARITHMETIC = {
    ast.Add: ("+", SUM),
    ast.Sub: ("-", SUM),
    ast.Mult: ("*", PRODUCT),
    ast.Div: ("/", PRODUCT),
}
_ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
CodeLines = Iterator[str]
WIDTH = 100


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
    remainder = Code("{0} - {1} * floor({0} / {1})", SUM)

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


class Printer(Expressions):
    """The statements, round those expressions."""

    indent = "  "
    comment = "//"
    gap = "\n\n"
    """Between two definitions."""
    margin = 0
    """Levels by which the language's frame indents the definitions."""
    channel = "{}"
    """How the example of `is_solid` names a pixel's r, g, b or a."""
    patterns: ClassVar[Mapping[str, str]]
    """For each kind of statement. A newline in one starts another line."""

    def constant(self, constant: Constant) -> str:
        return self.patterns["constant"].format(self.name(constant.name), literal(constant.value))

    def table(self, table: ConstantTable) -> list[str]:
        room = WIDTH - len(self.indent.expandtabs(4)) * (self.margin + 1)
        rows = textwrap.wrap(" ".join(f"{each}," for each in table.numbers), room)
        body = "\n".join(self.indent + row for row in rows)
        text = self.patterns["table"].format(self.name(table.name), body)
        return [*self.remarks(*table.comments), *text.splitlines()]

    def record_type(self, record: ast.ClassDef) -> list[str]:
        """Nothing, where a language needs no declaration."""
        return []

    def signature(self, function: ast.FunctionDef) -> str:
        raise NotImplementedError

    def declared(self, name: str, value: str, kind: ast.expr | None) -> str:
        return self.patterns["declare"].format(self.name(name), value)

    def data(self, value: object) -> str:
        """A test vector: nested lists of numbers and None."""
        if isinstance(value, list):
            return self.sequence([self.data(item) for item in value])
        return self.nothing if value is None else repr(value)

    def remarks(self, *texts: str) -> list[str]:
        room = WIDTH - len(self.indent.expandtabs(4)) * self.margin - len(self.comment) - 1
        return [f"{self.comment} {line}" for text in texts for line in textwrap.wrap(text, room)]

    def constants(self) -> str:
        lines = (
            line
            for constant in self.listing.constants
            for line in (*self.remarks(*constant.comments), self.constant(constant))
        )
        tables = (line for table in self.listing.tables for line in self.table(table))
        return textwrap.indent("\n".join([*lines, *tables]), self.indent * self.margin)

    def definitions(self) -> str:
        records = [self.record_type(record.node) for record in self.listing.records.values()]
        functions = [list(self.function(each)) for each in self.listing.functions.values()]
        texts = (
            "\n".join(self._folded(line and self.indent * self.margin + line) for line in lines)
            for lines in (*records, *functions)
            if lines
        )
        return self.gap.join(texts)

    def function(self, definition: Definition[ast.FunctionDef]) -> CodeLines:
        self._definition, node = definition, definition.node
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
        self.writes = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))
        summary = ast.get_docstring(node)
        yield from self.remarks(summary or "")
        yield from self.signature(node).split("\n")
        yield from self._block(node.body[bool(summary) :], {each.arg for each in node.args.args})
        yield from self._line("end")

    def assigned(self, names: Sequence[str], values: Sequence[str], known: set[str]) -> CodeLines:
        for name, value in zip(names, values, strict=True):
            if name in known:
                yield from self._line("assign", self.name(name), value)
            else:
                yield self.declared(name, value, None)

    def returned(self, value: ast.expr) -> str:
        return self.text_or_nothing(value)

    def counting(self, name: str, first: ast.expr | None, stop: ast.expr) -> str:
        match stop:
            case ast.BinOp(last, ast.Add(), ast.Constant(1)):
                limit = f"<= {self.text(last)}"
            case _:
                limit = f"< {self.text(stop)}"
        start = self.text(first) if first else "0"
        return self.patterns["count"].format(self.name(name), start, limit)

    def _line(self, pattern: str, *parts: str) -> CodeLines:
        return iter(self.patterns[pattern].format(*parts).splitlines())

    def _block(self, statements: Sequence[ast.stmt], outer: set[str]) -> CodeLines:
        known = set(outer)
        for statement in statements:
            remarks = self.remarks(*self._definition.comments_above(statement))
            for line in (*remarks, *self._statement(statement, known)):
                yield self.indent + line

    def _statement(self, node: ast.stmt, known: set[str]) -> CodeLines:
        match node:
            case ast.Assign([ast.Name(name)], value):
                yield from self.assigned([name], [self.text(value)], known)
                known.add(name)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                names = [ast.unparse(target) for target in targets]
                if known & set(names):
                    raise NotImplementedError(f"{ast.unparse(node)} must only name new variables")
                yield from self.assigned(names, [self.text(value) for value in values], known)
                known.update(names)
            case ast.AnnAssign(ast.Name(name), kind, ast.expr() as value):
                yield self.declared(name, self.text(value), kind)
                known.add(name)
            case ast.AugAssign(ast.Name(name), ast.Add(), value):
                yield from self._line("add", self.name(name), self.code(value).at_least(SUM))
            case ast.Expr(value):
                yield from self._line("simple", self.text(value))
            case ast.Return(ast.expr() as value):
                yield from self._line("simple", f"return {self.returned(value)}")
            case ast.Break():
                yield from self._line("simple", "break")
            case ast.If():
                yield from self._branches(node, known)
            case ast.While() | ast.For():
                yield from self._loop_head(node).splitlines()
                yield from self._block(node.body, known)
                yield from self._line("end")
            case _:
                raise NotImplementedError(f"exported logic cannot use {ast.unparse(node)}")

    def _loop_head(self, node: ast.While | ast.For) -> str:
        match node:
            case ast.While(test):
                return self.patterns["while"].format(self.text(test))
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [*first, stop])):
                return self.counting(name, first[0] if first else None, stop)
        return self.patterns["each"].format(self.text(node.target), self.text(node.iter))

    def _branches(self, node: ast.If, known: set[str]) -> CodeLines:
        test = self.text(node.test)
        is_exit = len(node.body) == 1 and isinstance(node.body[0], ast.Return | ast.Break)
        if is_exit and not node.orelse and "guard" in self.patterns:
            guard = self.patterns["guard"].format(test, *self._statement(node.body[0], known))
            if len(guard) <= 72:
                yield guard
                return
        yield from self._line("if", test)
        yield from self._block(node.body, known)
        while len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
            node = node.orelse[0]
            yield from self._line("elif", self.text(node.test))
            yield from self._block(node.body, known)
        if node.orelse:
            yield from self._line("else")
            yield from self._block(node.orelse, known)
        yield from self._line("end")

    def _folded(self, line: str) -> str:
        """A line that is too long, with the inside of its widest brackets on a line of its own."""
        spans, opened = [], []
        for index, character in enumerate(line):
            if character in "({":
                opened.append(index)
            elif character in ")}" and opened:
                spans.append((opened.pop(), index))
        if len(line.expandtabs(4)) <= WIDTH or not spans:
            return line
        start, end = max(spans, key=lambda span: span[1] - span[0])
        lead = line[: len(line) - len(line.lstrip())]
        inside = lead + self.indent + line[start + 1 : end].strip()
        if len(inside.expandtabs(4)) > WIDTH:
            middle = inside.index(", ", len(inside) // 2)
            inside = f"{inside[:middle]},\n{lead}{self.indent}{inside[middle + 2 :]}"
        return f"{line[: start + 1]}\n{inside}\n{lead}{line[end:]}"
