"""Which stores and returns a test keeps from running."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from tree_sitter import Node

from visualizer.guests.scripts.trees import ancestors, children

_MOST_SKIPS = 10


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
