"""Spelling the logic's statements in another language. The defaults are those of C's family."""

import ast
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from visualizer.normals.export.expressions import SUM, Expressions, literal
from visualizer.normals.export.listing import Constant, ConstantTable, Definition

Lines = Iterator[str]
WIDTH = 100


class Printer(Expressions):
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

    def function(self, definition: Definition[ast.FunctionDef]) -> Lines:
        self._definition, node = definition, definition.node
        self.writes = Counter(_written_names(node))
        summary = ast.get_docstring(node)
        yield from self.remarks(summary or "")
        yield from self.signature(node).split("\n")
        yield from self._block(node.body[bool(summary) :], {each.arg for each in node.args.args})
        yield from self._line("end")

    def assigned(self, names: Sequence[str], values: Sequence[str], known: set[str]) -> Lines:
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

    def _line(self, pattern: str, *parts: str) -> Lines:
        return iter(self.patterns[pattern].format(*parts).splitlines())

    def _block(self, statements: Sequence[ast.stmt], outer: set[str]) -> Lines:
        known = set(outer)
        for statement in statements:
            remarks = self.remarks(*self._definition.comments_above(statement))
            yield from (
                self.indent + line for line in (*remarks, *self._statement(statement, known))
            )

    def _statement(self, node: ast.stmt, known: set[str]) -> Lines:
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

    def _branches(self, node: ast.If, known: set[str]) -> Lines:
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


def _written_names(function: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
