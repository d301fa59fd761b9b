"""A level that is written in a program, which is parsed and never run."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, choose
from visualizer.platformer.levels.text.rows import Rows, are_measures, has_words, split_rows

_QUOTED = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_COMMENTS = r"(?:\s*+(?:#|//|--).*)*+\s*+"
_ROW = rf"(?:{_QUOTED}|[\[{{(][-\d, ]{{3,}}[\]}})]),?"
_ASSIGNMENT = r"""^[ \t]*+[A-Za-z][^\n="'#]*+=\s*+(?:new .*)?[\w.]*+(?:[\[{(`]|"{3}|'{3})"""
_BARE = rf"""r?"{{3}}|r?'{{3}}|[\[{{(]{_COMMENTS}r?[\[{{("']|{_ROW}(?!\S){_COMMENTS}(?:{_ROW}|\Z)"""
SOURCE = re.compile(rf"(?m){_ASSIGNMENT}|\A{_COMMENTS}(?:return |export default )?(?:{_BARE})")
_TOKEN = re.compile(
    rf"""(?m)(?P<same>"{{3}}[\s\S]*?"{{3}}|'{{3}}[\s\S]*?'{{3}}|{_QUOTED}|#.*)"""
    r"|/\*[\s\S]*?\*/|--\[\[[\s\S]*?\]\]|(?://|--).*|^[ \t]++(?![A-Za-z])"  # Comments and margins.
    r"|`(?P<text>[^`]*)`|\[\[(?P<raw>\n(?![-\d\s,]*\])[\s\S]*?)\]\]"
    r"|(?<![\w\])])[\[{(](?P<numbers>[-\d\s,.]++)[\]})](?P<no_comma>(?=\s*+\[))?"
    r"|^[ \t]*+(?P<kind>[\w<>\[\],:*]++ +){0,5}?(?P<name>[A-Za-z_][\w.]*+)"  # A declaration.
    r"(?(kind)(?:\[\w*\])*)(?: *:[^=\n]+)? *:?=\s*+(?:new [\w\[\], ]*+\s*+)?(?=[\[{`])"
    r"|^(?P<result>return|export default) "
)
_CELL = re.compile(r"-?\d\d?|.?")
_WRAPPERS = re.compile(r"(\w+\.)?(list|tuple|array|asarray|dedent)")
_TEXT_METHODS = ("strip", "lstrip", "rstrip", "split", "splitlines")
_CHANGE = r"(\[.*\])*(\.(append|insert|extend|reverse|pop|push)\(| [-+*]?= )"
_MOST_COMMAS = 200_000
"""With more, a node for each number would take gigabytes."""
_ADVICE = "Keep only the level's list, with a text or a list of numbers for each row"


def as_python(source: str) -> str:
    """From Lua, JavaScript or C. A row of numbers becomes one token, of bytes. No line is lost."""
    return _TOKEN.sub(_respelled, source)


def _respelled(token: re.Match[str]) -> str:
    breaks = "\n" * token[0].count("\n")
    if token["numbers"]:
        cells = " ".join(token["numbers"].replace(",", " ").split())
        comma = "" if token["no_comma"] is None else ","
        return f"({breaks}b'{cells}'){comma}"
    if token["name"] or token["result"]:
        return f"{token['name'] or 'level'} = " + breaks.replace("\n", "\\\n")
    if text := token["text"] or token["raw"]:
        return f"{'r' if token['raw'] else ''}'''{text}'''"
    return token["same"] or breaks


class _Lines(list[str]):
    """Those of one text. The first and the last may hold nothing but its quotes."""


class _Cells(list[str]):
    """A row of numbers that was not parsed."""


def listed_rows(text: str, name: str | None) -> Rows:
    levels = _levels_in_any_language(text)
    if len(levels) > 1 and name is None:
        raise InputError(f"it holds several levels. Choose one with --level: {', '.join(levels)}")
    rows = levels[choose("level", name, levels)] if name else next(iter(levels.values()))
    if len(rows) > limits.TEXT_LEVEL_ROWS:
        raise InputError(f"it has more rows than the limit of {limits.TEXT_LEVEL_ROWS:,}")
    placed = {f"row {n}": row for n, row in enumerate(rows, 1)}
    return (all(isinstance(row, str) for row in rows) and split_rows(placed)) or placed


def _levels_in_any_language(text: str) -> dict[str, list[Any]]:
    problems = []
    for is_python in (False,) if text.count(",") > _MOST_COMMAS else (True, False):
        try:
            with warnings.catch_warnings(action="ignore"):  # Of a slope's lone backslash.
                tree = ast.parse(text if is_python else as_python(text))
            return _levels_of(list(_flattened(tree.body)))
        except SyntaxError as error:
            problems.append(f"line {error.lineno} cannot be read as code ({error.msg})")
        except (InputError, RecursionError, MemoryError) as error:
            problems.insert(0, str(error) if isinstance(error, InputError) else "it is too deep")
    raise InputError(f"{problems[0]}. {_ADVICE}")


def _flattened(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    for own in statements:
        if isinstance(own, ast.FunctionDef | ast.ClassDef | ast.If):
            yield from _flattened(own.body + getattr(own, "orelse", []))
        else:
            yield own


def _levels_of(statements: list[ast.stmt]) -> dict[str, list[Any]]:
    known, bare, found = dict[str, Any](), [], dict[str, tuple[str, list[Any]]]()
    for statement in statements:
        try:
            match statement:
                case ast.Assign([ast.Name() | ast.Attribute() as target], value):
                    name = ast.unparse(target)
                case ast.AnnAssign(target, _, ast.expr() as value):
                    name = ast.unparse(target)
                case ast.Return(ast.expr() as value):
                    name = "level"
                case ast.Expr(value):
                    own = _value(value, known)
                    bare.append(own[0] if isinstance(value, ast.Tuple) and len(own) == 1 else own)
                    continue
                case _:
                    raise ValueError
            known[name] = _value(value, known)
            found |= {repr(rows): (name, rows) for rows in filter(_are_tiles, _levels(known[name]))}
        except (ValueError, TypeError):
            _refuse_if_it_makes_a_level(statement, [name for name, _ in found.values()])
    # Beside other code, a bare text is a docstring.
    if len(bare) == len(statements):
        return _by_name([("", rows) for rows in filter(_are_tiles, _levels(bare))])
    return _by_name(list(found.values()))


def _by_name(levels: list[tuple[str, list[Any]]]) -> dict[str, list[Any]]:
    """They are numbered unless each has a name of its own."""
    if not levels:
        raise InputError("no list in it has rows of tiles")
    names = [name for name, _ in levels]
    is_named = len({*map(str.lower, names)}) == len(names)
    return {name.lower() if is_named else str(n): rows for n, (name, rows) in enumerate(levels, 1)}


def _are_tiles(rows: list[Any]) -> bool:
    """A program also lists pairs, colours, names and files."""
    widths = {*map(len, rows)}
    words = [row for row in rows if isinstance(row, str) and has_words(row)]
    if 2 * len(words) > len(rows):
        return len(widths) == 1 and "".join(words).isupper()
    is_of_pairs = widths == {2} and not isinstance(rows[0], str)
    is_of_codes = len(widths) != 1 and max(widths, default=0) < 4
    return not (is_of_pairs or is_of_codes or are_measures(rows))


def _refuse_if_it_makes_a_level(statement: ast.stmt, names: list[str]) -> None:
    code = ast.unparse(statement)
    is_changed = any(re.search(rf"(?<![\w.]){re.escape(name)}{_CHANGE}", code) for name in names)
    if is_changed or re.match(r"""[^=\n]* = (.*[ (])?(\[[\[('"]|\{[{b]|['"].*\\n)""", code):
        raise InputError(f"line {statement.lineno} works out rows, and we never run code")


def _value(node: ast.expr, known: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(bytes(cells)):
            return _Cells(cells.decode().split())
        case ast.Constant(str(text)) if re.search(r"\n[ \t]+\Z", text):
            return textwrap.dedent(text)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_value(item, known) for item in items]
        case ast.Dict(_, values):
            return {index: _value(value, known) for index, value in enumerate(values)}
        case ast.Name(name) if name in known:
            return known[name]
        case ast.Call(ast.Attribute(owner, method), given) if method in _TEXT_METHODS:
            made = getattr(str, method)(_value(owner, known), *map(ast.literal_eval, given))
            return made if isinstance(made, str) else _Lines(made)
        case ast.Call(function, [first]) if _WRAPPERS.fullmatch(name := ast.unparse(function)):
            own = _value(first, known)
            return textwrap.dedent(own) if name.endswith("dedent") else own
        case ast.Subscript(owner, ast.Slice(start, stop, step)):
            part = slice(*(end and ast.literal_eval(end) for end in (start, stop, step)))
            return type(whole := _value(owner, known))(whole[part])
    return ast.literal_eval(node)


def _levels(value: Any) -> Iterator[list[Any]]:
    """Each is a list of rows, and a row is a text or a list of cells."""
    if isinstance(value, str) and "\n" in value[:-1]:
        value = _Lines(value.split("\n"))
    if isinstance(value, _Lines):
        yield value[value[:1] == [""] : len(value) - (value[-1:] == [""])]
    elif isinstance(value, dict) or (isinstance(value, list) and not _are_cells(value)):
        parts = value.values() if isinstance(value, dict) else value
        inner = [rows for part in parts for rows in _levels(part)]
        if any(rows[1:] for rows in inner) or len(inner) == 1 or isinstance(value, dict):
            yield from inner
        elif all(isinstance(row, str | list) for row in value):
            yield [rows[0] for rows in inner] or [_row(row) for row in value]


def _are_cells(values: Any) -> bool:
    """Beside a number or a lone character, a longer text is a cell too, and not a row."""
    if isinstance(values, _Cells):
        return True
    has_a_cell = any(not isinstance(v, str) or len(v) == 1 == len(v.strip()) for v in values)
    is_flat = not any(isinstance(own, list | dict) for own in values)
    return is_flat and (has_a_cell or all(map(_CELL.fullmatch, values)))


def _row(row: Any) -> str | list[str]:
    if isinstance(row, str):
        return row.removesuffix("\n")
    return ["" if cell is None else str(+cell if isinstance(cell, bool) else cell) for cell in row]
