"""Telling a program from rows of tiles, and respelling another language's lists as Python's."""

import re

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


def as_python(source: str) -> str:
    """From Lua, JavaScript or C. A row of numbers becomes one token, of bytes. No line is lost."""
    return _TOKEN.sub(_respelled, source)


def _respelled(token: re.Match[str]) -> str:
    breaks = "\n" * token[0].count("\n")
    if token["numbers"]:
        cells = " ".join(token["numbers"].replace(",", " ").split())
        return f"({breaks}b'{cells}'){',' * (token['no_comma'] is not None)}"
    if token["name"] or token["result"]:
        return f"{token['name'] or 'level'} = " + breaks.replace("\n", "\\\n")
    if text := token["text"] or token["raw"]:
        return f"{'r' * bool(token['raw'])}'''{text}'''"
    return token["same"] or breaks
