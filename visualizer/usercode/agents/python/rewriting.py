"""Compiles the user's code so that its numbers can be followed, and keeps its line numbers.

Each statement becomes `if following: <the same, with calls to the follower> else: <as it was>`.
"""

import ast
import copy
from collections.abc import Iterator, Sequence
from functools import cached_property
from types import CodeType
from typing import Any, NamedTuple, TypeVar

NAME = "__follower__"
"""A builtin, which `following` sets."""
AXES = {
    **dict.fromkeys(("x", "left", "right", "centerx"), (0,)),
    **dict.fromkeys(("y", "top", "bottom", "centery"), (1,)),
    **dict.fromkeys(("xy", "center", "topleft", "topright", "bottomleft", "bottomright"), (0, 1)),
    **dict.fromkeys(("midtop", "midbottom", "midleft", "midright", "pos"), (0, 1)),
}
"""The attributes of pygame's rectangles and vectors, and the axes that each holds."""
_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv"}
_OPERATORS[ast.FloorDiv] = "floordiv"
_HARMLESS_CALLS = ("min", "max", "abs", "int", "round", "float")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_STORES = (ast.Assign, ast.AnnAssign, ast.AugAssign)

N = TypeVar("N", bound=ast.AST)


class CodePlace(NamedTuple):
    """A place in the code that stores a value, hands one on or tests one."""

    is_conditional: bool
    chooses: bool
    """Whether it picks among values, as `min` does."""
    is_fresh: bool
    """Whether its value is made on the spot, and so is not shared with anything else."""
    skips: tuple[Sequence["SkippedStore"], Sequence["SkippedStore"]] = ((), ())
    """Of a test: the stores that do not run when it is false, and when it is true."""
    copies: str = ""
    """The name that its whole value is, if it always runs."""


class SkippedStore:
    """A store, as two expressions that say what it would have done."""

    def __init__(self, line: int, target: ast.expr | None, value: ast.expr) -> None:
        self.line, self.is_a_return = line, target is None
        self._parts = ast.Tuple([target or ast.Constant(None), value], ast.Load())

    @cached_property
    def code(self) -> CodeType:
        tree = ast.Expression(_expression(_loaded(self._parts)))
        return compile(ast.fix_missing_locations(tree), "<skipped>", "eval")


SITES: list[CodePlace] = []


def followable(tree: ast.Module) -> ast.Module:
    tree.body = _block(_Types().visit(tree).body, _Context())
    return ast.fix_missing_locations(tree)


class _Types(ast.NodeTransformer):
    """A followed number is of a subclass, which `type(x) is int` must not see."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        is_a_type = isinstance(node.func, ast.Name) and node.func.id == "type"
        return ast.copy_location(call_of("unmarked_type", node), node) if is_a_type else node


class _Context(NamedTuple):
    is_conditional: bool = False
    in_loop: Sequence[ast.stmt] = ()
    """All of the innermost loop's body."""
    rest_of_loop: Sequence[ast.stmt] = ()
    rest: Sequence[ast.stmt] = ()
    """What would run after this block, to the end of the function."""
    only_stores: bool = False
    """Whether the function does nothing else, as a setter does."""


def _block(body: list[ast.stmt], context: _Context) -> list[ast.stmt]:
    """A new one, as a test looks at the statements that follow it as they were written."""
    block = []
    for index, node in enumerate(body):
        after = body[index + 1 :]
        rest, rest_of_loop = [*after, *context.rest], [*after, *context.rest_of_loop]
        block.append(_statement(node, context._replace(rest=rest, rest_of_loop=rest_of_loop)))
    return block


