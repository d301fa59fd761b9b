"""Rewriting JavaScript."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import tree_sitter_javascript
from tree_sitter import Language, Node

from visualizer.usercode.scripts.rewriter import (
    OPERATORS,
    Branching,
    GuardedWrite,
    Rewriter,
    Rewritten,
    Target,
    child,
    children,
    text_of,
)
from visualizer.usercode.scripts.sites import FieldKey, ReturnSite, StoreSite

# Its test says when one of the first three runs, and the rest do nothing where they stand.
_NO_LINE = (
    *("if_statement", "while_statement", "do_statement", "statement_block", "hash_bang_line"),
    *("function_declaration", "generator_function_declaration", "import_statement"),
)
_HOLDERS = ("variable_declarator", "pair", "assignment_expression")
_NAMES = ("identifier", "shorthand_property_identifier_pattern")


def _writes_in(node: Node) -> Iterator[GuardedWrite]:
    line, inner = node.start_point.row + 1, children(node)[:1]
    if node.type == "return_statement" and inner:
        yield GuardedWrite(line, None, inner)
    elif node.type == "expression_statement" and inner[0].type.endswith("assignment_expression"):
        target, value = children(inner[0])
        operator = text_of(inner[0].child_by_field_name("operator")).removesuffix("=")
        if target.type == "array_pattern" and value.type == "array":
            for place, part in zip(children(target), children(value), strict=False):
                yield GuardedWrite(line, place, [part])
        elif operator in ("", *OPERATORS):
            yield GuardedWrite(line, target, [value], operator)


def _leaves(pattern: Node, key: FieldKey | None = None) -> Iterator[tuple[Node, FieldKey | None]]:
    """What a pattern stores in, each with the key that it is taken from."""
    if pattern.type == "array_pattern":
        for place, part in enumerate(children(pattern)):
            yield from _leaves(part, place)
    elif pattern.type == "object_pattern":
        for part in children(pattern):
            yield from _leaves(part, text_of((children(part) or [part])[0]))
    elif pattern.type == "pair_pattern":
        yield from _leaves(child(pattern, "value"), key)
    elif pattern.type.endswith(("assignment_pattern", "rest_pattern")):
        yield from _leaves(children(pattern)[0], key)
    else:
        yield pattern, key


def _is_a_directive(node: Node) -> bool:
    return node.type == "expression_statement" and children(node)[0].type == "string"


class JavaScriptRewriter(Rewriter):
    language = Language(tree_sitter_javascript.language())
    branching = Branching(
        blocks=("statement_block",),
        branches=("if_statement", "else_clause", "switch_case", "switch_default"),
        loops=("for_statement", "for_in_statement", "while_statement", "do_statement"),
        continues=("continue_statement",),
        writes_in=_writes_in,
    )
    CALLS = ("call_expression", "new_expression")
    TABLES = ("object", "array")
    UNLOGGED = (
        *("function_expression", "generator_function", "arrow_function", "class", "string"),
        *("spread_element", "private_property_identifier", "null", "undefined", "true", "false"),
    )
    HARMLESS = (
        *("identifier", "this", "number", "string", "string_fragment", "null", "true", "false"),
        *("member_expression", "property_identifier", "private_property_identifier"),
        *("subscript_expression", "optional_chain", "array", "object", "pair"),
        *("shorthand_property_identifier", "shorthand_property_identifier_pattern"),
        *("binary_expression", "unary_expression", "ternary_expression"),
        *("parenthesized_expression", "arguments"),
    )
    NULL, PAIR, LIST = "null", "{}: {}", "[{}]"

    def field_of(self, node: Node) -> tuple[Node, Node | str] | None:
        if node.type == "member_expression":
            return child(node, "object"), text_of(child(node, "property"))
        if node.type == "subscript_expression":
            return child(node, "object"), child(node, "index")
        return None

    def fields_in(self, table: Node) -> Iterator[tuple[FieldKey | None, Node]]:
        for place, part in enumerate(children(table)):
            if table.type == "array":
                yield place, part
            elif part.type == "pair":
                yield text_of(child(part, "key")).strip("\"'"), child(part, "value")
            elif part.type == "shorthand_property_identifier":
                yield text_of(part), part

    def value(self, node: Node) -> Rewritten:
        if node.type != "shorthand_property_identifier":
            return super().value(node)
        read = self.read(node)
        return Rewritten(f"{text_of(node)}:{read.text}", read.site)

    def line_call(self, number: int, variables: Sequence[str]) -> str:
        # In a function, since reading a variable too early would throw.
        return f"__cv.line({number},__cv.on&&(()=>[{','.join(variables)}]))"

    def test_call(self, number: int, line: str, test: str, skips: Sequence[str]) -> str:
        thunks = ",".join(f"()=>{skip}" for skip in skips)
        return f"(__cv.test({number},({line},{test}),__cv.on&&[{thunks}]))"

    def _statements(self, node: Node, statements: Sequence[Node], first: str = "") -> str:
        changes = {}
        for each in statements:
            if not _is_a_directive(each):
                changes[each], first = first + self._statement(each), ""
        return self.spliced(node, changes)

    def _statement(self, node: Node) -> str:
        return self.emit(node) if node.type in _NO_LINE else f"{self.line(node)};{self.emit(node)}"

    def _braced(self, body: Node, first: str = "") -> str:
        return f"{{{first}{self._statement(body)}}}"

    def on_program(self, node: Node) -> str:
        return self._statements(node, children(node))

    def on_statement_block(self, node: Node) -> str:
        with self.scope():
            return self._statements(node, children(node))

    def on_switch_case(self, node: Node) -> str:
        body = node.children_by_field_name("body")
        return self._statements(node, [each for each in body if not each.is_extra])

    on_switch_default = on_switch_case

    def on_function_expression(self, node: Node) -> str:
        holder = children(node.parent)[0] if node.parent else None
        is_put_in = node.parent and node.parent.type in _HOLDERS
        name = text_of(node.child_by_field_name("name") or (holder if is_put_in else None))
        listed = children(node.child_by_field_name("parameters"))
        listed, body = listed or node.children_by_field_name("parameter"), child(node, "body")
        with self.function(node, name.rpartition(".")[2], name == "constructor"):
            if node.type == "method_definition" and name != "constructor":
                self.declare("this", node)
            targets = [(at, t) for at, each in enumerate(listed) for t in self._declared(each)]
            entry = self.entry(node, targets)
            if body.type == "statement_block":
                text = self._statements(body, children(body), f"{entry};")
            else:
                text = f"({entry},{self.line(body)},{self._returned(body)})"
            # A default cannot see the parameters that follow it.
            return self.spliced(node, {each: text_of(each) for each in listed} | {body: text})

    on_function_declaration = on_method_definition = on_arrow_function = on_function_expression
    on_generator_function = on_generator_function_declaration = on_function_expression

    def _declared(self, pattern: Node) -> list[Target]:
        leaves = (each for each in _leaves(pattern) if each[0].type in _NAMES)
        return [self.declare(text_of(leaf), leaf, key) for leaf, key in leaves]

    def _returned(self, node: Node) -> str:
        part = self.value(node)
        return self.log(ReturnSite(line=self._line, parts=[part.site]), [part.text])

    def on_return_statement(self, node: Node) -> str:
        return self.spliced(node, {each: " " + self._returned(each) for each in children(node)})

    on_call_expression = on_new_expression = Rewriter.call

    def on_if_statement(self, node: Node) -> str:
        condition, body = child(node, "condition"), node.child_by_field_name("consequence")
        body, test = body or child(node, "body"), self.test(node, condition)
        return self.spliced(node, {condition: test, body: self._braced(body)})

    on_while_statement = on_do_statement = on_if_statement

    def on_else_clause(self, node: Node) -> str:
        return self.spliced(node, {body: self._braced(body) for body in children(node)})

    def on_for_statement(self, node: Node) -> str:
        body = child(node, "body")
        with self.scope():
            changes = {each: self.emit(each) for each in children(node) if each != body}
            if node.child_by_field_name("kind"):
                self._declared(child(node, "left"))
            return self.spliced(node, changes | {body: self._braced(body, f"{self.line(node)};")})

    on_for_in_statement = on_for_statement

    def on_variable_declarator(self, node: Node) -> str:
        store = StoreSite([], is_new=True, line=self._line)
        text = self.with_parts(node, store, node.children_by_field_name("value"))
        targets = self._declared(child(node, "name"))
        store.slots = [each.slot for each in targets]
        if not self._function or (node.parent and node.parent.type == "using_declaration"):
            return text
        # One more declarator, which declares nothing, is allowed wherever the first is.
        return f"{text},{{}}=[{self.log(store, (each.text for each in targets))}]"

    def on_assignment_expression(self, node: Node) -> str:
        left, *right = children(node)
        leaves = list(_leaves(left))
        targets = [target for leaf, _ in leaves if (target := self.target(leaf))]
        if not self._function or len(targets) < len(leaves):
            return self.spliced(node, {})
        operator = text_of(node.child_by_field_name("operator"))
        name = "add" if not right else OPERATORS.get(operator.removesuffix("="), "")
        slots = [replace(t.slot, key=key) for t, (_, key) in zip(targets, leaves, strict=True)]
        store = StoreSite(slots, operator=name, line=self._line)
        text = self.with_parts(node, store, right)
        if name:
            old = self.read(left)
            store.parts, text = [old.site, *store.parts], f"({old.text},{text})"
        values = ",".join(each.text for each in targets)
        return f"__cv.stored({self.number_of(store)},{text},__cv.on&&(()=>[{values}]))"

    on_augmented_assignment_expression = on_update_expression = on_assignment_expression
