"""Rewriting Lua."""

import re
from collections.abc import Iterator, Sequence

import tree_sitter_lua
from tree_sitter import Language, Node

from visualizer.usercode.scripts.rewriter import (
    Branching,
    GuardedWrite,
    Rewriter,
    child,
    children,
    text_of,
)
from visualizer.usercode.scripts.sites import FieldKey, ReturnSite, StoreSite

# Its test says when one of the first three runs, and nothing may follow a block's last label.
_NO_LINE = (
    *("if_statement", "while_statement", "repeat_statement"),
    *("label_statement", "empty_statement", "function_declaration", "do_statement"),
)


def _sides_of(assignment: Node) -> tuple[list[Node], list[Node]]:
    targets, values = children(assignment)
    return targets.children_by_field_name("name"), children(values)


def _writes_in(node: Node) -> Iterator[GuardedWrite]:
    line = node.start_point.row + 1
    if node.type == "assignment_statement":
        yield from (GuardedWrite(line, t, [v]) for t, v in zip(*_sides_of(node), strict=False))
    elif node.type == "return_statement" and children(node):
        yield GuardedWrite(line, None, children(children(node)[0]))


class LuaRewriter(Rewriter):
    language = Language(tree_sitter_lua.language())
    branching = Branching(
        blocks=("block", "do_statement"),
        branches=("if_statement", "elseif_statement", "else_statement"),
        loops=("for_statement", "while_statement", "repeat_statement"),
        continues=("goto_statement",),
        writes_in=_writes_in,
    )
    CALLS = ("function_call",)
    TABLES = ("table_constructor",)
    UNLOGGED = ("function_definition", "string", "vararg_expression", "nil", "true", "false")
    HARMLESS = (
        *("identifier", "number", "string", "string_content", "nil", "true", "false"),
        *("dot_index_expression", "bracket_index_expression", "table_constructor", "field"),
        *("binary_expression", "unary_expression", "parenthesized_expression", "arguments"),
    )
    NULL, PAIR, LIST = "nil", "{}={}", "{{{}}}"

    def field_of(self, node: Node) -> tuple[Node, Node | str] | None:
        if node.type == "dot_index_expression":
            return child(node, "table"), text_of(child(node, "field"))
        if node.type == "bracket_index_expression":
            return child(node, "table"), child(node, "field")
        return None

    def fields_in(self, table: Node) -> Iterator[tuple[FieldKey | None, Node]]:
        place = 0
        for field in children(table):
            name = field.child_by_field_name("name")
            place += name is None
            named = None if text_of(field).startswith("[") else text_of(name)
            yield named if name else place, child(field, "value")

    def line_call(self, number: int, variables: Sequence[str]) -> str:
        return f"__cv.line({','.join([str(number), *variables])})"

    def test_call(self, number: int, line: str, test: str, skips: Sequence[str]) -> str:
        thunks = ",".join(f"function() {skip} end" for skip in skips)
        return f" __cv.test({number},{line} or ({test}),__cv.on and {{{thunks}}}) "

    def _statements(self, node: Node) -> str:
        return self.spliced(node, {each: self._statement(each) for each in children(node)})

    def _statement(self, node: Node) -> str:
        if node.type in _NO_LINE:
            return self.emit(node)
        return f" {self.line(node)};{self.emit(node)} "

    def on_chunk(self, node: Node) -> str:
        # A module may put its globals out of reach.
        return f"local __cv=__cv;{self._statements(node)}"

    def on_block(self, node: Node) -> str:
        with self.scope():
            return self._statements(node)

    def on_function_definition(self, node: Node) -> str:
        name, listed = node.child_by_field_name("name"), child(node, "parameters")
        # An unnamed one goes by the field or the variable that it is put in.
        parent = node.parent
        holder = parent.parent if parent and parent.type != "field" else parent
        title = text_of(name) or text_of(holder).partition("=")[0].strip()
        title = title if title.replace(".", "").replace(":", "").isidentifier() else ""
        last = title.replace(":", ".").rpartition(".")[2]
        with self.function(node, title, last.startswith("__") or last in ("new", "init")):
            if name and name.type == "method_index_expression":
                self.declare("self", name)
            names = enumerate(listed.children_by_field_name("name"))
            entry = self.entry(node, [(at, self.declare(text_of(n), n)) for at, n in names])
            return self.spliced(node, {listed: f"{text_of(listed)} {entry} "})

    on_function_declaration = on_function_definition

    on_function_call = Rewriter.call

    def on_if_statement(self, node: Node) -> str:
        condition = child(node, "condition")
        return self.spliced(node, {condition: self.test(node, condition)})

    on_elseif_statement = on_while_statement = on_repeat_statement = on_if_statement

    def on_for_statement(self, node: Node) -> str:
        clause = child(node, "clause")
        head, names = self.emit(clause), clause.children_by_field_name("name")
        with self.scope():
            for name in names or children(children(clause)[0]):
                self.declare(text_of(name), name)
            do = next(each for each in node.children if each.type == "do")
            return self.spliced(node, {clause: head, do: f"do {self.line(node)} "})

    def on_variable_declaration(self, node: Node) -> str:
        inner = children(node)[0]
        if inner.type == "assignment_statement":
            return self._stored(node, *_sides_of(inner), is_new=True)
        return self._stored(node, inner.children_by_field_name("name"), [], is_new=True)

    def on_assignment_statement(self, node: Node) -> str:
        return self._stored(node, *_sides_of(node), is_new=False)

    def _stored(self, node: Node, names: list[Node], values: list[Node], is_new: bool) -> str:
        store = StoreSite([], is_new, line=self._line)
        text = self.with_parts(node, store, values)
        found = [self.declare(text_of(n), n) if is_new else self.target(n) for n in names]
        # One target may be the table or the key of another, which could then not be read again.
        bare = {text_of(name) for name in names if name.type == "identifier"}
        is_tangled = any(
            not bare.isdisjoint(re.findall(r"\w+", text_of(n).rpartition(".")[0] or text_of(n)))
            for n in names
            if n.type != "identifier"
        )
        targets = [each for each in found if each]
        if not self._function or is_tangled or len(targets) < len(found):
            return text
        store.slots = [each.slot for each in targets]
        return f"{text} {self.log(store, (each.text for each in targets))}"

    def on_return_statement(self, node: Node) -> str:
        if not children(node) or not self._function:
            return self.spliced(node, {})
        listed, site = children(node)[0], ReturnSite(line=self._line)
        text = self.with_parts(listed, site, children(listed))
        return self.spliced(node, {listed: " " + self.log(site, [text], "all")})