def _statement(written: ast.stmt, context: _Context) -> ast.stmt:
    node: Any = copy.copy(written)
    if isinstance(node, _FUNCTIONS):
        # A compiler such as numba's could not read the rewritten code.
        is_compiled = any("jit" in ast.unparse(each) for each in node.decorator_list)
        code = node.body[1:] if ast.get_docstring(node) else node.body
        own = _Context(only_stores=all(isinstance(each, _STORES) for each in code))
        node.body = node.body if is_compiled else _block(node.body, own)
        return node
    if isinstance(node, ast.ClassDef):
        inner = (*_FUNCTIONS, ast.ClassDef)
        node.body = [_statement(s, context) if isinstance(s, inner) else s for s in node.body]
        return node
    if followed := _followed(node, context):
        return _placed(ast.If(_is_on(), followed, [node]), node)
    if isinstance(node, ast.If | ast.While):
        node.test = _either(_test(node, context), node.test)
    if isinstance(node, ast.For):
        node.iter = _either(_expression(node.iter), node.iter)
    if isinstance(node, ast.For | ast.While):
        context = context._replace(in_loop=node.body, rest_of_loop=())
    context = context._replace(is_conditional=context.is_conditional or isinstance(node, ast.If))
    for name in ("body", "orelse", "finalbody"):
        if getattr(node, name, None):
            setattr(node, name, _block(getattr(node, name), context))
    for name in ("handlers", "cases"):
        if hasattr(node, name):
            setattr(node, name, [_statement(part, context) for part in getattr(node, name)])
    rewritten: ast.stmt = node
    return rewritten


def _followed(node: ast.stmt, context: _Context) -> list[ast.stmt]:
    """A simple statement, with calls to the follower. Empty if it needs none."""
    value = getattr(node, "value", None)
    is_a_docstring = isinstance(node, ast.Expr) and isinstance(value, ast.Constant)
    if value is None or is_a_docstring or _is_long_literal(value):
        return []
    site = _site(value, context.is_conditional)
    if isinstance(node, ast.Return):
        return [_placed(ast.Return(call_of("handed", site, _expression(value))), node)]
    if isinstance(node, ast.Expr):
        return [_placed(ast.Expr(_expression(value)), node)]
    if isinstance(node, ast.AugAssign):
        if not _is_harmless(node.target) or type(node.op) not in _OPERATORS:
            return []
        operands = _expression(_loaded(node.target)), _expression(value)
        if not context.only_stores:  # Where to take the step is then this function's own doing.
            SITES[site] = SITES[site]._replace(copies="")
        targets: list[Any] = [node.target]
        made = call_of("binary", f"i{_OPERATORS[type(node.op)]}", *operands)
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        made = _expression(value)
    else:
        return []
    store = ast.Assign(targets, call_of("storing", site, made, _slot(targets[0])))
    return [_placed(store, node), _placed(ast.Expr(call_of("stored")), node)]


def _slot(target: ast.expr) -> ast.expr:
    """How the follower can read what a target holds now: a name, a pair, or a list of those."""
    if isinstance(target, ast.Tuple | ast.List):
        return ast.List([_slot(each) for each in target.elts], ast.Load())
    if isinstance(target, ast.Name):
        return ast.Constant(target.id)
    if isinstance(target, ast.Attribute) and _is_harmless(target):
        return ast.Tuple([_loaded(target.value), ast.Constant(target.attr)], ast.Load())
    if isinstance(target, ast.Subscript) and _is_harmless(target):
        key = ast.List([_loaded(target.slice)], ast.Load())
        return ast.Tuple([_loaded(target.value), key], ast.Load())
    return ast.Constant(None)


def _test(node: ast.If | ast.While, context: _Context) -> ast.expr:
    def given_up(taken: Sequence[ast.stmt]) -> Sequence[ast.stmt]:
        last = taken[-1] if taken else None
        if isinstance(last, ast.Return):
            return [*context.in_loop, *context.rest]
        if isinstance(last, ast.Break):
            return context.in_loop
        return context.rest_of_loop if isinstance(last, ast.Continue) else ()

    if_false = [*node.body, *given_up(node.orelse)]
    if_true = [*node.orelse, *given_up(node.body)] if isinstance(node, ast.If) else []
    SITES.append(CodePlace(True, False, False, (list(_skips(if_false)), list(_skips(if_true)))))
    return call_of("tested", len(SITES) - 1, call_of("mark_tests"), _expression(node.test))


def _skips(body: Sequence[ast.stmt]) -> Iterator[SkippedStore]:
    for node in body:
        pairs: list[tuple[ast.expr | None, ast.expr]] = []
        if isinstance(node, ast.AugAssign):
            pairs = [(node.target, ast.BinOp(_loaded(node.target), node.op, node.value))]
        elif isinstance(node, ast.Return) and node.value:
            pairs = [(None, node.value)]
        elif isinstance(node, ast.Assign):
            pairs = [(target := node.targets[0], node.value)]
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                pairs = list(zip(target.elts, node.value.elts, strict=False))
        elif isinstance(node, ast.If | ast.For | ast.While):
            yield from _skips([*node.body, *node.orelse])
        for slot, value in pairs:
            if _is_harmless(value) and (slot is None or _is_harmless(slot)):
                yield SkippedStore(node.lineno, slot, value)


