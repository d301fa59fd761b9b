"""What is the same in rewriting Lua and JavaScript. No line is added, so numbers stay true.

The rewritten code calls its agent's `__cv`: `log` returns the first value that it logs, `all`
returns all of them, `line` returns nothing, and `test` logs what a branch would have done.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice, takewhile
from typing import ClassVar, NamedTuple

from tree_sitter import Language, Node, Parser

from visualizer.usercode.scripts.sites import (
    CallSite,
    EnterSite,
    FieldKey,
    OperationSite,
    ReadSite,
    Site,
    SkipSite,
    Slot,
    Statement,
    TableSite,
    TestSite,
)

_MOST_SKIPS = 10
OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv"}
_COMPARISONS = ("<", "<=", ">", ">=")
_CHOICES = ("and", "or", "&&", "||", "??")
_HARMLESS_CALLS = ("min", "max", "abs", "floor", "ceil", "round", "trunc")
_MOST_VARIABLES = 24
_LONGEST_TABLE = 16

Changes = Mapping[Node, str]


def text_of(node: Node | None) -> str:
    return ((node and node.text) or b"").decode()


def children(node: Node | None) -> list[Node]:
    """Without punctuation and comments."""
    return [each for each in node.named_children if not each.is_extra] if node else []


def child(node: Node, field: str) -> Node:
    """One that the grammar requires."""
    found = node.child_by_field_name(field)
    assert found is not None
    return found


def ancestors(node: Node, until: Node | None) -> Iterator[Node]:
    """From the node itself outwards."""
    outer: Node | None = node
    while outer and outer != until:
        yield outer
        outer = outer.parent


def is_within(node: Node, outer: Node) -> bool:
    return outer.start_byte <= node.start_byte and node.end_byte <= outer.end_byte


class GuardedWrite(NamedTuple):
    line: int
    target: Node | None
    """None for a return."""
    values: Sequence[Node]
    operator: str = ""


class Branching(NamedTuple):
    """A language's types of node."""

    blocks: tuple[str, ...]
    branches: tuple[str, ...]
    loops: tuple[str, ...]
    continues: tuple[str, ...]
    writes_in: Callable[[Node], Iterable[GuardedWrite]]
    """Of a simple statement."""

    def is_conditional(self, node: Node, function: Node | None) -> bool:
        return any(outer.type in self.branches for outer in ancestors(node, function))

    def skipped(
        self, test: Node, function: Node | None, is_harmless: Callable[[Node], bool]
    ) -> Iterator[tuple[bool, GuardedWrite]]:
        """Each with the outcome under which it does not run."""
        if function is None:
            return
        taken = [*test.children_by_field_name("consequence"), *test.children_by_field_name("body")]
        other = test.children_by_field_name("alternative")
        if test.type == "elseif_statement":
            other = _after(test)
        given_up = {False: [*taken, *self._given_up(other, test, function)]}
        if test.type not in self.loops:
            given_up[True] = [*other, *self._given_up(taken, test, function)]
        for outcome, statements in given_up.items():
            writes = (write for each in statements for write in self._writes(each))
            safe = (w for w in writes if all(is_harmless(n) for n in (w.target, *w.values) if n))
            yield from ((outcome, write) for write in islice(safe, _MOST_SKIPS))

    def _given_up(self, taken: Sequence[Node], test: Node, function: Node) -> list[Node]:
        """By a branch that ends in a jump."""
        while taken and taken[-1].type in (*self.blocks, "else_clause", "else_statement"):
            taken = children(taken[-1])
        outers = list(ancestors(test, function))
        in_loop = list(takewhile(lambda outer: outer.type not in self.loops, outers))
        loop = in_loop[-1:] if len(in_loop) < len(outers) else []
        jump = taken[-1].type if taken else ""
        if jump == "return_statement":
            return [*loop, *self._rest(outers)]
        if jump == "break_statement":
            return loop
        return self._rest(in_loop) if jump in self.continues else []

    def _rest(self, outers: Iterable[Node]) -> list[Node]:
        statements = (n for n in outers if n.parent and n.parent.type in self.blocks)
        return [later for each in statements for later in _after(each)]

    def _writes(self, node: Node) -> Iterator[GuardedWrite]:
        if node.type in (*self.blocks, *self.branches, *self.loops):
            for inner in children(node):
                yield from self._writes(inner)
        else:
            yield from self.writes_in(node)


def _after(node: Node) -> list[Node]:
    return [each for each in children(node.parent) if each.start_byte >= node.end_byte]


class Rewritten(NamedTuple):
    text: str
    site: Site | None = None