def _site(value: ast.expr, is_conditional: bool) -> int:
    parts = list(ast.walk(value))
    chooses = any(isinstance(part, ast.IfExp | ast.BoolOp) for part in parts) or any(
        isinstance(part, ast.Name) and part.id in ("min", "max") for part in parts
    )
    is_fresh = isinstance(value, ast.Tuple | ast.List | ast.BinOp | ast.Call)
    copies = value.id if isinstance(value, ast.Name) and not is_conditional else ""
    SITES.append(CodePlace(is_conditional, chooses, is_fresh, copies=copies))
    return len(SITES) - 1


class _Expressions(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        name = _OPERATORS.get(type(node.op))
        return call_of("binary", name, node.left, node.right) if name else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return call_of("negated", node.operand) if isinstance(node.op, ast.USub) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        is_a_place = node.attr in AXES and isinstance(node.ctx, ast.Load)
        return call_of("attribute", node.value, node.attr) if is_a_place else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        is_plain = isinstance(node.slice, ast.Constant | ast.Name)
        is_read = is_plain and isinstance(node.ctx, ast.Load)
        return call_of("item", node.value, node.slice) if is_read else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if all(isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for op in node.ops):
            node.left = call_of("compared", node.left)
            node.comparators = [call_of("compared", each) for each in node.comparators]
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        def operand(value: ast.expr) -> ast.expr:
            if isinstance(value, ast.Starred):
                return ast.Starred(call_of("operand", self.visit(value.value)), ast.Load())
            if isinstance(value, ast.BinOp | ast.IfExp):
                return call_of("operand", call_of("handed", _site(value, False), self.visit(value)))
            return call_of("operand", self.visit(value))

        if isinstance(node.func, ast.Attribute):
            name, node.func.value = node.func.attr, call_of("operand", self.visit(node.func.value))
        else:
            name = getattr(node.func, "id", "")
        node.args = [operand(each) for each in node.args]
        for keyword in node.keywords:
            keyword.value = operand(keyword.value)
        return call_of("result", name, call_of("mark_operands"), node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        return node


def _expression(node: ast.expr) -> ast.expr:
    rewritten: ast.expr = _Expressions().visit(copy.deepcopy(node))
    return rewritten


def _is_harmless(node: ast.expr) -> bool:
    """Whether it can be worked out one more time than the user's code would."""
    for part in ast.walk(node):
        if isinstance(part, ast.Call) and getattr(part.func, "id", "") not in _HARMLESS_CALLS:
            return False
        if isinstance(part, ast.Await | ast.Yield | ast.YieldFrom | ast.NamedExpr | ast.Slice):
            return False
    return not isinstance(node, ast.Starred)


def _is_long_literal(node: ast.expr) -> bool:
    """Such as a level, which would only be slow to rewrite."""
    return len(getattr(node, "elts", getattr(node, "keys", ()))) > 8


def _loaded(target: ast.expr) -> ast.expr:
    return ast.parse(ast.unparse(target), mode="eval").body


def call_of(method: str, *arguments: Any) -> ast.expr:
    """A call of one of the follower's methods."""
    nodes = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.Call(ast.Attribute(ast.Name(NAME, ast.Load()), method, ast.Load()), nodes, [])


def _is_on() -> ast.expr:
    return ast.Attribute(ast.Name(NAME, ast.Load()), "is_on", ast.Load())


def _either(followed: ast.expr, written: ast.expr) -> ast.expr:
    return _placed(ast.IfExp(_is_on(), _placed(followed, written), written), written)


def _placed(node: N, like: Any) -> N:
    """All on the first line of `like`, but for parts of it that are used as they stand."""
    kept = {id(part) for part in ast.walk(like)}
    for part in ast.walk(node):
        if id(part) not in kept and "lineno" in part._attributes:
            vars(part).update(lineno=like.lineno, end_lineno=like.lineno)
            vars(part).update(col_offset=0, end_col_offset=0)
    return node