class Target(NamedTuple):
    slot: Slot
    text: str
    """The values that it logs."""


class Rewriter(ABC):
    """A method named `on_` and a type of node gives that node's new text."""

    language: ClassVar[Language]
    branching: ClassVar[Branching]
    CALLS: ClassVar[tuple[str, ...]]
    TABLES: ClassVar[tuple[str, ...]]
    UNLOGGED: ClassVar[tuple[str, ...]]
    """Expressions that are no number and hold none."""
    HARMLESS: ClassVar[tuple[str, ...]]
    """Those that can be worked out one more time than the user's code would."""
    NULL: ClassVar[str]
    PAIR: ClassVar[str]
    LIST: ClassVar[str]
    """How values are shown."""

    def __init__(self, file: str, sites: list[Site | Statement]) -> None:
        self._file, self._sites = file, sites
        self._scopes: list[dict[str, Slot]] = []
        self._function: Node | None = None
        self._function_name, self._is_implicit = "", False
        self._line = Statement(file, 1, "", [], False, False)

    @abstractmethod
    def field_of(self, node: Node) -> tuple[Node, Node | str] | None:
        """Of a field that is read: its table, and its name or the expression for its key."""

    @abstractmethod
    def fields_in(self, table: Node) -> Iterator[tuple[FieldKey | None, Node]]: ...

    @abstractmethod
    def line_call(self, number: int, variables: Sequence[str]) -> str: ...

    @abstractmethod
    def test_call(self, number: int, line: str, test: str, skips: Sequence[str]) -> str: ...

    def rewrite(self, source: str) -> str:
        root = Parser(self.language).parse(source.encode()).root_node
        if root.has_error:  # To follow the other files alone would blame them for this one.
            raise SyntaxError(self._file)
        return "\n" * root.start_point.row + self.emit(root)

    # Text

    def emit(self, node: Node) -> str:
        handler = getattr(self, f"on_{node.type}", None)
        return str(handler(node)) if handler and node.is_named else self.spliced(node, {})

    def spliced(self, node: Node, changes: Changes) -> str:
        """With new text for some of the nodes below it, and the rest emitted as usual."""
        source, start, at, pieces = node.text or b"", node.start_byte, 0, list[str]()
        for child in node.children:
            pieces.append(source[at : child.start_byte - start].decode())
            if child in changes:
                pieces.append(changes[child])
            elif inner := {n: text for n, text in changes.items() if is_within(n, child)}:
                pieces.append(self.spliced(child, inner))
            else:
                pieces.append(self.emit(child))
            at = child.end_byte - start
        return "".join(pieces) + source[at:].decode()

    def number_of(self, site: Site | Statement) -> int:
        if isinstance(site, Site):
            site.chooses |= any(part.chooses for part in site.parts if part)
        self._sites.append(site)
        return len(self._sites) - 1

    def log(self, site: Site, values: Iterable[str], how: str = "log") -> str:
        return f"__cv.{how}({','.join([str(self.number_of(site)), *values])})"

    # Names

    @contextmanager
    def scope(self) -> Iterator[None]:
        self._scopes.append({})
        yield
        self._scopes.pop()

    @contextmanager
    def function(self, node: Node, name: str, is_implicit: bool) -> Iterator[None]:
        outer = self._function, self._function_name, self._is_implicit, self._line
        self._function, self._function_name = node, name or self._function_name
        self._is_implicit = is_implicit
        with self.scope():
            yield
        self._function, self._function_name, self._is_implicit, self._line = outer

    def declare(self, name: str, at: Node, key: FieldKey | None = None) -> Target:
        if self._function:
            self._scopes[-1][name] = Slot(f"{name} {self._file} {at.start_byte}", key)
        return Target(self._variable(name), name)

    def _variable(self, name: str) -> Slot:
        return next((s[name] for s in reversed(self._scopes) if name in s), Slot(name))

    def target(self, node: Node) -> Target | None:
        """None if it cannot be read again without harm."""
        if not self.is_harmless(node):
            return None
        if (field := self.field_of(node)) is None:
            return Target(self._variable(text_of(node)), text_of(node))
        table, key = field
        spelled = f'"{key}"' if isinstance(key, str) else text_of(key)
        return Target(Slot(is_a_field=True), f"{text_of(node)},{text_of(table)},{spelled}")

    def is_harmless(self, node: Node) -> bool:
        if node.start_point.row != node.end_point.row:
            return False
        if node.type in self.CALLS:
            callee, *rest = children(node)
            library, _, name = text_of(callee).lower().partition(".")
            is_pure = library == "math" and name in _HARMLESS_CALLS
            return is_pure and all(map(self.is_harmless, rest))
        if node.type not in self.HARMLESS or text_of(node).startswith("delete "):
            return False
        return all(map(self.is_harmless, children(node)))

    # Statements

    def line(self, node: Node) -> str:
        """The call that says that a statement is about to run."""
        names = list(dict.fromkeys(name for scope in self._scopes for name in scope))
        names, number = names[-_MOST_VARIABLES:], node.start_point.row + 1
        is_conditional = self.branching.is_conditional(node, self._function)
        place = self._file, number, self._function_name
        self._line = Statement(*place, names, is_conditional, self._is_implicit)
        return self.line_call(self.number_of(self._line), names)

    def entry(self, node: Node, parameters: Sequence[tuple[int, Target]]) -> str:
        self.line(node)
        slots, positions = [each.slot for _, each in parameters], [at for at, _ in parameters]
        site = EnterSite(slots, positions, line=self._line)
        return self.log(site, (target.text for _, target in parameters))

    def test(self, statement: Node, condition: Node) -> str:
        line = self.line(condition)
        test, site = self.value(condition).text, TestSite(line=self._line)
        skipped = self.branching.skipped(statement, self._function, self.is_harmless)
        skips = [self._skip(site, outcome, write) for outcome, write in skipped]
        return self.test_call(self.number_of(site), line, test, skips)

    def _skip(self, test: TestSite, outcome: bool, write: GuardedWrite) -> str:
        parts = [self.value(each) for each in (write.target, *write.values) if each]
        operator = OPERATORS.get(write.operator, "")
        site = SkipSite(write.line, outcome, not write.target, operator, line=test.line)
        site.parts = [part.site for part in parts]
        test.parts.append(site)
        return self.log(site, (part.text for part in parts))

    # Expressions

    def value(self, node: Node) -> Rewritten:
        """An expression, made to log what it comes to."""
        if not self._function or node.type in self.UNLOGGED:
            return Rewritten(self.emit(node))
        if node.type == "parenthesized_expression":
            inner = self.value(children(node)[0])
            return Rewritten(self.spliced(node, {children(node)[0]: inner.text}), inner.site)
        if (node.type == "identifier" or self.field_of(node)) and self.is_harmless(node):
            return self.read(node)
        site, operands = self._site_of(node)
        text = self.with_parts(node, site, operands) if operands else self.emit(node)
        text = f"({text})" if node.type == "sequence_expression" else text
        logger = "all" if isinstance(site, CallSite) else "log"
        return Rewritten(self.log(site, [text], logger), site)

    def read(self, node: Node) -> Rewritten:
        target = self.target(node)
        assert target is not None
        site = ReadSite(target.slot, line=self._line)
        return Rewritten(self.log(site, [target.text]), site)

    def _site_of(self, node: Node) -> tuple[Site, list[Node]]:
        line, operands = self._line, children(node)
        operator = text_of(node.child_by_field_name("operator"))
        if node.type in self.CALLS:
            chooses = text_of(operands[0]).rpartition(".")[2] in ("min", "max")
            return CallSite(line=line, chooses=chooses), self.arguments_of(node)
        if node.type in self.TABLES and len(operands) <= _LONGEST_TABLE:
            fields = list(self.fields_in(node))
            return TableSite([key for key, _ in fields], line=line), [value for _, value in fields]
        if node.type == "binary_expression" and operator in OPERATORS:
            return OperationSite(OPERATORS[operator], line=line), operands
        if node.type == "unary_expression" and operator == "-":
            return OperationSite("neg", line=line), operands
        if node.type == "ternary_expression":
            return Site(line=line, chooses=True), operands[1:]
        if node.type == "binary_expression" or operator in ("~", "+", "!", "not"):
            return Site(line=line, chooses=operator in _CHOICES), operands
        return Site(line=line), []

    def arguments_of(self, call: Node) -> list[Node]:
        arguments = call.child_by_field_name("arguments")
        return children(arguments) if text_of(arguments).startswith("(") else []

    def with_parts(self, node: Node, site: Site, operands: Sequence[Node]) -> str:
        parts = [self.value(each) for each in operands]
        site.parts = [part.site for part in parts]
        is_compared = text_of(node.child_by_field_name("operator")) in _COMPARISONS
        for part in filter(None, site.parts):
            part.call, part.is_compared = site if isinstance(site, CallSite) else None, is_compared
        return self.spliced(node, {n: part.text for n, part in zip(operands, parts, strict=True)})

    def call(self, node: Node) -> str:
        """One whose result is not logged. Its arguments still are."""
        return self.with_parts(node, CallSite(line=self._line), self.arguments_of(node))
